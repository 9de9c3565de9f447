//! Where each page and file of a site is published.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::nearby;
use crate::diagnostic::did_you_mean;

/// All that one page can learn of the others. While it stays the same, a page's HTML depends only on its own sources.
#[derive(Default, PartialEq, Eq)]
pub struct Addresses {
    /// The URL of each page, by its path. A redirect stands at those that are `retired`.
    pub pages: BTreeMap<String, String>,
    /// The file of the site behind each image or download, by the path at which it is published.
    pub assets: BTreeMap<String, String>,
    pub retired: BTreeSet<String>,
    /// The paths of the pages and files that are held back, though their author may not know it.
    pub withheld: BTreeSet<String>,
    /// The paths of the pages of each file name, sorted.
    pub namesakes: HashMap<String, Vec<String>>,
    /// URLs by cluster id, then by topic.
    pub topics: HashMap<String, HashMap<String, String>>,
}

impl Addresses {
    /// A hint that names the page with the nearest path.
    pub fn did_you_mean(&self, path: &str) -> Option<String> {
        did_you_mean(path, nearby::keys(&self.pages, path))
    }

    pub fn topic(&self, cluster_id: &str, topic: &str) -> Option<&str> {
        self.topics.get(cluster_id)?.get(topic).map(String::as_str)
    }
}
