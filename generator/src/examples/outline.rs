//! Follows a page from top to bottom, and knows what stands above and around each code block.

use std::sync::Arc;

use clusterbook_markdown::Landmark;

/// The word that makes a comment a mark: `<!-- clusterbook: check=skip -->`.
const MARK: &str = "clusterbook:";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Label {
    Heading {
        level: u8,
        text: String,
    },
    /// `set` has the labels of all the tabs that a reader chooses from.
    Tab {
        text: String,
        set: Arc<[String]>,
    },
    /// The title of a note or of a folded section.
    Callout(String),
}

#[derive(Default)]
pub struct Outline {
    /// From the outermost to the nearest.
    pub(super) labels: Vec<Label>,
    /// The last paragraph since a heading or a code block.
    pub(super) lead_in: String,
    /// What the comments since then say of the next block.
    pub(super) marks: Vec<(String, String)>,
    /// The labels above the last salloc, while its allocation may last.
    allocation: Option<Vec<Label>>,
    /// Why the modules that an earlier block has left available are unknown.
    pub(super) lost_modules: Option<clusterbook_core::modules::Skip>,
}

impl Outline {
    pub fn pass(&mut self, landmark: &Landmark) {
        match *landmark {
            Landmark::Heading { level, text } => {
                while matches!(self.labels.last(), Some(Label::Heading { level: above, .. }) if *above >= level) {
                    self.labels.pop();
                }
                self.labels.push(Label::Heading { level, text: text.to_owned() });
                self.pass_code();
            }
            Landmark::Tab { label, set } => self.labels.push(Label::Tab { text: label.to_owned(), set: set.clone() }),
            Landmark::Callout { title } => self.labels.push(Label::Callout(title.to_owned())),
            Landmark::End => {
                let opened = self.labels.iter().rposition(|label| !matches!(label, Label::Heading { .. }));
                self.labels.truncate(opened.unwrap_or(self.labels.len()));
                self.pass_code();
            }
            Landmark::Paragraph(text) => text.clone_into(&mut self.lead_in),
            Landmark::Comment(text) => self.marks.extend(marks_in(text)),
            _ => {}
        }
    }

    /// What was said of one block does not hold for the next.
    pub fn pass_code(&mut self) {
        self.lead_in.clear();
        self.marks.clear();
    }

    /// Whether an earlier block's salloc still holds: in its section, but not in another tab.
    pub(super) fn is_in_allocation(&self) -> bool {
        let headings = |labels: &[Label]| -> Vec<Label> {
            labels.iter().filter(|label| matches!(label, Label::Heading { .. })).cloned().collect()
        };
        let tab = |labels: &[Label]| {
            labels
                .iter()
                .rev()
                .find_map(|label| if let Label::Tab { text, .. } = label { Some(text.clone()) } else { None })
        };
        self.allocation.as_ref().is_some_and(|then| {
            headings(&self.labels).starts_with(&headings(then))
                && tab(then).zip(tab(&self.labels)).is_none_or(|(then, now)| then == now)
        })
    }

    pub(super) fn set_allocation(&mut self, is_held: bool) {
        self.allocation = is_held.then(|| self.labels.clone());
    }
}

/// The keys and values in the text of a comment such as `clusterbook: cluster=alpha check=fails`.
pub fn marks_in(comment: &str) -> impl Iterator<Item = (String, String)> {
    let words = comment.trim_start().strip_prefix(MARK).unwrap_or_default().split_whitespace();
    words
        .map(|word| word.split_once('=').unwrap_or((word, "")))
        .map(|(key, value)| (key.to_owned(), value.trim_matches(['"', '\'', ',']).to_owned()))
}
