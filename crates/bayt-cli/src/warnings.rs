//! What is doubtful about a file's verdicts, which must not pass in silence.

use bayt_corpus::Origin;
use bayt_eval::Doubts;
use bayt_report::{counted, strangers_note, unit};

/// The doubts so far.
#[derive(Default)]
pub struct Warnings {
    doubts: Doubts,
    first_prior_only: Option<Origin>,
}

impl Warnings {
    /// Adds the doubts about some rows, whose places `origin` knows.
    pub fn add(&mut self, doubts: Doubts, origin: impl Fn(usize) -> Origin) {
        self.doubts.append(doubts);
        if self.first_prior_only.is_none() {
            self.first_prior_only = doubts.first_prior_only.map(origin);
        }
    }

    /// Warns of verdicts that are only the prior.
    pub fn of_priors(&self, by: &Option<String>) {
        if let Some(origin) = &self.first_prior_only {
            let all = counted(self.doubts.prior_only, unit(by));
            tracing::warn!(
                "{origin}: {all}, starting here, had nothing that the model knows, and got the prior"
            );
        }
    }

    /// Warns if there are far more strangers than chance allows.
    pub fn of_strangers(&self, file: &str, by: &Option<String>) {
        if let Some(strangers) = self.doubts.strangers() {
            let note = strangers_note(strangers, unit(by));
            tracing::warn!("{file}: {note} `bayt predict --typicality` shows which.");
        }
    }
}
