//! Problems as values, so that one run reports them all: in the terminal, as JSON or over a page.

mod baseline;
pub mod services;
mod terminal;

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde::ser::SerializeMap;

pub use baseline::Baseline;
pub use terminal::render;

/// A user's file, kept so that a diagnostic can quote it.
#[derive(Debug)]
pub struct Source {
    /// The path as the user should see it.
    pub name: String,
    pub text: String,
    /// The line and column at every [`STRIDE`]th byte, so that finding a place does not take longer in a long file.
    positions: OnceLock<Vec<(usize, usize)>>,
}

const STRIDE: usize = 1024;

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.text == other.text
    }
}

impl Eq for Source {}

/// The line and column after some more bytes of UTF-8.
fn advanced(position: (usize, usize), bytes: &[u8]) -> (usize, usize) {
    bytes.iter().fold(position, |(line, column), byte| match byte {
        b'\n' => (line + 1, 1),
        0x80..0xc0 => (line, column),
        _ => (line, column + 1),
    })
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), positions: OnceLock::new() })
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
#[derive(Debug, Clone)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

/// Settings hold a location for each entry of `nav`, so comparing them must not read the whole file each time.
impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.source.name == other.source.name && self.span == other.span
    }
}

impl Eq for Location {}

impl Location {
    pub fn new(source: &Arc<Source>, span: Range<usize>) -> Self {
        let start = source.text.floor_char_boundary(span.start);
        let end = source.text.ceil_char_boundary(span.end.max(start));
        Self { source: Arc::clone(source), span: start..end }
    }

    /// The line and column at which the span starts, both from 1.
    pub fn position(&self) -> (usize, usize) {
        let (bytes, stride) = (self.source.text.as_bytes(), self.span.start / STRIDE);
        let positions = self.source.positions.get_or_init(|| {
            let mut strides = bytes.chunks(STRIDE);
            std::iter::successors(Some((1, 1)), |&position| Some(advanced(position, strides.next()?))).collect()
        });
        advanced(positions[stride], &bytes[stride * STRIDE..self.span.start])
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
    /// Whether the site is still whole in spite of it, so that a baseline may accept it even as an error.
    pub is_tolerable: bool,
    /// Whether a site reports it once, at the first of its places.
    pub is_named_once: bool,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            location: None,
            hint: None,
            is_tolerable: false,
            is_named_once: false,
        }
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// A warning of a setting or syntax that we lack.
    pub fn unsupported(code: &'static str, message: impl Into<String>) -> Self {
        Self { is_named_once: true, ..Self::warning(code, message) }
    }

    /// A file operation that failed: "cannot `verb` `name`: cause".
    pub fn io(verb: &str, name: impl Display, error: &dyn Display) -> Self {
        Self::error("io", format!("cannot {verb} {name}: {error}"))
    }

    #[must_use]
    pub fn at(mut self, source: &Arc<Source>, span: Range<usize>) -> Self {
        self.location = Some(Location::new(source, span));
        self
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    #[must_use]
    pub fn tolerable(self) -> Self {
        Self { is_tolerable: true, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

pub fn error_count(diagnostics: &[Diagnostic]) -> usize {
    diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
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
