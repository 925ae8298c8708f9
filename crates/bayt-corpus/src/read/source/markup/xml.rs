//! XML, streamed. Nothing outside the document is ever read.

use hashbrown::HashMap;
use quick_xml::{
    Reader,
    events::{BytesRef, BytesStart, Event},
};

use super::{
    html,
    prose::{Prose, Role},
    roles::{self, Vocabulary},
};
use crate::{
    ErrorKind, Result,
    error::{InFile, quote},
    read::source::text::count_line_ends,
};

/// How deep a document's own entities may nest, and how much they may add to it in all.
const MAX_ENTITY_DEPTH: usize = 8;
const MAX_ENTITY_BYTES: usize = 16 << 20;

struct Walk<'a> {
    prose: Prose,
    vocabulary: Vocabulary,
    entities: &'a HashMap<&'a str, &'a str>,
    entity_bytes: usize,
}

/// The words of a document. Its outermost element shows its vocabulary.
pub(super) fn words(source: &str, name: &str) -> Result<String> {
    let (mut prologue, mut doctype) = (reader(source), String::new());
    let root = loop {
        match prologue.read_event() {
            Ok(Event::DocType(declarations)) => doctype = declarations.to_string(),
            Ok(Event::Start(root)) => break local_name(&root),
            Ok(Event::Eof) | Err(_) => break String::new(),
            Ok(_) => {}
        }
    };
    let vocabulary = match root.as_str() {
        "html" => return html::words(source).in_file(name),
        "tei" | "tei.2" | "teicorpus" => roles::tei,
        "document" if source.contains("wordprocessingml/") => roles::word,
        _ => roles::other_xml,
    };
    let entities = &declared_entities(&doctype);
    let mut walk = Walk { prose: Prose::default(), vocabulary, entities, entity_bytes: 0 };
    let mut reader = reader(source);
    let walked = walk.through(&mut reader, 0).and_then(|()| match walk.prose.depth() {
        0 => Ok(()),
        _ => Err(damaged("an element never closes; was the file cut short?")),
    });
    let end = source.floor_char_boundary(reader.buffer_position() as usize);
    walked.map_err(|kind| kind.at(name, 1 + count_line_ends(&source[..end])))?;
    Ok(walk.prose.finish())
}

/// The values of some attributes, in each element of this name.
pub(super) fn attributes<const N: usize>(
    source: &str,
    element: &str,
    wanted: [&str; N],
) -> Vec<[String; N]> {
    let (mut reader, mut found) = (reader(source), Vec::new());
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) if local_name(&tag) == element => {
                found.push(wanted.map(|name| attribute(&tag, name)));
            }
            Ok(Event::Eof) | Err(_) => return found,
            Ok(_) => {}
        }
    }
}

impl Walk<'_> {
    /// Reads the document or, at a `depth` above 0, an entity's value.
    fn through(&mut self, reader: &mut Reader<&[u8]>, depth: usize) -> Result<(), ErrorKind> {
        loop {
            match reader.read_event().map_err(damaged)? {
                Event::Start(tag) => {
                    let role = (self.vocabulary)(&local_name(&tag), &|name| attribute(&tag, name));
                    // The whole document is kept, even if it is called `author` or `note`.
                    let is_root = self.prose.depth() == 0;
                    self.prose.open(if is_root { Role::Unit } else { role })?;
                }
                Event::End(_) => self.prose.close(),
                Event::Text(text) => self.prose.text(&text),
                Event::CData(text) => self.prose.text(&text),
                Event::GeneralRef(entity) if !self.prose.is_omitting() => {
                    self.expand(&entity, depth)?
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn expand(&mut self, entity: &BytesRef, depth: usize) -> Result<(), ErrorKind> {
        let Some(value) = self.entities.get(&**entity) else {
            // Editions that lean on an outside DTD use the names that HTML has too.
            let text = html::entity(entity).ok_or_else(|| {
                let entity = quote(&format!("&{};", &**entity));
                damaged(format!(
                    "the entity {entity} is not defined in the file, and no other is read; write it out"
                ))
            })?;
            self.prose.text(&text);
            return Ok(());
        };
        self.entity_bytes += value.len();
        if depth == MAX_ENTITY_DEPTH || self.entity_bytes > MAX_ENTITY_BYTES {
            return Err(ErrorKind::Limit(format!(
                "entities nest more than the limit of {MAX_ENTITY_DEPTH} deep, or add more than {} MiB",
                MAX_ENTITY_BYTES >> 20
            )));
        }
        self.through(&mut reader(value), depth + 1)
    }
}

fn reader(source: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(source);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    reader
}

/// The general entities whose values stand in a document's own DTD.
fn declared_entities(doctype: &str) -> HashMap<&str, &str> {
    let declared = doctype.split("<!ENTITY").skip(1).filter_map(|declaration| {
        let (name, rest) = declaration.trim_start().split_once(char::is_whitespace)?;
        let rest = rest.trim_start();
        let quote = rest.chars().next().filter(|c| ['"', '\''].contains(c))?;
        Some((name, rest[1..].split_once(quote)?.0))
    });
    declared.collect()
}

fn local_name(tag: &BytesStart) -> String {
    tag.local_name().as_ref().to_ascii_lowercase()
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .map_while(Result::ok)
        .find(|it| it.key.local_name().as_ref() == name);
    let value = found.and_then(|it| it.normalized_value(quick_xml::XmlVersion::Implicit1_0).ok());
    value.unwrap_or_default().into_owned()
}

fn damaged(cause: impl std::fmt::Display) -> ErrorKind {
    ErrorKind::damaged("XML", String::from_iter(cause.to_string().chars().take(200)))
}
