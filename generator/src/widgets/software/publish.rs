//! The list's files under `embed/v1/`. A site without module data has none.

use std::sync::LazyLock;

use clusterbook_core::System;
use clusterbook_core::model::Provenance;

use super::list::List;
use crate::diagnostic::Diagnostic;
use crate::site::{Files, Project};
use crate::widgets::FOLDER;
use crate::widgets::assets::Asset;
use crate::widgets::publish::Page;

/// As in `embed/v1/CLUSTER/software.html`.
pub const PAGE_NAME: &str = "software";

pub static SCRIPT: LazyLock<Asset> = LazyLock::new(|| Asset::new("software", "js", include_bytes!("filter.js").into()));
pub static STYLES: LazyLock<Asset> = LazyLock::new(|| Asset::new("software", "css", include_bytes!("list.css").into()));

pub fn publish(project: &Project, files: &mut Files) -> Result<(), Diagnostic> {
    let all: Vec<&System> = project.clusters.iter().map(AsRef::as_ref).collect();
    let dated = all.iter().filter_map(|cluster| Some((List::of(cluster, &all), cluster.modules.as_ref()?.as_of)));
    let mut lists: Vec<_> = dated.collect();
    let Some(oldest) = lists.iter().map(|(_, as_of)| *as_of).min() else { return Ok(()) };
    lists.extend((all.len() > 1).then(|| (List::of_all(&all), oldest)));
    for asset in [&SCRIPT, &STYLES] {
        files.insert(format!("{FOLDER}{}", asset.path), asset.bytes.clone());
    }
    for (list, as_of) in lists {
        let (title, folder) = (format!("Software on {}", list.subject), format!("{FOLDER}{}", list.folder));
        let source = Provenance { as_of, ..Provenance::default() };
        let render = |body, bundle| {
            Page { title: &title, source: &source, bundle, body }.render_with(project, Some(&STYLES.path))
        };
        files.insert(format!("{folder}/{PAGE_NAME}.html"), render(list.html("../"), Some(SCRIPT.path.as_str()))?);
        files.insert(format!("{folder}/{PAGE_NAME}.js"), list.script());
        for (name, body) in list.parts() {
            files.insert(format!("{folder}/{name}"), render(body, None)?);
        }
    }
    Ok(())
}
