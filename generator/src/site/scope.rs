//! The page being rendered, as template functions and checks see it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use clusterbook_core::Cluster;
use clusterbook_markdown as md;
use tera::{Kwargs, TeraResult};

use super::catalog::Addresses;
use super::page::Page;
use super::project::Project;
use super::settings::Settings;
use super::{clusters, paths};
use crate::diagnostic::{Diagnostic, Source};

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
}

#[derive(Default)]
pub struct Collected {
    /// The page's file, then each that it includes: what `md::Span::file` counts.
    pub sources: Vec<Arc<Source>>,
    pub scripts: Vec<String>,
    pub stylesheets: Vec<String>,
    pub blocks: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    id_counts: HashMap<String, usize>,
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
            collected: RefCell::new(Collected { sources: vec![Arc::clone(&page.source)], ..Collected::default() }),
        }
    }

    /// The cluster that a call names with `cluster="id"`, or else the page's.
    pub fn cluster(&self, args: &Kwargs) -> TeraResult<&Arc<Cluster>> {
        let Some(id) = args.get::<&str>("cluster")? else {
            let message = "this page belongs to no cluster\nhint: name one with `cluster=\"id\"`";
            return self.own_cluster().ok_or_else(|| tera::Error::message(message));
        };
        self.clusters().iter().find(|cluster| cluster.id == id).ok_or_else(|| {
            let unknown = clusters::unknown(id, &self.project.cluster_files);
            tera::Error::message(format!("{}\nhint: {}", unknown.message, unknown.hint.unwrap_or_default()))
        })
    }

    /// That cluster as templates see it.
    pub fn cluster_data(&self, args: &Kwargs) -> TeraResult<tera::Value> {
        let loaded = self.project.loaded(&self.cluster(args)?.id);
        Ok(loaded.map(|loaded| loaded.value.clone()).into())
    }

    pub fn own_cluster(&self) -> Option<&Arc<Cluster>> {
        Some(&self.project.loaded(self.page.cluster.as_ref()?)?.cluster)
    }

    pub fn clusters(&self) -> &[Arc<Cluster>] {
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
