//! The sidebar: from `nav`, or from the files that awesome-pages, awesome-nav or literate-nav keep in each folder.

mod literate;
mod outline;

use std::collections::{BTreeSet, HashSet};

use self::outline::{Entry, Order, Outline};
use super::config::Config;
use super::patterns::{Pattern, Rules};
use crate::paths;
use crate::settings::NavEntry;
use crate::yaml::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plugin {
    AwesomePages,
    AwesomeNav,
    Literate,
}

/// `None` if the sidebar just follows the folders.
pub fn read(
    config: &mut Config,
    root: &Node,
    plugin: Option<(Plugin, &Node)>,
    docs: &str,
    pages: impl FnOnce() -> Vec<String>,
) -> Option<Vec<NavEntry>> {
    let no_options = Node::default();
    let (plugin, options) = (plugin.map(|(plugin, _)| plugin), plugin.map_or(&no_options, |(_, options)| options));
    let listed = root.get("nav").filter(|_| plugin != Some(Plugin::AwesomeNav));
    let listed = listed.map(|nav| outline::entries(config, nav, plugin)).filter(|entries| !entries.is_empty());
    let unlisted = config.text(root, "not_in_nav").map(|lines| Rules::gitignore(&lines));
    if plugin.is_none() && listed.is_none() && unlisted.is_none() {
        return None;
    }
    let mut all = if plugin.is_none() && listed.is_some() { Vec::new() } else { pages() };
    let folders = all.iter().flat_map(|page| page.match_indices('/').map(|(at, _)| page[..=at].to_owned())).collect();
    all.retain(|page| !unlisted.as_ref().is_some_and(|rules| rules.matches(page)));
    let top = Outline::default().with_settings(config, options, plugin);
    let mut arranger =
        Arranger { config, plugin, options, docs, folders, waiting: all.into_iter().collect(), opened: HashSet::new() };
    let has_summary = plugin == Some(Plugin::Literate) && arranger.outline_file("").is_some();
    Some(match listed.filter(|_| !has_summary) {
        Some(entries) => arranger.arrange("", &Outline { entries, spans_folders: true, ..top }),
        None => {
            let outline = arranger.outline("", &top);
            arranger.arrange("", &outline)
        }
    })
}

/// Paths are from the folder of pages, and those of folders end in a slash.
struct Arranger<'a, 'c> {
    config: &'a mut Config<'c>,
    plugin: Option<Plugin>,
    options: &'a Node,
    docs: &'a str,
    folders: HashSet<String>,
    /// The pages that have no place yet.
    waiting: BTreeSet<String>,
    opened: HashSet<String>,
}

impl Arranger<'_, '_> {
    /// The path of the file that arranges a folder, if it has one.
    fn outline_file(&mut self, folder: &str) -> Option<String> {
        let (key, default) = match self.plugin? {
            Plugin::AwesomePages => ("filename", ".pages"),
            Plugin::AwesomeNav => ("filename", ".nav.yml"),
            Plugin::Literate => ("nav_file", "SUMMARY.md"),
        };
        let name = self.options.get(key).and_then(Node::as_str).unwrap_or(default);
        self.waiting.remove(&format!("{folder}{name}"));
        let path = format!("{}/{folder}{name}", self.docs);
        self.config.inputs.push(path.clone());
        self.config.disk.has(&path).then_some(path)
    }

    fn outline(&mut self, folder: &str, parent: &Outline) -> Outline {
        let inherited = parent.inherited(self.plugin);
        let read = match self.outline_file(folder) {
            None => return inherited,
            Some(path) if self.plugin == Some(Plugin::Literate) => self.config.disk.read(&path).map(|source| {
                let wants_index = self.options.get("implicit_index").and_then(Node::as_bool) == Some(true);
                Outline { entries: literate::entries(&source, wants_index), ..Outline::default() }
            }),
            Some(path) => self.config.yaml(&path).map(|node| inherited.with_settings(self.config, &node, self.plugin)),
        };
        read.map_err(|problem| self.config.diagnostics.push(problem)).unwrap_or_default()
    }

    fn arrange(&mut self, folder: &str, outline: &Outline) -> Vec<NavEntry> {
        let everything = [Entry::Rest { pattern: None, flat: false }];
        let mut claims = Claims::default();
        self.claim(folder, &outline.entries, &mut claims);
        let mut items = self.expand(folder, &outline.entries, outline, &claims);
        if outline.entries.is_empty() || outline.appends_rest {
            items.extend(self.expand(folder, &everything, outline, &claims));
        }
        items
    }

    /// Sets aside what the entries name, so that no pattern before them takes it.
    fn claim<'e>(&mut self, folder: &str, entries: &'e [Entry], claims: &mut Claims<'e>) {
        for entry in entries {
            match entry {
                Entry::Named { target, .. } => {
                    self.waiting.remove(&paths::resolve(folder, target).unwrap_or_default());
                    claims.folders.extend(self.subfolder(folder, target));
                }
                Entry::Section { entries, .. } => self.claim(folder, entries, claims),
                Entry::Rest { pattern, .. } => claims.patterns.extend(pattern),
            }
        }
    }

    fn subfolder(&self, folder: &str, target: &str) -> Option<String> {
        let path = paths::resolve(folder, &format!("{target}/")).filter(|_| !paths::is_external(target))?;
        (self.plugin.is_some() && path != folder && self.folders.contains(&path)).then_some(path)
    }

    fn expand(&mut self, folder: &str, entries: &[Entry], outline: &Outline, claims: &Claims) -> Vec<NavEntry> {
        let mut items = Vec::new();
        for entry in entries {
            match entry {
                Entry::Named { title, target, location } => match self.subfolder(folder, target) {
                    Some(path) => items.extend(self.section(&path, title.clone(), outline)),
                    None => {
                        let file = paths::split_suffix(target).0;
                        let is_page = paths::markdown_stem(target).or(paths::markdown_stem(file)).is_some()
                            && !paths::is_external(target);
                        let path = paths::resolve(folder, target).filter(|_| is_page || title.is_none());
                        let target = path.filter(|_| !paths::is_external(target)).unwrap_or_else(|| target.clone());
                        items.push(NavEntry::Page { title: title.clone(), target, location: location.clone() });
                    }
                },
                Entry::Section { title, entries } => {
                    let children = self.expand(folder, entries, outline, claims);
                    items.extend((!children.is_empty()).then(|| NavEntry::Section { title: title.clone(), children }));
                }
                Entry::Rest { pattern, flat } => {
                    let wanted = |path: &str| match pattern {
                        Some(pattern) => pattern.matches(path) || pattern.matches(path.trim_end_matches('/')),
                        None => !claims.patterns.iter().any(|other| other.matches(path.trim_end_matches('/'))),
                    };
                    if self.plugin == Some(Plugin::AwesomePages) && outline.spans_folders {
                        items.extend(self.matching_tree(wanted, *flat, outline));
                        continue;
                    }
                    let is_deep = matches!(pattern, Some(Pattern::Glob(glob)) if glob.as_str().contains('/'));
                    for path in self.children(folder, is_deep, outline.order) {
                        if !wanted(&path[folder.len()..]) || claims.folders.contains(&path) || outline.ignores(&path) {
                            continue;
                        } else if path.ends_with('/') {
                            items.extend(self.section(&path, None, outline));
                        } else if self.waiting.remove(&path) {
                            items.push(NavEntry::Page { title: None, target: path, location: None });
                        }
                    }
                }
            }
        }
        items
    }

    /// `...` in `mkdocs.yml`: the waiting pages that match, in the sections of their folders.
    fn matching_tree(&mut self, wanted: impl Fn(&str) -> bool, flat: bool, top: &Outline) -> Vec<NavEntry> {
        let (matching, others) = std::mem::take(&mut self.waiting).into_iter().partition(|page| wanted(page));
        self.waiting = matching;
        self.opened.clear();
        let items = if flat {
            let pages = self.children("", true, top.order).into_iter().filter(|path| !path.ends_with('/'));
            pages.map(|target| NavEntry::Page { title: None, target, location: None }).collect()
        } else {
            let outline = self.outline("", top);
            self.arrange("", &outline)
        };
        self.waiting = others;
        items
    }

    /// The waiting pages in a folder and the folders that hold others; if `deep`, at every depth.
    fn children(&self, folder: &str, deep: bool, order: Order) -> Vec<String> {
        let mut children = BTreeSet::new();
        for page in self.waiting.range(folder.to_owned()..).take_while(|page| page.starts_with(folder)) {
            let ends = page[folder.len()..].match_indices('/').map(|(at, _)| folder.len() + at + 1).chain([page.len()]);
            children.extend(ends.take(if deep { usize::MAX } else { 1 }).map(|end| &page[..end]));
        }
        let mut children: Vec<String> = children.into_iter().map(str::to_owned).collect();
        order.sort(&mut children);
        children
    }

    fn section(&mut self, folder: &str, title: Option<String>, parent: &Outline) -> Option<NavEntry> {
        self.opened.insert(folder.to_owned()).then_some(())?;
        let outline = Some(self.outline(folder, parent)).filter(|outline| !outline.is_hidden)?;
        let mut children = self.arrange(folder, &outline);
        if children.is_empty() {
            return None;
        } else if children.len() == 1 && outline.collapses.unwrap_or(outline.collapses_below) {
            return children.pop();
        }
        let name = paths::file_name(folder.trim_end_matches('/'));
        let from_name = || if outline.keeps_names { name.to_owned() } else { paths::title_from(name) };
        Some(NavEntry::Section { title: title.or_else(|| outline.title.clone()).unwrap_or_else(from_name), children })
    }
}

#[derive(Default)]
struct Claims<'e> {
    folders: HashSet<String>,
    patterns: Vec<&'e Pattern>,
}
