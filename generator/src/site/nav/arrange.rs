//! Makes a sidebar's entries, from the settings' list or from the folders.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::item::Item;
use crate::diagnostic::{Diagnostic, Location};
use crate::paths;
use crate::settings::{Dialect, Fault, NavEntry};
use crate::site::addresses::Addresses;
use crate::site::project::Project;
use crate::site::render::Rendered;

pub struct Arranger<'a> {
    pub addresses: &'a Addresses,
    pub project: &'a Project,
    /// Sorted by path.
    pub pages: &'a [Arc<Rendered>],
}

impl Arranger<'_> {
    fn item(&self, index: usize) -> Item {
        let page = &self.pages[index];
        Item { title: page.nav_title.as_ref().unwrap_or(&page.title).clone(), page: Some(index), ..Item::default() }
    }

    /// The sidebar as the settings list it.
    pub fn listed(&self, entries: &[NavEntry], diagnostics: &mut Vec<Diagnostic>) -> Vec<Item> {
        let items = entries.iter().filter_map(|entry| match entry {
            NavEntry::Section { title, children } => {
                let children = self.listed(children, diagnostics);
                (!children.is_empty()).then(|| Item { title: title.clone(), children, ..Item::default() })
            }
            NavEntry::Page { title, target, location } => {
                let item = self.target(target, location, diagnostics)?;
                Some(Item { title: title.clone().unwrap_or(item.title), ..item })
            }
        });
        items.collect()
    }

    /// The entry for a page, a heading in one, or any other address. `None` for a page that is not published.
    fn target(&self, target: &str, location: &Option<Location>, diagnostics: &mut Vec<Diagnostic>) -> Option<Item> {
        let find = |path: &str| self.pages.binary_search_by(|rendered| rendered.page.path.as_str().cmp(path)).ok();
        let (file, suffix) = match paths::markdown_stem(target) {
            Some(_) => (target, ""),
            None => paths::split_suffix(target),
        };
        if paths::is_external(target) || paths::markdown_stem(file).is_none() {
            return Some(Item { title: target.to_owned(), link: Some(target.to_owned()), ..Item::default() });
        }
        let mut report = |fault, code, message, hint| {
            let fault = self.project.settings.fault(fault, code, message);
            diagnostics.push(Diagnostic { hint, location: location.clone(), ..fault });
        };
        let path = paths::resolve("", file).unwrap_or_default();
        let link = self.addresses.pages.get(&path).map(|url| paths::encode(url).into_owned() + suffix);
        match find(&path) {
            Some(index) if suffix.is_empty() => Some(self.item(index)),
            Some(index) => {
                let fragment = paths::decode(suffix.split_once('#').map_or("", |(_, fragment)| fragment));
                if let Some(hint) = self.pages[index].lacks_anchor(&fragment) {
                    report(
                        Fault::Anchor,
                        "broken-anchor",
                        format!("`{target}` leads to a page with no anchor `{fragment}`"),
                        hint,
                    );
                }
                Some(Item { page: None, link, ..self.item(index) })
            }
            // A retired page that the author still lists leads on through its redirect.
            None if self.addresses.retired.contains(&path) => {
                let title = paths::title_from(paths::markdown_stem(paths::file_name(&path))?);
                location.is_some().then(|| Item { title, link, ..Item::default() })
            }
            None if self.addresses.withheld.contains(&path) => None,
            None => {
                report(
                    Fault::Nav,
                    "broken-link",
                    format!("there is no page `{target}`"),
                    self.addresses.did_you_mean(file),
                );
                None
            }
        }
    }

    /// The items of a folder, given its pages by their paths from it.
    pub fn folder(&self, pages: &[(&str, usize)]) -> Vec<Item> {
        let mut items = Vec::new();
        let mut subfolders = BTreeMap::<&str, Vec<_>>::new();
        for &(path, index) in pages {
            match path.split_once('/') {
                Some((name, inner)) => subfolders.entry(name).or_default().push((inner, index)),
                None => items.push((paths::is_index(path), self.item(index))),
            }
        }
        items.extend(subfolders.into_iter().map(|(name, pages)| (false, self.subfolder(name, &pages))));
        let front = |item: &Item| item.page.map(|page| &self.pages[page].page.front);
        items
            .sort_by_key(|(is_index, item)| (!is_index, front(item).and_then(|front| front.order).unwrap_or(i64::MAX)));

        let (mut loose, mut groups, mut places) = (Vec::new(), Vec::<Item>::new(), HashMap::new());
        for (_, item) in items {
            let Some(title) = front(&item).and_then(|front| front.section.clone()) else {
                loose.push(item);
                continue;
            };
            let place = *places.entry(title.clone()).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Item { title, is_group: true, ..Item::default() });
            }
            groups[place].children.push(item);
        }
        let sections = &self.project.settings.sections;
        groups.sort_by_key(|group| sections.iter().position(|title| *title == group.title).unwrap_or(usize::MAX));
        loose.extend(groups);
        loose
    }

    /// A branch, which is its index page if it has one. MkDocs names it for the folder instead.
    fn subfolder(&self, name: &str, pages: &[(&str, usize)]) -> Item {
        let is_native = self.project.settings.dialect == Dialect::Native;
        let (index, others): (Vec<_>, Vec<_>) =
            pages.iter().partition(|(path, _)| is_native && !path.contains('/') && paths::is_index(path));
        let item = match index.first() {
            Some(&(_, index)) => self.item(index),
            None => Item { title: paths::title_from(name), ..Item::default() },
        };
        Item { children: self.folder(&others), ..item }
    }
}
