//! The files of the search index. Any edit changes most of them, so the preview makes them only when a reader searches.

use std::sync::{Arc, OnceLock};

use super::files::{Content, Files};
use super::project::Project;
use super::render::Rendered;
use crate::paths;

const OFFLINE: &str = "search/offline.js";

#[derive(Default)]
pub struct SearchFiles {
    pages: Vec<Arc<Rendered>>,
    language: String,
    is_offline: bool,
    made: OnceLock<Files>,
}

impl SearchFiles {
    pub(super) fn of(project: &Project, pages: &[Arc<Rendered>]) -> Self {
        let (language, is_offline) = (project.settings.language.clone(), project.mkdocs.is_offline);
        Self { pages: pages.to_vec(), language, is_offline, made: OnceLock::new() }
    }

    pub fn get(&self, path: &str) -> Option<&Content> {
        let may_be_one = path == OFFLINE || paths::folder(path) == "search/" && path.ends_with(".json");
        may_be_one.then(|| self.all().get(path)).flatten()
    }

    pub(super) fn all(&self) -> &Files {
        // Made outside the lock: a thread that waits for rayon takes other work, which may ask for them too.
        self.made.get().unwrap_or_else(|| {
            let files = self.make();
            self.made.get_or_init(|| files)
        })
    }

    fn make(&self) -> Files {
        let lists = self.pages.iter().filter_map(|page| page.search_of_list.as_ref());
        let indexes: Vec<_> = self.pages.iter().map(|page| &page.search).chain(lists).collect();
        let index = clusterbook_search::files(&indexes, &self.language);
        let mut files = Files::default();
        if self.is_offline {
            // A page that is opened from a disk can fetch nothing, but it can load a script.
            let entries = index.iter().map(|(path, json)| format!("\"{}\":{json},\n", paths::file_name(path)));
            files.insert(OFFLINE, format!("document.currentScript.files = {{\n{}}};\n", String::from_iter(entries)));
        }
        for (path, json) in index {
            files.insert(path, json);
        }
        files
    }
}
