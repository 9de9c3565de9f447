//! A word as the key of a hash map. Most words are short enough to be compared and hashed as one number.

use std::hash::{Hash, Hasher};
use std::ops::Range;

const HEAD_BYTES: usize = size_of::<u128>();

#[derive(Debug, Clone, Copy)]
pub struct Key<'a> {
    /// The word's first bytes, padded with zeros.
    head: u128,
    pub word: &'a str,
}

impl<'a> Key<'a> {
    /// The word at `place`, which is not empty. Reading past its end and masking is faster than copying it.
    #[inline]
    pub fn new(text: &'a str, place: Range<usize>) -> Self {
        let (rest, word) = (&text.as_bytes()[place.start..], &text[place]);
        let bytes = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; HEAD_BYTES];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        Self { head: u128::from_le_bytes(bytes) & u128::MAX >> (8 * HEAD_BYTES.saturating_sub(word.len())), word }
    }

    fn is_long(&self) -> bool {
        self.word.len() >= HEAD_BYTES
    }
}

impl PartialEq for Key<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.head == other.head && (!self.is_long() || self.word == other.word)
    }
}

impl Eq for Key<'_> {}

impl Hash for Key<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        if self.is_long() { self.word.hash(hasher) } else { hasher.write_u128(self.head) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_equal_just_when_their_words_are() {
        let alphabet = "abcdefghijklmnopqrstuvwxyz";
        for (a, b) in (1..20).flat_map(|a| (1..20).map(move |b| (a, b))) {
            assert_eq!(Key::new(alphabet, 0..a) == Key::new(&alphabet[..b], 0..b), a == b, "{a} {b}");
        }
    }
}
