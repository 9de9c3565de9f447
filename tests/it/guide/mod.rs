//! What pages say from a cluster's data.

mod built_in;
mod commands;
mod example_site;
mod facts;
mod tables;

use crate::support::{Folder, root};

/// A site whose one cluster, `oak`, has this file and this page.
fn site(cluster: &str, page: &str) -> Folder {
    Folder::site(&[("content/oak/cluster.toml", cluster), ("content/oak/page.md", page)])
}

/// The cluster file of one of the example site's clusters.
fn shipped(id: &str) -> String {
    std::fs::read_to_string(root().join(format!("content/{id}/cluster.toml"))).unwrap()
}

#[track_caller]
fn html(cluster: &str, page: &str) -> String {
    site(cluster, page).built().article("oak/page/")
}

/// What a reader sees: no tags, and one space between words and between cells.
pub fn text(html: &str) -> String {
    let spaced = html.replace("</t", " </t").replace("</p>", " ").replace("<br>", " ");
    let untagged: String = spaced.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
    let references = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&#x27;", "'"), ("&amp;", "&")];
    let plain = references.iter().fold(untagged, |text, (reference, character)| text.replace(reference, character));
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}
