//! Proof that the last commit works for people outside the checkout.
//!
//! Builds of the command are unoptimised, and all share the workspace's target directory, so that
//! polars is compiled as seldom as it can be.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::corpus::{Corpus, SAMPLE};
use crate::project::Project;
use crate::{pipeline, wheel};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
/// The crates, in the sets whose tests are compiled together. One crate's features can hide
/// another's lack of them, so only the two that need polars share a build.
const CRATES: [&[&str]; 6] = [
    &["bayt-core"],
    &["bayt-metrics"],
    &["bayt-eval"],
    &["bayt-cluster"],
    &["bayt-report"],
    &["bayt-corpus", "bayt-cli"],
];

#[derive(clap::Args)]
pub struct Args {
    /// The parts to check [default: all]
    parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// A new project uses bayt-core from git
    Library,
    /// Every package has the licences, and its tests compile
    Packages,
    /// The command installs from the packages and from git, and does the reference job
    Command,
    /// pip builds the wheel from git, and it works in a new environment
    Wheel,
}

pub fn run(project: &Project, args: Args) -> Result<()> {
    let wanted = |part| args.parts.is_empty() || args.parts.contains(&part);
    let outside = tempfile::tempdir()?;
    let sh = project.shell()?;
    sh.change_dir(outside.path());
    // The workspace's own profile does not travel with its packages.
    sh.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    let url = format!("file://{}", project.root.display());
    cmd!(sh, "git clone --quiet {url} clone").run()?;
    let packages = unpack(&sh, &project.built("package"))?;

    if wanted(Part::Library) {
        use_library(&sh, &url)?;
    }
    if wanted(Part::Packages) {
        check_packages(&sh, &packages)?;
    }
    if wanted(Part::Command) {
        use_command(&sh, &url, &packages, &Corpus::choose(project, None)?)?;
    }
    if wanted(Part::Wheel) {
        use_wheel(&sh, &url)?;
    }
    println!("\nAll of that works outside the checkout.");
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

/// Unpacks the `.crate` files as a workspace, where each stands in for its published self.
fn unpack(sh: &Shell, built: &Path) -> Result<PathBuf> {
    cmd!(
        sh,
        "cargo package --manifest-path clone/Cargo.toml --workspace --exclude xtask --no-verify"
    )
    .run()?;
    let packages = sh.create_dir("packages")?;
    let names = CRATES.concat();
    let mut manifest =
        format!("[workspace]\nresolver = \"3\"\nmembers = {names:?}\n[patch.crates-io]\n");
    for name in names {
        let folder = sh.create_dir(packages.join(name))?;
        cmd!(sh, "tar -xzmf {built}/{name}-{VERSION}.crate -C {folder} --strip-components 1")
            .run()?;
        if name != "bayt-cli" {
            manifest += &format!("{name}.path = \"{name}\"\n");
        }
    }
    sh.write_file(packages.join("Cargo.toml"), manifest)?;
    sh.copy_file("clone/Cargo.lock", &packages)?;
    Ok(packages)
}

fn check_packages(sh: &Shell, packages: &Path) -> Result<()> {
    for name in CRATES.concat() {
        has_licences(sh, &packages.join(name))?;
    }
    let _inside = sh.push_dir(packages);
    for names in CRATES {
        let names = names.iter().map(|name| format!("--package={name}"));
        cmd!(sh, "cargo check --all-targets {names...}").run()?;
    }
    Ok(())
}

fn use_command(sh: &Shell, url: &str, packages: &Path, corpus: &Corpus) -> Result<()> {
    cmd!(sh, "cargo install --debug --root from-git --git {url} bayt-cli").run()?;
    cmd!(sh, "cargo install --debug --root from-packages --path {packages}/bayt-cli").run()?;

    let mut expected = sh.read_binary_file(corpus.dir.join("output.csv")).ok();
    for root in ["from-packages", "from-git"] {
        let root = sh.current_dir().join(root);
        pipeline::job(&root.join("bin/bayt"), &root, corpus)?;
        let output = sh.read_binary_file(root.join("output.csv"))?;
        let expected = expected.get_or_insert_with(|| output.clone());
        ensure!(output == *expected, "{} wrote a different output.csv", root.display());
    }
    Ok(())
}

/// Runs the package's own example where there is nothing but the wheel and what it asks for.
fn use_wheel(sh: &Shell, url: &str) -> Result<()> {
    const EXAMPLE: &str = "import bayt, doctest; tried = doctest.testmod(bayt); assert tried.attempted > tried.failed == 0";
    let python = sh.current_dir().join("venv/bin/python");
    let source = format!("git+{url}#subdirectory={}", wheel::PACKAGE);
    cmd!(sh, "python3 -m venv venv").run()?;
    cmd!(sh, "{python} -m pip wheel --quiet --no-deps --wheel-dir wheels {source}").run()?;
    let [wheel] = &sh.read_dir("wheels")?[..] else { bail!("pip did not build exactly one wheel") };
    let name = wheel.to_string_lossy();
    ensure!(name.contains(&format!("bayt-{VERSION}-cp310-abi3-")), "the wheel is named {name}");
    ensure!(!name.contains("-linux_"), "{name} does not say which C library it needs");

    cmd!(sh, "{python} -m zipfile --extract {wheel} wheel").run()?;
    has_licences(sh, Path::new(&format!("wheel/bayt-{VERSION}.dist-info/licenses")))?;
    cmd!(sh, "{python} -m pip install --quiet {wheel}").run()?;
    Ok(cmd!(sh, "{python} -c {EXAMPLE}").run()?)
}

fn has_licences(sh: &Shell, folder: &Path) -> Result<()> {
    for name in LICENCES {
        let (copy, text) = (folder.join(name), sh.read_file(Path::new("clone").join(name))?);
        ensure!(sh.read_file(&copy)? == text, "{} is not the licence", copy.display());
    }
    Ok(())
}
