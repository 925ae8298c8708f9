//! `bayt scan`.

use std::path::PathBuf;

use anyhow::Result;
use bayt_core::Stretch;
use bayt_corpus::{Columns, ReadOptions, Reader, is_stdout};
use bayt_eval::{Diagnostics, Scorer};
use bayt_report::{ScanReport, counted, strangers_note};

use crate::{
    input::{self, InputArgs},
    model_file,
    results::{self, Part, Rows},
    warnings::explain_probabilities,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bayt scan authors.bayt romance.txt --html romance.html
  bayt scan authors.bayt plays.csv -o stretches.csv")]
pub struct Args {
    /// A model from `bayt train`
    model: PathBuf,
    /// A .txt file, which is one text, or rows or a folder of texts, or - for standard input
    data: PathBuf,
    /// Where to write the id,start,end,line,label,probability rows [default: -]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a page with each label's probability along the text, and the text in colour
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Start the file with the mark that Excel needs in order to read UTF-8
    #[arg(long)]
    bom: bool,
    #[command(flatten)]
    input: InputArgs,
}

/// Each scan holds a curve for every label, so a whole batch of them could fill the memory.
const TEXTS_AT_ONCE: usize = 256;

pub fn run(args: &Args) -> Result<()> {
    let inputs = args.input.inputs([&args.model, &args.data])?;
    let model = model_file::load(&args.model)?;
    let options = ReadOptions { whole_texts: true, ..args.input.options() };
    let mut reader = Reader::open(&args.data, &options, &Columns::prediction())?;

    let stdout_is_free = !args.html.as_deref().is_some_and(is_stdout);
    let output = args.output.as_deref().or(stdout_is_free.then_some("-".as_ref()));
    let header = ["id", "start", "end", "line", "label", "probability"];
    let (mut table, page) =
        results::create(output, &header, args.html.as_deref(), &inputs, args.bom)?;

    let (labels, mut report) = (Vec::from_iter(model.labels()), ScanReport::new(&model));
    let cells = |row: &mut Part, (id, stretch): &(&str, Stretch)| {
        row.text(id);
        for number in [stretch.words.start, stretch.words.end, stretch.line] {
            row.count(number as u64);
        }
        row.text(labels[stretch.label]);
        row.number(stretch.probability);
    };
    let (mut empty, mut diagnostics) = (0, Diagnostics::default());
    let bar = Rows::progress(table.as_ref(), &reader, "Scanning");
    input::each_batch(&mut reader, &bar, |batch| {
        let texts = Vec::from_iter((0..batch.len()).map(|row| batch.untrimmed_text(row)));
        for (number, texts) in texts.chunks(TEXTS_AT_ONCE).enumerate() {
            let (scans, mut stretches) = (Scorer::new(&model).scan(texts), Vec::new());
            diagnostics.append(Diagnostics::of_scans(&model, texts, &scans));
            for (place, scan) in scans.into_iter().enumerate() {
                let id = batch.id(number * TEXTS_AT_ONCE + place);
                if args.html.is_some() {
                    report.add(id, texts[place], &scan);
                }
                empty += u64::from(scan.stretches.is_empty());
                stretches.extend(scan.stretches.into_iter().map(|stretch| (id, stretch)));
            }
            table.iter_mut().try_for_each(|table| table.write_each(&stretches, cells))?;
        }
        Ok(())
    })?;
    drop(bar);

    if empty > 0 {
        tracing::warn!(
            "{}: {} had no word, and so no stretch",
            reader.name(),
            counted(empty, "text")
        );
    }
    if let Some(strangers) = diagnostics.strangers() {
        let note = strangers_note(strangers, "passage");
        tracing::warn!("{}: {note} A stretch may only name the nearest label.", reader.name());
    }
    report.warn_of(diagnostics.strangers());
    page.write(|| report.html())?;
    table.map_or(Ok(()), Rows::commit)?;
    output.inspect(|output| explain_probabilities(&model, output, &diagnostics));
    Ok(())
}
