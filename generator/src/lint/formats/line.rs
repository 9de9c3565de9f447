//! A line of text that knows where in the author's file it is.

use std::ops::Range;

use clusterbook_markdown as md;

/// docutils and terminals put a tab stop here. Markdown's is half of it, which matters only to indented code.
const TAB_STOP: usize = 8;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Without its line feed.
    pub text: &'a str,
    /// Where it starts in `whole`.
    pub at: usize,
    pub whole: &'a md::Text,
}

pub fn all(whole: &md::Text) -> Vec<Line<'_>> {
    within(whole, 0..whole.as_str().len())
}

pub fn within(whole: &md::Text, range: Range<usize>) -> Vec<Line<'_>> {
    let mut next = range.start;
    let line = |text| {
        let line = Line { text, at: next, whole };
        next = line.end() + 1;
        line
    };
    whole.as_str()[range].split_terminator('\n').map(line).collect()
}

impl Line<'_> {
    pub fn end(self) -> usize {
        self.at + self.text.len()
    }

    pub fn span(self) -> md::Span {
        self.whole.span(self.at..self.end())
    }

    pub fn is_blank(self) -> bool {
        self.text.trim().is_empty()
    }

    /// The line without its first bytes.
    pub fn skip(self, bytes: usize) -> Self {
        Self { text: &self.text[bytes..], at: self.at + bytes, ..self }
    }

    pub fn trim_start(self) -> Self {
        self.skip(self.text.len() - self.text.trim_start_matches([' ', '\t']).len())
    }

    /// The column at which its text starts.
    pub fn indent(self) -> usize {
        self.columns(TAB_STOP).last().unwrap_or(0)
    }

    pub fn indent_with_tab_stop(self, stop: usize) -> usize {
        self.columns(stop).last().unwrap_or(0)
    }

    pub fn dedent(self, margin: usize) -> Self {
        let before = self.columns(TAB_STOP).take_while(|column| *column < margin).count();
        self.skip((before + usize::from(margin > 0)).min(self.columns(TAB_STOP).count()))
    }

    /// The column after each space or tab at its start.
    fn columns(self, stop: usize) -> impl Iterator<Item = usize> {
        self.text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).scan(0, move |column, byte| {
            *column += if byte == b'\t' { stop - *column % stop } else { 1 };
            Some(*column)
        })
    }

    /// The length of the `- `, `* `, `1. ` or `#. ` that starts it, with the spaces after that.
    pub fn list_marker(self) -> Option<usize> {
        let (marker, rest) = self.text.split_once([' ', '\t'])?;
        let is_number = |number: &str| number == "#" || number.parse::<u16>().is_ok();
        let is_marker = matches!(marker, "-" | "*" | "+") || marker.strip_suffix(['.', ')']).is_some_and(is_number);
        is_marker.then(|| self.text.len() - rest.trim_start_matches(' ').len())
    }
}

/// Part of a text in which `replace` may swap what stands at any of the `signs`: it gives a length and the new text.
pub fn rewritten(
    text: &md::Text,
    range: Range<usize>,
    signs: &[char],
    replace: impl Fn(&str) -> Option<(usize, String)>,
) -> md::Text {
    let (mut new, mut copied) = (md::Text::default(), range.start);
    for (offset, _) in text.as_str()[range.clone()].match_indices(signs) {
        let at = range.start + offset;
        if at >= copied
            && let Some((length, replacement)) = replace(&text.as_str()[at..range.end])
        {
            new.push_from(text, copied..at);
            new.push_generated(&replacement, text.span(at..at + length));
            copied = at + length;
        }
    }
    new.push_from(text, copied..range.end);
    new
}
