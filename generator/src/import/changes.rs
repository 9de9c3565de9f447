//! The differences between what a cluster file says and what Slurm says.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt;

use clusterbook_core::System;
use serde_json::{Value, json};

use super::toml_value;
use crate::cluster::{from_json, to_json};
use crate::diagnostic::Diagnostic;

/// Lists in which the order means nothing.
const SETS: [&str; 8] =
    ["nodes", "features", "qos", "enforce", "allow_qos", "deny_qos", "allow_accounts", "deny_accounts"];

#[derive(Debug)]
pub struct Change {
    pub path: Vec<String>,
    /// Null for a key that is absent.
    pub old: Value,
    /// Null for a key that is to go. A table holds only what differs from an empty one.
    pub new: Value,
    /// True if the key can be left out of the file, which then means the same.
    pub implied: bool,
}

pub fn between(old: &System, new: &System) -> Vec<Change> {
    let mut comparison = Comparison { complete: new.complete, changes: Vec::new(), blanks: &Blanks::default() };
    comparison.compare(&[], &to_json(old), &to_json(new));
    comparison.changes
}

struct Comparison<'a> {
    complete: bool,
    changes: Vec<Change>,
    blanks: &'a Blanks,
}

impl Comparison<'_> {
    fn compare(&mut self, path: &[String], old: &Value, new: &Value) {
        match (old, new) {
            _ if old == new => {}
            (Value::Object(before), Value::Object(after)) => {
                for key in after.keys().chain(before.keys().filter(|key| !after.contains_key(*key))) {
                    self.compare(&[path, std::slice::from_ref(key)].concat(), &old[key], &new[key]);
                }
            }
            _ if self.means_the_same(path, old, new) => {}
            _ => {
                let implied =
                    new.is_null() || self.complete && new == "unlimited" || *new == self.blanks.at(path, false);
                let (old, new) = (self.stated(path, old), self.stated(path, new));
                self.changes.push(Change { path: path.to_vec(), old, new, implied });
            }
        }
    }

    fn means_the_same(&self, path: &[String], old: &Value, new: &Value) -> bool {
        let path: Vec<&str> = path.iter().map(String::as_str).collect();
        match (old, new, &path[..]) {
            (Value::Array(old), Value::Array(new), [.., key]) if SETS.contains(key) => {
                old.iter().collect::<HashSet<_>>() == new.iter().collect()
            }
            // A file that is not complete spells out only the absent limits that readers look for.
            _ if old == "not-published" && new == "unlimited" => {
                self.complete
                    || !matches!(path[..], [.., "max_time"] | [.., "per_job", "cpus" | "mem" | "gpus" | "nodes"])
            }
            _ => old == new,
        }
    }

    /// A table without the keys that say nothing.
    fn stated(&self, path: &[String], value: &Value) -> Value {
        if !value.is_object() {
            return value.clone();
        }
        let mut inner = Self { changes: Vec::new(), ..*self };
        inner.compare(path, &self.blanks.at(path, true), value);
        let mut table = json!({});
        for change in inner.changes {
            *change.path[path.len()..].iter().fold(&mut table, |table, key| &mut table[key]) = change.new;
        }
        table
    }
}

/// What absent keys mean. That is the same for every group of nodes, of which there may be thousands.
#[derive(Default)]
struct Blanks(RefCell<HashMap<(Vec<String>, bool), Value>>);

impl Blanks {
    fn at(&self, path: &[String], is_table: bool) -> Value {
        let mut path = path.to_vec();
        if let [table, name, ..] = &mut path[..]
            && table == "nodes"
        {
            name.clear();
        }
        let mut known = self.0.borrow_mut();
        known.entry((path, is_table)).or_insert_with_key(|(path, _)| blank(path, is_table.then(|| json!({})))).clone()
    }
}

/// What a file means at `path` if it holds only `value` there, or nothing.
fn blank(path: &[String], value: Option<Value>) -> Value {
    let written = &path[..path.len() - usize::from(value.is_none())];
    let file = written.iter().rev().fold(value.unwrap_or(json!({})), |inner, key| json!({ key: inner }));
    let cluster = to_json(&from_json(file).unwrap_or_default());
    path.iter().fold(&cluster, |table, key| &table[key]).clone()
}

impl Change {
    /// An override of something that Slurm no longer has would bring it back.
    pub fn orphaned_override(&self, overrides: &toml::Table) -> Option<Diagnostic> {
        let (first, rest) = self.path.split_first().filter(|_| self.old.is_object())?;
        rest.iter().try_fold(overrides.get(first)?, |table, key| table.get(key))?;
        let path = self.path.join(".");
        let stale =
            Diagnostic::warning("stale-override", format!("`{path}` has an override, and is no longer in Slurm"));
        Some(stale.hint(format!("remove `[overrides.{path}]`")))
    }

    /// The weights that differ between two lists of terms.
    fn weights(&self) -> Option<Vec<(&str, Value, Value)>> {
        let (old, new) = (self.old.as_array()?, self.new.as_array()?);
        let mut resources = Vec::new();
        for term in old.iter().chain(new) {
            let resource = term["resource"].as_str()?;
            if !resources.contains(&resource) {
                resources.push(resource);
            }
        }
        let weight = |terms: &[Value], resource: &str| match terms.iter().find(|term| term["resource"] == resource) {
            Some(term) if term["per"].is_null() && term["round_up"] == false => term["rate"].clone(),
            term => term.cloned().unwrap_or_default(),
        };
        let weights = resources.into_iter().map(|resource| (resource, weight(old, resource), weight(new, resource)));
        Some(weights.filter(|(_, old, new)| old != new).collect())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |value: &Value| match value {
            Value::Null => "nothing".to_owned(),
            value => toml_value::inline(value, false).to_string(),
        };
        let line = |path: &str, old, new| format!("{path}: the file has {}, Slurm has {}", shown(old), shown(new));
        let path = self.path.join(".");
        match self.weights().filter(|weights| !weights.is_empty()) {
            Some(weights) => {
                let lines = weights.iter().map(|(resource, old, new)| {
                    format!("{path}, {resource}: the file has {}, Slurm has {}", shown(old), shown(new))
                });
                f.write_str(&lines.collect::<Vec<_>>().join("\n"))
            }
            None => f.write_str(&line(&path, &self.old, &self.new)),
        }
    }
}
