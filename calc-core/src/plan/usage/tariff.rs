//! The price of a recorded job.

use std::collections::HashMap;

use super::Problem;
use super::sacct::{Column, Record};
use crate::cost::{self, Amounts};
use crate::model::{Cluster, Partition, Tariff};
use crate::units::{Duration, Exact, Memory, digits};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rate<'a> {
    pub currency: &'a str,
    /// With its factors.
    hourly: Exact,
    minimum_time: Duration,
    minimum_charge: Exact,
}

impl Rate<'_> {
    pub fn charge(&self, elapsed: Duration) -> Exact {
        let minimums = (Some(self.minimum_time), Some(self.minimum_charge));
        let tariff = Tariff { minimum_time: minimums.0, minimum_charge: minimums.1, ..Tariff::default() };
        cost::charge(&tariff, self.hourly, elapsed, Exact::ONE)
    }
}

/// A rate, or why the cluster's data gives none.
pub(super) type Priced<'a> = Result<Rate<'a>, String>;

/// Works out each distinct allocation's rate once.
pub(super) struct Pricer<'a> {
    cluster: &'a Cluster,
    known: HashMap<[Option<&'a str>; 3], Priced<'a>>,
}

impl<'a> Pricer<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        Self { cluster, known: HashMap::new() }
    }

    pub fn rate(&mut self, record: &Record<'a>) -> Result<Priced<'a>, Problem> {
        let key = [Column::Tres, Column::Partition, Column::Qos].map(|column| record.get(column));
        if let Some(rate) = self.known.get(&key) {
            return Ok(rate.clone());
        }
        let rate = self.work_out(record).map_err(|problem| Problem { line: Some(record.line), ..problem })?;
        self.known.insert(key, rate.clone());
        Ok(rate)
    }

    fn work_out(&self, record: &Record) -> Result<Priced<'a>, Problem> {
        let cluster = self.cluster;
        let amounts = amounts(record.get(Column::Tres).unwrap_or_default())?;
        if record.get(Column::Qos).is_none()
            && cluster
                .qos
                .values()
                .any(|qos| qos.factor.is_some_and(|it| it != Exact::ONE) || !qos.factor_by_size.is_empty())
        {
            return Err(Problem::missing(&["QOS"], "the charge depends on it"));
        }
        let price = |partition| self.in_partition(partition, record, &amounts);
        let name = record.get(Column::Partition);
        if let Some((_, partition)) = name.and_then(|name| cluster.partition(name)) {
            return Ok(price(partition));
        }
        // Without a known partition, the price must be the same wherever the job can have run.
        let billed = amounts.get("billing") > 0;
        let can_have_run = |partition: &&Partition| {
            let lacks_gpus =
                amounts.get("gpus") > 0 && cluster.gpus_of(partition).is_some_and(|types| types.is_empty());
            let is_free = cluster.tariff_of(partition).is_none_or(Tariff::is_free);
            partition.takes_jobs() && !lacks_gpus && !(billed && is_free)
        };
        let rates: Vec<Priced> = cluster.partitions.values().filter(can_have_run).map(price).collect();
        match (rates.first().filter(|first| rates.iter().all(|rate| rate == *first)), name) {
            (Some(rate), _) => Ok(rate.clone()),
            (None, Some(name)) => Ok(Err(format!("partition `{name}` is not in the cluster's data"))),
            (None, None) => Err(Problem::missing(&["Partition"], "the charge depends on it")),
        }
    }

    fn in_partition(&self, partition: &Partition, record: &Record, amounts: &Amounts) -> Priced<'a> {
        let cluster = self.cluster;
        let tariff = cluster.tariff_of(partition).ok_or("no charge is published for the partition")?;
        let trusted = (tariff.truncate || cluster.funding.recorded_billing) && !tariff.is_free();
        let rate = match amounts.known("billing").filter(|_| trusted) {
            Some(billing) => billing.into(),
            None => {
                check_gpus(cluster, tariff, amounts)?;
                cost::rate(tariff, amounts)
            }
        };
        let qos = record.get(Column::Qos).and_then(|name| cluster.qos.get_ignoring_case(name)).map(|(_, qos)| qos);
        Ok(Rate {
            currency: &tariff.currency,
            hourly: rate * cost::factor(partition, qos, amounts.get("nodes")),
            minimum_time: tariff.minimum_time.unwrap_or_default(),
            minimum_charge: tariff.minimum_charge.unwrap_or_default(),
        })
    }
}

/// A GPU whose type is unknown must not pass as free where the type sets the price.
fn check_gpus(cluster: &Cluster, tariff: &Tariff, amounts: &Amounts) -> Result<(), String> {
    let known = cluster.gpu_types();
    let typed = amounts.gpu_types().filter(|(kind, _)| known.contains(kind)).map(|(_, count)| count);
    if typed.fold(0, u64::saturating_add) >= amounts.get("gpus")
        || tariff.terms().all(|term| !term.resource.starts_with("gpu:"))
    {
        return Ok(());
    }
    Err(match amounts.gpu_types().find(|(kind, _)| !known.contains(kind)) {
        Some((kind, _)) => format!("GPU type `{kind}` has no published rate"),
        None => "the type of GPU is not recorded".into(),
    })
}

/// Reads `billing=96,cpu=24,gres/gpu:a100=2,gres/gpu=2,mem=360G,node=1` into the names that tariffs use.
fn amounts(tres: &str) -> Result<Amounts, Problem> {
    let mut amounts = Amounts::default();
    for entry in tres.split(',') {
        let wrong = || Problem::new(format!("`{entry}` is not a resource and its amount, such as cpu=24"));
        let (name, value) = entry.trim().split_once('=').ok_or_else(wrong)?;
        let name = match (name, name.split_once('/')) {
            ("cpu", _) => "cpus".into(),
            ("node", _) => "nodes".into(),
            ("gres/gpu", _) => "gpus".into(),
            ("mem" | "billing", _) => name.into(),
            (_, Some(("gres", name))) => name.into(),
            (_, Some(("license", name))) => format!("license:{name}"),
            _ => continue,
        };
        let amount = if name == "mem" { value.parse().ok().map(Memory::mib) } else { count(value) };
        amounts.add(&name, amount.ok_or_else(wrong)?);
    }
    let typed = amounts.gpu_types().map(|(_, count)| count).fold(0, u64::saturating_add);
    Ok(if typed > amounts.get("gpus") { amounts.with("gpus", typed) } else { amounts })
}

/// Slurm may shorten a count with a binary suffix: `2K`.
fn count(text: &str) -> Option<u64> {
    let Some(power) = "KMGT".find(text.chars().last()?) else { return digits(text) };
    Some((text[..text.len() - 1].parse::<Exact>().ok()? * (1024 << (10 * power)).into()).ceil())
}
