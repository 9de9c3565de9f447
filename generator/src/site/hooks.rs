//! Where the rest of the generator joins the pipeline.

use clusterbook_markdown as md;

use super::{Files, Functions, Project, Scope};
use crate::diagnostic::Diagnostic;

/// The functions that pages can call.
pub fn register(functions: &mut Functions) {
    crate::guide::register(functions);
    crate::widgets::register(functions);
}

/// The name and text of each page of the guide that a cluster gets when the site writes none for it.
pub fn builtin_pages() -> Vec<(&'static str, &'static str)> {
    crate::guide::BUILTIN_PAGES.to_vec()
}

/// Sees each code block as it is rendered, and may give HTML to put under it.
pub fn code_footer(page: &Scope, block: &md::CodeBlock) -> Option<String> {
    crate::examples::code_footer(page, block)
}

/// Sees each page once it is rendered.
pub fn inspect(page: &Scope, document: &md::Document) {
    crate::examples::inspect(page, document);
}

/// Adds the files that depend on no page.
pub fn files(project: &Project, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) {
    crate::widgets::publish(project, files, diagnostics);
}
