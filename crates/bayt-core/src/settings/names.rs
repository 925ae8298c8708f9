//! The names of the settings' choices, as people type and read them.

use std::fmt;
use std::str::FromStr;

use super::{Counting, Preset, Priors, Variant};
use crate::error::SettingError;
use crate::text::Evidence;

/// Gives an enum `Display` and `FromStr`. A choice that holds a value is shown as that value.
macro_rules! names {
    ($setting:literal, $type:ty: $($choice:ident = $name:literal),+ $(; $valued:ident)?) => {
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$choice => f.pad($name),)+
                    $(Self::$valued(value) => write!(f, "{value:?}"),)?
                }
            }
        }

        impl FromStr for $type {
            type Err = SettingError;

            fn from_str(name: &str) -> Result<Self, SettingError> {
                match name {
                    $($name => Ok(Self::$choice),)+
                    _ => {
                        let problem = format!("must be one of {}, not {name:?}", [$($name),+].join(", "));
                        Err(SettingError { name: $setting, problem })
                    }
                }
            }
        }
    };
}

names!("preset", Preset: Auto = "auto", Classic = "classic", Style = "style");
names!("variant", Variant: Multinomial = "multinomial", Bernoulli = "bernoulli", Complement = "complement");
names!("counting", Counting: Mixed = "mixed", Occurrences = "occurrences", Presence = "presence");
names!("priors", Priors: Fitted = "fitted", Uniform = "uniform"; Given);
names!("evidence", Evidence: Words = "words", Punctuation = "punctuation", Typography = "typography");
