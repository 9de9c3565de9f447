//! Front matter as its author meant it, where no parser would read it: a draft or a password must never be missed.

use std::ops::Range;

/// How far into a page settings are looked for.
const MAX_LINES: usize = 200;

/// A line such as `draft: true` or `draft = true`.
pub struct Setting<'a> {
    pub key: &'a str,
    /// Without quotes or a comment.
    pub value: &'a str,
    pub span: Range<usize>,
}

impl Setting<'_> {
    pub fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    pub fn is_on(&self) -> bool {
        ["true", "yes", "on"].iter().any(|word| word.eq_ignore_ascii_case(self.value))
    }
}

/// The settings at the top of a page, and whether something like `---` opens them.
///
/// Comments may stand before them. A heading may too, if such a line follows it.
pub fn settings(text: &str) -> (Vec<Setting<'_>>, bool) {
    let mut rest = text.trim_start_matches(is_blank);
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        rest = after.trim_start_matches(is_blank);
    }
    let after_heading = rest.strip_prefix("# ").and_then(|heading| heading.split_once('\n'));
    if let Some(after) = after_heading.map(|(_, after)| after.trim_start_matches(['\r', '\n'])) {
        rest = if after.starts_with(is_dash) { after } else { "" };
    }
    let inside = rest.trim_start_matches(is_dash);
    // One hyphen or plus opens a list.
    let is_fenced = rest.len() - inside.len() >= 2;
    let inside = if is_fenced { inside } else { rest };

    let mut at = text.len() - inside.len();
    let mut found = Vec::new();
    for (number, whole) in inside.split_inclusive('\n').take(MAX_LINES).enumerate() {
        let line = whole.trim_matches(is_blank);
        let is_fence = !line.is_empty() && line.chars().all(|c| is_dash(c) || c == '.');
        let is_code = line.starts_with("```") || line.starts_with("~~~");
        if number > 0 && (is_fence || (line.is_empty() && !is_fenced)) || is_code {
            break;
        }
        if let Some((key, value)) = line.split_once([':', '=']) {
            let bare = |text| str::trim_matches(text, |c| is_blank(c) || "\"'“”‘’".contains(c));
            let value = bare(value.split(" #").next().unwrap_or(value));
            found.push(Setting { key: bare(key), value, span: at..at + whole.trim_end().len() });
        }
        at += whole.len();
    }
    (found, is_fenced)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// Word processors turn `---` into a dash.
fn is_dash(c: char) -> bool {
    matches!(c, '-' | '+' | '–' | '—')
}
