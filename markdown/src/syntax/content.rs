//! Inline content, as lines of the page or as tokens.

use std::ops::Range;

use super::Line;
use super::attributes::Attributes;

/// Inline content: parsed already, or to be parsed once every link reference is known.
pub enum Content<'a> {
    Tokens(Vec<Token>),
    Lines(Vec<Line<'a>>),
}

impl<'a> Content<'a> {
    pub fn line(line: Line<'a>) -> Self {
        Self::Lines(vec![line.trim()])
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Tokens(tokens) => tokens.is_empty(),
            Self::Lines(lines) => lines.iter().all(|line| line.is_blank()),
        }
    }

    pub fn may_hold_code(&self) -> bool {
        match self {
            Self::Tokens(tokens) => tokens.iter().any(|token| matches!(token, Token::Code { .. })),
            Self::Lines(lines) => lines.iter().any(|line| line.text.contains('`')),
        }
    }
}

/// Ranges are in the page.
#[derive(Debug, Clone)]
pub enum Token {
    /// Text as it was typed.
    Text(Range<usize>),
    /// Text that was escaped or made, and so starts no syntax.
    Literal(String),
    Code {
        text: String,
        range: Range<usize>,
        attributes: Attributes,
    },
    Html(Vec<Range<usize>>),
    /// The start of an element. `img` and `br` have no end.
    Open {
        name: &'static str,
        attributes: Attributes,
        range: Range<usize>,
    },
    Close(&'static str),
    /// A reference to the footnote at this index.
    Footnote(usize),
    Emoji(&'static str),
    /// The name of one of Material's icons.
    Icon(Range<usize>),
}

impl Token {
    pub fn open(name: &'static str, attributes: Attributes) -> Self {
        Self::Open { name, attributes, range: 0..0 }
    }
}
