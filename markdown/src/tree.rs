//! The blocks of a page, as either dialect's parser finds them. Offsets are into the text that was parsed.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::Alignment;

use crate::syntax::Line;
use crate::syntax::attributes::Attributes;
use crate::syntax::callout::Callout;
use crate::syntax::content::Content;
use crate::syntax::html::{ClosedElements, Tag};
use crate::{Options, ProblemKind};

/// How deep blocks may nest. A list and its item are two levels.
pub const MAX_DEPTH: usize = 64;

/// How much a page may copy of its own link addresses, abbreviations and empty cells.
pub const MAX_COPIED_BYTES: usize = 16 << 20;

pub type NodeId = usize;
pub const ROOT: NodeId = 0;

pub struct Tree<'a> {
    pub source: &'a str,
    pub options: &'a Options,
    nodes: Vec<Node<'a>>,
    /// The URL and title for each link label, in lower case.
    pub references: HashMap<String, (String, String)>,
    pub abbreviations: HashMap<&'a str, &'a str>,
    /// The footnotes in the order of their definitions, and the place of each label in that order.
    pub footnotes: Vec<(String, NodeId)>,
    pub footnote_numbers: HashMap<String, usize>,
    pub problems: Vec<(ProblemKind, String, Range<usize>)>,
    too_deep: bool,
    copied: Cell<usize>,
    closed: OnceCell<ClosedElements>,
}

pub struct Node<'a> {
    pub kind: Kind<'a>,
    pub children: Vec<NodeId>,
    pub depth: usize,
}

pub enum Kind<'a> {
    /// Its children, with no element around them.
    Group,
    Element {
        name: String,
        attributes: Attributes,
    },
    /// A paragraph; a tight one, as in a compact list, has no `<p>`.
    Paragraph {
        content: Content<'a>,
        tight: bool,
    },
    Heading {
        level: u8,
        content: Content<'a>,
        range: Range<usize>,
    },
    Code(Code<'a>),
    Html(Vec<Line<'a>>),
    Math(Vec<Line<'a>>),
    Rule,
    Quote,
    List {
        start: Option<u64>,
    },
    Item,
    Definitions,
    Term(Content<'a>),
    Definition,
    Table,
    Row,
    Cell {
        content: Content<'a>,
        alignment: Alignment,
    },
    Callout(Callout<'a>),
    /// A run of callouts that are tabs.
    Tabs,
    Footnote,
}

#[derive(Clone, Default)]
pub struct Code<'a> {
    /// What follows the opening fence.
    pub info: &'a str,
    pub opening: Range<usize>,
    pub text: String,
    pub lines: Vec<Range<usize>>,
}

impl<'a> Tree<'a> {
    pub fn empty(source: &'a str, options: &'a Options) -> Self {
        Self {
            source,
            options,
            nodes: vec![Node { kind: Kind::Group, children: Vec::new(), depth: 0 }],
            references: HashMap::new(),
            abbreviations: HashMap::new(),
            footnotes: Vec::new(),
            footnote_numbers: HashMap::new(),
            problems: Vec::new(),
            too_deep: false,
            copied: Cell::new(0),
            closed: OnceCell::new(),
        }
    }

    /// Whether a tag is only a word in angle brackets, such as `<username>`.
    pub fn is_placeholder(&self, tag: &Tag) -> bool {
        self.closed.get_or_init(|| ClosedElements::new(self.source)).is_placeholder(tag)
    }

    /// Counts bytes that the page asks for without holding them, and tells whether it may have them.
    pub fn may_copy(&self, bytes: usize) -> bool {
        self.copied.set(self.copied.get().saturating_add(bytes));
        self.copied.get() <= MAX_COPIED_BYTES
    }

    pub fn nodes(&self) -> &[Node<'a>] {
        &self.nodes
    }

    pub fn append(&mut self, parent: NodeId, kind: Kind<'a>) -> NodeId {
        let id = self.nodes.len();
        self.nodes.push(Node { kind, children: Vec::new(), depth: self[parent].depth + 1 });
        self[parent].children.push(id);
        id
    }

    /// Appends a callout. A tab joins the tabs before it.
    pub fn append_callout(&mut self, mut parent: NodeId, callout: Callout<'a>) -> NodeId {
        if let Callout::Tab { new_set, .. } = callout {
            let open = self.last_child_if(parent, |kind| !new_set && matches!(kind, Kind::Tabs));
            parent = open.unwrap_or_else(|| self.append(parent, Kind::Tabs));
        }
        self.append(parent, Kind::Callout(callout))
    }

    /// Appends a footnote. The later of two with one label wins.
    pub fn append_footnote(&mut self, parent: NodeId, label: &str) -> NodeId {
        let id = self.append(parent, Kind::Footnote);
        match self.footnote_numbers.get(label) {
            Some(&number) => self.footnotes[number].1 = id,
            None => {
                self.footnote_numbers.insert(label.to_owned(), self.footnotes.len());
                self.footnotes.push((label.to_owned(), id));
            }
        }
        id
    }

    pub fn last_child(&self, parent: NodeId) -> Option<NodeId> {
        self[parent].children.last().copied()
    }

    pub fn last_child_if(&self, parent: NodeId, test: impl Fn(&Kind) -> bool) -> Option<NodeId> {
        self.last_child(parent).filter(|&child| test(&self[child].kind))
    }

    /// Whether a node is too deep to take more containers. The first such place is reported.
    pub fn is_full(&mut self, node: NodeId, at: usize) -> bool {
        let full = self[node].depth >= MAX_DEPTH;
        if full && !std::mem::replace(&mut self.too_deep, true) {
            self.problems.push((ProblemKind::Limit, format!("blocks are nested more than {MAX_DEPTH} deep"), at..at));
        }
        full
    }
}

impl<'a> std::ops::Index<NodeId> for Tree<'a> {
    type Output = Node<'a>;

    fn index(&self, id: NodeId) -> &Node<'a> {
        &self.nodes[id]
    }
}

impl std::ops::IndexMut<NodeId> for Tree<'_> {
    fn index_mut(&mut self, id: NodeId) -> &mut Self::Output {
        &mut self.nodes[id]
    }
}

impl<'a> Kind<'a> {
    pub fn content(&self) -> Option<&Content<'a>> {
        match self {
            Self::Paragraph { content, .. }
            | Self::Heading { content, .. }
            | Self::Term(content)
            | Self::Cell { content, .. } => Some(content),
            Self::Callout(callout) => callout.title(),
            _ => None,
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List { .. } | Self::Definitions)
    }

    pub fn is_item(&self) -> bool {
        matches!(self, Self::Item | Self::Definition)
    }
}

impl Code<'_> {
    pub fn push(&mut self, line: Line) {
        self.text.push_str(line.text);
        self.text.push('\n');
        self.lines.push(line.range());
    }
}
