//! Takes a request through Slurm's checks in order.

use super::demand::Demand;
use super::findings::Findings;
use super::placement::Span;
use super::queue::{self, Entry, Queue};
use super::rules::{Cap, Rules};
use super::sizing::{self, Sizing};
use super::{
    Allocation, Answer, Cost, Pricing, Range, Reason, Request, Usage, Verdict, advice, caps, submission, time,
};
use crate::cost::{self, Resource};
use crate::model::{Cluster, EnforcePartitionLimits, Limit, Partition, Scope};
use crate::units::{Duration, Exact};

/// What Slurm does with a job on an idle cluster, and what it costs if it runs to its time limit.
pub fn judge(cluster: &Cluster, request: &Request) -> Answer {
    judge_used(cluster, request, None)
}

/// As [`judge`], with the cost for the time that the job really takes.
pub fn judge_used(cluster: &Cluster, request: &Request, used: Option<Duration>) -> Answer {
    Judge::new(cluster, used).judge(request)
}

/// Judges one job in many queues. The requests may differ only in partition, QoS and account,
/// because the placement is kept from one to the next.
pub(crate) struct Judge<'a> {
    cluster: &'a Cluster,
    used: Option<Duration>,
    sized: Vec<(&'a str, Span, Sizing)>,
}

impl<'a> Judge<'a> {
    pub fn new(cluster: &'a Cluster, used: Option<Duration>) -> Self {
        Self { cluster, used, sized: Vec::new() }
    }

    pub fn judge(&mut self, request: &Request) -> Answer {
        let mut findings = Findings::default();
        submission::check(self.cluster, request, &mut findings);
        let partitions = self.partitions(request, &mut findings);
        if let [(name, entry)] = partitions[..] {
            return self.in_partition(name, entry, request, findings).0;
        }
        // With EnforcePartLimits=ALL every partition's limits must be met; the hardware of one is enough.
        let every = matches!(self.cluster.scheduler.enforce_partition_limits, None | Some(EnforcePartitionLimits::All));
        let judged = partitions.iter().map(|(name, entry)| {
            let (answer, breaks_limits) = self.in_partition(name, *entry, request, findings.clone());
            ((!(every && breaks_limits), answer.verdict, u32::MAX - entry.1.priority_tier), answer)
        });
        judged.min_by_key(|(rank, _)| *rank).map_or_else(|| Answer::of(findings, request), |(_, answer)| answer)
    }

    /// Each partition named, or the default, as typed and as the data has it.
    fn partitions<'r>(&self, request: &'r Request, findings: &mut Findings) -> Vec<(&'r str, Entry<'a, Partition>)>
    where
        'a: 'r,
    {
        let cluster = self.cluster;
        let unnamed = cluster.partitions.iter().find(|(_, partition)| partition.unnamed);
        let mut found = Vec::new();
        for name in &request.partitions {
            if let Some(entry) = cluster.partition(name) {
                found.push((name.as_str(), entry));
            } else if let Some(entry) = unnamed {
                findings.skip(format!("--partition={name}: the partition's name is not published"));
                found.push((name.as_str(), entry));
            } else {
                let unknown = queue::unknown("unknown-partition", "partition", name, &cluster.partitions.names());
                findings.reject(unknown.about("partition"));
            }
        }
        if !request.partitions.is_empty() {
            return found;
        }
        let Some(entry) = cluster.implied_partition().and_then(|name| cluster.partition(name)) else {
            let (verdict, message) = match cluster.complete {
                true => (Verdict::Rejected, "There is no default partition: give --partition."),
                false => (Verdict::Depends, "The default partition is not published: give --partition."),
            };
            findings.add(verdict, Reason::new("partition-unknown", message).about("partition"));
            return found;
        };
        if cluster.partitions.len() > 1 {
            let message = format!("With no --partition, the job goes to {}.", entry.0);
            findings.warn(Reason::new("default-partition", message).about("partition"));
        }
        vec![(entry.0, entry)]
    }

    /// The answer in one partition, and whether sbatch refuses the job there for more than its hardware.
    fn in_partition(
        &mut self,
        name: &str,
        entry: Entry<'a, Partition>,
        request: &Request,
        mut findings: Findings,
    ) -> (Answer, bool) {
        let (cluster, partition) = (self.cluster, entry.1);
        let mut required = partition.required.clone();
        required.retain(|option| !cluster.scheduler.required.contains(option));
        submission::require(cluster, &required, request, &mut findings);
        let queue = Queue::enter(cluster, entry, request, &mut findings);
        let rules = Rules::new(&queue);
        let caps = caps::applicable(&queue, &rules);
        let demand = Demand::new(cluster, partition, request, &mut findings);
        let used = self.used;
        let sizing = self.sizing(&queue, &demand, sizing::span(&demand, &caps));
        let nodes = sizing.likely.get("nodes");

        let minutes = time::settle(&queue, &rules, &caps, request, &sizing.asked, nodes, &mut findings);
        caps::check_request(&caps, &sizing.asked, minutes, request.nodes.is_some(), &mut findings);
        caps::check_job_counts(&rules, request.array, &mut findings);
        let breaks_limits = findings.verdict == Verdict::Rejected;
        findings.absorb(&sizing.findings);
        let checked = if sizing.checked.is_empty() { std::slice::from_ref(&sizing.asked) } else { &sizing.checked };
        caps::check_allocations(&queue, &caps, checked, minutes, &mut findings);
        note_undecided(&rules, &caps, sizing, &mut findings);
        let preemptible = advice::preemption(&queue, minutes, &mut findings);
        advice::restrictions(&queue, &mut findings);
        if let Some((used, limit)) = used.zip(minutes.value()).filter(|(used, limit)| used.minutes() > *limit) {
            let message =
                format!("The job would be stopped at its limit of {}, before {used}.", Duration::from_minutes(limit));
            findings.warn(Reason::new("used-over-limit", message).about("time"));
        }

        let fits = findings.verdict == Verdict::Fits;
        let mut answer = Answer {
            partition: (!partition.unnamed).then(|| name.into()),
            qos: queue.qos.filter(|(_, qos)| !qos.unnamed).map(|(name, _)| name.into()),
            account: queue.account.map(|(name, _)| name).or(queue::account_name(cluster, request)).map(Into::into),
            allocation: Some(Allocation {
                nodes,
                cpus: sizing.likely.get("cpus"),
                mem_mib: sizing.likely.known("mem"),
                gpus: sizing.likely.get("gpus"),
                gpu_types: sizing.likely.gpu_types().collect(),
                time_limit_min: minutes,
            }),
            preemptible,
            at_once: fits.then(|| advice::at_once(&rules, &caps, &checked[0], request.array)).flatten(),
            ..Answer::of(findings, request)
        };
        add_charges(&mut answer, &queue, sizing, minutes.value().map(Duration::from_minutes), used);
        (answer, breaks_limits)
    }

    fn sizing(&mut self, queue: &Queue<'a>, demand: &Demand, span: Span) -> &Sizing {
        let name = queue.partition.0;
        let index =
            self.sized.iter().rposition(|(known, within, _)| *known == name && *within == span).unwrap_or_else(|| {
                self.sized.push((name, span, Sizing::new(queue, demand, span)));
                self.sized.len() - 1
            });
        &self.sized[index].2
    }
}

/// Says what the data leaves open.
fn note_undecided(rules: &Rules, caps: &[Cap], sizing: &Sizing, findings: &mut Findings) {
    let publishes = |scope| rules.holders().any(|holder| holder.limits.caps(scope).is_published());
    if !publishes(Scope::PerJob) && !publishes(Scope::PerUser) {
        findings.skip("limits on a job's size are not published");
    }
    let open = caps.iter().find(|cap| cap.scope != Scope::Minimum && sizing.unknown.contains(&cap.resource));
    if let Some(cap) = open.filter(|_| findings.verdict == Verdict::Fits) {
        let (holder, resource) = (cap.holder.label(), Resource(cap.resource));
        let message = format!(
            "{holder} allows {}, and the job takes all that a node has, which is not published.",
            resource.amount(cap.bound)
        );
        findings.add(Verdict::Depends, Reason::new("node-size-unknown", message).about(resource.option()));
    }
}

fn add_charges(answer: &mut Answer, queue: &Queue, sizing: &Sizing, limit: Option<Duration>, used: Option<Duration>) {
    let jobs = Exact::from(answer.array_tasks);
    answer.usage = used.or(limit).map(|time| {
        let hours = |resource| Exact::from(sizing.likely.get(resource)) * time.hours() * jobs;
        Usage { core_hours: hours("cpus"), gpu_hours: hours("gpus") }
    });
    let Some((tariff, rate)) = queue.cluster.tariff_of(queue.partition.1).zip(sizing.rate) else { return };
    let factor = cost::factor(queue.partition.1, queue.qos.map(|(_, qos)| qos), sizing.likely.get("nodes"));
    let cost_for = |time| {
        let charge = |rate| cost::charge(tariff, rate, time, factor) * jobs;
        let Range { min, max } = rate;
        let least = charge(min);
        Cost { min: least, max: if min == max { least } else { charge(max) }, unit: tariff.currency.clone() }
    };
    answer.rate = Some(rate);
    answer.requested_cost = limit.or(tariff.is_free().then(Duration::default)).map(cost_for);
    answer.cost = used.map(cost_for).or_else(|| answer.requested_cost.clone());
    answer.pricing = sizing.pricing.clone().map(|pricing| Pricing { factor, ..pricing });
}

impl Answer {
    /// The answer to a job that sbatch cannot read.
    pub fn refused(reasons: Vec<Reason>) -> Self {
        Self::of(Findings { verdict: Verdict::Rejected, reasons, ..Findings::default() }, &Request::default())
    }

    fn of(findings: Findings, request: &Request) -> Self {
        Self {
            verdict: findings.verdict,
            reasons: findings.reasons,
            warnings: findings.warnings,
            unchecked: findings.unchecked,
            partition: None,
            qos: None,
            account: None,
            allocation: None,
            rate: None,
            cost: None,
            requested_cost: None,
            pricing: None,
            usage: None,
            array_tasks: request.array.map_or(1, |array| array.tasks),
            preemptible: false,
            at_once: None,
        }
    }

    pub fn time_limit(&self) -> Limit<Duration> {
        self.allocation
            .as_ref()
            .map_or(Limit::NotPublished, |allocation| allocation.time_limit_min.map(Duration::from_minutes))
    }
}
