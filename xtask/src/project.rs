//! The checkout: where things are, and how to build the tools that the tasks run.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use xshell::{Shell, cmd};

/// The workspace that holds the current directory.
#[derive(Deserialize)]
pub struct Project {
    #[serde(rename = "workspace_root")]
    pub root: PathBuf,
    /// Where Cargo builds, which `CARGO_TARGET_DIR` may move.
    #[serde(rename = "target_directory")]
    target: PathBuf,
}

impl Project {
    /// Asks Cargo where the workspace is.
    pub fn find() -> Result<Self> {
        let sh = Shell::new()?;
        let metadata = cmd!(sh, "cargo metadata --no-deps --format-version 1").read()?;
        Ok(serde_json::from_str(&metadata)?)
    }

    /// A shell at the root, whose builds share one target directory wherever they run.
    pub fn shell(&self) -> Result<Shell> {
        let sh = Shell::new()?;
        sh.change_dir(&self.root);
        sh.set_var("CARGO_TARGET_DIR", &self.target);
        Ok(sh)
    }

    /// Builds `bayt` with the `pipeline` or `release` profile, and returns the binary.
    pub fn build(&self, profile: &str) -> Result<PathBuf> {
        let sh = self.shell()?;
        cmd!(sh, "cargo build --profile {profile} -p bayt-cli").run()?;
        Ok(self.built(profile).join("bayt"))
    }

    /// The binary that the user named, or else one from [`build`](Self::build).
    pub fn given_or_build(&self, given: Option<&Path>, profile: &str) -> Result<PathBuf> {
        given.map_or_else(|| self.build(profile), |path| Ok(path::absolute(path)?))
    }

    /// A folder of Cargo's own output.
    pub fn built(&self, name: &str) -> PathBuf {
        self.target.join(name)
    }

    /// Makes `target/NAME` for a task's files. It stays in the checkout, where the docs point.
    pub fn output(&self, name: &str) -> Result<PathBuf> {
        Ok(self.shell()?.create_dir(self.root.join("target").join(name))?)
    }

    /// A file under `xtask/python`.
    pub fn script(&self, name: &str) -> PathBuf {
        self.root.join("xtask/python").join(name)
    }

    /// Installs `requirements/NAME.txt` in its own virtual environment, and returns its `bin`.
    pub fn venv(&self, name: &str) -> Result<PathBuf> {
        let sh = self.shell()?;
        let venv = self.output("venv")?.join(name);
        let requirements = self.script(&format!("requirements/{name}.txt"));
        let installed = venv.join("requirements.txt");
        if sh.read_file(&installed).ok() != Some(sh.read_file(&requirements)?) {
            cmd!(sh, "python3 -m venv --clear {venv}").run()?;
            cmd!(sh, "{venv}/bin/pip install -q --disable-pip-version-check -r {requirements}")
                .run()?;
            sh.copy_file(requirements, installed)?;
        }
        Ok(venv.join("bin"))
    }

    /// A path as a reader would type it from the root.
    pub fn shorten(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).display().to_string()
    }
}

/// The `PATH` with these programs' folders in front.
pub fn path_with(programs: &[&Path]) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = programs.iter().filter_map(|program| program.parent()).map(Path::to_owned);
    Ok(env::join_paths(folders.chain(env::split_paths(&path)))?)
}
