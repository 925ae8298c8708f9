use std::{fs, path::Path};

use bayt_corpus::{Columns, ErrorKind, Output, Reader, Result, TableWriter};

use crate::{Folder, drain, options};

const NO_INPUTS: &[&Path] = &[];

pub fn write_table<'a>(
    path: &Path,
    bom: bool,
    rows: impl IntoIterator<Item = [&'a str; 3]>,
) -> Result<()> {
    let mut writer = TableWriter::create(path, NO_INPUTS, bom)?;
    let mut encoder = writer.encoder();
    encoder.row(["id", "text", "label"]);
    rows.into_iter().for_each(|row| encoder.row(row));
    writer.write(&encoder.into_bytes())?;
    writer.commit()
}

#[test]
fn awkward_ids_and_labels_round_trip_under_every_name() {
    let labels = ["NA", "null", "1", "Omar Khayyam", "a,b", "حافظ", "-1", "+"];
    let rows: Vec<_> = labels
        .into_iter()
        .zip(["007", "7"].into_iter().cycle())
        .map(|(label, id)| [id, "a\tb;c", label])
        .collect();
    let folder = Folder::new();
    for name in ["out.csv", "out.tsv", "out.txt", "out", "out.csv.gz", "out.TSV.GZ", "out.xlsx"] {
        write_table(&folder.path(name), true, rows.clone()).unwrap();
        let reader = Reader::open(folder.path(name), &options(""), &Columns::evaluation()).unwrap();
        assert_eq!(drain(reader).unwrap(), rows, "{name}");
    }
    assert!(folder.read("out.tsv").starts_with("\u{feff}id\ttext\tlabel\n007\t"));
    assert!(fs::read(folder.path("out.csv.gz")).unwrap().starts_with(b"\x1f\x8b"));
}

#[test]
fn names_of_other_formats_are_refused() {
    let folder = Folder::new();
    for name in ["out.xlsx.gz", "out.xlsm", "out.parquet", "out.jsonl.gz", "out.zip"] {
        let error = write_table(&folder.path(name), false, []).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::OutputExtension { .. }), "{name}");
    }
    assert!(Output::create(folder.path("model.gz"), NO_INPUTS).is_err());
}

#[test]
fn formulas_stay_text_and_ordinary_cells_are_unchanged() {
    let folder = Folder::new();
    let rows = [
        ["=1+1", "@SUM(A1)", "-2+3"],
        ["+cmd", "\t=A1", "-inf"],
        ["-1", "+", "007"],
        ["-1.5e-3", "--", "a=b"],
    ];
    write_table(&folder.path("out.csv"), false, rows).unwrap();
    let expected =
        "id,text,label\n'=1+1,'@SUM(A1),'-2+3\n'+cmd,'\t=A1,'-inf\n-1,+,007\n-1.5e-3,--,a=b\n";
    assert_eq!(folder.read("out.csv"), expected);
}

#[test]
fn a_workbook_keeps_texts_as_they_are_and_refuses_what_it_cannot_hold() {
    let folder = Folder::new();
    let rows = [["=1+1", "<b>&\x1b _x0041_\r\nگل", "007"], ["2", "", "x"]];
    write_table(&folder.path("out.xlsx"), false, rows).unwrap();
    let reader = Reader::open(folder.path("out.xlsx"), &options(""), &Columns::evaluation());
    assert_eq!(reader.and_then(drain).unwrap(), rows);
    let long = write_table(&folder.path("new.xlsx"), false, [["1", &"a".repeat(32_768), "x"]]);
    assert!(long.unwrap_err().to_string().contains("new.xlsx:2: a workbook holds at most"));
    assert!(!folder.path("new.xlsx").exists());
}

#[test]
fn an_unfinished_output_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    let mut output = Output::create(folder.write("out", "old"), NO_INPUTS).unwrap();
    output.put(b"new").unwrap();
    assert_eq!(folder.read("out"), "old");
    drop(output);
    assert_eq!(
        (folder.read("out").as_str(), fs::read_dir(folder.path("")).unwrap().count()),
        ("old", 1)
    );
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    let input = folder.write("data/in.csv", "rows");
    fs::hard_link(&input, folder.path("twin.csv")).unwrap();
    for (output, input) in
        [("data/../data/in.csv", &input), ("twin.csv", &input), ("data/new", &folder.path("data"))]
    {
        let error = Output::create(folder.path(output), &[input]).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::Overwrite(_)), "{output}");
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    symlink("target.csv", folder.path("link.csv")).unwrap();
    write_table(&folder.path("link.csv"), false, []).unwrap();
    folder.write("plain", "");
    assert_eq!(mode("target.csv"), mode("plain"));

    fs::set_permissions(folder.path("target.csv"), fs::Permissions::from_mode(0o600)).unwrap();
    write_table(&folder.path("link.csv"), false, [["1", "a", "x"]]).unwrap();
    assert!(folder.path("link.csv").is_symlink());
    assert_eq!((mode("target.csv"), folder.read("target.csv").lines().count()), (0o600, 2));
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_differs_from_a_full_disk() {
    use std::os::fd::AsRawFd;
    let (reader, writer) = std::io::pipe().unwrap();
    let mut output = Output::create(format!("/dev/fd/{}", writer.as_raw_fd()), NO_INPUTS).unwrap();
    drop(reader);
    assert!(output.put(b"row").unwrap_err().is_broken_pipe());
    assert!(!write_table(Path::new("/dev/full"), false, []).unwrap_err().is_broken_pipe());
}
