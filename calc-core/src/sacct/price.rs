//! The price of a recorded job.

use std::collections::HashMap;

use super::{Column, Fault, Record, amounts};
use crate::cost::{self, Amounts};
use crate::model::{Cluster, Extras, Partition, QosExtras, Tariff, distinct};
use crate::units::{Duration, Exact};

#[derive(Clone, Copy)]
pub(crate) struct Rate<'a> {
    pub tariff: &'a Tariff,
    /// Before `factor`.
    hourly: Exact,
    factor: Exact,
    minimum_time: Option<Duration>,
    /// Of a core of the partition's nodes.
    threads: u64,
}

impl Rate<'_> {
    pub fn charge(&self, elapsed: Duration) -> Exact {
        cost::charge_from(self.minimum_time, self.tariff, self.hourly, elapsed, self.factor)
    }

    /// What the tariff asks for other amounts in the same queue.
    pub fn for_amounts(self, amounts: &Amounts) -> Self {
        Self { hourly: cost::rate(self.tariff, &amounts.clone().with_cores(self.threads)), ..self }
    }

    fn is_like(&self, other: &Self) -> bool {
        let terms = |it: &Self| (it.hourly * it.factor, it.minimum_time, it.tariff.minimum_charge);
        self.tariff.currency == other.tariff.currency && terms(self) == terms(other)
    }
}

/// A rate, or why there is none.
type Priced<'a> = Result<Rate<'a>, Fault<'a>>;

/// Works out each distinct allocation's rate once.
pub(crate) struct Pricer<'a> {
    cluster: &'a Cluster,
    extras: &'a Extras,
    known: HashMap<[Option<&'a str>; 3], Priced<'a>>,
}

impl<'a> Pricer<'a> {
    pub fn new(cluster: &'a Cluster, extras: &'a Extras) -> Self {
        Self { cluster, extras, known: HashMap::new() }
    }

    pub fn rate(&mut self, record: &Record<'a>) -> Priced<'a> {
        self.rate_in(record, record.get(Column::Qos))
    }

    /// As if the job had this QoS.
    pub fn rate_in(&mut self, record: &Record<'a>, qos: Option<&'a str>) -> Priced<'a> {
        let (cluster, tres, partition) = (self.cluster, record.filled(Column::Tres), record.get(Column::Partition));
        let extras = self.extras;
        let work_out = || {
            let tres = tres.ok_or(Fault::NoResources)?;
            let mut types =
                tres.split(',').filter_map(|entry| entry.trim().strip_prefix("gres/gpu:")?.split('=').next());
            Rate::of(cluster, extras, &amounts(tres)?, partition, qos).map_err(|fault| match fault {
                Fault::UntypedGpu => types.find(|kind| !cluster.has_gpu_type(kind)).map_or(fault, Fault::UnknownGpu),
                _ => fault,
            })
        };
        *self.known.entry([tres, partition, qos]).or_insert_with(work_out)
    }
}

impl<'a> Rate<'a> {
    pub fn of(
        cluster: &'a Cluster,
        extras: &Extras,
        amounts: &Amounts,
        name: Option<&'a str>,
        qos: Option<&str>,
    ) -> Priced<'a> {
        if qos.is_none() && Self::depends_on_qos(cluster, extras) {
            return Err(Fault::PriceNeeds(Column::Qos));
        }
        let price = |partition| in_partition(cluster, extras, partition, qos, amounts);
        if let Some(partition) = name.and_then(|name| cluster.partition(name)) {
            return price(partition);
        }
        // Without a known partition, the price must be the same wherever the job can have run.
        let billed = amounts.get("billing") > 0;
        let can_have_run = |(_, partition): &(&str, &Partition)| {
            let lacks_gpus =
                amounts.get("gpus") > 0 && cluster.gpus_of(partition).is_some_and(|types| types.is_empty());
            let is_free = cluster.tariff_of(partition).is_none_or(Tariff::is_free);
            partition.takes_jobs() && !lacks_gpus && !(billed && is_free)
        };
        let rates: Vec<Priced> = cluster.partitions.iter().filter(can_have_run).map(price).collect();
        let agree = |pair: &[Priced]| match pair {
            [Ok(one), Ok(other)] => one.is_like(other),
            _ => pair[0].err() == pair[1].err(),
        };
        let unknown = name.map_or(Fault::PriceNeeds(Column::Partition), Fault::UnknownPartition);
        rates.first().copied().filter(|_| rates.windows(2).all(agree)).unwrap_or(Err(unknown))
    }

    pub fn depends_on_qos(cluster: &Cluster, extras: &Extras) -> bool {
        extras.qos.values().any(QosExtras::changes_price)
            || cluster
                .qos
                .values()
                .any(|qos| qos.factor.is_some_and(|it| it != Exact::ONE) || !qos.factor_by_size.is_empty())
    }
}

fn in_partition<'a>(
    cluster: &'a Cluster,
    extras: &Extras,
    (key, partition): (&str, &Partition),
    qos: Option<&str>,
    amounts: &Amounts,
) -> Priced<'a> {
    let own = qos.and_then(|name| extras.qos.get_ignoring_case(name)).map(|(_, own)| own);
    let of_qos = own.and_then(|own| cluster.tariffs.get(own.tariff.as_deref()?));
    if of_qos.is_none() && extras.partitions.get(key).is_some_and(|own| !own.node_tariffs.is_empty()) {
        return Err(Fault::DependsOnNodes);
    }
    let tariff = of_qos.or(cluster.tariff_of(partition)).ok_or(Fault::NoTariff)?;
    let threads = distinct(cluster.nodes_of(partition).map(|(_, group)| group.threads_per_core.unwrap_or(1)));
    let counts_cores = tariff.terms().any(|term| term.resource == "cores");
    if counts_cores && threads.len() > 1 {
        return Err(Fault::DependsOnNodes);
    }
    let threads = threads.first().map_or(1, |threads| u64::from(*threads));
    // Slurm's `billing` knows neither cores nor a QoS's tariff.
    let is_slurms = tariff.truncate && of_qos.is_none() && !counts_cores;
    let trusted = (is_slurms || (cluster.funding.recorded_billing && of_qos.is_none())) && !tariff.is_free();
    let hourly = match amounts.known("billing").filter(|_| trusted) {
        Some(billing) => billing.into(),
        None => {
            check_gpus(cluster, tariff, amounts)?;
            cost::rate(tariff, &amounts.clone().with_cores(threads))
        }
    };
    let minimum_time = own.and_then(|own| own.minimum_time).or(tariff.minimum_time);
    let qos = qos.and_then(|name| cluster.qos.get_ignoring_case(name)).map(|(_, qos)| qos);
    Ok(Rate { tariff, hourly, factor: cost::factor(partition, qos, amounts.get("nodes")), minimum_time, threads })
}

/// A GPU whose type is unknown must not pass as free where the type sets the price.
fn check_gpus(cluster: &Cluster, tariff: &Tariff, amounts: &Amounts) -> Result<(), Fault<'static>> {
    let known = cluster.gpu_types();
    let typed = amounts.gpu_types().filter(|(kind, _)| known.contains(kind)).map(|(_, count)| count);
    let is_known = typed.fold(0, u64::saturating_add) >= amounts.get("gpus");
    if is_known || tariff.terms().all(|term| !term.resource.starts_with("gpu:")) {
        Ok(())
    } else {
        Err(Fault::UntypedGpu)
    }
}
