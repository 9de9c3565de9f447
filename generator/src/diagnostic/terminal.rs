//! Diagnostics as text, with the source line quoted.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Severity};

/// Renders with ANSI colours; print it through `anstream`, which drops them where they are unwanted.
pub fn render(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code));
    if let Some(location) = &diagnostic.location {
        // The renderer measures every line that it is given, so it gets only those that it will show.
        let (text, span) = (&location.source.text, &location.span);
        let before = text[..span.start].strip_suffix('\n').filter(|_| span.start == text.len());
        let start = before.unwrap_or(&text[..span.start]).rfind('\n').map_or(0, |end| end + 1);
        let end = text[span.end..].find('\n').map_or(text.len(), |offset| span.end + offset + 1);
        group = group.element(
            Snippet::source(&text[start..end])
                .line_start(text[..start].bytes().filter(|byte| *byte == b'\n').count() + 1)
                .path(&location.source.name)
                .annotation(AnnotationKind::Primary.span(span.start - start..span.end - start)),
        );
    }
    if let Some(hint) = &diagnostic.hint {
        group = group.element(Level::HELP.message(hint));
    }
    Renderer::styled().render(&[group])
}
