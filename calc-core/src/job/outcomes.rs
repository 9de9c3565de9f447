//! Each allocation that a job may get in a partition, or why it gets none.

use super::allotment::allot;
use super::constraint::Constraint;
use super::demand::Demand;
use super::findings::Findings;
use super::node::Node;
use super::offer::Attempt;
use super::placement::{Span, place};
use super::queue::Queue;
use super::{Cause, Gpus, Request, Snag, Verdict, misfit};
use crate::cost::Amounts;
use crate::model::distinct;

/// The most likely first. If there is none, `findings` says why.
pub(super) fn of(queue: &Queue, nodes: &[Node], demand: &Demand, span: Span, findings: &mut Findings) -> Vec<Amounts> {
    if lacks_counted_features(nodes, demand) {
        findings.reject(Cause::NoNodeWithFeatures(queue.partition_owner()));
        return Vec::new();
    }
    let mut allotted = start(nodes, demand, span);
    if let Some(gpus) = &demand.layout.gpus_per_socket {
        allotted = by_sockets(allotted, gpus, nodes, demand, span);
    }
    let snag = allotted.iter().find_map(|one| one.as_ref().err().copied());
    let outcomes = distinct(allotted.into_iter().flatten());
    // sbatch does not try to start an array, so that the test comes first (`job_allocate`).
    let is_tested = outcomes.is_empty() || demand.request.array.is_some();
    if is_tested && place(nodes, demand, span, Attempt::Test).is_empty() {
        misfit::explain(queue, nodes, demand, span).into_iter().for_each(|cause| findings.reject(cause));
        return Vec::new();
    }
    if outcomes.is_empty() {
        let unplaced = if nodes.iter().all(|node| node.can_give_shards(demand)) { Snag::Memory } else { Snag::Shards };
        findings.add(Verdict::NeverStarts, Cause::Stuck { snag: snag.unwrap_or(unplaced), is_certain: true });
    } else if let Some(snag) = snag {
        findings.add(Verdict::Depends, Cause::Stuck { snag, is_certain: false });
    }
    // Only the nodes of one whole group are taken to be neighbours.
    let in_a_row = nodes
        .iter()
        .map(Node::available)
        .max()
        .filter(|_| demand.layout.named.len() + demand.layout.excluded.len() == 0);
    if demand.layout.is_contiguous && outcomes.iter().any(|amounts| amounts.get("nodes") > in_a_row.unwrap_or(1)) {
        findings.add(Verdict::Depends, Cause::MayBeRefused("--contiguous".into()));
    }
    outcomes
}

/// `--constraint=fat*2` needs so many such nodes (`valid_feature_counts`).
fn lacks_counted_features(nodes: &[Node], demand: &Demand) -> bool {
    let Some(constraint) = demand.request.constraint.as_deref().and_then(Constraint::parse) else { return false };
    constraint.features().into_iter().any(|(name, count)| {
        let may_have = |node: &&Node| {
            node.group.and_then(|group| group.features.as_ref()).is_none_or(|all| all.iter().any(|own| own == name))
        };
        count.is_some_and(|count| {
            count > nodes.iter().filter(may_have).map(Node::available).fold(0, u64::saturating_add)
        })
    })
}

type Allotted = Vec<Result<Amounts, Snag>>;

fn start(nodes: &[Node], demand: &Demand, span: Span) -> Allotted {
    place(nodes, demand, span, Attempt::Start).iter().map(|runs| allot(runs, demand)).collect()
}

/// Where gres.conf ties GPUs to cores, `--gpus-per-socket` counts the sockets asked for. Elsewhere it counts those
/// that the job has a core on (`_set_sock_bits`). The data does not say which, so both are outcomes.
fn by_sockets(mut asked: Allotted, each: &Gpus, nodes: &[Node], demand: &Demand, span: Span) -> Allotted {
    let cpus = demand.least_cpus.div_ceil(span.least);
    let used = |node: &Node| {
        let cores = if demand.exclusive || demand.cpus_per_gpu > 0 {
            u64::MAX
        } else {
            cpus.div_ceil(node.used_threads(demand))
        };
        Some(node.sockets?.min(cores))
    };
    let is_refused = asked.is_empty();
    for sockets in
        distinct(nodes.iter().filter_map(used)).into_iter().filter(|used| Some(*used) != demand.layout.sockets)
    {
        let gpus = Gpus { count: each.count.saturating_mul(sockets as u32), ..each.clone() };
        let request = &Request { gpus_per_node: vec![gpus], ..demand.request.clone() };
        let other = start(nodes, &Demand { request, ..demand.clone() }, span);
        asked.extend((other.is_empty() != is_refused).then_some(Err(Snag::GpusPerSocket)).into_iter().chain(other));
    }
    asked
}
