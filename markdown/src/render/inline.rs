//! Text, links, images and code spans.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use super::Writer;
use crate::inline::symbols;
use crate::syntax::attributes::Attributes;
use crate::syntax::content::Token;
use crate::syntax::html::{Tag, is_block};
use crate::tree::Tree;
use crate::{Extension, Fragment, Link, LinkKind};

/// Terms and their meanings by their first word, longest first.
pub struct Abbreviations<'a>(HashMap<&'a str, Vec<(&'a str, &'a str)>>);

impl<'a> Abbreviations<'a> {
    pub fn new(tree: &Tree<'a>) -> Self {
        let mut by_word: HashMap<_, Vec<_>> = HashMap::new();
        for (&term, &meaning) in tree.abbreviations.iter().filter(|(_, meaning)| !meaning.is_empty()) {
            by_word.entry(term.split(is_boundary).next().unwrap_or(term)).or_default().push((term, meaning));
        }
        by_word.values_mut().for_each(|terms| terms.sort_by_key(|(term, _)| Reverse(term.len())));
        Self(by_word)
    }

    /// The offset, term and meaning of the first abbreviation in a text.
    fn find(&self, text: &str) -> Option<(usize, &'a str, &'a str)> {
        /// A glossary has few terms that start with the same word.
        const MAX_TRIED: usize = 100;
        if self.0.is_empty() {
            return None;
        }
        let mut next = 0;
        text.split_inclusive(is_boundary).find_map(|word| {
            let at = next;
            next += word.len();
            let ends_word = |rest: &str| rest.chars().next().is_none_or(is_boundary);
            let mut terms = self.0.get(word.trim_end_matches(is_boundary))?.iter().take(MAX_TRIED);
            let &(term, meaning) = terms.find(|(term, _)| text[at..].strip_prefix(term).is_some_and(ends_word))?;
            Some((at, term, meaning))
        })
    }
}

fn is_boundary(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

impl Writer<'_> {
    pub(super) fn inline(&mut self, tokens: &[Token]) {
        self.blocks += 1;
        let has_words = tokens.iter().any(|token| match token {
            Token::Text(range) => !self.tree.source[range.clone()].trim_start().is_empty(),
            other => matches!(other, Token::Code { .. } | Token::Literal(_)),
        });
        for (index, token) in tokens.iter().enumerate() {
            match token {
                Token::Text(range) => self.prose(range.clone()),
                Token::Literal(text) => self.write(text),
                Token::Code { text, range, attributes } => self.code_span(text, range.clone(), attributes),
                Token::Html(parts) => self.raw_html(parts),
                Token::Open { name: "a", attributes, range } => self.link("a", "href", attributes, range.clone()),
                Token::Open { name: "img", attributes, range } => self.link("img", "src", attributes, range.clone()),
                Token::Open { name, attributes, .. } => self.start_tag(name, attributes),
                Token::Close(name) => self.end_tag(name),
                Token::Footnote(index) => self.footnote_reference(*index),
                Token::Emoji(emoji) => self.write(emoji),
                Token::Icon(name) => {
                    let around = (tokens.get(index.wrapping_sub(1)), tokens.get(index + 1));
                    let fills_link = matches!(around, (Some(Token::Open { name: "a", .. }), Some(Token::Close("a"))));
                    self.icon(name.clone(), fills_link || !has_words);
                }
            }
        }
    }

    /// Whether inline content holds HTML that cannot stand in a paragraph, or nothing but comments.
    pub(super) fn holds_blocks(&self, tokens: &[Token]) -> bool {
        let html = |token: &Token| match token {
            Token::Html(parts) => Some(&self.tree.source[parts[0].start..]),
            _ => None,
        };
        let mut tags = tokens.iter().filter_map(html).filter_map(Tag::parse);
        tags.any(|tag| is_block(tag.name) && !self.tree.is_placeholder(&tag))
            || tokens.iter().all(|token| html(token).is_some_and(|html| html.starts_with("<!--")))
    }

    fn prose(&mut self, range: Range<usize>) {
        let source = self.tree.source;
        if self.options.collect_prose {
            for part in self.text.typed(range.clone()).filter(|part| !source[part.clone()].trim_start().is_empty()) {
                let (text, span) = (source[part.clone()].to_owned(), self.text.span(part));
                self.document.prose.push(Fragment { text, span, block: self.blocks });
            }
        }
        self.name_foreign_syntax(range.clone());
        let text =
            if self.options.has(Extension::SmartSymbols) { symbols(&source[range]) } else { source[range].into() };
        let mut rest = &*text;
        while let Some((at, term, meaning)) = self.abbreviations.find(rest)
            && self.tree.may_copy(meaning.len())
        {
            self.write(&rest[..at]);
            self.start_tag("abbr", &Attributes::with("title", meaning));
            self.write(term);
            self.end_tag("abbr");
            rest = &rest[at + term.len()..];
        }
        self.write(rest);
    }

    fn name_foreign_syntax(&mut self, range: Range<usize>) {
        let name = match self.tree.source.as_bytes()[range.clone()] {
            [b'/', b'/', b'/', b' ', ..] if !self.options.has(Extension::Blocks) => "`///` blocks are",
            [b':', b':', b':', b' ', ..] => "`:::` blocks are",
            _ => return,
        };
        self.unsupported(format!("{name} not supported, and are shown as text"), range.start..range.start + 3);
    }

    fn link(&mut self, name: &str, key: &str, attributes: &Attributes, range: Range<usize>) {
        let mut attributes = attributes.clone();
        let url = attributes.get(key).unwrap_or_default().to_owned();
        let written = &self.tree.source[range.clone()];
        let at_end = written.strip_suffix(')').and_then(|rest| rest.strip_suffix(&url)).map(str::len);
        let typed = at_end.or_else(|| written.rfind(&url)).filter(|_| !url.is_empty());
        let range = typed.map_or(range.clone(), |at| range.start + at..range.start + at + url.len());
        let kind = if name == "a" { LinkKind::Link } else { LinkKind::Image };
        let link = Link { url, kind, raw_html: false, span: self.text.span(range) };
        let url = self.hooks.url(&link);
        attributes.take(key);
        attributes.0.insert(0, (key.to_owned(), url.as_ref().unwrap_or(&link.url).replace(' ', "%20")));
        self.document.links.push(link);
        self.start_tag(name, &attributes);
    }
}
