use bayt_corpus::{Columns, ReadOptions, Reader, Result, Table};

use crate::{Folder, Row, drain, formats::gzip, open, options};

pub fn folder_of(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, content) in files {
        folder.write(name, content);
    }
    folder
}

fn read(folder: &Folder, flags: &str) -> Result<Vec<Row>> {
    drain(Reader::open(folder.path(""), &options(flags), &Columns::evaluation())?)
}

#[track_caller]
fn assert_fails(folder: &Folder, cause: &str) {
    let message = read(folder, "").unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn subfolders_are_labels() {
    let names = ["b/2.txt", "a/old/1.txt", "a/.DS_Store", "a/desktop.ini", "README"];
    let folder = folder_of(&names.map(|name| (name, "\u{feff}one\ntwo\n")));
    let expected = [["a/old/1.txt", "one\ntwo", "a"], ["b/2.txt", "one\ntwo", "b"]];
    assert_eq!(read(&folder, "").unwrap(), expected);
    folder.write("b/4.txt.gz", gzip(b"packed"));
    assert_eq!(read(&folder, "").unwrap()[2], ["b/4.txt.gz", "packed", "b"]);
    folder.write("b/3.txt", b"ok\n\xff");
    assert_fails(&folder, "3.txt:2: ");
    folder.write("a/0.RTF", "{\\rtf1 one}");
    assert_fails(&folder, "save it as plain text");
}

#[test]
fn a_flat_folder_has_its_labels_in_the_names() {
    let files =
        [("Austen_Emma_1.txt", "a"), ("حافظ_غزل.txt", "b"), ("README.md", "c"), ("list.csv", "d")];
    let folder = folder_of(&files);
    let expected = [["Austen_Emma_1.txt", "a", "Austen"], ["حافظ_غزل.txt", "b", "حافظ"]];
    assert_eq!(read(&folder, "").unwrap(), expected);
    folder.write("Dickens - Bleak House.txt", "e");
    assert_fails(&folder, "House.txt: the name has no label");
    assert!(Reader::open(folder.path(""), &options(""), &Columns::prediction()).is_ok());
}

#[test]
fn one_work_by_each_author_is_not_the_wrong_column() {
    let folder = Folder::new();
    for author in 0..25 {
        folder.write(&format!("a{author}_work.txt"), "word ".repeat(400));
    }
    let reader = Reader::open(folder.path(""), &options(""), &Columns::training());
    assert_eq!(reader.and_then(drain).unwrap().len(), 25);
}

#[test]
fn a_level_that_is_not_the_labels_is_refused() {
    for names in [
        ["x-train/a_1.txt", "x-train/b_1.txt", "x-test/a_2.txt", "x-test/b_2.txt"],
        ["2019/ham/1", "2019/spam/1", "2020/ham/1", "2020/spam/1"],
    ] {
        let folder = folder_of(&names.map(|name| (name, "text")));
        assert_fails(&folder, "one level down");
        assert_eq!(read(&folder, "--label-column label").unwrap().len(), 4);
    }
    let works = ["train/a/1", "train/b/1", "bus/c/1", "bus/d/1"];
    assert_eq!(read(&folder_of(&works.map(|name| (name, "text"))), "").unwrap().len(), 4);
}

#[test]
fn parts_are_one_table_whatever_the_order_of_their_columns() {
    let folder = folder_of(&[
        ("part-00000.csv", ""),
        ("part-00001.csv", "text,label\na,x\n"),
        ("part-00002.csv", "label;text\ny;b\n"),
        ("_SUCCESS", ""),
    ]);
    assert_eq!(read(&folder, "").unwrap(), [["1", "a", "x"], ["2", "b", "y"]]);
    folder.write("part-00003.csv", "text,label,note\nc,x,1\nd,,2\n");
    assert_fails(&folder, "part-00003.csv:3: ");
    let whole = Table::read(folder.path(""), &options(""), &Columns::training());
    assert!(whole.unwrap_err().to_string().contains("part-00003.csv: this part has columns"));
    folder.write("notes.txt", "mine");
    assert_fails(&folder, "--format text");
    let splits = ["train-0.csv", "test-0.csv"].map(|name| (name, "text,label\na,x\n"));
    assert_fails(&folder_of(&splits), "both training and test");
}

#[test]
fn parts_are_known_by_their_names_without_an_extension() {
    for names in [["part-r-00000", "part-r-00001"], ["000000_0", "000001_0"], ["0.part", "1.part"]]
    {
        let folder = folder_of(&names.map(|name| (name, "text,label\na,x\n")));
        assert_eq!(read(&folder, "").unwrap(), [["1", "a", "x"], ["2", "a", "x"]]);
    }
}

#[test]
fn a_stray_subfolder_is_not_taken_for_the_labels() {
    let works = [("A_1.txt", "a"), ("B_1.txt", "b")];
    for strays in [&["old/1", "old/2", "old/3"][..], &["old/1", "todo/1"]] {
        let folder = folder_of(&works);
        strays.iter().for_each(|name| _ = folder.write(name, "c"));
        assert_fails(&folder, "such as \"A_1.txt\", and also the subfolder \"old\"");
    }
    let folder = folder_of(&[("a/1", "a"), ("b/1", "b"), ("file_list.txt", "c")]);
    assert_eq!(read(&folder, "").unwrap().len(), 2);
}

#[test]
fn partition_folders_are_columns() {
    let folder = folder_of(&[
        ("label=a%2Fb/p.json", r#"{"text":"x"}"#),
        ("label=c/p.json", r#"{"text":"y"}"#),
    ]);
    assert_eq!(read(&folder, "").unwrap(), [["1", "x", "a/b"], ["2", "y", "c"]]);
}

#[test]
fn parts_come_in_the_order_of_their_numbers_under_any_partition() {
    let folder = folder_of(&[
        ("%D8%B4%D8%A7%D8%B9%D8%B1=test/part-10.csv", "text\nb\n"),
        ("%D8%B4%D8%A7%D8%B9%D8%B1=test/part-2.csv", "text\na\n"),
        ("%D8%B4%D8%A7%D8%B9%D8%B1=train_delay/part-1.csv", "text\nc\n"),
    ]);
    let expected = [["1", "a", "test"], ["2", "b", "test"], ["3", "c", "train_delay"]];
    assert_eq!(read(&folder, "").unwrap(), expected);
    let splits = ["split=train/0.csv", "split=test/0.csv"].map(|name| (name, "text,label\na,x\n"));
    assert_fails(&folder_of(&splits), "both training and test");
}

#[test]
fn the_files_of_a_table_with_a_log_are_not_its_rows() {
    for (log, kind) in [
        ("_delta_log/0.json", "Delta Lake"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
    ] {
        let folder = folder_of(&[(log, "{}")]);
        folder.write("data/part-0.parquet", crate::formats::parquet());
        assert_fails(&folder, kind);
        for inner in ["data", "data/part-0.parquet"] {
            let reader = Reader::open(folder.path(inner), &options(""), &Columns::prediction());
            assert!(reader.unwrap_err().to_string().contains(kind));
        }
    }
}

#[test]
fn names_are_cut_at_a_dash_and_catalogue_numbers_are_no_labels() {
    let labels = |names: &[&str], flags| {
        let folder = folder_of(&Vec::from_iter(names.iter().map(|&name| (name, "text"))));
        let rows = read(&folder, flags).map_err(|error| error.to_string())?;
        Ok::<_, String>(Vec::from_iter(rows.into_iter().map(|[.., label]| label)).join(","))
    };
    let marys = ["Mary_Alder_-_One.txt", "Mary_Birch_-_One_two.txt", "Homer_Iliad.txt"];
    assert_eq!(labels(&marys[..2], "").unwrap(), "Mary Alder,Mary Birch");
    assert!(labels(&marys, "").unwrap_err().contains("both get the label \"Mary\""));
    assert_eq!(labels(&["A B - One_1.txt", "A C - Two.txt"], "").unwrap(), "A B,A C");
    for numbered in [["ENG1851_A", "ENG1862_A", "ENG1873_B"], ["1_A_x", "2_A_y", "3_B_z"]] {
        assert!(labels(&numbered, "").unwrap_err().contains("--metadata"));
        assert!(labels(&numbered, "--label-column label").is_ok());
    }
    assert_eq!(labels(&["0_a", "0_b", "1_a", "1_b"], "").unwrap(), "0,0,1,1");
}

#[test]
fn a_whole_file_can_be_one_text() {
    let file = "text\n\nEmma Woodhouse, handsome\n";
    let expected = ["Austen_Emma.txt", file.trim(), "Austen"];
    let given = open("dir/Austen_Emma.txt", file, "--format text", &Columns::evaluation());
    assert_eq!(given.and_then(drain).unwrap(), [expected]);

    let whole = ReadOptions { whole_texts: true, ..options("") };
    let read = |name, file: &'static str| {
        Reader::from_stream(name, file.as_bytes(), &whole, &Columns::prediction())
            .and_then(drain)
            .unwrap()
    };
    assert_eq!(read("a.txt", file), [["a.txt", file.trim(), ""]]);
    assert_eq!(read("<stdin>", "a\nb\n"), [["<stdin>", "a\nb", ""]]);
    assert_eq!(read("a.txt", "a\rb\r\nc")[0][1], "a\nb\r\nc");
    assert_eq!(read("a.txt", "__label__x a\n__label__y b\n").len(), 2);
    assert_eq!(read("a.txt", "id\ttext\n7\ta\n"), [["7", "a", ""]]);
    assert_eq!(read("a.txt", "<TEI><l>a</l></TEI>")[0][1], "a");
    assert_eq!(read("a.csv", "text\na\nb\n").len(), 2);
}
