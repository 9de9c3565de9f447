//! Reads a cluster file and checks it against itself.

mod contradictions;
mod extras;
mod funding;
pub mod modules;
pub mod rules;
mod schema;
mod validate;
pub mod verified;

use std::sync::Arc;

use clusterbook_core::System;
use clusterbook_core::model::SCHEMA;
use clusterbook_core::text::name_hint;

use crate::diagnostic::{Diagnostic, Source};
use crate::toml_file::TomlFile;

pub use extras::{from_json, read, to_json};
pub use schema::{SCHEMA_FILE, published_schema, schema};

/// Reads the cluster in the folder `id`.
///
/// A file with errors still gives what could be read of it, so that its pages are checked in the same run.
pub fn load(source: &Arc<Source>, id: &str) -> (Option<System>, Vec<Diagnostic>) {
    let mut file = match TomlFile::parse(source) {
        Ok(file) => file,
        Err(diagnostics) => return (None, diagnostics),
    };
    file.overlay("overrides");
    let mut findings = Findings { file: &file, diagnostics: Vec::new() };
    let version = file.get(&["schema"]).and_then(|value| value.get_ref().as_integer()?.as_str().parse::<u32>().ok());
    if let Some(newer) = version.filter(|version| *version > SCHEMA) {
        let message = format!("this file has schema {newer}, and this release reads schema {SCHEMA}");
        findings.add(&["schema"], Diagnostic::error("schema", message).hint("upgrade clusterbook"));
        return (None, findings.diagnostics);
    }
    if file.get(&["schema"]).is_none() || version == Some(0) {
        let missing = Diagnostic::error("schema", "the file does not say which version of the format it has");
        findings.add(&["schema"], missing.hint(format!("start it with `schema = {SCHEMA}`")));
    }
    let mut cluster = read(&file, &mut findings.diagnostics);
    if let Some(cluster) = &mut cluster {
        cluster.apply_defaults(id);
        cluster.extras.rules = rules::read(cluster, &mut findings);
        cluster.extras.verified.take_if(|result| result.checksum != verified::checksum(&source.text));
        validate::check(cluster, &mut findings);
        // A key that could not be read would look like a contradiction.
        if findings.diagnostics.is_empty() {
            contradictions::check(cluster, &mut findings);
        }
        rules::check(cluster, &mut findings);
        funding::check(cluster, &mut findings);
    }
    let mut diagnostics = findings.diagnostics;
    diagnostics.sort_by_key(|diagnostic| diagnostic.location.as_ref().map(|location| location.span.start));
    (cluster, diagnostics)
}

/// Collects diagnostics by the path of the key at fault.
struct Findings<'a> {
    file: &'a TomlFile<'a>,
    diagnostics: Vec<Diagnostic>,
}

impl Findings<'_> {
    fn add(&mut self, path: &[&str], diagnostic: Diagnostic) {
        self.diagnostics.push(self.file.place(diagnostic, path));
    }

    /// Reports `name` unless it is one of `known`, the names of every `kind` of thing.
    fn reference(&mut self, path: &[&str], kind: &str, name: Option<&str>, known: &[&str]) {
        if let Some(name) = name.filter(|name| !known.contains(name)) {
            let unknown = Diagnostic::error("unknown-name", format!("there is no {kind} named `{name}`"));
            self.add(path, unknown.hint(name_hint(name, known)));
        }
    }

    fn references(&mut self, path: &[&str], kind: &str, names: &[String], known: &[&str]) {
        let exact: std::collections::HashSet<&str> = known.iter().copied().collect();
        for (index, name) in names.iter().enumerate().filter(|(_, name)| !exact.contains(name.as_str())) {
            self.reference(&[path, &[&index.to_string()]].concat(), kind, Some(name), known);
        }
    }
}
