//! One value of the cluster file, in words.

use clusterbook_core::System;
use clusterbook_core::model::Scope as CapScope;
use clusterbook_core::text::{counted, listed, name_hint};
use clusterbook_core::units::{Duration, Exact, Memory};
use tera::{Kwargs, TeraResult, Value};

use super::{fault, only, pick};
use crate::guide::table::NOT_PUBLISHED;
use crate::guide::{markup, words};
use crate::site::{Output, Scope};

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// With its unit, as code or a link where that suits, and marked if it is assumed.
    Prose,
    /// The same words with no markup.
    Plain,
    /// As the data and sbatch spell it: `3-00:00:00`, `64G`, `4`.
    Raw,
}

const STYLES: [(&str, Style); 3] = [("prose", Style::Prose), ("plain", Style::Plain), ("raw", Style::Raw)];

/// Keys whose values are to be typed.
const CODE_KEYS: [&str; 20] = [
    "default_partition",
    "default_qos",
    "default_account",
    "login",
    "names",
    "features",
    "paths",
    "qos",
    "allow_qos",
    "deny_qos",
    "allow_accounts",
    "deny_accounts",
    "partition_qos",
    "quota_command",
    "balance_command",
    "pending_reason",
    "suffix",
    "cluster_name",
    "account_placeholder",
    "flags",
];

pub fn fact(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    only(args, &["of", "format"])?;
    let (cluster, data) = (page.cluster(args)?, page.cluster_data(args)?);
    let path = args.must_get::<&str>("of")?;
    let style = pick("format", args.get("format")?.unwrap_or("prose"), &STYLES)?;
    let (keys, value) = follow(&data, path).map_err(|hint| fault(format!("{} has no `{path}`", cluster.id), hint))?;
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    if style == Style::Raw {
        return raw(path, value).map(Output::Text);
    }
    let parts = in_words(cluster, &keys, value).ok_or_else(|| {
        let inside: Vec<String> = entries(value).into_iter().map(|(key, _)| key).collect();
        fault(format!("`{path}` is a table, not one value"), format!("add one of its keys: {}", listed(&inside, "or")))
    })?;
    if style == Style::Plain {
        return Ok(Output::Text(listed(&parts, "and")));
    }
    let key = keys.iter().rfind(|key| key.parse::<usize>().is_err()).filter(|_| keys[0] != "facts");
    let marked_up = |part: &String| match key {
        _ if !value.is_truthy() => markup::text(part),
        Some(&"email") => markup::link(&markup::text(part), &format!("mailto:{}", crate::paths::encode(part))),
        Some(key) if CODE_KEYS.contains(key) => markup::code(part),
        _ => markup::text(part),
    };
    let markdown = listed(&parts.iter().map(marked_up).collect::<Vec<_>>(), "and");
    let badge = words::assumption(cluster, &keys.join(".")).map(markup::assumed_badge);
    Ok(Output::Markdown(markdown + &badge.unwrap_or_default()))
}

/// The keys and values of a table or a list.
fn entries(value: &Value) -> Vec<(String, &Value)> {
    let keyed = value.as_map().into_iter().flatten().map(|(key, value)| (key.to_string(), value));
    let numbered = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    keyed.chain(numbered).collect()
}

/// Follows a dotted path, in which a key may itself hold a dot and a tariff's term may be named by its resource.
/// Gives the keys that it took, or a hint.
fn follow<'a>(mut value: &'a Value, path: &str) -> Result<(Vec<String>, &'a Value), String> {
    let mut keys = Vec::new();
    let mut rest = Some(path);
    while let Some(path) = rest {
        let inside = entries(value);
        let names = inside.iter().flat_map(|(key, item)| {
            let resource = value.is_array().then(|| item.get_from_path("resource")?.as_str()).flatten();
            resource.into_iter().chain([key.as_str()]).map(move |name| (name, key, *item))
        });
        let leads =
            |name: &str| path.strip_prefix(name).is_some_and(|after| after.is_empty() || after.starts_with('.'));
        let Some((name, key, item)) =
            names.clone().filter(|(name, ..)| leads(name)).max_by_key(|(name, ..)| name.len())
        else {
            let names: Vec<&str> = names.map(|(name, ..)| name).collect();
            return Err(match names[..] {
                [] => format!("there is nothing under `{}`", keys.join(".")),
                _ => name_hint(path.split('.').next().unwrap_or(path), &names),
            });
        };
        rest = path[name.len()..].strip_prefix('.');
        keys.push(key.clone());
        value = item;
    }
    Ok((keys, value))
}

fn raw(path: &str, value: &Value) -> TeraResult<String> {
    let items = value.as_array().unwrap_or(std::slice::from_ref(value));
    let is_value = |item: &Value| !item.is_none() && !item.is_map() && item.as_str() != Some("not-published");
    if items.is_empty() || !items.iter().all(is_value) {
        return Err(fault(format!("`{path}` has no value to write"), "give it one in the cluster file"));
    }
    Ok(items.iter().map(Value::to_string).collect::<Vec<_>>().join(","))
}

/// The parts to join with "and". `None` for a table that has no short form.
fn in_words(cluster: &System, keys: &[&str], value: &Value) -> Option<Vec<String>> {
    let is_caps = keys.len() > 2 && CapScope::ALL.iter().any(|scope| keys.last() == Some(&scope.key()));
    let parts = match keys {
        ["storage", name] => Vec::from_iter(words::space(cluster, name, cluster.storage.get(name)?)),
        _ if is_caps && value.is_map() => caps(cluster, keys, value),
        _ if value.is_map() => return None,
        _ => {
            let items = value.as_array().unwrap_or(std::slice::from_ref(value));
            if items.iter().any(Value::is_map) {
                return None;
            }
            items.iter().map(|item| single(cluster, keys, item)).collect()
        }
    };
    let nothing = match is_caps {
        true if entries(value).iter().any(|(_, cap)| cap.as_str() == Some("unlimited")) => "unlimited",
        false if value.is_array() => "none",
        _ => NOT_PUBLISHED,
    };
    Some(if parts.is_empty() { vec![nothing.to_owned()] } else { parts })
}

fn caps(cluster: &System, keys: &[&str], table: &Value) -> Vec<String> {
    let mut parts = Vec::new();
    for (key, cap) in entries(table) {
        let keys = [keys, &[&key]].concat();
        if cap.is_map() {
            parts.extend(caps(cluster, &keys, cap));
        } else if !matches!(cap.as_str(), Some("unlimited" | "not-published")) {
            parts.push(single(cluster, &keys, cap) + if key == "mem" { " of memory" } else { "" });
        }
    }
    parts
}

/// The data's quantities have lost their types by now, so the key and the spelling tell what each one is.
fn single(cluster: &System, keys: &[&str], value: &Value) -> String {
    let text = value.to_string();
    let key = keys.last().copied().unwrap_or_default();
    let time = Duration::from_slurm(&text).filter(|time| time.spelled() == text);
    let memory = Memory::from_slurm(&text).filter(|_| value.is_string() && (key.contains("mem") || key == "tmp_disk"));
    match (value.as_bool(), time, memory, text.parse::<Exact>()) {
        _ if keys[0] == "facts" => text,
        _ if value.is_none() || text == "not-published" => NOT_PUBLISHED.to_owned(),
        (Some(yes), ..) => if yes { "yes" } else { "no" }.to_owned(),
        (_, Some(time), ..) => time.to_string(),
        (_, _, Some(memory), _) if keys[0] == "nodes" => memory.whole_gib().to_string(),
        (_, _, Some(memory), _) => memory.to_string(),
        (.., Ok(number)) if value.is_number() => with_unit(cluster, keys, number),
        _ => text,
    }
}

fn with_unit(cluster: &System, keys: &[&str], number: Exact) -> String {
    let count = number.floor();
    let counts_minutes = CapScope::ALL.iter().any(|scope| scope.counts_minutes() && keys.contains(&scope.key()));
    match keys {
        ["tariffs", name, .., "rate" | "minimum_charge"] => {
            format!("{number} {}", cluster.tariffs.get(name).map_or("", |tariff| &tariff.currency))
        }
        ["funding", .., "price"] => cluster.funding.price(number),
        ["funding", _, .., "compute", currency] => cluster.funding.quote(number, currency),
        [.., resource] if counts_minutes => words::minutes_of(resource, count),
        ["nodes", _, "count"] => counted(count, "node"),
        ["nodes", _, "gpus", _] => counted(count, "GPU"),
        [.., resource @ ("cpus" | "gpus" | "nodes" | "billing")] | [.., "other", resource] => {
            words::amount(resource, count)
        }
        [.., key] if key.starts_with("max_jobs") || key.starts_with("max_submitted") => counted(count, "job"),
        [.., key] if key.ends_with("_days") => counted(count, "day"),
        _ => number.to_string(),
    }
}
