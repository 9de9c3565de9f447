//! Keeps a value from being read as Markdown.

use crate::inline::is_shortcode;
use crate::syntax::near;

/// Escapes with character references, which mean the same in prose, a link's target and HTML.
///
/// Only what could be syntax is escaped, since people and tools also read a page's expanded Markdown.
pub fn as_prose(text: &str) -> String {
    let mut prose = String::with_capacity(text.len());
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let has_two_dollars = text.matches('$').nth(1).is_some();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let ends_word = after.is_empty() || after.starts_with([' ', '\t']);
        let is_syntax = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '"' | '\'' | '|' | '{' | '}' | '~' | '^' | '\n' | '\r' => {
                true
            }
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '=' | '+' if after.starts_with(c) => true,
            // A heading drops the hashes at its end.
            '#' => at == 0 || ends_word,
            '!' | '?' => at == 0,
            ':' => at == 0 || near(after).split_once(':').is_some_and(|(name, _)| is_shortcode(name)),
            // A list, a rule or the line under a heading.
            '-' | '+' | '=' => {
                at == 0 && (ends_word || after == "-" || after.starts_with("--") || after.starts_with("-8<"))
            }
            '.' | ')' => at == digits && digits > 0 && ends_word,
            // Indentation makes code, and two spaces at the end a line break.
            ' ' | '\t' => (at == 0 && !after.is_empty()) || (after.is_empty() && before.ends_with(' ')),
            '$' => has_two_dollars,
            // Smart symbols, and `///` blocks.
            '(' => ["c)", "r)", "tm)"].iter().any(|rest| after.starts_with(rest)),
            '/' => {
                (before.ends_with(['+', '=']) && after.starts_with(['-', '='])) || (at == 0 && after.starts_with("//"))
            }
            _ => false,
        };
        if is_syntax { prose.push_str(&format!("&#{};", u32::from(c))) } else { prose.push(c) }
    }
    prose
}
