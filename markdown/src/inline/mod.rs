//! Inline content. Each dialect reads its own; extensions then work on the text that it leaves.

mod collect;
mod emphasis;
mod extend;
mod pairs;
mod python;
mod words;

pub use collect::Collector;
pub use words::{is_shortcode, symbols};

use crate::Extension;
use crate::syntax::attributes::Attributes;
use crate::syntax::content::{Content, Token};
use crate::tree::Tree;

pub fn parse(content: &Content, tree: &Tree) -> Vec<Token> {
    match content {
        Content::Tokens(tokens) => extend::extend(tokens.clone(), tree),
        Content::Lines(lines) => extend::extend(python::parse(lines, tree), tree),
    }
}

fn titled(name: &str, url: String, title: &str) -> Attributes {
    let mut attributes = Attributes::with(name, url);
    if !title.is_empty() {
        attributes.set("title", title);
    }
    attributes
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
