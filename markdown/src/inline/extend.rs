//! Inline syntax that CommonMark lacks, found in the text that either dialect leaves.

use std::ops::Range;

use super::words::{bare_address, bare_link, keys, script, shortcode};
use crate::Extension;
use crate::syntax::SPAN_OPT_IN;
use crate::syntax::attributes::Attributes;
use crate::syntax::content::Token;
use crate::syntax::html::Tag;
use crate::syntax::{Line, byte_set, find_near};
use crate::tree::Tree;

const STARTS_SYNTAX: [bool; 256] = byte_set(b"=~^+:[@.");

pub fn extend(tokens: Vec<Token>, tree: &Tree) -> Vec<Token> {
    use Extension::*;
    let needed = [AttributeLists, BareLinks, Caret, Emoji, Footnotes, Keys, Mark, Strikethrough, Subscript];
    let has_code = || tokens.iter().any(|token| matches!(token, Token::Code { range, .. } if opts_in(tree, range)));
    if !needed.into_iter().any(|extension| tree.options.has(extension)) && !has_code() {
        return tokens;
    }
    let out = Vec::with_capacity(tokens.len());
    let mut extender = Extender { tree, out, open: Vec::new(), openers: Vec::new(), links: 0, element: None };
    tokens.into_iter().for_each(|token| extender.push(token));
    extender.out
}

fn opts_in(tree: &Tree, code: &Range<usize>) -> bool {
    tree.source[code.end..].starts_with(SPAN_OPT_IN)
}

struct Extender<'a> {
    tree: &'a Tree<'a>,
    out: Vec<Token>,
    /// The elements that are open, by their index in `out`.
    open: Vec<usize>,
    /// Delimiters that wait for their other half, each with the index of its token.
    openers: Vec<(&'a str, usize)>,
    links: usize,
    /// The element that has just ended, which an attribute list would belong to.
    element: Option<usize>,
}

impl<'a> Extender<'a> {
    fn has(&self, extension: Extension) -> bool {
        self.tree.options.has(extension)
    }

    fn push(&mut self, token: Token) {
        let (index, ended) = (self.out.len(), self.element.take());
        match token {
            Token::Text(range) => return self.text(Line::of(self.tree.source, range), ended),
            Token::Code { .. } | Token::Icon(_) | Token::Emoji(_) | Token::Open { name: "img" | "br", .. } => {
                self.element = Some(index);
            }
            Token::Open { name, .. } => {
                self.open.push(index);
                self.links += usize::from(name == "a");
            }
            Token::Close(name) => {
                self.element = self.open.pop();
                self.links = self.links.saturating_sub(usize::from(name == "a"));
                self.forget_from(self.element.unwrap_or_default());
            }
            Token::Html(ref parts) => match Tag::parse(&self.tree.source[parts[0].clone()]) {
                Some(tag) if tag.name == "a" && tag.closing => self.links = self.links.saturating_sub(1),
                Some(tag) if tag.name == "a" && !tag.is_void() => self.links += 1,
                _ => {}
            },
            _ => {}
        }
        self.out.push(token);
    }

    /// Drops what waits to be closed from this token on, because an element around it has ended.
    fn forget_from(&mut self, index: usize) {
        self.openers.truncate(self.openers.partition_point(|&(_, opener)| opener < index));
    }

    fn text(&mut self, mut text: Line<'a>, ended: Option<usize>) {
        text = text.skip(self.attribute_list(text.text, ended));
        let mut at = 0;
        while let Some(offset) = text.text.as_bytes()[at..].iter().position(|&byte| STARTS_SYNTAX[usize::from(byte)]) {
            at += offset;
            match self.syntax(text, at) {
                Some(end) => {
                    let ended = self.element.take();
                    text = text.skip(end + self.attribute_list(&text.text[end..], ended));
                    at = 0;
                }
                None => at += 1,
            }
        }
        self.keep(text);
    }

    fn keep(&mut self, text: Line) {
        if !text.text.is_empty() {
            self.out.push(Token::Text(text.range()));
        }
    }

    /// Gives an attribute list at the start of `text` to the element before it, and tells its length.
    fn attribute_list(&mut self, text: &str, element: Option<usize>) -> usize {
        let (enabled, strict) = (self.has(Extension::AttributeLists), !self.tree.options.is_python());
        let Some(token) = element.and_then(|index| self.out.get_mut(index)) else { return 0 };
        if matches!(token, Token::Code { .. }) && text.starts_with(SPAN_OPT_IN) {
            return SPAN_OPT_IN.len();
        }
        let Some((list, length)) = Attributes::parse_braced(text, strict).filter(|_| enabled) else { return 0 };
        if let Token::Code { attributes, .. } | Token::Open { attributes, .. } = token {
            attributes.extend(&list);
        }
        length
    }

    /// Reads the syntax whose special character is at `at`. If there is some, the text up to its end is used up.
    fn syntax(&mut self, text: Line<'a>, at: usize) -> Option<usize> {
        let (before, rest) = text.text.split_at(at);
        let in_word = before.ends_with(char::is_alphanumeric);
        let python = self.tree.options.is_python();
        let (start, end, tokens) = match rest.as_bytes() {
            [b'=', b'=', ..] if self.has(Extension::Mark) => return self.delimiter(text, at, "mark"),
            [b'~', b'~', ..] if self.has(Extension::Strikethrough) => return self.delimiter(text, at, "del"),
            [b'^', b'^', ..] if self.has(Extension::Caret) => return self.delimiter(text, at, "ins"),
            [b'~', ..] if self.has(Extension::Subscript) => script(text, at, "sub")?,
            [b'^', ..] if self.has(Extension::Caret) => script(text, at, "sup")?,
            [b'+', b'+', ..] if self.has(Extension::Keys) && !in_word => keys(text, at)?,
            [b':', b'/', b'/', ..] if self.has(Extension::BareLinks) && self.links == 0 => bare_link(text, at)?,
            [b':', ..] if self.has(Extension::Emoji) && (python || !in_word) => shortcode(text, at)?,
            [b'[', b'^', ..] => {
                let length = find_near(rest, b']')?;
                (at, at + length + 1, vec![Token::Footnote(*self.tree.footnote_numbers.get(&rest[2..length])?)])
            }
            [b'.', ..] if python && self.has(Extension::BareLinks) && self.links == 0 => bare_link(text, at)?,
            [b'@', ..] if python && self.has(Extension::BareLinks) && self.links == 0 => bare_address(text, at)?,
            _ => return None,
        };
        self.keep(text.slice(0..start));
        tokens
            .into_iter()
            .for_each(|token| if let Token::Text(_) = token { self.out.push(token) } else { self.push(token) });
        Some(end)
    }

    /// Keeps a delimiter as text, which its other half may turn into an element.
    fn wait(&mut self, text: Line<'a>, range: Range<usize>) -> usize {
        self.keep(text.slice(0..range.start));
        self.openers.push((&text.text[range.clone()], self.out.len()));
        self.keep(text.slice(range.clone()));
        range.end
    }

    /// The innermost delimiter, if it waits inside the element that is open.
    fn opener(&self) -> Option<(&'a str, usize)> {
        self.openers.last().copied().filter(|(_, index)| self.open.last() < Some(index))
    }

    fn delimiter(&mut self, text: Line<'a>, at: usize, name: &'static str) -> Option<usize> {
        let mark = &text.text[at..at + 2];
        let (before, after) = (&self.tree.source[..text.at + at], &self.tree.source[text.at + at + 2..]);
        if before.ends_with(&mark[..1]) || after.starts_with(&mark[..1]) {
            return None;
        }
        // `a==b` is a comparison.
        let may_touch = |c: char| name == "del" || !c.is_alphanumeric();
        let closes = !before.ends_with(char::is_whitespace) && after.chars().next().is_none_or(may_touch);
        if let Some((_, index)) = self.opener().filter(|&(opener, _)| closes && opener == mark) {
            self.keep(text.slice(0..at));
            self.out[index] = Token::open(name, Attributes::default());
            self.open.push(index);
            self.push(Token::Close(name));
            return Some(at + 2);
        }
        let opens = !after.starts_with(char::is_whitespace) && before.chars().next_back().is_none_or(may_touch);
        opens.then(|| self.wait(text, at..at + 2))
    }
}
