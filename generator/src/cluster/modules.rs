//! Reads `modules.toml`, which stands beside a cluster file.

use std::sync::Arc;

use clusterbook_core::model::Modules;
use schemars::generate::SchemaSettings;

use crate::diagnostic::{Diagnostic, Source, did_you_mean};
use crate::toml_file::TomlFile;

pub const FILE_NAME: &str = "modules.toml";
pub const SCHEMA_FILE: &str = "modules.schema.json";
pub const SCHEMA: u32 = 1;

/// False for a file of the same name that a site offers for download.
pub fn is_module_data(text: &str) -> bool {
    let is_key = |line: &str| line.split_once('=').is_some_and(|(key, _)| key.trim() == "listing");
    text.contains("clusterbook import modules") || text.lines().any(is_key)
}

pub fn schema() -> String {
    format!("{:#}", SchemaSettings::draft07().into_generator().into_root_schema_for::<Modules>().to_value())
}

pub fn load(source: &Arc<Source>, diagnostics: &mut Vec<Diagnostic>) -> Option<Modules> {
    // The reader that reports every mistake takes three times the memory, which tells in a long file.
    let file = std::cell::LazyCell::new(|| TomlFile::parse(source));
    let modules: Modules = match toml::from_str(&source.text) {
        Ok(modules) => modules,
        Err(_) => {
            file.as_ref().map_err(|errors| diagnostics.extend_from_slice(errors)).ok()?.deserialize(diagnostics)?
        }
    };
    let mut report = |path: &[&str], problem| diagnostics.extend(file.as_ref().map(|file| file.place(problem, path)));
    if modules.schema != SCHEMA {
        let message = format!("this file has schema {}, and this release reads schema {SCHEMA}", modules.schema);
        report(&["schema"], Diagnostic::error("schema", message).hint("upgrade clusterbook"));
        return None;
    }
    let unknown = |name: &str| Diagnostic {
        hint: did_you_mean(name, modules.packages.keys().map(String::as_str)),
        ..Diagnostic::warning("unknown-module", format!("there is no module `{name}`"))
    };
    for name in modules.notes.keys().filter(|name| !modules.packages.contains_key(*name)) {
        report(&["notes", name], unknown(name));
    }
    for name in modules.login.iter().flatten().filter(|name| modules.candidates(name).is_empty()) {
        report(&["login"], unknown(name));
    }
    Some(modules)
}
