//! Where bytes go: a file that is replaced whole, a pipe or a device.

use std::{
    io::{self, Write},
    path::Path,
};

use bayt_core::Replacement;
use same_file::Handle;

use crate::{ErrorKind, Result, error::InFile, format::extension, identity::identity};

/// A destination for any bytes. It is not buffered, so write large pieces.
///
/// A file is a [`Replacement`], so until [`Output::commit`] an older one stays as it was. Pipes and
/// devices are written directly.
#[derive(Debug)]
#[must_use = "a file appears only when it is committed"]
pub struct Output {
    name: String,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    Stdout(io::Stdout),
    File(Replacement),
}

impl Output {
    /// Prepares to write `path`, or standard output for `-`.
    ///
    /// It refuses a path that is one of `inputs` or lies in one, and a name ending in `.gz`.
    pub fn create(path: impl AsRef<Path>, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let path = path.as_ref();
        if extension(path).1 {
            let cause = "this output is not written as .gz; choose another extension".to_owned();
            return Err(ErrorKind::OutputExtension(cause).of(&path.to_string_lossy()));
        }
        Self::with_any_name(path, inputs)
    }

    /// Fails if `path` is one of `inputs`, under any name, or lies in one.
    pub fn spare(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
        match inputs.iter().map(AsRef::as_ref).find(|input| overwrites(path, input)) {
            Some(input) => Err(ErrorKind::Overwrite(input.display().to_string()).of(&name(path))),
            None => Ok(()),
        }
    }

    pub(crate) fn with_any_name(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let name = name(path);
        Self::spare(path, inputs)?;
        let sink = match is_stdout(path) {
            true => Sink::Stdout(io::stdout()),
            false => Sink::File(Replacement::new(path).in_file(&name)?),
        };
        Ok(Self { name, sink })
    }

    /// Appends bytes. Unlike [`Write::write_all`], its errors name the file.
    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).in_file(&self.name)
    }

    /// Puts the finished file in place.
    pub fn commit(mut self) -> Result<()> {
        self.flush().in_file(&self.name)?;
        match self.sink {
            Sink::Stdout(_) => Ok(()),
            Sink::File(file) => file.commit().in_file(&self.name),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    fn stream(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stdout(stdout) => stdout,
            Sink::File(file) => file,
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

/// Whether an output with this name goes to standard output.
pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || Replacement::descriptor(path) == Some(1)
}

fn name(path: &Path) -> String {
    if is_stdout(path) { "<stdout>".into() } else { path.to_string_lossy().into_owned() }
}

fn overwrites(output: &Path, input: &Path) -> bool {
    if let (Some(output), Some(input)) =
        (identity(output, Handle::stdout), identity(input, Handle::stdin))
    {
        return output == input;
    }
    let is_stream = |path: &Path| {
        path == Path::new("-") || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
    };
    let target = |path| Replacement::target(path).ok();
    let inside = || Some(target(output)?.starts_with(target(input)?));
    !is_stdout(output) && !is_stream(output) && !is_stream(input) && inside() == Some(true)
}
