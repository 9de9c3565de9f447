//! Checks that each link leads somewhere, once the whole site is built.

use std::collections::HashMap;
use std::sync::Arc;

use super::files::Files;
use super::links::Reference;
use super::render::Rendered;
use super::search_files::SearchFiles;
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::paths;
use crate::settings::{Fault, Settings};

pub struct Checker<'a> {
    settings: &'a Settings,
    files: &'a Files,
    search: &'a SearchFiles,
    /// By the path of the HTML file.
    pages: HashMap<String, &'a Rendered>,
}

impl<'a> Checker<'a> {
    pub fn new(settings: &'a Settings, files: &'a Files, search: &'a SearchFiles, pages: &'a [Arc<Rendered>]) -> Self {
        let pages = pages.iter().map(|rendered| (paths::file_at(&rendered.page.url).into_owned(), &**rendered));
        Self { settings, files, search, pages: pages.collect() }
    }

    pub fn check(&self, from: &Rendered, reference: &Reference) -> Option<Diagnostic> {
        let Reference { typed, target, fragment, kind, fault, location } = reference;
        let broken = |fault, code, why: String, hint| {
            let fault = self.settings.fault(fault, code, format!("the {kind} `{typed}` {why}"));
            Some(Diagnostic { hint, ..fault.at(&location.source, location.span.clone()) })
        };
        let exists = |file: &str| self.files.contains(file) || self.search.get(file).is_some();
        let mut file = paths::file_at(target);
        if !exists(&file) {
            // Web servers add the slash to a folder's name.
            file = format!("{target}/index.html").into();
        }
        if !exists(&file) {
            return broken(*fault, "broken-link", "leads to no file".to_owned(), self.nearest_source(from, typed));
        }
        let hint = self.pages.get(&*file)?.lacks_anchor(fragment)?;
        let fault = if *fault == Fault::Unnoticed { Fault::Unnoticed } else { Fault::Anchor };
        broken(fault, "broken-anchor", format!("leads to a page with no anchor `{fragment}`"), hint)
    }

    /// Suggests a file in the folder that the link names.
    fn nearest_source(&self, from: &Rendered, typed: &str) -> Option<String> {
        let typed = typed.split(['#', '?']).next()?.trim_end_matches('/');
        let wanted = paths::resolve(&from.page.path, typed)?;
        if self.files.contains(&format!("{wanted}.md")) {
            return Some(format!("did you mean `{typed}.md`?"));
        }
        did_you_mean(paths::file_name(typed), self.files.names_near(&wanted))
    }
}
