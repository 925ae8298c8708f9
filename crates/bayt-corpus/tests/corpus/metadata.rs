//! Labels and other columns from a table beside the files.

use bayt_corpus::{Columns, ReadOptions, Reader, Result};

use crate::{folders::folder_of, options};

const FILES: [&str; 3] = ["1.txt", "old/2.xml", "e\u{301}.txt"];

/// Each file's label and year, or the error.
fn join(files: &[&str], table: &str, flags: &str) -> String {
    let folder = folder_of(&Vec::from_iter(files.iter().map(|&name| (name, "<p>text</p>"))));
    let options = ReadOptions { metadata: Some(folder.write("list.csv", table)), ..options(flags) };
    let read = || -> Result<String> {
        let columns = Columns::evaluation().with_extras(["year"]);
        let batch = Reader::open(folder.path(""), &options, &columns)?.next_batch()?.unwrap();
        Ok((0..batch.len())
            .map(|row| format!("{}{} ", batch.label(row), batch.extra(0, row)))
            .collect())
    };
    read().unwrap_or_else(|error| error.to_string())
}

#[test]
fn files_are_found_by_name_or_path_with_or_without_an_extension() {
    for table in [
        "file,author,year\nold/2.xml,B,2\n1.txt,A,1\né.txt,C,3\nabsent.txt,D,4\n",
        "corpus\txmlid\tauthor-name\tyear\nX\t1\tA\t1\nX\té\tC\t3\nX\t2\tB\t2\n",
        "id;text;label;year\nx\\1.xml;t;A;1\nx\\2.txt;t;B;2\nx\\é.txt;t;C;3\n",
    ] {
        assert_eq!(join(&FILES, table, ""), "A1 C3 B2 ", "{table}");
    }
    let table = "name,by,year\n1,A,7\n";
    assert_eq!(join(&["1.txt", "README"], table, "--label-column by"), "A7 ");
    assert_eq!(join(&["Z/1.txt"], table, ""), "Z7 ");
}

#[test]
fn a_file_whose_row_is_missing_or_unclear_is_named() {
    for (files, table, cause) in [
        (
            &FILES[..],
            "file,label,year\n1,A,1\né,C,3\n",
            "2.xml: this file has no row in the \"file\"",
        ),
        (&FILES[..1], "file,label,year\n1,A,5\n1,B,5\n", "1.txt: this file has several rows"),
        (&["a/1.txt", "b/1.txt"], "file,label,year\n1,A,5\n", "have the same row"),
        (&["1.txt", "2.txt"], "n,label,year\n1,A,2\n2,B,1\n", "choose one with --id-column"),
        (
            &FILES[..1],
            "file,by,year\n1,A,5\n",
            "list.csv: there is no \"label\" column among \"file\"",
        ),
        (&FILES[..1], "file,poet,year\n1,,5\n", "1.txt: the \"poet\" column is empty"),
    ] {
        let message = join(files, table, "");
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(
        join(&["1.txt", "2.txt"], "n,label,year\n1,A,2\n2,B,1\n", "--id-column n"),
        "A2 B1 "
    );
}
