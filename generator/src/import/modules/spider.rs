//! Reads `spider -o spider-json`: for each package, its modulefiles by path.

use std::collections::BTreeMap;
use std::sync::Arc;

use clusterbook_core::model::Listing;
use serde_json::Value;

use super::entry::{Entry, Listed};
use super::output::HOW_TO_SAVE;
use crate::diagnostic::{Diagnostic, Source};

pub fn read(source: &Arc<Source>) -> Result<Listed, Diagnostic> {
    let wrong = |cause: &str| {
        Diagnostic::error("bad-dump", format!("{} is not Lmod's `spider-json`: {cause}", source.name)).hint(HOW_TO_SAVE)
    };
    let json: Value = serde_json::from_str(&source.text).map_err(|error| wrong(&error.to_string()))?;
    if json.as_array().is_some_and(|list| !list.is_empty()) {
        return Err(wrong("it is a list, as `jsonSoftwarePage` is"));
    }
    let mut entries = Vec::new();
    for (name, files) in json.as_object().into_iter().flatten() {
        // Lua has one type for an empty list and an empty map.
        if !files.is_object() && files.as_array().is_none_or(|list| !list.is_empty()) {
            return Err(wrong(&format!("`{name}` holds no modulefiles")));
        }
        for (path, file) in files.as_object().into_iter().flatten() {
            entries.push(entry(name, path, file).ok_or_else(|| wrong(&format!("`{name}` lacks a `fullName`")))?);
        }
    }
    Ok(Listed { listing: Listing::LmodSpider, entries, aliases: BTreeMap::new() })
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn entry(name: &str, path: &str, file: &Value) -> Option<Entry> {
    let text = |key: &str| file[key].as_str().unwrap_or_default();
    // Lmod itself misses a key that is padded, as in "URL    : …".
    let whatis = |keys: &[&str]| {
        let mut pairs = texts(&file["whatis"]).filter_map(|line| line.split_once(':'));
        let told = pairs.find(|(key, _)| keys.iter().any(|wanted| key.trim().eq_ignore_ascii_case(wanted)));
        file[keys[0]].as_str().or(told.map(|(_, value)| value)).map(str::trim).filter(|value| !value.is_empty())
    };
    let full_name = file["fullName"].as_str()?;
    let unkeyed = || texts(&file["whatis"]).find(|line| !line.contains(':') && !line.starts_with("Installed"));
    let description = whatis(&["Description", "Short description"]).or_else(unkeyed).map(without_paths);
    let is_address = |url: &&str| url.starts_with("http://") || url.starts_with("https://");
    let mut entry = Entry {
        name: name.to_owned(),
        tree: path.trim_end_matches(".lua").trim_end_matches(full_name).trim_end_matches('/').to_owned(),
        order: text("pV").to_owned(),
        url: whatis(&["URL", "Homepage"]).and_then(|url| url.split_whitespace().find(is_address)).map(str::to_owned),
        description: description.filter(|text| !text.is_empty()),
        ..Entry::default()
    };
    let version = &mut entry.version;
    version.version = full_name.strip_prefix(name)?.trim_start_matches('/').to_owned();
    // The weight starts with `^` for a default that the tree marks, `s` for the system's and `u` for a user's.
    version.default = text("wV").split('/').any(|part| part.starts_with(['^', 's']));
    version.hidden = file["hidden"] == true;
    version.sticky = !file["propT"]["lmod"]["sticky"].is_null();
    version.family = file["family"].as_str().map(str::to_owned);
    let routes = file["parentAA"].as_array().into_iter().flatten();
    version.needs = routes.map(|route| texts(route).collect::<Vec<_>>().join(" ")).collect();
    let extensions = texts(&file["provides"]).flat_map(|list| list.split(',')).map(|name| name.trim().to_owned());
    version.extensions = extensions.filter(|name| !name.is_empty()).collect();
    // EasyBuild lists them so too, and has done for longer.
    if version.extensions.is_empty() {
        let listed = whatis(&["Extensions"]).into_iter().flat_map(|list| list.split(','));
        version.extensions = listed.map(|extension| with_slash(extension.trim())).collect();
    }

    let about = [name, text("Category"), entry.description.as_deref().unwrap_or_default()].join(" ").to_lowercase();
    let is_from_easybuild = text("help").contains("Description\n===========");
    entry.is_like_a_bundle = entry.version.version.is_empty()
        || is_from_easybuild
        || ["toolchain", "bundle", "meta", "prgenv", "stdenv", "stack"].iter().any(|word| about.contains(word));
    Some(entry)
}

/// `numpy-1.26.4` as `numpy/1.26.4`.
fn with_slash(extension: &str) -> String {
    let mut dashes = extension.match_indices('-').map(|(at, _)| at);
    let dash = dashes.find(|at| extension[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    dash.map_or_else(|| extension.to_owned(), |at| format!("{}/{}", &extension[..at], &extension[at + 1..]))
}

/// On one line, and with nothing of the cluster's file systems.
fn without_paths(text: &str) -> String {
    let is_path = |word: &str| {
        let last = word.rsplit(['=', '(', '"', '\'']).find(|part| part.contains('/')).unwrap_or_default();
        last.starts_with('/') && last.matches('/').count() > 1 || last.starts_with("~/") || last.starts_with("file:")
    };
    text.split_whitespace().map(|word| if is_path(word) { "…" } else { word }).collect::<Vec<_>>().join(" ")
}
