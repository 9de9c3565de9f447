//! Tests of the engine on small cluster files, a module for each part.
#![allow(clippy::unwrap_used)]

mod charging;
mod limits;
mod units;

use clusterbook_core::job::{self, Answer};
use clusterbook_core::{Cluster, sbatch};

fn cluster(text: &str) -> Cluster {
    let mut cluster: Cluster = toml::from_str(text).unwrap();
    cluster.apply_defaults("lab");
    cluster
}

#[track_caller]
fn judge(cluster: &Cluster, options: &str) -> Answer {
    let reading = sbatch::read(None, &options.split_whitespace().collect::<Vec<_>>());
    assert!(!reading.is_refused(), "{:?}", reading.findings);
    job::judge(cluster, &reading.request)
}
