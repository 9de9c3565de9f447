//! `plugins` and `hooks`. Those that decide a site's addresses, sidebar or text are followed; the others are named.

use std::cell::OnceCell;
use std::sync::Arc;

use super::Extras;
use super::config::{Config, named};
use super::macros::Macros;
use super::nav::{self, Plugin};
use super::patterns::Rules;
use super::{anchors, blog, hidden, ignored, includes};
use crate::paths;
use crate::settings::{Redirect, Settings};
use crate::yaml::Node;

pub fn apply(config: &mut Config, root: &Node, settings: &mut Settings, extras: &mut Extras) {
    let (mut nav_plugin, mut links_by_id, mut blogs) = (None, false, Vec::new());
    let plugins = enabled(root.get("plugins"));
    for &(name, options) in &plugins {
        match name {
            "search" => {}
            "offline" => (settings.directory_urls, extras.is_offline) = (false, true),
            "mermaid2" => settings.markdown.diagram_fences.push("mermaid".to_owned()),
            "autorefs" => links_by_id = true,
            "awesome-pages" => nav_plugin = Some((Plugin::AwesomePages, options)),
            "awesome-nav" => nav_plugin = Some((Plugin::AwesomeNav, options)),
            "literate-nav" => nav_plugin = Some((Plugin::Literate, options)),
            "section-index" => extras.section_indexes = true,
            "exclude" => extras.excluded.push(Rules::of_exclude_plugin(config, options)),
            "include-markdown" => extras.includes.tagged = Some(includes::Tags::new(options)),
            "macros" | "markdownextradata" => {
                extras.macros = Some(Macros::new(config, root, options, settings));
                extras.includes.precedes_jinja = true;
            }
            "redirects" => {
                let moves = options.get("redirect_maps").map_or(&[][..], Node::entries).iter();
                settings.redirects.extend(moves.filter_map(|(old, new)| {
                    Some(Redirect { old: old.clone(), new: new.as_str()?.to_owned(), location: new.location() })
                }));
            }
            other => {
                blogs.extend((other == "blog").then_some(options));
                config.lacks(options, &format!("the plugin `{other}`"), consequence(other));
                continue;
            }
        }
        ignored::name_options(config, name, options);
    }
    for hook in root.get("hooks").map_or(&[][..], Node::items) {
        let what = format!("the Python hook `{}`", hook.as_str().unwrap_or_default());
        config.lacks(hook, &what, "pages are built without it");
    }

    // Most sites need no list of their pages this early.
    let (disk, listed) = (config.disk, OnceCell::new());
    let pages_of = |extras: &Extras| {
        let files = extras.files(disk, &settings.content_dir, &mut Vec::new()).into_iter().map(|(path, _)| path);
        files.filter(|path| paths::markdown_stem(path).is_some() && !extras.excludes(path)).collect::<Vec<_>>()
    };
    extras.withheld = hidden::find(config, &settings.content_dir, &plugins, || pages_of(extras));
    let pages = || pages_of(extras);
    let nav = nav::read(config, root, nav_plugin, &settings.content_dir, || listed.get_or_init(pages).clone());
    let anchors = links_by_id.then(|| anchors::find(disk, settings, listed.get_or_init(pages)));
    let posts =
        blogs.into_iter().flat_map(|options| blog::redirects(disk, settings, options, listed.get_or_init(pages)));
    let posts: Vec<_> = posts.collect();
    settings.redirects.extend(posts.into_iter().map(|(old, new)| Redirect { old, new, location: None }));
    settings.markdown.site_anchors = Arc::new(anchors.unwrap_or_default());
    settings.nav = nav;
}

/// The plugins that are on, with those of each `group` that is. A group is off unless it says otherwise.
fn enabled(list: Option<&Node>) -> Vec<(&str, &Node)> {
    let each = |(name, options)| {
        let (name, options): (_, &Node) = (str::trim_start_matches(name, "material/"), options);
        match (name, options.get("enabled").and_then(Node::as_bool)) {
            ("group", Some(true)) => enabled(options.get("plugins")),
            ("group", _) | (_, Some(false)) => Vec::new(),
            _ => vec![(name, options)],
        }
    };
    named(list).into_iter().flat_map(each).collect()
}

fn consequence(plugin: &str) -> &'static str {
    match plugin {
        "blog" => "posts are ordinary pages, to which their addresses redirect, and no index of them is made",
        "i18n" => "each translation is an ordinary page at the address of its file",
        "encryptcontent" => "the pages that it would encrypt are left out",
        "meta" => "its files give pages no settings, but a `draft` or `password` there still holds them back",
        "tags" => "tags and their index are not shown",
        "gen-files" | "mkdocstrings" | "mkdocs-jupyter" | "monorepo" | "multirepo" => {
            "the pages that it makes are missing"
        }
        "glightbox" => "images do not open in a box",
        "minify" | "optimize" => "the site works the same without it",
        _ if plugin.starts_with("git-") => "pages do not show their dates and authors",
        _ => "pages are built without it, and any syntax of its own is shown as text",
    }
}
