//! Turns pulldown-cmark's inline events into tokens that point into the page.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::Token;
use crate::syntax::attributes::Attributes;
use crate::{Extension, Options};

pub struct Collector<'a> {
    source: &'a str,
    /// What pulldown-cmark read.
    parsed: &'a str,
    /// Where each line starts in `parsed`, and its range in `source`. Empty if their offsets are the same.
    lines: &'a [(usize, Range<usize>)],
    options: &'a Options,
    tokens: Vec<Token>,
    text_end: usize,
    /// The token of each image whose description is being read.
    images: Vec<usize>,
}

impl<'a> Collector<'a> {
    pub fn new(source: &'a str, parsed: &'a str, lines: &'a [(usize, Range<usize>)], options: &'a Options) -> Self {
        Self { source, parsed, lines, options, tokens: Vec::new(), text_end: 0, images: Vec::new() }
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

    pub fn push(&mut self, event: Event, parsed: Range<usize>) {
        let start = self.place(parsed.start);
        let range = start..self.place(parsed.end).max(start);
        let token = match event {
            Event::Text(text) => return self.text(&text, parsed, range),
            Event::SoftBreak if !self.options.has(Extension::HardBreaks) => return self.line_end(start),
            Event::HardBreak if self.options.is_python() && self.parsed[parsed.start..].starts_with('\\') => {
                self.tokens.push(Token::Literal("\\".to_owned()));
                return self.line_end(start);
            }
            Event::SoftBreak | Event::HardBreak => {
                self.tokens.push(Token::open("br", Attributes::default()));
                return self.line_end(start);
            }
            Event::Code(text) => {
                let text = if self.options.is_python() { text.trim() } else { &text };
                Token::Code { text: text.to_owned(), range, attributes: Attributes::default() }
            }
            Event::InlineMath(tex) => return self.tokens.extend(math(format!("\\({tex}\\)"))),
            Event::DisplayMath(tex) => return self.tokens.extend(math(format!("\\[{tex}\\]"))),
            Event::InlineHtml(_) => Token::Html(self.parts(parsed, range)),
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

    fn place(&self, offset: usize) -> usize {
        let line = self.lines.partition_point(|(start, _)| *start <= offset).checked_sub(1);
        line.map(|line| &self.lines[line]).map_or(offset, |(start, line)| line.end.min(line.start + offset - start))
    }

    /// The lines of something that may have several, without the quote marks between them.
    fn parts(&self, parsed: Range<usize>, range: Range<usize>) -> Vec<Range<usize>> {
        if self.lines.is_empty() {
            return vec![range];
        }
        let first = self.lines.partition_point(|(start, _)| *start <= parsed.start).saturating_sub(1);
        let lines = self.lines[first..].iter().take_while(|(start, _)| *start < parsed.end);
        lines.map(|(_, line)| line.start.max(range.start)..line.end.min(range.end)).collect()
    }

    fn text(&mut self, text: &str, parsed: Range<usize>, mut range: Range<usize>) {
        let after_backslash = parsed.start > self.text_end && self.parsed.as_bytes()[parsed.start - 1] == b'\\';
        self.text_end = parsed.end;
        if *text != self.parsed[parsed] {
            return self.tokens.push(Token::Literal(text.to_owned()));
        }
        if after_backslash && text.starts_with(|c: char| c.is_ascii_punctuation()) {
            self.tokens.push(Token::Escaped(range.start));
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

pub fn titled(name: &str, url: String, title: &str) -> Attributes {
    let mut attributes = Attributes::with(name, url);
    if !title.is_empty() {
        attributes.set("title", title);
    }
    attributes
}

/// TeX as MathJax and KaTeX expect to find it.
pub fn math(tex: String) -> [Token; 3] {
    [Token::open("span", Attributes::with("class", "arithmatex")), Token::Literal(tex), Token::Close("span")]
}

/// Turns the tokens after an image into its `alt`.
pub fn describe_image(tokens: &mut Vec<Token>, image: usize, source: &str) {
    let mut alt = String::new();
    for token in tokens.drain(image + 1..) {
        match token {
            Token::Text(range) => alt.push_str(&source[range]),
            Token::Escaped(at) => alt.push_str(&source[at..=at]),
            Token::Literal(text) | Token::Code { text, .. } => alt.push_str(&text),
            _ => {}
        }
    }
    if let Some(Token::Open { attributes, .. }) = tokens.get_mut(image) {
        attributes.set("alt", &alt);
    }
}
