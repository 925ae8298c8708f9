//! Running the README's offline commands, so that they cannot go stale.

use std::process::Command;

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::bayt::succeeded;
use crate::project::{Project, path_with};

/// Commands with these words need the network or take minutes.
const SKIPPED: [&str; 5] =
    ["--fetch", "git clone", "cargo install", "cargo test", "cargo xtask bench"];

pub fn run(project: &Project) -> Result<()> {
    let sh = project.shell()?;
    let commands = commands(&sh.read_file("README.md")?);
    ensure!(!commands.is_empty(), "README.md has no commands to run");
    sh.set_var("PATH", path_with(&[&project.build("pipeline")?])?);

    // A stand-in for the root keeps the files that the commands write out of the checkout.
    // It lies inside the workspace, so that Cargo still works there.
    let dir = tempfile::tempdir_in(project.output("readme")?)?;
    sh.change_dir(dir.path());
    let root = &project.root;
    cmd!(sh, "ln -s {root}/crates {root}/data {root}/docs {root}/target .").quiet().run()?;

    for command in &commands {
        println!("\n$ {command}");
        let bash = cmd!(sh, "bash -o pipefail -c {command}").env_remove("BAYT_DATA");
        let status = Command::from(bash).status()?;
        ensure!(succeeded(command, status), "README.md: `{command}` failed ({status})");
    }
    println!("\nThe README's {} offline commands work.", commands.len());
    Ok(())
}

fn commands(readme: &str) -> Vec<String> {
    let readme = readme.replace("\\\n", "");
    let blocks = readme.split("```").skip(1).step_by(2);
    blocks
        .filter_map(|block| block.strip_prefix("console"))
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("$ "))
        .filter(|command| !SKIPPED.iter().any(|words| command.contains(words)))
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_offline_commands_in_console_blocks_run() {
        let readme = "$ prose\n```sh\n$ other\n```\n\
            ```console\n$ bayt train a.csv \\\n-o m\noutput\n$ cargo test --workspace\n```\n\
            console\n$ prose\n\
            ```console\n$ cargo xtask pipeline --fetch\n$ cargo xtask pipeline\n```\n";
        assert_eq!(commands(readme), ["bayt train a.csv -o m", "cargo xtask pipeline"]);
    }
}
