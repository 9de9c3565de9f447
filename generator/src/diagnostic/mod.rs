//! Problems as values, so that one run reports them all: in the terminal, as JSON or over a page.

mod terminal;

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::ser::SerializeMap;

pub use terminal::render;

/// A user's file, kept so that a diagnostic can quote it.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// The path as the user should see it.
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    /// Reads a UTF-8 file and drops its byte order mark.
    pub fn read(path: &Path, name: impl Into<String>) -> Result<Arc<Self>, Diagnostic> {
        let name = name.into();
        match std::fs::read_to_string(path) {
            Ok(text) => Ok(Self::new(name, text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))),
            Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                Err(Diagnostic::error("encoding", format!("{name} is not UTF-8 text")).hint("save it as UTF-8"))
            }
            Err(error) => Err(Diagnostic::io("read", name, &error)),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// A range of bytes in a source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Location {
    /// The line and column at which the span starts, both from 1.
    pub fn position(&self) -> (usize, usize) {
        let before = &self.source.text[..self.span.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable kebab-case name for the kind of problem.
    pub code: &'static str,
    pub message: String,
    pub location: Option<Location>,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code, message: message.into(), location: None, hint: None }
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// A file operation that failed: "cannot `verb` `name`: cause".
    pub fn io(verb: &str, name: impl Display, error: &dyn Display) -> Self {
        Self::error("io", format!("cannot {verb} {name}: {error}"))
    }

    #[must_use]
    pub fn at(mut self, source: &Arc<Source>, span: Range<usize>) -> Self {
        let start = source.text.floor_char_boundary(span.start);
        let end = source.text.ceil_char_boundary(span.end.max(start));
        self.location = Some(Location { source: Arc::clone(source), span: start..end });
        self
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A hint that names the nearest of `names`, if one is close.
pub fn did_you_mean<'a>(name: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let names: Vec<&str> = names.into_iter().collect();
    clusterbook_core::text::nearest(name, &names).map(|name| format!("did you mean `{name}`?"))
}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let position = self.location.as_ref().map(Location::position);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("severity", &self.severity)?;
        map.serialize_entry("code", self.code)?;
        map.serialize_entry("message", &self.message)?;
        map.serialize_entry("file", &self.location.as_ref().map(|location| &location.source.name))?;
        map.serialize_entry("line", &position.map(|(line, _)| line))?;
        map.serialize_entry("column", &position.map(|(_, column)| column))?;
        map.serialize_entry("hint", &self.hint)?;
        map.end()
    }
}
