//! Hands pages to the search index.

use clusterbook_markdown as md;
use clusterbook_search::{Page, PageIndex, Section};

use super::front_matter::Part;
use super::page::Origin;
use super::scope::{Listed, Scope};
use crate::paths;

/// A built-in page says what holds on any cluster, so a centre's own page on the same subject comes first.
const BUILT_IN_BOOST: f64 = 0.6;
/// A home page touches on every subject, and is the page that a reader least needs help to find.
const HOME_BOOST: f64 = 0.5;
/// Thousands of packages must not bury the page that the centre wrote on one of them.
const LISTED_BOOST: f64 = 0.2;

fn is_excluded(scope: &Scope) -> bool {
    let front = &scope.page.front;
    let excluded_for_material = front.extra.get("search").is_some_and(|search| search["exclude"] == true);
    front.hide.contains(&Part::Search) || excluded_for_material
}

pub fn index_of_list(scope: &Scope, title: &str, items: &[Listed]) -> Option<PageIndex> {
    if items.is_empty() || is_excluded(scope) {
        return None;
    }
    let listed = items.iter().map(|item| Section { heading: Some((&item.fragment, &item.name)), text: &item.text });
    let sections = [Section { heading: None, text: "" }].into_iter().chain(listed).collect();
    let cluster = scope.own_cluster().map(|cluster| (cluster.id.as_str(), cluster.name.as_str()));
    Some(PageIndex::new(&Page { url: &paths::encode(&scope.page.url), title, cluster, sections }).boosted(LISTED_BOOST))
}

pub fn index(scope: &Scope, title: &str, document: &md::Document) -> PageIndex {
    let front = &scope.page.front;
    if is_excluded(scope) {
        return PageIndex::default();
    }
    let mut sections = Vec::with_capacity(document.sections.len() + 1);
    for md::Section { heading, text } in &document.sections {
        // A page's opening title stands for the page, whose result needs no anchor.
        let heading = heading.map(|at| &document.headings[at]).filter(|at| at.level > 1 || !sections.is_empty());
        sections.push(Section { heading: heading.map(|at| (at.id.as_str(), at.text.as_str())), text });
    }
    if sections.first().is_none_or(|first| first.heading.is_some()) {
        sections.insert(0, Section { heading: None, text: "" });
    }
    let cluster = scope.own_cluster().map(|cluster| (cluster.id.as_str(), cluster.name.as_str()));
    let index = PageIndex::new(&Page { url: &paths::encode(&scope.page.url), title, cluster, sections });
    let asked = front.extra.get("search").and_then(|search| search["boost"].as_f64()).filter(|boost| *boost > 0.0);
    index.boosted(asked.unwrap_or(match &scope.page.origin {
        _ if paths::file_at(&scope.page.url) == "index.html" => HOME_BOOST,
        Origin::BuiltIn => BUILT_IN_BOOST,
        _ => 1.0,
    }))
}
