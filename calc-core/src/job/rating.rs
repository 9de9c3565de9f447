//! A job's hourly rate, under the tariff of its QoS, or else of its nodes, or else of its partition.

use super::queue::Queue;
use super::{Pricing, Range, Unpriced};
use crate::cost::{self, Amounts};
use crate::model::{Cluster, Tariff};
use crate::units::Exact;

pub(super) struct Rating {
    /// The key of the tariff on the most likely nodes, which gives the currency and the minimums.
    pub tariff: Option<String>,
    pub rate: Result<Range, Unpriced>,
    /// The rate of what the job is known to get, where it gets more.
    pub least_rate: Option<Exact>,
    pub pricing: Option<Pricing>,
}

/// Part of an allocation, with the key of its tariff.
type Part<'a> = (&'a str, &'a Tariff, Amounts);

impl Rating {
    /// `priced` are the allocations that the job may get, the most likely first; what it asks for unless `is_placed`.
    pub fn new(
        queue: &Queue,
        asked: &Amounts,
        priced: &[Amounts],
        is_placed: bool,
        is_unknown: &dyn Fn(&str) -> bool,
    ) -> Self {
        let unpriced = |tariff, why| Self { tariff, rate: Err(why), least_rate: None, pricing: None };
        let of_partition = queue.cluster.extras.partitions.get(queue.partition.0);
        let is_by_nodes = queue.qos_tariff().is_none() && of_partition.is_some_and(|own| !own.node_tariffs.is_empty());
        let all: Option<Vec<Vec<Part>>> = priced.iter().map(|amounts| parts(queue, amounts, is_by_nodes)).collect();
        let all = all.unwrap_or_default();
        let Some((key, main, _)) = all.first().and_then(|likely| likely.first()) else {
            return unpriced(None, if is_by_nodes { Unpriced::DependsOnNodes } else { Unpriced::NoTariff });
        };
        let (tariff, each) = (Some(String::from(*key)), || all.iter().flatten());
        if (is_by_nodes && !is_placed) || each().any(|(_, other, _)| other.currency != main.currency) {
            return unpriced(None, Unpriced::DependsOnNodes);
        }
        if !each().all(|(_, tariff, amounts)| covers_gpus(queue.cluster, tariff, asked, amounts)) {
            return unpriced(tariff, Unpriced::GpuTypeUnknown);
        }
        let rates =
            all.iter().map(|parts| parts.iter().map(|(_, tariff, amounts)| cost::rate(tariff, amounts)).sum::<Exact>());
        let (min, max) = (rates.clone().min().unwrap_or_default(), rates.max().unwrap_or_default());
        if each().any(|(_, tariff, _)| tariff.terms().any(|term| is_unknown(&term.resource))) {
            return Self { least_rate: Some(min), ..unpriced(tariff, Unpriced::NodeSizeUnknown) };
        }
        let pricing = all[0].iter().map(|(_, tariff, amounts)| cost::breakdown(tariff, amounts)).reduce(joined);
        Self { tariff, rate: Ok(Range { min, max }), least_rate: None, pricing }
    }
}

/// `None` if some of the nodes have no tariff.
fn parts<'a>(queue: &Queue<'a>, amounts: &'a Amounts, is_by_nodes: bool) -> Option<Vec<Part<'a>>> {
    let general = queue.qos_tariff().or(queue.partition.1.tariff.as_deref());
    let shares = if is_by_nodes { amounts.by_tariff() } else { vec![(None, amounts.clone())] };
    let with_tariff = |(own, share): (Option<&'a str>, Amounts)| {
        let key = own.or(general)?;
        Some((key, queue.cluster.tariffs.get(key)?, share))
    };
    shares.into_iter().map(with_tariff).collect()
}

fn covers_gpus(cluster: &Cluster, tariff: &Tariff, asked: &Amounts, amounts: &Amounts) -> bool {
    let charges_types = tariff.terms().any(|term| term.resource.starts_with("gpu:"));
    let typed = || amounts.gpu_types().filter(|(kind, _)| cluster.has_gpu_type(kind)).map(|(_, count)| count);
    asked.gpu_types().all(|(kind, _)| cluster.has_gpu_type(kind) || cluster.gpu_types().is_empty())
        && (!charges_types || cluster.complete || typed().fold(0, u64::saturating_add) == amounts.get("gpus"))
}

/// The rates of two kinds of node add up.
fn joined(mut one: Pricing, other: Pricing) -> Pricing {
    one.terms.extend(other.terms);
    one.terms.retain(|term| term.sets_price);
    one.terms.iter_mut().for_each(|term| term.added = true);
    Pricing { free_cpus: None, free_mem_mib: None, ..one }
}
