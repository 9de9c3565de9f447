//! `markdown_extensions`: which syntax the site's pages may use.

use clusterbook_markdown::{self as md, Extension::*, Slugs};

use super::config::{Config, inside_site, named};
use super::{Extras, ignored};
use crate::settings::Settings;
use crate::yaml::Node;

pub fn apply(config: &mut Config, root: &Node, settings: &mut Settings, extras: &mut Extras) {
    settings.markdown = md::Options::bare(md::Dialect::Python);
    let listed = named(root.get("markdown_extensions"));
    let has = |wanted: &str| listed.iter().any(|(name, _)| name.ends_with(wanted));
    // PyMdown's highlighter takes indented code away from CodeHilite.
    if has("codehilite") && !has("pymdownx.highlight") {
        settings.markdown.enable(&[LanguageLines]);
    }
    for (typed, options) in listed {
        let name = typed.split(':').next().unwrap_or(typed).trim_start_matches("markdown.extensions.");
        match syntax(name) {
            Some(extensions) => settings.markdown.enable(extensions),
            None => config.lacks(options, &format!("the Markdown extension `{name}`"), "its syntax is shown as text"),
        }
        if syntax(name).is_some() {
            ignored::name_options(config, name, options);
        }
        configure(config, name, options, settings, extras);
    }
}

/// What an extension turns on whatever its options. Nothing, for one that is always on or changes only looks.
fn syntax(name: &str) -> Option<&'static [md::Extension]> {
    Some(match name.strip_prefix("pymdownx.").unwrap_or(name) {
        "abbr" => &[Abbreviations],
        "admonition" => &[Admonitions],
        "arithmatex" | "mdx_math" => &[Math],
        "attr_list" => &[AttributeLists],
        "callouts" | "github-callouts" | "gfm_admonition" | "markdown_gfm_admonition" => &[Alerts],
        "caret" => &[Caret],
        "critic" => &[Critic],
        "def_list" => &[DefinitionLists],
        "details" => &[Details],
        "emoji" => &[Emoji],
        "escapeall" => &[EscapeAll],
        "extra" if name == "extra" => &[Abbreviations, AttributeLists, DefinitionLists, Footnotes, MarkdownInHtml],
        "extra" => &[Abbreviations, AttributeLists, DefinitionLists, Footnotes, MarkdownInHtml, NestedFences],
        "footnotes" => &[Footnotes],
        "inlinehilite" => &[InlineHighlighting],
        "keys" => &[Keys],
        "magiclink" | "mdx_linkify" => &[BareLinks],
        "mark" => &[Mark],
        "md_in_html" => &[MarkdownInHtml],
        "nl2br" => &[HardBreaks],
        "saneheaders" => &[SaneHeadings],
        "sane_lists" | "mdx_truly_sane_lists" => &[SaneLists],
        "smartsymbols" => &[SmartSymbols],
        "smarty" => &[SmartDashes],
        "snippets" => &[Snippets],
        "superfences" => &[NestedFences],
        "tabbed" => &[Tabs],
        "tasklist" => &[TaskLists],
        "betterem" | "codehilite" | "fenced_code" | "highlight" | "meta" | "tables" | "tilde" | "toc" => &[],
        "markdown_include.include" | "mdx_include" | "quotes" => &[],
        block if block.starts_with("blocks.") => &[Blocks],
        _ => return None,
    })
}

fn configure(config: &mut Config, name: &str, options: &Node, settings: &mut Settings, extras: &mut Extras) {
    let markdown = &mut settings.markdown;
    let is_on = |key, default| options.get(key).and_then(Node::as_bool).unwrap_or(default);
    let text = |key| options.get(key).and_then(Node::as_str);
    let list = |key| options.get(key).map_or(&[][..], Node::one_or_many).iter();
    let names = |key| list(key).filter_map(|item| item.get("name").unwrap_or(item).as_str()).map(str::to_owned);
    let mut enable_if = |wanted: bool, extension| markdown.enable(wanted.then_some(extension).as_slice());
    match name {
        "toc" => {
            markdown.slugs = slugs(config, options).unwrap_or(Slugs::Ascii);
            text("separator").unwrap_or("-").clone_into(&mut markdown.slug_separator);
            markdown.base_heading_level = text("baselevel").and_then(|level| level.parse().ok()).unwrap_or(1);
            let depth = text("toc_depth").unwrap_or_default();
            let (top, bottom) = depth.split_once('-').unwrap_or(("1", depth));
            markdown.contents_levels = top.parse().unwrap_or(1)..=bottom.parse().unwrap_or(6);
        }
        "pymdownx.tabbed" | "pymdownx.blocks.tab" => {
            markdown.tab_slugs = slugs(config, options).or(markdown.tab_slugs);
            markdown.tab_slugs_follow_headings |= is_on("combine_header_slug", false);
        }
        "pymdownx.superfences" => {
            enable_if(is_on("relaxed_headers", false), RelaxedFences);
            markdown.diagram_fences.extend(names("custom_fences").filter(|name| name != "*"));
        }
        "pymdownx.tilde" => {
            enable_if(is_on("delete", true), Strikethrough);
            enable_if(is_on("subscript", true), Subscript);
        }
        "pymdownx.quotes" => enable_if(is_on("callouts", false), Alerts),
        "mdx_truly_sane_lists" => enable_if(text("nested_indent") != Some("4"), TwoSpaceLists),
        "pymdownx.highlight" | "codehilite" => markdown.line_numbers |= is_on("linenums", false),
        "pymdownx.blocks.details" => markdown.details_blocks.extend(names("types")),
        "pymdownx.snippets" => {
            markdown.appended_snippets = names("auto_append").collect();
            markdown.dedent_snippets = is_on("dedent_subsections", false);
            let docs = &settings.content_dir;
            let mut folders: Vec<_> = list("base_path").filter_map(|node| snippet_folder(config, node, docs)).collect();
            folders.extend(options.get("base_path").is_none().then(|| Some(String::new())));
            extras.snippet_folders = folders;
        }
        "markdown_include.include" | "mdx_include" => {
            extras.includes.exclaimed = inside_site(text("base_path").unwrap_or("."));
        }
        "smarty" => config.lacks(
            options,
            "the Markdown extension `smarty`",
            "quotes and dashes stay as typed, and so does `--gres`",
        ),
        _ => {}
    }
}

fn snippet_folder(config: &mut Config, node: &Node, docs: &str) -> Option<Option<String>> {
    let Some(typed) = node.as_str().filter(|typed| !typed.is_empty()) else { return Some(None) };
    let folder = inside_site(&typed.replace("$config_dir", &format!("./{}", config.folder)).replace("$docs_dir", docs));
    if folder.is_none() {
        config.lacks(node, "a `base_path` outside the site", "nothing outside is published: move the snippets in");
    }
    Some(Some(folder? + "/"))
}

/// Reads the Python function that `slugify` names.
fn slugs(config: &mut Config, options: &Node) -> Option<Slugs> {
    let node = options.get("slugify")?;
    let function = node.tag.as_deref()?.rsplit(':').next()?;
    let argument = |key| node.get("kwds")?.get(key);
    Some(match function {
        "markdown.extensions.toc.slugify" => Slugs::Ascii,
        "markdown.extensions.toc.slugify_unicode" => Slugs::Unicode,
        "pymdownx.slugs.slugify" => Slugs::Pymdownx {
            lower_case: argument("case").and_then(Node::as_str).is_some_and(|case| case != "none"),
            percent_encode: argument("percent_encode").and_then(Node::as_bool).unwrap_or(false),
        },
        old if old.starts_with("pymdownx.slugs.") => {
            Slugs::Pymdownx { lower_case: !old.contains("cased"), percent_encode: old.contains("encoded") }
        }
        other => {
            config.lacks(node, &format!("the function `{other}`"), "ids are made as by default, and may differ");
            return None;
        }
    })
}
