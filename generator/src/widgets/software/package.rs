//! One package of the list, on each cluster that has it.

use std::collections::{BTreeMap, BTreeSet};

use clusterbook_core::System;
use clusterbook_core::model::{ModuleVersion, Modules, Package};
use clusterbook_core::modules::Module;
use clusterbook_core::text::listed;
use clusterbook_markdown::escape;

const SUMMARY_CHARACTERS: usize = 110;

pub struct Entry<'a> {
    pub name: &'a str,
    holders: Vec<Holder<'a>>,
    /// Whether the list is of several clusters.
    is_comparison: bool,
    /// The names of the site's clusters that have it and are not in the list.
    elsewhere: Vec<&'a str>,
}

struct Holder<'a> {
    cluster: &'a str,
    modules: &'a Modules,
    package: &'a Package,
}

pub fn visible<'a>(cluster: &'a System, name: &str) -> Option<&'a Package> {
    cluster.modules.as_ref()?.packages.get(name).filter(|package| package.visible().next().is_some())
}

/// The visible packages of `shown`, in the order of the alphabet.
pub fn entries<'a>(shown: &[&'a System], all: &[&'a System]) -> Vec<Entry<'a>> {
    let mut by_name: BTreeMap<&str, Vec<Holder>> = BTreeMap::new();
    for &system in shown {
        let Some(modules) = system.modules.as_deref() else { continue };
        for (name, package) in modules.packages.iter().filter(|(_, package)| package.visible().next().is_some()) {
            by_name.entry(name).or_default().push(Holder { cluster: &system.name, modules, package });
        }
    }
    let others: Vec<&System> = all.iter().copied().filter(|one| shown.iter().all(|it| it.id != one.id)).collect();
    let entry = |(name, holders): (&'a str, _)| {
        let having = others.iter().copied().filter(|cluster| visible(cluster, name).is_some());
        let elsewhere = having.map(|cluster| cluster.name.as_str()).collect();
        Entry { name, holders, is_comparison: shown.len() > 1, elsewhere }
    };
    let mut entries: Vec<Entry> = by_name.into_iter().map(entry).collect();
    entries.sort_by_cached_key(|entry| entry.name.to_lowercase());
    entries
}

impl Entry<'_> {
    fn description(&self) -> &str {
        self.holders.iter().find_map(|holder| holder.package.description.as_deref()).unwrap_or_default()
    }

    fn versions(&self) -> impl Iterator<Item = &ModuleVersion> {
        self.holders.iter().flat_map(|holder| holder.package.visible())
    }

    /// The names of its extensions, without their versions.
    pub fn extensions(&self) -> Vec<&str> {
        let all = self.versions().flat_map(|entry| &entry.extensions);
        all.filter_map(|extension| extension.split('/').next()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The words by which a filter finds it, beside its name and extensions.
    pub fn words(&self) -> String {
        let versions: BTreeSet<String> = self.versions().map(|entry| entry.full_name(self.name)).collect();
        let notes = self.holders.iter().filter_map(|holder| holder.modules.notes.get(self.name));
        let words: Vec<&str> = versions.iter().chain(notes).map(String::as_str).chain([self.description()]).collect();
        words.join(" ").to_lowercase()
    }

    pub fn short_description(&self) -> String {
        let text = self.description();
        let Some((end, _)) = text.char_indices().nth(SUMMARY_CHARACTERS) else { return text.to_owned() };
        format!("{}…", text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words))
    }

    /// What shows while it is closed.
    pub fn summary(&self) -> String {
        let tag = |holder: &Holder| {
            let mut versions: Vec<&str> = holder.package.visible().map(|entry| entry.version.as_str()).collect();
            versions.dedup();
            let cluster = if self.is_comparison { holder.cluster } else { "" };
            let more = if versions.len() > 1 { format!("+{}", versions.len() - 1) } else { String::new() };
            let text = [cluster, versions[0], &more].join(" ");
            if text.trim().is_empty() { String::new() } else { format!(" <small>{}</small>", escape(text.trim())) }
        };
        let tags: String = self.holders.iter().map(tag).collect();
        format!("<b>{}</b>{tags} <span>{}</span>", escape(self.name), escape(&self.short_description()))
    }

    pub fn body(&self) -> String {
        let mut html = String::new();
        if self.short_description() != self.description() {
            html += &paragraph(self.description());
        }
        match self.holders.iter().find_map(|holder| holder.package.url.as_deref()) {
            Some(url) if url.starts_with("http://") || url.starts_with("https://") => {
                html += &format!("<p><a href=\"{0}\" target=\"_blank\" rel=\"noopener\">{0}</a></p>", escape(url));
            }
            other => html.extend(other.map(paragraph)),
        }
        for Holder { cluster, modules, package } in &self.holders {
            html.extend(self.is_comparison.then(|| format!("<p><strong>On {}</strong></p>", escape(cluster))));
            html.extend(modules.notes.get(self.name).map(|note| paragraph(note)));
            let entries: Vec<&ModuleVersion> = package.visible().collect();
            let versions = entries.chunk_by(|a, b| a.version == b.version).map(|builds| version(self.name, builds));
            html += &format!("<dl>{}</dl>", versions.collect::<String>());
        }
        if !self.elsewhere.is_empty() {
            html += &paragraph(&format!("Also on {}.", listed(&self.elsewhere, "and")));
        }
        html
    }

    /// `id` is empty, or an attribute with a space before it.
    pub fn html(&self, id: &str) -> String {
        let open = if id.is_empty() { "" } else { " open" };
        format!("<details{id}{open}><summary>{}</summary>{}</details>", self.summary(), self.body())
    }
}

fn paragraph(text: &str) -> String {
    format!("<p>{}</p>", escape(text))
}

/// One version, with a line for each way to load it.
fn version(name: &str, builds: &[&ModuleVersion]) -> String {
    let label = if builds[0].version.is_empty() { name } else { builds[0].version.as_str() };
    let default = if builds.iter().any(|entry| entry.default) { " <small>default</small>" } else { "" };
    let modules = builds.iter().map(|entry| Module::new(name, entry));
    let mut commands: Vec<String> = modules.flat_map(|it| it.routes().map(move |route| it.command(route))).collect();
    commands.dedup();
    let mut html = format!("<dt>{}{default}</dt><dd>", escape(label));
    html.extend(commands.iter().map(|command| format!("<code>{}</code>", escape(command))));
    let extensions: BTreeSet<&str> = builds.iter().flat_map(|entry| &entry.extensions).map(String::as_str).collect();
    if !extensions.is_empty() {
        html += &paragraph(&format!("Includes {}", Vec::from_iter(extensions).join(", ")));
    }
    html + "</dd>"
}
