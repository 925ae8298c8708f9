//! Whether two names are of one file.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    io,
    path::Path,
};

use same_file::Handle;

/// The first two of these inputs that are one plain file, under whatever names.
pub fn repeated_file(inputs: &[impl AsRef<Path>]) -> Option<[&Path; 2]> {
    // Only hashes are kept, as a handle holds its file open and there may be thousands.
    let (hasher, mut seen) = (RandomState::new(), HashMap::new());
    inputs.iter().map(AsRef::as_ref).find_map(|path| {
        let first = seen.insert(hasher.hash_one(identity(path, Handle::stdin)?), path)?;
        Some([first, path])
    })
}

/// The plain file at `path`, or behind the `standard` stream for `-`.
pub(crate) fn identity(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    let handle = match path.to_str() {
        Some("-") => standard().ok()?,
        // Opening a named pipe would block.
        _ => path.is_file().then(|| Handle::from_path(path))?.ok()?,
    };
    handle.as_file().metadata().ok()?.is_file().then_some(handle)
}
