//! HTML: its `<pre>` elements, and the headings and comments between them.

use std::ops::Range;

use clusterbook_markdown as md;
use clusterbook_markdown::html::{Tag, unescape};

use super::line::{self, Line};
use super::reader::{Opening, Reader};
use crate::lint::events::Event;

/// The elements that colour code. Any other word in angle brackets is a placeholder, such as `<project>`.
const INLINE: [&str; 18] = [
    "a", "b", "big", "code", "div", "em", "font", "i", "kbd", "mark", "nowiki", "p", "samp", "small", "span", "strong",
    "tt", "u",
];

pub fn read(reader: &mut Reader, text: &md::Text) {
    read_range(reader, text, 0..text.as_str().len());
}

/// Reads HTML that another format passes on.
pub fn read_lines(reader: &mut Reader, lines: &[Line]) {
    if let Some((first, last)) = lines.first().zip(lines.last()) {
        read_range(reader, first.whole, first.at..last.end());
    }
}

fn read_range(reader: &mut Reader, text: &md::Text, range: Range<usize>) {
    let source = &text.as_str()[..range.end];
    let mut at = range.start;
    while let Some(start) = source[at..].find('<').map(|offset| at + offset) {
        line::within(text, at..start).into_iter().for_each(|line| reader.prose(line));
        at = match Tag::parse(&source[start..]) {
            Some(tag) => element(reader, text, &tag, start..range.end),
            None if source[start..].starts_with("<!--") => comment(reader, source, start),
            None => start + 1,
        };
    }
    line::within(text, at..range.end).into_iter().for_each(|line| reader.prose(line));
}

/// Reads the element that starts `range`, or only its tag, and gives where that ends.
fn element(reader: &mut Reader, text: &md::Text, tag: &Tag, range: Range<usize>) -> usize {
    let source = &text.as_str()[..range.end];
    let name = tag.name.to_ascii_lowercase();
    let after = range.start + tag.text.len();
    match (name.as_str(), tag.closing) {
        ("pre", false) => return pre(reader, text, tag, range),
        ("script" | "style", false) => return content(source, after, &name).1,
        ("title" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6", false) => {
            let (inside, end) = content(source, after, &name);
            let words = md::plain_text(&source[inside]);
            match name[1..].parse() {
                Ok(level) => reader.heading(level, &words),
                Err(_) => reader.parsed.front_matter.push((name, words)),
            }
            return end;
        }
        ("details", false) => reader.push(Event::Callout(summary(&source[after..]))),
        ("details", true) => reader.push(Event::End),
        ("p" | "li" | "td" | "div", _) => reader.end_paragraph(),
        _ => {}
    }
    after
}

/// The title of the `<details>` element whose content starts a text.
pub fn summary(content: &str) -> String {
    let tag = Tag::parse(content.trim_start()).filter(|tag| tag.name.eq_ignore_ascii_case("summary"));
    let inside = tag.and_then(|_| content.split_inclusive("</").next());
    md::plain_text(inside.unwrap_or_default().trim_end_matches("</"))
}

/// Reads the comment at `start`, and gives where it ends.
pub fn comment(reader: &mut Reader, source: &str, start: usize) -> usize {
    let inside = start + "<!--".len();
    let Some(length) = source[inside..].find("-->") else { return source.len() };
    reader.push(Event::Comment(source[inside..inside + length].to_owned()));
    inside + length + "-->".len()
}

/// What stands from `start` to the closing tag of `name`, and where that tag ends.
pub fn content(source: &str, start: usize, name: &str) -> (Range<usize>, usize) {
    let closings = source[start..].match_indices("</").map(|(offset, _)| start + offset);
    let mut tags = closings.filter_map(|at| Some((at, Tag::parse(&source[at..])?)));
    let closing = tags.find(|(_, tag)| tag.name.eq_ignore_ascii_case(name));
    closing.map_or((start..source.len(), source.len()), |(at, tag)| (start..at, at + tag.text.len()))
}

/// Reads the `<pre>` that starts `range`, and gives where it ends.
pub fn pre(reader: &mut Reader, text: &md::Text, tag: &Tag, range: Range<usize>) -> usize {
    let source = &text.as_str()[..range.end];
    let (inside, end) = content(source, range.start + tag.text.len(), "pre");
    let inner = Tag::parse(&source[inside.clone()]);
    let classes = [Some(tag), inner.as_ref()].into_iter().flatten().filter_map(|tag| tag.attribute("class"));
    let language = classes.flat_map(str::split_whitespace).find_map(|class| class.strip_prefix("language-"));
    let opening = Opening::at(text.span(range.start..inside.start), language.unwrap_or_default());
    let code = line::rewritten(text, inside, &['<', '&'], |rest| markup(rest).or_else(|| entity(rest)));
    reader.code(opening, &line::all(&code));
    end
}

/// The length of the tag that starts a piece of code, and what a reader sees of it.
pub fn markup(code: &str) -> Option<(usize, String)> {
    let tag = Tag::parse(code)?;
    let (name, ends_line) = (tag.name.to_ascii_lowercase(), code[tag.text.len()..].starts_with('\n'));
    let is_break = name == "br" || tag.closing && (name == "div" || name == "p");
    let shown = if is_break && !ends_line { "\n" } else { "" };
    (is_break || INLINE.contains(&name.as_str())).then(|| (tag.text.len(), shown.to_owned()))
}

/// The same for a character reference. Editors write `&nbsp;` to keep the spaces that their users type.
pub fn entity(text: &str) -> Option<(usize, String)> {
    let name = text.strip_prefix('&')?.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    let reference = text.get(..name + 2).filter(|reference| reference.ends_with(';'))?;
    Some((reference.len(), unescape(reference).replace('\u{a0}', " ").replace('\r', "")))
}
