//! bayt as a process that stays up.

use std::{
    fs,
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use crate::{Folder, many_rows};

struct Running {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn start(folder: &Folder, words: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bayt"));
        command.args(words.split(' ')).current_dir(&folder.0);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn answer(&mut self) -> String {
        self.answers.next().unwrap().unwrap()
    }
}

#[test]
fn each_line_is_answered_before_the_next_by_the_model_that_was_loaded() {
    for threads in [1, 2] {
        let folder = Folder::new();
        let mut bayt = Running::start(&folder, &format!("predict m.bayt - -q --threads {threads}"));
        bayt.send("wine\n");
        assert_eq!([bayt.answer(), bayt.answer()], ["id,label", "1,hafez"]);
        folder.put("m.bayt", "overwritten in place");
        bayt.send("king\n");
        assert_eq!(bayt.answer(), "2,saadi");
        assert!(bayt.child.wait().unwrap().success());
    }
}

#[test]
fn a_signal_leaves_no_file() {
    let folder = Folder::new();
    for signal in ["TERM", "KILL"] {
        let mut bayt = Running::start(&folder, "train - -o new.bayt --preset classic");
        // A pipe holds far less, so the output is open by the time that this is written.
        bayt.send(&many_rows());
        assert!(folder.shell(&format!("kill -{signal} {}", bayt.child.id())).status.success());
        assert!(!bayt.child.wait().unwrap().success());
        assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3, "{signal}");
    }
}
