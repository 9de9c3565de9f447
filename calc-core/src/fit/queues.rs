//! The queues of a cluster, and a job as it must be sent to each.

use crate::job::{self, Request};
use crate::model::{Cluster, Partition};

/// The keys of a partition and of a QoS.
pub(super) type QueueName<'a> = (&'a str, Option<&'a str>);

/// Every partition with each QoS that it admits and that some user can ask for.
pub fn queues(cluster: &Cluster) -> Vec<(&str, Option<&str>)> {
    let selectable: Vec<&str> = cluster.qos.names().into_iter().filter(|qos| is_selectable(cluster, qos)).collect();
    let mut pairs = Vec::new();
    for (name, partition) in cluster.partitions.iter() {
        let before = pairs.len();
        pairs.extend(selectable.iter().filter(|qos| partition.admits_qos(qos)).map(|qos| (name, Some(*qos))));
        if pairs.len() == before {
            pairs.push((name, None));
        }
    }
    pairs
}

/// Without accounts to say so, a QoS that only carries a partition's limits is taken not to be on offer.
fn is_selectable(cluster: &Cluster, qos: &str) -> bool {
    if !cluster.accounts.is_empty() {
        let mut associations =
            cluster.accounts.values().flat_map(|account| account.partitions.values().chain([account]));
        return associations.any(|account| account.admits_qos(qos));
    }
    let any = |holds: &dyn Fn(&Partition) -> bool| cluster.partitions.values().any(holds);
    !any(&|partition| partition.partition_qos.as_deref() == Some(qos))
        || any(&|partition| partition.allow_qos.is_some() && partition.admits_qos(qos))
        || cluster.default_qos.as_deref() == Some(qos)
}

/// The job sent to one queue, under an account that may use it.
pub(super) fn in_queue(cluster: &Cluster, request: &Request, (name, qos): QueueName) -> Request {
    let partition = cluster.partitions.get(name);
    let mut request = request.clone();
    // A member of a family that the user named stands for the family.
    request.partitions.retain(|typed| cluster.partition(typed).is_some_and(|(key, _)| key == name));
    request.partitions.truncate(1);
    if request.partitions.is_empty() && partition.is_some_and(|partition| !partition.unnamed) {
        request.partitions.push(name.into());
    }
    request.qos = qos.filter(|qos| cluster.qos.get(qos).is_some_and(|qos| !qos.unnamed)).map(Into::into);
    let serves = |account: &&str| {
        let association = cluster.accounts.get(account).and_then(|account| account.in_partition(name));
        association.is_some_and(|association| qos.is_none_or(|qos| association.admits_qos(qos)))
            && partition.is_some_and(|partition| partition.admits_account(account))
    };
    if request.account.is_none() && cluster.default_account.as_deref().is_some_and(|default| !serves(&default)) {
        request.account = cluster.accounts.names().into_iter().find(serves).map(Into::into);
    }
    job::complete_in_place(cluster, &mut request);
    request
}
