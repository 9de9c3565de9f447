//! Arranges the pages into sidebars, which also give the reading order and the breadcrumbs.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::page::Origin;
use super::paths;
use super::project::Project;
use super::render::Rendered;
use super::settings::{Dialect, NavEntry};
use crate::diagnostic::{Diagnostic, did_you_mean};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Item {
    pub title: String,
    /// The index of its page.
    pub page: Option<usize>,
    /// An address outside the site.
    pub link: Option<String>,
    pub children: Vec<Item>,
    /// A heading over its children rather than a branch that opens.
    pub is_group: bool,
}

impl Item {
    /// Makes each section stand for the index page among its items.
    fn become_index_page(&mut self, pages: &[Arc<Rendered>]) {
        let is_index = |item: &Self| item.page.is_some_and(|page| paths::is_index(&pages[page].page.path));
        if let Some(index) = self.children.iter().position(is_index) {
            self.page = self.children.remove(index).page;
        }
        self.children.iter_mut().for_each(|child| child.become_index_page(pages));
    }

    pub fn first_page(&self) -> Option<usize> {
        self.page.or_else(|| self.children.iter().find_map(Self::first_page))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Outline {
    /// The site's sidebar, then one for each cluster with a guide of its own. Each root holds the items.
    pub sidebars: Vec<Item>,
    /// One for each page.
    pub places: Vec<Place>,
    /// The first page of each cluster's guide, by id.
    pub cluster_homes: HashMap<String, usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Place {
    pub sidebar: usize,
    /// Which child to take at each level to reach the page. Empty if no sidebar lists it.
    pub trail: Vec<usize>,
    pub previous: Option<usize>,
    pub next: Option<usize>,
}

impl Outline {
    pub fn new(project: &Project, pages: &[Arc<Rendered>], diagnostics: &mut Vec<Diagnostic>) -> Self {
        let arranger = Arranger { project, pages };
        let is_native = project.settings.dialect == Dialect::Native;
        let (mut outside, mut guides) = (Vec::new(), BTreeMap::<&str, Vec<_>>::new());
        for (index, page) in pages.iter().map(|rendered| &rendered.page).enumerate() {
            match page.cluster.as_deref().zip(page.path_in_cluster()) {
                Some((id, path)) if is_native || page.origin != Origin::Own => {
                    guides.entry(id).or_default().push((path, index))
                }
                _ => outside.push((page.path.as_str(), index)),
            }
        }
        let mut site = match &project.settings.nav {
            Some(entries) => arranger.listed(entries, diagnostics),
            None => arranger.folder(&outside),
        };
        if project.settings.mkdocs.section_indexes {
            site.iter_mut().for_each(|item| item.become_index_page(pages));
        }
        let mut sidebars = vec![Item { children: site, ..Item::default() }];
        let mut cluster_homes = HashMap::new();
        let mut entrances = Vec::new();
        for file in &project.cluster_files {
            let title = file.loaded.as_ref().map_or(&file.id, |loaded| &loaded.cluster.name).clone();
            let children = guides.get(file.id.as_str()).map_or(Vec::new(), |guide| arranger.folder(guide));
            let guide = Item { title: title.clone(), children, ..Item::default() };
            let is_about = |rendered: &Arc<Rendered>| rendered.page.cluster.as_ref() == Some(&file.id);
            let index = pages.iter().position(|rendered| is_about(rendered) && rendered.page.topic() == Some("index"));
            let home = index.or(guide.first_page()).or_else(|| pages.iter().position(is_about));
            cluster_homes.extend(home.map(|home| (file.id.clone(), home)));
            match (guide.children.is_empty(), is_native) {
                (true, _) => {}
                (false, true) => {
                    entrances.push(Item { title, page: home, ..Item::default() });
                    sidebars.push(guide);
                }
                (false, false) => sidebars[0].children.push(guide),
            }
        }
        let places = places(&sidebars, pages.len());
        if !entrances.is_empty() {
            let clusters =
                Item { title: "Clusters".to_owned(), children: entrances, is_group: true, ..Item::default() };
            sidebars[0].children.push(clusters);
        }
        Self { sidebars, places, cluster_homes }
    }
}

fn places(sidebars: &[Item], page_count: usize) -> Vec<Place> {
    fn visit(item: &Item, trail: &mut Vec<usize>, found: &mut Vec<(usize, Vec<usize>)>) {
        found.extend(item.page.map(|page| (page, trail.clone())));
        for (index, child) in item.children.iter().enumerate() {
            trail.push(index);
            visit(child, trail, found);
            trail.pop();
        }
    }
    let mut places = vec![Place::default(); page_count];
    for (sidebar, root) in sidebars.iter().enumerate() {
        let mut found = Vec::new();
        visit(root, &mut Vec::new(), &mut found);
        let mut previous: Option<usize> = None;
        for (page, trail) in found {
            // A page that is listed twice belongs where it is listed first.
            if places[page].trail.is_empty() {
                places[page] = Place { sidebar, trail, previous, next: None };
                if let Some(previous) = previous.replace(page) {
                    places[previous].next = Some(page);
                }
            }
        }
    }
    places
}

/// The title that the settings' `nav` gives a page.
pub fn listed_title<'a>(entries: &'a [NavEntry], path: &str) -> Option<&'a str> {
    entries.iter().find_map(|entry| match entry {
        NavEntry::Page { title, target, .. } => title.as_deref().filter(|_| target == path),
        NavEntry::Section { children, .. } => listed_title(children, path),
    })
}

struct Arranger<'a> {
    project: &'a Project,
    /// Sorted by path.
    pages: &'a [Arc<Rendered>],
}

impl Arranger<'_> {
    fn item(&self, index: usize) -> Item {
        let page = &self.pages[index];
        Item { title: page.nav_title.as_ref().unwrap_or(&page.title).clone(), page: Some(index), ..Item::default() }
    }

    /// The sidebar as the settings list it.
    fn listed(&self, entries: &[NavEntry], diagnostics: &mut Vec<Diagnostic>) -> Vec<Item> {
        let items = entries.iter().filter_map(|entry| match entry {
            NavEntry::Section { title, children } => {
                Some(Item { title: title.clone(), children: self.listed(children, diagnostics), ..Item::default() })
            }
            NavEntry::Page { title, target, location } => {
                let path = paths::resolve("", target).unwrap_or_default();
                let item = match self.pages.binary_search_by(|rendered| rendered.page.path.cmp(&path)) {
                    Ok(index) => self.item(index),
                    Err(_) if paths::is_external(target) || paths::markdown_stem(target).is_none() => {
                        Item { title: target.clone(), link: Some(target.clone()), ..Item::default() }
                    }
                    Err(_) => {
                        let missing =
                            self.project.settings.fault("broken-link", format!("there is no page `{target}`"));
                        let hint = did_you_mean(target, self.pages.iter().map(|other| other.page.path.as_str()));
                        diagnostics.push(Diagnostic { hint, location: location.clone(), ..missing });
                        return None;
                    }
                };
                Some(Item { title: title.clone().unwrap_or(item.title), ..item })
            }
        });
        items.collect()
    }

    /// The items of a folder, given its pages by their paths from it.
    fn folder(&self, pages: &[(&str, usize)]) -> Vec<Item> {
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

        let (mut loose, mut groups) = (Vec::new(), Vec::<Item>::new());
        for (_, item) in items {
            let Some(title) = front(&item).and_then(|front| front.section.clone()) else {
                loose.push(item);
                continue;
            };
            match groups.iter_mut().find(|group| group.title == title) {
                Some(group) => group.children.push(item),
                None => groups.push(Item { title, children: vec![item], is_group: true, ..Item::default() }),
            }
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
