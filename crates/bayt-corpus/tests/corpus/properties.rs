use std::collections::BTreeMap;

use bayt_corpus::{Columns, Reader, TableWriter};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::{Folder, drain, formats, join::join, open, options, output::write_table, read_as};

pub fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Text made of whatever troubles a parser.
fn awkward(pieces: usize) -> impl Strategy<Value = String> {
    let piece =
        select(vec!["a", "گل", " ", ",", ";", "\t", "\"", "\"\"", "\n", "\r", "\r\n", "text", "7"]);
    vec(piece, 0..pieces).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn what_is_written_is_read(texts in vec(awkward(12), 0..8), name in select(vec!["out.csv", "out.tsv.gz", "out.xlsx"])) {
        let folder = Folder::new();
        write_table(&folder.path(name), false, texts.iter().map(|text| ["i", text, "x"])).unwrap();
        let reader = Reader::open(folder.path(name), &options(""), &Columns::evaluation()).unwrap();
        prop_assert_eq!(drain(reader).unwrap(), texts.iter().map(|text| ["i", text.trim(), "x"]).collect::<Vec<_>>());
    }

    #[test]
    fn rows_are_written_as_the_csv_crate_writes_them(rows in vec(vec(awkward(3), 0..4), 0..5)) {
        let mut ours = TableWriter::create("-", &[""; 0], false).unwrap().encoder();
        let mut twin = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        for row in &rows {
            ours.row(row);
            twin.write_record(row).unwrap();
        }
        prop_assert_eq!(ours.into_bytes(), twin.into_inner().unwrap());
    }

    #[test]
    fn whatever_is_accepted_agrees_with_the_csv_crate(rows in vec((awkward(4), awkward(4)), 0..3)) {
        let body: String = rows.iter().map(|(id, text)| format!("{id},{text}\n")).collect();
        // Spaces outside quotes are the one thing that we read differently.
        let file = format!("id,text\n{}", body.replace(' ', "_"));
        if let Ok(ours) = open("in.csv", &file, "", &Columns::prediction()).and_then(drain) {
            let mut twin = csv::ReaderBuilder::new().flexible(true).from_reader(file.as_bytes());
            let records = twin.records().map(Result::unwrap).filter(|row| row.iter().any(|cell| !cell.trim().is_empty()));
            let theirs: Vec<_> = records.map(|row| [&row[0], &row[1], ""].map(|cell| cell.trim().to_owned())).collect();
            prop_assert_eq!(ours, theirs);
        }
    }

    #[test]
    fn any_bytes_give_rows_or_a_one_line_error(
        start in select(vec![&b""[..], b"text,label\n", b"{\"text\":", b"PAR1", b"PK\x03\x04", b"\x1f\x8b", b"\xff\xfe", b"sep="]),
        text in awkward(30),
        bytes in vec(any::<u8>(), 0..3),
    ) {
        for name in ["in.csv", "in.txt", "in.jsonl"] {
            for flags in ["", "--no-header", "--no-quoting --spill join"] {
                let file = [start, text.as_bytes(), &bytes].concat();
                if let Err(error) = open(name, file, flags, &Columns::prediction()).and_then(drain) {
                    let message = error.to_string();
                    prop_assert!(message.starts_with(name) && !message.contains('\n'));
                }
            }
        }
    }

    #[test]
    fn damaged_parquet_gives_rows_or_an_error(at in any::<prop::sample::Index>(), byte in any::<u8>()) {
        let mut file = formats::parquet();
        *at.get_mut(&mut file) = byte;
        if let Err(error) = read_as("in.parquet", file, "") {
            prop_assert!(error.to_string().starts_with("in.parquet"));
        }
    }

    #[test]
    fn the_join_agrees_with_a_map(first in vec((0..30_u8, 0..3_u8), 0..30), second in vec((0..30_u8, 0..3_u8), 0..30)) {
        let file = |rows: &[(u8, u8)]| rows.iter().fold("id,label\n".to_owned(), |file, (id, label)| file + &format!("{id},{label}\n"));
        let map = |rows: &[(u8, u8)]| rows.iter().rev().copied().collect::<BTreeMap<_, _>>();
        let joined = join(&file(&first), &file(&second), None).unwrap();
        let label = |code: Option<u32>| joined.labels[code.unwrap() as usize].parse().unwrap();
        let mut ours: Vec<(u8, u8, u8)> =
            (0..joined.len()).map(|row| (joined.id(row).parse().unwrap(), label(joined.first[row]), label(joined.second[row]))).collect();
        ours.sort_unstable();
        let (first, second) = (map(&first), map(&second));
        let both: Vec<_> = first.iter().filter_map(|(&id, &label)| Some((id, label, *second.get(&id)?))).collect();
        prop_assert_eq!(joined.mismatches.missing.len(), first.len() - both.len());
        prop_assert_eq!(joined.mismatches.extra.len(), second.len() - both.len());
        prop_assert_eq!(ours, both);
    }
}
