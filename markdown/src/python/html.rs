//! HTML blocks, which last to their closing tag and hold Markdown only where they say `markdown`.

use std::collections::HashMap;
use std::ops::Range;

use super::Parser;
use crate::Extension;
use crate::syntax::html::{Tag, is_among, is_block};
use crate::syntax::{Line, near};
use crate::tree::{Kind, NodeId};

/// Elements whose Markdown is inline unless they ask for blocks.
pub const INLINE_CONTENT: &str = "address dd dt h1 h2 h3 h4 h5 h6 legend li p summary td th";
const NEVER_MARKDOWN: &str = "canvas math option pre script style textarea";

pub fn parse<'a>(parser: &mut Parser<'a, '_>, parent: NodeId, lines: &[Line<'a>]) {
    let source = parser.tree.source;
    if !lines.iter().any(|line| line.unindented().is_some_and(|line| line.text.starts_with('<'))) {
        return parser.chunks(parent, lines);
    }
    let elements = find_elements(parser, lines);
    Page { source, lines, elements }.region(parser, parent, 0..source.len());
}

/// A block element or a comment.
struct Element<'a> {
    /// None for a comment.
    tag: Option<Tag<'a>>,
    opening: Range<usize>,
    /// Empty, at the end of the opening tag, if nothing closes it.
    closing: Range<usize>,
    starts_line: bool,
}

/// Every block element in order, each matched with its closing tag in one pass.
fn find_elements<'a>(parser: &Parser<'a, '_>, lines: &[Line<'a>]) -> Vec<Element<'a>> {
    let &Parser { ref tree, last_comment_end, .. } = parser;
    let source = tree.source;
    let mut elements: Vec<Element> = Vec::new();
    let mut open: HashMap<String, Vec<usize>> = HashMap::new();
    let mut read = 0;
    for line in lines {
        let first = line.unindented().map(|line| line.at);
        for at in memchr::memchr_iter(b'<', line.text.as_bytes()).map(|offset| line.at + offset) {
            let (rest, starts_line) = (&source[at..], first == Some(at));
            if at < read {
                continue;
            } else if starts_line && rest.starts_with("<!--") && at < last_comment_end {
                read = at + rest.find("-->").map_or(0, |end| end + 3);
                elements.push(Element { tag: None, opening: at..read, closing: read..read, starts_line });
            } else if let Some(tag) = Tag::parse(rest).filter(|tag| is_block(tag.name) && !tree.is_placeholder(tag)) {
                read = at + tag.text.len();
                let same_name = open.entry(tag.name.to_ascii_lowercase()).or_default();
                if !tag.closing {
                    same_name.extend((!tag.is_void()).then_some(elements.len()));
                    elements.push(Element { tag: Some(tag), opening: at..read, closing: read..read, starts_line });
                } else if let Some(index) = same_name.pop() {
                    elements[index].closing = at..read;
                }
            }
        }
    }
    elements
}

struct Page<'a, 'l> {
    source: &'a str,
    lines: &'l [Line<'a>],
    elements: Vec<Element<'a>>,
}

impl<'a> Page<'a, '_> {
    /// Reads a stretch of Markdown with the HTML blocks in it.
    fn region(&self, parser: &mut Parser<'a, '_>, parent: NodeId, range: Range<usize>) {
        let mut read = range.start;
        let mut next = self.elements.partition_point(|element| element.opening.start < read);
        while let Some(element) = self.elements.get(next).filter(|element| element.opening.start < range.end) {
            next += 1;
            let start = element.opening.start;
            let follows_html = || {
                let gap = &self.source[read..start];
                read > 0
                    && gap.len() == near(gap).len()
                    && gap.trim_ascii_start().is_empty()
                    && (read == range.start || !gap.contains('\n'))
            };
            if element.closing.end > range.end || !(element.starts_line || follows_html()) {
                continue;
            }
            self.markdown(parser, parent, read..start);
            self.element(parser, parent, element);
            read = element.closing.end;
            next = self.elements.partition_point(|element| element.opening.start < read);
        }
        self.markdown(parser, parent, read..range.end);
    }

    fn markdown(&self, parser: &mut Parser<'a, '_>, parent: NodeId, range: Range<usize>) {
        parser.chunks(parent, &self.lines_in(range));
    }

    fn element(&self, parser: &mut Parser<'a, '_>, parent: NodeId, element: &Element<'a>) {
        let whole = element.opening.start..element.closing.end;
        let Some(tag) = &element.tag else {
            parser.tree.append(parent, Kind::Html(vec![Line::of(self.source, whole)]));
            return;
        };
        let mode = tag.attribute("markdown").filter(|&mode| {
            parser.tree.options.has(Extension::MarkdownInHtml) && mode != "0" && !is_among(tag.name, NEVER_MARKDOWN)
        });
        let Some(mode) = mode.filter(|_| !parser.tree.is_full(parent, whole.start)) else {
            return self.raw(parser, parent, whole);
        };
        let inside = element.opening.end..element.closing.start;
        self.raw(parser, parent, element.opening.clone());
        let group = parser.tree.append(parent, Kind::Group);
        if mode == "span" || (mode != "block" && is_among(tag.name, INLINE_CONTENT)) {
            let mut lines = self.lines_in(inside);
            lines.retain(|line| !line.is_blank());
            parser.paragraph(group, &lines, true);
        } else {
            self.region(parser, group, inside);
        }
        self.raw(parser, parent, element.closing.clone());
    }

    /// HTML as it is, but for the fences in it.
    fn raw(&self, parser: &mut Parser<'a, '_>, parent: NodeId, range: Range<usize>) {
        let lines = self.lines_in(range);
        let mut rest = lines.as_slice();
        while !rest.is_empty() {
            let (html, after) = rest.split_at(rest.iter().take_while(|&&line| parser.fence(line).is_none()).count());
            parser.tree.append(parent, Kind::Html(html.to_vec()));
            let (fence, after) = after.split_at(after.len().min(1));
            parser.paragraph(parent, fence, false);
            rest = after;
        }
    }

    /// The lines in a range, with the first and last cut to it.
    fn lines_in(&self, range: Range<usize>) -> Vec<Line<'a>> {
        let first = self.lines.partition_point(|line| line.end() < range.start);
        let overlapping = self.lines[first..].iter().take_while(|line| line.at < range.end);
        overlapping.map(|line| Line::of(self.source, line.at.max(range.start)..line.end().min(range.end))).collect()
    }
}
