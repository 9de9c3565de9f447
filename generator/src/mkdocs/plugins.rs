//! `plugins` and `hooks`. Those that decide a site's addresses, sidebar or text are followed; the others are named.

use std::cell::OnceCell;
use std::sync::Arc;

use super::config::{Config, named};
use super::macros::Macros;
use super::nav::{self, Plugin};
use super::patterns::Rules;
use super::{anchors, blog, includes};
use crate::site::{Settings, paths};
use crate::yaml::Node;

pub fn apply(config: &mut Config, root: &Node, settings: &mut Settings) {
    let (mut nav_plugin, mut links_by_id, mut blogs) = (None, false, Vec::new());
    for (name, options) in named(root.get("plugins")) {
        if options.get("enabled").and_then(Node::as_bool) == Some(false) {
            continue;
        }
        match name.trim_start_matches("material/") {
            "search" => {}
            "autorefs" => links_by_id = true,
            "awesome-pages" => nav_plugin = Some((Plugin::AwesomePages, options)),
            "awesome-nav" => nav_plugin = Some((Plugin::AwesomeNav, options)),
            "literate-nav" => nav_plugin = Some((Plugin::Literate, options)),
            "section-index" => settings.mkdocs.section_indexes = true,
            "exclude" => settings.mkdocs.excluded.push(Rules::of_exclude_plugin(config, options)),
            "include-markdown" => settings.mkdocs.includes.tagged = Some(includes::Tags::new(options)),
            "macros" | "markdownextradata" => {
                settings.mkdocs.macros = Some(Macros::new(config, root, options, settings))
            }
            "redirects" => {
                let moves = options.get("redirect_maps").map_or(&[][..], Node::entries).iter();
                settings.redirects =
                    moves.filter_map(|(old, new)| Some((old.clone(), new.as_str()?.to_owned()))).collect();
            }
            other => {
                blogs.extend((other == "blog").then_some(options));
                config.lacks(options, &format!("the plugin `{other}`"), consequence(other));
            }
        }
    }
    for hook in root.get("hooks").map_or(&[][..], Node::items) {
        let what = format!("the Python hook `{}`", hook.as_str().unwrap_or_default());
        config.lacks(hook, &what, "pages are built without it");
    }

    // Most sites need no list of their pages this early.
    let (disk, listed) = (config.disk, OnceCell::new());
    let pages = || {
        let files = disk.files(&settings.content_dir, &mut Vec::new()).into_iter().map(|(path, _)| path);
        files.filter(|path| paths::markdown_stem(path).is_some() && !settings.mkdocs.excludes(path)).collect::<Vec<_>>()
    };
    let nav = nav::read(config, root, nav_plugin, &settings.content_dir, || listed.get_or_init(pages).clone());
    let anchors = links_by_id.then(|| anchors::find(disk, settings, listed.get_or_init(pages)));
    let posts =
        blogs.into_iter().flat_map(|options| blog::redirects(disk, settings, options, listed.get_or_init(pages)));
    let posts: Vec<_> = posts.collect();
    settings.redirects.extend(posts);
    settings.markdown.site_anchors = Arc::new(anchors.unwrap_or_default());
    settings.nav = nav;
}

fn consequence(plugin: &str) -> &'static str {
    match plugin {
        "blog" => "posts are ordinary pages, to which their addresses redirect, and no index of them is made",
        "i18n" => "each translation is an ordinary page at the address of its file",
        "tags" => "tags and their index are not shown",
        "gen-files" | "mkdocstrings" | "mkdocs-jupyter" | "monorepo" | "multirepo" => {
            "the pages that it makes are missing"
        }
        "glightbox" => "images do not open in a box",
        "minify" | "optimize" | "offline" => "the site works the same without it",
        _ if plugin.starts_with("git-") => "pages do not show their dates and authors",
        _ => "pages are built without it, and any syntax of its own is shown as text",
    }
}
