//! From job types and storage to a need.

use serde::Serialize;

use super::super::{Resource, Sheet};
use crate::job::{self, Request, Shape, Verdict};
use crate::model::{Cluster, Named};
use crate::text::grouped;
use crate::units::{Duration, Exact, Size};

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
    pub(super) fn need(&self, cluster: &Cluster) -> Result<Need, Unpriced> {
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

fn price(cluster: &Cluster, job: &JobType, number: u64, warnings: &mut Vec<String>) -> Result<PricedJob, Unpriced> {
    let name = job.name.clone().unwrap_or_else(|| format!("Job type {number}"));
    let time = job.shape.time.filter(|time| *time > Duration::default());
    let time = time.ok_or_else(|| Unpriced(format!("{name} has no run time.")))?;
    let mut request = Request { partitions: job.partition.iter().cloned().collect(), ..job.shape.clone().into() };
    if let Some(best) = crate::fit::best_usable(cluster, &request, None, &crate::fit::queues(cluster)) {
        request = best.request;
    }
    let answer = job::judge_used(cluster, &job::complete(cluster, &request), Some(time));
    let reasons: Vec<&str> = answer.reasons.iter().map(|reason| reason.message.as_str()).collect();
    let Some(cost) = &answer.cost else {
        let cause = if reasons.is_empty() { "No charge is published for it.".into() } else { reasons.join(" ") };
        return Err(Unpriced(format!("{name} cannot be priced. {cause}")));
    };
    if answer.verdict > Verdict::Depends {
        warnings.push(format!("{name} would not run. {}", reasons.join(" ")));
    }
    if cost.min != cost.max {
        warnings.push(format!("{name} costs {cost} a job, depending on where it runs. The plan takes the most."));
    }
    Ok(PricedJob {
        name,
        partition: answer.partition.clone(),
        allocation: answer.allocation.as_ref().map(ToString::to_string).unwrap_or_default(),
        count: job.count,
        each: cost.max,
        total: cost.max * job.count.into(),
        unit: cost.unit.clone(),
        slot: job.slot,
    })
}

pub(super) fn sheet(cluster: &Cluster, jobs: &[PricedJob]) -> Option<Sheet> {
    let row = |job: &PricedJob| {
        let place = job.partition.as_ref().map(|partition| format!(", in {partition}")).unwrap_or_default();
        let (each, total) = (format!("{} {}", job.each, job.unit), cluster.funding.quote(job.total, &job.unit));
        vec![job.name.clone(), grouped(job.count), each, total, format!("{}{place}", job.allocation)]
    };
    let columns = ["Job type", ">Jobs", ">Each", ">Total", "One job"];
    (!jobs.is_empty()).then(|| Sheet::new("Jobs", &columns, jobs.iter().map(row)))
}
