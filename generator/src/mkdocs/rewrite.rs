//! Runs the plugins that rewrite a page before its Markdown is read.

use std::sync::Arc;

use clusterbook_markdown as md;

use crate::diagnostic::{Diagnostic, Source};
use crate::site::{Disk, Settings};

/// Each file that was looked for, by its path in the site, with what was there.
pub type Includes = Vec<(String, Option<Arc<Source>>)>;

pub struct Rewrite<'a> {
    pub(super) disk: &'a Disk,
    pub(super) settings: &'a Settings,
    /// The page's file, then each that was put into it: what `md::Span::file` counts.
    pub sources: Vec<Arc<Source>>,
    pub includes: Includes,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Rewrite<'a> {
    pub fn new(disk: &'a Disk, settings: &'a Settings, page: &Arc<Source>) -> Self {
        Self { disk, settings, sources: vec![Arc::clone(page)], includes: Vec::new(), diagnostics: Vec::new() }
    }

    /// `path` is the page's in the folder of pages, and `front_matter` gives its keys.
    pub fn page(
        &mut self,
        text: md::Text,
        path: &str,
        front_matter: impl FnOnce() -> serde_json::Map<String, serde_json::Value>,
    ) -> md::Text {
        let settings = self.settings;
        let text = self.include_files(text, &format!("{}/{path}", settings.content_dir));
        match &settings.mkdocs.macros {
            Some(macros) => self.expand_macros(macros, text, path, front_matter()),
            None => text,
        }
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic, span: md::Span) {
        self.diagnostics.push(diagnostic.at(&self.sources[span.file], span.range()));
    }
}
