//! A site's settings, whether they come from `clusterbook.toml` or `mkdocs.yml`.

use std::collections::HashMap;
use std::str::FromStr;

use clusterbook_markdown as md;
use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::examples::Checks;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Native,
    /// Follows MkDocs wherever it differs, and only warns of what MkDocs lets pass.
    MkDocs,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub dialect: Dialect,
    pub title: String,
    pub description: Option<String>,
    pub base_url: Option<BaseUrl>,
    pub language: String,
    pub logo: Option<String>,
    pub favicon: Option<String>,
    /// HTML.
    pub copyright: Option<String>,
    pub notice: Option<String>,
    pub repository: Option<String>,
    /// What goes before a page's path in the content folder to make its edit link.
    pub edit_url: Option<String>,
    pub content_dir: String,
    /// Whether `a.md` becomes `a/` rather than `a.html`.
    pub directory_urls: bool,
    /// Whether pages go through Tera unless their front matter says otherwise.
    pub templates: bool,
    /// Whether clusters get the built-in pages; by default only those without a guide do.
    pub builtin_pages: Option<bool>,
    /// Cluster ids in the order to show them.
    pub clusters: Vec<String>,
    /// Sidebar groups in the order to show them.
    pub sections: Vec<String>,
    /// The sidebar as the author lists it, in place of one that follows the folders.
    pub nav: Option<Vec<NavEntry>>,
    /// Whether the top entries of the sidebar are tabs on a wide screen.
    pub tabs: bool,
    pub redirects: Vec<Redirect>,
    /// The names and addresses of the links in the footer.
    pub social: Vec<(String, String)>,
    /// The faults that stop the build of an MkDocs project.
    pub strict: Vec<Fault>,
    pub extra_css: Vec<String>,
    pub extra_js: Vec<String>,
    /// Those of `extra_js` that are modules, whatever their names end in.
    pub modules: Vec<String>,
    pub extra: serde_json::Map<String, serde_json::Value>,
    pub check: Checks,
    pub markdown: md::Options,
}

impl Default for Settings {
    fn default() -> Self {
        let mut markdown = md::Options::default();
        markdown.diagram_fences.push("mermaid".to_owned());
        Self {
            dialect: Dialect::Native,
            title: "Cluster guides".into(),
            description: None,
            base_url: None,
            language: "en".into(),
            logo: None,
            favicon: None,
            copyright: None,
            notice: None,
            repository: None,
            edit_url: None,
            content_dir: "content".into(),
            directory_urls: true,
            templates: true,
            builtin_pages: None,
            clusters: Vec::new(),
            sections: Vec::new(),
            nav: None,
            tabs: false,
            redirects: Vec::new(),
            social: Vec::new(),
            strict: Vec::new(),
            extra_css: Vec::new(),
            extra_js: Vec::new(),
            modules: Vec::new(),
            extra: serde_json::Map::new(),
            check: Checks::default(),
            markdown,
        }
    }
}

impl Settings {
    /// The path under which the site is hosted, with a slash at each end.
    pub fn base_path(&self) -> Option<&str> {
        self.base_url.as_ref().map(|base| base.path.as_str())
    }

    /// The full address of an encoded site path, if the site knows its host.
    pub fn absolute_url(&self, path: &str) -> Option<String> {
        let base = self.base_url.as_ref()?;
        Some(format!("{}{}{path}", base.origin.as_ref()?, base.path))
    }

    /// An error, or a warning in a site that MkDocs would have built in spite of it.
    pub fn fault(&self, fault: Fault, code: &'static str, message: String) -> Diagnostic {
        let severity = match self.dialect {
            Dialect::MkDocs if !self.strict.contains(&fault) => Severity::Warning,
            _ => Severity::Error,
        };
        Diagnostic { severity, ..Diagnostic::error(code, message).tolerable() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NavEntry {
    /// `target` is a path in the content folder, or a URL.
    Page {
        title: Option<String>,
        target: String,
        location: Option<Location>,
    },
    Section {
        title: String,
        children: Vec<NavEntry>,
    },
}

/// The first title that `nav` gives each page, by its path.
pub fn listed_titles(entries: &[NavEntry], titles: &mut HashMap<String, String>) {
    for entry in entries {
        match entry {
            NavEntry::Page { title: Some(title), target, .. } => {
                titles.entry(target.clone()).or_insert_with(|| title.clone());
            }
            NavEntry::Page { title: None, .. } => {}
            NavEntry::Section { children, .. } => listed_titles(children, titles),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Redirect {
    /// The path of a page, or a URL of the site.
    pub old: String,
    /// The path of a page, or a URL elsewhere.
    pub new: String,
    pub location: Option<Location>,
}

/// What a site can have wrong that MkDocs builds in spite of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// A link to a page or file that is not there.
    Link,
    /// A link that names no source file, and leads nowhere.
    Address,
    Anchor,
    /// An entry of `nav` whose page is not there.
    Nav,
    /// A redirect that cannot be made, or two pages with one address.
    Page,
    /// One that MkDocs does not notice, such as a broken link in raw HTML.
    Unnoticed,
}

/// Where the site is hosted: `https://example.edu/~hpc/docs/`, or only its path.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl {
    origin: Option<String>,
    path: String,
}

impl TryFrom<String> for BaseUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map_err(|expected| format!("`{text}`, {expected}"))
    }
}

impl FromStr for BaseUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected an address such as https://hpc.example.edu/docs/ or a path such as /docs/";
        if text.contains(|c: char| c.is_whitespace() || "?#\"<>\\".contains(c)) {
            return Err(EXPECTED);
        }
        let (origin, path) = match text.split_once("://") {
            Some(("http" | "https", rest)) if !rest.is_empty() && !rest.starts_with('/') => {
                let path = rest.find('/').map_or("", |slash| &rest[slash..]);
                (Some(text[..text.len() - path.len()].to_owned()), path)
            }
            None if text.starts_with('/') && !text.starts_with("//") => (None, text),
            _ => return Err(EXPECTED),
        };
        Ok(Self { origin, path: format!("{}/", path.trim_end_matches('/')) })
    }
}
