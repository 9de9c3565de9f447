//! Arranges the pages into sidebars, which also give the reading order and the breadcrumbs.

mod arrange;
mod item;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use self::arrange::Arranger;
pub use self::item::{Entrance, Item};
use super::addresses::Addresses;
use super::page::Origin;
use super::project::Project;
use super::render::Rendered;
use crate::diagnostic::Diagnostic;
use crate::settings::Dialect;

/// A branch with no page of its own is written into every sidebar that shows it, if it has no more entries than this.
const MAX_INLINE: usize = 20;

#[derive(Debug, PartialEq, Eq)]
pub struct Outline {
    /// The site's sidebar, then one for each cluster with a guide of its own. Each root holds the items.
    pub sidebars: Vec<Item>,
    /// One for each page.
    pub places: Vec<Place>,
    /// The branches that have a page made to list their entries.
    pub listings: Vec<Place>,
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
    pub fn new(
        project: &Project,
        addresses: &Addresses,
        pages: &[Arc<Rendered>],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let arranger = Arranger { addresses, project, pages };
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
        if project.mkdocs.section_indexes {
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
        sidebars.iter_mut().for_each(Item::shorten);
        let places = places(&sidebars, pages.len());
        if !entrances.is_empty() {
            let clusters =
                Item { title: "Clusters".to_owned(), children: entrances, is_group: true, ..Item::default() };
            sidebars[0].children.push(clusters);
        }
        let mut entrances = Entrances { pages, places: &places, has_tabs: project.settings.tabs, listings: Vec::new() };
        for (sidebar, root) in sidebars.iter_mut().enumerate() {
            entrances.find(root, &mut Place { sidebar, ..Place::default() });
        }
        Self { listings: entrances.listings, sidebars, places, cluster_homes }
    }

    /// The entries on the way to a place, from the sidebar's root to the place's own.
    pub fn along<'a>(&'a self, place: &'a Place) -> impl Iterator<Item = &'a Item> {
        let mut steps = place.trail.iter();
        std::iter::successors(Some(&self.sidebars[place.sidebar]), move |item| Some(&item.children[*steps.next()?]))
    }
}

struct Entrances<'a> {
    pages: &'a [Arc<Rendered>],
    places: &'a [Place],
    has_tabs: bool,
    listings: Vec<Place>,
}

impl Entrances<'_> {
    /// Gives each branch at or below `item` its entrance. Returns the first page that belongs there, and so shows it.
    fn find(&mut self, item: &mut Item, at: &mut Place) -> Option<usize> {
        let belongs = |page: &usize| (self.places[*page].sidebar, &self.places[*page].trail) == (at.sidebar, &at.trail);
        let mut first = item.page.filter(belongs);
        for (index, child) in item.children.iter_mut().enumerate() {
            at.trail.push(index);
            first = first.or(self.find(child, at));
            at.trail.pop();
        }
        if item.children.is_empty() || item.is_group || at.trail.is_empty() {
            return first;
        }
        // A tab must lead somewhere, and a page with a layout of its own may have no sidebar.
        let fits_inline = !(self.has_tabs && at.trail.len() == 1) && item.size() <= MAX_INLINE;
        item.entrance = match first {
            Some(page) if !fits_inline || self.pages[page].page.front.layout.is_none() => Entrance::Page(page),
            _ if fits_inline => Entrance::Inline,
            _ => {
                self.listings.push(at.clone());
                Entrance::Listing(self.listings.len() - 1)
            }
        };
        first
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
