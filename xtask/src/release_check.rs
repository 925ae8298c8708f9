//! Proof that the last commit works for people outside the checkout.
//!
//! Every build is unoptimised and shares the workspace's target directory, so that polars is
//! compiled once at most.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::corpus::{Corpus, SAMPLE};
use crate::pipeline;
use crate::project::Project;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LIBRARIES: [&str; 4] = ["bayt-core", "bayt-corpus", "bayt-metrics", "bayt-report"];

pub fn run(project: &Project) -> Result<()> {
    let corpus = Corpus::choose(project, None)?;
    let outside = tempfile::tempdir()?;
    let sh = project.shell()?;
    sh.change_dir(outside.path());
    // The workspace's own profile does not travel with its packages.
    sh.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    let url = format!("file://{}", project.root.display());
    cmd!(sh, "git clone --quiet {url} clone").run()?;

    use_library(&sh, &url)?;
    install_packages(&sh, &project.built("package"))?;
    cmd!(sh, "cargo install --debug --root from-git --git {url} bayt-cli").run()?;

    let mut expected = sh.read_binary_file(corpus.dir.join("output.csv")).ok();
    for root in ["from-packages", "from-git"] {
        let root = outside.path().join(root);
        pipeline::job(&root.join("bin/bayt"), &root, &corpus)?;
        let output = sh.read_binary_file(root.join("output.csv"))?;
        let expected = expected.get_or_insert_with(|| output.clone());
        ensure!(output == *expected, "{} wrote a different output.csv", root.display());
    }
    println!("\nThe library and both installs of bayt work outside the checkout.");
    Ok(())
}

/// Builds the poet example as a new project, and has it attribute a line that it was taught.
fn use_library(sh: &Shell, url: &str) -> Result<()> {
    let clone = sh.current_dir().join("clone");
    cmd!(sh, "cargo new --quiet --vcs none poet").run()?;
    let _inside = sh.push_dir("poet");
    cmd!(sh, "cargo add --git {url} bayt-core").run()?;
    sh.copy_file(clone.join("crates/bayt-core/examples/poet.rs"), "src/main.rs")?;

    let rows: Vec<(String, String, String)> =
        csv::Reader::from_path(clone.join(SAMPLE).join("train_test.csv"))?
            .into_deserialize()
            .collect::<Result<_, _>>()?;
    let mut verses = csv::Writer::from_path(sh.current_dir().join("verses.csv"))?;
    verses.write_record(["text", "label"])?;
    rows.iter().try_for_each(|(text, label, _poem)| verses.write_record([text, label]))?;
    verses.flush()?;

    for row in [rows.first(), rows.last()] {
        let (text, label, _poem) = row.context("the sample is empty")?;
        let answer = cmd!(sh, "cargo run --quiet -- verses.csv {text}").read()?;
        println!("{answer}");
        ensure!(answer.starts_with(label), "the example did not give {text} to {label}");
    }
    Ok(())
}

/// Installs `bayt` from the `.crate` files alone, each standing in for its published self.
fn install_packages(sh: &Shell, packages: &Path) -> Result<()> {
    cmd!(
        sh,
        "cargo package --manifest-path clone/Cargo.toml --workspace --exclude xtask --no-verify"
    )
    .run()?;
    for name in LIBRARIES.iter().chain(&["bayt-cli"]) {
        cmd!(sh, "tar -xzf {packages}/{name}-{VERSION}.crate").run()?;
    }
    let patches = LIBRARIES.map(|name| {
        let path = sh.current_dir().join(format!("{name}-{VERSION}"));
        format!("--config=patch.crates-io.{name}.path='{}'", path.display())
    });
    cmd!(sh, "cargo install --debug --root from-packages --path bayt-cli-{VERSION} {patches...}")
        .run()?;
    Ok(())
}
