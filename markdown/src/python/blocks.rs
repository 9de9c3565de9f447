//! The rules for a chunk, in Python-Markdown's order, with those for callouts, code, headings and quotes.

use super::definitions::is_definition;
use super::lists::definition_text;
use super::{Fenced, Parser, State, indented, loosely_dedented};
use crate::Extension;
use crate::syntax::Line;
use crate::syntax::callout::Callout;
use crate::syntax::content::Content;
use crate::tree::{Code, Kind, NodeId};

const MAX_MATH_LINES: usize = 200;

/// Finds the next line of one kind. It remembers its answer, so that a long chunk is searched only once.
#[derive(Default)]
struct Search(Option<usize>);

impl Search {
    /// How many lines after `from` the next match is.
    fn next<'a>(&mut self, lines: &[Line<'a>], from: usize, test: impl Fn(Line<'a>) -> bool) -> Option<usize> {
        let known = self.0.filter(|&found| found >= from);
        let found = known.unwrap_or_else(|| from + lines[from..].iter().take_while(|&&line| !test(line)).count());
        self.0 = Some(found);
        (found < lines.len()).then(|| found - from)
    }
}

impl<'a> Parser<'a, '_> {
    /// Reads lines that hold no blank one.
    pub(super) fn chunk(&mut self, parent: NodeId, lines: &[Line<'a>]) {
        if lines.first().is_some_and(|first| self.tree.is_full(parent, first.at)) {
            return self.paragraph(parent, lines, false);
        }
        let options = self.tree.options;
        let sane = options.has(Extension::SaneHeadings);
        let [mut callouts, mut blocks, mut headings, mut rules, mut meanings, mut quotes, mut definitions] =
            std::array::from_fn(|_| Search::default());
        let mut at = 0;
        // Each rule gives the number of lines that it has read.
        while at < lines.len() {
            let rest = &lines[at..];
            at += if let Some(found) = callouts.next(lines, at, |line| Callout::parse(line, options).is_some()) {
                self.after(parent, rest, found, Self::callout)
            } else if let Some(read) = (self.continue_callout(parent, rest))
                .or_else(|| self.continue_item(parent, rest))
                .or_else(|| self.indented_code(parent, rest))
            {
                read
            } else if options.has(Extension::Blocks)
                && let Some(found) = blocks.next(lines, at, |line| self.opens_block(line))
            {
                self.after(parent, rest, found, Self::fenced)
            } else if let Some(read) = self.math(parent, rest).or_else(|| self.table(parent, rest)) {
                read
            } else if let Some(found) = headings.next(lines, at, |line| hash_heading(line, sane).is_some()) {
                self.after(parent, rest, found, Self::hash_heading)
            } else if let Some(read) = self.underlined_heading(parent, rest) {
                read
            } else if let Some(found) = rules.next(lines, at, is_rule) {
                self.after(parent, rest, found, Self::rule)
            } else if let Some(read) = self.list(parent, rest) {
                read
            } else if options.has(Extension::DefinitionLists)
                && let Some(found) = meanings.next(lines, at, |line| definition_text(line).is_some())
                && let Some(read) = self.definition_list(parent, rest, found)
            {
                read
            } else if let Some(found) = quotes.next(lines, at, |line| quoted(line).is_some()) {
                self.after(parent, rest, found, Self::quote)
            } else if let Some(found) = definitions.next(lines, at, |line| is_definition(line, options)) {
                self.after(parent, rest, found, Self::definition)
            } else {
                self.paragraph(parent, rest, self.state == State::TightItem);
                rest.len()
            };
        }
    }

    /// Applies a rule to a line in the middle of a chunk, after reading the lines before it as a chunk of their own.
    fn after(
        &mut self,
        parent: NodeId,
        lines: &[Line<'a>],
        found: usize,
        rule: fn(&mut Self, NodeId, &[Line<'a>]) -> usize,
    ) -> usize {
        self.chunk(parent, &lines[..found]);
        found + rule(self, parent, &lines[found..])
    }

    fn opens_block(&self, line: Line) -> bool {
        line.indent() < 4 && self.fence(line).is_some_and(|fence| matches!(fence.inside, Fenced::Block(_)))
    }

    fn callout(&mut self, parent: NodeId, lines: &[Line<'a>]) -> usize {
        let body = indented(&lines[1..], 4);
        if let Some(callout) = Callout::parse(lines[0], self.tree.options) {
            let node = self.tree.append_callout(parent, callout);
            self.chunks_in(State::Top, node, &body);
        }
        1 + body.len()
    }

    /// An indented chunk after a callout or a footnote belongs to it.
    fn continue_callout(&mut self, parent: NodeId, lines: &[Line<'a>]) -> Option<usize> {
        let last = self.tree.last_child(parent).filter(|_| lines[0].indent() >= 4)?;
        let (node, body) = match self.tree[last].kind {
            Kind::Callout(_) => (last, self.continuation(last, lines)),
            Kind::Tabs => self.tree.last_child(last).map(|tab| (tab, self.continuation(tab, lines)))?,
            Kind::Footnote => (last, loosely_dedented(&lines[..self.footnote_length(lines)], 4)),
            _ => return None,
        };
        self.chunks_in(State::Top, node, &body);
        Some(body.len())
    }

    /// The lines that go on with a callout. Those that go on with an item in it end where the next item starts.
    fn continuation(&self, mut node: NodeId, lines: &[Line<'a>]) -> Vec<Line<'a>> {
        let mut margin = 4;
        while lines[0].indent() >= margin + 4
            && let Some(item) =
                self.tree.last_child_if(node, |kind| kind.is_list()).and_then(|list| self.tree.last_child(list))
        {
            (node, margin) = (item, margin + 4);
        }
        lines.iter().take_while(|line| line.indent() >= margin).map(|line| line.dedent(4)).collect()
    }

    fn indented_code(&mut self, parent: NodeId, lines: &[Line<'a>]) -> Option<usize> {
        let body = indented(lines, 4);
        let first = *body.first()?;
        let source = self.tree.source;
        let open = self.tree.last_child_if(
            parent,
            |kind| matches!(kind, Kind::Code(code) if code.lines.first() == Some(&code.opening)),
        );
        let names_language = open.is_none() && body.len() > 1 && self.tree.options.has(Extension::LanguageLines);
        let language = first.text.strip_prefix(":::").filter(|_| names_language);
        let shown = &body[usize::from(language.is_some())..];
        let new =
            || Kind::Code(Code { info: language.unwrap_or_default(), opening: shown[0].range(), ..Code::default() });
        let node = open.unwrap_or_else(|| self.tree.append(parent, new()));
        let mut all = Vec::with_capacity(body.len());
        for &line in shown {
            all.push(line);
            // A fence that is indented as code is part of that code.
            if let Some(fence) = self.fence(line) {
                let margin = source[..line.at].bytes().rev().take_while(|&byte| byte != b'\n').count();
                let prefix =
                    |line: Line| line.text.bytes().take(margin).take_while(|byte| b" \t>".contains(byte)).count();
                let inside = Line::of(source, line.end() + 1..fence.closing.end());
                all.extend(inside.split_lines().map(|line| line.skip(prefix(line))));
            }
        }
        if let Kind::Code(code) = &mut self.tree[node].kind {
            let gap = code.lines.last().and_then(|last| source.get(last.end + 1..first.at)).unwrap_or_default();
            gap.matches('\n').for_each(|_| code.push(first.slice(0..0)));
            all.into_iter().for_each(|line| code.push(line));
        }
        Some(body.len())
    }

    fn math(&mut self, parent: NodeId, lines: &[Line<'a>]) -> Option<usize> {
        let (first, last) = (lines[0].trim().text, lines.last()?.text.trim_ascii_end());
        let is_math = (first.starts_with("$$") && last.ends_with("$$"))
            || (first.starts_with("\\[") && last.ends_with("\\]"))
            || (first.starts_with("\\begin{") && last.trim_start().starts_with("\\end{"));
        (is_math
            && self.tree.options.has(Extension::Math)
            && lines.len() < MAX_MATH_LINES
            && lines.iter().all(|&line| self.fence(line).is_none()))
        .then(|| {
            self.tree.append(parent, Kind::Math(lines.to_vec()));
            lines.len()
        })
    }

    fn hash_heading(&mut self, parent: NodeId, lines: &[Line<'a>]) -> usize {
        if let Some((level, text)) = hash_heading(lines[0], false) {
            self.tree.append(parent, Kind::Heading { level, content: Content::line(text), range: lines[0].range() });
        }
        if self.state != State::LooseItem {
            return 1;
        }
        self.chunks_in(State::Top, parent, &loosely_dedented(&lines[1..], 4));
        lines.len()
    }

    fn underlined_heading(&mut self, parent: NodeId, lines: &[Line<'a>]) -> Option<usize> {
        let underline = lines.get(1)?.text.trim_ascii_end();
        let (level, _) = [(1, '='), (2, '-')].into_iter().find(|&(_, c)| underline.trim_start_matches(c).is_empty())?;
        self.fence(lines[0]).is_none().then(|| {
            self.tree
                .append(parent, Kind::Heading { level, content: Content::line(lines[0]), range: lines[0].range() });
            2
        })
    }

    fn rule(&mut self, parent: NodeId, _: &[Line<'a>]) -> usize {
        self.tree.append(parent, Kind::Rule);
        1
    }

    fn quote(&mut self, parent: NodeId, lines: &[Line<'a>]) -> usize {
        let body: Vec<Line> = lines.iter().map(|&line| quoted(line).unwrap_or(line)).collect();
        let alert = body[0].trim().text.strip_prefix("[!").and_then(|rest| rest.strip_suffix(']'));
        let is_alert = |kind: &&str| self.tree.options.has(Extension::Alerts) && kind.chars().all(char::is_alphabetic);
        let (node, body) = match alert.filter(is_alert) {
            Some(kind) => (self.tree.append_callout(parent, Callout::alert(kind)), &body[1..]),
            None => {
                let open = self.tree.last_child_if(parent, |kind| matches!(kind, Kind::Quote));
                (open.unwrap_or_else(|| self.tree.append(parent, Kind::Quote)), &body[..])
            }
        };
        self.chunks_in(State::Top, node, body);
        lines.len()
    }
}

/// The level and text of `## Heading ##`. Unless `sane`, no space need follow the hashes.
fn hash_heading(line: Line<'_>, sane: bool) -> Option<(u8, Line<'_>)> {
    let level = line.text.bytes().take(6).take_while(|&byte| byte == b'#').count();
    let rest = line.skip(level);
    if level == 0 || (sane && !rest.text.starts_with([' ', '\t'])) {
        return None;
    }
    let text = rest.text.trim_end_matches('#');
    let escaped = (text.len() - text.trim_end_matches('\\').len()) % 2 == 1;
    // A backslash needs a character to escape.
    let length = text.len() + usize::from(escaped);
    (length <= rest.text.len()).then(|| (level as u8, rest.slice(0..length)))
}

fn is_rule(line: Line) -> bool {
    let Some(text) = line.unindented().map(|line| line.text.trim_ascii_end()) else { return false };
    let Some(mark) = text.bytes().next().filter(|mark| matches!(mark, b'-' | b'_' | b'*')) else { return false };
    text.bytes().all(|byte| byte == mark || byte == b' ')
        && text.bytes().filter(|&byte| byte == mark).count() >= 3
        && !text.contains("   ")
}

fn quoted(line: Line<'_>) -> Option<Line<'_>> {
    let rest = line.unindented().filter(|line| line.text.starts_with('>'))?.skip(1);
    Some(rest.dedent(1))
}
