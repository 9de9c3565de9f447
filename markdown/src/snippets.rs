//! `--8<-- "file"`: text from other files, put in before any Markdown is read.

use crate::syntax::{Line, lines};
use crate::{Extension, Hooks, Options, Problem, ProblemKind, Span, Text};

pub const MAX_INCLUDE_DEPTH: usize = 16;
pub const MAX_INCLUDES: usize = 1000;
pub const MAX_INCLUDED_BYTES: usize = 16 << 20;

/// What to tell the author of a page that passes those limits.
pub fn include_limits() -> String {
    let size = MAX_INCLUDED_BYTES >> 20;
    format!("a page may include {MAX_INCLUDES} files, {MAX_INCLUDE_DEPTH} deep and {size} MiB in all")
}

/// The page with its snippets in place, unless it has none.
pub fn expand(text: &Text, options: &Options, hooks: &mut dyn Hooks, problems: &mut Vec<Problem>) -> Option<Text> {
    let wanted = text.as_str().contains("-8<-") || !options.appended_snippets.is_empty();
    if !options.has(Extension::Snippets) || !wanted {
        return None;
    }
    let mut expander =
        Expander { options, hooks, problems, out: Text::default(), open: Vec::new(), count: 0, bytes: 0, spent: false };
    expander.copy(text, &lines(text.as_str()).collect::<Vec<_>>(), "");
    for target in &options.appended_snippets {
        let origin = text.span(0..0);
        expander.out.push_generated("\n\n", origin);
        expander.include(target, "", origin);
    }
    Some(expander.out)
}

struct Expander<'a> {
    options: &'a Options,
    hooks: &'a mut dyn Hooks,
    problems: &'a mut Vec<Problem>,
    out: Text,
    /// The snippets being included, outermost first.
    open: Vec<String>,
    count: usize,
    bytes: usize,
    spent: bool,
}

impl Expander<'_> {
    fn copy(&mut self, text: &Text, lines: &[Line], indent: &str) {
        let mut in_block = false;
        for &line in lines {
            let origin = text.span(line.trim().range());
            let content = line.trim().text;
            let deeper = || format!("{indent}{}", &line.text[..line.trim().at - line.at]);
            match after_scissors(content) {
                Some("") => in_block = !in_block,
                Some(rest) if let Some(target) = quoted(rest) => self.include(target, &deeper(), origin),
                _ if in_block && content.starts_with(';') => {}
                _ if in_block && !content.is_empty() => self.include(content, &deeper(), origin),
                _ if section_marker(content).is_some() => {}
                _ if !self.open.is_empty() && !self.spend(indent.len(), origin) => return,
                _ => {
                    self.out.push_generated(indent, origin);
                    // A semicolon before the scissors shows them as text, and is dropped.
                    let escape = scissors(line.text).filter(|&at| line.text[..at].ends_with(';'));
                    let (before, after) = escape.map_or((0, 0), |at| (at - 1, at));
                    self.out.push_from(text, line.at..line.at + before);
                    self.out.push_from(text, line.at + after..line.end());
                    self.out.push_typed("\n", origin.file, text.span(line.end()..line.end()).start);
                }
            }
        }
    }

    fn include(&mut self, target: &str, indent: &str, origin: Span) {
        if target.starts_with(';') {
            return;
        }
        self.count += 1;
        if !self.spend(0, origin) {
            return;
        }
        if let Err(cause) = self.try_include(target, indent, origin) {
            let kind = ProblemKind::Snippet { required: self.options.snippets_must_exist };
            self.problems.push(Problem { kind, message: format!("cannot include `{target}`: {cause}"), span: origin });
        }
    }

    fn try_include(&mut self, target: &str, indent: &str, origin: Span) -> Result<(), String> {
        if target.starts_with("http://") || target.starts_with("https://") {
            return Err("a build fetches nothing, so keep a copy in the site".to_owned());
        }
        if self.open.iter().any(|open| open == target) {
            return Err("it includes itself".to_owned());
        }
        let (path, part) = target.split_once(':').unwrap_or((target, ""));
        let included = self.hooks.include(path.trim())?;
        if !self.spend(included.text.len(), origin) {
            return Ok(());
        }
        let text = Text::in_file(included.file, &included.text, 0);
        let mut lines: Vec<Line> = lines(text.as_str()).collect();
        if !part.is_empty() {
            lines = select(&lines, part).ok_or_else(|| format!("the file has no part `{part}`"))?;
            if self.options.dedent_snippets {
                let margin = lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent()).min();
                lines.iter_mut().for_each(|line| *line = line.dedent(margin.unwrap_or(0)));
            }
        }
        self.open.push(target.to_owned());
        self.copy(&text, &lines, indent);
        self.open.pop();
        Ok(())
    }

    /// Counts included bytes, and tells whether the page is still within its limits.
    fn spend(&mut self, bytes: usize, origin: Span) -> bool {
        self.bytes += bytes;
        if !self.spent
            && (self.open.len() > MAX_INCLUDE_DEPTH || self.count > MAX_INCLUDES || self.bytes > MAX_INCLUDED_BYTES)
        {
            self.spent = true;
            self.problems.push(Problem { kind: ProblemKind::Limit, message: include_limits(), span: origin });
        }
        !self.spent
    }
}

/// Where the first `--8<--` starts.
fn scissors(line: &str) -> Option<usize> {
    line.find("-8<-").map(|at| line[..at].trim_end_matches('-').len())
}

fn after_scissors(line: &str) -> Option<&str> {
    let rest = line.strip_prefix('-')?.trim_start_matches('-').strip_prefix("8<-")?;
    Some(rest.trim_start_matches('-').trim())
}

fn quoted(text: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).map(str::trim)
}

/// `start` or `end`, and the name, from a line that holds `--8<-- [start:name]`.
fn section_marker(line: &str) -> Option<(&str, &str)> {
    let at = scissors(line).filter(|&at| !line[..at].ends_with(';'))?;
    let (edge, name) = after_scissors(&line[at..])?.strip_prefix('[')?.split_once(']')?.0.split_once(':')?;
    matches!(edge.trim(), "start" | "end").then(|| (edge.trim(), name.trim()))
}

/// A named section, or lines such as `4:6,9:`.
fn select<'a>(lines: &[Line<'a>], part: &str) -> Option<Vec<Line<'a>>> {
    if part.starts_with(|c: char| c.is_ascii_alphabetic()) {
        let is = |line: &Line, edge| section_marker(line.text) == Some((edge, part));
        let start = lines.iter().position(|line| is(line, "start"))?;
        return Some(lines[start + 1..].iter().copied().take_while(|line| !is(line, "end")).collect());
    }
    // Numbers count from 1, and back from the end when negative.
    let number = |text: &str, default: usize| match text.parse::<isize>() {
        _ if text.is_empty() => Some(default),
        Ok(number) if number < 0 => Some((lines.len() + 1).saturating_add_signed(number)),
        Ok(number) => Some(number.unsigned_abs()),
        Err(_) => None,
    };
    let mut chosen = vec![false; lines.len()];
    let mut selected = Vec::new();
    for range in part.split(',').take(MAX_INCLUDES) {
        let (first, last) = range.split_once(':').unwrap_or((range, ""));
        let range = number(first, 1)?.saturating_sub(1)..number(last, lines.len())?.min(lines.len());
        selected.extend(range.filter(|&index| !std::mem::replace(&mut chosen[index], true)).map(|index| lines[index]));
    }
    Some(selected)
}
