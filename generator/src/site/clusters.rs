//! Finds a site's cluster files, and which pages each one governs.

use std::sync::Arc;

use clusterbook_core::System;
use clusterbook_core::text::name_hint;
use jiff::civil::Date;
use rayon::prelude::*;

use crate::cluster;
use crate::diagnostic::{Diagnostic, Source};
use crate::disk::Disk;
use crate::settings::{Dialect, Settings};
use crate::toml_file::TomlFile;

pub const FILE_NAME: &str = "cluster.toml";

#[derive(Clone)]
pub struct ClusterFile {
    pub id: String,
    /// Whether it stands in the content folder's subfolder `id`, and so governs only that.
    pub has_folder: bool,
    pub source: Arc<Source>,
    /// The `modules.toml` beside it.
    pub modules: Option<Arc<Source>>,
    /// `None` if nothing can be made of the file.
    pub loaded: Option<Loaded>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone)]
pub struct Loaded {
    pub cluster: Arc<System>,
    /// The cluster as templates see it.
    pub value: tera::Value,
}

/// Loads the cluster files in the site's order, taking from `previous` those whose text has not changed.
pub fn load(
    disk: &Disk,
    settings: &Settings,
    previous: &[ClusterFile],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<ClusterFile> {
    let mut sources: Vec<(String, bool, Arc<Source>, _)> = Vec::new();
    for (path, id, has_folder) in find(disk, settings) {
        if let Some((_, _, first, _)) = sources.iter().find(|(other, ..)| *other == id) {
            let message = format!("{} and {} both describe the cluster `{id}`", first.name, disk.name(&path));
            diagnostics.push(Diagnostic::error("duplicate-cluster", message).hint("keep one of them"));
            continue;
        }
        match disk.read(&path) {
            Ok(source) => sources.push((id, has_folder, source, modules_beside(disk, &path, diagnostics))),
            Err(problem) => diagnostics.push(problem),
        }
    }
    let mut files: Vec<ClusterFile> = sources
        .into_par_iter()
        .map(|(id, has_folder, source, modules)| {
            let is_same = |old: &&ClusterFile| old.source == source && old.id == id && old.modules == modules;
            previous.iter().find(is_same).cloned().unwrap_or_else(|| {
                let (mut cluster, mut diagnostics) = cluster::load(&source, &id);
                if let Some(misnamed) = cluster.take_if(|cluster| cluster.id != id) {
                    let message = format!("the id `{}` is not the name of the folder, `{id}`", misnamed.id);
                    diagnostics.push(place(
                        &source,
                        &["id"],
                        Diagnostic::error("bad-value", message).hint("remove `id`"),
                    ));
                }
                if let Some((cluster, modules)) = cluster.as_mut().zip(modules.as_ref()) {
                    cluster.modules = cluster::modules::load(modules, &mut diagnostics).map(Arc::new);
                }
                let loaded = cluster.map(|cluster| Loaded {
                    value: tera::Value::from_serializable(&cluster::to_json(&cluster)),
                    cluster: Arc::new(cluster),
                });
                ClusterFile { id, has_folder, source, modules, loaded, diagnostics }
            })
        })
        .collect();
    files.sort_by_key(|file| settings.clusters.iter().position(|id| *id == file.id).unwrap_or(usize::MAX));
    files
}

fn modules_beside(disk: &Disk, cluster_file: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<Arc<Source>> {
    let path = cluster_file.strip_suffix(FILE_NAME)?.to_owned() + cluster::modules::FILE_NAME;
    let source = disk.has(&path).then(|| disk.read(&path))?.map_err(|problem| diagnostics.push(problem)).ok();
    source.filter(|source| cluster::modules::is_module_data(&source.text))
}

/// The path, cluster id and `has_folder` of each cluster file.
pub fn find(disk: &Disk, settings: &Settings) -> Vec<(String, String, bool)> {
    let in_subfolders = |folder: &str, has_folder| {
        let entries = std::fs::read_dir(disk.path(folder)).into_iter().flatten().flatten();
        let mut ids: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        ids.retain(|id| !id.starts_with(['.', '_']));
        ids.sort();
        ids.into_iter().map(|id| (format!("{folder}/{id}/{FILE_NAME}"), id, has_folder)).collect::<Vec<_>>()
    };
    let mut found = in_subfolders(&settings.content_dir, true);
    if settings.dialect == Dialect::MkDocs && settings.content_dir != "content" {
        found.extend(in_subfolders("content", false));
    }
    for path in [FILE_NAME.to_owned(), format!("{}/{FILE_NAME}", settings.content_dir)] {
        if disk.has(&path) {
            let id = id_from_name(disk, &path);
            found.push((path, id, false));
        }
    }
    found.retain(|(path, ..)| disk.has(path));
    found
}

/// A cluster file with no folder to name it is known by its `id`, or else its `name`: `ARCHER2` gives `archer2`.
fn id_from_name(disk: &Disk, path: &str) -> String {
    let table = disk.read(path).ok().and_then(|source| source.text.parse::<toml::Table>().ok()).unwrap_or_default();
    if let Some(id) = table.get("id").and_then(toml::Value::as_str).filter(|id| !id.contains(['/', '\\', '.'])) {
        return id.to_owned();
    }
    let name = table.get("name").and_then(toml::Value::as_str).unwrap_or_default().to_lowercase();
    let words: Vec<&str> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "cluster".to_owned() } else { words.join("-") }
}

pub fn unknown(id: &str, files: &[ClusterFile]) -> Diagnostic {
    let ids: Vec<&str> = files.iter().map(|file| file.id.as_str()).collect();
    let hint = if ids.is_empty() { format!("describe it in content/{id}/{FILE_NAME}") } else { name_hint(id, &ids) };
    Diagnostic::error("unknown-cluster", format!("the site has no cluster `{id}`")).hint(hint)
}

/// Warns if a cluster's data is older than the site allows, or has no date to tell by.
pub fn check_age(file: &ClusterFile, max_days: u32, today: Date) -> Option<Diagnostic> {
    let (message, hint) = match file.loaded.as_ref()?.cluster.source.as_of {
        Some(as_of) => {
            let days = today.duration_since(as_of.civil()).as_hours() / 24;
            let message = format!("the data of {} is {days} days old, and the site allows {max_days}", file.id);
            (days > max_days.into()).then_some((message, "compare it with the cluster, then update `as_of`"))?
        }
        None => (format!("the data of {} has no date, so its age is unknown", file.id), "add `as_of` under [source]"),
    };
    Some(place(&file.source, &["source", "as_of"], Diagnostic::warning("old-data", message).hint(hint)))
}

fn place(source: &Arc<Source>, keys: &[&str], diagnostic: Diagnostic) -> Diagnostic {
    match TomlFile::parse(source) {
        Ok(file) => file.place(diagnostic, keys),
        Err(_) => diagnostic,
    }
}
