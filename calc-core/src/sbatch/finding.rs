//! Places in a script or a command line, and a fault there in words.

use std::ops::Range;

use crate::job::Reason;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Script,
    CommandLine,
}

/// Bytes of the script, or of the arguments joined by spaces.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub origin: Origin,
    pub span: Range<usize>,
}

impl Place {
    pub(super) fn script(span: Range<usize>) -> Self {
        Self { origin: Origin::Script, span }
    }

    /// From the start of this place to the end of `last`.
    pub(super) fn through(&self, last: &Self) -> Self {
        Self { origin: self.origin, span: self.span.start..last.span.end }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    /// Slurm takes it, and may not do what was meant.
    Warning,
    /// The job is refused, or never starts.
    Error,
}

/// Puts `text` in place of some bytes of the finding's origin.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub severity: Severity,
    pub reason: Reason,
    pub place: Option<Place>,
    /// What to do about it.
    pub fix: Option<String>,
    /// The same as changes to the text, where what was meant is clear.
    pub edits: Vec<Edit>,
}

impl Finding {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The reason with the fix at the end of its message, for an answer that has no other room for it.
    pub fn with_fix(&self) -> Reason {
        let mut reason = self.reason.clone();
        if let Some(fix) = &self.fix {
            reason.message.extend(["; ", fix]);
        }
        reason
    }
}

/// The user's text as code in a message, cut short if it is long.
pub(super) fn shown(text: &str) -> String {
    format!("`{}`", cut(text, 80))
}

pub(super) fn cut(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
