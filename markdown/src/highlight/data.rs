//! Formats that are read by the line or by the tag: YAML, TOML and INI, diffs, XML.

use super::{COMMENT, CONSTANT, KEY, KEYWORD, Marks, NUMBER, OPTION, STRING, languages, program, string_length};
use crate::syntax::html::Tag;
use crate::syntax::{Line, container_prefix, lines};

pub fn yaml(code: &str, marks: &mut Marks) {
    // The indentation of the key whose `|` or `>` text is being read.
    let mut text_below = None;
    for whole in lines(code).filter(|line| !line.is_blank()) {
        if text_below.is_some_and(|indent| whole.indent() > indent) {
            marks.add(whole.trim().range(), STRING);
            continue;
        }
        let line = whole.skip(container_prefix(whole.text).len());
        let (line, comment) = split_comment(line);
        let key = line.text.find(": ").or(line.text.trim_end().strip_suffix(':').map(str::len));
        let key = key.filter(|_| !line.text.starts_with(['{', '[']));
        marks.add(line.slice(0..key.unwrap_or(0)).range(), KEY);
        let value = line.skip(key.map_or(0, |key| key + 1)).trim();
        text_below = value.text.starts_with(['|', '>']).then_some(line.at - whole.at);
        match value.text {
            "true" | "false" | "True" | "False" | "null" | "yes" | "no" | "~" => marks.add(value.range(), CONSTANT),
            text if text.starts_with(['"', '\'', '[', '{']) => program::mark(&languages::VALUES, text, value.at, marks),
            text if text.parse::<f64>().is_ok() => marks.add(value.range(), NUMBER),
            _ => {}
        }
        marks.add(comment.range(), COMMENT);
    }
}

fn split_comment(line: Line<'_>) -> (Line<'_>, Line<'_>) {
    let (bytes, mut at) = (line.text.as_bytes(), 0);
    while let Some(&byte) = bytes.get(at) {
        let starts_word = at == 0 || matches!(bytes[at - 1], b' ' | b'[' | b',');
        match byte {
            b'#' if starts_word => break,
            b'"' | b'\'' if starts_word => at += string_length(&line.text[at..], byte == b'"', false).unwrap_or(1),
            _ => at += 1,
        }
    }
    (line.slice(0..at), line.skip(at))
}

pub fn ini(code: &str, marks: &mut Marks) {
    for line in lines(code).map(Line::trim) {
        if line.text.starts_with(['#', ';']) {
            marks.add(line.range(), COMMENT);
        } else if line.text.starts_with('[') && line.text.ends_with(']') {
            marks.add(line.range(), KEYWORD);
        } else {
            let key = line.text.find('=').filter(|&end| !line.text[..end].contains(['"', '{'])).unwrap_or(0);
            marks.add(line.slice(0..key).trim().range(), KEY);
            program::mark(&languages::VALUES, &line.text[key..], line.at + key, marks);
        }
    }
}

pub fn diff(code: &str, marks: &mut Marks) {
    for line in lines(code) {
        match line.text.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] | [b'@', ..] => marks.add(line.range(), "gu"),
            [b'+' | b'>', ..] => marks.add(line.range(), "gi"),
            [b'-' | b'<', ..] => marks.add(line.range(), "gd"),
            _ => {}
        }
    }
}

pub fn xml(code: &str, marks: &mut Marks) {
    let mut at = 0;
    while let Some(offset) = code[at..].find('<') {
        at += offset;
        let rest = &code[at..];
        at += if rest.starts_with("<!--") {
            let length = rest.find("-->").map_or(rest.len(), |end| end + 3);
            marks.add(at..at + length, COMMENT);
            length
        } else if let Some(tag) = Tag::parse(rest) {
            marks.add(at..at + 1 + usize::from(tag.closing) + tag.name.len(), KEY);
            for attribute in tag.attributes() {
                let name_end = at + attribute.range.start + attribute.name.len();
                marks.add(at + attribute.range.start..name_end, OPTION);
                marks.add(name_end..at + attribute.range.end, STRING);
            }
            marks.add(at + tag.text.len() - 1..at + tag.text.len(), KEY);
            tag.text.len()
        } else {
            1
        };
    }
}
