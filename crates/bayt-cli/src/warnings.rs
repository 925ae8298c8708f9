//! What is doubtful about a file's verdicts, which must not pass in silence.

use bayt_corpus::Origin;
use bayt_eval::Diagnostics;
use bayt_report::{counted, strangers_note, unit};

/// The diagnostics so far.
#[derive(Default)]
pub struct Warnings {
    diagnostics: Diagnostics,
    first_prior_only: Option<Origin>,
}

impl Warnings {
    /// Adds the diagnostics of some rows, whose places `origin` knows.
    pub fn add(&mut self, diagnostics: Diagnostics, origin: impl Fn(usize) -> Origin) {
        self.diagnostics.append(diagnostics);
        if self.first_prior_only.is_none() {
            self.first_prior_only = diagnostics.first_prior_only.map(origin);
        }
    }

    /// Warns of verdicts that are only the prior.
    pub fn of_priors(&self, by: &Option<String>) {
        if let Some(origin) = &self.first_prior_only {
            let all = counted(self.diagnostics.prior_only, unit(by));
            tracing::warn!(
                "{origin}: {all}, starting here, had nothing that the model knows, and got the prior"
            );
        }
    }

    /// Warns if there are far more strangers than chance allows.
    pub fn of_strangers(&self, file: &str, by: &Option<String>) {
        if let Some(strangers) = self.diagnostics.strangers() {
            let note = strangers_note(strangers, unit(by));
            tracing::warn!("{file}: {note} `bayt predict --typicality` shows which.");
        }
    }
}
