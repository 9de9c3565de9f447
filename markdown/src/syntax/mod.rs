//! Small pieces of syntax that both dialects share.

pub mod attributes;
pub mod callout;
pub mod content;
pub mod fence;
pub mod html;

use std::ops::Range;

/// What a fence says, and what follows a code span, to opt in to templating.
pub const OPT_IN: &str = "template";
pub const SPAN_OPT_IN: &str = "{template}";

/// How far one piece of inline syntax may reach. A bound keeps a page of unclosed brackets linear.
const REACH: usize = 2048;

/// A line or part of one, without its line feed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Line<'a> {
    pub text: &'a str,
    /// The offset of `text` in the page.
    pub at: usize,
}

pub fn lines(source: &str) -> impl Iterator<Item = Line<'_>> {
    Line { text: source, at: 0 }.split_lines()
}

impl<'a> Line<'a> {
    pub fn of(source: &'a str, range: Range<usize>) -> Self {
        Self { at: range.start, text: &source[range] }
    }

    pub fn split_lines(self) -> impl Iterator<Item = Self> {
        let mut start = 0;
        let unended = (!self.text.is_empty() && !self.text.ends_with('\n')).then_some(self.text.len());
        memchr::memchr_iter(b'\n', self.text.as_bytes())
            .chain(unended)
            .map(move |end| self.slice(std::mem::replace(&mut start, end + 1)..end))
    }

    pub fn end(self) -> usize {
        self.at + self.text.len()
    }

    pub fn range(self) -> Range<usize> {
        self.at..self.end()
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        Self { at: self.at + range.start, text: &self.text[range] }
    }

    pub fn skip(self, bytes: usize) -> Self {
        self.slice(bytes..self.text.len())
    }

    /// The part of this line that `suffix` is.
    pub fn tail(self, suffix: &str) -> Self {
        self.skip(self.text.len() - suffix.len())
    }

    pub fn trim_start(self) -> Self {
        self.tail(self.text.trim_ascii_start())
    }

    pub fn trim(self) -> Self {
        let line = self.trim_start();
        Self { text: line.text.trim_ascii_end(), ..line }
    }

    pub fn is_blank(self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }

    /// The line after its indentation and quote marks.
    pub fn unquoted(self) -> Self {
        self.skip(self.text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count())
    }

    /// The width of the leading white space, with a tab stop every four columns.
    pub fn indent(self) -> usize {
        self.text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).fold(0, advance)
    }

    /// Removes up to `columns` of leading white space.
    pub fn dedent(self, columns: usize) -> Self {
        let (mut column, mut bytes) = (0, 0);
        while column < columns
            && let Some(&byte @ (b' ' | b'\t')) = self.text.as_bytes().get(bytes)
        {
            column = advance(column, byte);
            bytes += 1;
        }
        self.skip(bytes)
    }

    /// The line after at most three spaces, unless it is indented further.
    pub fn unindented(self) -> Option<Self> {
        let line = self.skip(self.text.bytes().take(3).take_while(|&byte| byte == b' ').count());
        (!line.text.starts_with([' ', '\t'])).then_some(line)
    }
}

/// A table that tells at one look whether a byte is among some.
pub const fn byte_set(mut bytes: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [byte, rest @ ..] = bytes {
        table[*byte as usize] = true;
        bytes = rest;
    }
    table
}

/// The column after a character.
pub fn advance(column: usize, byte: u8) -> usize {
    if byte == b'\t' { column + 4 - column % 4 } else { column + 1 }
}

/// Finds an ASCII byte within [`REACH`].
pub fn find_near(text: &str, byte: u8) -> Option<usize> {
    memchr::memchr(byte, &text.as_bytes()[..text.len().min(REACH)])
}

/// As much of a text as is within [`REACH`].
pub fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(REACH)]
}

/// The length of the `-`, `*`, `+` or `1.` that starts a list item.
pub fn list_marker(text: &str) -> Option<usize> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    match text.as_bytes()[digits..] {
        [b'.', b' ' | b'\t', ..] if digits > 0 => Some(digits + 1),
        [b'-' | b'*' | b'+', b' ' | b'\t', ..] if digits == 0 => Some(1),
        _ => None,
    }
}

/// The indentation, quote marks and list markers at the start of a line.
pub fn container_prefix(line: &str) -> &str {
    let mut rest = line.trim_start_matches([' ', '\t', '>']);
    while let Some(length) = list_marker(rest) {
        rest = rest[length..].trim_start_matches([' ', '\t', '>']);
    }
    &line[..line.len() - rest.len()]
}

/// The term and its meaning in `*[HPC]: High-performance computing`.
pub fn abbreviation(line: &str) -> Option<(&str, &str)> {
    let (term, rest) = line.strip_prefix("*[")?.split_once(']')?;
    let meaning = rest.strip_prefix(' ').unwrap_or(rest).strip_prefix(':')?;
    (!term.trim().is_empty()).then(|| (term.trim(), meaning.trim()))
}
