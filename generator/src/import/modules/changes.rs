//! How a new listing differs from the file.

use std::collections::{BTreeMap, BTreeSet};

use clusterbook_core::model::Modules;

/// Each thing's properties, which may have several values.
type Facts = BTreeMap<String, BTreeMap<&'static str, BTreeSet<String>>>;

pub fn between(old: &Modules, new: &Modules) -> Vec<String> {
    // A saved listing that is checked away from the cluster has not drifted for that reason.
    let with_files = old.read_modulefiles == new.read_modulefiles;
    let (before, after) = (facts(old, with_files), facts(new, with_files));
    let mut changes = Vec::new();
    for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        match (before.get(name), after.get(name)) {
            (Some(before), Some(after)) => {
                let changed = before.iter().zip(after.values()).filter(|((_, was), is)| was != is);
                changes
                    .extend(changed.map(|((key, was), is)| format!("{name}: {key}: {} -> {}", shown(was), shown(is))));
            }
            (Some(_), None) => changes.push(format!("{name}: removed")),
            (None, _) => changes.push(format!("{name}: added")),
        }
    }
    changes
}

fn shown(values: &BTreeSet<String>) -> String {
    if values.is_empty() { "none".to_owned() } else { Vec::from_iter(values.iter().map(String::as_str)).join(", ") }
}

fn facts(modules: &Modules, with_files: bool) -> Facts {
    let mut facts = Facts::new();
    let mut note = |name: &str, key, values: &[String]| {
        facts.entry(name.to_owned()).or_default().entry(key).or_default().extend(values.iter().cloned());
    };
    for (name, package) in &modules.packages {
        let whole = format!("package {name}");
        note(&whole, "description", package.description.as_slice());
        note(&whole, "url", package.url.as_slice());
        for entry in &package.versions {
            let name = entry.full_name(name);
            note(&name, "default", &[entry.default.to_string()]);
            note(&name, "hidden", &[entry.hidden.to_string()]);
            note(&name, "sticky", &[entry.sticky.to_string()]);
            note(&name, "family", entry.family.as_slice());
            note(&name, "needs", &entry.needs);
            note(&name, "extensions", &entry.extensions);
            if with_files {
                note(&name, "loads", &entry.loads);
                note(&name, "loads_more", &[entry.loads_more.to_string()]);
                note(&name, "opens_more", &[entry.opens_more.to_string()]);
            }
        }
    }
    for (alias, target) in modules.aliases.iter().filter(|_| with_files) {
        note(&format!("alias {alias}"), "module", std::slice::from_ref(target));
    }
    facts
}
