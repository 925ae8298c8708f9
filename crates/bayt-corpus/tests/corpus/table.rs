use bayt_corpus::{
    Columns, Conflict, LabelCount, Split, SplitOptions, Table,
    polars::{
        df,
        prelude::{NamedFrom, Series},
    },
};

use crate::{Folder, options, table};

/// Distinct texts, in poems of five lines. One poem in ten is `rare`.
fn poems(rows: usize) -> Table {
    let row =
        |row| format!("t{row},{},{}\n", if row / 5 % 10 == 0 { "rare" } else { "common" }, row / 5);
    table(&format!("text,label,poem\n{}", (0..rows).map(row).collect::<String>()))
}

#[test]
fn split_draws_the_rows_that_pandas_draws() {
    // pandas.DataFrame(index=range(10)).sample(frac=0.8, random_state=42)
    let split = poems(10).split(&SplitOptions::default()).unwrap();
    assert_eq!(split, Split { train: vec![8, 1, 5, 0, 7, 2, 9, 4], test: vec![3, 6], leaked: 0 });
    // Python rounds 2.5 to 2.
    assert_eq!(
        poems(5)
            .split(&SplitOptions { fraction: 0.5, ..SplitOptions::default() })
            .unwrap()
            .train
            .len(),
        2
    );
}

#[test]
fn split_keeps_groups_whole_and_strata_even() {
    let options =
        SplitOptions { group: Some("poem".into()), stratify: true, ..SplitOptions::default() };
    let test = poems(500).split(&options).unwrap().test;
    assert_eq!((test.len(), test.iter().filter(|&row| row / 5 % 10 == 0).count()), (100, 10));
    assert!(test.chunks(5).all(|poem| poem[0] % 5 == 0 && poem[4] == poem[0] + 4));
}

#[test]
fn impossible_splits_are_errors() {
    for fraction in [0.0, 1.0, f64::NAN, 0.99] {
        assert!(poems(10).split(&SplitOptions { fraction, ..SplitOptions::default() }).is_err());
    }
    let empty = poems(0).split(&SplitOptions::default()).unwrap_err();
    assert!(empty.to_string().ends_with("there are no rows"));
}

#[test]
fn split_copies_rows_as_they_came() {
    let table = table(",Text,label,note,note\n0, =1+1 , x,\"a,b\",\n1,two,y,,007\n");
    let (folder, split) = (Folder::new(), Split { train: vec![1, 0], test: vec![], leaked: 0 });
    table.write_split(&split, &folder.path("train.csv"), &folder.path("test.csv"), false).unwrap();
    assert_eq!(
        folder.read("train.csv"),
        ",Text,label,note,note\n1,two,y,,007\n0, =1+1 , x,\"a,b\",\n"
    );
    assert_eq!(folder.read("test.csv"), ",Text,label,note,note\n");
    assert!(
        table
            .write_split(&split, &folder.path("new.csv"), &folder.path("./new.csv"), false)
            .is_err()
    );
    assert!(!folder.path("new.csv").exists());
}

#[test]
fn split_adds_no_header_to_a_file_without_one() {
    let (folder, split) = (Folder::new(), Split { train: vec![1], test: vec![0], leaked: 0 });
    let flags = options("--no-header --text-column 2 --label-column 1");
    let table =
        Table::read(folder.write("in.csv", "x,a\ny,b\n"), &flags, &Columns::training()).unwrap();
    table.write_split(&split, &folder.path("train.csv"), &folder.path("test.csv"), false).unwrap();
    assert_eq!([folder.read("train.csv"), folder.read("test.csv")], ["y,b\n", "x,a\n"]);
}

#[test]
fn audit_finds_repeats_conflicts_and_overlap() {
    let first = table("text,label\na,y\nb,x\n a ,x\nb,x\n,x\n,x\nb,\n");
    let audit = first.audit();
    let labels = [("x", 5), ("y", 1)].map(|(label, rows)| LabelCount { label: label.into(), rows });
    assert_eq!(audit.labels, labels);
    assert_eq!([audit.rows, audit.unlabelled_rows, audit.empty_texts], [7, 1, 2]);
    assert_eq!(audit.repeated_rows, 3);
    assert_eq!(
        audit.conflicts,
        [Conflict { text: "a".into(), labels: vec!["x".into(), "y".into()], lines: vec![2, 4] }]
    );
    assert_eq!(table("text\nc\nb \n\"\"\n").overlap(&first).examples, ["b"]);
    assert_eq!(table("text\na\na\na\na\na\n").split(&SplitOptions::default()).unwrap().leaked, 1);
}

#[test]
fn a_text_saved_another_way_is_still_a_repeat() {
    let saved =
        table("text\ncafé au lait\ncafe\u{301} au\u{a0}lait\n\"café  au\r\nlait\"\ncafe au lait\n");
    assert_eq!(saved.audit().repeated_rows, 2);
    assert_eq!(saved.overlap(&table("text\ncafé au  lait\n")).shared_rows, 3);
    assert_eq!(table("text\nWine!\nwine !\nمي روم\nمی\u{200c}روم\n").audit().repeated_rows, 2);
}

#[test]
fn a_frame_goes_in_and_comes_out_as_text() {
    let frame = df!("text" => ["a", "b"], "label" => [1, 2], "weight" => [0.5, 2.0]).unwrap();
    let table = Table::from_frame(frame, &options(""), &Columns::training()).unwrap();
    assert!(table.frame().equals(
        &df!("text" => ["a", "b"], "label" => ["1", "2"], "weight" => ["0.5", "2"]).unwrap()
    ));
}

#[test]
fn a_column_of_lists_stops_only_a_split() {
    let tags = [Series::new("".into(), [1, 2]), Series::new("".into(), [3])];
    let frame = df!("tags" => tags, "text" => ["a", "b"], "label" => ["x", "y"]).unwrap();
    let table = Table::from_frame(frame, &options(""), &Columns::training()).unwrap();
    assert_eq!(table.texts(), ["a", "b"]);
    let (folder, split) = (
        Folder::new(),
        table.split(&SplitOptions { fraction: 0.5, ..SplitOptions::default() }).unwrap(),
    );
    let error =
        table.write_split(&split, &folder.path("a.csv"), &folder.path("b.csv"), false).unwrap_err();
    assert!(error.to_string().contains("\"tags\""));
}
