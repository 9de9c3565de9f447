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
        group = group.element(
            Snippet::source(&location.source.text)
                .path(&location.source.name)
                .annotation(AnnotationKind::Primary.span(location.span.clone())),
        );
    }
    if let Some(hint) = &diagnostic.hint {
        group = group.element(Level::HELP.message(hint));
    }
    Renderer::styled().render(&[group])
}
