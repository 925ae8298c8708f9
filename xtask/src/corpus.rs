//! Which corpus a task runs on.

use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};

use crate::project::Project;

/// Where `--fetch` puts the reference corpus.
pub const FETCHED: &str = "data/hafez-saadi";
/// The corpus that comes with the checkout.
pub const SAMPLE: &str = "data/sample";

/// A folder with `train_test.csv`, `evaluate.csv` and perhaps `output.csv`.
pub struct Corpus {
    pub dir: PathBuf,
    /// Why this one was chosen.
    pub origin: &'static str,
}

impl Corpus {
    /// The given folder, else `$BAYT_DATA/hafez-saadi`, else the fetched copy, else the sample.
    pub fn choose(project: &Project, given: Option<&Path>) -> Result<Self> {
        let fetched = project.root.join(FETCHED);
        let (dir, origin) = match (given, corpora()) {
            (Some(dir), _) => (dir.to_owned(), "from --data"),
            (None, Some(corpora)) => (corpora.join("hafez-saadi"), "from $BAYT_DATA"),
            (None, None) if fetched.exists() => (fetched, "the fetched copy"),
            (None, None) => (project.root.join(SAMPLE), "the small offline sample"),
        };
        for name in ["train_test.csv", "evaluate.csv"] {
            ensure!(dir.join(name).is_file(), "{} ({origin}) has no {name}", dir.display());
        }
        Ok(Self { dir: path::absolute(dir)?, origin })
    }

    /// Whether this is the corpus that comes with the checkout.
    pub fn is_sample(&self, project: &Project) -> bool {
        self.dir == project.root.join(SAMPLE)
    }
}

/// The folder that `$BAYT_DATA` names.
pub fn corpora() -> Option<PathBuf> {
    env::var_os("BAYT_DATA").and_then(|dir| path::absolute(dir).ok())
}
