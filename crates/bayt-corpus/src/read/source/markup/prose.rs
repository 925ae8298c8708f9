//! Gathers a document's words, with its lines and paragraphs, from its elements and their text.

use crate::ErrorKind;

/// The most elements that may lie one inside another.
const MAX_DEPTH: usize = 1000;

/// What an element does to the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Its words are kept, with this gap on both sides.
    Kept(Gap),
    /// Its words are left out, and leave this gap.
    Omitted(Gap),
    /// A word or a field, which is parted from a word that follows it.
    Unit,
    /// A paragraph whose line breaks count.
    Preformatted,
    /// Only its children have words. Space between them is the file's own layout.
    Holder,
    /// Holds versions of the same words, of which one is kept.
    Choice,
    /// The version that gives way in a [`Role::Choice`].
    Unedited,
    /// A break in the middle of a word.
    Join,
    /// Shows that the paragraph around it is a heading.
    HeadingMark,
}

/// What parts two pieces of text. Where several meet, the greatest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    /// A space, unless punctuation follows.
    Soft,
    Space,
    Line,
    Paragraph,
    /// None, in spite of any white space.
    Joined,
}

#[derive(Default)]
pub(super) struct Prose {
    text: String,
    /// What is owed before the next word.
    gap: Gap,
    open: Vec<Role>,
    /// The place in `open` of the outermost element that is left out.
    omitted: Option<usize>,
    /// How many of the open elements are preformatted.
    preformatted: usize,
}

impl Prose {
    pub fn open(&mut self, role: Role) -> Result<(), ErrorKind> {
        if self.open.len() == MAX_DEPTH {
            let cause = format!("elements are nested more than the limit of {MAX_DEPTH} deep");
            return Err(ErrorKind::Limit(cause));
        }
        let role = match (self.open.last(), role) {
            (Some(Role::Choice), Role::Unedited) => Role::Omitted(Gap::None),
            _ => role,
        };
        match role {
            _ if self.is_omitting() => {}
            Role::Kept(gap) => self.part(gap),
            Role::Omitted(_) => self.omitted = Some(self.open.len()),
            Role::Preformatted => self.part(Gap::Paragraph),
            Role::Join => {
                self.text.truncate(self.text.trim_end_matches(['-', '\u{ad}', '¬']).len());
                self.gap = Gap::Joined;
            }
            Role::HeadingMark => {
                self.omitted = self.open.iter().rposition(|&it| it == Role::Kept(Gap::Line));
            }
            Role::Unit | Role::Holder | Role::Choice | Role::Unedited => {}
        }
        self.preformatted += usize::from(role == Role::Preformatted);
        self.open.push(role);
        Ok(())
    }

    pub fn close(&mut self) {
        let Some(role) = self.open.pop() else { return };
        self.preformatted -= usize::from(role == Role::Preformatted);
        self.omitted.take_if(|outermost| *outermost == self.open.len());
        match role {
            _ if self.is_omitting() => return,
            Role::Kept(gap) | Role::Omitted(gap) => self.part(gap),
            Role::Preformatted => self.part(Gap::Paragraph),
            Role::Unit => self.part(Gap::Soft),
            _ => {}
        }
        // The rest of a choice only repeats what has been kept.
        if self.open.last() == Some(&Role::Choice) && !matches!(role, Role::Omitted(_)) {
            self.omitted = Some(self.open.len() - 1);
        }
    }

    pub fn text(&mut self, text: &str) {
        if self.is_omitting() || matches!(self.open.last(), Some(Role::Holder | Role::Choice)) {
            return;
        }
        for c in text.chars() {
            match c {
                '\n' if self.preformatted > 0 && self.gap == Gap::Line => self.part(Gap::Paragraph),
                '\n' if self.preformatted > 0 => self.part(Gap::Line),
                ' ' | '\t' | '\r' | '\n' => self.part(Gap::Space),
                _ => {
                    self.text.push_str(match std::mem::take(&mut self.gap) {
                        _ if self.text.is_empty() => "",
                        Gap::Soft if c.is_alphanumeric() => " ",
                        Gap::Space => " ",
                        Gap::Line => "\n",
                        Gap::Paragraph => "\n\n",
                        Gap::None | Gap::Soft | Gap::Joined => "",
                    });
                    self.text.push(c);
                }
            }
        }
    }

    /// Whether text would now be left out.
    pub fn is_omitting(&self) -> bool {
        self.omitted.is_some()
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn part(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }
}
