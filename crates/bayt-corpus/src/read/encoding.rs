//! The names of text encodings.

use std::str::FromStr;

/// A text encoding, parsed from its WHATWG label, such as `windows-1256` or `cp1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Encoding {
    /// Its usual name.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// Whether any text in it is also valid UTF-8, though not the same text.
    pub fn passes_for_utf8(self) -> bool {
        self.0 == encoding_rs::ISO_2022_JP
    }

    fn find(label: &str) -> Option<Self> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self)
    }

    /// What a name from Python, R or Windows stands for.
    fn guess(name: &str) -> Option<Self> {
        let mut bare = name.to_ascii_lowercase();
        bare.retain(|c| c.is_ascii_alphanumeric());
        let bare = bare.trim_end_matches("sig").trim_end_matches("bom").trim_end_matches("with");
        let page = bare.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let alias = match (bare, page) {
            ("ansi", _) => "windows-1252",
            ("macroman", _) => "macintosh",
            ("utf8mb4", _) | (_, "65001") => "utf-8",
            (_, "932") => "shift_jis",
            (_, "936") => "gbk",
            (_, "949") => "euc-kr",
            (_, "950") => "big5",
            (
                _,
                "874" | "1250" | "1251" | "1252" | "1253" | "1254" | "1255" | "1256" | "1257"
                | "1258",
            ) => &format!("windows-{page}"),
            _ => bare,
        };
        // No label is longer than 20 characters or, but for a few aliases, has over two hyphens.
        let hyphened = |label: &str| {
            Vec::from_iter(
                (1..label.len().min(20)).map(|at| format!("{}-{}", &label[..at], &label[at..])),
            )
        };
        let once = hyphened(alias);
        let twice: Vec<_> = once.iter().flat_map(|label| hyphened(label)).collect();
        Self::find(alias).or_else(|| once.iter().chain(&twice).find_map(|label| Self::find(label)))
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        Self::find(label).ok_or_else(|| match Self::guess(label) {
            // WHATWG reads Latin-1 as its superset, under either name.
            Some(_) if label.to_lowercase().replace(['-', '_', ' '], "") == "latin1" => {
                "did you mean latin1, which is read as windows-1252?".to_owned()
            }
            Some(meant) => format!("did you mean {}?", meant.name().to_lowercase()),
            None => {
                "expected an encoding such as utf-8, utf-16le, windows-1252 or windows-1256".into()
            }
        })
    }
}
