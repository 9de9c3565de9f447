//! Joins a listing's entries, and what their files add, into packages. No path comes out of here.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use clusterbook_core::model::{Listing, Modules, Package};
use clusterbook_core::modules::version_order;
use rayon::prelude::*;

use super::entry::{Entry, Listed};
use super::modulefile::{self, Effects};
use super::output::{Output, Shell};

pub fn modules(listed: Listed, output: &Output) -> Modules {
    let Listed { listing, mut entries, mut aliases } = listed;
    let mut modules = Modules::default();
    (modules.schema, modules.listing) = (crate::cluster::modules::SCHEMA, listing);
    modules.as_of = Some(output.date.into());
    modules.login = output.shell.as_ref().map(|shell| shell.defaults.clone()).filter(|names| !names.is_empty());

    straighten_routes(&mut entries, output.shell.as_ref());
    modules.read_modulefiles = add_effects(&mut entries, listing);
    if modules.read_modulefiles {
        add_aliases(&entries, output.shell.is_some(), &mut aliases);
    }
    let order = |entry: &Entry| (entry.name.clone(), entry.order.clone());
    entries.sort_by(|a, b| version_order(&a.version.version).cmp(&version_order(&b.version.version)));
    entries.sort_by_cached_key(order);
    for alike in entries.chunk_by_mut(|a, b| a.name == b.name && a.version.version == b.version.version) {
        // Lua's tables come out in any order.
        alike.sort_by(|a, b| (&b.version.needs, &b.tree).cmp(&(&a.version.needs, &a.tree)));
    }
    for entry in entries.into_iter().rev() {
        add(modules.packages.entry(entry.name.clone()).or_default(), entry);
    }

    // A name that leads nowhere may be a path, or a personal module's.
    aliases.retain(|alias, _| modules.candidates(alias).first().is_none_or(|it| it.full_name() != *alias));
    modules.aliases = aliases;
    let names = modules.packages.values().flat_map(|package| &package.versions).flat_map(|entry| &entry.loads);
    let names: HashSet<&String> = names.chain(modules.aliases.keys()).collect();
    let dead: HashSet<String> = names.into_iter().filter(|name| modules.candidates(name).is_empty()).cloned().collect();
    modules.aliases.retain(|alias, _| !dead.contains(alias));
    for entry in modules.packages.values_mut().flat_map(|package| &mut package.versions) {
        entry.loads.retain(|name| !dead.contains(name));
    }
    modules
}

/// Entries come newest first. Modulefiles that differ only in what they need become one entry.
fn add(package: &mut Package, entry: Entry) {
    let Entry { mut version, description, url, .. } = entry;
    if !version.hidden {
        package.description = package.description.take().or(description);
        package.url = package.url.take().or(url);
    }
    let mut needs = std::mem::take(&mut version.needs);
    for known in package.versions.iter_mut().rev().take_while(|known| known.version == version.version) {
        let known_needs = std::mem::take(&mut known.needs);
        let is_alike = *known == version;
        known.needs = known_needs;
        if is_alike {
            if known.needs.is_empty() || needs.is_empty() {
                return known.needs.clear();
            }
            known.needs.append(&mut needs);
            return sort_routes(&mut known.needs);
        }
    }
    version.needs = needs;
    package.versions.push(version);
}

/// The shortest first, and then the newest.
fn sort_routes(routes: &mut Vec<String>) {
    let length = |route: &str| route.matches(' ').count();
    routes.sort_by(|a, b| length(a).cmp(&length(b)).then_with(|| version_order(b).cmp(&version_order(a))));
    routes.dedup();
}

/// Spider gives a folder's modules a parent whenever some module adds that folder, even if every shell has it anyway.
fn straighten_routes(entries: &mut [Entry], shell: Option<&Shell>) {
    let needs_itself = |entry: &&Entry| entry.version.needs.contains(&entry.full_name());
    let needless: HashSet<String> = entries.iter().filter(needs_itself).map(Entry::full_name).collect();
    for Entry { version, tree, .. } in entries {
        for route in &mut version.needs {
            *route = route.split(' ').filter(|name| !needless.contains(*name)).collect::<Vec<_>>().join(" ");
        }
        let is_there_anyway = shell.is_some_and(|shell| {
            let is_loaded = |route: &String| route.split(' ').all(|name| shell.loaded.iter().any(|it| it == name));
            shell.trees.iter().any(|it| it.trim_end_matches('/') == tree.as_str())
                && !version.needs.iter().any(is_loaded)
        });
        if is_there_anyway || version.needs.iter().any(String::is_empty) {
            version.needs.clear();
        }
        sort_routes(&mut version.needs);
    }
}

/// Says whether the modulefiles are at hand.
fn add_effects(entries: &mut [Entry], listing: Listing) -> bool {
    let read = |entry: &Entry| {
        let path = format!("{}/{}", Some(&entry.tree).filter(|tree| !tree.is_empty())?, entry.full_name());
        let text = modulefile::read(Path::new(&format!("{path}.lua"))).or_else(|| modulefile::read(Path::new(&path)));
        Some(modulefile::effects(&text?))
    };
    let effects: Vec<Option<Effects>> = entries.par_iter().map(read).collect();
    let are_read = effects.iter().flatten().count() * 2 > effects.len();
    let routes = entries.iter().flat_map(|entry| &entry.version.needs);
    let parents: HashSet<String> = routes.flat_map(|route| route.split(' ')).map(str::to_owned).collect();
    let is_whole = listing == Listing::LmodSpider;
    let is_top_of_hierarchy = entries.iter().any(|entry| entry.tree.to_lowercase().ends_with("/core"));
    for (entry, effects) in entries.iter_mut().zip(effects) {
        let is_parent = parents.contains(&entry.full_name());
        let version = &mut entry.version;
        match effects.filter(|_| are_read) {
            Some(Effects { loads, loads_more, changes_path, reads_environment }) => {
                (version.loads, version.loads_more) = (loads, loads_more);
                version.opens_more = changes_path && (!is_whole || reads_environment && !is_parent);
            }
            None => {
                version.loads_more |= are_read || entry.is_like_a_bundle;
                version.opens_more = entry.name.starts_with("use.") || !is_whole && is_top_of_hierarchy;
            }
        }
    }
    are_read
}

fn add_aliases(entries: &[Entry], is_on_cluster: bool, aliases: &mut BTreeMap<String, String>) {
    let folders: BTreeSet<(&str, &str)> = entries
        .iter()
        .flat_map(|entry| [(entry.tree.as_str(), ""), (entry.tree.as_str(), entry.name.as_str())])
        .collect();
    let mut files: Vec<(PathBuf, &str)> = Vec::new();
    for (tree, package) in folders {
        files.extend([".modulerc.lua", ".modulerc"].map(|name| (Path::new(tree).join(package).join(name), package)));
    }
    let named = ["LMOD_MODULERC", "LMOD_MODULERCFILE", "MODULERCFILE"].into_iter().filter_map(std::env::var_os);
    for list in named.filter(|_| is_on_cluster) {
        files.extend(std::env::split_paths(&list).map(|path| (path, "")));
    }
    let read = |(path, package): &(PathBuf, &str)| Some(modulefile::aliases(&modulefile::read(path)?, package));
    for (alias, target) in files.par_iter().filter_map(read).collect::<Vec<_>>().into_iter().flatten() {
        let known = aliases.entry(alias).or_insert_with(|| target.clone());
        // Under each compiler it may stand for another version.
        if *known != target {
            known.truncate(known.rfind('/').unwrap_or(known.len()));
        }
    }
}
