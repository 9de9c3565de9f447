//! Turns Tera's errors into diagnostics.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use tera::ErrorKind;

use super::hint;
use super::limits::Guarded;
use crate::diagnostic::{Diagnostic, Source, did_you_mean};

/// The theme's templates by name, each as it was written and as Tera reads it.
pub type Templates = BTreeMap<String, (Arc<Source>, Guarded)>;

/// One fault, placed in the template as it was written.
#[derive(Default)]
pub struct Fault {
    pub message: String,
    pub hint: Option<String>,
    /// The name in a call that Tera refused before it ran anything.
    pub unknown_function: Option<String>,
    pub is_syntax: bool,
    /// The name of a template, or `None` for the text passed to `render_str`.
    pub template: Option<String>,
    pub span: Option<Range<usize>>,
}

impl Fault {
    /// The diagnostic without its place.
    pub fn diagnostic(&self, function_names: &[&str]) -> Diagnostic {
        let nearest = || did_you_mean(self.unknown_function.as_ref()?, function_names.iter().copied());
        Diagnostic { hint: self.hint.clone().or_else(nearest), ..Diagnostic::error("template", &self.message) }
    }

    /// The diagnostic, placed in a template of the theme if that is where it lies.
    pub fn in_theme(&self, templates: &Templates) -> Diagnostic {
        match self.template.as_ref().and_then(|name| templates.get(name)).zip(self.span.clone()) {
            Some(((source, _), span)) => self.diagnostic(&[]).at(source, span),
            None => self.diagnostic(&[]),
        }
    }
}

/// At least one diagnostic.
pub fn in_theme(error: &tera::Error, templates: &Templates) -> Vec<Diagnostic> {
    faults(error, &Guarded::trusted(""), templates).iter().map(|fault| fault.in_theme(templates)).collect()
}

/// At least one fault. `text` is what was passed to `render_str`.
pub fn faults(error: &tera::Error, text: &Guarded, templates: &Templates) -> Vec<Fault> {
    let hint = hint::take();
    let template = |name: &str| templates.contains_key(name).then(|| name.to_owned());
    let guarded = |name: &str| templates.get(name).map_or(text, |(_, guarded)| guarded);
    if let ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) = error.kind() {
        let span = Some(guarded(report.filename()).written(report.span().range.clone()));
        let is_syntax = matches!(error.kind(), ErrorKind::SyntaxError(_));
        return vec![Fault {
            message: report.message().to_owned(),
            hint,
            unknown_function: None,
            is_syntax,
            template: template(report.filename()),
            span,
        }];
    }
    // Unknown functions, filters and components come only as finished reports: "error: ...\n --> name:line:column".
    let reports = error.to_string();
    let lines: Vec<&str> = reports.lines().collect();
    let placed = lines.windows(2).filter_map(|pair| {
        let message = pair[0].strip_prefix("error: ")?.to_owned();
        let mut place = pair[1].trim_start().strip_prefix("--> ")?.rsplitn(3, ':');
        let (column, line, name) = (place.next()?.parse().ok()?, place.next()?.parse().ok()?, place.next()?);
        let text = &guarded(name).text;
        let word = word_at(text, line, column);
        let is_call =
            |word: &Range<usize>| text[word.end..].starts_with('(') && !text[..word.start].trim_end().ends_with('|');
        let unknown_function = word.clone().filter(is_call).map(|word| text[word].to_owned());
        let span = word.map(|word| guarded(name).written(word));
        Some(Fault { message, unknown_function, template: template(name), span, ..Fault::default() })
    });
    let faults: Vec<Fault> = placed.collect();
    if faults.is_empty() { vec![Fault { message: reports, hint, ..Fault::default() }] } else { faults }
}

fn word_at(text: &str, line: usize, column: usize) -> Option<Range<usize>> {
    let line_start: usize = text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
    let start = line_start + text[line_start..].char_indices().nth(column.checked_sub(1)?)?.0;
    let length = text[start..].find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or_default();
    Some(start..start + length)
}
