//! The engine's answer before it is put into words.

use std::cmp::Reverse;

use super::answer::{Allocation, Cost, Range, Usage, Verdict};
use super::cause::{Cause, Caution, Concurrency, Gap, Unpriced};
use super::findings::Findings;
use crate::cost::{Amounts, Pricing};
use crate::model::{Limit, Preemption, PreemptionOutcome};
use crate::units::Duration;

/// What Slurm does with a job, and what the job costs. Fields that [`super::Answer`] has too mean the same.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Judgement {
    pub verdict: Verdict,
    pub reasons: Vec<Cause>,
    pub warnings: Vec<Caution>,
    pub unchecked: Vec<Gap>,
    pub partition: Option<String>,
    pub qos: Option<String>,
    pub account: Option<String>,
    pub allocation: Option<Allocation>,
    /// True if the job takes whole nodes of unknown size, so that `allocation` and `usage` are lower bounds.
    pub gets_more: bool,
    pub has_whole_nodes: bool,
    /// The most of each resource that any placement gives the job. What is not known is left out.
    pub largest: Option<Amounts>,
    /// The key of the tariff on the most likely nodes.
    pub tariff: Option<String>,
    /// A shorter job is charged for this long.
    pub minimum_time: Option<Duration>,
    pub rate: Option<Range>,
    pub cost: Option<Cost>,
    /// Why there is no `cost`.
    pub unpriced: Option<Unpriced>,
    /// What the job's own request would cost, where it gets more.
    pub least_cost: Option<Cost>,
    pub requested_cost: Option<Cost>,
    pub pricing: Option<Pricing>,
    pub usage: Option<Usage>,
    /// The run time that `cost` and `usage` are for, if it is not the time limit.
    pub used: Option<Duration>,
    pub array_tasks: u64,
    pub exposure: Exposure,
    /// How many such jobs run at once, and what bounds that.
    pub concurrency: Option<(u64, Concurrency)>,
}

impl Judgement {
    /// For a job that sbatch cannot read.
    pub fn unread() -> Self {
        let findings = Findings { verdict: Verdict::Rejected, ..Findings::default() };
        Self { unpriced: Some(Unpriced::Unread), ..Self::of(findings, 1) }
    }

    /// For a job that does not get as far as a queue.
    pub(crate) fn stopped(cause: Cause, request: &super::Request) -> Self {
        let findings = Findings { verdict: Verdict::Rejected, reasons: vec![cause], ..Findings::default() };
        Self::of(findings, request.array.map_or(1, |array| array.tasks))
    }

    pub(super) fn of(findings: Findings, array_tasks: u64) -> Self {
        Self {
            verdict: findings.verdict,
            reasons: findings.reasons,
            warnings: findings.warnings,
            unchecked: findings.unchecked,
            partition: None,
            qos: None,
            account: None,
            allocation: None,
            gets_more: false,
            has_whole_nodes: false,
            largest: None,
            tariff: None,
            minimum_time: None,
            rate: None,
            cost: None,
            unpriced: Some(Unpriced::NoQueue),
            least_cost: None,
            requested_cost: None,
            pricing: None,
            usage: None,
            used: None,
            array_tasks,
            exposure: Exposure::default(),
            concurrency: None,
        }
    }

    /// Takes back every figure, for a job whose size is not known after all.
    pub fn withhold_price(&mut self, why: Unpriced) {
        self.largest = None;
        (self.rate, self.usage, self.pricing, self.concurrency) = (None, None, None, None);
        (self.cost, self.least_cost, self.requested_cost, self.unpriced) = (None, None, None, Some(why));
    }

    /// What the centre's own rules did to the job, in order.
    pub fn actions(&self) -> impl Iterator<Item = &super::Action> {
        self.warnings.iter().filter_map(|warning| match warning {
            Caution::Rule(action) => Some(&**action),
            _ => None,
        })
    }

    /// What a rule takes from the job, which Slurm then judges as it is left.
    pub fn cut(&self) -> Option<super::Cut> {
        self.warnings.iter().find_map(|warning| if let Caution::Cut(cut) = warning { Some(*cut) } else { None })
    }

    /// True if the job starts, and no rule has cut it.
    pub fn is_granted(&self) -> bool {
        self.verdict == Verdict::Fits && self.cut().is_none()
    }

    pub fn time_limit(&self) -> Limit<Duration> {
        self.allocation.as_ref().map_or(Limit::NotPublished, Allocation::time_limit)
    }

    /// True if no rule is broken, and everything that the job names is known to exist.
    pub fn is_confirmed(&self) -> bool {
        self.verdict == Verdict::Fits && !self.unchecked.iter().any(Gap::may_not_exist)
    }
}

/// How much a job has to fear from preemption. Lower is safer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exposure {
    /// The time for which the job is safe, if it is not safe throughout.
    safe_for: Option<Reverse<Duration>>,
    /// Suspension loses no work, requeueing the work so far, and cancelling the job.
    harm: u8,
    ways: usize,
}

impl Exposure {
    pub fn is_preemptible(self) -> bool {
        self.safe_for.is_some()
    }

    pub(super) fn with(self, rule: &Preemption) -> Self {
        let harm = match rule.outcome {
            Some(PreemptionOutcome::Suspend) => 0,
            Some(PreemptionOutcome::Requeue) => 1,
            Some(PreemptionOutcome::Cancel) | None => 2,
        };
        let safe_for = Some(Reverse(rule.after.unwrap_or_default()));
        Self { safe_for: self.safe_for.max(safe_for), harm: self.harm.max(harm), ways: self.ways + 1 }
    }
}
