//! Lines that define something for the rest of the page: a link's label, a footnote or an abbreviation.

use super::{Parser, State, loosely_dedented};
use crate::syntax::{Line, abbreviation};
use crate::tree::NodeId;
use crate::{Extension, Options};

pub fn is_definition(line: Line, options: &Options) -> bool {
    (options.has(Extension::Footnotes) && footnote(line).is_some())
        || (options.has(Extension::Abbreviations) && abbreviation(line.text).is_some())
        || labelled(line).is_some_and(|(_, rest)| rest.is_blank() || destination(rest.text).is_some())
}

impl<'a> Parser<'a, '_> {
    pub(super) fn definition(&mut self, parent: NodeId, lines: &[Line<'a>]) -> usize {
        if let Some((label, text)) = footnote(lines[0]).filter(|_| self.tree.options.has(Extension::Footnotes)) {
            let length = self.footnote_length(lines);
            let mut body = vec![text];
            body.extend(loosely_dedented(&lines[1..length], 4));
            let node = self.tree.append_footnote(parent, label);
            self.chunks_in(State::Top, node, &body);
            return length;
        }
        if let Some((term, meaning)) = abbreviation(lines[0].text) {
            self.tree.abbreviations.insert(term, meaning);
            return 1;
        }
        let Some((label, rest)) = labelled(lines[0]) else { return 1 };
        // The address and the title may each be on a line of their own.
        let mut read = 1 + usize::from(rest.is_blank());
        let address = if rest.is_blank() { lines.get(1).copied() } else { Some(rest) };
        let Some((url, mut name)) = address.and_then(|line| destination(line.text)) else {
            self.paragraph(parent, &lines[..1], self.state == State::TightItem);
            return 1;
        };
        if let Some(own_line) = lines.get(read).and_then(|line| title(line.text)).filter(|_| name.is_empty()) {
            name = own_line;
            read += 1;
        }
        let url = url.trim_start_matches('<').trim_end_matches('>');
        self.tree.references.insert(label.trim().to_lowercase(), (url.to_owned(), name.to_owned()));
        read
    }

    /// How many lines come before the next footnote.
    pub(super) fn footnote_length(&self, lines: &[Line]) -> usize {
        1 + lines[1..].iter().take_while(|&&line| footnote(line).is_none()).count()
    }
}

/// Splits `[label]: rest`.
fn labelled(line: Line<'_>) -> Option<(&str, Line<'_>)> {
    let (label, rest) = line.unindented()?.text.strip_prefix('[')?.split_once(']')?;
    let rest = rest.strip_prefix(':').filter(|_| !label.contains('['))?;
    Some((label, line.tail(rest).trim_start()))
}

fn footnote(line: Line<'_>) -> Option<(&str, Line<'_>)> {
    labelled(line).and_then(|(label, text)| Some((label.strip_prefix('^')?, text)))
}

/// The URL and title in `https://example.org "Title"`.
fn destination(text: &str) -> Option<(&str, &str)> {
    match text.trim().split_once([' ', '\t']) {
        Some((url, rest)) => Some((url, title(rest)?)),
        None => Some((text.trim(), "")),
    }
}

fn title(text: &str) -> Option<&str> {
    let pairs = [('"', '"'), ('\'', '\''), ('(', ')')];
    pairs.into_iter().find_map(|(open, close)| text.trim().strip_prefix(open)?.strip_suffix(close))
}
