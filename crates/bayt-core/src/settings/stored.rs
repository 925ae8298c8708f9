//! [`Settings`] to and from the form that files hold, so that either can change alone.

use super::{Counting, Preset, Priors, Settings, Variant};
use crate::error::{Error, Result};
use crate::format::v1;

/// Converts both ways between a public enum and the stored one of the same name.
macro_rules! mirror {
    ($name:ident: $($variant:ident $(($value:ident))?),+) => {
        impl From<$name> for v1::$name {
            fn from(public: $name) -> Self {
                match public { $($name::$variant $(($value))? => Self::$variant $(($value))?),+ }
            }
        }
        impl From<v1::$name> for $name {
            fn from(stored: v1::$name) -> Self {
                match stored { $(v1::$name::$variant $(($value))? => Self::$variant $(($value))?),+ }
            }
        }
    };
}

mirror!(Preset: Auto, Classic, Style);
mirror!(Variant: Multinomial, Bernoulli, Complement);
mirror!(Counting: Mixed, Occurrences, Presence);
mirror!(Priors: Fitted, Uniform, Given(shares));

/// Moves every field of one form of the settings to the other.
macro_rules! convert {
    ($from:ident => $to:path) => {{
        use $to as To;
        To {
            preset: $from.preset.into(),
            alpha: $from.alpha,
            max_features: $from.max_features,
            variant: $from.variant.into(),
            counting: $from.counting.into(),
            word_ngrams: $from.word_ngrams,
            char_ngrams: $from.char_ngrams,
            evidence: $from.evidence,
            stop_words: $from.stop_words,
            min_count: $from.min_count,
            priors: $from.priors.into(),
        }
    }};
}

impl Settings {
    pub(crate) fn into_stored(self) -> v1::Settings {
        convert!(self => v1::Settings)
    }

    pub(crate) fn from_stored(stored: v1::Settings) -> Result<Self> {
        let settings = convert!(stored => Settings);
        let checked = settings.clone().checked().ok().filter(|checked| *checked == settings);
        checked.ok_or_else(|| Error::Damaged("its settings are not valid".into()))
    }
}
