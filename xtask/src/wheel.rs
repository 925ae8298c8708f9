//! Building and checking the Python package.
//!
//! `crates/bayt-python` is a workspace of its own, so that nothing else needs Python.

use std::path::PathBuf;

use anyhow::{Result, bail};
use xshell::cmd;

use crate::project::{Project, path_with};

/// The package's folder.
pub const PACKAGE: &str = "crates/bayt-python";
/// The virtual environment that the wheel is installed in, with the libraries that it works with.
pub const VENV: &str = "wheel";

pub fn run(project: &Project) -> Result<()> {
    let (bin, bayt) = (install(project)?, project.build("pipeline")?);
    let sh = project.shell()?;
    sh.set_var("PATH", path_with(&[&bayt, &bin.join("python")])?);
    sh.change_dir(PACKAGE);
    cmd!(sh, "cargo fmt --check").run()?;
    cmd!(sh, "cargo clippy --release -- -D warnings").run()?;
    cmd!(sh, "python -m mypy.stubtest bayt._native").run()?;
    cmd!(sh, "python -m pytest").run()?;
    Ok(())
}

/// Builds the wheel into `target/wheel`, installs it in [`VENV`], and returns that `bin` folder.
pub fn install(project: &Project) -> Result<PathBuf> {
    let (sh, bin) = (project.shell()?, project.venv(VENV)?);
    sh.remove_path(project.output("wheel")?)?;
    let out = project.output("wheel")?;
    sh.set_var("PATH", path_with(&[&bin.join("python")])?);
    cmd!(sh, "maturin build --release --manifest-path {PACKAGE}/Cargo.toml --out {out}").run()?;
    let [wheel] = &sh.read_dir(out)?[..] else { bail!("maturin did not build exactly one wheel") };
    cmd!(sh, "python -m pip install --quiet --no-deps --force-reinstall {wheel}").run()?;
    Ok(bin)
}
