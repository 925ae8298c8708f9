//! What holds for everything that bayt writes.

use std::fs;

use crate::{Folder, assert_has, many_rows};

#[test]
fn a_bad_last_row_leaves_the_old_file() {
    let folder = Folder::new();
    folder.put("bad.csv", many_rows() + "\"open,1\n").put("old", "old");
    let model = folder.bytes("m.bayt");
    for words in [
        "train bad.csv -o m.bayt --preset classic",
        "predict m.bayt bad.csv -o old",
        "evaluate m.bayt bad.csv --html old",
        "scan m.bayt bad.csv -o old --html new",
        "cv bad.csv -o old --html new",
        "split bad.csv --train old --test new",
        "compare bad.csv test.csv -o old --html new",
    ] {
        folder.fails(&format!("{words} --force"), "bad.csv:80002: ");
        assert!(folder.text("old") == "old" && folder.bytes("m.bayt") == model);
        assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 5, "{words} left a file");
    }
}

#[test]
fn running_out_of_room_leaves_the_old_file() {
    let folder = Folder::new();
    folder.put("many.csv", many_rows()).put("old", "old");
    // The limit on a file's size kills the process or, with the signal ignored, fails the write.
    for (signal, code) in [("-", 153), ("''", 2)] {
        let line = format!(
            r#"ulimit -c 0 -f 8; trap {signal} XFSZ; "$BAYT" predict m.bayt many.csv -o old --force; exit $?"#
        );
        assert_eq!(folder.shell(&line).status.code(), Some(code));
        assert_eq!(folder.text("old"), "old");
    }
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::new();
    for words in [
        "train test.csv train.csv -o ./train.csv",
        "train train.csv --preset classic --stop-words test.csv -o test.csv",
        "predict m.bayt test.csv -o m.bayt",
        "predict m.bayt - -o test.csv < test.csv",
        "evaluate m.bayt test.csv --unseen train.csv --html train.csv",
        "split train.csv --train a.csv --test train.csv",
        "compare test.csv test.csv --truth train.csv -o train.csv",
        "compare test.csv test.csv -o a.csv --html a.csv",
        "merge m.bayt -o m.bayt",
        "cv train.csv -o train.csv",
        "cv train.csv -o a.csv --html a.csv",
        "scan m.bayt test.csv --html test.csv",
        "explain m.bayt - --html test.csv < test.csv",
    ] {
        folder.fails(&format!("{words} --force"), "would overwrite");
    }
}

#[test]
fn an_output_replaces_no_file_of_another_kind_unless_forced() {
    let folder = Folder::new();
    folder.ok("split train.csv --train a.xlsx --test a.csv.gz");
    folder.ok("predict m.bayt test.csv --keep poem -o notes.xlsx");
    folder.ok("train train.csv -o a.shard --shard && \"$BAYT\" train train.csv -o auto.bayt");
    let others: [(&str, &[u8]); 11] = [
        ("novel.txt", b"It was a dark night.\n"),
        ("novel.html", b"<!DOCTYPE html><title>A night</title><p>It was dark."),
        ("latin.csv", b"text\ncaf\xe9\n"),
        ("named.bayt", b"text,label\nwine,hafez\n"),
        ("gold.csv", b"id,label,text\n1,hafez,wine\n"),
        ("described.csv", b"id,description,label\n1,wine,hafez\n"),
        ("verse.csv", b"id,label,line\n1,hafez,wine\n"),
        ("key.csv", b"id,truth\n1,hafez\n"),
        ("noted.csv", b"id,label,\n1,hafez,\n2,saadi,doubtful\n"),
        ("titled.csv", b"Checked in May\nid,label\n1,hafez\n"),
        ("wider.csv", b"id,label,label_notes\n1,hafez,sure\n"),
    ];
    others.iter().for_each(|(name, bytes)| _ = folder.put(name, bytes));
    let others = others.map(|(name, _)| name);
    let refuses = |words: &str, file: &str| {
        let before = folder.bytes(file);
        folder.fails(&format!("{words} {file}"), "--force");
        assert!(folder.bytes(file) == before, "{words} {file}");
    };
    for words in [
        "train train.csv -o",
        "predict m.bayt test.csv --proba -o",
        "cv train.csv --preset classic --folds 2 -o",
        "compare test.csv test.csv -o",
        "scan m.bayt test.csv -o",
        "split train.csv --train new.csv --test",
        "explain m.bayt wine --html",
    ] {
        others.iter().chain(&["a.xlsx", "notes.xlsx", "a.shard"]).for_each(|file| {
            if !(words.starts_with("split") && *file == "a.xlsx") {
                refuses(words, file);
            }
        });
    }
    refuses("predict m.bayt test.csv --keep text,poem -o", "a.csv.gz");
    refuses("predict m.bayt test.csv -o", "auto.bayt");
    refuses("merge a.shard --shard -o", "auto.bayt");
    refuses("split train.csv --no-header --text-column 1 --train new.csv --test", "gold.csv");
    folder.ok("predict m.bayt test.csv -o gold.csv --force");
    assert_eq!(folder.text("gold.csv"), folder.ok("predict m.bayt test.csv"));
}

#[test]
fn earlier_outputs_and_empty_files_are_replaced() {
    let folder = Folder::new();
    folder.put("empty", "").put("cut.bayt", &folder.bytes("m.bayt")[..20]);
    for words in [
        "train train.csv -o empty --shard",
        "train train.csv -o cut.bayt",
        "predict m.bayt test.csv -o a.csv --keep text --bom",
        "predict m.bayt test.csv -o a.xlsx --keep text",
        "predict m.bayt test.csv -o a.txt",
        "scan m.bayt test.csv -o a.txt --html page",
        "predict m.bayt test.csv -o d.csv --keep text",
        "predict m.bayt test.csv -o d.csv --keep text --proba",
        "predict m.bayt test.csv -o d.csv --keep poem,text --top 2",
        "predict m.bayt test.csv -o d.csv --keep text,poem",
        "cv train.csv --preset classic --folds 2 -o a.txt",
        "compare test.csv test.csv -o a.txt --html page",
        "split test.csv --no-header --text-column 2 --train e.csv --test f.xlsx",
        "split train.csv --train b.csv --test c.csv",
    ] {
        folder.ok(&format!("{words} && \"$BAYT\" {words}"));
    }
}

#[test]
fn dev_stdout_is_standard_output() {
    let folder = Folder::new();
    assert_eq!(
        folder.ok("predict m.bayt test.csv -o /dev/stdout"),
        folder.ok("predict m.bayt test.csv")
    );
    folder.ok("train train.csv --preset classic -o /dev/stdout | cmp - m.bayt");
}

#[test]
fn a_descriptor_is_written_in_its_turn_under_any_name() {
    let folder = Folder::new();
    let expected = format!("before\n{}after\n", folder.ok("predict m.bayt test.csv"));
    assert!(folder.shell("ln -s /dev/stdout link.csv").status.success());
    for (name, number) in [("link.csv", 1), ("/dev/fd/1", 1), ("/dev/stderr", 2), ("/dev/fd/5", 5)]
    {
        let bayt = format!("\"$BAYT\" predict m.bayt test.csv -o {name}");
        let line = format!("(echo before >&{number}; {bayt}; echo after >&{number}) {number}>log");
        assert!(folder.shell(&line).status.success());
        assert_eq!(folder.text("log"), expected, "{name}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.put("many.csv", many_rows()).ok("predict m.bayt many.csv -o a.csv");
    let header = ("id,label\n".to_owned(), String::new());
    assert_eq!(folder.exits(0, "predict m.bayt many.csv | head -1"), header);
    assert_eq!(folder.exits(1, "compare a.csv many.csv -q -o - | head -1").1, "");
    assert_eq!(folder.exits(1, "compare a.csv test.csv --json | head -1").1, "");
}

#[test]
fn formulas_stay_text_and_still_join() {
    let folder = Folder::new();
    folder.put("a.csv", "id,text,label\n=1+1,wine,@home\n-1,king,+\n");
    folder.ok("train a.csv -o a.bayt --preset classic");
    folder.ok("predict a.bayt a.csv -o b.csv");
    assert_eq!(folder.text("b.csv"), "id,label\n'=1+1,'@home\n-1,+\n");
    folder.ok("compare a.csv b.csv");
}

#[test]
fn data_cannot_steer_a_terminal_or_a_page() {
    let folder = Folder::new();
    let evil = "\x1b[2J<script>";
    folder.put("a.csv", format!("id,text,label\n{evil},{evil} {evil},{evil}\n2,king,saadi\n"));
    folder.put("b.csv", format!("id,text,label\n{evil},{evil},saadi\n"));
    folder.put("c.csv", format!("text,label\nwine,{evil}\n"));
    folder.ok("train a.csv -o a.bayt --preset classic");
    for (status, words) in [
        (0, "evaluate a.bayt b.csv --html a.html"),
        (0, "inspect a.bayt"),
        (0, "explain a.bayt king"),
        (0, "audit a.csv b.csv"),
        (1, "compare a.csv b.csv --html b.html"),
        (2, "train c.csv -o c.bayt"),
    ] {
        let (out, log) = folder.exits(status, words);
        let shown = out + &log;
        assert_has(&shown, r"\u{1b}[2J");
        assert!(!shown.contains('\x1b'), "{words}");
    }
    for page in ["a.html", "b.html"].map(|name| folder.text(name)) {
        assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
    }
}
