//! All of a site but its pages: settings, clusters and theme.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use clusterbook_core::System;

use super::clusters::{self, ClusterFile, Loaded};
use super::settings_file;
use super::theme::{Register, Theme};
use crate::diagnostic::Diagnostic;
use crate::disk::{Disk, Listings};
use crate::examples::Checks;
use crate::mkdocs::{self, Extras};
use crate::settings::{self, BaseUrl, Dialect, Settings};

pub const SETTINGS_FILE: &str = "clusterbook.toml";

pub struct Project {
    pub settings: Settings,
    /// The clusters, in the site's order.
    pub clusters: Vec<Arc<System>>,
    pub theme: Arc<Theme>,
    pub(super) cluster_files: Vec<ClusterFile>,
    pub(super) disk: Disk,
    pub(super) mkdocs: Extras,
    /// The title that `nav` gives a page, by its path.
    pub(super) listed_titles: HashMap<String, String>,
    pub(super) is_preview: bool,
}

/// What the command gives, beside the site's files.
pub(super) struct Overrides<'a> {
    pub config_file: Option<&'a str>,
    pub base_url: Option<&'a BaseUrl>,
    pub is_preview: bool,
    pub listings: Listings,
}

impl Project {
    /// Loads as much as it can, so that the pages' problems are found in the same run.
    pub(super) fn load(
        dir: &Path,
        Overrides { config_file, base_url, is_preview, listings }: Overrides,
        register: Register,
        previous: Option<&Self>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let (disk, mut settings, mkdocs) = open(dir, config_file, diagnostics)?;
        let disk = disk.knowing(listings);
        settings.base_url = base_url.cloned().or(settings.base_url);
        // Beside a bare mkdocs.yml, folders named `templates` and `static` are some other tool's.
        let is_customised = settings.dialect == Dialect::Native || disk.has(SETTINGS_FILE);
        let mut theme_problems = Vec::new();
        let (cluster_files, theme) = rayon::join(
            || clusters::load(&disk, &settings, previous.map_or(&[], |old| &old.cluster_files), diagnostics),
            || {
                Theme::load(
                    is_customised.then_some(&disk),
                    register,
                    is_preview,
                    previous.map(|old| &old.theme),
                    &mut theme_problems,
                )
            },
        );
        diagnostics.extend(cluster_problems(&disk, &settings, &mkdocs, &cluster_files));
        diagnostics.append(&mut theme_problems);
        // Only the checks against a cluster read a page's prose.
        settings.markdown.collect_prose = !cluster_files.is_empty();
        let mut listed_titles = HashMap::new();
        settings::listed_titles(settings.nav.as_deref().unwrap_or_default(), &mut listed_titles);
        Some(Self {
            settings,
            clusters: loaded(&cluster_files),
            theme: theme?,
            cluster_files,
            disk,
            mkdocs,
            listed_titles,
            is_preview,
        })
    }

    pub(super) fn has_theme_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.theme, &other.theme)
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

/// The mistakes in the cluster files, and the names in the settings that none of them has.
fn cluster_problems(disk: &Disk, settings: &Settings, mkdocs: &Extras, files: &[ClusterFile]) -> Vec<Diagnostic> {
    let ids: Vec<&str> = files.iter().map(|file| file.id.as_str()).collect();
    let ordered = settings.clusters.iter().filter(|id| !ids.contains(&id.as_str()));
    let unknown = ordered.chain(settings.check.unknown_clusters(&ids));
    let in_files = files.iter().flat_map(|file| file.diagnostics.iter().cloned());
    in_files.chain(unknown.map(|id| at_setting(disk, mkdocs, id, clusters::unknown(id, files)))).collect()
}

/// Whether a folder has clusterbook's settings or a cluster file, and not only another generator's files.
pub fn has_own_files(dir: &Path) -> bool {
    let has_cluster = |(disk, settings, _): (Disk, Settings, _)| !clusters::find(&disk, &settings).is_empty();
    [SETTINGS_FILE, clusters::FILE_NAME].iter().any(|name| dir.join(name).exists())
        || open(dir, None, &mut Vec::new()).is_some_and(has_cluster)
}

/// Loads only what examples are held to. The folder's `templates` and `static` may be another generator's.
pub fn load_checks(dir: &Path) -> Result<(Checks, Vec<Arc<System>>), Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    // With no pages to hold, the clusters' folders need no `content` around them, and no settings beside them.
    let bare = Disk::open(dir).ok().map(|disk| (disk, Settings { content_dir: ".".into(), ..Settings::default() }));
    let bare =
        bare.filter(|(disk, at_top)| open_folder(dir, None).is_err() && !clusters::find(disk, at_top).is_empty());
    let site = bare.map(|(disk, settings)| (disk, settings, Extras::default()));
    let checks = site.or_else(|| open(dir, None, &mut diagnostics)).map(|(disk, mut settings, mkdocs)| {
        if clusters::find(&disk, &settings).is_empty() {
            settings.content_dir = ".".into();
        }
        let files = clusters::load(&disk, &settings, &[], &mut diagnostics);
        diagnostics.extend(cluster_problems(&disk, &settings, &mkdocs, &files));
        (settings.check, loaded(&files))
    });
    unless_errors(checks, diagnostics)
}

/// Points a diagnostic at the place where the settings give `value`.
pub fn at_setting(disk: &Disk, mkdocs: &Extras, value: &str, diagnostic: Diagnostic) -> Diagnostic {
    let sources: Vec<_> = [SETTINGS_FILE]
        .into_iter()
        .chain(mkdocs.inputs.first().map(String::as_str))
        .flat_map(|name| disk.read(name))
        .collect();
    let find = |text: &str| sources.iter().find_map(|source| Some((source, source.text.find(text)?, text.len())));
    match find(&format!("\"{value}\"")).or_else(|| find(value)) {
        Some((source, start, length)) => diagnostic.at(source, start..start + length),
        None => diagnostic,
    }
}

/// Refuses a folder that holds no site.
pub fn open_folder(dir: &Path, config_file: Option<&str>) -> Result<Disk, Diagnostic> {
    let disk = Disk::open(dir)?;
    if ![SETTINGS_FILE, "content", clusters::FILE_NAME].into_iter().chain(mkdocs::FILE_NAMES).any(|name| disk.has(name))
        && config_file.is_none()
    {
        let message = format!("{} has no {SETTINGS_FILE}, mkdocs.yml or content folder", dir.display());
        return Err(Diagnostic::error("no-site", message).hint("start a site with `clusterbook init DIR`"));
    }
    Ok(disk)
}

fn open(dir: &Path, config_file: Option<&str>, diagnostics: &mut Vec<Diagnostic>) -> Option<(Disk, Settings, Extras)> {
    let disk = open_folder(dir, config_file).map_err(|problem| diagnostics.push(problem)).ok()?;
    let (mut settings, extras) =
        match config_file.or_else(|| mkdocs::FILE_NAMES.into_iter().find(|name| disk.has(name))) {
            Some(name) => mkdocs::settings(&disk, name, diagnostics)?,
            None => Default::default(),
        };
    if disk.has(SETTINGS_FILE) {
        match disk.read(SETTINGS_FILE) {
            Ok(source) => settings = settings_file::read(&source, settings, diagnostics),
            Err(problem) => diagnostics.push(problem),
        }
    }
    Some((disk, settings, extras))
}

fn loaded(files: &[ClusterFile]) -> Vec<Arc<System>> {
    files.iter().filter_map(|file| Some(Arc::clone(&file.loaded.as_ref()?.cluster))).collect()
}

pub fn unless_errors<T>(value: Option<T>, mut diagnostics: Vec<Diagnostic>) -> Result<T, Vec<Diagnostic>> {
    diagnostics.retain(Diagnostic::is_error);
    value.filter(|_| diagnostics.is_empty()).ok_or(diagnostics)
}

fn cluster_files(dir: &Path) -> Result<Vec<ClusterFile>, Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    let files = open(dir, None, &mut diagnostics)
        .map(|(disk, settings, _)| clusters::load(&disk, &settings, &[], &mut diagnostics));
    unless_errors(files, diagnostics)
}

/// The file in which the site describes the cluster `id`, or else the place for a new one.
pub fn cluster_path(dir: &Path, id: &str) -> std::path::PathBuf {
    let files = open(dir, None, &mut Vec::new()).map(|(disk, settings, _)| clusters::find(&disk, &settings));
    let found = files.into_iter().flatten().find(|(_, other, _)| other == id);
    dir.join(found.map_or_else(|| format!("content/{id}/{}", clusters::FILE_NAME), |(path, ..)| path))
}

/// Why a cluster could not be loaded.
pub enum NoCluster {
    /// The site has none of that name.
    Unknown(Diagnostic),
    Faulty(Vec<Diagnostic>),
}

/// Loads one cluster, whatever errors the others have.
pub fn load_cluster(dir: &Path, id: &str) -> Result<Arc<System>, NoCluster> {
    let files = cluster_files(dir).map_err(NoCluster::Faulty)?;
    let file =
        files.iter().find(|file| file.id == id).ok_or_else(|| NoCluster::Unknown(clusters::unknown(id, &files)))?;
    unless_errors(file.loaded.as_ref().map(|loaded| Arc::clone(&loaded.cluster)), file.diagnostics.clone())
        .map_err(NoCluster::Faulty)
}
