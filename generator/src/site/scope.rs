//! The page being rendered, as template functions and checks see it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use clusterbook_core::System;
use clusterbook_markdown as md;
use tera::{Kwargs, TeraResult};

use super::addresses::Addresses;
use super::clusters;
use super::hint::fault;
use super::limits::Turns;
use super::page::{Origin, Page};
use super::project::Project;
use crate::diagnostic::{Diagnostic, Location, Source};
use crate::examples::{self, Own};
use crate::paths;
use crate::settings::Settings;

/// Stands in the Markdown for a block of HTML, followed by its number and `-->`.
pub const BLOCK_MARK: &str = "<!--clusterbook-block:";

pub struct Scope {
    pub(super) project: Arc<Project>,
    pub(super) addresses: Arc<Addresses>,
    pub(super) page: Arc<Page>,
    root: String,
    url: String,
    /// Whether the page looked beyond its own cluster, and so must be rendered again when any changes.
    pub(super) reads_all_clusters: Cell<bool>,
    pub(super) collected: RefCell<Collected>,
    pub(super) turns: Turns,
}

#[derive(Default)]
pub struct Collected {
    /// The page's file, then each that it includes: what `md::Span::file` counts.
    pub sources: Vec<Arc<Source>>,
    pub scripts: Vec<String>,
    pub stylesheets: Vec<String>,
    pub blocks: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub examples: Vec<examples::Record>,
    pub listed: Vec<Listed>,
    id_counts: HashMap<String, usize>,
}

/// An item of a long list in a page, which search finds by itself.
pub struct Listed {
    /// What follows `#` in its address.
    pub fragment: String,
    pub name: String,
    pub text: String,
}

impl Scope {
    pub(super) fn new(project: &Arc<Project>, addresses: &Arc<Addresses>, page: &Arc<Page>) -> Self {
        Self {
            project: Arc::clone(project),
            addresses: Arc::clone(addresses),
            page: Arc::clone(page),
            root: paths::root_from(&page.url),
            url: paths::encode(&page.url).into_owned(),
            reads_all_clusters: Cell::new(false),
            turns: Turns::default(),
            collected: RefCell::new(Collected { sources: vec![Arc::clone(&page.source)], ..Collected::default() }),
        }
    }

    /// The cluster that a call names with `cluster="id"`, or else the page's.
    pub fn cluster(&self, args: &Kwargs) -> TeraResult<&Arc<System>> {
        let Some(id) = args.get::<&str>("cluster")? else {
            let unnamed = || fault("this page belongs to no cluster", "name one with `cluster=\"id\"`");
            return self.own_cluster().ok_or_else(unnamed);
        };
        let named = self.clusters().iter().find(|cluster| cluster.id == id);
        named.ok_or_else(|| clusters::unknown(id, &self.project.cluster_files).into())
    }

    /// That cluster as templates see it.
    pub fn cluster_data(&self, args: &Kwargs) -> TeraResult<tera::Value> {
        let loaded = self.project.loaded(&self.cluster(args)?.id);
        Ok(loaded.map(|loaded| loaded.value.clone()).into())
    }

    pub fn own_cluster(&self) -> Option<&Arc<System>> {
        Some(&self.project.loaded(self.page.cluster.as_ref()?)?.cluster)
    }

    pub fn clusters(&self) -> &[Arc<System>] {
        self.reads_all_clusters.set(true);
        &self.project.clusters
    }

    /// What goes before a site path to link to it from this page: `./` or `../../`.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The page's URL from the site's root.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn theme(&self) -> &super::Theme {
        &self.project.theme
    }

    pub fn settings(&self) -> &Settings {
        &self.project.settings
    }

    /// A link from this page to a cluster's page on `topic`, if it has one.
    pub fn link(&self, cluster_id: &str, topic: &str) -> Option<String> {
        Some(paths::relative(&self.page.url, self.addresses.topic(cluster_id, topic)?))
    }

    /// Has the page load a script, once however often it is asked for.
    pub fn add_script(&self, path: &str) {
        push_new(&mut self.collected.borrow_mut().scripts, path);
    }

    pub fn add_stylesheet(&self, path: &str) {
        push_new(&mut self.collected.borrow_mut().stylesheets, path);
    }

    pub fn add_to_search(&self, items: impl IntoIterator<Item = Listed>) {
        self.collected.borrow_mut().listed.extend(items);
    }

    /// `su-1`, then `su-2`.
    pub fn unique_id(&self, prefix: &str) -> String {
        let mut collected = self.collected.borrow_mut();
        let count = collected.id_counts.entry(prefix.to_owned()).or_default();
        *count += 1;
        format!("{prefix}-{count}")
    }

    /// Reports a problem at a place in the page or in a file that it includes.
    pub fn report(&self, diagnostic: Diagnostic, span: md::Span) {
        let mut collected = self.collected.borrow_mut();
        let placed = diagnostic.at(&collected.sources[span.file], span.range());
        collected.diagnostics.push(placed);
    }

    /// Notes how far some examples were checked. Those of a built-in page are not the site's to count.
    pub fn count_examples(&self, records: Vec<examples::Record<md::Span>>) {
        let Collected { sources, examples, .. } = &mut *self.collected.borrow_mut();
        let own = records.into_iter().filter(|_| self.page.origin != Origin::BuiltIn);
        examples.extend(own.map(|record| record.placed(|span| Location::new(&sources[span.file], span.range()))));
    }

    /// What the page says of the cluster that its examples are for.
    pub fn about(&self) -> examples::Page<'_> {
        let Page { front, path, .. } = &*self.page;
        let mut front_matter = examples::front_matter_texts(&front.extra);
        front_matter.extend(front.title.iter().map(|title| ("title".to_owned(), title.get_ref().clone())));
        let own = self.own_cluster().map(|cluster| match (&front.cluster, self.page.path_in_cluster()) {
            (Some(_), _) => Own::FrontMatter(cluster),
            (None, Some(_)) => Own::Folder(cluster),
            (None, None) => Own::SiteWide(cluster),
        });
        examples::Page { path: format!("{}/{path}", self.settings().content_dir), front_matter, own }
    }

    /// The page's file, as its author wrote it.
    pub fn text(&self) -> &str {
        &self.page.source.text
    }

    /// Whether the page has no templates only because it has not asked for them.
    pub fn lacks_templates(&self) -> bool {
        self.page.front.templates.is_none() && !self.page.uses_templates(self.settings())
    }

    pub(super) fn report_placed(&self, diagnostic: Diagnostic) {
        self.collected.borrow_mut().diagnostics.push(diagnostic);
    }

    /// Keeps a block of HTML until the Markdown is done, and gives the mark that stands for it.
    pub(super) fn hold_block(&self, html: String) -> String {
        let blocks = &mut self.collected.borrow_mut().blocks;
        blocks.push(html);
        format!("{BLOCK_MARK}{}-->", blocks.len() - 1)
    }
}

fn push_new(list: &mut Vec<String>, item: &str) {
    if !list.iter().any(|other| other == item) {
        list.push(item.to_owned());
    }
}
