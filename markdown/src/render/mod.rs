//! Writes a tree as HTML, with Material's class names, and notes what it holds on the way.

mod anchors;
mod blocks;
mod code;
mod icons;
mod ignored;
mod inline;
mod raw;

use std::collections::HashSet;
use std::ops::Range;

use crate::syntax::attributes::Attributes;
use crate::syntax::html::escape_into;
use crate::tree::{MAX_COPIED_BYTES, ROOT, Tree};
use crate::{Document, Hooks, Options, Problem, ProblemKind, Section, Text};

pub fn document(text: &Text, tree: &Tree, options: &Options, hooks: &mut dyn Hooks) -> Document {
    let mut writer = Writer {
        text,
        tree,
        options,
        hooks,
        document: Document::default(),
        html: String::with_capacity(tree.source.len() * 2),
        plain: String::new(),
        anchors: anchors::Anchors::new(tree),
        abbreviations: inline::Abbreviations::new(tree),
        unsupported: HashSet::new(),
        open_divs: 0,
        tab_sets: 0,
        blocks: 0,
    };
    for (kind, message, range) in &tree.problems {
        writer.report(*kind, message.clone(), range.clone());
    }
    writer.children(ROOT);
    writer.html.push_str(&"</div>".repeat(writer.open_divs));
    writer.footnotes();
    writer.end_section();
    if !tree.may_copy(0) {
        let message =
            format!("a page may repeat {} MiB of addresses, abbreviations and empty cells", MAX_COPIED_BYTES >> 20);
        writer.report(ProblemKind::Limit, message, 0..0);
    }
    writer.finish()
}

struct Writer<'a> {
    text: &'a Text,
    tree: &'a Tree<'a>,
    options: &'a Options,
    hooks: &'a mut dyn Hooks,
    document: Document,
    html: String,
    /// The text of the section so far.
    plain: String,
    anchors: anchors::Anchors,
    abbreviations: inline::Abbreviations<'a>,
    unsupported: HashSet<String>,
    /// How many of the author's own `<div>` are open. One too many or too few would break the layout around the page.
    open_divs: usize,
    tab_sets: usize,
    blocks: usize,
}

impl Writer<'_> {
    fn report(&mut self, kind: ProblemKind, message: String, range: Range<usize>) {
        self.document.problems.push(Problem { kind, message, span: self.text.span(range) });
    }

    /// Names syntax that is left as text, the first time that the page uses it.
    fn unsupported(&mut self, message: String, range: Range<usize>) {
        if self.unsupported.insert(message.clone()) {
            self.report(ProblemKind::Unsupported, message, range);
        }
    }

    fn start_tag(&mut self, name: &str, attributes: &Attributes) {
        if let Some(id) = attributes.get("id") {
            self.document.ids.push(id.to_owned());
        }
        self.name_ignored(attributes);
        self.html.extend(["<", name]);
        attributes.write(&mut self.html);
        self.html.push('>');
    }

    fn end_tag(&mut self, name: &str) {
        self.html.extend(["</", name, ">"]);
    }

    /// Writes text that a reader sees.
    fn write(&mut self, text: &str) {
        escape_into(&mut self.html, text);
        self.plain.push_str(text);
    }

    /// Keeps the words of two blocks apart in the plain text.
    fn break_words(&mut self) {
        if !self.plain.is_empty() && !self.plain.ends_with('\n') {
            self.plain.push('\n');
        }
    }

    fn end_section(&mut self) {
        let heading = self.document.headings.len().checked_sub(1);
        let text = self.plain.trim().to_owned();
        self.plain.clear();
        if heading.is_some() || !text.is_empty() {
            self.document.sections.push(Section { heading, text });
        }
    }
}
