//! Splits text into words. `static/search/words.js` splits queries in the same way.
//!
//! A flag is not a word of its own. Each word keeps the punctuation in front of it, so `--gres=gpu:a100` is the phrase
//! `--gres`, `=gpu`, `:a100`, and any part of it can be found letter for letter.

use std::ops::Range;

use super::key::Key;

/// The browser needs the list, and the build a test that is faster than searching it.
macro_rules! stop_words {
    ($($word:literal)*) => {
        /// Too common to be worth their space, unless they are part of a name such as `-a` or `--to`.
        pub const STOP_WORDS: &[&str] = &[$($word),*];

        pub fn is_stop_word(word: &str) -> bool {
            matches!(word, $($word)|*)
        }
    };
}

stop_words! {
    "a" "an" "and" "are" "as" "at" "be" "by" "can" "do" "for" "from" "how" "i" "if" "in" "is" "it" "my" "of" "on" "or"
    "that" "the" "this" "to" "what" "will" "with" "you" "your"
}

/// Longer runs of letters are keys and checksums.
pub const LONGEST: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Word<'a> {
    pub key: Key<'a>,
    /// The position of the punctuation in front of it in `["", "--", "-", "_", "=", ":", ".", "/"]`.
    pub lead: u8,
    /// Whether a longer name goes on, as after `mem` in `--mem-per-cpu`.
    pub continues: bool,
}

/// Chinese and Japanese have no spaces, so each character is a word, and a phrase finds a run of them.
fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !is_ideograph(c)
}

/// Where the first word is, in text that is not all ASCII.
fn first_word(text: &str) -> Option<Range<usize>> {
    let (start, first) = text.char_indices().find(|&(_, c)| c.is_alphanumeric() || is_ideograph(c))?;
    let length = if is_ideograph(first) { Some(first.len_utf8()) } else { text[start..].find(|c| !is_letter(c)) };
    Some(start..length.map_or(text.len(), |length| start + length))
}

/// A table of something about each byte, which is read with no branch.
macro_rules! byte_table {
    (|$byte:ident| $value:expr) => {{
        let (mut table, mut index) = ([0; 256], 0);
        while index < 256 {
            let $byte = index as u8;
            table[index] = $value;
            index += 1;
        }
        table
    }};
}

const MAY_BE_LETTER: [u8; 256] = byte_table!(|byte| (byte.is_ascii_alphanumeric() || !byte.is_ascii()) as u8);
const LEAD: [u8; 256] = byte_table!(|byte| match byte {
    b'-' => 2,
    b'_' => 3,
    b'=' => 4,
    b':' => 5,
    b'.' => 6,
    b'/' => 7,
    _ => 0,
});

/// The start and then the end of each run of bytes that may be letters.
fn edges(text: &str) -> Vec<u32> {
    // Word lengths are too irregular for a branch on each byte, so every offset is written and most are overwritten.
    let mut edges = vec![0; text.len() + 1];
    let (mut count, mut was_letter) = (0, 0);
    for (offset, byte) in (0..).zip(text.bytes()) {
        let is_letter = MAY_BE_LETTER[usize::from(byte)];
        edges[count] = offset;
        count += usize::from(is_letter ^ was_letter);
        was_letter = is_letter;
    }
    edges[count] = text.len() as u32;
    edges.truncate(count + usize::from(was_letter));
    edges
}

pub fn each_word<'a>(text: &'a str, mut visit: impl FnMut(Word<'a>)) {
    let is_ascii = text.is_ascii();
    for &[start, end] in edges(text).as_chunks().0 {
        let mut run = start as usize..end as usize;
        let is_one_word = is_ascii || text[run.clone()].is_ascii();
        while let Some(word) = if is_one_word { Some(0..run.len()) } else { first_word(&text[run.clone()]) } {
            visit(word_at(text, run.start + word.start..run.start + word.end));
            run.start += word.end;
            if run.is_empty() {
                break;
            }
        }
    }
}

#[inline]
fn word_at(text: &str, place: Range<usize>) -> Word<'_> {
    let byte = |offset: usize| text.as_bytes().get(offset).copied().unwrap_or(b' ');
    let (before, after) = (place.start.wrapping_sub(1), place.end);
    let is_long_flag = (byte(before) == b'-') & (byte(before.wrapping_sub(1)) == b'-');
    let continues = matches!(byte(after), b'-' | b'_') && byte(after + 1).is_ascii_alphanumeric();
    Word { key: Key::new(text, place), lead: LEAD[usize::from(byte(before))] - u8::from(is_long_flag), continues }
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
            let mut found = Vec::new();
            each_word(&text.to_lowercase(), |word| found.push((word.key.word.to_owned(), word.lead)));
            assert_eq!(found, expected, "{text}");
        }
    }
}
