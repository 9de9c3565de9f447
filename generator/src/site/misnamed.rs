//! Finds cluster files and drafts that are not read, because of their name or place. They may hold private notes.

use super::clusters::FILE_NAME;
use super::project::Project;
use crate::diagnostic::Diagnostic;
use crate::{opening, paths};

/// A warning if `file`, a path from the site's folder, is meant as a cluster file and is not one.
pub fn check(project: &Project, file: &str) -> Option<Diagnostic> {
    let name = paths::file_name(file).trim().to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    let is_near = name.starts_with(FILE_NAME) || strsim::osa_distance(&name, FILE_NAME) <= 1;
    let may_be_one = name.contains(".toml") || stem == "cluster";
    if paths::markdown_stem(&name).is_some() || !(is_near || (may_be_one && reads_as_one(project, file))) {
        return None;
    }
    let shown = project.disk.name(file);
    if project.cluster_files.iter().any(|read| read.source.name == shown) {
        return None;
    }
    let message = format!("{shown} is neither read as a cluster file nor published");
    let hint = format!("a cluster file is named exactly {}/ID/{FILE_NAME}", project.settings.content_dir);
    Some(Diagnostic::warning("cluster-file-name", message).hint(hint))
}

/// A warning if `file` is a draft under a name that is no page's, such as `a.md.bak` or `a.mdx`.
pub fn draft(project: &Project, file: &str) -> Option<Diagnostic> {
    let name = paths::file_name(file).to_lowercase();
    let is_like_page = name.split('.').skip(1).any(|end| end.starts_with("md") || end == "markdown");
    if !is_like_page || paths::markdown_stem(file).is_some() {
        return None;
    }
    let source = project.disk.read(file).ok()?;
    let hides = opening::settings(&source.text).0.into_iter().find(|key| key.is("draft") && key.is_on())?;
    let message = "this file is not read as a page, and is not published, since it says that it is a draft";
    Some(Diagnostic::warning("front-matter", message).at(&source, hides.span).hint("remove it, or end its name in .md"))
}

/// [`check`], for the files beside the site's settings.
pub fn beside_settings(project: &Project) -> Vec<Diagnostic> {
    let entries = std::fs::read_dir(project.disk.path("")).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| name.to_lowercase().starts_with("cluster") && !name.ends_with('~'));
    names.sort();
    names.iter().filter_map(|name| check(project, name)).collect()
}

fn reads_as_one(project: &Project, file: &str) -> bool {
    const TABLES: [&str; 6] = ["[partitions", "[qos", "[nodes", "[tariffs", "[storage", "[source]"];
    let Ok(source) = project.disk.read(file) else { return false };
    let lines = || source.text.lines().map(str::trim_start);
    lines().any(|line| line.split('=').next().is_some_and(|key| key.trim_end() == "schema"))
        && lines().any(|line| TABLES.iter().any(|table| line.starts_with(table)))
}
