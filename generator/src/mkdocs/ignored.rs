//! Names each setting of `mkdocs.yml` that has no effect here.
//!
//! The lists hold what is followed, or is always so. Whatever else a site sets is named, so a setting that Material
//! adds later is too.

use super::config::Config;
use crate::yaml::{Node, Value};

const WITHOUT: &str = "the site is built without it";

/// MkDocs has few settings of its own, and any other key at the top is the site's, so these are listed as ignored.
const OF_MKDOCS: &str = "site_author site_dir repo_name google_analytics dev_addr extra_templates mdx_configs remote_branch remote_name watch";
/// Likewise under `extra`.
const OF_EXTRA: &str =
    "alternate analytics annotate consent generator homepage manifest polyfills scope status tags version";

const THEME: &str = "name logo favicon language locale custom_dir features";
const FEATURES: &str = "navigation.tabs navigation.tabs.sticky navigation.indexes navigation.footer navigation.path \
    navigation.prune toc.follow content.code.copy content.tabs.link content.action.edit";

/// The options that are followed, of each plugin and Markdown extension that is.
const OPTIONS: &[(&str, &str)] = &[
    ("redirects", "redirect_maps"),
    ("exclude", "glob regex"),
    ("awesome-pages", "filename collapse_single_pages order sort_type order_by ignore_case"),
    ("awesome-nav", "filename"),
    ("literate-nav", "nav_file implicit_index"),
    (
        "include-markdown",
        "opening_tag closing_tag start end preserve_includer_indent dedent trailing_newlines rewrite_relative_urls \
         heading_offset recursive",
    ),
    (
        "macros",
        "include_yaml include_dir module_name modules render_by_default j2_variable_start_string j2_variable_end_string \
         j2_block_start_string j2_block_end_string j2_comment_start_string j2_comment_end_string",
    ),
    ("toc", "permalink slugify separator baselevel toc_depth"),
    ("codehilite", "linenums"),
    ("mdx_truly_sane_lists", "nested_indent truly_sane"),
    ("markdown_include.include", "base_path"),
    ("mdx_include", "base_path"),
    ("pymdownx.arithmatex", "generic"),
    ("pymdownx.blocks.details", "types"),
    ("pymdownx.emoji", "emoji_index emoji_generator"),
    ("pymdownx.highlight", "linenums pygments_lang_class use_pygments"),
    ("pymdownx.quotes", "callouts"),
    ("pymdownx.snippets", "base_path auto_append dedent_subsections"),
    ("pymdownx.superfences", "custom_fences relaxed_headers"),
    ("pymdownx.tabbed", "alternate_style slugify combine_header_slug"),
    ("pymdownx.blocks.tab", "alternate_style slugify combine_header_slug"),
    ("pymdownx.tilde", "delete subscript"),
];

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// The keys of a map that have a value.
fn set_keys(map: Option<&Node>) -> impl Iterator<Item = (&str, &Node)> {
    let entries = map.map_or(&[][..], Node::entries).iter();
    entries.filter(|(_, node)| !matches!(node.value, Value::Null)).map(|(key, node)| (key.as_str(), node))
}

pub fn name(config: &mut Config, root: &Node, follows_site_dir: bool) {
    let mut name = |node: &Node, what: String, consequence| config.lacks(node, &what, consequence);
    for (key, node) in set_keys(Some(root)).filter(|(key, _)| has(OF_MKDOCS, key)) {
        match key {
            "site_dir" if follows_site_dir => {}
            "site_dir" => name(node, format!("`{key}`"), "the site goes to `public`, or where --out says"),
            _ => name(node, format!("`{key}`"), WITHOUT),
        }
    }
    for (key, node) in set_keys(root.get("extra")).filter(|(key, _)| has(OF_EXTRA, key)) {
        name(node, format!("Material's `extra.{key}`"), WITHOUT);
    }

    let theme = root.get("theme");
    let theme_name = theme.map(|theme| theme.get("name").unwrap_or(theme));
    if let Some((node, other)) =
        theme_name.and_then(|node| Some((node, node.as_str().filter(|name| *name != "material")?)))
    {
        name(node, format!("the theme `{other}`"), "the site has clusterbook's theme");
    }
    for (key, node) in set_keys(theme).filter(|(key, _)| !has(THEME, key)) {
        name(node, format!("`theme.{key}`"), "the site has clusterbook's theme, which `extra_css` can change");
    }
    for node in theme.and_then(|theme| theme.get("features")).map_or(&[][..], Node::items) {
        if let Some(feature) = node.as_str().filter(|feature| !has(FEATURES, feature)) {
            name(node, format!("the feature `{feature}`"), WITHOUT);
        }
    }

    for script in root.get("extra_javascript").map_or(&[][..], Node::items) {
        for (key, node) in set_keys(Some(script)) {
            let is_followed = match key {
                "type" => matches!(node.as_str(), Some("module" | "text/javascript" | "")),
                "async" => node.as_bool() == Some(false),
                _ => true,
            };
            if !is_followed {
                name(node, format!("this `{key}` of a script"), "scripts run in order once the page is read");
            }
        }
    }

    let validation = root.get("validation");
    let parts = ["nav", "links"].map(|part| validation?.get(part));
    for (key, node) in [validation].into_iter().chain(parts).flat_map(set_keys) {
        if has("omitted_files absolute_links", key) && node.as_str() == Some("warn") {
            name(node, format!("the check `{key}`"), WITHOUT);
        }
    }
}

/// Names the options of a plugin or extension.
pub fn name_options(config: &mut Config, name: &str, options: &Node) {
    let followed = OPTIONS.iter().find(|(known, _)| *known == name).map_or("", |(_, followed)| followed);
    for (key, node) in set_keys(Some(options)).filter(|(key, _)| *key != "enabled" && !has(followed, key)) {
        config.lacks(node, &format!("the option `{key}` of `{name}`"), WITHOUT);
    }
}
