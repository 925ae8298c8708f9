//! Replacing a file whole or not at all.

use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io::{self, Seek, Write};
use std::iter::successors;
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

/// As many as Linux follows in one path.
const MAX_LINKS: usize = 40;

/// A file's new contents. They take its place on [`commit`](Self::commit), so a failure or a
/// power cut leaves the old file whole.
///
/// Until then they are in a file with no name, which goes with the process however that ends.
/// A pipe, a device or an open descriptor cannot be replaced, and is written to directly.
#[derive(Debug)]
#[must_use = "the file changes only on commit"]
pub struct Replacement {
    file: File,
    /// `None` if `file` is the destination itself.
    target: Option<PathBuf>,
}

impl Replacement {
    /// Starts to replace the file at `path`, which need not exist. A link's target is replaced.
    /// It keeps its permissions, on Linux its access control list and, as far as this user may give
    /// a file away, its owner.
    ///
    /// # Errors
    /// If this user may not write the file, or no file can be made in its folder.
    pub fn new(path: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        if let Some(number) = Self::descriptor(path) {
            return Ok(Self { file: duplicate(number)?, target: None });
        }
        if let Ok(old) = path.metadata() {
            // A rename needs only the folder's permission, so this is what asks for the file's.
            let file = OpenOptions::new().append(true).open(path)?;
            if !old.is_file() {
                return Ok(Self { file, target: None });
            } else if old.permissions().readonly() {
                return Err(io::Error::new(
                    io::ErrorKind::PermissionDenied,
                    "the file is read-only",
                ));
            }
        }
        let target = Self::target(path)?;
        Ok(Self { file: tempfile::tempfile_in(folder(&target))?, target: Some(target) })
    }

    /// The open file descriptor that `path` leads to, as `/dev/stdout` leads to 1.
    pub fn descriptor(path: &Path) -> Option<i32> {
        let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
        let follow = |link: &PathBuf| Some(folder(link).join(link.read_link().ok()?));
        let mut hops = successors(std::path::absolute(path).ok(), follow).take(MAX_LINKS);
        let hop = hops.find(|hop| folder(hop).canonicalize().is_ok_and(|it| it == descriptors))?;
        hop.file_name().filter(|_| hop.symlink_metadata().is_ok())?.to_str()?.parse().ok()
    }

    /// The absolute path that writing to `path` reaches, through links, whether or not it exists.
    ///
    /// # Errors
    /// If its folder does not exist, or it is spelled as a folder and there is none.
    pub fn target(path: &Path) -> io::Result<PathBuf> {
        // `file_name` sees through a final `/` or `/.`, which says that a folder is meant.
        let spelled = path.as_os_str().as_encoded_bytes();
        let name = path.file_name().filter(|name| spelled.ends_with(name.as_encoded_bytes()));
        let path = std::path::absolute(path)?;
        match (path.canonicalize(), path.parent(), name) {
            (Err(error), Some(folder), Some(name)) if error.kind() == io::ErrorKind::NotFound => {
                match fs::read_link(&path) {
                    Ok(link) => Self::target(&folder.join(link)),
                    Err(_) => Ok(folder.canonicalize()?.join(name)),
                }
            }
            (resolved, ..) => resolved,
        }
    }

    /// Puts the new contents on the disk, and then in the file's place.
    ///
    /// # Errors
    /// If either step fails.
    pub fn commit(self) -> io::Result<()> {
        let Some(target) = &self.target else { return Ok(()) };
        self.file.sync_all()?;
        let draft = link(&self.file, target).or_else(|_| copy(&self.file, target))?;
        draft.persist(target)?;
        // The new name is safe once the folder is on the disk. Not every system can sync a folder,
        // and by now the file is replaced, so a refusal is no failure.
        let _refusal = File::open(folder(target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Replaces a file with `bytes`.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut replacement = Replacement::new(path)?;
    replacement.write_all(bytes)?;
    replacement.commit()
}

/// A descriptor that shares its place in the file with an open one. Opened afresh by its name, a
/// plain file would be written at a place of its own, over what others write.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot borrow a descriptor by its number")]
fn duplicate(number: i32) -> io::Result<File> {
    // SAFETY: the descriptor has just been seen to be open, and is borrowed only to copy it.
    let open = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
    Ok(open.try_clone_to_owned()?.into())
}

/// Gives the finished file a name beside `target`, as only a named file can be renamed.
#[cfg(target_os = "linux")]
fn link(file: &File, target: &Path) -> io::Result<TempPath> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};

    inherit(file, target)?;
    let source = format!("/proc/self/fd/{}", file.as_raw_fd());
    let link = |path: &Path| Ok(linkat(CWD, &source, CWD, path, AtFlags::SYMLINK_FOLLOW)?);
    Ok(drafts().make_in(folder(target), link)?.into_temp_path())
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<TempPath> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Like `link`, where a file that has no name cannot be given one.
fn copy(mut file: &File, target: &Path) -> io::Result<TempPath> {
    // Created like any other file, so that the umask decides who may read a new one.
    let mut draft = drafts().make_in(folder(target), |path| File::create_new(path))?;
    inherit(draft.as_file(), target)?;
    file.rewind()?;
    io::copy(&mut file, draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    Ok(draft.into_temp_path())
}

fn drafts() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".bayt-").suffix(".tmp");
    builder
}

fn folder(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// Gives `file` the owner and permissions of `target`, if that exists.
fn inherit(file: &File, target: &Path) -> io::Result<()> {
    let Ok(old) = target.metadata() else { return Ok(()) };
    #[cfg(target_os = "linux")]
    keep_access_list(file, target)?;
    file.set_permissions(keep_owner(file, &old))
}

#[cfg(target_os = "linux")]
const ACCESS_LIST: &str = "system.posix_acl_access";

/// Without its list, a file's group would get the rights of everyone who was on it.
#[cfg(target_os = "linux")]
fn keep_access_list(file: &File, target: &Path) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
    use rustix::io::Errno;

    let mut list = vec![0; 1 << 16];
    let kept = match getxattr(target, ACCESS_LIST, &mut list[..]) {
        Ok(length) => {
            return Ok(fsetxattr(file, ACCESS_LIST, &list[..length], XattrFlags::empty())?);
        }
        // The folder may have given the new file a list that the old one lacks.
        Err(Errno::NODATA) => fremovexattr(file, ACCESS_LIST),
        Err(other) => Err(other),
    };
    match kept {
        Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
        kept => Ok(kept?),
    }
}

/// Only root may change the owner, but anyone may choose among their own groups. Returns the
/// permissions to give `file`, in which another group gets no more than everyone had.
#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) -> Permissions {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let (group, mode) = (Some(old.gid()), old.mode());
    match fchown(file, Some(old.uid()), group).or_else(|_| fchown(file, None, group)) {
        Err(_) if file.metadata().is_ok_and(|new| new.gid() != old.gid()) => {
            Permissions::from_mode(mode & (!0o070 | mode << 3))
        }
        _ => old.permissions(),
    }
}

#[cfg(not(unix))]
fn keep_owner(_: &File, old: &Metadata) -> Permissions {
    old.permissions()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_draft_has_no_name_and_a_copy_serves_where_it_cannot_be_given_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        let mut replacement = Replacement::new(&path).unwrap();
        replacement.write_all(b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert!(cfg!(windows) || fs::read_dir(&folder).unwrap().count() == 1);
        assert_eq!(fs::read(copy(&replacement.file, &path).unwrap()).unwrap(), b"new");
        replacement.commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_missing_folder_does_not_become_a_file() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["new/", "new/."] {
            assert!(write(&folder.path().join(name), b"new").is_err());
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_access_list_is_kept_and_none_is_gained() {
        use rustix::fs::{XattrFlags, getxattr, setxattr};

        // user::rw, user:1234:rw, group::---, mask::rw, other::---, as tags, rights and ids.
        let entries = [(1, 6, !0), (2, 6, 1234), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
        let words = entries.into_iter().flat_map(|(tag, rights, id)| [tag | rights << 16, id]);
        let list = Vec::from_iter([2].into_iter().chain(words).flat_map(u32::to_le_bytes));
        let folder = tempfile::tempdir().unwrap();
        let paths = ["listed", "plain"].map(|name| folder.path().join(name));
        paths.iter().for_each(|path| fs::write(path, "old").unwrap());
        let set = |path, name| setxattr(path, name, &list, XattrFlags::empty());
        if set(&*paths[0], ACCESS_LIST) == Err(rustix::io::Errno::NOTSUP) {
            return;
        }
        set(folder.path(), "system.posix_acl_default").unwrap();
        let kept = paths.each_ref().map(|path| {
            write(path, b"new").unwrap();
            let mut found = [0; 100];
            getxattr(path, ACCESS_LIST, &mut found).ok().map(|length| found[..length].to_vec())
        });
        assert_eq!(kept, [Some(list), None]);
    }

    #[cfg(unix)]
    #[test]
    fn the_owner_is_kept() {
        use std::os::unix::fs::{MetadataExt, chown};

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        // Unless root runs the tests, the owner to keep is this user.
        let _refusal = chown(&path, Some(1234), Some(5678));
        let owner = || path.metadata().map(|file| (file.uid(), file.gid())).unwrap();
        let before = owner();
        write(&path, b"new").unwrap();
        assert_eq!((owner(), fs::read(&path).unwrap()), (before, b"new".to_vec()));
    }
}
