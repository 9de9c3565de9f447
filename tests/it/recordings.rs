//! Clusters on which a real Slurm judged jobs, imported as a centre would import them.

use std::path::{Path, PathBuf};

use clusterbook_core::job::{self, Answer};
use clusterbook_core::{Cluster, System, sbatch};

use crate::support::{Folder, root};

/// One job as Slurm judged it. The totals are those of a job that ran.
#[derive(Debug, serde::Deserialize)]
pub struct Job {
    pub args: Vec<String>,
    pub verdict: String,
    pub why: Option<String>,
    pub nodes: Option<u64>,
    pub cpus: Option<u64>,
    pub mem_mib: Option<u64>,
    pub gpus: Option<u64>,
    pub billing: Option<u64>,
    pub time_limit_min: Option<u64>,
}

/// Folders of tests/fixtures. docs/slurm.md says how each was made.
pub const REFERENCE: &str = "slurm";
pub const STUDIED: &str = "slurm-studied";
pub const HELD_OUT: &str = "slurm-held-out";

fn folder(name: &str) -> PathBuf {
    let places = [REFERENCE, STUDIED, HELD_OUT].map(|set| root().join("tests/fixtures").join(set).join(name));
    places.into_iter().find(|place| place.is_dir()).unwrap()
}

pub fn names() -> Vec<String> {
    names_in(REFERENCE)
}

pub fn names_in(set: &str) -> Vec<String> {
    let entries = std::fs::read_dir(root().join("tests/fixtures").join(set)).unwrap().map(Result::unwrap);
    let recorded = entries.filter(|entry| entry.path().join("verdicts.jsonl").is_file());
    let mut names: Vec<String> = recorded.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

pub fn jobs(name: &str) -> Vec<Job> {
    jobs_in(&folder(name))
}

pub fn jobs_in(folder: &Path) -> Vec<Job> {
    let text = std::fs::read_to_string(folder.join("verdicts.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A site with the recorded cluster imported for the user who submitted the jobs.
pub fn import(name: &str) -> (Folder, Cluster) {
    let (site, system) = import_from(&folder(name), name);
    (site, system.cluster)
}

pub fn import_from(folder: &Path, id: &str) -> (Folder, System) {
    let site = Folder::site(&[]);
    // From 25.11 Slurm keeps the name `nobody` for itself.
    let is_newer = std::fs::read_to_string(folder.join("sacctmgr_show_user_P.txt")).unwrap().contains("daemon");
    let user = if is_newer { "daemon" } else { "nobody" };
    site.run(&["import", "slurm", folder.to_str().unwrap(), "--id", id, "--user", user]).expect_status(0);
    let system = clusterbook::read_cluster(&site.read(&format!("content/{id}/cluster.toml")), id).unwrap();
    (site, system)
}

pub fn shipped(id: &str) -> Cluster {
    parse(&std::fs::read_to_string(root().join("content").join(id).join("cluster.toml")).unwrap(), id)
}

fn parse(text: &str, id: &str) -> Cluster {
    clusterbook::read_cluster(text, id).unwrap().cluster
}

/// What `clusterbook job` answers, without starting a process for each of thousands of jobs.
pub fn judge(cluster: &Cluster, args: &[String]) -> Answer {
    let reading = sbatch::read(None, args);
    if reading.is_refused() { Answer::refused(reading.errors()) } else { job::judge(cluster, &reading.request) }
}
