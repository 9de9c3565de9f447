//! All of a site but its pages: settings, clusters and theme.

use std::path::Path;
use std::sync::Arc;

use clusterbook_core::Cluster;

use super::clusters::{self, ClusterFile, Loaded};
use super::disk::Disk;
use super::settings::{BaseUrl, Dialect, Settings};
use super::settings_file;
use super::theme::Theme;
use crate::diagnostic::Diagnostic;

pub const SETTINGS_FILE: &str = "clusterbook.toml";
pub const MKDOCS_FILES: [&str; 2] = ["mkdocs.yml", "mkdocs.yaml"];

pub struct Project {
    pub settings: Settings,
    /// The clusters, in the site's order.
    pub clusters: Vec<Arc<Cluster>>,
    pub theme: Arc<Theme>,
    pub(super) cluster_files: Vec<ClusterFile>,
    pub(super) disk: Disk,
}

impl Project {
    /// Loads as much as it can, so that the pages' problems are found in the same run.
    pub(super) fn load(
        dir: &Path,
        base_url: Option<&BaseUrl>,
        previous: Option<&Self>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let (disk, mut settings) = open(dir, diagnostics)?;
        settings.base_url = base_url.cloned().or(settings.base_url);
        // Beside a bare mkdocs.yml, folders named `templates` and `static` are some other tool's.
        let is_customised = settings.dialect == Dialect::Native || disk.has(SETTINGS_FILE);
        let mut theme_problems = Vec::new();
        let (cluster_files, theme) = rayon::join(
            || clusters::load(&disk, &settings, previous.map_or(&[], |old| &old.cluster_files), diagnostics),
            || Theme::load(is_customised.then_some(&disk), previous.map(|old| &old.theme), &mut theme_problems),
        );
        diagnostics.extend(cluster_files.iter().flat_map(|file| file.diagnostics.iter().cloned()));
        for id in settings.clusters.iter().filter(|id| cluster_files.iter().all(|file| file.id != **id)) {
            diagnostics.push(at_setting(&disk, id, clusters::unknown(id, &cluster_files)));
        }
        diagnostics.append(&mut theme_problems);
        // Only the checks against a cluster read a page's prose.
        settings.markdown.collect_prose = !cluster_files.is_empty();
        Some(Self { settings, clusters: loaded(&cluster_files), theme: theme?, cluster_files, disk })
    }

    /// Whether no cluster's file has changed between two loads.
    pub(super) fn has_clusters_of(&self, other: &Self) -> bool {
        self.clusters.iter().map(Arc::as_ptr).eq(other.clusters.iter().map(Arc::as_ptr))
    }

    pub(super) fn cluster_file(&self, id: &str) -> Option<&ClusterFile> {
        self.cluster_files.iter().find(|file| file.id == id)
    }

    pub(super) fn loaded(&self, id: &str) -> Option<&Loaded> {
        self.cluster_file(id)?.loaded.as_ref()
    }
}

/// Points a diagnostic at the place where the settings give `value`.
pub fn at_setting(disk: &Disk, value: &str, diagnostic: Diagnostic) -> Diagnostic {
    let sources: Vec<_> = [SETTINGS_FILE].into_iter().chain(MKDOCS_FILES).flat_map(|name| disk.read(name)).collect();
    let find = |text: &str| sources.iter().find_map(|source| Some((source, source.text.find(text)?, text.len())));
    match find(&format!("\"{value}\"")).or_else(|| find(value)) {
        Some((source, start, length)) => diagnostic.at(source, start..start + length),
        None => diagnostic,
    }
}

/// Refuses a folder that holds no site.
pub fn open_folder(dir: &Path) -> Result<Disk, Diagnostic> {
    let disk = Disk::open(dir)?;
    if ![SETTINGS_FILE, "content", clusters::FILE_NAME].into_iter().chain(MKDOCS_FILES).any(|name| disk.has(name)) {
        let message = format!("{} has no {SETTINGS_FILE}, mkdocs.yml or content folder", dir.display());
        return Err(Diagnostic::error("no-site", message).hint("start a site with `clusterbook init DIR`"));
    }
    Ok(disk)
}

fn open(dir: &Path, diagnostics: &mut Vec<Diagnostic>) -> Option<(Disk, Settings)> {
    let disk = open_folder(dir).map_err(|problem| diagnostics.push(problem)).ok()?;
    let mut settings = match MKDOCS_FILES.into_iter().find(|name| disk.has(name)) {
        Some(name) => crate::mkdocs::settings(&disk, name, diagnostics)?,
        None => Settings::default(),
    };
    if disk.has(SETTINGS_FILE) {
        match disk.read(SETTINGS_FILE) {
            Ok(source) => settings = settings_file::read(&source, settings, diagnostics),
            Err(problem) => diagnostics.push(problem),
        }
    }
    Some((disk, settings))
}

fn loaded(files: &[ClusterFile]) -> Vec<Arc<Cluster>> {
    files.iter().filter_map(|file| Some(Arc::clone(&file.loaded.as_ref()?.cluster))).collect()
}

fn unless_errors<T>(value: Option<T>, mut diagnostics: Vec<Diagnostic>) -> Result<T, Vec<Diagnostic>> {
    diagnostics.retain(Diagnostic::is_error);
    value.filter(|_| diagnostics.is_empty()).ok_or(diagnostics)
}

/// Loads a site without reading its pages.
pub fn load(dir: &Path) -> Result<Project, Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    unless_errors(Project::load(dir, None, None, &mut diagnostics), diagnostics)
}

fn cluster_files(dir: &Path) -> Result<Vec<ClusterFile>, Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    let files =
        open(dir, &mut diagnostics).map(|(disk, settings)| clusters::load(&disk, &settings, &[], &mut diagnostics));
    unless_errors(files, diagnostics)
}

/// The file in which the site describes the cluster `id`, or else the place for a new one.
pub fn cluster_path(dir: &Path, id: &str) -> std::path::PathBuf {
    let files = open(dir, &mut Vec::new()).map(|(disk, settings)| clusters::find(&disk, &settings));
    let found = files.into_iter().flatten().find(|(_, other, _)| other == id);
    dir.join(found.map_or_else(|| format!("content/{id}/{}", clusters::FILE_NAME), |(path, ..)| path))
}

/// Loads one cluster, whatever errors the others have.
pub fn load_cluster(dir: &Path, id: &str) -> Result<Arc<Cluster>, Vec<Diagnostic>> {
    let files = cluster_files(dir)?;
    let file = files.iter().find(|file| file.id == id).ok_or_else(|| clusters::unknown(id, &files))?;
    unless_errors(file.loaded.as_ref().map(|loaded| Arc::clone(&loaded.cluster)), file.diagnostics.clone())
}
