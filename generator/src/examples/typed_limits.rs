//! Limits typed in prose, which go stale when the data changes.

use std::ops::Range;

use clusterbook_core::System;
use clusterbook_core::model::{Limits, Scope as Per};
use clusterbook_core::units::{Duration, Memory, parse_count};
use clusterbook_markdown::{Document, Fragment};

use super::{Placed, narrowed};
use crate::diagnostic::Diagnostic;

/// A number is taken for a limit only in a paragraph that speaks of one, or alone in a table's cell.
const CUES: [&str; 9] = ["limit", "max", "up to", "at most", "more than", "longer than", "allow", "capped", "exceed"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Seconds,
    Mib,
    Cpus,
    Gpus,
    Nodes,
    Jobs,
}

struct Known<'a> {
    /// The partition, QoS or account that has the limit.
    holder: &'a str,
    path: String,
    kind: Kind,
    value: u64,
}

pub fn check(cluster: &System, document: &Document) -> Vec<Placed> {
    let mut problems = Vec::new();
    let known = limits(cluster);
    // An included file arrives with its templates expanded, so what was typed in it cannot be told apart.
    for paragraph in document.prose.chunk_by(|a, b| a.block == b.block).filter(|paragraph| paragraph[0].span.file == 0)
    {
        if !paragraph.iter().any(|fragment| fragment.text.contains(|c: char| c.is_ascii_digit())) {
            continue;
        }
        let code = document.code_spans.iter().filter(|code| code.block == paragraph[0].block);
        let words =
            paragraph.iter().chain(code).map(|fragment| fragment.text.to_lowercase()).collect::<Vec<_>>().join(" ");
        let has_cue = CUES.iter().any(|cue| words.contains(cue));
        let is_named = |limit: &&Known| {
            words
                .split(|c: char| !c.is_alphanumeric() && !"-_".contains(c))
                .any(|word| word.eq_ignore_ascii_case(limit.holder))
        };
        for fragment in paragraph {
            for (span, kind, value) in quantities(&fragment.text) {
                let alike = || known.iter().filter(|limit| limit.kind == kind);
                let equal = || alike().filter(|limit| limit.value == value);
                let limit = equal().find(is_named).or_else(|| alike().find(is_named)).or_else(|| equal().next());
                if let Some(limit) = limit.filter(|_| has_cue || span.len() == words.trim().len()) {
                    problems.push(problem(fragment, span, limit, value));
                }
            }
        }
    }
    problems
}

fn problem(fragment: &Fragment, span: Range<usize>, limit: &Known, value: u64) -> Placed {
    let (typed, path) = (&fragment.text[span.clone()], &limit.path);
    let message = match value == limit.value {
        true => format!("`{typed}` is typed here, and will not follow the data"),
        false => format!("`{typed}` is typed here, and is not what `{path}` says"),
    };
    let warning = Diagnostic::warning("typed-limit", message).hint(format!("write {{{{ fact(of=\"{path}\") }}}}"));
    (warning, narrowed(fragment.span, &fragment.text, span))
}

fn limits(cluster: &System) -> Vec<Known<'_>> {
    let partitions = cluster.partitions.iter().map(|(name, one)| ("partitions", name, one.limits()));
    let qos = cluster.qos.iter().map(|(name, one)| ("qos", name, one.limits()));
    let accounts = cluster.accounts.iter().map(|(name, one)| ("accounts", name, one.limits()));
    let mut known = Vec::new();
    for (table, holder, limits) in partitions.chain(qos).chain(accounts) {
        let each = |(key, kind, value)| Known { holder, path: format!("{table}.{holder}.{key}"), kind, value };
        known.extend(values(limits).into_iter().map(each));
    }
    known
}

fn values(limits: Limits) -> Vec<(String, Kind, u64)> {
    let plain = [
        ("max_time", Kind::Seconds, limits.max_time.map(Duration::seconds)),
        ("max_jobs", Kind::Jobs, limits.max_jobs),
        ("max_submitted", Kind::Jobs, limits.max_submitted),
    ];
    let mut values: Vec<_> =
        plain.into_iter().filter_map(|(key, kind, limit)| Some((key.into(), kind, limit.value()?))).collect();
    for scope in Per::ALL.into_iter().filter(|scope| !scope.counts_minutes()) {
        for (resource, bound) in limits.caps(scope).values() {
            let kind = if resource == "mem" { Some(Kind::Mib) } else { counted_kind(resource) };
            values.extend(kind.map(|kind| (format!("{}.{resource}", scope.key()), kind, bound)));
        }
    }
    values
}

fn counted_kind(noun: &str) -> Option<Kind> {
    match noun.trim_end_matches('s') {
        "cpu" | "core" => Some(Kind::Cpus),
        "gpu" => Some(Kind::Gpus),
        "node" => Some(Kind::Nodes),
        "job" => Some(Kind::Jobs),
        _ => None,
    }
}

/// Each number with a unit: `3 days`, `24-hour`, `64GB`, `4 GPUs`, `1-00:00:00`.
fn quantities(text: &str) -> Vec<(Range<usize>, Kind, u64)> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(start) = text[at..].find(|c: char| c.is_ascii_digit()).map(|offset| at + offset) {
        let rest = &text[start..];
        let number = &rest[..rest.find(|c: char| !c.is_ascii_digit() && !".,:-".contains(c)).unwrap_or(rest.len())];
        at = start + number.len();
        let number = number.trim_end_matches(['.', ',', ':', '-']);
        let after = rest[number.len()..].trim_start_matches([' ', '\u{a0}', '-']);
        let unit = &after[..after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len())];
        if text[..start].ends_with(char::is_alphanumeric) {
            continue;
        }
        if number.matches(':').count() == 2 {
            found.extend(
                Duration::from_slurm(number).map(|time| (start..start + number.len(), Kind::Seconds, time.seconds())),
            );
        } else if let Some((kind, value)) = quantity(number, &unit.to_ascii_lowercase()) {
            found.push((start..text.len() - after.len() + unit.len(), kind, value));
        }
    }
    found
}

fn quantity(number: &str, unit: &str) -> Option<(Kind, u64)> {
    let both = format!("{number} {unit}");
    match unit {
        "" | "m" | "s" => None,
        "g" | "gb" | "gib" | "mb" | "mib" | "tb" | "tib" => Some((Kind::Mib, both.parse::<Memory>().ok()?.mib())),
        _ => match counted_kind(unit) {
            Some(kind) => Some((kind, parse_count(number).ok()?.into())),
            None => Some((Kind::Seconds, both.parse::<Duration>().ok()?.seconds())),
        },
    }
}
