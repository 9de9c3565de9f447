//! From job types and storage to a need.

use serde::Serialize;

use super::super::{Resource, Sheet};
use crate::fit;
use crate::job::{self, Allocation, Judgement, Request, Shape, Verdict};
use crate::model::{Cluster, Limit, Named, System};
use crate::text::{counted, grouped};
use crate::units::{Duration, Exact, Size, with_unit};

#[derive(Debug, Clone, Default)]
pub struct JobType {
    pub name: Option<String>,
    /// In a year, or for one student.
    pub count: u64,
    /// With none, the queue that fits best.
    pub partition: Option<String>,
    /// Its `time` is the time that a job really runs.
    pub shape: Shape,
    /// The slot of the year, from 0, in which they all run. With none, they are spread evenly.
    pub slot: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Work {
    pub jobs: Vec<JobType>,
    /// Further compute by currency, spread evenly.
    pub compute: Named<Exact>,
    /// Held all year, by key of `[storage]`.
    pub storage: Named<Size>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PricedJob {
    pub name: String,
    pub partition: Option<String>,
    /// Set if the job needs another QoS than it would get by default.
    pub qos: Option<String>,
    /// What one job is allocated, in words.
    pub allocation: String,
    pub count: u64,
    pub each: Exact,
    pub total: Exact,
    pub unit: String,
    #[serde(skip)]
    slot: Option<usize>,
}

/// A job type that has no price, so that no total would be right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unpriced(pub String);

pub(super) struct Need {
    pub jobs: Vec<PricedJob>,
    /// Further compute, and metered storage that is paid from an allocation.
    even: Vec<(String, Exact)>,
    storage: Named<Size>,
    pub metered_money: Exact,
    pub warnings: Vec<String>,
}

impl Work {
    pub(super) fn need(&self, cluster: &System) -> Result<Need, Unpriced> {
        let mut warnings = Vec::new();
        let priced = self.jobs.iter().zip(1..).map(|(job, number)| price(cluster, job, number, &mut warnings));
        let jobs = priced.collect::<Result<_, _>>()?;
        let even = self.compute.iter().map(|(currency, amount)| (currency.into(), *amount)).collect();
        let mut need = Need { jobs, even, storage: self.storage.clone(), metered_money: Exact::ZERO, warnings };
        for (key, size) in self.storage.iter() {
            let Some(charge) = cluster.storage.get(key).and_then(|tier| tier.charge.as_ref()) else { continue };
            match cluster.funding.money.as_ref() == Some(&charge.currency) {
                true => need.metered_money = need.metered_money + charge.cost(*size, 365),
                false => need.even.push((charge.currency.clone(), charge.cost(*size, 365))),
            }
        }
        Ok(need)
    }

    /// The keys of the storage tiers that a plan can include: those that are granted, sold or metered.
    pub fn storage_tiers(cluster: &Cluster) -> Vec<&str> {
        let resources = Resource::all(cluster);
        let tiers = cluster.storage.iter();
        let planned = tiers.filter(|(key, tier)| tier.charge.is_some() || resources.contains(&Resource::Storage(key)));
        planned.map(|(key, _)| key).collect()
    }
}

impl Need {
    pub fn total(&self, resource: Resource) -> Exact {
        self.in_slot(resource, 0, 1)
    }

    /// The need in one of `slots` equal parts of the year.
    pub fn in_slot(&self, resource: Resource, slot: usize, slots: usize) -> Exact {
        let Resource::Compute(currency) = resource else { return resource.among(&Named::default(), &self.storage) };
        let jobs = self.jobs.iter().map(|job| (&job.unit, job.total, job.slot));
        let parts = jobs.chain(self.even.iter().map(|(unit, amount)| (unit, *amount, None)));
        let share = |(_, amount, when): (_, Exact, Option<usize>)| match when {
            None => amount / (slots as u64).into(),
            Some(when) if when % slots == slot => amount,
            Some(_) => Exact::ZERO,
        };
        parts.filter(|(unit, ..)| *unit == currency).map(share).sum()
    }
}

fn price(cluster: &System, job: &JobType, number: u64, warnings: &mut Vec<String>) -> Result<PricedJob, Unpriced> {
    let name = job.name.clone().unwrap_or_else(|| format!("Job type {number}"));
    let time = job.shape.time.filter(|time| *time > Duration::default());
    let time = time.ok_or_else(|| Unpriced(format!("{name} has no run time.")))?;
    if let Some(kind) = job.shape.gpu_type.as_deref().filter(|_| job.shape.gpus == 0) {
        let model = gpu_name(cluster, kind);
        return Err(Unpriced(format!("{name} names the {model} and has 0 GPUs. Give it a GPU, or no type.")));
    }
    let (judgement, qos) = place(cluster, job, time);
    let answer = judgement.answer();
    let reasons: Vec<&str> = answer.reasons.iter().map(|reason| reason.message.as_str()).collect();
    let Some(cost) = &answer.cost else {
        let cause = if reasons.is_empty() { "No charge is published for it.".into() } else { reasons.join(" ") };
        return Err(Unpriced(format!("{name} cannot be priced. {cause}")));
    };
    if answer.verdict > Verdict::Depends {
        warnings.push(format!("{name} would not run. {}", reasons.join(" ")));
    }
    let is_moved = job.partition.is_some() && job.partition != judgement.partition;
    warnings.extend(judgement.actions().filter(|_| is_moved).map(|action| format!("{name}: {action}")));
    warnings.extend(judgement.cut().map(|cut| format!("{name} would not run as planned. {cut}")));
    if cost.min != cost.max {
        warnings.push(format!("{name} costs {cost} a job, depending on where it runs. The plan takes the most."));
    }
    if answer.preemptible && job.partition.is_none() {
        warnings.push(format!("{name} fits only where it can be preempted, and is priced there."));
    }
    let describe = |allocation| in_words(cluster, allocation, &job.shape);
    Ok(PricedJob {
        name,
        partition: answer.partition.clone(),
        qos,
        allocation: answer.allocation.as_ref().map(describe).unwrap_or_default(),
        count: job.count,
        each: cost.max,
        total: cost.max * job.count.into(),
        unit: cost.unit.clone(),
        slot: job.slot,
    })
}

/// The answer in the job's own partition, or else in the best. With it comes the QoS, if the job must ask for one.
fn place(cluster: &System, job: &JobType, time: Duration) -> (Judgement, Option<String>) {
    let judge = |request: &Request| job::decide(cluster, &job::complete(cluster, request), None, Some(time));
    let request = Request { partitions: job.partition.iter().cloned().collect(), ..job.shape.clone().into() };
    let plain = judge(&request);
    let mut queues = fit::queues(cluster);
    if let Some(typed) = &job.partition {
        if plain.verdict <= Verdict::Depends && plain.cut().is_none() {
            return (plain, None);
        }
        let key = cluster.partition(typed).map(|(key, _)| key);
        queues.retain(|(partition, _)| Some(*partition) == key);
    }
    let Some(best) = fit::best_of(cluster, &request, None, &queues) else { return (plain, None) };
    let answer = judge(&best.request);
    let qos = answer.qos.clone().filter(|_| answer.qos != plain.qos);
    (answer, qos)
}

fn gpu_name<'a>(cluster: &'a Cluster, kind: &'a str) -> &'a str {
    cluster.gpus.get(kind).and_then(|gpu| gpu.name.as_deref()).unwrap_or(kind)
}

/// A reviewer needs the model of GPU: "1 node, 24 CPUs, 360 GiB, 2 GPUs (A100) for 10 hours".
fn in_words(cluster: &Cluster, allocation: &Allocation, shape: &Shape) -> String {
    let mut text = Allocation { gpus: 0, time_limit_min: Limit::NotPublished, ..allocation.clone() }.to_string();
    if allocation.gpus > 0 {
        let model = shape.gpu_type.as_deref().map_or("any type", |kind| gpu_name(cluster, kind));
        text += &format!(", {} ({model})", counted(allocation.gpus, "GPU"));
    }
    text.extend(shape.time.map(|time| format!(" for {time}")));
    text
}

impl PricedJob {
    /// The allocation, and where it is priced.
    pub(super) fn detail(&self) -> String {
        let mut text = self.allocation.clone();
        text.extend(self.partition.as_ref().map(|partition| format!(", in {partition}")));
        text.extend(self.qos.as_ref().map(|qos| format!(", with QoS {qos}")));
        text
    }
}

pub(super) fn sheet(cluster: &Cluster, jobs: &[PricedJob]) -> Option<Sheet> {
    let row = |job: &PricedJob| {
        let (each, total) = (with_unit(job.each, &job.unit), cluster.funding.quote(job.total, &job.unit));
        vec![job.name.clone(), grouped(job.count), each, total, job.detail()]
    };
    let columns = ["Job type", ">Jobs", ">Each", ">Total", "One job"];
    (!jobs.is_empty()).then(|| Sheet::new("Jobs", &columns, jobs.iter().map(row)))
}
