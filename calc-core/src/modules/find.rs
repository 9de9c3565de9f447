//! Which modules a name may mean. The rules are those of Lmod's `LocationT.search` and `collectFileA`.

use std::cmp::Reverse;

use crate::model::{Listing, ModuleVersion, Modules};
use crate::sbatch::write::quoted;

/// Aliases may name each other, and may do so in a circle.
const MOST_ALIASES: usize = 8;
const SEPARATORS: [char; 6] = ['.', '-', '_', '+', '=', '/'];

#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Module<'a> {
    pub name: &'a str,
    pub entry: &'a ModuleVersion,
}

impl PartialEq for Module<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entry, other.entry)
    }
}

impl<'a> Module<'a> {
    pub fn new(name: &'a str, entry: &'a ModuleVersion) -> Self {
        Self { name, entry }
    }

    pub fn full_name(self) -> String {
        self.entry.full_name(self.name)
    }

    pub(super) fn is(self, full_name: &str) -> bool {
        full_name.strip_prefix(self.name).is_some_and(|rest| match rest.strip_prefix('/') {
            Some(version) => version == self.entry.version,
            None => rest.is_empty() && self.entry.version.is_empty(),
        })
    }

    /// Each set of modules after which it can be loaded. There is at least one, which may be empty.
    pub fn routes(self) -> impl Iterator<Item = &'a str> {
        self.entry.needs.iter().map(String::as_str).chain(self.entry.needs.is_empty().then_some(""))
    }

    /// The line that loads it by one of its routes.
    pub fn command(self, route: &str) -> String {
        let full_name = self.full_name();
        let words: Vec<_> = route.split_whitespace().chain([full_name.as_str()]).map(quoted).collect();
        format!("module load {}", words.join(" "))
    }
}

/// Sorts versions as a reader would: 1.9 before 1.10.
pub fn version_order(version: &str) -> Vec<(Option<u64>, &[u8])> {
    let parts = version.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    parts.map(|part| (std::str::from_utf8(part).ok().and_then(|text| text.parse().ok()), part)).collect()
}

impl Modules {
    /// Every module that `typed` may mean. Of those that are available, the first is loaded.
    pub fn candidates(&self, typed: &str) -> Vec<Module<'_>> {
        let typed = self.unaliased(typed);
        let Some((name, wanted)) = self.split(typed) else { return self.in_folder(typed) };
        let all = || self.packages[name].versions.iter().map(|entry| Module { name, entry });
        let is_meant = |module: &Module| {
            (!module.entry.hidden || module.entry.default)
                && module.entry.version != wanted
                && self.abbreviates(wanted, &module.entry.version)
        };
        let mut others: Vec<Module> = all().filter(is_meant).collect();
        others.sort_by_key(|module| !module.entry.default);
        all().filter(|module| module.entry.version == wanted).chain(others).collect()
    }

    pub(super) fn unaliased<'a>(&'a self, typed: &'a str) -> &'a str {
        let typed = typed.trim_end_matches('/');
        let typed = typed.strip_suffix(".lua").filter(|_| self.is_lmod()).unwrap_or(typed);
        (0..MOST_ALIASES).fold(typed, |name, _| self.aliases.get(name).map_or(name, String::as_str))
    }

    pub(super) fn is_lmod(&self) -> bool {
        self.listing != Listing::EnvironmentModulesAvail
    }

    /// The package with the longest name that `typed` starts with, and the version after it.
    pub(super) fn split<'t>(&self, typed: &'t str) -> Option<(&str, &'t str)> {
        let mut ends = [typed.len()].into_iter().chain(typed.rmatch_indices('/').map(|(at, _)| at));
        ends.find_map(|end| {
            let (name, _) = self.packages.get_key_value(&typed[..end])?;
            Some((name.as_str(), typed.get(end + 1..).unwrap_or_default()))
        })
    }

    fn abbreviates(&self, wanted: &str, version: &str) -> bool {
        let is_open_ended = self.is_lmod() && !wanted.ends_with(|c: char| c.is_ascii_digit());
        matches!(wanted, "" | "default")
            || wanted == "latest" && !self.is_lmod()
            || version.strip_prefix(wanted).is_some_and(|rest| is_open_ended || rest.starts_with(SEPARATORS))
    }

    /// Environment Modules takes `bio` for some module under `bio/`.
    fn in_folder(&self, folder: &str) -> Vec<Module<'_>> {
        let is_inside = |name: &str| !self.is_lmod() && name.strip_prefix(folder).is_some_and(|it| it.starts_with('/'));
        let inside = self.packages.iter().rev().filter(|(name, _)| is_inside(name));
        inside.flat_map(|(name, package)| package.visible().map(move |entry| Module { name, entry })).collect()
    }

    /// A package's visible versions, from the one that is most like `wanted`: of its series, and the next newer.
    pub fn nearest_versions(&self, name: &str, wanted: &str) -> Vec<String> {
        let wanted = version_order(wanted);
        let mut entries: Vec<_> = self.packages.get(name).into_iter().flat_map(|package| package.visible()).collect();
        entries.dedup_by_key(|entry| entry.version.clone());
        let mut ranked: Vec<_> = entries.into_iter().enumerate().collect();
        ranked.sort_by_key(|(age, entry)| {
            let order = version_order(&entry.version);
            let shared = order.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
            (Reverse(shared), if order > wanted { -(*age as isize) - 1 } else { *age as isize })
        });
        ranked.into_iter().map(|(_, entry)| entry.full_name(name)).collect()
    }

    /// The newest visible module that has an extension of this name.
    pub(super) fn provider(&self, extension: &str) -> Option<String> {
        let is_it = |held: &String| held == extension || held.split('/').next() == Some(extension);
        self.packages.iter().find_map(|(name, package)| {
            Some(package.visible().find(|entry| entry.extensions.iter().any(is_it))?.full_name(name))
        })
    }
}
