//! Material's icons. We ship no icon sets, so those that carry meaning are written as characters.

use std::ops::Range;

use super::Writer;

/// The first of these that is among the words of an icon's name gives its character.
const CHARACTERS: [(&str, &str); 19] = [
    ("check", "✓"),
    ("close", "✗"),
    ("xmark", "✗"),
    ("times", "✗"),
    ("x", "✗"),
    ("cancel", "✗"),
    ("minus", "−"),
    ("plus", "+"),
    ("alert", "⚠"),
    ("exclamation", "⚠"),
    ("information", "ⓘ"),
    ("info", "ⓘ"),
    ("star", "★"),
    ("external", "↗"),
    ("right", "→"),
    ("left", "←"),
    ("up", "↑"),
    ("down", "↓"),
    ("download", "↓"),
];

impl Writer<'_> {
    /// An icon that has no character is left out, unless it `stands_alone`: then its name is shown.
    pub(super) fn icon(&mut self, range: Range<usize>, stands_alone: bool) {
        let is_meaning = |word: &&str| !matches!(*word, "solid" | "regular" | "brands" | "outline" | "16" | "24");
        let words: Vec<&str> = self.tree.source[range.clone()].split('-').skip(1).filter(is_meaning).collect();
        match CHARACTERS.iter().find(|(word, _)| words.contains(word)) {
            Some((_, character)) => self.html.extend(["<span class=\"twemoji\">", character, "</span>"]),
            None => {
                let message = "Material's icons are not supported: one is left out, or named where it stands alone";
                self.unsupported(message.to_owned(), range);
                if stands_alone {
                    self.write(&words.join(" "));
                }
            }
        }
    }
}
