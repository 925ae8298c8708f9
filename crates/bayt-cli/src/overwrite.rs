//! Keeps a slip of the hand, such as `-o *.csv`, from costing anyone's data.
//!
//! There is one rule: an output replaces only an empty file, or what could be an earlier output of
//! its own kind.

use std::{
    fs::File,
    io::Read,
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Result, ensure};
use bayt_core::Occupant;
use bayt_corpus::{Table, TableWriter, is_stdout};

use crate::input::quietly;

/// What a command is about to write.
#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Model,
    Shard,
    Page,
    Tree,
    /// A table of results with these columns.
    Results(&'a [&'a str]),
    /// A side of a split of this table.
    Side(&'a Table),
}

/// The columns that bayt computes, for each table of results. The first two are always there, and
/// a `*` stands for a label or a rank.
const COMPUTED: [&str; 4] = [
    "id label probability p:* label_* probability_* typicality truth fold",
    "id a b truth",
    "id start end line label probability",
    "id cluster nearest distance",
];

static FORCED: AtomicBool = AtomicBool::new(false);

/// Lifts the rule for this run, as `--force` asks.
pub fn force() {
    FORCED.store(true, Relaxed);
}

/// Fails if writing `path` would break the rule.
pub fn check(path: &Path, kind: Kind) -> Result<()> {
    if FORCED.load(Relaxed) || is_stdout(path) {
        return Ok(());
    }
    let occupant = Occupant::of(path);
    let first_row = || quietly(|| TableWriter::first_row(path));
    let (is_earlier, what) = match kind {
        _ if occupant == Occupant::Nothing => return Ok(()),
        Kind::Model => (occupant.gives_way_to_model(), "an earlier model"),
        Kind::Shard => (occupant.gives_way_to_shard(), "an earlier shard"),
        Kind::Page => (is_page(path), "an earlier page of bayt's"),
        Kind::Tree => (is_tree(path), "an earlier tree of bayt's"),
        Kind::Results(header) => (
            first_row().is_some_and(|old| are_results(&old, header)),
            "a table of results with only the columns that this run writes or bayt computes",
        ),
        Kind::Side(table) => (
            first_row().is_some_and(|old| table.could_begin_with(&old)),
            "an earlier split with the same columns",
        ),
    };
    let it = if occupant == Occupant::Shard { "is a shard," } else { "is" };
    ensure!(
        is_earlier,
        "{}: this file {it} not {what}, so it is kept; choose another name, or replace it with --force",
        path.display()
    );
    Ok(())
}

/// Whether a table with the columns `old` could be bayt's results, and has no copied column that a
/// run which writes `header` would not write again.
fn are_results(old: &[String], header: &[&str]) -> bool {
    let begins_as = |names: &[&str]| old.iter().take(2).eq(names.iter().take(2));
    let is_written = |name: &str| begins_as(header) && header.iter().any(|own| own.trim() == name);
    let mut tables = COMPUTED.iter().map(|names| Vec::from_iter(names.split(' ')));
    let computed = tables.find(|names| begins_as(names)).unwrap_or_default();
    let is_computed = |name: &str| computed.iter().any(|pattern| matches(pattern, name));
    old.iter().all(|name| is_written(name) || is_computed(name))
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some(start) = pattern.strip_suffix('*') else { return pattern == name };
    name.strip_prefix(start).is_some_and(|rest| start == "p:" || rest.parse::<u16>().is_ok())
}

/// Pages are known by their titles, since a page of anyone else's may be a text of a corpus.
fn is_page(path: &Path) -> bool {
    start_of(path, 1024).contains(" · bayt</title>")
}

/// A tree of bayt's is one line, which opens with brackets and a quoted name.
fn is_tree(path: &Path) -> bool {
    let tree = start_of(path, 16 << 20);
    let opens = tree.starts_with('(') && tree.trim_start_matches('(').starts_with('\'');
    opens && tree.strip_suffix(");\n").is_some_and(|line| !line.contains('\n'))
}

/// Up to so many bytes of a file, or nothing if it cannot be read.
fn start_of(path: &Path, limit: u64) -> String {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(limit).read_to_end(&mut start));
    String::from_utf8_lossy(&start).into_owned()
}
