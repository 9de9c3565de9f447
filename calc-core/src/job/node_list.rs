//! `--nodelist` and `--exclude` (`_job_create`).

use super::demand::Demand;
use super::findings::Findings;
use super::layout::{Layout, names_every_node};
use super::node::{Node, names_of};
use super::{Cause, Conflict, Gap};
use crate::model::Cluster;

pub(super) fn check(cluster: &Cluster, layout: &Layout, findings: &mut Findings) {
    if layout.named.iter().any(|name| layout.excluded.binary_search(name).is_ok()) {
        findings.reject(Cause::Conflict(Conflict::NodeNamedAndExcluded));
    }
    for (names, is_excluded) in [(&layout.named, false), (&layout.excluded, true)] {
        if !names.is_empty() && names_every_node(cluster) {
            let known = cluster.nodes.values().filter_map(names_of).flatten();
            match first_absent(names, known) {
                Some(name) if cluster.complete => {
                    findings.reject(Cause::UnknownNode { name: name.into(), is_excluded })
                }
                Some(name) => findings.skip(Gap::NodeName(name.into())),
                None => {}
            }
        }
    }
}

/// The first node of `--nodelist` that is not among `nodes`, where the job must have them all.
pub(super) fn outside<'a>(nodes: &[Node], demand: &Demand<'a>) -> Option<&'a str> {
    let named = Some(&demand.layout.named).filter(|named| !named.is_empty() && !is_choice(demand))?;
    let known: Vec<_> = nodes.iter().map(|node| names_of(node.group?)).collect::<Option<_>>()?;
    first_absent(named, known.into_iter().flatten())
}

fn first_absent(sorted: &[String], known: impl Iterator<Item = String>) -> Option<&str> {
    let mut is_known = vec![false; sorted.len()];
    known.filter_map(|name| sorted.binary_search(&name).ok()).for_each(|at| is_known[at] = true);
    sorted.iter().zip(is_known).find(|(_, is_known)| !is_known).map(|(name, _)| name.as_str())
}

/// A list of more nodes than the job needs is a choice among them.
fn is_choice(demand: &Demand) -> bool {
    demand.layout.named.len() as u64 > demand.min_nodes
}

/// Parts each group into the nodes that the job must have, and those that it may have.
pub(super) fn apply<'a>(nodes: &[Node<'a>], demand: &Demand) -> Vec<Node<'a>> {
    let Layout { named, excluded, .. } = demand.layout;
    let mut parted = Vec::new();
    for node in nodes {
        let Some(names) = node.group.filter(|_| named.len() + excluded.len() > 0).and_then(names_of) else {
            parted.push(node.clone());
            continue;
        };
        let among = |list: &[String]| names.iter().filter(|name| list.binary_search(name).is_ok()).count() as u64;
        let others = (names.len() as u64).saturating_sub(among(named) + among(excluded));
        let parts = if is_choice(demand) {
            [(0, true), (among(named), false)]
        } else {
            [(among(named), true), (others, false)]
        };
        for (count, is_required) in parts.into_iter().filter(|(count, _)| *count > 0) {
            parted.push(Node { count: Some(count), is_required, ..node.clone() });
        }
    }
    parted
}
