//! The result of `bayt inspect`.

use serde::{Serialize, Serializer};

use crate::Report;
use crate::format::{Figure, bytes, count, decimal, excerpt, percent_of};
use crate::table::{Table, left, right, styled};
use crate::terminal::{FOR, PLAIN, Screen, bar, fence};

const WORD_LENGTH: usize = 30;

/// What a model is made of.
#[derive(Debug, Clone, Serialize)]
pub struct InspectReport {
    /// The model file's name.
    pub model: String,
    /// The preset that it was trained with.
    pub preset: String,
    /// Each setting and its value, in order. In JSON they form an object.
    #[serde(serialize_with = "as_object")]
    pub settings: Vec<(String, String)>,
    /// The rows that it was trained on.
    pub rows: u64,
    /// The features that it knows.
    pub features: u64,
    /// The weights that it stores.
    pub weights: u64,
    /// The size of its file.
    pub file_bytes: u64,
    /// Its labels.
    pub labels: Vec<LabelSummary>,
}

/// What a model learned of one label.
#[derive(Debug, Clone, Serialize)]
pub struct LabelSummary {
    /// The label.
    pub label: String,
    /// Its training rows.
    pub rows: u64,
    /// The tokens in those rows.
    pub tokens: u64,
    /// The words that most point to it, the most telling first.
    pub telling_words: Vec<TellingWord>,
}

/// A word that points to a label.
#[derive(Debug, Clone, Serialize)]
pub struct TellingWord {
    /// The word.
    pub word: String,
    /// How telling it is; higher is more.
    pub score: f64,
}

impl Report for InspectReport {
    fn text(&self) -> String {
        let mut screen = Screen::default();
        screen.heading(&format!("{}: preset {}", fence(&self.model), self.preset));
        screen.figures([
            Figure::new("Labels", count(self.labels.len() as u64), ""),
            Figure::new("Training rows", count(self.rows), ""),
            Figure::new("Features", count(self.features), ""),
            Figure::new("Weights", count(self.weights), ""),
            Figure::new("File size", bytes(self.file_bytes), ""),
        ]);

        let mut settings = Table::new([left(""), left("")]);
        for (setting, value) in &self.settings {
            settings.row([setting.clone(), value.clone()]);
        }
        screen.section("Settings", &settings);

        let mut labels =
            Table::new([left("Label"), right("Rows"), right("Share"), right("Tokens")]);
        for LabelSummary { label, rows, tokens, .. } in &self.labels {
            labels.row([label.clone(), count(*rows), percent_of(*rows, self.rows), count(*tokens)]);
        }
        screen.section("Labels", &labels);

        for label in &self.labels {
            let mut words = Table::new([left(""), right(""), left("")]);
            for (word, score, strength) in label.words() {
                let word = styled(PLAIN, word);
                words.row([word, styled(PLAIN, decimal(score)), styled(FOR, bar(strength))]);
            }
            screen.section(&format!("Telling words of {}", fence(&label.label)), &words);
        }
        screen.finish()
    }
}

impl LabelSummary {
    /// Each telling word with its score, and that score beside the best, from 0 to 1.
    pub(crate) fn words(&self) -> impl Iterator<Item = (String, f64, f64)> {
        let best = self.telling_words.iter().map(|word| word.score).fold(0.0, f64::max);
        self.telling_words.iter().map(move |&TellingWord { ref word, score }| {
            let strength = if score > 0.0 { (score / best).min(1.0) } else { 0.0 };
            (excerpt(word, WORD_LENGTH), score, strength)
        })
    }
}

fn as_object<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}
