//! Gets Markdown through Tera: code is hidden from it, and marks carry source positions across it.
//!
//! The marks are Unicode noncharacters, which are reserved for such use and never stand in real text.

use std::borrow::Cow;
use std::ops::Range;

use crate::inline;
use crate::literal::as_prose;
use crate::syntax::content::Token;
use crate::syntax::{OPT_IN, SPAN_OPT_IN, container_prefix, fence::Info, find_near};
use crate::tree::Kind;
use crate::{Options, Span, Text, parse};

/// Stands for a `{` that Tera must not see.
const BRACE: &str = "\u{fdd0}";
/// Encloses `file start` before typed text, `file start end` before text made earlier, or that and `in_code` before a tag.
const MARK: &str = "\u{fdd1}";
/// Encloses a value that must stay text.
const LITERAL: &str = "\u{fdd2}";

/// A page as Tera should read it.
#[derive(Debug, Clone)]
pub struct Template(Text);

/// Prepares a page for Tera, unless it has no template syntax outside code.
pub fn shield(text: &Text, options: &Options) -> Option<Template> {
    let source = text.as_str();
    let mut openers = memchr::memchr_iter(b'{', source.as_bytes())
        .filter(|&at| matches!(source.as_bytes().get(at + 1), Some(b'{' | b'%' | b'#')))
        .peekable();
    openers.peek()?;
    let mut code = code_ranges(source, options).into_iter().peekable();
    let mut template = Template(Text::default());
    let (mut copied, mut tags, mut raw) = (0, 0, false);
    template.mark_typed(text, 0);
    for at in openers {
        while code.next_if(|(range, _)| range.end <= at).is_some() {}
        if at < copied {
            continue;
        }
        let rest = &source[at..];
        let opted_in = code.peek().filter(|(range, _)| range.start <= at).map(|&(_, opted_in)| opted_in);
        let as_text = if raw { !is_statement(rest, "endraw") } else { opted_in == Some(false) || is_anchor(rest) };
        if as_text {
            template.copy_typed(text, copied..at);
            template.0.push_generated(BRACE, text.span(at..at + 1));
            copied = at + 1;
            continue;
        }
        raw = is_statement(rest, "raw");
        tags += 1;
        let tag = at..at + tag_length(rest);
        // Marks go outside the white space that `{%-` and `-%}` remove, or they would stop it.
        let start = if rest[2..].starts_with('-') { copied + source[copied..at].trim_end().len() } else { at };
        let trims_after = tag.len() > 4 && source.as_bytes()[tag.end - 3] == b'-';
        let end = if trims_after { source.len() - source[tag.end..].trim_start().len() } else { tag.end };
        template.copy_typed(text, copied..start);
        let origin = text.span(tag);
        let (Span { file, start: from, end: to }, in_code) = (origin, u8::from(opted_in.is_some()));
        template.0.push_generated(&format!("{MARK}{file} {from} {to} {in_code}{MARK}"), origin);
        template.0.push_from(text, start..end);
        if end < source.len() {
            template.mark_typed(text, end);
        }
        copied = end;
    }
    template.copy_typed(text, copied..source.len());
    (tags > 0).then_some(template)
}

/// Marks a value so that [`Template::expanded`] keeps it text: as it is in code, and escaped anywhere else.
pub fn literal(text: &str) -> Cow<'_, str> {
    if text.chars().all(char::is_alphanumeric) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("{LITERAL}{}{LITERAL}", text.replace(LITERAL, "").replace(MARK, "")))
}

impl Template {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// Where a range of [`as_str`](Self::as_str) came from.
    pub fn span(&self, range: Range<usize>) -> Span {
        self.0.span(range)
    }

    /// Turns what Tera made of this template back into mapped Markdown.
    pub fn expanded(&self, tera_output: &str) -> Text {
        let mut text = Text::default();
        let mut origin = Origin::Tag { span: self.span(0..0), in_code: false };
        let mut line_start = 0;
        for (index, part) in tera_output.split(MARK).enumerate() {
            if index % 2 == 1 {
                origin = Origin::parse(part).unwrap_or(origin);
                continue;
            }
            let in_code = matches!(origin, Origin::Tag { in_code: true, .. });
            let part: String = (part.replace(BRACE, "{").split(LITERAL).enumerate())
                .map(|(index, part)| if index % 2 == 1 && !in_code { as_prose(part) } else { part.to_owned() })
                .collect();
            let before = text.as_str().len();
            match origin {
                Origin::Typed { file, start } => text.push_typed(&part, file, start),
                Origin::Tag { span, .. } if part.contains('\n') => {
                    // Lines after the first must stay in the list, quote or callout that holds the tag.
                    let prefix = container_prefix(&text.as_str()[line_start..]);
                    let indent = prefix.replace(|c| !matches!(c, '>' | '\t'), " ");
                    let lines = part.replace("\r\n", "\n").replace('\n', &format!("\n{indent}"));
                    text.push_generated(&lines, span);
                }
                Origin::Tag { span, .. } | Origin::Made(span) => text.push_generated(&part, span),
            }
            line_start = text.as_str()[before..].rfind('\n').map_or(line_start, |at| before + at + 1);
        }
        text
    }

    fn mark_typed(&mut self, text: &Text, at: usize) {
        let origin = text.span(at..at);
        self.0.push_generated(&format!("{MARK}{} {}{MARK}", origin.file, origin.start), origin);
    }

    /// Copies text that Tera will pass through, with a new mark wherever a dropped carriage return shifts it.
    fn copy_typed(&mut self, text: &Text, range: Range<usize>) {
        for (part, is_typed) in text.runs(range) {
            let origin = text.span(part.clone());
            if !is_typed {
                let Span { file, start, end } = origin;
                self.0.push_generated(
                    &format!("{MARK}{file} {start} {end}{MARK}{}", &text.as_str()[part.clone()]),
                    origin,
                );
                self.mark_typed(text, part.end);
                continue;
            }
            if part.start > 0 && text.span(part.start - 1..part.start).end != origin.start {
                self.mark_typed(text, part.start);
            }
            let copy = text.as_str()[part].replace(MARK, "\u{fffd}").replace(LITERAL, "\u{fffd}");
            self.0.push_typed(&copy, origin.file, origin.start);
        }
    }
}

#[derive(Clone, Copy)]
enum Origin {
    Typed { file: usize, start: usize },
    Made(Span),
    Tag { span: Span, in_code: bool },
}

impl Origin {
    fn parse(mark: &str) -> Option<Self> {
        let mut numbers = mark.split(' ').map(|number| number.parse::<u32>().ok().map(|number| number as usize));
        let (file, start) = (numbers.next()??, numbers.next()??);
        let Some(end) = numbers.next() else { return Some(Self::Typed { file, start }) };
        let span = Span { file, start, end: end? };
        Some(numbers.next().map_or(Self::Made(span), |in_code| Self::Tag { span, in_code: in_code == Some(1) }))
    }
}

/// The code in order, and whether it has opted in.
fn code_ranges(source: &str, options: &Options) -> Vec<(Range<usize>, bool)> {
    let tree = parse::blocks(source, options);
    let mut ranges = Vec::new();
    for node in tree.nodes() {
        if let Kind::Code(code) = &node.kind {
            let range = code.opening.start..code.lines.last().unwrap_or(&code.opening).end;
            ranges.push((range, Info::parse(code.info).attributes.has(OPT_IN)));
        } else if let Some(content) = node.kind.content().filter(|content| content.may_hold_code()) {
            ranges.extend(inline::parse(content, &tree).iter().filter_map(|token| match token {
                Token::Code { range, .. } => Some((range.clone(), source[range.end..].starts_with(SPAN_OPT_IN))),
                _ => None,
            }));
        }
    }
    ranges.sort_by_key(|(range, _)| range.start);
    ranges
}

/// Expanded Markdown without the marks by which its code opted in to templating.
pub fn without_opt_ins<'a>(source: &'a str, options: &Options) -> Cow<'a, str> {
    let may_have_one = |line: &str| {
        line.contains(SPAN_OPT_IN) || line.contains(OPT_IN) && (line.contains("```") || line.contains("~~~"))
    };
    if !source.contains(OPT_IN) || !source.lines().any(may_have_one) {
        return source.into();
    }
    let (mut plain, mut copied) = (String::with_capacity(source.len()), 0);
    for (code, _) in code_ranges(source, options).into_iter().filter(|(_, opted_in)| *opted_in) {
        let mark = match source[code.end..].starts_with(SPAN_OPT_IN) {
            true => Some(code.end..code.end + SPAN_OPT_IN.len()),
            false => fence_opt_in(&source[code.clone()]).map(|mark| code.start + mark.start..code.start + mark.end),
        };
        if let Some(mark) = mark.filter(|mark| mark.start >= copied) {
            plain.push_str(&source[copied..mark.start]);
            copied = mark.end;
        }
    }
    (plain + &source[copied..]).into()
}

/// Where the opening line of a fenced block opts in, with the spaces before that.
fn fence_opt_in(block: &str) -> Option<Range<usize>> {
    let line = block.lines().next()?;
    let is_word = |&(at, word): &(usize, &str)| {
        let (before, after) = (&line[..at], &line[at + word.len()..]);
        let is_quoted = before.matches('"').count() % 2 == 1;
        let starts = word == SPAN_OPT_IN || before.ends_with([' ', '\t', '{']);
        !is_quoted && starts && (after.is_empty() || after.starts_with([' ', '\t', '}']))
    };
    let (at, word) = line.match_indices(SPAN_OPT_IN).chain(line.match_indices(OPT_IN)).find(is_word)?;
    Some(line[..at].trim_end().len()..at + word.len())
}

/// Whether this is `{#id}` or `${#array[@]}`, and not a comment.
fn is_anchor(rest: &str) -> bool {
    let Some(inside) = rest.strip_prefix("{#").filter(|inside| !inside.starts_with(char::is_whitespace)) else {
        return false;
    };
    find_near(inside, b'}').is_some_and(|end| !inside[..end].ends_with('#') && !inside[..end].contains('\n'))
}

fn is_statement(rest: &str, keyword: &str) -> bool {
    let inside = rest.strip_prefix("{%").map(|inside| inside.trim_start_matches(['-', ' ', '\t']));
    inside.and_then(|inside| inside.strip_prefix(keyword)).is_some_and(|after| after.starts_with([' ', '-', '%']))
}

/// The length of the tag that starts here. One that is not closed takes the rest, and Tera will say so.
fn tag_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let closer = if bytes[1] == b'{' { b'}' } else { bytes[1] };
    let (mut quote, mut braces, mut at) = (None, 0_usize, 2);
    while let Some(&byte) = bytes.get(at) {
        match (quote, byte) {
            (Some(_), b'\\') => at += 1,
            (Some(open), _) if byte == open => quote = None,
            (Some(_), _) => {}
            (None, b'"' | b'\'' | b'`') if closer != b'#' => quote = Some(byte),
            (None, b'{') if closer == b'}' => braces += 1,
            (None, b'}') if braces > 0 => braces -= 1,
            (None, _) if byte == closer && bytes.get(at + 1) == Some(&b'}') => return at + 2,
            (None, _) => {}
        }
        at += 1;
    }
    rest.len()
}
