//! `bayt cluster`.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bayt_cluster::{Clustering, Distance, MAX_TEXTS, Options, Text};
use bayt_core::Evidence;
use bayt_corpus::{Batch, Columns, Labels, Need, Output, group_key};
use bayt_report::ClusterReport;

use crate::{
    groups,
    input::{self, InputArgs},
    log,
    overwrite::{self, Kind},
    results::{self, Rows},
    settings::{self, choice},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bayt cluster novels/ --html novels.html
  bayt cluster verses.csv --by poem -o clusters.csv
  bayt cluster plays/ --distance burrows-delta --words 300 --tree plays.nwk")]
pub struct Args {
    /// Files or folders of texts, with or without labels, or - for standard input
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// How many clusters to make [default: as many as stand out]
    #[arg(long, value_name = "K")]
    clusters: Option<NonZeroUsize>,
    /// How to measure the distance between two texts
    #[arg(long, default_value = "bayt", value_parser = choice::<Distance>(Distance::ALL.map(Distance::name)))]
    distance: Distance,
    /// Use this many of the commonest words, and of each other kind of feature [default: 5000, or 2000 for a Delta]
    #[arg(long, value_name = "N")]
    words: Option<NonZeroUsize>,
    /// What counts; each includes those before it [default: punctuation, or words for a Delta]
    #[arg(long, value_parser = choice::<Evidence>(settings::EVIDENCE))]
    evidence: Option<Evidence>,
    /// Leave out the words in this file, which has one a line
    #[arg(long, value_name = "FILE")]
    stop_words: Option<PathBuf>,
    /// Join the rows that share this column's value, such as a poem, into one text
    #[arg(long, value_name = "COL")]
    by: Option<String>,
    /// Write the table, as id,cluster,nearest,distance
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the distance between every two texts, as a square table
    #[arg(long, value_name = "FILE")]
    distances: Option<PathBuf>,
    /// Write the tree in Newick's notation
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Also write a page with the tree, a map, and the words that mark each cluster
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Start the tables with the mark that Excel needs in order to read UTF-8
    #[arg(long)]
    bom: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
}

/// The rows of the input, gathered into texts.
#[derive(Default)]
struct Corpus {
    batches: Vec<Batch>,
    works: Vec<Work>,
    /// Each `--by` group's place in `works`.
    groups: HashMap<String, usize>,
}

#[derive(Default)]
struct Work {
    id: String,
    /// Those of its rows.
    labels: BTreeSet<String>,
    /// Each row's batch, and its place in that.
    rows: Vec<(usize, usize)>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut used = args.input.inputs(args.data.iter().chain(&args.stop_words))?;
    let header = ["id", "cluster", "nearest", "distance"];
    let (table, page) =
        results::create(args.output.as_deref(), &header, args.html.as_deref(), &used, args.bom)?;
    used.extend([&args.output, &args.html].into_iter().flatten().map(PathBuf::as_path));
    let tree = args.tree.as_deref().map(|path| create_tree(path, &used)).transpose()?;
    used.extend(args.tree.as_deref());
    args.distances.iter().try_for_each(|path| Output::spare(path, &used))?;

    let mut options = Options::default();
    (options.distance, options.clusters, options.words) =
        (args.distance, args.clusters, args.words);
    (options.evidence, options.details) = (args.evidence, args.html.is_some());
    options.stop_words = settings::stop_words(args.stop_words.as_deref(), &args.input)?;
    let corpus = Corpus::read(args)?;
    let data = Vec::from_iter(args.data.iter().map(|path| input::name(path))).join(", ");

    let spinner = log::progress("Clustering", None);
    let found = bayt_cluster::cluster(&corpus.texts(), &options).with_context(|| data.clone())?;
    drop(spinner);

    if let Some(path) = &args.distances {
        write_distances(&found, path, &used, args.bom)?;
    }
    if let Some(table) = table {
        write_table(&found, &corpus.works, table)?;
    }
    if let Some(mut tree) = tree {
        tree.put(found.newick().as_bytes())?;
        tree.commit()?;
    }
    let labels = corpus.works.iter().map(Work::label);
    let report = ClusterReport::new(&data, found, &Vec::from_iter(labels));
    page.write(|| report.html())?;
    let outputs = [&args.output, &args.distances, &args.tree, &args.html];
    if results::take_stdout(&outputs) {
        report.notes().iter().for_each(|note| tracing::warn!("{note}"));
    }
    results::print(&report, args.json, &outputs)
}

impl Corpus {
    fn read(args: &Args) -> Result<Self> {
        let columns =
            Columns::new(Need::Required, Need::Optional, Need::Optional).with_extras(&args.by);
        let (mut corpus, mut labels) = (Self::default(), Labels::default());
        for path in &args.data {
            let mut reader =
                args.input.open_one_of(&args.data, path, &columns)?.with_labels(labels);
            let (bar, first) = (input::progress(&reader, "Reading"), corpus.works.len());
            while let Some(batch) = reader.next_batch()? {
                corpus.add(batch, args.by.as_deref())?;
                bar.set_position(reader.progress().bytes_read());
            }
            labels = reader.labels().clone();
            corpus.tell_apart(first, reader.name());
        }
        corpus.warn();
        Ok(corpus)
    }

    fn add(&mut self, batch: Batch, by: Option<&str>) -> Result<()> {
        for row in 0..batch.len() {
            let (label, mut id, mut place) = (batch.label(row), batch.id(row), self.works.len());
            if let Some(column) = by {
                id = batch.extra(0, row);
                ensure!(!id.is_empty(), groups::no_group(column, &batch.origin(row)));
                place = *self.groups.entry(group_key(id).into()).or_insert(place);
            }
            ensure!(
                place < MAX_TEXTS,
                "{}: {}; join rows into larger texts with --by, or take a sample",
                batch.origin(row),
                bayt_cluster::Error::TooMany
            );
            if place == self.works.len() {
                self.works.push(Work { id: id.to_owned(), ..Work::default() });
            }
            let work = &mut self.works[place];
            work.rows.push((self.batches.len(), row));
            if !label.is_empty() && !work.labels.contains(label) {
                work.labels.insert(label.to_owned());
            }
        }
        self.batches.push(batch);
        Ok(())
    }

    /// Says what will make the results hard to read.
    fn warn(&self) {
        let mut ids = HashSet::new();
        if let Some(work) = self.works.iter().find(|work| !ids.insert(&work.id)) {
            tracing::warn!("Several texts have the id \"{}\"; to join them, use --by", work.id);
        }
        if let Some(work) = self.works.iter().find(|work| work.labels.len() > 1) {
            tracing::warn!("A text whose rows differ in label, such as \"{}\", has none", work.id);
        }
    }

    /// Puts its file's name before the id of each work from `first` on, if an earlier file has one of
    /// those ids, as it will where both count their rows from 1.
    fn tell_apart(&mut self, first: usize, file: &str) {
        let (earlier, own) = self.works.split_at_mut(first);
        let taken = HashSet::<&str>::from_iter(earlier.iter().map(|work| &*work.id));
        if own.iter().any(|work| taken.contains(&*work.id)) {
            own.iter_mut().for_each(|work| work.id = format!("{file}:{}", work.id));
        }
    }

    fn texts(&self) -> Vec<Text<'_>> {
        let text = |&(batch, row): &(usize, usize)| self.batches[batch].text(row);
        let works = self.works.iter();
        works
            .map(|work| Text { id: &work.id, parts: work.rows.iter().map(text).collect() })
            .collect()
    }
}

impl Work {
    fn label(&self) -> Option<&str> {
        self.labels.first().filter(|_| self.labels.len() == 1).map(String::as_str)
    }
}

fn create_tree(path: &Path, used: &[&Path]) -> Result<Output> {
    let output = Output::create(path, used)?;
    overwrite::check(path, Kind::Tree).map(|()| output)
}

/// A text with no words has a row, with only its id.
fn write_table(found: &Clustering, works: &[Work], mut table: Rows) -> Result<()> {
    let mut members = found.members.iter().peekable();
    let rows =
        works.iter().enumerate().map(|(at, work)| (work, members.next_if(|own| own.input == at)));
    table.write_each(rows, |row, (work, member)| {
        row.text(&work.id);
        let Some(member) = member else { return (0..3).for_each(|_| row.text("")) };
        row.count(member.cluster as u64 + 1);
        row.text(&found.members[member.nearest].id);
        row.number(rounded(member.distance));
    })?;
    table.commit()
}

fn write_distances(found: &Clustering, path: &Path, used: &[&Path], bom: bool) -> Result<()> {
    let ids = found.members.iter().map(|member| &*member.id);
    let mut table = Rows::create(path, &Vec::from_iter(["id"].into_iter().chain(ids)), used, bom)?;
    table.write_each(found.members.iter().enumerate(), |row, (at, member)| {
        row.text(&member.id);
        row.numbers(&Vec::from_iter(found.distances(at).map(rounded)));
    })?;
    table.commit()
}

/// A distance without the digits that mean nothing.
fn rounded(distance: f32) -> f64 {
    (f64::from(distance) * 1e7).round() / 1e7
}
