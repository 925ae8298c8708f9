//! JSON Lines, through polars, a block of lines at a time.

use std::collections::VecDeque;

use indexmap::IndexMap;
use polars::{
    io::ndjson::core::parse_ndjson,
    prelude::{DataFrame, DataType, Field, Schema},
};
use serde::de::IgnoredAny;

use super::{
    Opened, Request, Source,
    frame::Frame,
    guard::guarded,
    text::{Text, split_lines},
};
use crate::{
    ErrorKind, Result,
    error::InFile,
    read::grid::{Grid, is_blank},
};

const FORMAT: &str = "JSON Lines";

struct Jsonl {
    text: Text,
    /// The block that gave the keys, until it is read.
    first: Option<Block>,
    keys: Vec<String>,
    /// Whether the caller wants every key, so that a new one must not go unnoticed.
    all: bool,
    frame: Frame,
    /// The lines of the rows left in `frame`.
    lines: VecDeque<u64>,
}

pub(super) fn open(mut text: Text, request: &Request) -> Result<Opened> {
    let first = Block::next(&mut text)?.ok_or(ErrorKind::NoRows).in_file(request.name)?;
    let layout = request.layout(first.keys(request.name)?)?.narrow();
    let (keys, all) = (layout.names.clone(), request.columns.all);
    let source = Jsonl {
        text,
        first: Some(first),
        keys,
        all,
        frame: Frame::default(),
        lines: VecDeque::new(),
    };
    Ok(Opened::new(source, layout))
}

impl Source for Jsonl {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        if self.lines.is_empty() {
            let block = match self.first.take() {
                Some(block) => Some(block),
                None => Block::next(&mut self.text)?,
            };
            let Some(block) = block else { return Ok(None) };
            let name = &self.text.name;
            if self.all
                && let Some(key) =
                    block.keys(name)?.into_iter().find(|key| !self.keys.contains(key))
            {
                return Err(ErrorKind::LateKey(key).of(name));
            }
            // Reading every value as text keeps the ids "007" and 7 apart.
            let schema: Schema =
                self.keys.iter().map(|key| Field::new(key.into(), DataType::String)).collect();
            self.frame = Frame::new(name, &block.frame(name, &schema)?, &self.keys, 0)?;
            self.lines = block.lines.into();
        }
        let mut grid = self.frame.next_grid()?;
        if let Some(grid) = &mut grid {
            grid.lines = self.lines.drain(..grid.len()).collect();
        }
        Ok(grid)
    }
}

/// Lines that are not blank, each ended by LF, with their numbers.
struct Block {
    json: String,
    lines: Vec<u64>,
}

impl Block {
    fn next(text: &mut Text) -> Result<Option<Self>> {
        while let Some((raw, first)) = text.next_lines()? {
            let mut block = Self { json: String::with_capacity(raw.len() + 1), lines: Vec::new() };
            for (json, line) in split_lines(&raw).zip(first..).filter(|(json, _)| !is_blank(json)) {
                if may_overflow_stack(json) {
                    return Err(ErrorKind::NotJsonObject(json.to_owned()).at(&text.name, line));
                }
                block.json.extend([json, "\n"]);
                block.lines.push(line);
            }
            if !block.lines.is_empty() {
                return Ok(Some(block));
            }
        }
        Ok(None)
    }

    /// The keys in the order met. polars would also want one type for each, even if it is unused.
    fn keys(&self, name: &str) -> Result<Vec<String>> {
        let mut keys = IndexMap::new();
        for (json, &line) in self.json.lines().zip(&self.lines) {
            let object: IndexMap<String, IgnoredAny> = serde_json::from_str(json)
                .map_err(|_| ErrorKind::NotJsonObject(json.to_owned()).at(name, line))?;
            keys.extend(object);
        }
        Ok(keys.into_keys().collect())
    }

    /// polars does not say where it failed, so a failure is sought again line by line.
    fn frame(&self, name: &str, schema: &Schema) -> Result<DataFrame> {
        let parse =
            |json: &str| guarded(FORMAT, || parse_ndjson(json.as_bytes(), None, schema, false));
        parse(&self.json).map_err(|kind| {
            let mut lines = self.json.lines().zip(&self.lines);
            match lines.find(|(json, _)| parse(json).is_err()) {
                Some((json, &line)) => ErrorKind::NotJsonObject(json.to_owned()).at(name, line),
                None => kind.of(name),
            }
        })
    }
}

/// polars follows nesting to any depth, so a line with many brackets must first pass serde_json,
/// which stops at 128.
fn may_overflow_stack(json: &str) -> bool {
    memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(127).is_some()
        && serde_json::from_str::<serde_json::Value>(json).is_err()
}
