//! The YAML (`---`) or TOML (`+++`) at the top of a page.

use std::ops::Range;
use std::sync::Arc;

use super::fields::Fields;
use super::settings::Dialect;
use crate::diagnostic::{Diagnostic, Location, Severity, Source};
use crate::yaml;

#[derive(Debug, Clone, Default)]
pub struct FrontMatter {
    /// Where the Markdown starts in the file.
    pub body_start: usize,
    pub title: Option<Placed<String>>,
    pub nav_title: Option<Placed<String>>,
    pub description: Option<Placed<String>>,
    pub order: Option<i64>,
    pub section: Option<String>,
    pub layout: Option<Placed<String>>,
    pub hide: Vec<String>,
    pub draft: bool,
    pub topic: Option<String>,
    pub cluster: Option<Placed<String>>,
    pub clusters: Option<Placed<Vec<String>>>,
    pub when: Option<Placed<String>>,
    pub templates: Option<bool>,
    pub extra: serde_json::Map<String, serde_json::Value>,
}

/// A value that can turn out wrong later, with its place.
#[derive(Debug, Clone)]
pub struct Placed<T> {
    pub value: T,
    pub location: Location,
}

impl<T> Placed<T> {
    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(&self.location.source, self.location.span.clone())
    }
}

impl FrontMatter {
    pub fn read(source: &Arc<Source>, dialect: Dialect, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let (front, problems) = match fields(source) {
            Ok(Some((fields, body_start))) => Self::from_fields(fields, body_start, dialect),
            Ok(None) => (Self::default(), Vec::new()),
            Err(problems) => (Self::default(), problems),
        };
        diagnostics.extend(problems.into_iter().map(|problem| match dialect {
            Dialect::Native => problem,
            Dialect::MkDocs => Diagnostic { severity: Severity::Warning, ..problem },
        }));
        front
    }

    fn from_fields(mut fields: Fields, body_start: usize, dialect: Dialect) -> (Self, Vec<Diagnostic>) {
        let mut front = Self {
            body_start,
            title: placed(&mut fields, "title", Fields::text),
            nav_title: placed(&mut fields, "nav_title", Fields::text),
            description: placed(&mut fields, "description", Fields::text),
            cluster: placed(&mut fields, "cluster", Fields::text),
            topic: fields.text("topic"),
            templates: fields.take("templates"),
            extra: fields.take("extra").unwrap_or_default(),
            ..Self::default()
        };
        if dialect == Dialect::MkDocs {
            // MkDocs takes any key, and sites use names such as `layout` and `order` for their own ends.
            front.hide = fields.take("hide").unwrap_or_default();
            front.extra.extend(fields.rest());
        } else {
            front.hide = fields.take_with("hide", hidden_parts).unwrap_or_default();
            front.order = fields.take("order");
            front.section = fields.text("section");
            front.layout = placed(&mut fields, "layout", Fields::text);
            front.draft = fields.take("draft").unwrap_or_default();
            front.clusters = placed(&mut fields, "clusters", Fields::take);
            front.when = placed(&mut fields, "when", Fields::text);
        }
        (front, fields.finish())
    }

    pub fn hides(&self, part: &str) -> bool {
        self.hide.iter().any(|hidden| hidden == part)
    }
}

fn hidden_parts(parts: Vec<String>) -> Result<Vec<String>, String> {
    match parts.iter().find(|part| !matches!(part.as_str(), "navigation" | "toc")) {
        Some(part) => Err(format!("found `{part}`, expected `navigation` or `toc`")),
        None => Ok(parts),
    }
}

fn placed<T>(
    fields: &mut Fields,
    key: &'static str,
    read: impl FnOnce(&mut Fields, &'static str) -> Option<T>,
) -> Option<Placed<T>> {
    let location = fields.location(key);
    Some(Placed { value: read(fields, key)?, location: location? })
}

/// The front matter's keys and the start of the body, if there is front matter.
fn fields(source: &Arc<Source>) -> Result<Option<(Fields, usize)>, Vec<Diagnostic>> {
    let text = &source.text;
    let start = text.len() - text.trim_start_matches(['\r', '\n']).len();
    let opening = text[start..].split_inclusive('\n').next().unwrap_or_default();
    let delimiter = opening.trim_end();
    if !matches!(delimiter, "---" | "+++") {
        return Ok(None);
    }
    let inside = start + opening.len();
    // A page may also open with a rule, and the text after it must not vanish.
    let is_meant = delimiter == "+++" || starts_with_key(&text[inside..]);
    let Some(closing) = closing_line(text, inside, delimiter) else {
        let unclosed = Diagnostic::error("front-matter", "the front matter is never closed")
            .at(source, start..start + delimiter.len())
            .hint(format!("end it with a line of `{delimiter}`"));
        return if is_meant { Err(unclosed.into()) } else { Ok(None) };
    };
    let range = inside..closing.start;
    let fields = if delimiter == "+++" || text[range.clone()].trim().is_empty() {
        // With its opening line as a comment, the TOML keeps its line numbers.
        Some(Fields::toml(&Source::new(&source.name, text[..range.end].replacen(delimiter, "###", 1)))?)
    } else if is_meant {
        Fields::yaml(source, &yaml::parse(source, range)?)
    } else {
        None
    };
    Ok(fields.map(|fields| (fields, closing.end)))
}

fn starts_with_key(text: &str) -> bool {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let key = line.and_then(|line| line.split_once(':')).map(|(key, _)| key.trim_end().trim_matches(['"', '\'']));
    key.is_some_and(|key| key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)))
}

fn closing_line(text: &str, mut start: usize, delimiter: &str) -> Option<Range<usize>> {
    for line in text[start..].split_inclusive('\n') {
        if line.trim_end() == delimiter || (delimiter == "---" && line.trim_end() == "...") {
            return Some(start..start + line.len());
        }
        start += line.len();
    }
    None
}
