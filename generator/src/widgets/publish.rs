//! Writes `embed/v1/`: a page for each calculator and table, and each cluster's data.

use std::slice;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use bytes::Bytes;
use clusterbook_core::System;
use clusterbook_core::model::Provenance;
use clusterbook_wasm::{Calculator, Inputs, calculators};
use rayon::prelude::*;

use super::assets::Assets;
use super::{FOLDER, element, tables};
use crate::diagnostic::Diagnostic;
use crate::site::{Files, Project};

const SCHEMA_FILE: &str = "cluster.schema.json";

/// The JSON Schema of `cluster.json`.
fn schema() -> &'static str {
    static SCHEMA: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", crate::cluster::published_schema()));
    &SCHEMA
}

/// A path from `embed/v1/`, with its text.
type File = (String, String);

pub fn publish(project: &Project, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) {
    if project.clusters.is_empty() {
        return;
    }
    for asset in Assets::of(&project.theme).all() {
        files.insert(format!("{FOLDER}{}", asset.path), asset.bytes.clone());
    }
    files.insert(format!("{FOLDER}{SCHEMA_FILE}"), schema());
    // What the last build with this theme wrote.
    let published = project.theme.derived(|_| Mutex::<Vec<Folder>>::default());
    let mut last = published.lock().unwrap_or_else(PoisonError::into_inner);
    let wanted: Vec<_> = project.clusters.iter().map(Some).chain([None]).collect();
    let kept = last.as_slice();
    match wanted.into_par_iter().map(|cluster| Folder::of(project, cluster, kept)).collect() {
        Ok(folders) => *last = folders,
        Err(problem) => return diagnostics.push(problem),
    }
    for (path, bytes) in last.iter().flat_map(|folder| &folder.files) {
        files.insert(path, bytes.clone());
    }
}

/// The files of one cluster, or those about all, with what they were made from.
#[derive(Clone)]
struct Folder {
    is_site_wide: bool,
    clusters: Vec<Arc<System>>,
    notice: Option<String>,
    files: Vec<(String, Bytes)>,
}

impl Folder {
    /// Under `serve`, a folder whose data has not changed is taken from `kept`.
    fn of(project: &Project, cluster: Option<&Arc<System>>, kept: &[Self]) -> Result<Self, Diagnostic> {
        let (is_site_wide, notice) = (cluster.is_none(), &project.settings.notice);
        let clusters = cluster.map_or(&project.clusters[..], slice::from_ref);
        let is_current = |old: &&Self| {
            (old.is_site_wide, &old.notice) == (is_site_wide, notice)
                && old.clusters.iter().map(Arc::as_ptr).eq(clusters.iter().map(Arc::as_ptr))
        };
        if let Some(old) = kept.iter().find(is_current) {
            return Ok(old.clone());
        }
        let files = cluster.map_or_else(|| site_wide_files(project), |cluster| cluster_files(project, cluster))?;
        let files = files.into_iter().map(|(path, text)| (FOLDER.to_owned() + &path, text.into())).collect();
        Ok(Self { is_site_wide, clusters: clusters.to_vec(), notice: notice.clone(), files })
    }
}

fn cluster_files(project: &Project, cluster: &System) -> Result<Vec<File>, Diagnostic> {
    let json = crate::cluster::to_json(cluster).to_string();
    let mut files = vec![(format!("{}/cluster.json", cluster.id), json + "\n")];
    for calculator in super::calculators_of(cluster) {
        files.push(calculator_page(project, calculator, slice::from_ref(cluster))?);
    }
    for (name, table) in tables::tables_of(cluster) {
        let body = tables::html(&table);
        let page = Page { title: &table.caption, source: &cluster.source, bundle: None, body };
        files.push((format!("{}/{name}.html", cluster.id), page.render(project)?));
    }
    Ok(files)
}

fn site_wide_files(project: &Project) -> Result<Vec<File>, Diagnostic> {
    calculators::all()
        .filter(|calculator| calculator.all_clusters)
        .map(|calculator| (calculator, super::served_by(calculator, &project.clusters)))
        .filter(|(_, clusters)| !clusters.is_empty())
        .map(|(calculator, clusters)| calculator_page(project, calculator, &clusters))
        .collect()
}

fn calculator_page(project: &Project, calculator: &Calculator, clusters: &[System]) -> Result<File, Diagnostic> {
    // Data from several clusters is as old as its oldest part.
    let oldest = Provenance {
        as_of: clusters.iter().map(|cluster| cluster.source.as_of).min().flatten(),
        ..Provenance::default()
    };
    let assets = Assets::of(&project.theme);
    let page = Page {
        title: &format!("{} · {}", calculator.title, element::subject(calculator, clusters)),
        source: if let [cluster] = clusters { &cluster.source } else { &oldest },
        bundle: Some(&assets.bundle(calculator).path),
        body: element::html(calculator, clusters, calculator.name, &Inputs::default()),
    };
    Ok((format!("{}/{}.html", calculator.folder(&clusters[0]), calculator.name), page.render(project)?))
}

/// What `templates/embed.html` is told of one page.
#[derive(serde::Serialize)]
pub struct Page<'a> {
    pub title: &'a str,
    pub source: &'a Provenance,
    pub bundle: Option<&'a str>,
    pub body: String,
}

impl Page<'_> {
    fn render(&self, project: &Project) -> Result<String, Diagnostic> {
        self.render_with(project, None)
    }

    /// `styles` take the place of the calculators'.
    pub fn render_with(&self, project: &Project, styles: Option<&String>) -> Result<String, Diagnostic> {
        let assets = Assets::of(&project.theme);
        let mut context = tera::Context::from_serialize(self).expect("a page is a map");
        context.insert("icon", &assets.icon.path);
        context.insert("frame_script", &assets.frame_script.path);
        context.insert("stylesheets", &[&assets.frame_styles.path, styles.unwrap_or(&assets.styles.path)]);
        context.insert("notice", &project.settings.notice);
        project.theme.render("embed.html", &context)
    }
}
