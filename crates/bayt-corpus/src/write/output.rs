//! Where bytes go: a file that is replaced whole, a pipe or a device.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::{ErrorKind, Result, error::InFile, format::extension};

/// A destination for any bytes. It is not buffered, so write large pieces.
///
/// A file is written beside its destination and takes its place on [`Output::commit`], so
/// until then an older file stays as it was. Pipes and devices are written directly.
#[derive(Debug)]
#[must_use = "a file appears only when it is committed"]
pub struct Output {
    name: String,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    Stdout(io::Stdout),
    Direct(File),
    Replace { draft: NamedTempFile, target: PathBuf },
}

impl Output {
    /// Prepares to write `path`, or standard output for `-`.
    ///
    /// It refuses a path that is one of `inputs` or lies in one, and a name ending in `.gz`.
    pub fn create(path: impl AsRef<Path>, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let path = path.as_ref();
        if extension(path).1 {
            let (extension, advice) = ("gz".to_owned(), "choose another extension");
            return Err(
                ErrorKind::OutputExtension { extension, advice }.of(&path.to_string_lossy())
            );
        }
        Self::with_any_name(path, inputs)
    }

    pub(crate) fn with_any_name(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let name =
            if is_stdout(path) { "<stdout>".into() } else { path.to_string_lossy().into_owned() };
        if let Some(input) = inputs.iter().map(AsRef::as_ref).find(|input| overwrites(path, input))
        {
            return Err(ErrorKind::Overwrite(input.display().to_string()).of(&name));
        }
        Ok(Self { sink: Sink::open(path).in_file(&name)?, name })
    }

    /// Appends bytes. Unlike [`Write::write_all`], its errors name the file.
    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).in_file(&self.name)
    }

    /// Puts the finished file in place.
    pub fn commit(mut self) -> Result<()> {
        self.flush().in_file(&self.name)?;
        if let Sink::Replace { draft, target } = self.sink {
            draft.persist(target).map_err(io::Error::from).in_file(&self.name)?;
        }
        Ok(())
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    fn stream(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stdout(stdout) => stdout,
            Sink::Direct(file) => file,
            Sink::Replace { draft, .. } => draft.as_file_mut(),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream().flush()
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if is_stdout(path) {
            return Ok(Self::Stdout(io::stdout()));
        }
        let old = path.metadata().ok();
        // A descriptor may lead to a plain file, which its owner expects us to append to.
        let is_descriptor =
            ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|root| path.starts_with(root));
        if is_descriptor || old.as_ref().is_some_and(|old| !old.is_file()) {
            return OpenOptions::new().append(true).open(path).map(Self::Direct);
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let target = resolve(path)?;
        let folder = target.parent().unwrap_or(&target);
        // Created like any other file, so that the umask decides who may read it.
        let draft = tempfile::Builder::new()
            .prefix(".bayt-")
            .suffix(".tmp")
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self::Replace { draft, target })
    }
}

/// Whether an output with this name goes to standard output.
pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// The absolute path that writing to `path` reaches, through links, whether or not it exists.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Err(error), Some(folder), Some(name)) if error.kind() == io::ErrorKind::NotFound => {
            match fs::read_link(&path) {
                Ok(link) => resolve(&folder.join(link)),
                Err(_) => Ok(folder.canonicalize()?.join(name)),
            }
        }
        (resolved, ..) => resolved,
    }
}

fn overwrites(output: &Path, input: &Path) -> bool {
    // Opening a named pipe would block, and only plain files can be lost.
    let identity = |path: &Path, standard: fn() -> io::Result<Handle>| {
        let handle = match path.to_str() {
            Some("-") => standard().ok()?,
            _ => path.is_file().then(|| Handle::from_path(path))?.ok()?,
        };
        handle.as_file().metadata().ok()?.is_file().then_some(handle)
    };
    if let (Some(output), Some(input)) =
        (identity(output, Handle::stdout), identity(input, Handle::stdin))
    {
        return output == input;
    }
    let is_stream = |path: &Path| {
        path == Path::new("-") || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
    };
    let inside = || Some(resolve(output).ok()?.starts_with(resolve(input).ok()?));
    !is_stdout(output) && !is_stream(output) && !is_stream(input) && inside() == Some(true)
}
