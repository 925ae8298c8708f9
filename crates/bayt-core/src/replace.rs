//! Replacing a file whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file's new contents, written beside it. They take its place on [`commit`](Self::commit), so
/// a failure or a power cut leaves the old file whole.
#[derive(Debug)]
#[must_use = "the file changes only on commit"]
pub struct Replacement {
    draft: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// Starts to replace the file at `path`, which need not exist. A link's target is replaced,
    /// and keeps its permissions.
    ///
    /// # Errors
    /// If no file can be made in its folder.
    pub fn new(path: &Path) -> io::Result<Self> {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let draft = tempfile::Builder::new()
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
        if let Ok(old) = target.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { draft, target })
    }

    /// Puts the new contents on the disk, and then in the file's place.
    ///
    /// # Errors
    /// If either step fails.
    pub fn commit(self) -> io::Result<()> {
        self.draft.as_file().sync_all()?;
        self.draft.persist(self.target)?;
        Ok(())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

/// Replaces a plain file with `bytes`. A pipe or a device is only written to.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|old| !old.is_file()) {
        return std::fs::write(path, bytes);
    }
    let mut replacement = Replacement::new(path)?;
    replacement.write_all(bytes)?;
    replacement.commit()
}
