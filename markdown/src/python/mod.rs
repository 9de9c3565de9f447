//! Python-Markdown's blocks, which MkDocs sites are written for.
//!
//! Its rules are not a variant of CommonMark's, so they have a parser of their own. Fences are taken out first, then
//! HTML blocks. The rest is cut at blank lines, and each chunk goes to the first rule that wants it.

mod blocks;
mod definitions;
mod fences;
mod html;
mod lists;
mod slashed;
mod table;

use std::collections::HashMap;

use crate::Extension;
use crate::syntax::Line;
use crate::syntax::content::Content;
use crate::tree::{Code, Kind, NodeId, ROOT, Tree};

pub fn parse(tree: &mut Tree) {
    let (mut lines, mut fences) = fences::extract(tree);
    if tree.options.has(Extension::Blocks) {
        lines = slashed::extract(lines, &mut fences);
    }
    let last_comment_end = memchr::memmem::find_iter(tree.source.as_bytes(), b"-->").last().unwrap_or(0);
    html::parse(&mut Parser { tree, fences, state: State::Top, last_comment_end, captions: [0; 2] }, ROOT, &lines);
}

struct Parser<'a, 't> {
    tree: &'t mut Tree<'a>,
    /// Each fenced block, by the end of its opening line. That line stands for the whole block.
    fences: HashMap<usize, Fence<'a>>,
    state: State,
    last_comment_end: usize,
    /// How many figures and tables have been numbered.
    captions: [usize; 2],
}

struct Fence<'a> {
    inside: Fenced<'a>,
    closing: Line<'a>,
}

enum Fenced<'a> {
    Code(Code<'a>),
    Block(slashed::Block<'a>),
}

/// What the chunk being read is part of, where the rules depend on it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Top,
    TightItem,
    LooseItem,
    /// An indented chunk that continues an item. What indentation it has left means code.
    Continuation,
}

impl<'a> Parser<'a, '_> {
    /// Reads lines that may hold blank ones.
    fn chunks(&mut self, parent: NodeId, lines: &[Line<'a>]) {
        for chunk in lines.split(|line| line.is_blank()).filter(|chunk| !chunk.is_empty()) {
            self.chunk(parent, chunk);
        }
    }

    fn chunks_in(&mut self, state: State, parent: NodeId, lines: &[Line<'a>]) {
        let outer = std::mem::replace(&mut self.state, state);
        self.chunks(parent, lines);
        self.state = outer;
    }

    /// Appends text, which a fence interrupts.
    fn paragraph(&mut self, parent: NodeId, mut lines: &[Line<'a>], tight: bool) {
        while let Some(&first) = lines.first() {
            let length = self.text_length(lines);
            if length > 0 {
                self.tree.append(parent, Kind::Paragraph { content: Content::Lines(lines[..length].to_vec()), tight });
            }
            let length = if length > 0 { length } else { self.fenced(parent, &[first]) };
            lines = &lines[length..];
        }
    }

    /// How many lines come before the first fence that is not commented out.
    fn text_length(&self, lines: &[Line]) -> usize {
        /// A bound keeps a page of unclosed comments linear.
        const MAX_COMMENT_LINES: usize = 100;
        let mut start = 0;
        loop {
            let fence = start + lines[start..].iter().take_while(|&&line| self.fence(line).is_none()).count();
            let marks = lines[start..fence].iter().rev().map(|line| (line.text.rfind("<!--"), line.text.rfind("-->")));
            let is_open =
                || marks.into_iter().find(|&marks| marks != (None, None)).is_some_and(|(open, close)| open > close);
            let closing = lines[fence..].iter().take(MAX_COMMENT_LINES).position(|line| line.text.contains("-->"));
            match closing.filter(|_| is_open()) {
                Some(offset) => start = fence + offset.max(1),
                None => return fence,
            }
        }
    }

    /// Appends the fenced block that the first line stands for.
    fn fenced(&mut self, parent: NodeId, lines: &[Line<'a>]) -> usize {
        match self.fences.remove(&lines[0].end()).map(|fence| fence.inside) {
            Some(Fenced::Code(code)) => drop(self.tree.append(parent, Kind::Code(code))),
            Some(Fenced::Block(block)) if !self.tree.is_full(parent, lines[0].at) => self.slashed(parent, &block),
            _ => {}
        }
        1
    }

    fn fence(&self, line: Line) -> Option<&Fence<'a>> {
        matches!(line.unquoted().text.as_bytes(), [b'`' | b'~' | b'/', ..])
            .then(|| self.fences.get(&line.end()))
            .flatten()
    }
}

/// The leading lines that are indented by `columns`, without that indentation.
fn indented<'a>(lines: &[Line<'a>], columns: usize) -> Vec<Line<'a>> {
    lines.iter().take_while(|line| line.indent() >= columns).map(|line| line.dedent(columns)).collect()
}

/// All the lines, with `columns` of indentation taken from those that have as much.
fn loosely_dedented<'a>(lines: &[Line<'a>], columns: usize) -> Vec<Line<'a>> {
    lines.iter().map(|&line| if line.indent() >= columns { line.dedent(columns) } else { line }).collect()
}
