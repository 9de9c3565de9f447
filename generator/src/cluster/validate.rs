//! Names that refer to nothing, and values that no cluster can have.

use clusterbook_core::System;
use clusterbook_core::model::{Account, Limits, Scope, Term};
use clusterbook_core::text::{name_hint, nearest};
use clusterbook_core::units::Exact;
use toml::de::DeValue;

use super::Findings;
use crate::diagnostic::Diagnostic;

pub fn check(cluster: &System, findings: &mut Findings) {
    identity(cluster, findings);
    let (qos, roles) = (cluster.qos.names(), cluster.roles.names());
    let default_partition = cluster.default_partition.as_deref();
    findings.reference(&["default_partition"], "partition", default_partition, &cluster.partitions.names());
    findings.reference(&["default_qos"], "QoS", cluster.default_qos.as_deref(), &qos);
    if !cluster.accounts.is_empty() {
        let default = cluster.default_account.as_deref();
        findings.reference(&["default_account"], "account", default, &cluster.accounts.names());
    }
    for (name, partition) in cluster.partitions.iter() {
        let at = |key| ["partitions", name, key];
        findings.references(&at("nodes"), "node group", &partition.nodes, &cluster.nodes.names());
        findings.references(&at("roles"), "role", &partition.roles, &roles);
        findings.references(&at("allow_qos"), "QoS", partition.allow_qos.as_deref().unwrap_or_default(), &qos);
        findings.references(&at("deny_qos"), "QoS", &partition.deny_qos, &qos);
        findings.reference(&at("partition_qos"), "QoS", partition.partition_qos.as_deref(), &qos);
        findings.reference(&at("tariff"), "tariff", partition.tariff.as_deref(), &cluster.tariffs.names());
        let alternate = cluster.extras.partitions.get(name).and_then(|extras| extras.alternate.as_deref());
        findings.reference(&at("alternate"), "partition", alternate, &cluster.partitions.names());
        limits(cluster, &["partitions", name], partition.limits(), findings);
    }
    for (name, qos) in cluster.qos.iter() {
        findings.references(&["qos", name, "roles"], "role", &qos.roles, &roles);
        limits(cluster, &["qos", name], qos.limits(), findings);
    }
    for (name, association) in cluster.accounts.iter() {
        account(cluster, &["accounts", name], association, findings);
    }
    nodes(cluster, findings);
    not_checked(cluster, findings);
    tariffs(cluster, findings);
    assumptions(cluster, findings);
    if cluster.complete {
        for table in ["partitions", "qos", "accounts"] {
            if let Some(value) = findings.file.get(&[table]) {
                unpublished_limits(&[table], value.get_ref(), findings);
            }
        }
    }
}

/// A complete file reads "not-published" as it reads an omitted limit, which would show it as unlimited.
fn unpublished_limits(path: &[&str], value: &DeValue, findings: &mut Findings) {
    for (key, inner) in value.as_table().into_iter().flatten().filter(|(key, _)| key.get_ref() != "description") {
        unpublished_limits(&[path, &[key.get_ref()]].concat(), inner.get_ref(), findings);
    }
    if value.as_str().is_some_and(|text| text.replace(' ', "-").eq_ignore_ascii_case("not-published")) {
        let unknown =
            Diagnostic::error("bad-value", "a file with `complete = true` cannot have a limit that is not published");
        findings.add(path, unknown.hint("give the limit, or remove `complete`"));
    }
}

fn identity(cluster: &System, findings: &mut Findings) {
    let plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    if !cluster.id.chars().all(plain) || cluster.id.starts_with('.') {
        let bad = Diagnostic::error("bad-value", format!("`{}` cannot be a cluster's id", cluster.id));
        findings.add(&["id"], bad.hint("ids are part of addresses: set `id` to letters, digits, `-` and `_`"));
    }
    if cluster.source.url.as_ref().is_some_and(|url| !url.starts_with("https://") && !url.starts_with("http://")) {
        let bad = Diagnostic::error("bad-value", "the source's `url` is not a web address");
        findings.add(&["source", "url"], bad.hint("start it with https://"));
    }
}

fn account(cluster: &System, path: &[&str], association: &Account, findings: &mut Findings) {
    let at = |key| [path, &[key]].concat();
    let qos = cluster.qos.names();
    findings.references(&at("qos"), "QoS", association.qos.as_deref().unwrap_or_default(), &qos);
    findings.reference(&at("default_qos"), "QoS", association.default_qos.as_deref(), &qos);
    limits(cluster, path, association.limits(), findings);
    for (name, inner) in association.partitions.iter() {
        let path = [path, &["partitions", name]].concat();
        findings.reference(&path, "partition", Some(name), &cluster.partitions.names());
        account(cluster, &path, inner, findings);
    }
}

fn limits(cluster: &System, path: &[&str], limits: Limits, findings: &mut Findings) {
    // An import may carry limits on GPU types that the cluster no longer has.
    if cluster.complete {
        return;
    }
    for scope in Scope::ALL {
        for resource in limits.caps(scope).other.names() {
            gpu_type(cluster, &[path, &[scope.key(), "other", resource]].concat(), resource, findings);
        }
    }
}

fn gpu_type(cluster: &System, path: &[&str], resource: &str, findings: &mut Findings) {
    findings.reference(path, "GPU type", resource.strip_prefix("gpu:"), &cluster.gpu_types());
}

fn nodes(cluster: &System, findings: &mut Findings) {
    for (name, group) in cluster.nodes.iter() {
        let counts = [
            ("count", group.count),
            ("cpus", group.cpus),
            ("sockets", group.sockets),
            ("threads_per_core", group.threads_per_core),
        ];
        for (key, _) in counts.into_iter().filter(|(_, count)| *count == Some(0)) {
            let zero = Diagnostic::error("bad-value", format!("`{key}` cannot be 0"));
            findings.add(&["nodes", name, key], zero.hint("leave it out if it is not published"));
        }
    }
}

/// A misspelt condition would keep the note from every answer.
fn not_checked(cluster: &System, findings: &mut Findings) {
    for (name, setting) in cluster.extras.not_checked.iter() {
        let at = |key| ["not_checked", name, key];
        if setting.what.is_empty() {
            let missing =
                Diagnostic::error("missing-key", format!("`not_checked.{name}` does not say what is not checked"));
            findings.add(&["not_checked", name], missing.hint("add `what = \"…\"`"));
        }
        findings.references(&at("partitions"), "partition", &setting.partitions, &cluster.partitions.names());
        findings.references(&at("qos"), "QoS", &setting.qos, &cluster.qos.names());
        if !cluster.accounts.is_empty() {
            findings.references(&at("accounts"), "account", &setting.accounts, &cluster.accounts.names());
        }
        let mut known = vec!["cpus", "cores", "mem", "nodes", "gpus", "tmp_disk"];
        known.extend(cluster.nodes.values().flat_map(|group| group.gres.names()));
        for resource in setting.above.names().into_iter().filter(|resource| !resource.contains(':')) {
            findings.reference(&["not_checked", name, "above", resource], "resource", Some(resource), &known);
        }
    }
}

fn tariffs(cluster: &System, findings: &mut Findings) {
    let known = cluster.tariffs.names();
    for (name, qos) in cluster.extras.qos.iter() {
        findings.reference(&["qos", name, "tariff"], "tariff", qos.tariff.as_deref(), &known);
    }
    for (name, partition) in cluster.extras.partitions.iter() {
        let own: Vec<&str> =
            cluster.partitions.get(name).iter().flat_map(|own| &own.nodes).map(String::as_str).collect();
        for (group, tariff) in partition.node_tariffs.iter() {
            let path = ["partitions", name, "node_tariffs", group];
            findings.reference(&path, "node group of this partition", Some(group), &own);
            findings.reference(&path, "tariff", Some(tariff), &known);
        }
    }
    for (name, tariff) in cluster.tariffs.iter() {
        if tariff.currency.is_empty() {
            let missing = Diagnostic::error("missing-key", format!("tariff `{name}` has no currency"));
            findings.add(&["tariffs", name], missing.hint("add `currency = \"SU\"`, or what your centre calls it"));
        }
        for (key, terms) in [("largest_of", &tariff.largest_of), ("sum_of", &tariff.sum_of)] {
            for (index, charged) in terms.iter().enumerate() {
                term(cluster, &["tariffs", name, key, &index.to_string()], charged, findings);
            }
        }
    }
}

/// A misspelt resource would silently cost nothing.
fn term(cluster: &System, path: &[&str], term: &Term, findings: &mut Findings) {
    if term.per == Some(Exact::ZERO) {
        let zero = Diagnostic::error("bad-value", "a slice cannot be 0");
        findings.add(&[path, &["per"]].concat(), zero.hint("leave `per` out to charge by the unit"));
    }
    let path = [path, &["resource"]].concat();
    let resource = term.resource.as_str();
    let mut known = vec!["cpus", "mem", "nodes", "gpus", "tmp_disk"];
    known.extend(cluster.nodes.values().flat_map(|group| group.gres.names()));
    if cluster.complete || resource.starts_with("license:") {
        return;
    }
    if resource.starts_with("gpu:") {
        gpu_type(cluster, &path, resource, findings);
    } else if !cluster.nodes.is_empty() || nearest(resource, &known).is_some() {
        findings.reference(&path, "resource", Some(resource), &known);
    }
}

fn assumptions(cluster: &System, findings: &mut Findings) {
    let data = super::extras::to_json(cluster);
    for path in cluster.assumed.names() {
        if let Err(hint) = follow(&data, path) {
            let unknown = Diagnostic::error("unknown-name", format!("`{path}` is not a key of this cluster"));
            findings.add(&["assumed", path], unknown.hint(hint));
        }
    }
}

/// Follows a dotted path. A name may itself hold a dot, as `a100_1g.5gb` does.
fn follow(data: &serde_json::Value, path: &str) -> Result<(), String> {
    let entries: Vec<(String, &serde_json::Value)> = match data {
        serde_json::Value::Object(table) => table.iter().map(|(key, value)| (key.clone(), value)).collect(),
        serde_json::Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        _ => Vec::new(),
    };
    for (key, value) in &entries {
        match path.strip_prefix(key.as_str()) {
            Some("") => return Ok(()),
            Some(rest) if rest.starts_with('.') => return follow(value, &rest[1..]),
            _ => {}
        }
    }
    let keys: Vec<&str> = entries.iter().map(|(key, _)| key.as_str()).collect();
    Err(name_hint(path.split('.').next().unwrap_or(path), &keys))
}
