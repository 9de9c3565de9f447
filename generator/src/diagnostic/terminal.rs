//! Diagnostics as text, with the source line quoted.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Location, Severity};

/// A line that goes on for more bytes on either side of the place is not quoted.
const REACH: usize = 4096;

/// Renders with ANSI colours; print it through `anstream`, which drops them where they are unwanted.
pub fn render(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code));
    if let Some(location) = &diagnostic.location {
        let (name, (line, column)) = (&location.source.name, location.position());
        group = match quoted(location, line) {
            Some(snippet) => group.element(snippet.path(name)),
            None => group.element(Origin::path(name).line(line).char_column(column)),
        };
    }
    if let Some(hint) = &diagnostic.hint {
        group = group.element(Level::HELP.message(hint));
    }
    Renderer::styled().render(&[group])
}

/// The renderer measures every line that it is given, so it gets only those that it will show.
fn quoted(Location { source, span }: &Location, line: usize) -> Option<Snippet<'_, Annotation<'_>>> {
    let text = &source.text;
    let near = text.floor_char_boundary(span.start.saturating_sub(REACH))..text.floor_char_boundary(span.end + REACH);
    let before = &text[near.start..span.start];
    let past_last_line = before.strip_suffix('\n').filter(|_| span.start == text.len());
    let start = past_last_line.unwrap_or(before).rfind('\n').map(|end| near.start + end + 1);
    let start = start.or((near.start == 0).then_some(0))?;
    let end = text[span.end..near.end].find('\n').map(|offset| span.end + offset + 1);
    let end = end.or((near.end == text.len()).then_some(text.len()))?;
    let snippet = Snippet::source(&text[start..end]).line_start(line - usize::from(past_last_line.is_some()));
    Some(snippet.annotation(AnnotationKind::Primary.span(span.start - start..span.end - start)))
}
