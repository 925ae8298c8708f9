//! The author's words in a document that holds more: TEI and other XML, HTML, EPUB, docx and mail.
//!
//! A parser hands elements and text to [`prose`], and [`roles`] says what each element is to it.

mod html;
mod package;
mod prose;
mod roles;
mod xml;

use std::io::Read;

use mail_parser::MessageParser;

use super::{Stream, archive, peek, text::Text};
use crate::{
    Encoding, ErrorKind, MAX_TEXT_BYTES, Result,
    error::InFile,
    read::plan::format::{Markup, OPENING_BYTES},
};

/// The text of a whole file, without its markup if it has any. Errors call it `name`.
pub(super) fn text(
    stream: Stream,
    markup: Option<Markup>,
    name: &str,
    encoding: Option<Encoding>,
) -> Result<String> {
    match markup {
        None => Text::open(stream, name, encoding, false)?.into_string(),
        Some(Markup::Xml) => xml::words(&decode(stream, name, encoding)?, name),
        Some(Markup::Html) => html::words(&decode(stream, name, encoding)?).in_file(name),
        Some(Markup::Package) => package::words(archive::spool(stream).in_file(name)?, name),
        Some(Markup::Mail) => mail(stream).in_file(name),
    }
}

/// A document's source, in the encoding that it declares or else the `given` one.
fn decode(stream: Stream, name: &str, given: Option<Encoding>) -> Result<String> {
    let (start, stream) = peek(stream, OPENING_BYTES).in_file(name)?;
    let declared = declared_encoding(&String::from_utf8_lossy(&start).to_lowercase());
    let source = Text::open(stream, name, declared.or(given), false).and_then(Text::into_string);
    source.map_err(|error| match (error.kind(), declared) {
        (ErrorKind::Encoding(_), Some(declared)) => {
            let cause = format!(
                "this is not valid {}, as it declares; mend the declaration",
                declared.name()
            );
            ErrorKind::Encoding(cause).at(name, error.line().unwrap_or(1))
        }
        _ => error,
    })
}

fn declared_encoding(start: &str) -> Option<Encoding> {
    start.split('<').filter_map(|tag| tag.split('>').next()).find_map(|tag| {
        let (_, value) = match tag.split_ascii_whitespace().next()? {
            "?xml" => tag.split_once("encoding")?,
            "meta" => tag.split_once("charset")?,
            _ => return None,
        };
        let label = value.split(['=', '"', '\'', ' ', ';', '/']).find(|it| !it.is_empty())?;
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        Some(Encoding(label.parse::<Encoding>().ok()?.0.output_encoding()))
    })
}

/// A message's subject and body, without its other headers or its attachments.
fn mail(stream: Stream) -> Result<String, ErrorKind> {
    let mut bytes = Vec::new();
    if stream.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_TEXT_BYTES {
        return Err(ErrorKind::too_long("message"));
    }
    // An editor may have added a byte-order mark, or ended the lines with CR alone.
    if !bytes.contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let message = MessageParser::new().parse(bytes).filter(|it| !it.headers().is_empty());
    let message = message.ok_or_else(|| ErrorKind::damaged("mail", "it has no headers"))?;
    let bodies = (0..message.text_body_count()).filter_map(|part| message.body_text(part));
    let parts = Vec::from_iter(message.subject().map(Into::into).into_iter().chain(bodies));
    Ok(parts.join("\n\n").replace("\r\n", "\n"))
}
