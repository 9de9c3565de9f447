//! Lists as Python-Markdown reads them: they nest by four spaces, and cannot interrupt a paragraph.

use super::{Parser, State, indented, loosely_dedented};
use crate::Extension;
use crate::syntax::content::Content;
use crate::syntax::{Line, list_marker};
use crate::tree::{Kind, NodeId};

struct Marker<'a> {
    number: Option<u64>,
    text: Line<'a>,
}

fn marker(line: Line<'_>) -> Option<Marker<'_>> {
    let line = line.trim_start();
    let length = list_marker(line.text)?;
    let number = (length > 1).then(|| line.text[..length - 1].parse().unwrap_or(1));
    Some(Marker { number, text: line.skip(length).trim_start() })
}

/// What follows the colon in `:   meaning`.
pub fn definition_text(line: Line<'_>) -> Option<Line<'_>> {
    let line = line.unindented().filter(|line| line.text.starts_with(": ") || line.text.starts_with(":\t"))?;
    Some(line.skip(1).dedent(3))
}

impl<'a> Parser<'a, '_> {
    fn list_indent(&self) -> usize {
        if self.tree.options.has(Extension::TwoSpaceLists) { 2 } else { 4 }
    }

    pub(super) fn list(&mut self, parent: NodeId, lines: &[Line<'a>]) -> Option<usize> {
        let step = self.list_indent();
        let number = marker(lines[0]).filter(|_| lines[0].indent() < 4)?.number;
        let sane = self.tree.options.has(Extension::SaneLists);
        let fits = |other: Option<u64>| !sane || other.is_some() == number.is_some();

        // Each part is an item, or a list nested in the item before it.
        let mut parts: Vec<(bool, Vec<Line>)> = Vec::new();
        for &line in lines {
            match (marker(line), line.indent() / step, parts.last_mut()) {
                (Some(marker), _, None) => parts.push((true, vec![marker.text])),
                (Some(marker), 0, _) if fits(marker.number) => parts.push((true, vec![marker.text])),
                (Some(_), 1, Some((true, _))) => parts.push((false, vec![line])),
                (_, _, Some((_, part))) => part.push(line),
                (None, _, None) => return None,
            }
        }

        let earlier = self.tree.last_child_if(parent, |kind| matches!(*kind, Kind::List { start } if fits(start)));
        let list = match earlier {
            Some(list) => list,
            None if matches!(self.tree[parent].kind, Kind::List { .. }) => parent,
            None => self.tree.append(parent, Kind::List { start: number.map(|start| if sane { start } else { 1 }) }),
        };
        let mut state = State::TightItem;
        if let Some(item) = earlier.and_then(|list| self.tree.last_child(list)) {
            self.loosen(item);
            state = State::LooseItem;
        }
        let mut item = list;
        for (is_item, part) in parts {
            if is_item {
                item = self.tree.append(list, Kind::Item);
            }
            self.chunks_in(std::mem::replace(&mut state, State::TightItem), item, &part);
        }
        Some(lines.len())
    }

    /// An indented chunk after a list belongs to the last item at the depth that its indentation says.
    pub(super) fn continue_item(&mut self, parent: NodeId, lines: &[Line<'a>]) -> Option<usize> {
        let step = self.list_indent();
        let wanted = lines[0].indent() / step;
        let in_item = self.tree[parent].kind.is_item();
        let last_list = self.tree.last_child_if(parent, |kind| kind.is_list());
        if wanted == 0 || self.state == State::Continuation || !(in_item || last_list.is_some()) {
            return None;
        }
        let (mut level, mut item) = (usize::from(in_item && self.state == State::TightItem), parent);
        while level < wanted
            && let Some(list) = self.tree.last_child_if(item, |kind| kind.is_list())
            && let Some(last) = self.tree.last_child_if(list, |kind| kind.is_item())
        {
            level += 1;
            item = last;
        }
        if !in_item {
            self.loosen(item);
        }
        self.chunks_in(State::Continuation, item, &loosely_dedented(lines, level * step));
        Some(lines.len())
    }

    /// Gives the text of an item paragraphs, now that a blank line follows it.
    fn loosen(&mut self, item: NodeId) {
        if let Some(&first) = self.tree[item].children.first()
            && let Kind::Paragraph { tight, .. } = &mut self.tree[first].kind
        {
            *tight = false;
        }
    }

    /// Reads terms and the one meaning that starts at line `found`.
    pub(super) fn definition_list(&mut self, parent: NodeId, lines: &[Line<'a>], found: usize) -> Option<usize> {
        let mut terms = lines[..found].to_vec();
        let mut state = State::TightItem;
        if terms.is_empty() {
            let last = self.tree.last_child(parent)?;
            if let Kind::Paragraph { content: Content::Lines(lines), .. } = &mut self.tree[last].kind {
                terms = std::mem::take(lines);
                self.tree[parent].children.pop();
                state = State::LooseItem;
            }
        }
        let after = &lines[found + 1..];
        let is_lazy = after.first().and_then(|line| line.unindented()).is_some_and(|line| !line.text.starts_with(':'));
        let mut meaning = vec![definition_text(lines[found])?];
        if is_lazy {
            // Where another meaning follows, the line before it is its term.
            let next = after.iter().position(|&line| definition_text(line).is_some());
            meaning.extend(&after[..next.map_or(after.len(), |next| next - 1)]);
        } else {
            meaning.extend(indented(after, 4));
        }

        let open = self.tree.last_child_if(parent, |kind| matches!(kind, Kind::Definitions));
        let list = open.unwrap_or_else(|| self.tree.append(parent, Kind::Definitions));
        for term in terms {
            if self.fence(term).is_some() {
                self.fenced(list, &[term]);
            } else {
                self.tree.append(list, Kind::Term(Content::line(term)));
            }
        }
        let node = self.tree.append(list, Kind::Definition);
        self.chunks_in(state, node, &meaning);
        Some(found + meaning.len())
    }
}
