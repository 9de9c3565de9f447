//! Splits text into words. `static/search/words.js` splits queries in the same way.
//!
//! A flag is not a word of its own. Each word keeps the punctuation in front of it, so `--gres=gpu:a100` is the phrase
//! `--gres`, `=gpu`, `:a100`, and any part of it can be found letter for letter.

use std::ops::Range;

/// The browser needs the list, and the build a test that is faster than searching it.
macro_rules! stop_words {
    ($($word:literal)*) => {
        /// Too common to be worth their space, unless they are part of a name such as `-a` or `--to`.
        pub const STOP_WORDS: &[&str] = &[$($word),*];

        fn is_stop_word(word: &str) -> bool {
            matches!(word, $($word)|*)
        }
    };
}

stop_words! {
    "a" "an" "and" "are" "as" "at" "be" "by" "can" "do" "for" "from" "how" "i" "if" "in" "is" "it" "my" "of" "on" "or"
    "that" "the" "this" "to" "what" "will" "with" "you" "your"
}

/// Longer runs of letters are keys and checksums.
const LONGEST: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    /// The position of the punctuation in front of it in `["", "--", "-", "_", "=", ":", ".", "/"]`.
    pub lead: u8,
    /// Whether a longer name goes on, as after `mem` in `--mem-per-cpu`.
    pub continues: bool,
}

impl Word<'_> {
    #[inline]
    pub fn is_indexed(&self) -> bool {
        self.text.len() <= LONGEST && (self.lead != 0 || !is_stop_word(self.text))
    }
}

/// Chinese and Japanese have no spaces, so each character is a word, and a phrase finds a run of them.
fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !is_ideograph(c)
}

/// Where the first word is. Most text is ASCII, so characters are decoded only where it is not.
#[inline]
fn first_word(text: &str) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let mut start = bytes.iter().position(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())?;
    if !bytes[start].is_ascii() {
        let (skipped, first) = text[start..].char_indices().find(|&(_, c)| c.is_alphanumeric() || is_ideograph(c))?;
        start += skipped;
        if is_ideograph(first) {
            return Some(start..start + first.len_utf8());
        }
    }
    let mut end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    if bytes.get(end).is_some_and(|byte| !byte.is_ascii()) {
        end += text[end..].find(|c| !is_letter(c)).unwrap_or(text.len() - end);
    }
    Some(start..end)
}

pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let place = first_word(rest)?;
        let (before, text, after) = (&rest.as_bytes()[..place.start], &rest[place.clone()], &rest[place.end..]);
        rest = after;
        let lead = match before {
            [.., b'-', b'-'] => 1,
            [.., b'-'] => 2,
            [.., b'_'] => 3,
            [.., b'='] => 4,
            [.., b':'] => 5,
            [.., b'.'] => 6,
            [.., b'/'] => 7,
            _ => 0,
        };
        let continues = matches!(after.as_bytes(), [b'-' | b'_', next, ..] if next.is_ascii_alphanumeric());
        Some(Word { text, lead, continues })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The browser tests put the same cases through `words.js`.
    #[test]
    fn text_splits_as_the_shared_cases_say() {
        let cases: Vec<(String, Vec<(String, u8)>)> =
            serde_json::from_str(include_str!("../tests/words.json")).unwrap();
        for (text, expected) in cases {
            let found: Vec<_> = words(&text.to_lowercase()).map(|word| (word.text.to_owned(), word.lead)).collect();
            assert_eq!(found, expected, "{text}");
        }
    }

    #[test]
    fn a_stop_word_is_kept_as_part_of_a_flag() {
        let kept: Vec<_> = words("go to ls -a").filter(Word::is_indexed).map(|word| word.text).collect();
        assert_eq!(kept, ["go", "ls", "a"]);
    }
}
