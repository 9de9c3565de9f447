//! Headings, the ids of tabs, the `[TOC]` marker and footnotes.
//!
//! A heading's id must differ from those that the author sets further down, so ids are filled in last.

use std::borrow::Cow;
use std::ops::Range;

use super::Writer;
use crate::inline::{self, symbols};
use crate::slug::{UniqueIds, slug};
use crate::syntax::attributes::Attributes;
use crate::syntax::content::{Content, Token};
use crate::syntax::html::{escape, escape_into};
use crate::syntax::near;
use crate::tree::{Kind, Tree};
use crate::{Document, Extension, Heading};

pub struct Anchors {
    /// What is still to be written, at which offset in the HTML.
    gaps: Vec<(usize, Gap)>,
    /// The headings that have a slug, which is yet to be made unique.
    slugged: Vec<usize>,
    /// The id that each tab would like, after that of a heading if it has one.
    tabs: Vec<(Option<usize>, String)>,
    /// The ids in raw HTML, which Python-Markdown does not avoid.
    pub raw_ids: Vec<String>,
    references_to_footnotes: Vec<usize>,
    has_contents: bool,
}

enum Gap {
    HeadingId(usize),
    TabId(usize),
    Contents,
}

impl Anchors {
    pub fn new(tree: &Tree) -> Self {
        let references_to_footnotes = vec![0; tree.footnotes.len()];
        Self {
            gaps: Vec::new(),
            slugged: Vec::new(),
            tabs: Vec::new(),
            raw_ids: Vec::new(),
            references_to_footnotes,
            has_contents: false,
        }
    }
}

impl Writer<'_> {
    pub(super) fn heading(&mut self, level: u8, content: &Content, range: Range<usize>) {
        self.end_section();
        let index = self.document.headings.len();
        let level = level.saturating_add(self.options.base_heading_level.saturating_sub(1)).min(6);
        let mut tokens = inline::parse(content, self.tree);
        let mut attributes = inline::trailing_attributes(&mut tokens, false, self.tree).unwrap_or_default();
        let label = attributes.take("data-toc-label");
        let own_id = attributes.take("id").filter(|id| !id.is_empty());
        match &own_id {
            Some(id) => self.document.ids.push(id.clone()),
            None => self.anchors.slugged.push(index),
        }

        let name = ["h1", "h2", "h3", "h4", "h5", "h6"][usize::from(level) - 1];
        self.html.extend(["<", name, " id=\""]);
        self.anchors.gaps.push((self.html.len(), Gap::HeadingId(index)));
        self.html.push('"');
        self.name_ignored(&attributes);
        attributes.write(&mut self.html);
        self.html.push('>');
        self.inline(&tokens);
        self.html.push_str("<a class=\"headerlink\" href=\"#");
        self.anchors.gaps.push((self.html.len(), Gap::HeadingId(index)));
        self.html.extend(["\" aria-label=\"Link to this section\"></a></", name, ">\n"]);

        let text = label.unwrap_or_else(|| self.plain.split_whitespace().collect::<Vec<_>>().join(" "));
        let id = own_id.unwrap_or_else(|| {
            let words = if self.options.is_python() { &self.python_words(&tokens) } else { &self.plain };
            slug(words, self.options.slugs, &self.options.slug_separator)
        });
        self.plain.clear();
        self.hooks.landmark(&crate::Landmark::Heading { level, text: &text });
        self.document.headings.push(Heading { level, id, text, span: self.text.span(range) });
    }

    /// The text that Python-Markdown makes an id from, in which `<username>` is a tag like any other.
    fn python_words(&self, tokens: &[Token]) -> String {
        let typed = |text: &str| {
            let text = if self.options.has(Extension::SmartSymbols) { symbols(text) } else { text.into() };
            let has_dashes = self.options.has(Extension::SmartDashes);
            if has_dashes { text.replace("---", "—").replace("--", "–") } else { text.into_owned() }
        };
        let words = tokens.iter().map(|token| match token {
            Token::Text(range) => Cow::Owned(typed(&self.tree.source[range.clone()])),
            Token::Literal(text) | Token::Code { text, .. } => text.into(),
            _ => "".into(),
        });
        words.collect()
    }

    /// Notes a tab, and gives its number for [`tab_id`](Self::tab_id).
    pub(super) fn new_tab(&mut self, label: &[Token], numbered_id: String) -> usize {
        let heading = self.document.headings.len().checked_sub(1).filter(|_| self.options.tab_slugs_follow_headings);
        let named = self.options.tab_slugs.map(|slugs| (heading, slug(&self.python_words(label), slugs, "-")));
        self.anchors.tabs.push(named.unwrap_or((None, numbered_id)));
        self.anchors.tabs.len() - 1
    }

    pub(super) fn tab_id(&mut self, tab: usize) {
        self.anchors.gaps.push((self.html.len(), Gap::TabId(tab)));
    }

    /// Leaves room for a table of contents, unless the page has one.
    pub(super) fn contents(&mut self) {
        if !std::mem::replace(&mut self.anchors.has_contents, true) {
            self.anchors.gaps.push((self.html.len(), Gap::Contents));
        }
    }

    pub(super) fn footnote_reference(&mut self, index: usize) {
        let label = &self.tree.footnotes[index].0;
        self.anchors.references_to_footnotes[index] += 1;
        let id = reference_id(label, self.anchors.references_to_footnotes[index]);
        self.start_tag("sup", &Attributes::with("id", id));
        self.html.push_str(&format!(
            "<a class=\"footnote-ref\" href=\"#fn:{}\">{}</a></sup>",
            escape(label),
            index + 1
        ));
    }

    pub(super) fn footnotes(&mut self) {
        let tree = self.tree;
        if tree.footnotes.is_empty() {
            return;
        }
        self.html.push_str("<div class=\"footnote\">\n<hr>\n<ol>\n");
        for (index, (label, node)) in tree.footnotes.iter().enumerate() {
            self.start_tag("li", &Attributes::with("id", format!("fn:{label}")));
            self.children(*node);
            let in_paragraph = tree.last_child_if(*node, |kind| matches!(kind, Kind::Paragraph { .. })).is_some();
            let end = self.html.strip_suffix("</p>\n").filter(|_| in_paragraph).map_or(self.html.len(), str::len);
            let closing = self.html.split_off(end);
            for count in 1..=self.anchors.references_to_footnotes[index] {
                self.html.push_str(&format!(
                    "&#160;<a class=\"footnote-backref\" href=\"#{}\" aria-label=\"Back to footnote {} in the text\">↩</a>",
                    escape(&reference_id(label, count)),
                    index + 1
                ));
            }
            self.html.extend([&closing, "</li>\n"]);
        }
        self.html.push_str("</ol>\n</div>\n");
    }

    pub(super) fn finish(self) -> Document {
        let Self { mut document, anchors, html, options, .. } = self;
        let avoided = if options.is_python() { &[][..] } else { &anchors.raw_ids };
        let mut ids = UniqueIds::new(document.ids.iter().chain(avoided).cloned());
        for index in anchors.slugged {
            let heading = &mut document.headings[index];
            heading.id = ids.claim(std::mem::take(&mut heading.id));
            document.ids.push(heading.id.clone());
        }
        let first_tab = document.ids.len();
        for (heading, slug) in anchors.tabs {
            let prefix = heading.map(|index| format!("{}-", near(&document.headings[index].id)));
            document.ids.push(ids.claim(prefix.unwrap_or_default() + &slug));
        }
        document.ids.extend(anchors.raw_ids);

        document.html.reserve(html.len() + anchors.gaps.len() * 32);
        let mut copied = 0;
        for (at, gap) in anchors.gaps {
            document.html.push_str(&html[std::mem::replace(&mut copied, at)..at]);
            match gap {
                Gap::HeadingId(index) => escape_into(&mut document.html, &document.headings[index].id),
                Gap::TabId(index) => escape_into(&mut document.html, &document.ids[first_tab + index]),
                Gap::Contents => {
                    document.html.push_str("<div class=\"toc\">");
                    let listed = document
                        .headings
                        .iter()
                        .filter(|heading| self.options.contents_levels.contains(&heading.level));
                    write_contents(&mut document.html, &listed.collect::<Vec<_>>());
                    document.html.push_str("</div>\n");
                }
            }
        }
        document.html.push_str(&html[copied..]);
        document
    }
}

fn reference_id(label: &str, count: usize) -> String {
    if count == 1 { format!("fnref:{label}") } else { format!("fnref{count}:{label}") }
}

fn write_contents(html: &mut String, mut headings: &[&Heading]) {
    if headings.is_empty() {
        return;
    }
    html.push_str("<ul>");
    while let Some((heading, rest)) = headings.split_first() {
        let (below, after) = rest.split_at(rest.iter().take_while(|next| next.level > heading.level).count());
        html.push_str(&format!("<li><a href=\"#{}\">{}</a>", escape(&heading.id), escape(&heading.text)));
        write_contents(html, below);
        html.push_str("</li>");
        headings = after;
    }
    html.push_str("</ul>");
}
