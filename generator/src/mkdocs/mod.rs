//! Reads a project written for MkDocs as a site of ours: `mkdocs.yml`, and the plugins that decide what a page says.

mod anchors;
mod blog;
mod config;
mod extensions;
mod includes;
mod macros;
mod nav;
mod patterns;
mod plugins;
mod rewrite;

use clusterbook_markdown as md;

pub use rewrite::{Includes, Rewrite};

use self::config::Config;
use crate::diagnostic::Diagnostic;
use crate::site::{Dialect, Disk, Settings, paths};
use crate::yaml::Node;

/// What only an MkDocs project can ask for.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Extras {
    /// The files that the settings were read from, besides `mkdocs.yml`.
    pub inputs: Vec<String>,
    /// Where snippets are looked for, each with its slash. `None` stands for the page's own folder.
    pub snippet_folders: Vec<Option<String>>,
    /// The theme's `custom_dir`, whose images, styles and scripts are published.
    pub theme_folder: Option<String>,
    /// Whether a section of the sidebar is a link to its index page.
    pub section_indexes: bool,
    /// Whether `/images/a.png` is in the site, wherever that is hosted.
    pub absolute_links: bool,
    excluded: Vec<patterns::Rules>,
    includes: includes::Syntaxes,
    macros: Option<macros::Macros>,
}

impl Extras {
    /// Whether a file of the pages' folder is left out of the site.
    pub fn excludes(&self, path: &str) -> bool {
        path.starts_with("templates/") || self.excluded.iter().any(|rules| rules.matches(path))
    }

    /// The files of the theme's folder that are neither templates nor Python, each after its path from there.
    pub fn theme_files(&self, disk: &Disk) -> Vec<(String, String)> {
        let Some(folder) = &self.theme_folder else { return Vec::new() };
        let is_code = |path: &str| [".html", ".xml", ".py", ".pyc", ".yml"].iter().any(|end| path.ends_with(end));
        let files = disk.files(folder, &mut Vec::new()).into_iter().map(|(path, _)| path);
        let published = files.filter(|path| !is_code(path) && paths::markdown_stem(path).is_none());
        published.map(|path| (path.clone(), format!("{folder}/{path}"))).collect()
    }
}

/// The settings in the file `name`. `None` if it has errors that leave no site to build.
pub fn settings(disk: &Disk, name: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<Settings> {
    let mut config = Config::read(disk, name, diagnostics)?;
    let root = std::mem::take(&mut config.root);
    let mut settings = Settings {
        dialect: Dialect::MkDocs,
        templates: false,
        content_dir: docs_folder(&mut config, &root, name)?,
        directory_urls: config.flag(&root, "use_directory_urls").unwrap_or(true),
        description: config.text(&root, "site_description"),
        copyright: config.text(&root, "copyright"),
        repository: config.text(&root, "repo_url"),
        extra_css: files(root.get("extra_css")),
        extra_js: files(root.get("extra_javascript")),
        extra: root.get("extra").map(config::variables).unwrap_or_default(),
        ..Settings::default()
    };
    if !settings.extra_js.is_empty() {
        settings.extra_js.insert(0, "theme/material.js".to_owned());
    }
    match config.text(&root, "site_name") {
        Some(title) => settings.title = md::plain_text(&title),
        None => config.warn(&root, Diagnostic::warning("missing-key", "`site_name` is missing")),
    }
    if let Some((node, url)) = root.get("site_url").zip(config.text(&root, "site_url")) {
        let refuse =
            |cause| config.warn(node, Diagnostic::warning("mkdocs", format!("`site_url` is ignored: {cause}")));
        settings.base_url = url.parse().map_err(refuse).ok();
    }
    settings.edit_url = edit_url(&mut config, &root, settings.repository.as_deref());
    let links = root
        .get("validation")
        .map(|all| all.get("links").filter(|_| all.get("absolute_links").is_none()).unwrap_or(all));
    settings.mkdocs.absolute_links =
        links.and_then(|links| links.get("absolute_links")?.as_str()) == Some("relative_to_docs");
    for key in ["exclude_docs", "draft_docs"] {
        settings.mkdocs.excluded.extend(config.text(&root, key).map(|lines| patterns::Rules::gitignore(&lines)));
    }
    theme(&mut config, root.get("theme").unwrap_or(&Node::default()), &mut settings);
    extensions::apply(&mut config, &root, &mut settings);
    plugins::apply(&mut config, &root, &mut settings);
    settings.mkdocs.inputs = config.inputs;
    Some(settings)
}

fn docs_folder(config: &mut Config, root: &Node, file: &str) -> Option<String> {
    let typed = config.text(root, "docs_dir").unwrap_or_else(|| "docs".to_owned());
    let problem = match config::inside_site(&typed) {
        Some(folder) if config.disk.path(&folder).is_dir() => return Some(folder),
        Some(_) => Diagnostic::error("no-site", format!("there is no folder `{typed}` beside {file}"))
            .hint("name the folder of pages with `docs_dir`"),
        None => Diagnostic::error("outside-site", format!("`docs_dir` leads outside the site: {typed}")).hint(format!(
            "in a folder that holds both, write a mkdocs.yml with `docs_dir` and an `INHERIT` of this {file}"
        )),
    };
    config.warn(root.get("docs_dir").unwrap_or(root), problem);
    None
}

/// Styles or scripts, each a path or a map with one.
fn files(list: Option<&Node>) -> Vec<String> {
    let paths = list.map_or(&[][..], Node::items).iter().filter_map(|item| item.get("path").unwrap_or(item).as_str());
    paths.map(|path| path.replace(' ', "%20")).collect()
}

/// What goes before a page's path to edit it.
fn edit_url(config: &mut Config, root: &Node, repository: Option<&str>) -> Option<String> {
    let host = repository.and_then(|url| url.split('/').nth(2));
    let uri = match (config.text(root, "edit_uri_template"), root.get("edit_uri")) {
        (Some(template), _) => template.strip_suffix("{path}").map(str::to_owned).or_else(|| {
            config.lacks(
                root.get("edit_uri_template")?,
                "an `edit_uri_template` that does not end in `{path}`",
                "pages have no edit link",
            );
            None
        })?,
        (None, Some(uri)) if uri.as_str().is_some() => config.text(root, "edit_uri")?,
        _ if matches!(host?, "github.com" | "gitlab.com") => "edit/master/docs/".to_owned(),
        _ => (host? == "bitbucket.org").then(|| "src/default/docs/".to_owned())?,
    };
    Some(match uri.chars().next()? {
        _ if paths::is_external(&uri) => uri,
        '?' | '#' => format!("{}{uri}", repository?),
        '/' => format!("{}//{}{uri}", repository?.split('/').next()?, host?),
        _ => format!("{}/{uri}", repository?.trim_end_matches('/')),
    })
}

fn theme(config: &mut Config, theme: &Node, settings: &mut Settings) {
    for (key, image) in [("logo", &mut settings.logo), ("favicon", &mut settings.favicon)] {
        *image = theme.get(key).and_then(Node::as_str).filter(|path| !path.is_empty()).map(str::to_owned);
        if let Some(node) = theme.get(key).filter(|_| image.take_if(|path| paths::is_external(path)).is_some()) {
            config.lacks(node, &format!("a {key} on another host"), "keep a copy among the pages");
        }
    }
    if let Some(language) = config.text(theme, "language").or_else(|| config.text(theme, "locale")) {
        settings.language = language.replace('_', "-");
    }
    let features = theme.get("features").map_or(&[][..], Node::items);
    settings.mkdocs.section_indexes = features.iter().any(|feature| feature.as_str() == Some("navigation.indexes"));
    if let Some((node, typed)) = theme.get("custom_dir").zip(config.text(theme, "custom_dir")) {
        settings.mkdocs.theme_folder = config::inside_site(&typed);
        config.inputs.extend(settings.mkdocs.theme_folder.clone());
        config.lacks(node, "overriding the theme's templates", "only the folder's images, styles and scripts are used");
    }
}
