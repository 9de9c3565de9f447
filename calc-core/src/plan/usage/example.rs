//! Records to try the calculator on.

use crate::model::Cluster;

/// User, state, CPUs, elapsed time and the day of January on which it started.
const JOBS: [(u8, &str, u64, &str, u8); 6] = [
    (1, "COMPLETED", 16, "11:42:10", 6),
    (1, "FAILED", 16, "02:05:31", 8),
    (2, "COMPLETED", 8, "1-03:20:00", 9),
    (2, "TIMEOUT", 8, "12:00:00", 13),
    (3, "CANCELLED by 1003", 32, "00:48:12", 16),
    (1, "COMPLETED", 32, "09:15:44", 19),
];

/// Made-up jobs in the first partition that charges `currency` for jobs with no GPUs, if there is one.
pub fn example(cluster: &Cluster, currency: &str) -> Option<String> {
    let (partition, _) = cluster.partitions.iter().find(|(_, partition)| {
        let tariff = cluster.tariff_of(partition).filter(|tariff| tariff.currency == currency);
        tariff.is_some_and(|tariff| tariff.terms().any(|term| matches!(term.resource.as_str(), "cpus" | "nodes")))
    })?;
    let qos = cluster.default_qos.as_deref().unwrap_or_default();
    let mut text = String::from("JobID|User|Partition|QOS|State|AllocTRES|Elapsed|Start\n");
    for ((user, state, cpus, elapsed, day), id) in JOBS.into_iter().zip(101..) {
        let tres = format!("cpu={cpus},mem={}G,node=1", 2 * cpus);
        text += &format!("{id}|user{user}|{partition}|{qos}|{state}|{tres}|{elapsed}|2025-01-{day:02}T08:00:00\n");
    }
    Some(text)
}
