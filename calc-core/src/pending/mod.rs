//! Why a job waits or was refused: from a pasted `squeue` row, `scontrol show job` or an error of sbatch to its
//! meaning, this cluster's limit, whether waiting helps, and what to do.

mod codes;
mod errors;
mod facts;
mod job;
mod limit;
mod read;
mod states;

use errors::Refusal;
use facts::Fact;
use job::Job;
use limit::LimitCode;
use states::State;

use crate::model::{Cluster, System};

/// Whether waiting helps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outlook {
    /// It clears by itself.
    Clears,
    /// It clears when other jobs end, unless this job is over the limit all by itself.
    ClearsUnlessTooLarge,
    /// It may clear or not, for a cause that the text does not show.
    Uncertain,
    NeedsAllocation,
    NeedsChange,
    NeedsAdministrator,
    /// There is no job.
    Refused,
    /// The job is running or has ended.
    NotWaiting,
}

impl Outlook {
    pub fn headline(self) -> &'static str {
        match self {
            Self::Clears => "Waiting helps",
            Self::ClearsUnlessTooLarge => "Waiting helps, unless the job is over the limit by itself",
            Self::Uncertain => "Waiting may help",
            Self::NeedsAllocation => "Waiting helps only if the allocation is freed or refilled",
            Self::NeedsChange => "Waiting will not help: you have to act",
            Self::NeedsAdministrator => "It waits for an administrator",
            Self::Refused => "The job was refused, so there is nothing to wait for",
            Self::NotWaiting => "This job is not waiting",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The reason code, or the words of the error.
    pub title: String,
    /// The IDs of the jobs that have this reason.
    pub jobs: Vec<String>,
    pub outlook: Outlook,
    pub meaning: String,
    /// What the cluster's data says on the subject, or that it is not published.
    pub here: Vec<String>,
    pub remedy: String,
}

/// One line of a table of what Slurm's words mean, on any cluster.
#[derive(Clone, Copy)]
struct Entry {
    outlook: Outlook,
    fact: Fact,
    meaning: &'static str,
    remedy: &'static str,
}

#[derive(Clone, Copy)]
enum Cause<'a> {
    Limit(&'static str, LimitCode),
    State(&'static State),
    Refusal(&'static Refusal),
    /// A line of sbatch's that is in no table.
    OtherError(&'a str),
    OtherReason(&'a str),
    /// The job's state, which is not pending.
    NotPending(&'a str),
}

/// The command whose output tells most about a job.
pub fn command(cluster: &Cluster) -> String {
    format!("scontrol{} show job NUMBER", crate::job::clusters_option(cluster))
}

/// Each different reason in the text, in order. It is empty if the text holds none.
pub fn explain(cluster: &System, text: &str) -> Vec<Explanation> {
    let mut explained: Vec<Explanation> = Vec::new();
    for (cause, job) in read::causes(cluster, text) {
        let mut new = explain_one(cluster, cause, &job);
        match explained
            .iter_mut()
            .find(|old| (&old.title, old.outlook, &old.here) == (&new.title, new.outlook, &new.here))
        {
            Some(old) => old.jobs.append(&mut new.jobs),
            None => explained.push(new),
        }
    }
    explained
}

/// Reason codes that mean the same, for a list in a guide.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Family {
    pub codes: Vec<&'static str>,
    pub outlook: Outlook,
    pub meaning: String,
    pub remedy: String,
}

/// Every reason code, by family.
pub fn families(cluster: &System) -> Vec<Family> {
    let mut families: Vec<Family> = Vec::new();
    for (name, cause) in codes::all().filter_map(|name| Some((name, codes::meant_by(cluster, name)?))) {
        let cause =
            if let Cause::Limit(name, code) = cause { Cause::Limit(name, code.of_any_resource()) } else { cause };
        let Explanation { outlook, meaning, remedy, .. } = explain_one(cluster, cause, &Job::default());
        match families.iter_mut().find(|family| family.meaning == meaning) {
            Some(family) => family.codes.push(name),
            None => families.push(Family { codes: vec![name], outlook, meaning, remedy }),
        }
    }
    families
}

fn explain_one(cluster: &System, cause: Cause, job: &Job) -> Explanation {
    let plain = |outlook, meaning, remedy| Entry { outlook, fact: Fact::None, meaning, remedy };
    let (title, entry) = match cause {
        Cause::Limit(name, code) => return code.explain(name, cluster, job),
        Cause::State(state) => (state.names[0], state.entry),
        Cause::Refusal(refusal) => (job.said.unwrap_or(refusal.phrases[0]), refusal.entry),
        Cause::OtherError(line) => (line, errors::OTHER),
        Cause::OtherReason(reason) => {
            let meaning = "This is not one of Slurm's reason codes. A plugin or an administrator may have written it.";
            (reason, plain(Outlook::Uncertain, meaning, "Paste `scontrol show job NUMBER`, or ask the administrators."))
        }
        Cause::NotPending(state) => {
            (state, plain(Outlook::NotWaiting, "The job has started or ended.", "`sacct -j NUMBER` shows how it went."))
        }
    };
    Explanation {
        title: title.into(),
        jobs: job.ids(),
        outlook: entry.outlook,
        meaning: entry.meaning.into(),
        here: entry.fact.about(cluster, job),
        remedy: on_cluster(cluster, job.with_id(entry.remedy)),
    }
}

/// Where jobs must name their cluster, so must the commands that act on them.
fn on_cluster(cluster: &Cluster, remedy: String) -> String {
    let option = crate::job::clusters_option(cluster);
    let name_it = |text: String, program| text.replace(&format!("`{program} "), &format!("`{program}{option} "));
    ["scontrol", "scancel", "squeue", "sacct", "sinfo"].into_iter().fold(remedy, name_it)
}
