//! Inline content. pulldown-cmark reads it in both dialects; extensions then work on its text.

mod collect;
mod extend;
mod words;

use std::ops::Range;

use pulldown_cmark::{BrokenLink, Options as Flags, Parser};

pub use collect::Collector;

use crate::Extension;
use crate::syntax::Line;
use crate::syntax::attributes::Attributes;
use crate::tree::{Content, Tree};

/// Ranges are in the page.
#[derive(Debug, Clone)]
pub enum Token {
    /// Text as it was typed.
    Text(Range<usize>),
    /// Text that was escaped or made, and so starts no syntax.
    Literal(String),
    /// A character after a backslash, at this offset.
    Escaped(usize),
    Code {
        text: String,
        range: Range<usize>,
        attributes: Attributes,
    },
    Html(Vec<Range<usize>>),
    /// The start of an element. `img` and `br` have no end.
    Open {
        name: &'static str,
        attributes: Attributes,
        range: Range<usize>,
    },
    Close(&'static str),
    /// A reference to the footnote at this index.
    Footnote(usize),
    Emoji(&'static str),
    /// The name of one of Material's icons.
    Icon(Range<usize>),
}

impl Token {
    fn open(name: &'static str, attributes: Attributes) -> Self {
        Self::Open { name, attributes, range: 0..0 }
    }
}

pub fn parse(content: &Content, tree: &Tree) -> Vec<Token> {
    match content {
        Content::Tokens(tokens) => extend::extend(tokens.clone(), tree),
        Content::Lines(lines) => extend::extend(parse_lines(lines, tree), tree),
    }
}

/// pulldown-cmark reads only whole documents. Indented lines after a word can only continue its paragraph.
fn parse_lines(lines: &[Line], tree: &Tree) -> Vec<Token> {
    const LEAD: &str = "a";
    const INDENT: &str = "\n    ";
    if let Some(range) = plain_text(lines, tree) {
        return vec![Token::Text(range)];
    }
    let mut paragraph = String::with_capacity(lines.iter().map(|line| line.text.len() + INDENT.len() + 1).sum());
    paragraph.push_str(LEAD);
    let mut starts = Vec::with_capacity(lines.len());
    for line in lines.iter().map(|line| line.trim_start()).filter(|line| !line.is_blank()) {
        paragraph.push_str(INDENT);
        starts.push((paragraph.len(), line.range()));
        paragraph.push_str(line.text);
    }
    let flags = if tree.options.has(Extension::Math) { Flags::ENABLE_MATH } else { Flags::empty() };
    let reference = |link: BrokenLink| {
        let (url, title) = tree.references.get(&link.reference.to_lowercase())?;
        Some((url.clone().into(), title.clone().into()))
    };
    let mut collector = Collector::new(tree.source, &paragraph, &starts, tree.options);
    let events = Parser::new_with_broken_link_callback(&paragraph, flags, Some(reference)).into_offset_iter();
    for (event, range) in events.filter(|(event, range)| range.start > LEAD.len() && Collector::takes(event)) {
        collector.push(event, range);
    }
    collector.finish()
}

/// The range of lines that follow each other in the page and hold nothing for pulldown-cmark to do.
fn plain_text(lines: &[Line], tree: &Tree) -> Option<Range<usize>> {
    let is_plain = |line: &Line| {
        !line.text.bytes().any(|byte| matches!(byte, b'\\' | b'`' | b'*' | b'_' | b'[' | b'<' | b'&' | b'$' | 0))
    };
    let joins = |pair: &[Line]| {
        pair[0].end() + 1 == pair[1].at && !pair[0].text.ends_with("  ") && !tree.options.has(Extension::HardBreaks)
    };
    let range = lines.first()?.at..lines.last()?.end();
    (lines.iter().all(is_plain) && lines.windows(2).all(joins)).then(|| Line::of(tree.source, range).trim().range())
}

/// Takes the attribute list that ends a block. It follows a space in a heading or cell, and else has its own line.
pub fn trailing_attributes(tokens: &mut [Token], own_line: bool, tree: &Tree) -> Option<Attributes> {
    let [others @ .., Token::Text(range)] = tokens else { return None };
    let text = tree.source[range.clone()].trim_end();
    let start = text.strip_suffix('}').filter(|_| tree.options.has(Extension::AttributeLists))?.rfind('{')?;
    let (attributes, length) = Attributes::parse_braced(&text[start..], !tree.options.is_python())?;
    let before = &tree.source[..range.start + start];
    let is_placed =
        if own_line { before.trim_end_matches([' ', '\t', '>']).ends_with('\n') } else { before.ends_with(' ') };
    if !is_placed || start + length < text.len() || (start == 0 && others.is_empty()) {
        return None;
    }
    let kept = text[..start].trim_end();
    // A heading's closing hashes may come before the list.
    let unclosed = kept.trim_end_matches('#').strip_suffix(' ').filter(|_| !own_line);
    range.end = range.start + unclosed.unwrap_or(kept).len();
    Some(attributes)
}
