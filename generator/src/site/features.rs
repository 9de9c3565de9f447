//! What the rest of the generator adds to a build. The site calls it through this trait, and so depends on none of it.

use clusterbook_markdown as md;

use super::files::Files;
use super::functions::Functions;
use super::project::Project;
use super::scope::Scope;
use crate::diagnostic::Diagnostic;
use crate::examples::Outline;

pub trait Features: Sync {
    /// Adds the functions that pages can call.
    fn register(&self, functions: &mut Functions);

    /// The name and text of each page of the guide that a cluster gets when the site writes none for it.
    fn builtin_pages(&self) -> &[(&str, &str)];

    /// A further topic by which other pages of its cluster can link to the page with this text.
    fn role(&self, page: &str) -> Option<&'static str>;

    /// Sees each code block as it is rendered, with what stands above it, and may give HTML to put under it.
    fn code_footer(&self, page: &Scope, outline: &mut Outline, block: &md::CodeBlock) -> Option<String>;

    /// Sees each page once it is rendered.
    fn inspect(&self, page: &Scope, document: &md::Document);

    /// Adds the files that depend on no page.
    fn files(&self, project: &Project, files: &mut Files, diagnostics: &mut Vec<Diagnostic>);
}
