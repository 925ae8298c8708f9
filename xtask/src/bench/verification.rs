//! Measures of how well true texts are told from strangers'.

use std::collections::BTreeSet;

/// The label of a text by none of the candidates.
pub const NONE: &str = "(none)";

/// A method's answer on one text, beside the truth.
#[derive(Clone)]
pub struct Answer {
    /// A candidate, or [`NONE`].
    pub truth: String,
    /// The same.
    pub label: String,
    /// It is higher the likelier the text is to be a candidate's.
    pub score: f64,
}

impl Answer {
    pub fn is_stranger(&self) -> bool {
        self.truth == NONE
    }
}

/// The mean of `value` over the strangers' texts, or else over the true ones.
pub fn mean(answers: &[Answer], strangers: bool, value: impl Fn(&Answer) -> f64) -> f64 {
    let side = || answers.iter().filter(|answer| answer.is_stranger() == strangers);
    side().map(value).sum::<f64>() / side().count() as f64
}

/// The share of the strangers' texts, or else of the true ones, that were given [`NONE`].
pub fn turned_away(answers: &[Answer], strangers: bool) -> f64 {
    mean(answers, strangers, |answer| f64::from(answer.label == NONE))
}

/// The log-likelihood-ratio cost of scores that are probabilities at even odds: 0 is perfect, and
/// 1 is no better than a shrug.
pub fn cllr(answers: &[Answer]) -> f64 {
    let bits = |probability: f64| -probability.max(f64::EPSILON).log2();
    (mean(answers, false, |it| bits(it.score)) + mean(answers, true, |it| bits(1.0 - it.score)))
        / 2.0
}

/// The mean of the two error rates, at the threshold where they are closest.
pub fn equal_error_rate(answers: &[Answer]) -> f64 {
    let mut sorted = Vec::from_iter(answers);
    sorted.sort_by(|a, b| a.score.total_cmp(&b.score));
    let n_strangers = answers.iter().filter(|answer| answer.is_stranger()).count() as f64;
    let n_true = answers.len() as f64 - n_strangers;
    let (mut missed, mut passed, mut closest) = (0.0_f64, 1.0_f64, (1.0, 0.5));
    for tied in sorted.chunk_by(|a, b| a.score == b.score) {
        let strangers = tied.iter().filter(|answer| answer.is_stranger()).count() as f64;
        missed += (tied.len() as f64 - strangers) / n_true;
        passed -= strangers / n_strangers;
        if (missed - passed).abs() < closest.0 {
            closest = ((missed - passed).abs(), (missed + passed) / 2.0);
        }
    }
    closest.1
}

/// PAN's measure: the mean F1 of the candidates, over all the texts.
pub fn macro_f1(answers: &[Answer]) -> f64 {
    let own = answers.iter().filter(|answer| !answer.is_stranger());
    let candidates = BTreeSet::from_iter(own.map(|answer| &answer.truth));
    let f1 = |&candidate: &&String| {
        let sides = answers.iter().map(|it| (&it.truth == candidate, &it.label == candidate));
        let right = sides.clone().filter(|&sides| sides == (true, true)).count();
        let either: usize = sides.map(|(is, given)| usize::from(is) + usize::from(given)).sum();
        2.0 * right as f64 / either as f64
    };
    candidates.iter().map(f1).sum::<f64>() / candidates.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(rows: &[(&str, &str, f64)]) -> Vec<Answer> {
        let answer = |&(truth, label, score): &(&str, &str, f64)| Answer {
            truth: truth.into(),
            label: label.into(),
            score,
        };
        rows.iter().map(answer).collect()
    }

    #[test]
    fn each_side_weighs_the_same_however_many_texts_it_has() {
        let shrugs = answers(&[("a", "a", 0.5), (NONE, "a", 0.5), (NONE, NONE, 0.5)]);
        assert_eq!((cllr(&shrugs), equal_error_rate(&shrugs)), (1.0, 0.5));
        assert_eq!([true, false].map(|side| turned_away(&shrugs, side)), [0.5, 0.0]);
        let apart = answers(&[("a", "a", 1.0), (NONE, "a", 0.75), (NONE, NONE, 0.0)]);
        assert_eq!((cllr(&apart), equal_error_rate(&apart)), (0.5, 0.0));
    }

    #[test]
    fn strangers_cost_precision_but_have_no_f1_of_their_own() {
        let rows = [("a", "a", 0.0), (NONE, "a", 0.0), (NONE, "a", 0.0), ("b", "b", 0.0)];
        assert_eq!(macro_f1(&answers(&rows)), 0.75);
    }
}
