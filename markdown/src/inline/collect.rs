//! Turns pulldown-cmark's inline events into tokens that point into the page.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::titled;
use crate::syntax::attributes::Attributes;
use crate::syntax::content::Token;
use crate::{Extension, Options};

pub struct Collector<'a> {
    source: &'a str,
    /// What pulldown-cmark read, which has the same offsets.
    parsed: &'a str,
    options: &'a Options,
    tokens: Vec<Token>,
    text_end: usize,
    /// The token of each image whose description is being read.
    images: Vec<usize>,
}

impl<'a> Collector<'a> {
    pub fn new(source: &'a str, parsed: &'a str, options: &'a Options) -> Self {
        Self { source, parsed, options, tokens: Vec::new(), text_end: 0, images: Vec::new() }
    }

    pub fn takes(event: &Event) -> bool {
        let is_inline = |end| matches!(end, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image);
        match event {
            Event::Start(tag) => is_inline(tag.to_end()),
            Event::End(end) => is_inline(*end),
            Event::Rule | Event::Html(_) => false,
            _ => true,
        }
    }

    pub fn push(&mut self, event: Event, range: Range<usize>) {
        let start = range.start;
        let token = match event {
            Event::Text(text) => return self.text(&text, range),
            Event::SoftBreak if !self.options.has(Extension::HardBreaks) => return self.line_end(start),
            Event::SoftBreak | Event::HardBreak => {
                self.tokens.push(Token::open("br", Attributes::default()));
                return self.line_end(start);
            }
            Event::Code(text) => {
                let typed = &self.source[range.clone()];
                let is_masked = *typed != self.parsed[range.clone()];
                let text = if is_masked { typed.trim_matches('`') } else { &text }.to_owned();
                Token::Code { text, range, attributes: Attributes::default() }
            }
            Event::InlineHtml(_) => Token::Html(vec![range]),
            // It is looked up by its text, as in the other dialect.
            Event::FootnoteReference(_) => return self.typed(range),
            Event::Start(Tag::Emphasis) => Token::open("em", Attributes::default()),
            Event::Start(Tag::Strong) => Token::open("strong", Attributes::default()),
            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                Token::Open { name: "a", attributes: titled("href", format!("{scheme}{dest_url}"), &title), range }
            }
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                self.images.push(self.tokens.len());
                Token::Open { name: "img", attributes: titled("src", dest_url.to_string(), &title), range }
            }
            Event::End(TagEnd::Emphasis) => Token::Close("em"),
            Event::End(TagEnd::Strong) => Token::Close("strong"),
            Event::End(TagEnd::Link) => Token::Close("a"),
            Event::End(TagEnd::Image) => {
                let image = self.images.pop().unwrap_or_default();
                return describe_image(&mut self.tokens, image, self.source);
            }
            _ => return,
        };
        self.tokens.push(token);
    }

    pub fn finish(self) -> Vec<Token> {
        self.tokens
    }

    fn text(&mut self, text: &str, mut range: Range<usize>) {
        let after_backslash = range.start > self.text_end && self.parsed.as_bytes()[range.start - 1] == b'\\';
        self.text_end = range.end;
        if *text != self.parsed[range.clone()] {
            return self.tokens.push(Token::Literal(text.to_owned()));
        }
        if after_backslash && text.starts_with(|c: char| c.is_ascii_punctuation()) {
            self.tokens.push(Token::Literal(text[..1].to_owned()));
            range.start += 1;
        }
        self.typed(range);
    }

    fn line_end(&mut self, from: usize) {
        if let Some(offset) = self.source[from..].find('\n') {
            self.typed(from + offset..from + offset + 1);
        }
    }

    fn typed(&mut self, range: Range<usize>) {
        match self.tokens.last_mut() {
            Some(Token::Text(last)) if last.end == range.start => last.end = range.end,
            _ if range.is_empty() => {}
            _ => self.tokens.push(Token::Text(range)),
        }
    }
}

/// Turns the tokens after an image into its `alt`.
fn describe_image(tokens: &mut Vec<Token>, image: usize, source: &str) {
    let mut alt = String::new();
    for token in tokens.drain(image + 1..) {
        match token {
            Token::Text(range) => alt.push_str(&source[range]),
            Token::Literal(text) | Token::Code { text, .. } => alt.push_str(&text),
            _ => {}
        }
    }
    if let Some(Token::Open { attributes, .. }) = tokens.get_mut(image) {
        attributes.set("alt", &alt);
    }
}
