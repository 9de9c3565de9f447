//! Tests of the crate through its public interface.
#![allow(clippy::unwrap_used)]

mod any_input;
mod commonmark;
mod faults;
mod python_markdown;
mod snippets;
mod sources;

use clusterbook_markdown::{Dialect, Document, Extension, Options, Text, render};

fn document(page: &str, options: &Options) -> Document {
    render(&Text::new(page, 0), options, &mut ())
}

/// Python-Markdown with the extensions that Material recommends.
fn material() -> Options {
    use Extension::*;
    let mut options = Options::bare(Dialect::Python);
    options.enable(&[Abbreviations, Admonitions, AttributeLists, Caret, DefinitionLists, Details, Emoji, Footnotes]);
    options.enable(&[InlineHighlighting, Keys, Mark, MarkdownInHtml, Math, NestedFences, Snippets, Strikethrough]);
    options.enable(&[Subscript, Tabs, TaskLists]);
    options
}

fn both_dialects() -> [Options; 2] {
    [Options::default(), material()]
}

/// What a reader sees below the headings.
fn visible(document: &Document) -> String {
    document.sections.iter().map(|section| section.text.as_str()).collect::<Vec<_>>().join("\n")
}
