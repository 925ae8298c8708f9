//! The words that mark each label.

use crate::format::v1::Word;

/// Ranks words, each known by some handle `W`, for every label at once.
pub(crate) struct Ranking<W> {
    /// Each label's share of all tokens.
    shares: Vec<f64>,
    candidates: Vec<Vec<(f64, W)>>,
}

impl<W: Copy> Ranking<W> {
    pub fn new(tokens: impl Iterator<Item = u64> + Clone) -> Self {
        let total = tokens.clone().sum::<u64>().max(1) as f64;
        let shares: Vec<f64> = tokens.map(|tokens| tokens as f64 / total).collect();
        Self { candidates: vec![Vec::new(); shares.len()], shares }
    }

    pub fn offer(&mut self, word: W, counts: impl Iterator<Item = (usize, u32)> + Clone) {
        let total: f64 = counts.clone().map(|(_, count)| f64::from(count)).sum();
        let term =
            |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
        for (label, count) in counts.filter(|&(_, count)| count > 1) {
            let (count, expected) = (f64::from(count), total * self.shares[label]);
            if count > expected {
                let g2 = 2.0 * (term(count, expected) + term(total - count, total - expected));
                self.candidates[label].push((g2.max(0.0).sqrt(), word));
            }
        }
    }

    /// Each label's `top` words among those that `spell` knows.
    pub fn finish(self, top: usize, spell: impl Fn(W) -> Option<String>) -> Vec<Vec<Word>> {
        let best = |mut candidates: Vec<(f64, W)>| {
            candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
            let spelled = candidates.into_iter().filter_map(|(score, word)| {
                Some(Word { word: spell(word)?, score: (score * 1e3).round() / 1e3 })
            });
            spelled.take(top).collect()
        };
        self.candidates.into_iter().map(best).collect()
    }
}
