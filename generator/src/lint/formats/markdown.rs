//! Markdown as any generator writes it.
//!
//! A file does not say whose dialect it is in, and the dialects disagree on what nests in what. So this is no parser of
//! one of them: it goes by lines, and takes a fence for a fence wherever it stands.

use clusterbook_markdown::html::Tag;

use super::directives::{self, Leaf};
use super::line::{self, Line};
use super::markdown_lines::{
    CODE_INDENT, callout, code_opening, fence, indent, is_directive, select, snippet, unquoted,
};
use super::reader::{Opening, Reader};
use super::shortcodes::Shortcode;
use super::{html, rst};
use crate::lint::events::Event;

/// What ends a container.
#[derive(PartialEq, Eq)]
enum Until {
    /// A line that starts left of this column. A list's item is the only container that makes no event.
    Outdent {
        column: usize,
        is_item: bool,
    },
    Fence(char, usize),
    Tag(String),
}

struct Scanner<'a, 'r> {
    reader: &'a mut Reader<'r>,
    open: Vec<Until>,
    has_indented_code: bool,
}

pub fn read(reader: &mut Reader, lines: &[Line]) {
    Scanner { reader, open: Vec::new(), has_indented_code: true }.run(lines);
}

pub fn read_mdx(reader: &mut Reader, lines: &[Line]) {
    Scanner { reader, open: Vec::new(), has_indented_code: false }.run(lines);
}

impl Scanner<'_, '_> {
    fn run(mut self, mut lines: &[Line]) {
        while let Some((&first, after)) = lines.split_first() {
            lines = &after[self.line(first, after).min(after.len())..];
        }
        self.close_from(0);
    }

    /// Reads what starts in a line, and gives how many of the lines after it are used up.
    fn line(&mut self, whole: Line, after: &[Line]) -> usize {
        let (line, quotes) = unquoted(whole, usize::MAX);
        if line.is_blank() {
            self.reader.end_paragraph();
            return 0;
        }
        let mut column = indent(line) + indent(whole) * usize::from(quotes > 0);
        while matches!(self.open.last(), Some(Until::Outdent { column: own, .. }) if column < *own) {
            self.close_from(self.open.len() - 1);
        }
        let following = after.iter().map(|line| unquoted(*line, quotes).0);
        if self.is_indented_code(line, column) {
            let margin = indent(line) - (column - self.margin() - CODE_INDENT).min(indent(line));
            let is_inside =
                |line: &Line| line.is_blank() || indent(*line) >= margin.max(1) && fence(line.text).is_none();
            let code: Vec<Line> = [line].into_iter().chain(following.take_while(is_inside)).collect();
            self.code(Opening::at(line.span(), ""), &code);
            return code.len() - 1;
        }
        let mut line = line.trim_start();
        while let Some(length) = line.list_marker().filter(|_| !line.text.starts_with('#')) {
            (line, column) = (line.skip(length), column + length);
            self.reader.end_paragraph();
            self.open.push(Until::Outdent { column, is_item: true });
        }
        match fence(line.text) {
            Some(fence) => self.fenced(line, fence, following),
            None => self.markup(line, after).unwrap_or_else(|| self.text(line, column, after)),
        }
    }

    /// The column at which the text of the innermost container starts.
    fn margin(&self) -> usize {
        let column = |until: &Until| if let Until::Outdent { column, .. } = until { Some(*column) } else { None };
        self.open.iter().rev().find_map(column).unwrap_or(0)
    }

    fn is_indented_code(&self, line: Line, column: usize) -> bool {
        let line = line.trim_start();
        let is_markup = || {
            fence(line.text).is_some()
                || callout(line.text).is_some()
                || line.list_marker().is_some()
                || Shortcode::parse(line.text).is_some()
        };
        self.has_indented_code
            && column >= self.margin() + CODE_INDENT
            && (!self.reader.is_in_paragraph() || line.text.starts_with("#!"))
            && !matches!(self.open.last(), Some(Until::Tag(_)))
            && !is_markup()
    }

    fn enter(&mut self, event: Event, until: Until) {
        self.reader.push(event);
        self.open.push(until);
    }

    fn close_from(&mut self, depth: usize) {
        for until in self.open.split_off(depth) {
            if !matches!(until, Until::Outdent { is_item: true, .. }) {
                self.reader.push(Event::End);
            }
        }
    }

    /// Reads a fence of code, of a MyST directive (` ```{tab-item} `) or of a container (`:::tip`, `/// tab | A`).
    fn fenced<'l>(
        &mut self,
        line: Line,
        (mark, length, info): (char, usize, &str),
        following: impl Iterator<Item = Line<'l>>,
    ) -> usize {
        let innermost = self.open.iter().rposition(|until| matches!(until, Until::Fence(..)));
        let is_closed =
            |depth: &usize| matches!(self.open[*depth], Until::Fence(own, least) if own == mark && length >= least);
        if let Some(depth) = innermost.filter(|depth| info.is_empty() && is_closed(depth)) {
            self.close_from(depth);
            return 0;
        }
        let closes = |line: &Line| fence(line.text).is_some_and(|it| it.0 == mark && it.1 >= length && it.2.is_empty());
        let body = || following.take_while(|line| !closes(line)).collect::<Vec<_>>();
        let (name, argument) = match info.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            Some((name, argument)) if is_directive(name) => (name, argument.trim()),
            _ if matches!(mark, ':' | '/') || info == "mdx-code-block" => {
                let (name, title) = info.split_once([' ', '[', '|']).unwrap_or((info, ""));
                (if name == "tab" { name } else { "admonition" }, title.trim_start_matches([' ', '|']))
            }
            _ => {
                let body = body();
                self.code(code_opening(line, info), &body);
                return body.len() + 1;
            }
        };
        if name != "eval-rst" && Leaf::named(name).is_none() {
            self.enter(directives::container(name, argument), Until::Fence(mark, length));
            return 0;
        }
        let body = body();
        match Leaf::named(name) {
            Some(leaf) => directives::read(self.reader, leaf, argument, line.span(), &body, read),
            None => rst::read(self.reader, &body),
        }
        body.len() + 1
    }

    /// A block that holds only a snippet shows that file.
    fn code(&mut self, mut opening: Opening, lines: &[Line]) {
        match lines.iter().filter(|line| !line.is_blank()).collect::<Vec<_>>()[..] {
            [only] if let Some(target) = snippet(only.text) => {
                directives::include_code(self.reader, select(target, &mut opening), opening);
            }
            _ => self.reader.code(opening, lines),
        }
    }

    /// Reads a comment or a tag that starts a line.
    fn markup(&mut self, line: Line, after: &[Line]) -> Option<usize> {
        let source = &line.whole.as_str()[..after.last().map_or(line.end(), |last| last.end())];
        let used = |end: usize| Some(after.partition_point(|line| line.at < end));
        let text = line.text.trim_end();
        if text.starts_with("<!--") {
            return used(html::comment(self.reader, source, line.at));
        }
        if let Some(comment) = text.strip_prefix("% ").or_else(|| text.strip_prefix("{/*")?.strip_suffix("*/}")) {
            self.reader.push(Event::Comment(comment.to_owned()));
            return Some(0);
        }
        let pre = text.find("<pre").filter(|at| !text[..*at].contains('`')).map(|offset| line.at + offset);
        if let Some((at, tag)) =
            pre.and_then(|at| Some((at, Tag::parse(&source[at..]).filter(|tag| tag.name == "pre")?)))
        {
            return used(html::pre(self.reader, line.whole, &tag, at..source.len()));
        }
        let tag = Shortcode::parse(text)?;
        match self.open.iter().rposition(|until| matches!(until, Until::Tag(name) if *name == tag.name)) {
            Some(depth) if tag.is_closing => self.close_from(depth),
            _ if tag.is_closing => self.reader.end_paragraph(),
            _ if tag.is_code() => return Some(self.tagged_code(&tag, line, after)),
            _ if text.to_lowercase().contains(&format!("/{}", tag.name)) => self.reader.end_paragraph(),
            _ if tag.is_tab() => self.enter(Event::Tab(tag.label()), Until::Tag(tag.name)),
            _ if tag.name == "tabs" => self.enter(Event::Callout(String::new()), Until::Tag(tag.name)),
            _ if tag.name == "details" => {
                let content = source[line.at..].split_once('>').map_or("", |(_, content)| content);
                self.enter(Event::Callout(html::summary(content)), Until::Tag(tag.name));
            }
            _ => self.reader.end_paragraph(),
        }
        Some(0)
    }

    /// Reads `{{< highlight bash >}}` and its like, or the file that such a tag names.
    fn tagged_code(&mut self, tag: &Shortcode, line: Line, after: &[Line]) -> usize {
        let language = tag.value(&["lang", "language"]);
        let opening =
            Opening::at(line.span(), language.split(' ').next().unwrap_or_default()).with_words(tag.arguments);
        if let Some(file) = opening.get("file").map(str::to_owned) {
            directives::include_code(self.reader, &file, opening);
            return 0;
        }
        let mut tags =
            after.iter().enumerate().filter_map(|(index, line)| Some((index, Shortcode::parse(line.text.trim())?)));
        let next = tags.find(|(_, other)| other.name == tag.name);
        match next.filter(|(_, next)| next.is_closing).map(|(length, _)| &after[..length]) {
            Some(body) if body.iter().all(|line| fence(line.text).is_none()) => {
                self.reader.code(opening, body);
                body.len() + 1
            }
            _ => 0,
        }
    }

    /// Reads a heading, the opening of an admonition or a tab, a snippet, or prose.
    fn text(&mut self, line: Line, column: usize, after: &[Line]) -> usize {
        let title = line.text.trim_start_matches('#');
        let underline = after.first().map_or("", |next| next.text.trim());
        let is_underlined = |mark| underline.len() >= 3 && underline.chars().all(|c| c == mark);
        if let Some(event) = callout(line.text) {
            self.enter(event, Until::Outdent { column: column + CODE_INDENT, is_item: false });
        } else if title.len() < line.text.len() && title.starts_with([' ', '\t']) {
            self.reader.heading(line.text.len() - title.len(), title.trim_end_matches([' ', '#']));
        } else if let Some(target) = snippet(line.text) {
            self.reader.include(target, |reader, text| {
                read(reader, &line::all(text));
                true
            });
        } else if !self.reader.is_in_paragraph() && (is_underlined('=') || is_underlined('-')) {
            self.reader.heading(if is_underlined('=') { 1 } else { 2 }, line.text);
            return 1;
        } else {
            self.reader.prose(line);
        }
        0
    }
}
