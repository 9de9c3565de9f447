//! A page to be rendered: a source, and the place that it takes in the site.

use std::sync::Arc;

use toml::Spanned;

use super::front_matter::FrontMatter;
use crate::diagnostic::{Diagnostic, Source};
use crate::paths;
use crate::settings::Settings;

#[derive(Debug, Clone)]
pub struct Page {
    pub source: Arc<Source>,
    pub front: FrontMatter,
    pub origin: Origin,
    /// Where it stands in the content folder, or would if it were not shared: `nexus/storage.md`.
    pub path: String,
    pub url: String,
    /// The id of the cluster that it is about.
    pub cluster: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    Own,
    /// With the path of its file in the content folder.
    Shared(String),
    BuiltIn,
}

impl Page {
    pub fn uses_templates(&self, settings: &Settings) -> bool {
        self.front.templates.unwrap_or(settings.templates || self.origin == Origin::BuiltIn)
    }

    /// Points a diagnostic at a value of the front matter.
    pub fn blame<T>(&self, value: &Spanned<T>, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(&self.source, value.span())
    }

    /// The file that an author would edit, from the content folder.
    pub fn file(&self) -> Option<&str> {
        match &self.origin {
            Origin::Own => Some(&self.path),
            Origin::Shared(path) => Some(path),
            Origin::BuiltIn => None,
        }
    }

    pub fn is_home(&self) -> bool {
        paths::is_index(&self.path) && paths::folder(&self.path).is_empty()
    }

    /// The path inside its cluster's folder, if it is in one.
    pub fn path_in_cluster(&self) -> Option<&str> {
        self.path.strip_prefix(self.cluster.as_deref()?)?.strip_prefix('/')
    }

    /// What the page has in common with its counterparts in other clusters' guides.
    pub fn topic(&self) -> Option<&str> {
        let from_path = || match self.path_in_cluster()? {
            "README.md" => Some("index"),
            path => paths::markdown_stem(path),
        };
        self.front.topic.as_deref().or_else(from_path)
    }

    /// The title of a page that states none.
    pub fn title_from_path(&self) -> String {
        match (self.is_home(), paths::is_index(&self.path)) {
            (true, _) => "Home".to_owned(),
            (_, true) => paths::title_from(paths::file_name(paths::folder(&self.path).trim_end_matches('/'))),
            _ => paths::title_from(paths::markdown_stem(paths::file_name(&self.path)).unwrap_or_default()),
        }
    }
}
