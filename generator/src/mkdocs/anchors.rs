//! The `autorefs` plugin: `[text][id]` leads to that id on whichever page has it.

use std::collections::HashMap;

use clusterbook_markdown as md;
use rayon::prelude::*;

use crate::disk::Disk;
use crate::paths;
use crate::settings::Settings;

/// The link for each id, from the folder of pages. The first page to have an id keeps it.
pub fn find(disk: &Disk, settings: &Settings, pages: &[String]) -> HashMap<String, String> {
    let ids = |path: &String| {
        let source = disk.read(&format!("{}/{path}", settings.content_dir)).ok()?;
        Some(md::render(&md::Text::new(&source.text, 0), &settings.markdown, &mut ()).ids)
    };
    let found: Vec<Option<Vec<String>>> = pages.par_iter().map(ids).collect();
    let mut links = HashMap::new();
    for (path, ids) in pages.iter().zip(found) {
        for id in ids.unwrap_or_default() {
            links.entry(id).or_insert_with_key(|id| format!("/{}#{id}", paths::encode(path)));
        }
    }
    links
}
