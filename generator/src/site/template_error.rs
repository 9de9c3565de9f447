//! Turns Tera's errors into diagnostics.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use tera::ErrorKind;

use crate::diagnostic::{Diagnostic, Source, did_you_mean};

/// One fault, placed in the text that Tera was given.
pub struct Fault {
    pub message: String,
    /// The name of a template, or `None` for the text passed to `render_str`.
    pub template: Option<String>,
    pub span: Option<Range<usize>>,
}

impl Fault {
    /// The diagnostic without its place. Functions put their hint on a line of its own.
    pub fn diagnostic(&self, function_names: &[&str]) -> Diagnostic {
        let (message, hint) = match self.message.split_once("\nhint: ") {
            Some((message, hint)) => (message, Some(hint.to_owned())),
            None => (self.message.as_str(), None),
        };
        let unknown_function = message.strip_prefix("Unknown function `").and_then(|rest| rest.strip_suffix('`'));
        let hint = hint.or_else(|| did_you_mean(unknown_function?, function_names.iter().copied()));
        Diagnostic { hint, ..Diagnostic::error("template", message) }
    }

    /// The diagnostic, placed in a template of the theme if that is where it lies.
    pub fn in_theme(&self, templates: &BTreeMap<String, Arc<Source>>) -> Diagnostic {
        match self.template.as_ref().and_then(|name| templates.get(name)).zip(self.span.clone()) {
            Some((source, span)) => self.diagnostic(&[]).at(source, span),
            None => self.diagnostic(&[]),
        }
    }
}

/// At least one diagnostic.
pub fn in_theme(error: &tera::Error, templates: &BTreeMap<String, Arc<Source>>) -> Vec<Diagnostic> {
    faults(error, "", templates).iter().map(|fault| fault.in_theme(templates)).collect()
}

/// At least one fault. `text` is what was passed to `render_str`.
pub fn faults(error: &tera::Error, text: &str, templates: &BTreeMap<String, Arc<Source>>) -> Vec<Fault> {
    let template = |name: &str| templates.contains_key(name).then(|| name.to_owned());
    if let ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) = error.kind() {
        let span = Some(report.span().range.clone());
        return vec![Fault { message: report.message().to_owned(), template: template(report.filename()), span }];
    }
    // Unknown functions, filters and components come only as finished reports: "error: ...\n --> name:line:column".
    let reports = error.to_string();
    let lines: Vec<&str> = reports.lines().collect();
    let placed = lines.windows(2).filter_map(|pair| {
        let message = pair[0].strip_prefix("error: ")?.to_owned();
        let mut place = pair[1].trim_start().strip_prefix("--> ")?.rsplitn(3, ':');
        let (column, line, name) = (place.next()?.parse().ok()?, place.next()?.parse().ok()?, place.next()?);
        let text = templates.get(name).map_or(text, |source| &source.text);
        Some(Fault { message, template: template(name), span: word_at(text, line, column) })
    });
    let faults: Vec<Fault> = placed.collect();
    if faults.is_empty() { vec![Fault { message: reports, template: None, span: None }] } else { faults }
}

fn word_at(text: &str, line: usize, column: usize) -> Option<Range<usize>> {
    let line_start: usize = text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
    let start = line_start + text[line_start..].char_indices().nth(column.checked_sub(1)?)?.0;
    let length = text[start..].find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or_default();
    Some(start..start + length)
}
