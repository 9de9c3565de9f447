//! `TRESBillingWeights` as tariffs. Partitions with the same weights share one.

use clusterbook_core::Cluster;
use clusterbook_core::model::{Named, Tariff, Term};
use clusterbook_core::units::Exact;

use super::nodes::unused_key;
use super::records::{Record, split_suffix};
use super::{limits, partitions};
use crate::diagnostic::Diagnostic;

/// The terms of which the largest counts, and those that add up.
type Terms = (Vec<Term>, Vec<Term>);

pub fn update(
    cluster: &mut Cluster,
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
        let fresh = || unused_key(record.head().text, |key| tariffs.get(key).or(existing.get(key)).is_some());
        let key = own.or_else(shared).unwrap_or_else(fresh);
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
        let (rate, power) = split_suffix(value.text).ok_or_else(|| value.unreadable("a weight such as 0.25G"))?;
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

fn arrange(terms: Vec<Term>, config: Option<&Record>, old: Option<&Tariff>) -> Terms {
    let flag = |word| config.is_some_and(|config| config.lists("PriorityFlags", word));
    let took_largest = config.is_none() && old.is_some_and(|old| !old.largest_of.is_empty());
    let competes = |term: &Term| match term.resource.as_str() {
        name if flag("MAX_TRES_GRES") => ["cpus", "mem", "nodes"].contains(&name),
        name => (flag("MAX_TRES") || took_largest) && !name.starts_with("license:"),
    };
    terms.into_iter().partition(competes)
}
