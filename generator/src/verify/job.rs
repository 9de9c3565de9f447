//! A job as a list of sbatch's options, and our own answer to it.

use std::fmt;

use clusterbook_core::System;
use clusterbook_core::job::{Judgement, MemoryRequest, Request, TimeRequest};
use clusterbook_core::sbatch::{self, write};
use serde::{Deserialize, Serialize};

/// Options of which a job can give only one.
const RIVALS: [&[&str]; 3] = [
    &["mem", "mem-per-cpu", "mem-per-gpu"],
    &["cpus-per-task", "cpus-per-gpu"],
    &["gres", "gpus", "gpus-per-node", "gpus-per-task"],
];

/// Each word is `--name` or `--name=value`, so none can end sbatch's options. Times are in minutes, memory in MiB.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Job(Vec<String>);

fn split(word: &str) -> (&str, &str) {
    let word = word.trim_start_matches('-');
    word.split_once('=').unwrap_or((word, ""))
}

impl Job {
    pub fn of(request: &Request) -> Self {
        let mut job = Self(write::options(&Request { job_name: None, ..request.clone() }));
        if let Some(TimeRequest::Limited(time)) = request.time {
            job = job.with("time", time.minutes());
        }
        match request.memory {
            Some(MemoryRequest::PerNode(each)) => job.with("mem", format!("{}M", each.mib())),
            Some(MemoryRequest::PerCpu(each)) => job.with("mem-per-cpu", format!("{}M", each.mib())),
            Some(MemoryRequest::PerGpu(each)) => job.with("mem-per-gpu", format!("{}M", each.mib())),
            None => job,
        }
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    pub fn options(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|word| split(word))
    }

    pub fn value(&self, option: &str) -> Option<&str> {
        self.options().find(|(name, _)| *name == option).map(|(_, value)| value)
    }

    /// With this option in place of any that excludes it. An empty value makes a flag.
    pub fn with(&self, option: &str, value: impl ToString) -> Self {
        let rivals = RIVALS.into_iter().find(|rivals| rivals.contains(&option)).unwrap_or_default();
        let mut job = rivals.iter().fold(self.without(option), |job, rival| job.without(rival));
        let value = value.to_string();
        job.0.push(format!("--{option}{}{value}", if value.is_empty() { "" } else { "=" }));
        job.0.sort_by_key(|word| (!matches!(split(word).0, "partition" | "qos" | "account"), word.clone()));
        job
    }

    pub fn without(&self, option: &str) -> Self {
        Self(self.0.iter().filter(|word| split(word).0 != option).cloned().collect())
    }

    /// Each option whose value ends in an amount: `gres`, `gpu:a100:`, 2 and no unit.
    pub fn amounts(&self) -> impl Iterator<Item = (Axis, u64)> {
        let is_name =
            |option| matches!(option, "partition" | "qos" | "account" | "cluster" | "constraint" | "job-name");
        self.options().filter(move |(option, _)| !is_name(option)).filter_map(|(option, value)| {
            let (number, unit) = value.strip_suffix('M').map_or((value, ""), |number| (number, "M"));
            let lead = number.trim_end_matches(|c: char| c.is_ascii_digit());
            let amount = number[lead.len()..].parse().ok().filter(|_| lead.is_empty() || lead.ends_with([':', '-']))?;
            Some((Axis::new(option, lead, unit), amount))
        })
    }

    /// Fewer options make a smaller job, and then smaller amounts.
    pub fn size(&self) -> (usize, u64) {
        (self.0.len(), self.amounts().fold(0, |sum, (_, amount)| sum.saturating_add(amount)))
    }
}

impl fmt::Display for Job {
    /// As a shell takes it.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(|word| write::quoted(word)).collect::<Vec<_>>().join(" "))
    }
}

/// An option whose amount can be varied.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Axis {
    pub option: String,
    lead: String,
    unit: &'static str,
}

impl Axis {
    pub fn new(option: &str, lead: &str, unit: &'static str) -> Self {
        Self { option: option.into(), lead: lead.into(), unit }
    }

    pub fn at(&self, job: &Job, amount: u64) -> Job {
        job.with(&self.option, format!("{}{amount}{}", self.lead, self.unit))
    }
}

/// The cluster file's side of the comparison.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub cluster: &'a System,
    /// The role of the user who asks.
    pub role: Option<&'a str>,
}

impl Judge<'_> {
    pub fn judge(self, job: &Job) -> Judgement {
        sbatch::weigh(self.cluster, &sbatch::parse(None, &job.0), self.role, None).judgement
    }
}
