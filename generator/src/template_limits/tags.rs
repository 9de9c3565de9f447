//! Splits a template into its tags and their tokens, as far as Tera and Jinja agree. Errors are left to them.

use std::ops::Range;

/// What opens and closes an expression, a statement and a comment.
pub type Delimiters = [(String, String); 3];

pub struct Tag<'a> {
    pub is_statement: bool,
    /// What stands between the delimiters and their `-` or `+`.
    pub inside: Range<usize>,
    pub tokens: Vec<Token<'a>>,
}

pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub at: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Open,
    Close,
    Other,
}

/// The expressions and statements, in order. One that is never closed runs to the end.
pub fn scan<'a>(text: &'a str, delimiters: &'a Delimiters) -> impl Iterator<Item = Tag<'a>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let opens_here = |at: usize| {
                let matching = (0..3).filter(|&kind| text.as_bytes()[at..].starts_with(delimiters[kind].0.as_bytes()));
                Some((at, matching.max_by_key(|&kind| delimiters[kind].0.len())?))
            };
            let (start, kind) = (at..text.len()).find_map(opens_here)?;
            let (open, close) = &delimiters[kind];
            let start = start + open.len();
            if kind == 2 {
                at = start + text[start..].find(close)? + close.len();
                continue;
            }
            let (tag, end) = tag(text, start, close, kind == 1);
            at = end;
            if tag.is_statement && matches!(&tag.tokens[..], [only] if only.text == "raw") {
                let is_end = |&(found, _): &(usize, &str)| {
                    text[end + found + open.len()..].trim_start_matches(['-', '+']).trim_start().starts_with("endraw")
                };
                at = end + text[end..].match_indices(open.as_str()).find(is_end)?.0;
            }
            return Some(tag);
        }
    })
}

/// The tag whose opening delimiter ends at `start`, and its end.
fn tag<'a>(text: &'a str, start: usize, close: &str, is_statement: bool) -> (Tag<'a>, usize) {
    let start = start + usize::from(text[start..].starts_with(['-', '+']));
    let (mut at, mut tokens, mut braces) = (start, Vec::new(), 0_usize);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if let Some(after) = rest.strip_prefix(['-', '+']).unwrap_or(rest).strip_prefix(close)
            && (braces == 0 || first != '}')
        {
            return (Tag { is_statement, inside: start..at, tokens }, text.len() - after.len());
        }
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let (kind, length) = match first {
            '(' | '[' | '{' => (Kind::Open, 1),
            ')' | ']' | '}' => (Kind::Close, 1),
            '"' | '\'' | '`' => (Kind::Other, string_length(rest, first)),
            _ if is_letter(first) => (Kind::Word, rest.find(|c| !is_letter(c)).unwrap_or(rest.len())),
            _ => (Kind::Other, first.len_utf8()),
        };
        braces = (braces + usize::from(first == '{')).saturating_sub(usize::from(first == '}'));
        if !first.is_whitespace() {
            tokens.push(Token { kind, text: &rest[..length], at });
        }
        at += length;
    }
    // As an expression it is measured, and gets no call.
    (Tag { is_statement: false, inside: start..at, tokens }, at)
}

fn string_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let mut ends = |c: char| {
        let was_escaped = is_escaped;
        is_escaped = c == '\\' && !was_escaped;
        c == quote && !was_escaped
    };
    text[1..].find(&mut ends).map_or(text.len(), |length| length + 2)
}
