//! Takes a request through Slurm's checks in order.

use std::borrow::Cow;

use super::demand::Demand;
use super::findings::Findings;
use super::partition_list::{self, Listed, Outcome};
use super::placement::Span;
use super::queue::{self, Queue};
use super::rules::{Cap, Rules};
use super::sizing::{self, Sizing};
use super::{Allocation, Answer, Reason, Request, Verdict, advice, caps, charges, gpu_options, submission, time};
use crate::cost::Resource;
use crate::model::{Cluster, Limit, PartitionState, Scope};
use crate::units::Duration;

/// What Slurm does with a job on an idle cluster, and what it costs if it runs to its time limit.
pub fn judge(cluster: &Cluster, request: &Request) -> Answer {
    judge_used(cluster, request, None)
}

/// As [`judge`], with the cost for the time that the job really takes.
pub fn judge_used(cluster: &Cluster, request: &Request, used: Option<Duration>) -> Answer {
    Judge { used, ..Judge::new(cluster, None) }.judge(request)
}

/// Judges one job in many queues. The requests may differ only in partition, QoS and account,
/// because the placement is kept from one to the next.
pub(crate) struct Judge<'a> {
    cluster: &'a Cluster,
    role: Option<&'a str>,
    used: Option<Duration>,
    /// Leaves out what does not bear on a queue's rank: warnings, usage, the terms of the price and most wording.
    pub is_terse: bool,
    sized: Vec<(&'a str, Span, Sizing)>,
}

impl<'a> Judge<'a> {
    pub fn new(cluster: &'a Cluster, role: Option<&'a str>) -> Self {
        Self { cluster, role, used: None, is_terse: false, sized: Vec::new() }
    }

    pub fn judge(&mut self, request: &Request) -> Answer {
        let (cluster, mut findings) = (self.cluster, Findings { is_terse: self.is_terse, ..Findings::default() });
        let request = &*gpu_options::settle(request, &mut findings);
        submission::check(cluster, request, &mut findings);
        let partitions = partition_list::find(cluster, request, &mut findings);
        // The first partition's default holds wherever the job runs.
        let default_time = partitions.first().and_then(|(_, (_, first))| first.defaults.time);
        let mut current = Cow::Borrowed(request);
        let outcomes = partitions.iter().map(|listed @ (_, (_, partition))| {
            let outcome = self.in_partition(*listed, &current, default_time, findings.clone());
            // A job that has tried a partition of whole nodes takes whole nodes in the next too.
            if partition.exclusive && outcome.reaches_nodes && partitions.len() > 1 {
                current.to_mut().exclusive = true;
            }
            outcome
        });
        partition_list::decide(cluster, outcomes).unwrap_or_else(|| Answer::of(findings, request))
    }

    fn in_partition(
        &mut self,
        (name, entry): Listed<'_, 'a>,
        request: &Request,
        default_time: Option<Duration>,
        mut findings: Findings,
    ) -> Outcome {
        let (cluster, partition) = (self.cluster, entry.1);
        let mut required = partition.required.clone();
        required.retain(|option| !cluster.scheduler.required.contains(option));
        submission::require(cluster, &required, request, &mut findings);
        let queue = Queue::enter(cluster, entry, request, &mut findings);
        let rules = Rules::new(&queue);
        let caps = caps::applicable(&queue, &rules);
        let demand = Demand::new(cluster, partition, request, &mut findings);
        let (role, used, is_terse) = (self.role, self.used, self.is_terse);
        let sizing = self.sizing(&queue, &demand, sizing::span(&queue, &demand, &caps));
        let nodes = sizing.likely.get("nodes");

        let chosen = time::choose(&queue, &rules, &caps, request, default_time, sizing, &mut findings);
        let minutes = time::check(&queue, &rules, request, chosen.minutes, nodes, &mut findings);
        caps::check_request(
            &caps,
            &sizing.asked,
            minutes,
            demand.max_nodes.map(|most| (demand.min_nodes, most)),
            &mut findings,
        );
        caps::check_job_counts(&rules, request.array, &mut findings);
        findings.absorb(&sizing.of_request, Verdict::Rejected);
        let refused_by_accounting = rules.refuse_for(&findings);
        let refused_by_partition = findings.verdict == Verdict::Rejected;
        let reaches_nodes = !is_held(&queue, &findings);
        let worst = if reaches_nodes { worst_from_nodes(&caps, sizing) } else { Verdict::NeverStarts };
        findings.absorb(&sizing.of_nodes, worst);
        let checked = if sizing.checked.is_empty() { std::slice::from_ref(&sizing.asked) } else { &sizing.checked };
        let budgeted = if chosen.is_open_ended { Limit::Unlimited } else { minutes };
        caps::check_allocations(&queue, &caps, checked, budgeted, &mut findings);
        note_undecided(&rules, &caps, sizing, &mut findings);
        let preemptible = advice::preemption(&queue, minutes, &mut findings);
        advice::restrictions(&queue, role, &mut findings);
        if let Some((used, limit)) = used.zip(minutes.value()).filter(|(used, limit)| used.minutes() > *limit) {
            let message =
                format!("The job would be stopped at its limit of {}, before {used}.", Duration::from_minutes(limit));
            findings.warn(Reason::new("used-over-limit", message).about("time"));
        }

        let shows_at_once = findings.verdict == Verdict::Fits && !is_terse;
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
            at_once: shows_at_once.then(|| advice::at_once(&rules, &caps, &checked[0], request.array)).flatten(),
            ..Answer::of(findings, request)
        };
        charges::add(&mut answer, &queue, sizing, minutes.value().map(Duration::from_minutes), used, is_terse);
        Outcome {
            answer,
            priority_tier: partition.priority_tier,
            refused_by_partition,
            refused_by_accounting,
            reaches_nodes,
        }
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

/// sbatch does not look at nodes for a job that is already refused or bound to wait, unless its partition is down.
fn is_held(queue: &Queue, findings: &Findings) -> bool {
    let over_time = findings.reasons.iter().any(|reason| reason.code == "over-time-limit");
    (findings.verdict >= Verdict::NeverStarts || over_time) && queue.partition.1.state == PartitionState::Up
}

/// sbatch refuses a job that no nodes can hold, but lets one wait that names more nodes than its QoS allows.
fn worst_from_nodes(caps: &[Cap], sizing: &Sizing) -> Verdict {
    let too_many_nodes = sizing::node_ceiling(caps) < sizing.asked.get("nodes");
    let fails_on_one_node = |reason: &Reason| {
        reason.option == Some("constraint") || (reason.code == "node-too-small" && sizing.is_plainly_too_large)
    };
    if too_many_nodes && !sizing.of_nodes.reasons.iter().any(fails_on_one_node) {
        Verdict::NeverStarts
    } else {
        Verdict::Rejected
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
