//! What a single line of Markdown can be.

use super::line::Line;
use super::reader::{Opening, words_of};
use crate::lint::events::Event;

pub const CODE_INDENT: usize = 4;

pub fn indent(line: Line) -> usize {
    line.indent_with_tab_stop(CODE_INDENT)
}

/// The line without `most` of the `>` that quote it, and how many it had.
pub fn unquoted(mut line: Line, most: usize) -> (Line, usize) {
    let mut count = 0;
    while count < most && line.trim_start().text.starts_with('>') {
        line = line.trim_start().skip(1);
        line = line.skip(usize::from(line.text.starts_with(' ')));
        count += 1;
    }
    (line, count)
}

/// The sign of a fence, its length, and what follows it.
pub fn fence(line: &str) -> Option<(char, usize, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|mark| "`~:/".contains(*mark))?;
    let info = line.trim_start_matches(mark);
    let length = line.len() - info.len();
    (length >= 3 && !(mark == '`' && info.contains('`') && !info.starts_with('{'))).then(|| (mark, length, info.trim()))
}

/// Whether the word in a fence's braces is a directive's, and not a language as R Markdown writes it.
pub fn is_directive(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_lowercase() || c == '-') && !["", "bash", "sh", "r", "python"].contains(&name)
}

/// `bash title="job.sh"`, `{ .bash check=skip }` or `bash {linenos=true}`.
pub fn code_opening(line: Line, info: &str) -> Opening {
    let info = info.replace(['{', '}'], " ");
    let first = info.split_whitespace().next().filter(|first| !first.contains('=')).unwrap_or_default();
    Opening::at(line.span(), first.trim_start_matches('.').split([',', ':']).next().unwrap_or_default())
        .with_words(&info)
}

/// The event of `=== "Label"`, `!!! note "Title"` or `??? note`.
pub fn callout(line: &str) -> Option<Event> {
    let (marker, rest) = line.split_once(' ')?;
    let title = rest.split_once('"').map(|(_, title)| words_of(title.trim_end().trim_end_matches('"')));
    match marker.trim_end_matches('+') {
        "===" | "===!" => title.map(Event::Tab),
        "!!!" | "???" => Some(Event::Callout(title.unwrap_or_default())),
        _ => None,
    }
}

/// The path in `--8<-- "path"`.
pub fn snippet(line: &str) -> Option<&str> {
    Some(line.trim().strip_prefix("--8<-- ")?.trim_matches([' ', '"', '\'']))
}

/// The file of `job.sh:4:6` or `job.sh:section`. The part goes into the opening's attributes.
pub fn select<'t>(target: &'t str, opening: &mut Opening) -> &'t str {
    let Some((file, part)) = target.split_once(':').filter(|_| !target.contains("://")) else { return target };
    let selection = match part.starts_with(char::is_alphabetic) {
        true => vec![("start-after", format!("[start:{part}]")), ("end-before", format!("[end:{part}]"))],
        false => vec![("lines", if part.contains(':') { part.replace(':', "-") } else { format!("{part}-") })],
    };
    opening.attributes.extend(selection.into_iter().map(|(key, value)| (key.to_owned(), value)));
    file
}
