//! Fenced code as SuperFences finds it: at any indentation, before any other block is known.

use std::collections::HashMap;

use super::{Fence, Fenced};
use crate::syntax::attributes::Attributes;
use crate::syntax::fence::{split_fence, split_language};
use crate::syntax::{Line, advance, lines};
use crate::tree::{Code, Tree};
use crate::{Extension, ProblemKind, syntax};

/// The options that may follow the language without braces. Material's need a value in quotes.
const MATERIAL_OPTIONS: [&str; 4] = ["title", "title_mode", "hl_lines", "linenums"];
const OWN_OPTIONS: [&str; 5] = [syntax::OPT_IN, "cluster", "expect", "check", "skip"];

/// The page's lines with only the opening line of each fenced block, and those blocks.
pub fn extract<'a>(tree: &mut Tree<'a>) -> (Vec<Line<'a>>, HashMap<usize, Fence<'a>>) {
    let all: Vec<Line> = lines(tree.source).collect();
    let (mut kept, mut fences) = (Vec::with_capacity(all.len()), HashMap::new());
    let mut rest = all.as_slice();
    while let Some((&line, after)) = rest.split_first() {
        kept.push(line);
        rest = after;
        let opening = line.unquoted();
        let Some((mark, info)) = split_fence(opening.text).filter(|(_, info)| !info.contains("```")) else { continue };
        let mut complain = |message: &str| {
            let message = format!("{message}, so MkDocs does not read this as a code block");
            tree.problems.push((ProblemKind::Fence, message, opening.range()));
        };
        if !tree.options.has(Extension::NestedFences) && opening.at > line.at {
            complain("the fence is indented and `pymdownx.superfences` is off");
            continue;
        }
        if !tree.options.has(Extension::RelaxedFences) && !is_understood(info) {
            complain("the words after the fence are not a language and its options");
            continue;
        }
        let prefix = &line.text[..opening.at - line.at];
        let mut code = Code { info, opening: opening.range(), ..Code::default() };
        match read_body(prefix, mark, rest, &mut code) {
            Ok(closing) => {
                fences.insert(line.end(), Fence { inside: Fenced::Code(code), closing: rest[closing] });
                rest = &rest[closing + 1..];
            }
            Err(read) => {
                complain("the fence is not closed before the text is indented less or the page ends");
                kept.extend(&rest[..read]);
                rest = &rest[read..];
            }
        }
    }
    (kept, fences)
}

fn is_understood(info: &str) -> bool {
    let (_, options) = split_language(info);
    let is_known = |(name, value): &(String, String)| {
        let is_quoted = ['"', '\''].into_iter().any(|quote| options.contains(&format!("{name}={quote}")));
        let is_valid = match name.as_str() {
            "hl_lines" => value.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'-')) && !value.is_empty(),
            "linenums" => value.starts_with(|c: char| c.is_ascii_digit()),
            _ => true,
        };
        OWN_OPTIONS.contains(&name.as_str())
            || (MATERIAL_OPTIONS.contains(&name.as_str()) && is_valid && (is_quoted || value.is_empty()))
    };
    (options.starts_with('{') && options.ends_with('}')) || Attributes::parse(options).0.iter().all(is_known)
}

/// Fills `code`, and gives the index of the closing line, or else how many lines were read in vain.
fn read_body(prefix: &str, mark: &str, lines: &[Line], code: &mut Code) -> Result<usize, usize> {
    let width = prefix.bytes().fold(0, advance);
    let quotes = prefix.matches('>').count();
    for (index, &line) in lines.iter().enumerate() {
        let (mut column, mut length, mut line_quotes) = (0, 0, 0);
        while column < width
            && let Some(&byte @ (b' ' | b'\t' | b'>')) = line.text.as_bytes().get(length)
        {
            column = advance(column, byte);
            length += 1;
            line_quotes += usize::from(byte == b'>');
        }
        let content = line.skip(length);
        if line_quotes > quotes || (column < width && !content.is_blank()) {
            return Err(index + 1);
        }
        if content.text.trim_ascii_end() == mark {
            return Ok(index);
        }
        code.push(content);
    }
    Err(lines.len())
}
