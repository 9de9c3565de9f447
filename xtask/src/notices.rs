//! The licence texts of what is compiled into the binary, which must travel with it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{output, root};

/// Each distinct text once, under the names of all that use it.
pub fn text(host: &str) -> Result<String> {
    let mut users: BTreeMap<String, Vec<String>> = BTreeMap::new();
    users.insert(fs::read_to_string(root().join("static/theme/inter-OFL.txt"))?, vec!["The Inter typeface".into()]);
    users.insert(fs::read_to_string(root().join("generator/vendor/mermaid/LICENSE"))?, vec!["Mermaid".into()]);
    for (package, target) in [("clusterbook", host), ("clusterbook-wasm", "wasm32-unknown-unknown")] {
        for (name, dependency) in dependencies(package, target)? {
            for text in licences(&dependency).with_context(|| format!("cannot read the licence of {name}"))? {
                let names = users.entry(text).or_default();
                names.extend((!names.contains(&name)).then(|| name.clone()));
            }
        }
    }
    let rule = "=".repeat(80);
    Ok(users
        .iter()
        .map(|(text, names)| format!("{rule}\n{}\n{rule}\n\n{}\n\n", names.join("\n"), text.trim()))
        .collect())
}

/// The other people's crates that `package` links for `target`, by name and version, with their metadata.
fn dependencies(package: &str, target: &str) -> Result<BTreeMap<String, Value>> {
    let cargo = |arguments: &[&str]| output(Command::new("cargo").arg("--locked").args(arguments));
    let tree =
        cargo(&["tree", "--edges=normal,no-proc-macro", "--prefix=none", "--package", package, "--target", target])?;
    let linked: BTreeSet<&str> = tree.lines().collect();
    let metadata: Value =
        serde_json::from_str(&cargo(&["metadata", "--format-version=1", "--filter-platform", target])?)?;
    let named = |package: &Value| {
        let name = format!("{} v{}", package["name"].as_str()?, package["version"].as_str()?);
        linked.contains(name.as_str()).then(|| (name, package.clone()))
    };
    Ok(metadata["packages"].as_array().into_iter().flatten().filter_map(named).collect())
}

fn licences(package: &Value) -> Result<Vec<String>> {
    let folder = package["manifest_path"].as_str().and_then(|path| Path::new(path).parent()).context("no manifest")?;
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_file() && ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start)) {
            texts.push(fs::read_to_string(path)?);
        }
    }
    if texts.is_empty() {
        let [licence, repository] = ["license", "repository"].map(|key| package[key].as_str().unwrap_or("not stated"));
        texts.push(format!("The crate has no licence file. Licence: {licence}. Source: {repository}"));
    }
    Ok(texts)
}
