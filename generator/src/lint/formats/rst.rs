//! reStructuredText.

use super::directives::{self, Leaf};
use super::html;
use super::line::Line;
use super::reader::{Opening, Reader};
use crate::lint::events::Event;

pub fn read(reader: &mut Reader, lines: &[Line]) {
    // The columns of the directives that are open.
    let mut open: Vec<usize> = Vec::new();
    let mut rest = lines;
    while let Some((&first, after)) = rest.split_first() {
        if first.is_blank() {
            reader.end_paragraph();
            rest = after;
            continue;
        }
        while open.pop_if(|column| first.indent() <= *column).is_some() {
            reader.push(Event::End);
        }
        let (mut line, mut column) = (first.trim_start(), first.indent());
        while let Some(length) = line.list_marker() {
            (line, column) = (line.skip(length), column + length);
        }
        let used = match line.text.strip_prefix("..").filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t'])) {
            Some(markup) => explicit_markup(reader, markup.trim(), (line, column), after, &mut open),
            None if let Some(length) = heading(reader, rest) => length - 1,
            None => {
                reader.prose(line);
                literal_block(reader, (line, column), after)
            }
        };
        rest = &after[used..];
    }
    open.iter().for_each(|_| reader.push(Event::End));
}

/// The lines that are indented beyond a column, from the first on.
fn indented<'a, 'b>(lines: &'b [Line<'a>], column: usize) -> &'b [Line<'a>] {
    &lines[..lines.iter().take_while(|line| line.is_blank() || line.indent() > column).count()]
}

/// Reads what starts with `..`, and gives how many of the lines after it are used up.
fn explicit_markup(
    reader: &mut Reader,
    markup: &str,
    (line, column): (Line, usize),
    after: &[Line],
    open: &mut Vec<usize>,
) -> usize {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c));
    let directive = markup.split_once("::").map(|(name, argument)| (name.trim_end().to_lowercase(), argument.trim()));
    let Some((name, argument)) = directive.filter(|(name, _)| is_name(name)) else {
        // An empty comment before a blank line only ends what is above it, and a target has no content.
        let is_alone =
            markup.is_empty() && after.first().is_none_or(|next| next.is_blank()) || markup.starts_with(['_', '[']);
        let body = if is_alone { &[] } else { indented(after, column) };
        let words: Vec<&str> = body.iter().take_while(|line| !line.is_blank()).map(|line| line.text).collect();
        reader.push(Event::Comment(format!("{markup} {}", words.join(" "))));
        return body.len();
    };
    if let Some(leaf) = Leaf::named(&name) {
        let body = indented(after, column);
        directives::read(reader, leaf, argument, line.span(), body, read);
        return body.len();
    }
    if name == "raw" {
        let body = indented(after, column);
        html::read_lines(reader, body);
        return body.len();
    }
    reader.push(directives::container(&name, argument));
    open.push(column);
    if argument.ends_with("::") { literal_block(reader, (line, column), after) } else { 0 }
}

/// Reads the block that a paragraph's `::` announces, and gives its number of lines.
fn literal_block(reader: &mut Reader, (line, column): (Line, usize), after: &[Line]) -> usize {
    if !line.text.trim_end().ends_with("::") {
        return 0;
    }
    let mut body = indented(after, column);
    // Lines that all start with one sign need no indentation.
    if let Some(sign) = after.get(body.len()).and_then(|next| next.text.trim_start().chars().next())
        && body.iter().all(|line| line.is_blank())
        && "$#>%".contains(sign)
    {
        let quoted = after[body.len()..].iter().take_while(|line| line.text.trim_start().starts_with(sign)).count();
        body = &after[..body.len() + quoted];
    }
    reader.code(Opening::at(line.span(), ""), body);
    body.len()
}

/// Reads a title with its underline, and its overline if it has one, and gives their number of lines.
fn heading(reader: &mut Reader, lines: &[Line]) -> Option<usize> {
    let adornment = |line: &Line| {
        let text = line.text.trim();
        let mark = text.chars().next().filter(char::is_ascii_punctuation)?;
        (text.len() >= 3 && text.chars().all(|c| c == mark)).then_some(mark)
    };
    let (style, title, length) = match lines {
        _ if reader.is_in_paragraph() => return None,
        [over, title, under, ..]
            if let Some(mark) = adornment(over)
                && adornment(under) == Some(mark)
                && !title.is_blank() =>
        {
            ((mark, true), title, 3)
        }
        [title, under, ..] if title.indent() == under.indent() => ((adornment(under)?, false), title, 2),
        _ => return None,
    };
    if !reader.heading_styles.contains(&style) {
        reader.heading_styles.push(style);
    }
    reader.heading(1 + reader.heading_styles.iter().position(|known| *known == style)?, title.text);
    Some(length)
}
