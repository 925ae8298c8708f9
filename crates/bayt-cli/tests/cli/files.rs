//! What holds for every command that reads rows.

use crate::{Folder, assert_has};

const FAULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../bayt-corpus/tests/fixtures/faults");

/// Each takes the file as `@`, and prints its result without the file's name.
const COMMANDS: [&str; 6] = [
    "train @ --preset classic -o - | cksum",
    "predict clean.bayt @ --proba",
    "evaluate clean.bayt @ --json | grep -v faults",
    "cv @ --preset classic --folds 2 --json | grep -v faults",
    "audit @ --json | grep -v faults",
    "split @ --train a.csv --test b.csv --force && \"$BAYT\" predict clean.bayt a.csv --keep text,label",
];

fn folder() -> Folder {
    let folder = Folder::new();
    folder.ok(&format!("train '{FAULTS}/clean.csv' --preset classic -o clean.bayt"));
    folder
}

fn on(command: &str, name: &str) -> String {
    command.replace('@', &format!("'{FAULTS}/{name}'"))
}

#[test]
fn exports_give_the_result_of_the_clean_file() {
    let folder = folder();
    let names =
        "array.json list-labels.jsonl nested.jsonl parts fasttext.txt row-names.tsv zipped.csv.zip";
    for command in COMMANDS {
        let expected = folder.ok(&on(command, "clean.csv"));
        for name in names.split(' ') {
            assert_eq!(folder.ok(&on(command, name)), expected, "{command} on {name}");
        }
    }
}

#[test]
fn faults_stop_every_command() {
    let folder = folder();
    for (name, cause) in [
        ("by-column.json", "orient"),
        ("utf-16-no-mark.txt", "--encoding"),
        ("two-halves.csv", "join them"),
    ] {
        for command in COMMANDS {
            let alone = command.split(" | ").next().unwrap();
            folder.fails(&on(alone, name), cause);
        }
    }
}

#[test]
fn the_encoding_is_used_or_said_not_to_be() {
    let folder = Folder::new();
    folder.put("a.csv", "text,label\nx,\x1b$B$\"\x1b(B\n").put("b.csv", "text,label\ny,い\n");
    let words = "train a.csv b.csv --encoding iso-2022-jp --preset classic -o a.bayt";
    folder.logs(words, "b.csv: this is valid Unicode, so --encoding is not used");
    let labels = &folder.json("inspect a.bayt")["labels"];
    assert_eq!([&labels[0]["label"], &labels[1]["label"]], ["あ", "い"]);
    folder.fails("train a.csv --encoding utf-8-sig -o a.bayt", "did you mean utf-8?");
}

#[test]
fn a_file_is_one_text_only_when_asked() {
    let folder = Folder::new();
    folder.put("disputed.txt", "wine cup\nking\n");
    folder.logs("predict m.bayt disputed.txt", "--format text");
    assert_eq!(
        folder.ok("predict m.bayt disputed.txt --format text"),
        "id,label\ndisputed.txt,hafez\n"
    );
}

#[test]
fn audit_finds_a_licence_in_one_authors_files() {
    let folder = Folder::new();
    let words = |from: u32| String::from_iter((from..from + 100).map(|n| format!("w{} ", n * n)));
    folder.put("corpus/A_1.txt", words(100) + "\n" + &words(900));
    folder.put("corpus/A_2.txt", words(200) + "\n" + &words(900)).put("corpus/B_1.txt", words(300));
    let passages = &folder.json("audit corpus")["shared_passages"];
    assert_eq!(passages.as_array().unwrap().len(), 1);
    assert_eq!(passages[0]["text"], words(900).trim());
    assert_has(&folder.ok("audit corpus"), "In corpus: A_1.txt, A_2.txt");
}

#[test]
fn messages_name_the_file_within_a_folder() {
    let folder = Folder::new();
    folder.put("n/Hafez_1.txt", "wine").put("n/hafez_2.txt", "zzz");
    let cause =
        "n/hafez_2.txt: the label \"hafez\" is nearly the same as \"Hafez\" (at n/Hafez_1.txt)";
    folder.fails("train n -o a.bayt", cause);
    folder.logs("predict m.bayt n", "n/hafez_2.txt: 1 row");
    folder.put("p/part-00000.csv", "text\nwine\n").put("p/part-00001.csv", "text\nzzz\n");
    folder.logs("predict m.bayt p", "p/part-00001.csv:2: 1 row");
}

#[test]
fn spellings_of_a_group_that_look_alike_are_one_group() {
    let folder = Folder::new();
    let file = |[one, two]: [&str; 2]| {
        let poems = [("hafez", "یک"), ("hafez", one), ("hafez", "2"), ("hafez", two)];
        let rows = poems.into_iter().chain([("saadi", "3"), ("saadi", "4")]).zip(0..);
        let row = |((label, poem), n)| format!("wine w{n},{label},{poem}\n");
        "text,label,poem\n".to_owned() + &String::from_iter(rows.map(row))
    };
    folder.put("same.csv", file(["یک", "2"])).put("mixed.csv", file(["يك", "２"]));
    for words in [
        "predict m.bayt @ --by poem --proba",
        "cv @ --by poem --folds 4 --preset classic -o -",
        "train @ --group poem --shard -o - | cksum",
        "split @ --group poem --fraction 0.5 --train - --test a.csv | cut -d, -f1",
    ] {
        let [same, mixed] =
            ["same.csv", "mixed.csv"].map(|file| folder.ok(&words.replace('@', file)));
        assert_eq!(same, mixed, "{words}");
    }
}

#[test]
fn loose_works_are_whole_texts_or_get_the_flag_that_makes_them_so() {
    let folder = Folder::new();
    folder.put("n/A_1.txt", "Wine, a cup.\nA rose.\n").put("n/B_1.txt", "The king.\n");
    folder.put("copy.txt", folder.bytes("n/A_1.txt")).put("p/part-00000.csv", "text\nA rose.\n");
    for (inputs, rows) in [("n copy.txt", [2, 1]), ("copy.txt n", [1, 2]), ("p copy.txt", [1, 2])] {
        let audit = folder.json(&format!("audit {inputs}"));
        assert_eq!(["data", "other"].map(|file| &audit[file]["rows"]), rows);
        assert_eq!(audit["overlap"]["shared_rows"], 1);
    }
    folder.fails("train n/*.txt -o a.bayt", "Author_Title.txt, pass --format text");
    folder.ok("train n/*.txt -o a.bayt --format text && \"$BAYT\" train n -o b.bayt");
    folder.assert_same("a.bayt", "b.bayt");
}

#[test]
fn a_table_of_metadata_labels_a_folder_and_is_an_input() {
    let folder = Folder::new();
    folder.put("n/X100.txt", "wine cup").put("n/X200.xml", "<TEI><note>wine</note>king</TEI>");
    folder.put("list.csv", "file,poet,book\nX100,hafez,1\nX200,saadi,2\n");
    let words = "predict m.bayt n --metadata list.csv --keep poet";
    assert_eq!(folder.ok(words), "id,label,poet\nX100.txt,hafez,hafez\nX200.xml,saadi,saadi\n");
    folder.fails(&format!("{words} -o list.csv --force"), "would overwrite");
    let words = "train n --metadata list.csv --group book -o a.bayt -v";
    folder.logs(words, "the files are named in the \"file\" column of list.csv");
    folder.logs(words, "the label is in \"poet\", a usual name for it");
}

#[test]
fn a_damaged_file_gives_an_error_and_no_panic() {
    let folder = Folder::new();
    let bytes = std::fs::read(format!("{FAULTS}/time.parquet")).unwrap();
    let mut errors = 0;
    for at in (4..bytes.len() - 8).step_by(13) {
        folder.put("a.parquet", [&bytes[..at], &[0x7f], &bytes[at + 1..]].concat());
        let output = folder.shell("\"$BAYT\" predict m.bayt a.parquet --keep at");
        assert!(!String::from_utf8_lossy(&output.stderr).contains("panicked"), "byte {at}");
        assert!(matches!(output.status.code(), Some(0 | 2)), "byte {at}");
        errors += usize::from(output.status.code() == Some(2));
    }
    assert!(errors > 0);
}

#[test]
fn stray_files_in_a_folder_are_pointed_out() {
    let folder = Folder::new();
    folder.put("w/Hafez – Odes.txt", "wine ".repeat(900)).put("w/Saadi – Tales.txt", "king");
    folder.put("w/Saadi – Tales.txt:Zone.Identifier", "[ZoneTransfer]");
    let (_, log) = folder.exits(0, "train w -o a.bayt --preset classic");
    assert_eq!(log, "Learned 2 labels from 2 rows.\nLabels: Hafez, Saadi\n");
    folder.put("w/tei.css", "p {}").logs("audit w", "1 file(s), starting with w/tei.css");
}
