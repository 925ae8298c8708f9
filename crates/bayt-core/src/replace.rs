//! Replacing a file whole or not at all.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

/// A file's new contents. They take its place on [`commit`](Self::commit), so a failure or a
/// power cut leaves the old file whole.
///
/// Until then they are in a file with no name, which goes with the process however that ends.
/// A pipe or a device cannot be replaced, and is written to directly.
#[derive(Debug)]
#[must_use = "the file changes only on commit"]
pub struct Replacement {
    file: File,
    /// `None` if `file` is the destination itself.
    target: Option<PathBuf>,
}

impl Replacement {
    /// Starts to replace the file at `path`, which need not exist. A link's target is replaced.
    /// It keeps its permissions and, as far as this user may give a file away, its owner.
    ///
    /// # Errors
    /// If the file is read-only, or no file can be made in its folder.
    pub fn new(path: &Path) -> io::Result<Self> {
        let old = path.metadata().ok();
        // A descriptor may lead to a plain file, which its owner expects us to append to.
        let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
        if descriptors.iter().any(|root| path.starts_with(root))
            || old.as_ref().is_some_and(|old| !old.is_file())
        {
            return Ok(Self { file: OpenOptions::new().append(true).open(path)?, target: None });
        }
        if old.is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let target = Self::target(path)?;
        Ok(Self { file: tempfile::tempfile_in(folder(&target))?, target: Some(target) })
    }

    /// The absolute path that writing to `path` reaches, through links, whether or not it exists.
    ///
    /// # Errors
    /// If its folder does not exist.
    pub fn target(path: &Path) -> io::Result<PathBuf> {
        let path = std::path::absolute(path)?;
        match (path.canonicalize(), path.parent(), path.file_name()) {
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
        Ok(draft.persist(target)?)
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
    keep_owner(file, &old);
    file.set_permissions(old.permissions())
}

/// Only root may change the owner, but anyone may choose among their own groups.
#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let group = Some(old.gid());
    let _refusal = fchown(file, Some(old.uid()), group).or_else(|_| fchown(file, None, group));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}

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
