use std::fmt;

use crate::cost::Resource;
use crate::job::answer::Verdict;
use crate::job::cause::{Caution, Growth};
use crate::job::reason::Reason;
use crate::job::request::MemoryRequest;
use crate::job::subject::Subject;
use crate::model::{Preemption, PreemptionOutcome};
use crate::text::{counted, listed};

impl Caution {
    pub fn reason(&self) -> Reason {
        Reason { option: self.subject().map(Subject::option), ..Reason::new(self.code(), self.to_string()) }
    }

    fn code(&self) -> &'static str {
        match self {
            Self::Rule(action) if action.warning.is_some() => "rule-warning",
            Self::Rule(_) => "changed-by-rule",
            Self::Cut(_) => "cut-by-rule",
            Self::Preemptible(_) => "preemptible",
            Self::Restricted(_) => "restricted",
            Self::MayPend => "may-pend",
            Self::DefaultPartition(_) => "default-partition",
            Self::DefaultQos(_) => "default-qos",
            Self::DefaultTime(_) => "default-time",
            Self::DefaultMemory(_) => "default-memory",
            Self::DefaultCpusPerGpu(_) => "default-cpus",
            Self::FewerNodes { .. } => "fewer-nodes",
            Self::MoreCpus { .. } => "more-cpus",
            Self::TooManyTasks { .. } => "too-many-tasks",
            Self::RateVaries(_) => "rate-varies",
            Self::UsedOverLimit { .. } => "used-over-limit",
            Self::SentOn { .. } => "alternate-partition",
            Self::OtherRelease { .. } => "other-release",
            Self::ReleasesDiffer { .. } => "releases-differ",
        }
    }
}

impl fmt::Display for Caution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rule(action) => action.fmt(f),
            Self::Cut(cut) => cut.fmt(f),
            Self::Preemptible(rule) => preemption(f, rule),
            Self::Restricted(restriction) => restriction.fmt(f),
            Self::MayPend => {
                f.write_str("Slurm may accept this job and leave it pending for ever instead of refusing it.")
            }
            Self::DefaultPartition(name) => write!(f, "With no --partition, the job goes to {name}."),
            Self::DefaultQos(name) => write!(f, "With no --qos, the job gets QoS {name}."),
            Self::DefaultTime(Some(time)) => write!(f, "With no --time, the job gets {time}."),
            Self::DefaultTime(None) => f.write_str("With no --time, the job gets no time limit."),
            Self::DefaultMemory(memory) => default_memory(f, *memory),
            Self::DefaultCpusPerGpu(cpus) => {
                write!(f, "With no --cpus-per-task, the job gets {} for each GPU.", counted(*cpus, "CPU"))
            }
            Self::FewerNodes { tasks, nodes } => {
                write!(
                    f,
                    "{} cannot run on {}: the job gets {tasks}.",
                    counted(*tasks, "task"),
                    counted(*nodes, "node")
                )
            }
            Self::MoreCpus { asked, given, because } => {
                write!(f, "The job gets {}, not {asked}, because {because}.", counted(*given, "CPU"))
            }
            Self::TooManyTasks { tasks, allowed } => {
                write!(f, "Slurm takes the job, but srun starts at most {allowed} tasks on a node, not {tasks}.")
            }
            Self::RateVaries(Some(kind)) => {
                write!(f, "The rate depends on which GPUs the job gets. Name a type, such as {kind}, to fix it.")
            }
            Self::RateVaries(None) => {
                f.write_str("The rate depends on which nodes the job gets, and on how Slurm spreads it.")
            }
            Self::UsedOverLimit { used, limit } => {
                write!(f, "The job would be stopped at its limit of {limit}, before {used}.")
            }
            Self::SentOn { from, to } => write!(f, "Partition {from} takes no jobs, so the job goes to {to}."),
            Self::OtherRelease { release, judged_as } => {
                write!(f, "The cluster has Slurm {release}; the job is judged as {judged_as} would judge it.")
            }
            Self::ReleasesDiffer { releases, verdict, rate } => {
                let names: Vec<_> = releases.iter().map(ToString::to_string).collect();
                write!(f, "The cluster's version of Slurm is not published. Slurm {} ", listed(&names, "or"))?;
                match (verdict, rate) {
                    (Verdict::Fits, Some(rate)) => write!(f, "would give this job an hourly rate of {rate}."),
                    (Verdict::Fits, None) => f.write_str("would price this job differently."),
                    (Verdict::Depends, _) => f.write_str("might not start this job."),
                    (Verdict::NeverStarts, _) => f.write_str("would take this job and never start it."),
                    (Verdict::Rejected, _) => f.write_str("would refuse this job."),
                }
            }
        }
    }
}

fn preemption(f: &mut fmt::Formatter, rule: &Preemption) -> fmt::Result {
    f.write_str("The job can be preempted")?;
    if let Some(by) = &rule.by {
        write!(f, " by {by}")?;
    }
    if let Some(after) = rule.after {
        write!(f, " once it has run for {after}")?;
    }
    f.write_str(match rule.outcome {
        Some(PreemptionOutcome::Cancel) => "; it is then cancelled",
        Some(PreemptionOutcome::Requeue) => "; it is then queued again from the start",
        Some(PreemptionOutcome::Suspend) => "; it is then suspended",
        None => "",
    })?;
    if let Some(grace) = rule.grace.filter(|grace| grace.seconds() > 0) {
        write!(f, ", with {grace} of grace")?;
    }
    f.write_str(".")
}

fn default_memory(f: &mut fmt::Formatter, memory: MemoryRequest) -> fmt::Result {
    let (amount, each) = match memory {
        MemoryRequest::PerNode(amount) => (amount, "node"),
        MemoryRequest::PerCpu(amount) => (amount, "CPU"),
        MemoryRequest::PerGpu(amount) => (amount, "GPU"),
    };
    match amount.mib() {
        0 => f.write_str("With no --mem, the job gets all of each node's memory."),
        mib => write!(f, "With no --mem, the job gets {} for each {each}.", Resource("mem").amount(mib)),
    }
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::MemoryPerCpu(cap) => return write!(f, "each CPU comes with at most {cap}"),
            Self::WholeNodes => "it takes whole nodes",
            Self::TasksPerNode => "--ntasks-per-node holds on every node",
            Self::OneOnEachNode => "it has one on each of its nodes",
            Self::WholeCores => "Slurm hands out whole cores",
        })
    }
}
