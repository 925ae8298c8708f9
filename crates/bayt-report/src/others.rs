//! What a model made of the texts by other authors.

use bayt_core::{NONE, OthersSummary};

use crate::format::{counted, whole_percent};
use crate::terminal::list;

const SHOWN_AUTHORS: usize = 10;

/// A sentence on each kind of text that was given as another author's, and was left out.
pub fn others_left_out(others: &OthersSummary) -> Vec<String> {
    let OthersSummary { rows_by_candidates, copies, unlike, .. } = others;
    let authors = list(unlike.iter(), SHOWN_AUTHORS);
    let kinds = [
        (*rows_by_candidates, "row", "by the candidates themselves".to_owned()),
        (*copies, "passage", "that the known texts also have".to_owned()),
        (
            unlike.len() as u64,
            "author",
            format!("too unlike the candidates to teach anything: {authors}"),
        ),
    ];
    let sentence = |(n, noun, why)| format!("Left out of the others: {} {why}.", counted(n, noun));
    kinds.into_iter().filter(|kind| kind.0 > 0).map(sentence).collect()
}

/// Says what `(none)` stands for, and how often it was told from the candidates.
pub(crate) fn outlook(others: &OthersSummary) -> String {
    let source = format!("{NONE} was learned from {}.", counted(others.n_authors, "other author"));
    let Some((kept, caught)) = others.true_kept.zip(others.strangers_caught) else {
        return format!("{source} Too few works could be held out to say how well it does.");
    };
    format!(
        "{source} At even odds, {} of {} were kept as a candidate's, and {} of {} by strangers \
         were given {NONE}. They had about {} each.",
        whole_percent(kept),
        counted(others.n_true, "held-out true text"),
        whole_percent(caught),
        counted(others.n_strangers, "text"),
        counted(others.n_words, "word"),
    )
}
