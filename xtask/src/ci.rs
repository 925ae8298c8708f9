//! Everything that must pass before a change lands, quickest first.

use anyhow::Result;
use xshell::cmd;

use crate::corpus::corpora;
use crate::project::Project;
use crate::{pipeline, readme, wheel};

pub fn run(project: &Project) -> Result<()> {
    let sh = project.shell()?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    lint_python(project)?;

    for packages in [&["--workspace"][..], &["-p", "bayt-core", "--no-default-features"]] {
        cmd!(sh, "cargo clippy {packages...} --all-targets -- -D warnings").run()?;
        cmd!(sh, "cargo test {packages...}").run()?;
    }
    match corpora() {
        Some(dir) => cmd!(sh, "cargo test --workspace -- --ignored").env("BAYT_DATA", dir).run()?,
        None => eprintln!("BAYT_DATA is not set, so the tests on the public corpora did not run."),
    }
    cmd!(sh, "cargo doc --workspace --no-deps").env("RUSTDOCFLAGS", "-D warnings").run()?;

    pipeline::run(project, &pipeline::Args::default())?;
    readme::run(project)?;
    wheel::run(project)
}

fn lint_python(project: &Project) -> Result<()> {
    let sh = project.shell()?;
    let bin = project.venv("lint")?;
    let config = project.script("pyproject.toml");
    let files = cmd!(sh, "git ls-files '*.py' '*.pyi' '*.ipynb'").read()?;
    let files: &Vec<_> = &files.lines().collect();
    cmd!(sh, "{bin}/ruff format --check --config {config} {files...}").run()?;
    cmd!(sh, "{bin}/ruff check --config {config} {files...}").run()?;
    let typed = files.iter().filter(|file| !file.contains("/tests/") && !file.ends_with(".ipynb"));
    cmd!(sh, "{bin}/mypy --config-file {config} {typed...}").run()?;
    Ok(())
}
