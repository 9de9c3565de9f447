//! Heading ids, made as Python-Markdown makes them so that bookmarks keep working.

use std::collections::{HashMap, HashSet};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;

use crate::Slugs;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub fn slug(text: &str, slugs: Slugs, separator: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || c.is_whitespace() || matches!(c, '_' | '-');
    if text.is_ascii() && separator == "-" && matches!(slugs, Slugs::Ascii | Slugs::Unicode) {
        return ascii_slug(text);
    }
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let kept: String = match slugs {
        Slugs::Ascii if !words.is_ascii() => words.nfkd().filter(char::is_ascii).filter(is_kept).collect(),
        _ if words.is_ascii() => words.chars().filter(is_kept).collect(),
        _ => words.nfc().filter(is_kept).collect(),
    };
    if let Slugs::Pymdownx { lower_case, percent_encode } = slugs {
        let slug = if lower_case { kept.to_lowercase() } else { kept }.replace(' ', separator);
        return if percent_encode { utf8_percent_encode(&slug, RESERVED).to_string() } else { slug };
    }
    let mut slug = String::with_capacity(kept.len());
    let mut in_gap = false;
    for c in kept.trim().to_lowercase().chars() {
        let is_gap = c == ' ' || separator.contains(c);
        match (is_gap, in_gap) {
            (true, true) => {}
            (true, false) => slug.push_str(separator),
            (false, _) => slug.push(c),
        }
        in_gap = is_gap;
    }
    slug
}

/// The same for nearly every heading, in one pass.
fn ascii_slug(text: &str) -> String {
    let (mut slug, mut after_space) = (String::with_capacity(text.len()), false);
    for byte in text.bytes() {
        if byte.is_ascii_whitespace() {
            after_space = !slug.is_empty();
        } else if byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-') {
            if (std::mem::take(&mut after_space) || byte == b'-') && !slug.ends_with('-') {
                slug.push('-');
            }
            slug.extend((byte != b'-').then_some(char::from(byte.to_ascii_lowercase())));
        }
    }
    slug
}

/// Hands out ids that no element has yet.
pub struct UniqueIds {
    used: HashSet<String>,
    /// The id that each repeated slug got last, so that many repeats do not each count from 1.
    latest: HashMap<String, String>,
}

impl UniqueIds {
    pub fn new(used: impl IntoIterator<Item = String>) -> Self {
        Self { used: used.into_iter().collect(), latest: HashMap::new() }
    }

    /// `slug`, or the first of `slug_1`, `slug_2` and so on that is free.
    pub fn claim(&mut self, slug: String) -> String {
        let mut id = self.latest.get(&slug).unwrap_or(&slug).clone();
        while id.is_empty() || self.used.contains(&id) {
            let numbered = id.rsplit_once('_').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
            let (stem, number) = numbered.unwrap_or((&id, 0));
            id = format!("{stem}_{}", u64::from(number) + 1);
        }
        self.used.insert(id.clone());
        if id != slug {
            self.latest.insert(slug, id.clone());
        }
        id
    }
}
