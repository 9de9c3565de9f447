//! What an author says of a block: in its fence, in a comment before it or in a comment inside it.

use clusterbook_markdown::CodeBlock;

use super::outline::{Outline, marks_in};
use crate::diagnostic::Diagnostic;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Check {
    #[default]
    Passes,
    Fails,
    Skip,
    /// A template function wrote the block, and has judged it.
    Computed,
}

#[derive(Default)]
pub struct Marks {
    pub check: Check,
    pub cluster: Option<String>,
}

impl Marks {
    pub fn of(block: &CodeBlock, outline: &Outline, is_strict: bool) -> Result<Self, Diagnostic> {
        let in_fence = block.attributes.iter().filter(|(key, _)| key == "check" || key == "cluster").cloned();
        let inside = block.text.lines().filter_map(|line| line.trim_start().strip_prefix('#')).flat_map(marks_in);
        let mut marks = Self::default();
        for (key, value) in outline.marks.iter().cloned().chain(in_fence).chain(inside) {
            match (key.as_str(), value.as_str()) {
                ("check", "fails") => marks.check = Check::Fails,
                ("check", "skip") => marks.check = Check::Skip,
                ("check", "computed") => marks.check = Check::Computed,
                ("cluster", _) => marks.cluster = Some(value),
                _ => {
                    // A comment of the site's own may happen to start as a mark does.
                    let new = if is_strict || block.attribute(&key).is_some() {
                        Diagnostic::error
                    } else {
                        Diagnostic::warning
                    };
                    let unknown = new("bad-value", format!("`{key}={value}` is not a way to check a block"));
                    return Err(unknown.hint("write `check=fails`, `check=skip` or `cluster=ID`"));
                }
            }
        }
        Ok(marks)
    }
}
