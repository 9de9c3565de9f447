//! What an MkDocs project asks for beyond a site's settings.

use std::collections::BTreeSet;

use clusterbook_markdown as md;

use super::rewrite::Rewrite;
use super::{includes, macros, patterns};
use crate::diagnostic::Diagnostic;
use crate::disk::{self, Disk, Stamp};
use crate::paths;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Extras {
    /// The files that the settings were read from, `mkdocs.yml` first.
    pub inputs: Vec<String>,
    /// Where snippets are looked for, each with its slash. `None` stands for the page's own folder.
    pub snippet_folders: Vec<Option<String>>,
    /// The theme's `custom_dir`, whose images, styles and scripts are published.
    pub theme_folder: Option<String>,
    /// Whether a section of the sidebar is a link to its index page.
    pub section_indexes: bool,
    /// Whether `/images/a.png` is in the site, wherever that is hosted.
    pub absolute_links: bool,
    /// Whether the site must work when it is opened from a disk.
    pub is_offline: bool,
    /// Where a config file other than `mkdocs.yml` wants its site.
    pub site_dir: Option<String>,
    /// The paths of the drafts and the pages that a password should guard.
    pub withheld: BTreeSet<String>,
    /// Whether a `!` pattern may bring back a hidden file.
    spares_files: bool,
    pub(super) excluded: Vec<patterns::Rules>,
    pub(super) includes: includes::Syntaxes,
    pub(super) macros: Option<macros::Macros>,
}

impl Extras {
    /// Whether a file of the pages' folder is left out of the site.
    pub fn excludes(&self, path: &str) -> bool {
        self.withheld.contains(path) || self.excluded.iter().any(|rules| rules.matches(path))
    }

    /// Adds `exclude_docs` to what MkDocs always leaves out, which its `!` patterns can bring back.
    pub(super) fn exclude(&mut self, patterns: &str) {
        self.spares_files = patterns.lines().any(|line| line.trim_start().starts_with('!'));
        let hidden = if self.spares_files { format!(".*\n!{}", disk::FOR_SERVERS.join("\n!")) } else { String::new() };
        self.excluded.push(patterns::Rules::gitignore(&format!("{hidden}\n/templates/\n{patterns}")));
    }

    /// The files of the pages' folder, before any is excluded.
    pub fn files(&self, disk: &Disk, folder: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<(String, Stamp)> {
        if self.spares_files {
            disk.files_but(folder, disk::is_leftover, diagnostics)
        } else {
            disk.files(folder, diagnostics)
        }
    }

    /// The files of the theme's folder that are neither templates nor Python, each after its path from there.
    pub fn theme_files(&self, disk: &Disk) -> Vec<(String, String)> {
        let Some(folder) = &self.theme_folder else { return Vec::new() };
        let is_code = |path: &str| [".html", ".xml", ".py", ".pyc", ".yml"].iter().any(|end| path.ends_with(end));
        let files = disk.files(folder, &mut Vec::new()).into_iter().map(|(path, _)| path);
        let published = files.filter(|path| !is_code(path) && paths::markdown_stem(path).is_none());
        published.map(|path| (path.clone(), format!("{folder}/{path}"))).collect()
    }

    /// Runs the plugins that rewrite a page. `path` is the page's in the folder of pages, and `front_matter` gives its keys.
    pub fn rewrite(
        &self,
        rewrite: &mut Rewrite,
        text: md::Text,
        path: &str,
        front_matter: impl FnOnce() -> serde_json::Map<String, serde_json::Value>,
    ) -> md::Text {
        let file = format!("{}/{path}", rewrite.settings.content_dir);
        let text = rewrite.include_files(&self.includes, text, &file);
        match &self.macros {
            Some(macros) => rewrite.expand_macros(macros, text, path, front_matter()),
            None => text,
        }
    }
}
