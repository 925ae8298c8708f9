//! Documents that are zip files of XML: Word's and EPUB.

use std::{
    fs::File,
    io::{BufReader, Cursor, Read},
};

use hashbrown::HashMap;
use zip::ZipArchive;

use super::{decode, html, xml};
use crate::{ErrorKind, MAX_TEXT_BYTES, Result, error::InFile, read::source::guard::guarded};

const FORMAT: &str = "docx or EPUB";
const WORD: &str = "word/document.xml";

struct Package<'a> {
    archive: ZipArchive<BufReader<File>>,
    name: &'a str,
    /// How many more bytes may be unpacked.
    room: usize,
}

pub(super) fn words(file: File, name: &str) -> Result<String> {
    let archive = guarded(FORMAT, || ZipArchive::new(BufReader::new(file))).in_file(name)?;
    let mut package = Package { archive, name, room: MAX_TEXT_BYTES };
    if package.archive.index_for_name(WORD).is_some() {
        return xml::words(&package.part(WORD)?, name);
    }
    let chapters = package.spine()?.into_iter();
    let chapters = chapters.map(|chapter| html::words(&package.part(&chapter)?).in_file(name));
    let mut chapters = chapters.collect::<Result<Vec<_>>>()?;
    chapters.retain(|chapter| !chapter.is_empty());
    Ok(chapters.join("\n\n"))
}

impl Package<'_> {
    /// The names of an EPUB's chapters, in the order of reading.
    fn spine(&mut self) -> Result<Vec<String>> {
        let roots =
            xml::attributes(&self.part("META-INF/container.xml")?, "rootfile", ["full-path"]);
        let [root] = roots.into_iter().next().unwrap_or_default();
        let index = self.part(&root)?;
        let items = xml::attributes(&index, "item", ["id", "href", "properties"]);
        let chapters: HashMap<_, _> = items
            .iter()
            .filter(|[.., properties]| !properties.split(' ').any(|it| it == "nav"))
            .map(|[id, link, _]| (id, link))
            .collect();
        let spine = xml::attributes(&index, "itemref", ["idref", "linear"]);
        let spine = spine.iter().filter(|[_, linear]| linear != "no");
        Ok(spine.filter_map(|[id, _]| Some(resolve(&root, chapters.get(id)?))).collect())
    }

    fn part(&mut self, part: &str) -> Result<String> {
        let mut bytes = Vec::new();
        let unpack = || {
            let packed = self.archive.by_name(part).map_err(|error| format!("{part}: {error}"))?;
            packed.take(self.room as u64 + 1).read_to_end(&mut bytes).map_err(|it| it.to_string())
        };
        let length = guarded(FORMAT, unpack).in_file(self.name)?;
        // Each part counts for something, so that an index cannot list an empty one without end.
        let room = self.room.checked_sub(length.max(1024));
        self.room =
            room.ok_or_else(|| ErrorKind::too_long("unpacked document")).in_file(self.name)?;
        decode(Box::new(Cursor::new(bytes)), &format!("{}/{part}", self.name), None)
    }
}

/// The part that a link in the part `from` leads to.
fn resolve(from: &str, link: &str) -> String {
    let link = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
    let mut path = Vec::from_iter(from.split('/'));
    for step in [".."].into_iter().chain(link.split('/')) {
        match step {
            "." => {}
            ".." => _ = path.pop(),
            _ => path.push(step),
        }
    }
    path.join("/")
}
