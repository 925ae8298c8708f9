//! Textbook Naive Bayes. The file keeps the counts, which is what lets models merge exactly.

use super::batch::Batch;
use super::count::{Counter, Lexicon, Sightings, Worker, encode, total};
use crate::error::{Result, require};
use crate::format::{Content, File, Header, Label};
use crate::settings::{Counting, Settings};
use crate::text::Document;

/// A text longer than this has too many sightings to hold at once.
const LONG_BYTES: usize = 1 << 20;

/// Counts a batch of rows.
pub(super) fn count(settings: &Settings, counter: &mut Counter, batch: &Batch) -> Result<()> {
    let extractor = settings.classic_extractor(settings.counting != Counting::Presence);
    let spell = settings.word_ngrams.as_ref().is_some_and(|lengths| lengths.contains(&1));
    let sight =
        |text: &str, label, window: &Document, sightings: &mut Sightings, lexicon: &mut Lexicon| {
            // Single words are the first family, and may have lost their repeats.
            let words = window.keys.iter().take_while(|key| spell && key.family() == 0);
            words.for_each(|&key| lexicon.fetch(key));
            window.keys.iter().for_each(|&key| sightings.add(key, label, false));
            if spell {
                let text = &text.as_bytes()[window.window.start..];
                window
                    .word_keys()
                    .for_each(|(key, word)| lexicon.add(key, || &text[word.typed.clone()]));
            }
        };
    counter.add(&batch.rows, |row, Worker { document, sightings, lexicon, .. }| {
        if row.text.len() <= LONG_BYTES {
            let text = batch.text(row);
            extractor
                .each(text, document, |window| sight(text, row.label, window, sightings, lexicon));
        }
    })?;
    let mut counted = Ok(());
    for row in batch.rows.iter().filter(|row| row.text.len() > LONG_BYTES) {
        extractor.each(batch.text(row), &mut Document::default(), |window| {
            if counted.is_ok() {
                counted = counter.add(&[row], |row, worker| {
                    sight(
                        batch.text(row),
                        row.label,
                        window,
                        &mut worker.sightings,
                        &mut worker.lexicon,
                    );
                });
            }
        });
    }
    counted
}

/// Prunes the counts as the settings ask, and writes them as a file. Label `i` becomes `new[i]`.
pub(super) fn seal(
    settings: Settings,
    mut labels: Vec<Label>,
    counter: Counter,
    new: &[usize],
) -> Result<File> {
    let (mut tally, lexicons) = counter.finish()?;
    tally.renumber(new);
    if settings.min_count > 1 && tally.n_cells() > 0 {
        tally.retain(|_, cells| total(cells) >= settings.min_count);
        let problem = format!("leaves no feature: none is counted {} times", settings.min_count);
        require(tally.n_cells() > 0, "min_count", problem)?;
    }
    if let Some(limit) = settings.max_features {
        tally.keep_best(limit.get(), |_, cells| total(cells));
    }
    let tokens = tally.tokens(labels.len(), |_| true);
    labels.iter_mut().zip(tokens).for_each(|(label, tokens)| label.tokens = tokens);
    let (body, n_features, n_weights) =
        (encode(&tally, lexicons), tally.n_features(), tally.n_cells());
    drop(tally);
    let settings = settings.into_stored();
    File::new(Header { settings, labels, n_features, n_weights, content: Content::Counts }, &body)
}

/// Fails, naming the cause, if the rows gave a model no feature at all.
pub(super) fn check_features(file: &File, settings: &Settings) -> Result<()> {
    let has_any = file.header.n_features > 0;
    settings.check_not_all_left_out(has_any)?;
    let name = if settings.char_ngrams.is_some() { "char_ngrams" } else { "word_ngrams" };
    require(has_any, name, "leaves no feature: no text is that long")
}
