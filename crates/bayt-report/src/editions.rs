//! Saying which labels are of another edition, and how that shows.

use bayt_core::{Edition, EditionTrait, NONE};

use crate::format::excerpt;
use crate::terminal::{fence, list};

const SHOWN_LABELS: usize = 30;
const WORD_LENGTH: usize = 30;

/// What a model does about an edition.
const REMEDY: &str = "Only what all editions share counts as evidence, which costs some \
    accuracy. Texts from one source would do better. If the authors typed these texts themselves, \
    use `--evidence typography`.";

/// Names an edition's labels, and shows its traits.
fn describe(edition: &Edition) -> String {
    let quoted = |word: &str| format!("“{}”", fence(&excerpt(word, WORD_LENGTH)));
    let show = |EditionTrait { own, usual, .. }: &EditionTrait| match (own, usual) {
        (Some(own), Some(usual)) => Some(format!("{} for {}", quoted(own), quoted(usual))),
        (Some(own), None) => Some(quoted(own)),
        (None, usual) => Some(format!("hardly any {}", quoted(usual.as_ref()?))),
    };
    let traits = Vec::from_iter(edition.traits.iter().filter_map(show)).join(", ");
    let rest = match edition.unlike.len() <= edition.labels.len() + 1 {
        true => format!("those of {}", names(&edition.unlike)),
        false => "the rest".to_owned(),
    };
    format!(
        "The texts of {} seem to be of another edition than {rest}: they have {traits}.",
        names(&edition.labels)
    )
}

fn names(labels: &[String]) -> String {
    let name = |label: &String| if label == NONE { "other authors".into() } else { label.clone() };
    list(labels.iter().map(name), SHOWN_LABELS)
}

/// One paragraph on all the editions, if there are any.
pub(crate) fn warning(editions: &[Edition]) -> Option<String> {
    let each = Vec::from_iter(editions.iter().map(describe));
    (!each.is_empty()).then(|| format!("{} {REMEDY}", each.join(" ")))
}
