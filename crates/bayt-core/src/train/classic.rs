//! Textbook Naive Bayes. The file keeps the counts, which is what lets models merge exactly.

use super::count::{Lexicon, Partition, Tally, total};
use crate::error::Result;
use crate::format::{Content, File, Header, Label, records};
use crate::parallel;
use crate::settings::Settings;

/// Prunes the counts as the settings ask, and writes them as a file.
pub(super) fn seal(
    settings: Settings,
    mut labels: Vec<Label>,
    mut tally: Tally,
    mut lexicons: Vec<Lexicon>,
) -> Result<File> {
    if settings.min_count > 1 {
        tally.retain(|_, cells| total(cells) >= settings.min_count);
    }
    if let Some(limit) = settings.max_features {
        tally.keep_best(limit.get(), |_, cells| total(cells));
    }
    let tokens = tally.tokens(labels.len(), |_| true);
    for (label, tokens) in labels.iter_mut().zip(tokens) {
        label.tokens = tokens;
    }
    parallel::map(&mut lexicons, Lexicon::sort);
    let body = parallel::map(tally.partitions(), |partition| encode(partition, &lexicons));
    let (n_features, n_weights) = (tally.n_features(), tally.n_cells());
    drop(tally);
    let settings = settings.into_stored();
    File::new(Header { settings, labels, n_features, n_weights, content: Content::Counts }, &body)
}

fn encode(partition: &Partition, lexicons: &[Lexicon]) -> Vec<u8> {
    let mut spellings: Vec<_> =
        lexicons.iter().map(|lexicon| lexicon.from(partition.first_key()).peekable()).collect();
    let mut bytes = Vec::new();
    for (key, cells) in partition.features() {
        let word = spellings.iter_mut().find_map(|words| {
            while words.next_if(|&(other, _)| other < key).is_some() {}
            words.next_if(|&(other, _)| other == key)
        });
        let word = word.map(|(_, word)| word).unwrap_or_default();
        records::write(&mut bytes, key, word, cells.iter().map(|cell| (cell.label(), cell.count)));
    }
    bytes
}
