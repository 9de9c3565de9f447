//! Records to try the calculator on.

use crate::calendar::days_before;
use crate::model::Cluster;
use crate::units::Date;

/// User, state, CPUs, elapsed time and the day on which it started, of twenty.
const JOBS: [(u8, &str, u64, &str, u8); 6] = [
    (1, "COMPLETED", 16, "11:42:10", 6),
    (1, "FAILED", 16, "02:05:31", 8),
    (2, "COMPLETED", 8, "1-03:20:00", 9),
    (2, "TIMEOUT", 8, "12:00:00", 13),
    (3, "CANCELLED by 1003", 32, "00:48:12", 16),
    (1, "COMPLETED", 32, "09:15:44", 19),
];

/// As [`example_until`], in January 2025.
pub fn example(cluster: &Cluster, currency: &str) -> Option<String> {
    example_until(cluster, currency, "2025-01-20".parse().ok()?)
}

/// Made-up jobs of the last two weeks, in the first partition that charges `currency` for jobs with no GPUs.
pub fn example_until(cluster: &Cluster, currency: &str, today: Date) -> Option<String> {
    let (partition, _) = cluster.partitions.iter().find(|(_, partition)| {
        let tariff = cluster.tariff_of(partition).filter(|tariff| tariff.currency == currency);
        tariff.is_some_and(|tariff| tariff.terms().any(|term| matches!(term.resource.as_str(), "cpus" | "nodes")))
    })?;
    let qos = cluster.default_qos.as_deref().unwrap_or_default();
    let mut text = String::from("JobID|User|Partition|QOS|State|AllocTRES|Elapsed|Start\n");
    for ((user, state, cpus, elapsed, day), id) in JOBS.into_iter().zip(101..) {
        let tres = format!("cpu={cpus},mem={}G,node=1", 2 * cpus);
        let start = days_before(today, (20 - day).into())?;
        text += &format!("{id}|user{user}|{partition}|{qos}|{state}|{tres}|{elapsed}|{start}T08:00:00\n");
    }
    Some(text)
}
