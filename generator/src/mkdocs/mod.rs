//! Reads a project written for MkDocs as a site of ours: `mkdocs.yml`, and the plugins that decide what a page says.

mod anchors;
mod blog;
mod config;
mod extensions;
mod extras;
mod hidden;
mod ignored;
mod includes;
mod jinja_limits;
mod macros;
mod nav;
mod patterns;
mod plugins;
mod rewrite;

use clusterbook_markdown as md;

pub use extras::Extras;
pub use rewrite::{Includes, Rewrite};

use self::config::Config;
use crate::diagnostic::Diagnostic;
use crate::disk::Disk;
use crate::paths;
use crate::settings::{Dialect, Fault, Settings};
use crate::yaml::Node;

pub const FILE_NAMES: [&str; 2] = ["mkdocs.yml", "mkdocs.yaml"];

/// The settings in the file `name`. `None` if it has errors that leave no site to build.
pub fn settings(disk: &Disk, name: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<(Settings, Extras)> {
    let mut config = Config::read(disk, name, diagnostics)?;
    let root = std::mem::take(&mut config.root);
    let scripts = root.get("extra_javascript").map_or(&[][..], Node::items);
    let is_module = |script: &&Node| script.get("type").and_then(Node::as_str) == Some("module");
    let mut settings = Settings {
        dialect: Dialect::MkDocs,
        templates: false,
        content_dir: docs_folder(&mut config, &root, name)?,
        directory_urls: config.flag(&root, "use_directory_urls").unwrap_or(true),
        description: config.text(&root, "site_description"),
        copyright: config.text(&root, "copyright"),
        repository: config.text(&root, "repo_url"),
        extra_css: root.get("extra_css").map_or(&[][..], Node::items).iter().filter_map(file).collect(),
        extra_js: scripts.iter().filter_map(file).collect(),
        modules: scripts.iter().filter(is_module).filter_map(file).collect(),
        social: social(&root),
        strict: if config.is_strict { strict(&root) } else { Vec::new() },
        extra: root.get("extra").map(config::variables).unwrap_or_default(),
        ..Settings::default()
    };
    let mut extras = Extras::default();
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
    extras.absolute_links = validation(&root, "links", "absolute_links") == Some("relative_to_docs");
    extras.exclude(&config.text(&root, "exclude_docs").unwrap_or_default());
    extras.excluded.extend(config.text(&root, "draft_docs").map(|lines| patterns::Rules::gitignore(&lines)));
    if !FILE_NAMES.contains(&name) {
        extras.site_dir = config.text(&root, "site_dir").map(|typed| match typed.starts_with('/') {
            true => typed,
            false => format!("{}{typed}", config.folder),
        });
    }
    ignored::name(&mut config, &root, extras.site_dir.is_some());
    theme(&mut config, root.get("theme").unwrap_or(&Node::default()), &mut settings, &mut extras);
    extensions::apply(&mut config, &root, &mut settings, &mut extras);
    plugins::apply(&mut config, &root, &mut settings, &mut extras);
    extras.inputs = config.inputs;
    Some((settings, extras))
}

fn docs_folder(config: &mut Config, root: &Node, file: &str) -> Option<String> {
    let typed = config.text(root, "docs_dir").unwrap_or_else(|| "docs".to_owned());
    let problem = match config.beside_file(&typed) {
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

/// A stylesheet or script: a path, or a map with one.
fn file(item: &Node) -> Option<String> {
    Some(item.get("path").unwrap_or(item).as_str()?.replace(' ', "%20"))
}

/// Material's links in the footer. Each is called by its `name`, or else by its host.
fn social(root: &Node) -> Vec<(String, String)> {
    let link = |entry: &Node| {
        let text = |key| entry.get(key).and_then(Node::as_str);
        let href = text("link")?;
        let place = href.split_once("//").map_or(href, |(_, rest)| rest.split('/').next().unwrap_or(rest));
        let place = place.trim_start_matches("www.").trim_start_matches("mailto:");
        Some((text("name").unwrap_or(place).to_owned(), href.to_owned()))
    };
    root.get("extra")
        .and_then(|extra| extra.get("social"))
        .map_or(&[][..], Node::items)
        .iter()
        .filter_map(link)
        .collect()
}

/// The level of a check, which may be set for `links` or `nav` or for both.
fn validation<'a>(root: &'a Node, part: &str, check: &str) -> Option<&'a str> {
    let all = root.get("validation")?;
    all.get(part).and_then(|part| part.get(check)).or(all.get(check))?.as_str()
}

/// The faults of which MkDocs warns, and so stops at under `strict`.
fn strict(root: &Node) -> Vec<Fault> {
    let checks = [
        (Fault::Link, "links", "not_found", "warn"),
        (Fault::Address, "links", "unrecognized_links", "info"),
        (Fault::Anchor, "links", "anchors", "info"),
        (Fault::Nav, "nav", "not_found", "warn"),
    ];
    let warned = checks
        .into_iter()
        .filter(|(_, part, check, default)| validation(root, part, check).unwrap_or(default) == "warn");
    warned.map(|(fault, ..)| fault).chain([Fault::Page]).collect()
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

fn theme(config: &mut Config, theme: &Node, settings: &mut Settings, extras: &mut Extras) {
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
    let has = |name| features.iter().any(|feature| feature.as_str() == Some(name));
    extras.section_indexes = has("navigation.indexes");
    settings.tabs = has("navigation.tabs");
    if let Some((node, typed)) = theme.get("custom_dir").zip(config.text(theme, "custom_dir")) {
        extras.theme_folder = config.beside_file(&typed);
        config.inputs.extend(extras.theme_folder.clone());
        config.lacks(node, "overriding the theme's templates", "only the folder's images, styles and scripts are used");
    }
}
