//! One lexer for programming languages, steered by a table.

use super::{
    COMMENT, CONSTANT, DIRECTIVE, FUNCTION, KEY, KEYWORD, Marks, NUMBER, STRING, TYPE, VARIABLE, is_word_byte,
    line_length, string_length, word_length,
};
use crate::syntax::html::is_among;

/// Lists of words are separated by spaces.
pub struct Language {
    pub names: &'static str,
    /// Tried in order before anything else.
    pub regions: &'static [Region],
    pub quotes: &'static str,
    /// Whether `'` after a value transposes it, or starts a lifetime, and is then no quote.
    pub has_primes: bool,
    pub ignores_case: bool,
    /// Whether `$name` is a variable.
    pub has_sigils: bool,
    /// Whether a string before a colon is a key.
    pub has_keys: bool,
    pub keywords: &'static str,
    pub types: &'static str,
    pub constants: &'static str,
}

/// What starts it, what ends it (nothing for the end of the line), and its class.
pub type Region = (&'static str, &'static str, &'static str);

pub const fn comment(start: &'static str, end: &'static str) -> Region {
    (start, end, COMMENT)
}

pub const fn directive(start: &'static str) -> Region {
    (start, "", DIRECTIVE)
}

pub const fn string(start: &'static str, end: &'static str) -> Region {
    (start, end, STRING)
}

/// Marks `code`, which starts at `offset` in its block.
pub fn mark(language: &Language, code: &str, offset: usize, marks: &mut Marks) {
    let mut at = 0;
    while at < code.len() {
        let (length, class) = language.token(code, at);
        if let Some(class) = class {
            marks.add(offset + at..offset + at + length, class);
        }
        at += length;
    }
}

impl Language {
    fn token(&self, code: &str, at: usize) -> (usize, Option<&'static str>) {
        let rest = &code[at..];
        let byte = rest.as_bytes()[0];
        if byte.is_ascii_whitespace() {
            return (1, None);
        }
        if byte.is_ascii_digit() {
            let length = rest.bytes().take_while(|&byte| is_word_byte(byte) || byte == b'.').count();
            return (length, Some(NUMBER));
        }
        if is_word_byte(byte) {
            let (word, after) = rest.split_at(word_length(rest));
            let is_member = code[..at].ends_with('.') && !self.ignores_case;
            let class = self.word_class(word).filter(|_| !is_member);
            return (word.len(), class.or(after.starts_with('(').then_some(FUNCTION)));
        }
        let starts_here =
            |(start, ..): &&Region| rest.get(..start.len()).is_some_and(|text| text.eq_ignore_ascii_case(start));
        if let Some(&(start, end, class)) = self.regions.iter().find(starts_here) {
            let closed = || rest[start.len()..].find(end).map_or(rest.len(), |at| start.len() + at + end.len());
            return (if end.is_empty() { line_length(rest) } else { closed() }, Some(class));
        }
        let is_prime = || byte == b'\'' && code[..at].ends_with(|c: char| c.is_alphanumeric() || ")]&<".contains(c));
        if self.quotes.as_bytes().contains(&byte)
            && !(self.has_primes && is_prime())
            && let Some(length) = string_length(rest, !self.ignores_case, false)
        {
            return (length, Some(if self.has_keys && rest[length..].starts_with(':') { KEY } else { STRING }));
        }
        if byte == b'$' && self.has_sigils {
            let braced = rest.strip_prefix("${").map(word_length).filter(|&name| rest[2 + name..].starts_with('}'));
            return (braced.map_or(1 + word_length(&rest[1..]), |name| name + 3), Some(VARIABLE));
        }
        (1, None)
    }

    fn word_class(&self, word: &str) -> Option<&'static str> {
        let is_in = |list: &str| {
            if self.ignores_case { is_among(word, list) } else { list.split(' ').any(|known| known == word) }
        };
        let lists = [(self.keywords, KEYWORD), (self.types, TYPE), (self.constants, CONSTANT)];
        lists.into_iter().find(|(list, _)| is_in(list)).map(|(_, class)| class)
    }
}
