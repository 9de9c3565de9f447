//! YAML as a tree with spans, read as leniently as MkDocs reads it: any tag is kept, and a repeated key wins.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use saphyr_parser::{Event, Parser, ScalarStyle, Tag};
use serde_json::Value as Json;

use crate::diagnostic::{Diagnostic, Location, Source};

const MAX_DEPTH: usize = 64;
const MAX_INDENTED_LINES: usize = 100;
/// Aliases copy what they name, so a few lines could otherwise ask for any amount of memory.
const MAX_COPIED_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, Default)]
pub struct Node {
    pub source: Option<Arc<Source>>,
    pub span: Range<usize>,
    /// Without its `!` or `!!`: `ENV`, `python/name:x.y`.
    pub tag: Option<String>,
    pub value: Value,
}

#[derive(Debug, Clone, Default)]
pub enum Value {
    #[default]
    Null,
    /// The text, and whether it stood without quotes and so may be a number or a boolean.
    Scalar(String, bool),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

/// Reads the first document in part of a file.
///
/// MkDocs lets a line inside quotes or brackets start at the margin, and YAML does not. So each line that YAML refuses
/// is tried with an indent, which stays only if the line turns out to be inside them.
pub fn parse(source: &Arc<Source>, range: Range<usize>) -> Result<Node, Diagnostic> {
    let mut indented = BTreeSet::new();
    let (mut latest, mut reading) = parse_with(source, range.clone(), &indented);
    let Some(first_problem) = latest.as_ref().err().cloned() else { return latest };
    while let Some(at) = reading.refused_at
        && indented.len() < MAX_INDENTED_LINES
        && let Some(line) = line_to_indent(&source.text[..range.end], at, &indented)
    {
        indented.insert(line);
        (latest, reading) = parse_with(source, range.clone(), &indented);
    }
    indented.retain(|line| reading.enclosed.iter().any(|enclosed| enclosed.start < *line && *line < enclosed.end));
    latest.and_then(|_| parse_with(source, range, &indented).0).map_err(|_| first_problem)
}

/// Where the next line starts that may be too little indented, given the place of an error.
fn line_to_indent(text: &str, at: usize, indented: &BTreeSet<usize>) -> Option<usize> {
    let own = text[..at].rfind('\n').map_or(0, |at| at + 1);
    let own = text[own..at].trim().is_empty().then_some(own);
    // An error in a quoted text points at its start.
    let quoted = if text[at..].starts_with(['"', '\'']) { &text[at..] } else { "" };
    let later = quoted.match_indices('\n').map(|(end, _)| at + end + 1);
    own.into_iter().chain(later).find(|line| !indented.contains(line))
}

/// What an attempt learns besides the tree.
#[derive(Default)]
struct Reading {
    /// The place of a syntax error.
    refused_at: Option<usize>,
    /// Each quoted text, and each list or map in brackets.
    enclosed: Vec<Range<usize>>,
    /// Where each list and map starts that has not ended yet.
    open: Vec<usize>,
}

fn parse_with(
    source: &Arc<Source>,
    range: Range<usize>,
    indented: &BTreeSet<usize>,
) -> (Result<Node, Diagnostic>, Reading) {
    let (mut text, mut offsets) = (String::with_capacity(range.len()), Vec::with_capacity(range.len()));
    for (at, character) in source.text[range.clone()].char_indices().map(|(at, c)| (range.start + at, c)) {
        let margin = if indented.contains(&at) { 4 * MAX_DEPTH } else { 0 };
        text.extend(std::iter::repeat_n(' ', margin).chain([character]));
        offsets.extend(std::iter::repeat_n(at, margin + 1));
    }
    let events = Parser::new_from_str(&text);
    let reading = Reading::default();
    let mut reader =
        Reader { source, events, offsets, end: range.end, anchors: HashMap::new(), size: 0, copied: 0, reading };
    (reader.node(0).map(Option::unwrap_or_default), reader.reading)
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    events: Parser<'a, saphyr_parser::StrInput<'a>>,
    /// The parser counts characters; this is the byte at which each starts.
    offsets: Vec<usize>,
    end: usize,
    /// Each anchored node, with the bytes that it takes.
    anchors: HashMap<usize, (Node, usize)>,
    size: usize,
    copied: usize,
    reading: Reading,
}

impl Reader<'_> {
    fn offset(&self, index: usize) -> usize {
        self.offsets.get(index).copied().unwrap_or(self.end)
    }

    fn error(&self, message: impl std::fmt::Display, span: Range<usize>) -> Diagnostic {
        Diagnostic::error("yaml", format!("this is not valid YAML: {message}")).at(self.source, span)
    }

    /// The next node, or none at the end of its list, map or document.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Diagnostic> {
        let Some(next) = self.events.next() else { return Ok(None) };
        let (event, span) = next.map_err(|error| {
            let at = self.offset(error.marker().index());
            self.reading.refused_at = Some(at);
            self.error(error.info(), at..at)
        })?;
        let mut span = self.offset(span.start.index())..self.offset(span.end.index());
        if depth > MAX_DEPTH || self.copied > MAX_COPIED_BYTES {
            let limits =
                format!("it may nest {MAX_DEPTH} deep, and its aliases may copy {} MiB", MAX_COPIED_BYTES >> 20);
            return Err(Diagnostic::error("limit", format!("this YAML is too large: {limits}")).at(self.source, span));
        }
        self.note_enclosed(&event, &span);
        let size_before = self.size;
        self.size += size_of::<Node>();
        let (value, anchor, tag) = match event {
            Event::StreamStart | Event::DocumentStart(_) => return self.node(depth),
            Event::Alias(anchor) => {
                let (node, size) =
                    self.anchors.get(&anchor).ok_or_else(|| self.error("an alias is inside its own anchor", span))?;
                self.size += size;
                self.copied += size;
                return Ok(Some(node.clone()));
            }
            Event::Scalar(text, style, anchor, tag) => {
                self.size += text.len();
                let plain = style == ScalarStyle::Plain;
                let is_null = plain && matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                (if is_null { Value::Null } else { Value::Scalar(text.into_owned(), plain) }, anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => (Value::List(self.children(depth, &mut span)?), anchor, tag),
            Event::MappingStart(anchor, tag) => (map(self.children(depth, &mut span)?), anchor, tag),
            _ => return Ok(None),
        };
        let tag = tag.as_deref().map(|Tag { suffix, .. }| suffix.clone());
        let node = Node { source: Some(Arc::clone(self.source)), span, tag, value };
        if anchor > 0 {
            self.copied += self.size - size_before;
            self.anchors.insert(anchor, (node.clone(), self.size - size_before));
        }
        Ok(Some(node))
    }

    fn note_enclosed(&mut self, event: &Event, span: &Range<usize>) {
        let Reading { enclosed, open, .. } = &mut self.reading;
        match event {
            Event::Scalar(_, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, ..) => enclosed.push(span.clone()),
            Event::SequenceStart(..) | Event::MappingStart(..) => open.push(span.start),
            Event::SequenceEnd | Event::MappingEnd => {
                let start = open.pop().filter(|&start| self.source.text[start..].starts_with(['[', '{']));
                enclosed.extend(start.map(|start| start..span.end));
            }
            _ => {}
        }
    }

    fn children(&mut self, depth: usize, span: &mut Range<usize>) -> Result<Vec<Node>, Diagnostic> {
        let children = std::iter::from_fn(|| self.node(depth + 1).transpose()).collect::<Result<Vec<_>, _>>()?;
        span.end = span.end.max(children.last().map_or(0, |last| last.span.end));
        Ok(children)
    }
}

/// Pairs keys with values. `<<` brings in another map's entries, which the map's own override.
fn map(children: Vec<Node>) -> Value {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match key.as_str().unwrap_or_default() {
            "<<" => merged.extend(value.items().iter().rev().chain([&value]).flat_map(Node::entries).cloned()),
            key => own.push((key.to_owned(), value)),
        }
    }
    let (mut entries, mut places) = (Vec::new(), HashMap::new());
    for (key, value) in merged.into_iter().chain(own) {
        let place = *places.entry(key.clone()).or_insert(entries.len());
        if place == entries.len() { entries.push((key, value)) } else { entries[place].1 = value }
    }
    Value::Map(entries)
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The text of any scalar, a number's included.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::Scalar(text, _) = &self.value { Some(text) } else { None }
    }

    /// A boolean in any of YAML 1.1's spellings.
    pub fn as_bool(&self) -> Option<bool> {
        match self.as_str()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The items of a list, or else this node alone.
    pub fn one_or_many(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub fn location(&self) -> Option<Location> {
        Some(Location { source: self.source.clone()?, span: self.span.clone() })
    }

    /// Points a diagnostic at the node's first line.
    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        let Some(source) = &self.source else { return diagnostic };
        let first_line = source.text.get(self.span.clone()).and_then(|text| text.lines().next()).unwrap_or_default();
        diagnostic.at(source, self.span.start..self.span.start + first_line.len())
    }

    pub fn entries(&self) -> &[(String, Self)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Null => Json::Null,
            Value::Scalar(text, true) => (self.as_bool().map(Json::Bool))
                .or_else(|| text.parse().ok().map(Json::Number))
                .unwrap_or_else(|| text.as_str().into()),
            Value::Scalar(text, false) => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => entries.iter().map(|(key, value)| (key.clone(), value.to_json())).collect(),
        }
    }
}
