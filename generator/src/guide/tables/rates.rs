//! What an hour of each resource costs, in each partition.

use clusterbook_core::System;
use clusterbook_core::model::{FactorBySize, Tariff, Term};
use clusterbook_core::text::{counted, listed};
use clusterbook_core::units::Exact;

use super::grouped_by;
use super::queues::partition_name;
use crate::guide::table::{Builder, Cell, Table};
use crate::guide::words;

pub fn rates(cluster: &System) -> Table {
    let charged =
        cluster.partitions.iter().filter(|(_, partition)| partition.takes_jobs()).filter_map(|(name, partition)| {
            let key = partition.tariff.as_deref()?;
            let factor = factors(partition.factor, &partition.factor_by_size);
            Some(((key, cluster.tariffs.get(key)?, factor), partition_name(name, partition)))
        });
    let own_row = |key, factor, label: String| Some(((key, cluster.tariffs.get(key)?, factor), Cell::plain(label)));
    let of_nodes = cluster.extras.partitions.iter().flat_map(|(name, own)| {
        let factor =
            cluster.partitions.get(name).and_then(|partition| factors(partition.factor, &partition.factor_by_size));
        own.node_tariffs
            .iter()
            .filter_map(move |(group, key)| own_row(key.as_str(), factor.clone(), format!("{name}, on {group} nodes")))
    });
    let of_qos = cluster
        .extras
        .qos
        .iter()
        .filter_map(|(name, qos)| own_row(qos.tariff.as_deref()?, None, format!("any, with QoS {name}")));
    let mut rows = grouped_by(charged);
    rows.extend(of_nodes.chain(of_qos).map(|(tariff, label)| (tariff, vec![label])));
    let terms = rows.iter().flat_map(|((_, tariff, _), _)| tariff.terms());
    let resources = grouped_by(terms.map(|term| (term.resource.as_str(), ())));

    let mut builder =
        Builder::new(format!("Hourly rates on {}", cluster.name), &rows).text("Partition", |(_, names)| {
            let text = names.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(", ");
            Cell { text, ..names[0].clone() }
        });
    for (resource, _) in resources {
        builder = builder.number(&format!("Per {}", unit(cluster, resource)), |((key, tariff, _), _)| {
            let terms = tariff.terms().filter(|term| term.resource == resource);
            let text = terms.map(|term| rate(term, &tariff.currency)).collect::<Vec<_>>().join(" and ");
            let cell = if text.is_empty() { Cell::muted("–") } else { Cell::plain(text) };
            cell.assuming(words::assumption(cluster, &format!("tariffs.{key}")))
        });
    }
    let by_qos = cluster.qos.iter().filter_map(|(name, qos)| {
        Some(format!("QoS {name} multiplies the charge: {}.", factors(qos.factor, &qos.factor_by_size)?))
    });
    let unpriced =
        cluster.partitions.iter().filter(|(_, partition)| partition.takes_jobs() && partition.tariff.is_none());
    let is_by_nodes = |name: &&str| cluster.extras.partitions.get(name).is_some_and(|own| !own.node_tariffs.is_empty());
    let unpriced: Vec<&str> = unpriced.map(|(name, _)| name).filter(|name| !is_by_nodes(name)).collect();
    builder
        .text("Each hour, a job pays", |((_, tariff, _), _)| Cell::plain(rule(cluster, tariff)))
        .text("Multiplier", |((.., factor), _)| Cell::plain(factor.as_deref().unwrap_or_default()))
        .text("Least charge", |((_, tariff, _), _)| {
            let charge = tariff.minimum_charge.map(|charge| format!("{charge} {}", tariff.currency));
            let least: Vec<String> =
                tariff.minimum_time.map(|time| time.to_string()).into_iter().chain(charge).collect();
            Cell::plain(least.join(", "))
        })
        .notes(by_qos)
        .notes(cluster.extras.qos.iter().filter_map(|(name, qos)| {
            Some(format!("A job with QoS {name} is charged for at least {}.", qos.minimum_time?))
        }))
        .notes((!unpriced.is_empty()).then(|| format!("No charge is published for {}.", listed(&unpriced, "or"))))
        .finish()
}

/// What one of a resource is called.
fn unit(cluster: &System, resource: &str) -> String {
    match (resource, resource.split_once(':')) {
        ("cpus", _) => "CPU".into(),
        ("cores", _) => "core".into(),
        ("gpus", _) => "GPU".into(),
        ("nodes", _) => "node".into(),
        ("mem", _) => "GiB of memory".into(),
        ("tmp_disk", _) => "GiB of local disk".into(),
        (_, Some(("gpu", kind))) => words::gpu_label(cluster, kind).into(),
        (_, Some(("license", name))) => format!("{name} licence"),
        _ => resource.into(),
    }
}

fn rate(term: &Term, currency: &str) -> String {
    let slice = term.per.filter(|per| *per != Exact::ONE).map(|per| format!(" for every {per}")).unwrap_or_default();
    format!("{} {currency}{slice}{}", term.rate, if term.round_up { ", rounded up" } else { "" })
}

fn rule(cluster: &System, tariff: &Tariff) -> String {
    let rule = match (tariff.largest_of.len(), tariff.sum_of.len()) {
        _ if tariff.is_free() => return "nothing".into(),
        (1, 0) | (0, 1) => "this rate".into(),
        (0 | 1, _) => "the sum".into(),
        (_, 0) => "the largest".into(),
        _ => {
            let added: Vec<String> = tariff.sum_of.iter().map(|term| unit(cluster, &term.resource)).collect();
            format!("the rate per {}, plus the largest of the rest", listed(&added, "and"))
        }
    };
    if tariff.truncate { format!("{rule}, rounded down") } else { rule }
}

/// "× 2, or × 0.5 from 128 nodes"; `None` if the charge is never changed.
fn factors(factor: Option<Exact>, by_size: &[FactorBySize]) -> Option<String> {
    let factor = factor.unwrap_or(Exact::ONE);
    let steps = by_size.iter().map(|step| format!(", or × {} from {}", step.factor, counted(step.from_nodes, "node")));
    (factor != Exact::ONE || !by_size.is_empty()).then(|| format!("× {factor}{}", steps.collect::<String>()))
}
