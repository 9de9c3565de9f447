//! Hands pages to the search index.

use std::sync::Arc;

use clusterbook_markdown as md;
use clusterbook_search::{Page, PageIndex, Section};

use super::front_matter::Part;
use super::{Files, Rendered, Scope, Settings, paths};

pub fn index(scope: &Scope, title: &str, document: &md::Document) -> PageIndex {
    let front = &scope.page.front;
    let excluded_for_material = front.extra.get("search").is_some_and(|search| search["exclude"] == true);
    if front.hide.contains(&Part::Search) || excluded_for_material {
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
    PageIndex::new(&Page { url: &paths::encode(&scope.page.url), title, cluster, sections })
}

pub fn publish(settings: &Settings, pages: &[Arc<Rendered>], files: &mut Files) {
    let indexes: Vec<&PageIndex> = pages.iter().map(|page| &page.search).collect();
    for (path, json) in clusterbook_search::files(&indexes, &settings.language) {
        files.insert(path, json);
    }
}
