//! What rendering gives back, and what it asks of its caller.

use std::sync::Arc;

use crate::Span;

/// The outside world, as a page sees it.
pub trait Hooks {
    /// The URL to write in place of the author's.
    fn url(&mut self, _link: &Link) -> Option<String> {
        None
    }

    /// The file that a snippet names, or why it cannot be had.
    fn include(&mut self, _path: &str) -> Result<Included, String> {
        Err("there are no files to include".to_owned())
    }

    /// Told of each landmark in the page's order, and so before the code blocks that it leads to.
    fn landmark(&mut self, _landmark: &Landmark) {}

    /// HTML to put under a code block.
    fn code_footer(&mut self, _block: &CodeBlock) -> Option<String> {
        None
    }
}

impl Hooks for () {}

/// What tells a reader what the code that follows is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Landmark<'a> {
    Heading {
        level: u8,
        text: &'a str,
    },
    /// The start of a tab. `set` has the labels of all the tabs that a reader chooses from.
    Tab {
        label: &'a str,
        set: &'a Arc<[String]>,
    },
    /// The start of an admonition or of a folded section.
    Callout {
        title: &'a str,
    },
    /// The end of the last tab or callout that is open.
    End,
    Paragraph(&'a str),
    /// What is inside an HTML comment.
    Comment(&'a str),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Included {
    /// The number that spans in this file will carry.
    pub file: usize,
    pub text: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Document {
    pub html: String,
    /// The Markdown with its snippets in place, if it may have any.
    pub with_snippets: Option<String>,
    pub headings: Vec<Heading>,
    /// Every anchor in the page, those of headings included.
    pub ids: Vec<String>,
    pub links: Vec<Link>,
    pub code_blocks: Vec<CodeBlock>,
    pub code_spans: Vec<Fragment>,
    /// Prose that the author typed: neither code nor the output of a template expression.
    pub prose: Vec<Fragment>,
    pub sections: Vec<Section>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heading {
    pub level: u8,
    pub id: String,
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkKind {
    Link,
    /// An image, or anything else that has a `src`.
    Image,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub url: String,
    pub kind: LinkKind,
    /// Whether the author wrote it as an HTML attribute.
    pub raw_html: bool,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CodeBlock {
    /// In lower case, and empty if there is none.
    pub language: String,
    /// What follows the language. A bare word has an empty value.
    pub attributes: Vec<(String, String)>,
    /// The code, with a line feed after every line.
    pub text: String,
    /// Where each line of `text` is.
    pub lines: Vec<Span>,
    /// The opening fence, or the first line of an indented block.
    pub span: Span,
}

impl CodeBlock {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fragment {
    pub text: String,
    pub span: Span,
    /// The number of the paragraph, heading or table cell that holds it.
    pub block: usize,
}

/// The plain text from one heading to the next, code included.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Section {
    /// An index into [`Document::headings`]; none for what comes before the first heading.
    pub heading: Option<usize>,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProblemKind {
    /// Syntax that is shown as text. Its message is the same on every page, so that a site can report it once.
    Unsupported,
    /// A fence that does not give the code block that its author meant.
    Fence,
    /// A snippet that cannot be included.
    Snippet { required: bool },
    /// More nesting or included text than any real page has.
    Limit,
}

impl ProblemKind {
    pub fn code(self) -> &'static str {
        match self {
            Self::Unsupported => "unsupported-syntax",
            Self::Fence => "fence",
            Self::Snippet { .. } => "snippet",
            Self::Limit => "limit",
        }
    }

    pub fn is_error(self) -> bool {
        matches!(self, Self::Limit | Self::Snippet { required: true })
    }
}
