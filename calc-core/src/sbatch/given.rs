//! The words of a command line or a directive, and the options that they give.

use super::{Origin, Place, Program, write};

/// One argument, with its quotes removed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub(super) text: String,
    pub(super) place: Place,
    /// Equal for the words of one directive.
    pub(super) line: usize,
    pub(super) has_escaped_space: bool,
}

impl Word {
    pub fn on_command_line(text: &str, span: std::ops::Range<usize>) -> Self {
        Self {
            text: text.into(),
            place: Place { origin: Origin::CommandLine, span },
            line: 0,
            has_escaped_space: false,
        }
    }
}

/// An option that a job gives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Given {
    /// The long name in full, without dashes.
    pub name: &'static str,
    pub value: Option<String>,
    /// The name and the value.
    pub place: Place,
    /// True if the value stands for something that the reader must fill in: `<project>`.
    pub is_placeholder: bool,
    /// What was typed before the value: `--time=` or `-t `.
    pub(super) lead: String,
    pub(super) program: Program,
    pub(super) has_escaped_space: bool,
}

impl Given {
    pub(super) fn text(&self) -> &str {
        self.value.as_deref().unwrap_or_default()
    }

    /// The option as it was typed.
    pub(super) fn typed(&self) -> String {
        self.with_value(self.text())
    }

    /// The same, with nothing after an option that has no value.
    pub(super) fn typed_alone(&self) -> String {
        if self.value.is_some() { self.typed() } else { self.lead.trim_end_matches('=').into() }
    }

    /// The option as it was typed, with another value.
    pub(super) fn with_value(&self, value: &str) -> String {
        let quote = if self.place.origin == Origin::Script { write::quoted_in_directive } else { write::quoted };
        format!("{}{}", self.lead, quote(value))
    }
}
