//! What `nav`, a `.pages` file or a `.nav.yml` file says of one folder.

use clusterbook_markdown as md;

use super::Plugin;
use crate::diagnostic::{Diagnostic, Location};
use crate::mkdocs::config::Config;
use crate::mkdocs::patterns::{Pattern, Rules, is_glob};
use crate::paths;
use crate::yaml::{Node, Value};

pub enum Entry {
    /// A page, a folder or a URL.
    Named {
        title: Option<String>,
        target: String,
        location: Option<Location>,
    },
    Section {
        title: String,
        entries: Vec<Entry>,
    },
    /// All that matches and has no other place.
    Rest {
        pattern: Option<Pattern>,
        flat: bool,
    },
}

impl Entry {
    pub fn of_target(title: Option<String>, target: &str, location: Option<Location>) -> Self {
        let rest = || Self::Rest { pattern: Some(Pattern::glob(target)), flat: false };
        match title {
            None if is_glob(target) => rest(),
            Some(title) if is_glob(target) => Self::Section { title, entries: vec![rest()] },
            _ => Self::Named { title, target: target.to_owned(), location },
        }
    }
}

#[derive(Default)]
pub struct Outline {
    pub title: Option<String>,
    pub entries: Vec<Entry>,
    /// Whether the entries are those of `mkdocs.yml`, whose patterns look into every folder.
    pub spans_folders: bool,
    pub is_hidden: bool,
    pub order: Order,
    pub appends_rest: bool,
    /// Whether a section with one item gives way to that item.
    pub collapses: Option<bool>,
    pub collapses_below: bool,
    pub keeps_names: bool,
    /// The order that a folder inside this one starts from.
    pub order_below: Option<Order>,
    pub ignored: Rules,
}

impl Outline {
    /// What a folder inside this one starts from.
    pub fn inherited(&self, plugin: Option<Plugin>) -> Self {
        Self {
            order: self.order_below.unwrap_or_default(),
            order_below: self.order_below,
            appends_rest: self.appends_rest && plugin == Some(Plugin::AwesomeNav),
            collapses_below: self.collapses_below,
            keeps_names: self.keeps_names,
            ignored: self.ignored.clone(),
            ..Self::default()
        }
    }

    /// Reads a folder's file, or the plugin's options, which have the same keys.
    pub fn with_settings(mut self, config: &mut Config, node: &Node, plugin: Option<Plugin>) -> Self {
        self.title = config.text(node, "title").map(|title| md::plain_text(&title));
        self.is_hidden = config.flag(node, "hide").unwrap_or_default();
        self.collapses = config.flag(node, "collapse");
        for (key, flag) in
            [("append_unmatched", &mut self.appends_rest), ("preserve_directory_names", &mut self.keeps_names)]
        {
            *flag = config.flag(node, key).unwrap_or(*flag);
        }
        for key in ["collapse_single_pages", "flatten_single_child_sections"] {
            self.collapses_below = config.flag(node, key).unwrap_or(self.collapses_below);
        }
        if let Some(listed) = node.get("nav").or(node.get("arrange")) {
            self.entries = entries(config, listed, plugin);
            self.appends_rest |= node.get("nav").is_none();
        }
        if let Some(ignored) = node.get("ignore") {
            let lines: Vec<&str> = ignored.one_or_many().iter().filter_map(Node::as_str).collect();
            self.ignored = Rules::gitignore(&lines.join("\n"));
        }

        let sort = node.get("sort").unwrap_or(node);
        let said = |keys: &[&str]| keys.iter().find_map(|key| sort.get(key)?.as_str());
        let is_new = plugin == Some(Plugin::AwesomeNav);
        let old = self.order_below.unwrap_or(Order { natural: is_new, ..Order::default() });
        self.order = Order {
            descending: said(&["order", "direction"]).map_or(old.descending, |direction| direction == "desc"),
            natural: said(&["sort_type", "type"]).map_or(old.natural, |kind| kind == "natural"),
            any_case: sort.get("ignore_case").and_then(Node::as_bool).unwrap_or(old.any_case),
            folders: match said(&["sections"]) {
                Some("first") => Folders::First,
                Some("last") => Folders::Last,
                None if is_new || said(&["order", "sort_type", "order_by"]).is_none() => old.folders,
                _ => Folders::Mixed,
            },
        };
        // awesome-nav hands its order down; awesome-pages only that of its options.
        if is_new || self.order_below.is_none() {
            self.order_below = Some(self.order);
        }
        if said(&["order_by", "by"]) == Some("title") {
            config.lacks(sort, "sorting the sidebar by title", "it is sorted by file name");
        }
        self
    }

    pub fn ignores(&self, path: &str) -> bool {
        self.ignored.matches(path)
    }
}

pub fn entries(config: &mut Config, list: &Node, plugin: Option<Plugin>) -> Vec<Entry> {
    let mut found = Vec::new();
    for item in list.one_or_many() {
        match &item.value {
            Value::Scalar(text, _) if text.starts_with("...") && plugin == Some(Plugin::AwesomePages) => {
                found.push(rest(config, item, &text[3..]));
            }
            Value::Scalar(target, _) => found.push(Entry::of_target(None, target, item.location())),
            _ if plugin == Some(Plugin::AwesomeNav) && item.get("glob").is_some() => {
                let pattern = config.text(item, "glob").map(|glob| Pattern::glob(&glob));
                found.push(Entry::Rest { pattern, flat: false });
            }
            Value::Map(titled) => {
                for (title, node) in titled {
                    let title = md::plain_text(title);
                    match &node.value {
                        Value::Scalar(target, _) => found.push(Entry::of_target(Some(title), target, node.location())),
                        Value::Null => {
                            config.warn(
                                item,
                                Diagnostic::warning("mkdocs", format!("`{title}` leads nowhere, so it is left out")),
                            );
                        }
                        _ => found.push(Entry::Section { title, entries: entries(config, node, plugin) }),
                    }
                }
            }
            Value::List(_) => found.extend(entries(config, item, plugin)),
            Value::Null => {}
        }
    }
    found
}

/// What follows the dots in `... | flat | regex=page-\d+.md`.
fn rest(config: &mut Config, node: &Node, text: &str) -> Entry {
    let text = text.trim_start_matches([' ', '|']);
    let after_flat = text.strip_prefix("flat").filter(|rest| rest.is_empty() || rest.starts_with([' ', '|']));
    let text = after_flat.unwrap_or(text).trim_start_matches([' ', '|']);
    let pattern = match text.strip_prefix("regex=") {
        Some(regex) => Pattern::regex(config, node, regex),
        None => (!text.is_empty()).then(|| Pattern::glob(text.trim_start_matches("glob="))),
    };
    Entry::Rest { pattern, flat: after_flat.is_some() }
}

#[derive(Clone, Copy, Default)]
pub struct Order {
    descending: bool,
    /// Whether `2` comes before `10`, and `a` before `B`.
    natural: bool,
    any_case: bool,
    folders: Folders,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Folders {
    First,
    #[default]
    Last,
    Mixed,
}

impl Order {
    pub fn sort(self, paths: &mut [String]) {
        paths.sort_by_cached_key(|path| {
            let name = path.trim_end_matches('/');
            let name = if self.any_case || self.natural { name.to_lowercase() } else { name.to_owned() };
            let name = if self.natural { paths::markdown_stem(&name).unwrap_or(&name) } else { &name };
            let parts = name.as_bytes().chunk_by(|a, b| self.natural && a.is_ascii_digit() && b.is_ascii_digit());
            let padded = |part: &[u8]| if part[0].is_ascii_digit() { 20_usize.saturating_sub(part.len()) } else { 0 };
            parts
                .flat_map(|part| std::iter::repeat_n(b'0', padded(part)).chain(part.iter().copied()))
                .collect::<Vec<_>>()
        });
        if self.descending {
            paths.reverse();
        }
        if self.folders != Folders::Mixed {
            paths.sort_by_key(|path| (!paths::is_index(path), path.ends_with('/') == (self.folders == Folders::Last)));
        }
    }
}
