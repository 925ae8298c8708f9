//! Runs the real binary in scratch folders.

mod authorship;
mod clustering;
mod editions;
mod files;
mod judging;
mod others;
mod outputs;
mod predicting;
mod real;
mod running;
mod training;

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

const TRAIN: &str = "text,label,poem
wine cup wine,hafez,1
wine rose,hafez,1
cup tavern,hafez,2
king patience,saadi,3
king rose,saadi,4
";

const TEST: &str = "id,text,label,poem
007,wine cup,hafez,a
7,king rose,saadi,b
x,wine rose,saadi,b
y,patience king,saadi,b
";

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/sample/train_test.csv");

/// A folder with `train.csv`, `test.csv` and `m.bayt`, a classic model of the first.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.put("train.csv", TRAIN).put("test.csv", TEST);
        folder.ok("train train.csv -o m.bayt --preset classic");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Runs a line of bash in which `$BAYT` is the binary, and `$SAMPLE` the sample corpus.
    fn shell(&self, line: &str) -> Output {
        Command::new("bash")
            .args(["-o", "pipefail", "-c", line])
            .envs([("BAYT", env!("CARGO_BIN_EXE_bayt")), ("SAMPLE", SAMPLE)])
            .env_remove("CLICOLOR_FORCE")
            .current_dir(&self.0)
            .output()
            .unwrap()
    }

    /// Runs `bayt WORDS`, checks its status, and gives its standard output and standard error.
    #[track_caller]
    fn exits(&self, status: i32, words: &str) -> (String, String) {
        let output = self.shell(&format!("\"$BAYT\" {words}"));
        let [out, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "bayt {words}\n{log}");
        (out, log)
    }

    #[track_caller]
    fn ok(&self, words: &str) -> String {
        self.exits(0, words).0
    }

    #[track_caller]
    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{words} --json"))).unwrap()
    }

    #[track_caller]
    fn logs(&self, words: &str, expected: &str) {
        assert_has(&self.exits(0, words).1, expected);
    }

    #[track_caller]
    fn fails(&self, words: &str, expected: &str) {
        assert_has(&self.exits(2, words).1, expected);
    }

    #[track_caller]
    fn assert_same(&self, a: &str, b: &str) {
        assert!(self.bytes(a) == self.bytes(b), "{a} and {b} differ");
    }
}

#[track_caller]
fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
}

/// Enough rows for several batches, with three lopsided labels.
fn many_rows() -> String {
    let row =
        |n: usize| format!("w{} v{} and some more words,{}\n", n % 997, n % 6, n % 6 / 2 * (n % 2));
    "text,label\n".to_owned() + &(0..80_000).map(row).collect::<String>()
}

#[test]
fn every_command_has_an_example_and_is_in_the_manual() {
    fn flags(text: &str) -> std::collections::BTreeSet<&str> {
        let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        words.filter(|word| word.starts_with("--")).collect()
    }
    let folder = Folder::new();
    let manual = include_str!("../command-line.md");
    let commands = "split train predict scan cluster evaluate cv compare audit explain inspect merge completions";
    for command in commands.split(' ') {
        let help = folder.ok(&format!("{command} --help"));
        assert_has(help.split_once("Example").unwrap().1, &format!("  bayt {command} "));
        assert_has(manual, &format!("## {command}"));
        assert_eq!(Vec::from_iter(flags(&help).difference(&flags(manual))), [""; 0].each_ref());
    }
    assert_has(&folder.ok("completions bash"), "--min-confidence");
}

#[test]
fn logs_follow_the_flags() {
    let folder = Folder::new();
    assert_eq!(folder.exits(0, "train train.csv -o a.bayt -q").1, "");
    folder.logs("train train.csv -o a.bayt -v --threads 3", "threads: 3");
    folder.fails("train none.csv -o a.bayt -q", "error: none.csv: ");
}
