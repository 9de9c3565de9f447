//! What the plugins that rewrite a page, before its Markdown is read, have read and found wrong.

use std::sync::Arc;

use clusterbook_markdown as md;

use crate::diagnostic::{Diagnostic, Source};
use crate::disk::Disk;
use crate::settings::Settings;

/// Each file that was looked for, by its path in the site, with what was there.
pub type Includes = Vec<(String, Option<Arc<Source>>)>;

pub struct Rewrite<'a> {
    pub(super) disk: &'a Disk,
    pub(super) settings: &'a Settings,
    /// The page's file, then each that was put into it: what `md::Span::file` counts.
    pub sources: Vec<Arc<Source>>,
    pub includes: Includes,
    pub diagnostics: Vec<Diagnostic>,
    /// A warning for each tag that Jinja could not run.
    pub left_as_typed: Vec<Diagnostic>,
}

impl<'a> Rewrite<'a> {
    pub fn new(disk: &'a Disk, settings: &'a Settings, page: &Arc<Source>) -> Self {
        let sources = vec![Arc::clone(page)];
        Self { disk, settings, sources, includes: Vec::new(), diagnostics: Vec::new(), left_as_typed: Vec::new() }
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic, span: md::Span) {
        self.diagnostics.push(diagnostic.at(&self.sources[span.file], span.range()));
    }
}
