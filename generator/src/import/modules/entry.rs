//! Modulefiles as a listing gives them, with their paths.

use std::collections::{BTreeMap, HashSet};

use clusterbook_core::model::{Listing, ModuleVersion};

pub struct Listed {
    pub listing: Listing,
    pub entries: Vec<Entry>,
    pub aliases: BTreeMap<String, String>,
}

#[derive(Default)]
pub struct Entry {
    pub name: String,
    pub version: ModuleVersion,
    /// The folder of `MODULEPATH` that holds it.
    pub tree: String,
    /// Lmod's key for sorting its version.
    pub order: String,
    pub description: Option<String>,
    pub url: Option<String>,
    /// Whether it is of a kind that loads others, as far as can be told without its file.
    pub is_like_a_bundle: bool,
}

impl Entry {
    pub fn full_name(&self) -> String {
        self.version.full_name(&self.name)
    }
}

/// Whether a folder of modulefiles is in somebody's home.
pub fn is_personal(tree: &str, kept: &[String]) -> bool {
    const SHARED: &str = "admin app apps easybuild modulefiles modules opt share shared software spack sw system tools";
    let is_under = |folder: &str| folder.len() > 1 && std::path::Path::new(tree).starts_with(folder);
    let parts: Vec<String> = tree.split('/').map(str::to_lowercase).collect();
    let is_home = |pair: &[String]| {
        matches!(pair[0].trim_end_matches(|c: char| c.is_ascii_digit()), "home" | "homes" | "users")
            && !SHARED.split(' ').any(|shared| shared == pair[1])
    };
    !kept.iter().any(|folder| is_under(folder))
        && (std::env::var("HOME").is_ok_and(|home| is_under(&home))
            || parts.iter().any(|part| matches!(part.as_str(), "privatemodules" | "mymodules" | ".local" | "~"))
            || parts.windows(2).any(is_home))
}

impl Listed {
    /// Takes out personal modules and those that only they lead to. Gives the number in each folder.
    pub fn drop_personal(&mut self, kept: &[String]) -> BTreeMap<String, u64> {
        let trees: HashSet<&String> = self.entries.iter().map(|entry| &entry.tree).collect();
        let personal: HashSet<String> = trees.into_iter().filter(|tree| is_personal(tree, kept)).cloned().collect();
        let mut dropped: Vec<Entry> = self.entries.extract_if(.., |entry| personal.contains(&entry.tree)).collect();
        let mut gone: HashSet<String> = dropped.iter().map(Entry::full_name).collect();
        for entry in &self.entries {
            gone.remove(&entry.full_name());
        }
        dropped.extend(self.entries.extract_if(.., |entry| {
            let (had_routes, routes) = (!entry.version.needs.is_empty(), &mut entry.version.needs);
            routes.retain(|route| !route.split(' ').any(|needed| gone.contains(needed)));
            had_routes && routes.is_empty()
        }));
        let mut counts = BTreeMap::new();
        for entry in dropped {
            *counts.entry(entry.tree).or_default() += 1;
        }
        counts
    }
}
