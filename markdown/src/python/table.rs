//! Tables as Python-Markdown reads them: one starts a chunk, and a `|` in a code span does not end a cell.

use pulldown_cmark::Alignment;

use super::Parser;
use crate::syntax::content::Content;
use crate::syntax::{Line, near};
use crate::tree::{Kind, NodeId};

impl<'a> Parser<'a, '_> {
    pub(super) fn table(&mut self, parent: NodeId, lines: &[Line<'a>]) -> Option<usize> {
        let [header, separator, body @ ..] = lines else { return None };
        if !separator.text.bytes().all(|byte| matches!(byte, b'|' | b':' | b'-' | b' ' | b'\t')) {
            return None;
        }
        let bordered = has_border(header);
        let alignments: Vec<Alignment> = cells(*separator, bordered).iter().map(alignment).collect();
        let is_table = alignments.len() > 1 || (bordered && lines.iter().all(has_border));
        if !is_table || cells(*header, bordered).len() != alignments.len() {
            return None;
        }
        let body = &body[..body.iter().take_while(|&&line| self.fence(line).is_none()).count()];
        let table = self.tree.append(parent, Kind::Table);
        for &line in std::iter::once(header).chain(body) {
            let row = self.tree.append(table, Kind::Row);
            let mut cells = cells(line, bordered).into_iter();
            let is_filled = self.tree.may_copy(alignments.len().saturating_sub(cells.len()) * size_of::<Kind>());
            for &alignment in alignments.iter().take(if is_filled { usize::MAX } else { cells.len() }) {
                let content = cells.next().map_or(Content::Lines(Vec::new()), Content::line);
                self.tree.append(row, Kind::Cell { content, alignment });
            }
        }
        Some(2 + body.len())
    }
}

fn has_border(line: &Line) -> bool {
    let text = line.trim().text;
    text.starts_with('|') || ends_with_border(text)
}

fn ends_with_border(text: &str) -> bool {
    text.strip_suffix('|').is_some_and(|rest| (rest.len() - rest.trim_end_matches('\\').len()) % 2 == 0)
}

fn alignment(cell: &Line) -> Alignment {
    match (cell.trim().text.starts_with(':'), cell.trim().text.ends_with(':')) {
        (true, true) => Alignment::Center,
        (true, false) => Alignment::Left,
        (false, true) => Alignment::Right,
        (false, false) => Alignment::None,
    }
}

fn cells(line: Line<'_>, bordered: bool) -> Vec<Line<'_>> {
    let mut row = line.trim();
    if bordered {
        row = row.skip(usize::from(row.text.starts_with('|')));
        row = row.slice(0..row.text.len() - usize::from(ends_with_border(row.text)));
    }
    let (mut cells, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(byte) = row.text.as_bytes().get(at) {
        match byte {
            b'\\' => at += 2,
            b'`' => at += code_span_length(&row.text[at..]),
            b'|' => {
                cells.push(row.slice(start..at));
                at += 1;
                start = at;
            }
            _ => at += 1,
        }
    }
    cells.push(row.skip(start));
    cells
}

/// The length of the code span that starts here, or of its backticks if it is not closed.
fn code_span_length(text: &str) -> usize {
    let ticks = |from: usize| text[from..].bytes().take_while(|&byte| byte == b'`').count();
    let opening = ticks(0);
    let mut at = opening;
    while let Some(offset) = near(text).get(at..).and_then(|rest| rest.find('`')) {
        let closing = ticks(at + offset);
        at += offset + closing;
        if closing == opening {
            return at;
        }
    }
    opening
}
