//! Markdown for clusterbook: CommonMark and the syntax of Material for MkDocs, mapped to its source.
//!
//! ```
//! use clusterbook_markdown::{Options, Text, render};
//!
//! let page = "# Jobs\n\n!!! tip\n    See [queues](queues.md).\n";
//! let document = render(&Text::new(page, 0), &Options::default(), &mut ());
//! assert_eq!(document.headings[0].id, "jobs");
//! assert_eq!(&page[document.links[0].span.range()], "queues.md");
//! ```
//!
//! A page passes through these steps, each of which keeps the way back to the author's bytes:
//! [`shield`] and the caller's template engine, snippets, a block parser for the [`Dialect`], inline syntax, HTML.
//! The crate does no I/O: files and URLs are the business of [`Hooks`].

mod commonmark;
mod document;
mod highlight;
mod inline;
mod literal;
mod options;
mod parse;
mod python;
mod render;
mod slug;
mod snippets;
mod syntax;
mod template;
mod text;
mod tree;

pub use document::{
    CodeBlock, Document, Fragment, Heading, Hooks, Included, Landmark, Link, LinkKind, Problem, ProblemKind, Section,
};
pub use highlight::highlight;
pub use options::{Dialect, Extension, Options, Slugs};
pub use slug::slug;
pub use snippets::{MAX_INCLUDE_DEPTH, MAX_INCLUDED_BYTES, MAX_INCLUDES, include_limits};
pub use syntax::html::{escape, plain_text};
pub use template::{Template, literal, shield, without_opt_ins};
pub use text::{Span, Text};

/// The tags and character references in an author's own HTML.
pub mod html {
    pub use crate::syntax::html::{Attribute, Tag, unescape};
}

/// Renders a page. It never fails: what is wrong is in [`Document::problems`].
pub fn render(text: &Text, options: &Options, hooks: &mut dyn Hooks) -> Document {
    let mut problems = Vec::new();
    let included = snippets::expand(text, options, hooks, &mut problems);
    let text = included.as_ref().unwrap_or(text);
    let tree = parse::blocks(text.as_str(), options);
    let mut document = render::document(text, &tree, options, hooks);
    document.problems.splice(..0, problems);
    document.with_snippets = included.as_ref().map(|text| text.as_str().to_owned());
    document
}
