//! Takes a request through Slurm's checks in order.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::demand::Demand;
use super::filter::{self, Submitter};
use super::findings::Findings;
use super::layout::Layout;
use super::partition_list::{self, Listed, Outcome};
use super::placement::Span;
use super::queue::{self, Queue};
use super::rules::{Cap, Rules};
use super::sizing::{self, Sizing};
use super::waiting::{self, Reach};
use super::{Allocation, Answer, Cause, Caution, Gap, Judgement, Reason, Request, Unpriced, Verdict};
use super::{advice, caps, charges, gpu_options, node_list, not_checked, releases, submission, time};
use crate::model::{Change, Cluster, Limit, Release, Scope, System};
use crate::units::Duration;

/// What Slurm does with a job on an idle cluster, and what it costs if it runs to its time limit.
pub fn judge(cluster: &Cluster, request: &Request) -> Answer {
    judge_used(cluster, request, None)
}

/// As [`judge`], with the cost for the time that the job really takes.
pub fn judge_used(cluster: &Cluster, request: &Request, used: Option<Duration>) -> Answer {
    decide(&cluster.into(), request, None, used).answer()
}

/// As [`judge_used`], before it is put into words. `role` is a key of the cluster's roles.
pub fn decide(cluster: &System, request: &Request, role: Option<&str>, used: Option<Duration>) -> Judgement {
    Judge { used, ..Judge::new(cluster, role) }.judge(request)
}

/// As [`decide`], for rules that ask which options were typed, or with which command.
pub(crate) fn decide_typed(cluster: &System, request: &Request, by: Submitter, used: Option<Duration>) -> Judgement {
    Judge { used, ..Judge::new(cluster, by.role) }.judge_from(by, request)
}

/// Judges one job in many queues. The requests may differ only in partition, QoS and account,
/// because the placement is kept from one to the next.
pub(crate) struct Judge<'a> {
    cluster: &'a System,
    role: Option<&'a str>,
    used: Option<Duration>,
    last_size: Option<Request>,
    /// Leaves out what does not bear on a queue's rank: warnings, usage and the terms of the price.
    pub is_terse: bool,
    sized: Vec<(SizingKey<'a>, Sizing)>,
}

/// The partition, the QoS's own tariff, and what else a placement depends on.
type SizingKey<'a> = (&'a str, Option<&'a str>, Release, Span);

/// One way to run a job that may name several partitions and QoS.
#[derive(Clone, Copy)]
struct Route<'r, 'a> {
    partition: Listed<'r, 'a>,
    request: &'r Request,
    layout: &'r Layout,
    release: Release,
    is_later_qos: bool,
    /// The lowest MinNodes, if there are several partitions.
    lowest_minimum: Option<u64>,
    default_time: Option<Duration>,
}

impl<'a> Judge<'a> {
    pub fn new(cluster: &'a System, role: Option<&'a str>) -> Self {
        Self { cluster, role, used: None, last_size: None, is_terse: false, sized: Vec::new() }
    }

    pub fn judge(&mut self, request: &Request) -> Judgement {
        self.judge_from(Submitter { role: self.role, ..Submitter::default() }, request)
    }

    /// The centre's own rules come first, as its submit filter does.
    fn judge_from(&mut self, submitter: Submitter, request: &Request) -> Judgement {
        let cluster = self.cluster;
        let mut judgement = if cluster.extras.rules.is_empty() {
            self.by_slurm(request)
        } else {
            filter::apply(cluster, request, submitter).judge(|request| {
                // Rules can give a job another size in each queue.
                let size = Request { partitions: Vec::new(), qos: None, account: None, ..request.clone() };
                if self.last_size.as_ref() != Some(&size) {
                    (self.sized, self.last_size) = (Vec::new(), Some(size));
                }
                self.by_slurm(request)
            })
        };
        judgement.unchecked.retain(
            |gap| !matches!(gap, Gap::SubmitFilter(name) if cluster.extras.scheduler.rules_cover.contains(name)),
        );
        judgement
    }

    fn by_slurm(&mut self, request: &Request) -> Judgement {
        *releases::judge(self.cluster.release(), request, self.is_terse, |release| self.judge_as(release, request))
    }

    fn judge_as(&mut self, release: Release, request: &Request) -> Box<Judgement> {
        let (cluster, mut findings) = (self.cluster, Findings { is_terse: self.is_terse, ..Findings::default() });
        let layout = &Layout::read(cluster, request, release, &mut findings);
        let mut settled = gpu_options::settle(request, layout, release, &mut findings);
        if let Some(features) = &layout.preferred {
            settled.to_mut().constraint = Some(features.clone());
        }
        let request = &*settled;
        submission::check(cluster, request, layout, &mut findings);
        node_list::check(cluster, layout, &mut findings);
        let mut partitions = partition_list::find(cluster, request, &mut findings);
        // The first partition's default holds wherever the job runs (`_valid_job_part`).
        let default_time = partitions.first().and_then(|(_, (_, first))| first.defaults.time);
        partitions.sort_by_key(|(_, (_, partition))| Reverse(partition.priority_tier));
        let minimums = partitions.iter().map(|(_, (_, partition))| partition.minimum.nodes.value().unwrap_or(1));
        let lowest_minimum = minimums.min().filter(|_| partitions.len() > 1);
        let qos_list = queue::qos_list(cluster, request);
        let mut current = Cow::Borrowed(request);
        let is_tiered = partitions.iter().any(|(_, (_, one))| one.priority_tier != partitions[0].1.1.priority_tier);
        let has_whole = partitions.iter().any(|(_, (_, partition))| partition.exclusive);
        // Under EnforcePartLimits=ALL, older releases try the lower tiers too before they start a job (recorded on `r222`).
        if is_tiered
            && has_whole
            && partition_list::binds_every_partition(cluster)
            && !release.has(Change::WholeNodesPerPartition)
        {
            current.to_mut().exclusive = true;
        }
        let outcomes = partitions.iter().map(|&partition| {
            let route = Route {
                partition,
                request: &current,
                layout,
                release,
                is_later_qos: false,
                lowest_minimum,
                default_time,
            };
            let mut by_qos: Vec<Outcome> = Vec::new();
            for qos in &qos_list {
                let request = &Request { qos: Some((*qos).into()), ..route.request.clone() };
                let default_time = by_qos.first().and_then(|first| first.set_time).or(default_time);
                let route = Route { request, is_later_qos: !by_qos.is_empty(), default_time, ..route };
                by_qos.push(self.on_route(route, findings.clone()));
            }
            let listed = partition_list::among_qos(by_qos, !layout.named.is_empty());
            let outcome = listed.unwrap_or_else(|| self.on_route(route, findings.clone()));
            // A job that has tried a partition of whole nodes takes whole nodes in the next too (`_resolve_shared_status`).
            let is_marked = partition.1.1.exclusive && !release.has(Change::WholeNodesPerPartition);
            if is_marked && outcome.reach == Reach::Nodes && partitions.len() > 1 {
                current.to_mut().exclusive = true;
            }
            outcome
        });
        let decided = partition_list::decide(cluster, outcomes.collect(), !layout.named.is_empty());
        let mut judgement = decided.unwrap_or_else(|| Judgement::of(findings, array_tasks(request)).into());
        if layout.hides_size {
            judgement.withhold_price(Unpriced::Unread);
        }
        judgement
    }

    fn on_route(&mut self, route: Route<'_, 'a>, mut findings: Findings) -> Outcome {
        let Route { partition: (name, entry), request, layout, release, is_later_qos, lowest_minimum, default_time } =
            route;
        let (cluster, partition) = (self.cluster, entry.1);
        let mut required = partition.required.clone();
        required.retain(|option| !cluster.scheduler.required.contains(option));
        submission::require(cluster, &required, request, &mut findings);
        let queue = Queue::enter(cluster, entry, request, release, &mut findings);
        let rules = Rules::new(&queue, is_later_qos);
        let caps = caps::applicable(&queue, &rules);
        let demand = Demand::new(cluster, partition, (request, layout, release), &mut findings);
        let (role, used, is_terse) = (self.role, self.used, self.is_terse);
        let sizing = self.sizing(&queue, &demand, sizing::span(&queue, &demand, &caps));
        let nodes = sizing.likely.get("nodes");

        let chosen = time::choose(&queue, &rules, &caps, request, default_time, sizing, &mut findings);
        let minutes = time::check(&queue, &rules, request, chosen.minutes, nodes, &mut findings);
        let raised = lowest_minimum.map(|lowest| lowest.max(demand.min_nodes));
        caps::check_request(&caps, &sizing.asked, minutes, demand.stated_nodes(cluster), raised, &mut findings);
        caps::check_job_counts(&rules, request.array.filter(|_| !is_later_qos), &mut findings);
        findings.absorb(&sizing.of_request, Verdict::Rejected);
        let refused_by_accounting = rules.refuse_for(&findings);
        let refused_by_partition = findings.verdict == Verdict::Rejected;
        let reach = waiting::reach(&queue, release, request.partitions.len() > 1, &findings);
        let worst = if reach == Reach::Nodes {
            waiting::worst_from_nodes(&caps, sizing, &findings)
        } else {
            Verdict::NeverStarts
        };
        let is_over_partition = waiting::is_over_partition(&findings) && worst == Verdict::NeverStarts;
        let reach = if is_over_partition { reach.min(Reach::Access) } else { reach };
        findings.absorb(&sizing.of_nodes, worst);
        let checked = if sizing.checked.is_empty() { std::slice::from_ref(&sizing.asked) } else { &sizing.checked };
        let budgeted = if chosen.is_open_ended { Limit::Unlimited } else { minutes };
        caps::check_allocations(&queue, &caps, checked, budgeted, &mut findings);
        note_undecided(&rules, &caps, sizing, &mut findings);
        let exposure = advice::preemption(&queue, minutes, &mut findings);
        advice::restrictions(&queue, role, &mut findings);
        not_checked::note(&queue, request, &sizing.likely, &mut findings);
        if let Some((used, limit)) = used.zip(minutes.value()).filter(|(used, limit)| used.minutes() > *limit) {
            findings.warn(Caution::UsedOverLimit { used, limit: Duration::from_minutes(limit) });
        }

        let shows_at_once = findings.verdict == Verdict::Fits && !is_terse;
        let mut judgement = Box::new(Judgement {
            partition: (!partition.unnamed).then(|| name.into()),
            qos: queue.qos.filter(|(_, qos)| !qos.unnamed).map(|(name, _)| name.into()),
            account: queue
                .account
                .map(|(name, _)| name)
                .or(request.account.as_deref())
                .or(cluster.default_account.as_deref())
                .map(Into::into),
            allocation: Some(Allocation {
                nodes,
                cpus: sizing.likely.get("cpus"),
                mem_mib: sizing.likely.known("mem"),
                gpus: sizing.likely.get("gpus"),
                gpu_types: sizing.likely.gpu_types().collect(),
                time_limit_min: minutes,
            }),
            gets_more: sizing.gets_more,
            has_whole_nodes: demand.exclusive,
            largest: (!is_terse).then(|| sizing.largest()).flatten(),
            used,
            exposure,
            concurrency: shows_at_once.then(|| advice::at_once(&rules, &caps, &checked[0], request.array)).flatten(),
            ..Judgement::of(findings, array_tasks(request))
        });
        charges::add(&mut judgement, &queue, sizing, is_terse);
        Outcome {
            judgement,
            set_time: chosen.minutes.value().filter(|_| !chosen.is_open_ended).map(Duration::from_minutes),
            refused_by_partition,
            refused_by_accounting,
            reach,
        }
    }

    fn sizing(&mut self, queue: &Queue<'a>, demand: &Demand, span: Span) -> &Sizing {
        let key = (queue.partition.0, queue.qos_tariff(), demand.release, span);
        let index = self.sized.iter().rposition(|(known, _)| *known == key).unwrap_or_else(|| {
            self.sized.push((key, Sizing::new(queue, demand, span)));
            self.sized.len() - 1
        });
        &self.sized[index].1
    }
}

/// Says what the data leaves open.
fn note_undecided(rules: &Rules, caps: &[Cap], sizing: &Sizing, findings: &mut Findings) {
    let publishes = |scope| rules.holders().any(|holder| holder.limits.caps(scope).is_published());
    if !publishes(Scope::PerJob) && !publishes(Scope::PerUser) {
        findings.skip(Gap::SizeLimits);
    }
    let open = caps.iter().find(|cap| cap.scope != Scope::Minimum && sizing.unknown.contains(&cap.resource));
    if let Some(cap) = open.filter(|_| findings.verdict == Verdict::Fits) {
        let cause =
            Cause::NodeSizeUnknown { owner: cap.holder.owner(), resource: cap.resource.into(), bound: cap.bound };
        findings.add(Verdict::Depends, cause);
    }
}

fn array_tasks(request: &Request) -> u64 {
    request.array.map_or(1, |array| array.tasks)
}

impl Answer {
    /// The answer to a job that sbatch cannot read.
    pub fn refused(reasons: Vec<Reason>) -> Self {
        Self { reasons, ..Judgement::unread().answer() }
    }
}
