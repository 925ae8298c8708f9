//! HTML, whose tags need not be closed.

use html5gum::{DefaultEmitter, State, Token, Tokenizer};

use super::{
    prose::{Gap, Prose, Role},
    roles,
};
use crate::ErrorKind;

/// Elements that have no end tag.
const VOID: [&str; 9] = ["br", "hr", "img", "input", "link", "meta", "area", "col", "wbr"];

/// Elements whose end tag is often left out, each with the tags that then end it.
const IMPLIED: [(&str, &str); 6] = [
    ("li", "li"),
    ("dt", "dt dd"),
    ("dd", "dt dd"),
    ("td", "td th tr"),
    ("th", "td th tr"),
    ("tr", "tr"),
];

#[derive(Default)]
struct Page {
    prose: Prose,
    /// The names of the elements that are open in `prose`, and whether any block ends each.
    open: Vec<(String, bool)>,
}

pub(super) fn words(source: &str) -> Result<String, ErrorKind> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut tokens, mut page) = (Tokenizer::new_with_emitter(source, emitter), Page::default());
    while let Some(Ok(token)) = tokens.next() {
        match token {
            Token::StartTag(tag) => {
                let attribute = |name: &str| {
                    tag.attributes.get(name.as_bytes()).map(|it| string(it)).unwrap_or_default()
                };
                let name = string(&tag.name);
                page.start(&name, roles::html(&name, &attribute), tag.self_closing)?;
                if tag.self_closing {
                    // XHTML's `<title/>` and `<script/>` have no raw text after them.
                    tokens.set_state(State::Data);
                }
            }
            Token::EndTag(tag) => page.end(&string(&tag.name)),
            Token::String(text) => page.prose.text(&string(&text)),
            _ => {}
        }
    }
    Ok(page.prose.finish())
}

/// What HTML makes of `&name;`, if it knows the name.
pub(super) fn entity(name: &str) -> Option<String> {
    let source = format!("&{name};");
    let text = String::from_iter(Tokenizer::new(&source).filter_map(|token| match token {
        Ok(Token::String(text)) => Some(string(&text)),
        _ => None,
    }));
    (text == ";" || !text.ends_with(';')).then_some(text)
}

impl Page {
    fn start(&mut self, name: &str, role: Role, is_empty: bool) -> Result<(), ErrorKind> {
        let is_inline = matches!(role, Role::Kept(Gap::None) | Role::Omitted(Gap::None));
        let is_ended = |(open, by_any_block): &(String, bool)| {
            let by_name = |&(own, enders): &(&str, &str)| {
                own == open && enders.split(' ').any(|it| it == name)
            };
            (*by_any_block && !is_inline && name != "br") || IMPLIED.iter().any(by_name)
        };
        while self.open.pop_if(|open| is_ended(open)).is_some() {
            self.prose.close();
        }
        self.prose.open(role)?;
        // Old pages leave thousands of inline tags open, which matter only in what is left out.
        if is_empty
            || VOID.contains(&name)
            || (role == Role::Kept(Gap::None) && !self.prose.is_omitting())
        {
            self.prose.close();
        } else {
            let holds_blocks = ["template", "svg", "del", "button"].contains(&name);
            let by_any_block = name == "p" || is_heading(name) || (is_inline && !holds_blocks);
            self.open.push((name.to_owned(), by_any_block));
        }
        Ok(())
    }

    /// Closes an element, and any that were left open inside it.
    fn end(&mut self, name: &str) {
        let is_it =
            |(open, _): &(String, bool)| open == name || (is_heading(open) && is_heading(name));
        if let Some(place) = self.open.iter().rposition(is_it) {
            self.open.drain(place..).for_each(|_| self.prose.close());
        }
    }
}

fn is_heading(name: &str) -> bool {
    matches!(name.as_bytes(), [b'h', b'1'..=b'6'])
}

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
