//! `TRESBillingWeights` as tariffs. Partitions with the same weights share one.

use clusterbook_core::System;
use clusterbook_core::model::{Account, GpuType, Named, Qos, Scope, Tariff, Term};
use clusterbook_core::units::Exact;

use super::nodes::keys_from;
use super::records::Record;
use super::{limits, partitions};
use crate::diagnostic::Diagnostic;

/// The terms of which the largest counts, and those that add up.
type Terms = (Vec<Term>, Vec<Term>);

pub fn update(
    cluster: &mut System,
    records: &[Record],
    config: Option<&Record>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let existing = cluster.tariffs.clone();
    let weighted = records.iter().any(|record| record.get("TRESBillingWeights").is_some());
    let currency = existing.values().next().map_or(if weighted { "SU" } else { "CPU-hours" }, |old| &old.currency);
    let mut wanted = Vec::new();
    for record in records {
        let key = cluster.partitions.get(record.head().text).and_then(|partition| partition.tariff.clone());
        let old = key.as_deref().and_then(|key| existing.get(key));
        let terms = arrange(weights(record, config, warnings)?, config, old);
        wanted.push((record, old.is_some_and(|old| charges(old, &terms)), key, terms));
    }
    let were_used: Vec<String> = wanted.iter().filter_map(|(_, _, key, _)| key.clone()).collect();
    // A tariff stays with the partitions whose weights have not changed.
    wanted.sort_by_key(|(_, unchanged, ..)| !unchanged);

    let mut tariffs: Named<Tariff> = Named::default();
    for (record, _, key, terms) in wanted {
        let old = key.as_deref().and_then(|key| existing.get(key)).cloned();
        let own = key.filter(|key| tariffs.get(key).is_none_or(|tariff| charges(tariff, &terms)));
        let shared = || tariffs.iter().find(|(_, tariff)| charges(tariff, &terms)).map(|(key, _)| key.to_owned());
        let fresh = || keys_from(record.head().text).find(|key| tariffs.get(key).or(existing.get(key)).is_none());
        let key = own.or_else(shared).or_else(fresh).unwrap_or_default();
        if tariffs.get(&key).is_none() {
            let mut tariff = old.unwrap_or_else(|| Tariff { currency: currency.into(), ..Tariff::default() });
            if !charges(&tariff, &terms) {
                (tariff.largest_of, tariff.sum_of) = terms;
            }
            tariff.truncate = true;
            tariffs.insert(&key, tariff);
        }
        partitions::change(cluster, record, |partition| partition.tariff = Some(key));
    }
    // The author's own tariffs, which overrides may name.
    for (key, tariff) in existing.iter() {
        let in_use = cluster.partitions.values().any(|partition| partition.tariff.as_deref() == Some(key));
        if tariffs.get(key).is_none() && (in_use || !were_used.iter().any(|used| used == key)) {
            tariffs.insert(key, tariff.clone());
        }
    }
    cluster.tariffs = tariffs;
    Ok(())
}

fn charges(tariff: &Tariff, (largest_of, sum_of): &Terms) -> bool {
    let same = |a: &[Term], b: &[Term]| a.len() == b.len() && a.iter().all(|term| b.contains(term));
    same(&tariff.largest_of, largest_of) && same(&tariff.sum_of, sum_of)
}

/// A partition's weights in the order in which Slurm adds them, which floating point makes matter.
fn weights(record: &Record, config: Option<&Record>, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Term>, Diagnostic> {
    let term = |resource: String, rate, per| Term { resource, rate, per, round_up: false };
    let mut pairs = record.pairs("TRESBillingWeights")?;
    if pairs.is_empty() {
        return Ok(vec![term("cpus".into(), Exact::ONE, None)]);
    }
    let mut order = vec!["cpu", "mem", "node"];
    order.extend(config.map(|config| config.list("AccountingStorageTRES")).unwrap_or_default());
    pairs.sort_by_key(|(tres, _)| order.iter().position(|name| name.eq_ignore_ascii_case(tres)).unwrap_or(usize::MAX));
    let mut terms = Vec::new();
    for (tres, value) in pairs {
        let (rate, power) = weight(value.text).ok_or_else(|| value.unreadable("a weight such as 0.25G"))?;
        let slice = |power| (power > 0).then(|| Exact::from(1024u64.pow(power)));
        match limits::resource(tres).filter(|name| name != "billing") {
            // Slurm's unit of memory is the MiB, and a tariff's the GiB.
            Some(name) if name == "mem" && power < 3 => terms.push(term(name, rate * Exact::from(1024), None)),
            Some(name) if name == "mem" => terms.push(term(name, rate, slice(power - 3))),
            Some(name) => terms.push(term(name, rate, slice(power))),
            None => {
                let message = format!("the weight of `{tres}` is not imported: costs leave it out");
                warnings.push(value.place(Diagnostic::warning("not-imported", message)));
            }
        }
    }
    Ok(terms)
}

/// Reads `0.25G`, `0.25GB` or `2.5e-4` as a number and a power of 1024. Slurm reads a C double and then looks at one
/// letter (slurm_protocol_api.c:321).
fn weight(text: &str) -> Option<(Exact, u32)> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = text[number.len()..].chars().next().map(|unit| unit.to_ascii_uppercase());
    let power = unit
        .map_or(Some(0), |unit| (1..).zip("KMGTP".chars()).find(|(_, known)| *known == unit).map(|(power, _)| power))?;
    // Printing a double gives the shortest decimal that reads back as it, and never an exponent.
    Some((number.parse::<f64>().ok()?.to_string().parse().ok()?, power))
}

/// Without the nodes, only weights and limits tell which types of GPU there are.
pub fn list_gpu_types(cluster: &mut System) {
    let accounts = cluster.accounts.values().flat_map(|account| account.partitions.values().chain([account]));
    let limits = cluster.qos.values().map(Qos::limits).chain(accounts.map(Account::limits));
    let capped =
        limits.flat_map(|limits| Scope::ALL.into_iter().flat_map(move |scope| limits.caps(scope).other.names()));
    let charged = cluster.tariffs.values().flat_map(Tariff::terms).map(|term| term.resource.as_str());
    let named: Vec<String> =
        charged.chain(capped).filter_map(|name| name.strip_prefix("gpu:")).map(String::from).collect();
    for kind in named {
        if !cluster.has_gpu_type(&kind) {
            cluster.gpus.insert(kind, GpuType::default());
        }
    }
}

fn arrange(terms: Vec<Term>, config: Option<&Record>, old: Option<&Tariff>) -> Terms {
    let flag = |word| config.is_some_and(|config| config.lists("PriorityFlags", word));
    let took_largest = config.is_none() && old.is_some_and(|old| !old.largest_of.is_empty());
    let competes = |term: &Term| match term.resource.as_str() {
        name if flag("MAX_TRES_GRES") => ["cpus", "mem", "nodes"].contains(&name),
        name => (flag("MAX_TRES") || took_largest) && !name.starts_with("license:"),
    };
    terms.into_iter().partition(competes)
}
