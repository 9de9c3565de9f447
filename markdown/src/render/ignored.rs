//! Names the attributes and classes that mean something to Material for MkDocs and nothing here.

use super::Writer;
use crate::syntax::attributes::Attributes;

const ATTRIBUTES: [(&str, &str); 4] = [
    ("data-search-exclude", "the text is still found by search"),
    ("data-preview", "the link shows no preview"),
    ("data-gallery", "the image opens in no gallery"),
    ("data-copy", "the copy button copies the code as shown"),
];

const CLASSES: [(&str, &str); 3] = [
    ("annotate", "annotations stay a `(1)` with a numbered list below"),
    ("select", "lines of code cannot be selected by a link"),
    ("result", "the block is not joined to the code above it"),
];

impl Writer<'_> {
    pub(super) fn name_ignored(&mut self, attributes: &Attributes) {
        for (name, value) in &attributes.0 {
            self.name_if_ignored(name, value);
        }
    }

    pub(super) fn name_if_ignored(&mut self, name: &str, value: &str) {
        let attribute = ATTRIBUTES.iter().filter(|(known, _)| *known == name).map(|found| ("attribute", found));
        let has_class = |known: &str| name == "class" && value.split_whitespace().any(|class| class == known);
        let classes = CLASSES.iter().filter(|(known, _)| has_class(known)).map(|found| ("class", found));
        for (kind, (word, consequence)) in attribute.chain(classes) {
            let message = format!("Material's {kind} `{word}` is not supported: {consequence}");
            if !self.unsupported.contains(&message) {
                // Attributes keep no place, so this is where the page first writes the word as one.
                let source = self.tree.source;
                let is_meant = |&at: &usize| kind == "attribute" || source[..at].ends_with(['.', '"']);
                let at = source.match_indices(word).map(|(at, _)| at).find(is_meant).unwrap_or(0);
                self.unsupported(message, at..source.len().min(at + word.len()));
            }
        }
    }
}
