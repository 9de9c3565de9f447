//! Judges a run against the cluster file.

use std::collections::BTreeMap;
use std::fmt;

use clusterbook_core::job::{Cause, Judgement, Verdict};
use clusterbook_core::text::{counted, listed};
use serde::Serialize;

use super::compare::{Comparison, Difference, Doubt, compare};
use super::reply::{Complaint, Reply};
use super::{Job, Judge, Run, Sbatch, keys};
use crate::diagnostic::Diagnostic;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub asked: usize,
    pub agree: usize,
    pub disagree: usize,
    pub cannot_tell: BTreeMap<Doubt, usize>,
    /// Questions that were left for lack of room.
    pub unasked: usize,
    /// The rules that acted on none of the jobs, by number.
    pub untested_rules: Vec<usize>,
    pub disagreements: Vec<Disagreement>,
}

/// The jobs on which Slurm and the file differ in one way, by the smallest of them.
#[derive(Debug, Serialize)]
pub struct Disagreement {
    pub args: Job,
    pub slurm: String,
    pub ours: String,
    pub look_at: String,
    pub jobs: usize,
    #[serde(skip)]
    pub kind: Kind,
}

/// What makes two disagreements the same.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kind {
    difference: Difference,
    /// Slurm's complaint without its numbers, or its partition.
    slurm: String,
    /// The limit or rule that stops the job by our account, or else its partition.
    ours: String,
}

impl Kind {
    pub fn of(ours: &Judgement, reply: &Reply, difference: Difference) -> Self {
        let partition = ours.partition.clone().unwrap_or_default();
        let (slurm, ours) = match (reply, ours.reasons.first()) {
            (Reply::Refuses { complaint, words }, _) => (
                words.replace(|c: char| c.is_ascii_digit(), ""),
                if complaint.is_of_any_queue() { String::new() } else { partition },
            ),
            (_, Some(cause)) if difference == Difference::SlurmTakes => (String::new(), keys::of_cause(ours, cause)),
            (Reply::Passes { partition: slurms, .. }, _) => (slurms.clone().unwrap_or_default(), partition),
        };
        Self { difference, slurm, ours }
    }

    pub fn may_show_in(&self, ours: &Judgement) -> bool {
        let is_placed_alike = self.ours.is_empty() || ours.partition.as_ref() == Some(&self.ours);
        match self.difference {
            Difference::SlurmTakes => {
                ours.reasons.first().is_some_and(|cause| keys::of_cause(ours, cause) == self.ours)
            }
            Difference::SlurmRefuses => ours.verdict != Verdict::Rejected && is_placed_alike,
            Difference::Partition | Difference::Cpus => is_placed_alike,
        }
    }
}

impl Report {
    pub fn of(judge: Judge, run: &Run) -> Result<Self, Diagnostic> {
        let mut answers = Vec::new();
        for exchange in &run.exchanges {
            answers.push((&exchange.args, judge.judge(&exchange.args), Reply::read(exchange)?));
        }
        let mut report = Self { asked: answers.len(), unasked: run.unasked, ..Self::default() };
        for (job, ours, reply) in &answers {
            let comparison = compare(judge.cluster, job, ours, reply);
            match shared_excuse(job, ours, reply, &answers).map_or(comparison, Comparison::CannotTell) {
                Comparison::Agrees => report.agree += 1,
                Comparison::CannotTell(doubt) => *report.cannot_tell.entry(doubt).or_default() += 1,
                Comparison::Differs(difference) => report.add(Disagreement {
                    args: (*job).clone(),
                    slurm: reply.to_string(),
                    ours: in_words(ours),
                    look_at: keys::suspect(judge.cluster, job, ours, reply, difference),
                    jobs: 1,
                    kind: Kind::of(ours, reply, difference),
                }),
            }
        }
        let has_acted =
            |number: &usize| answers.iter().any(|(_, ours, _)| rules_of(ours).any(|acted| acted == *number));
        let shows = |number: &usize| !judge.cluster.extras.rules[number - 1].stop;
        report.untested_rules =
            (1..=judge.cluster.extras.rules.len()).filter(shows).filter(|number| !has_acted(number)).collect();
        Ok(report)
    }

    fn add(&mut self, new: Disagreement) {
        self.disagree += 1;
        match self.disagreements.iter_mut().find(|known| known.kind == new.kind) {
            Some(known) if new.args.size() < known.args.size() => *known = Disagreement { jobs: known.jobs + 1, ..new },
            Some(known) => known.jobs += 1,
            None => self.disagreements.push(new),
        }
    }

    /// The jobs on which Slurm's answer tells.
    pub fn compared(&self) -> usize {
        self.agree + self.disagree
    }
}

/// The number of each rule that acted on a job.
pub fn rules_of(ours: &Judgement) -> impl Iterator<Item = usize> {
    let refusals = ours.reasons.iter().filter_map(|cause| match cause {
        Cause::Refused(refusal) => Some(refusal.rule.number),
        _ => None,
    });
    ours.actions().map(|action| action.rule.number).chain(refusals)
}

/// A refusal that says nothing of the file, because Slurm took no job at all of that account or in that partition.
fn shared_excuse(job: &Job, ours: &Judgement, reply: &Reply, all: &[(&Job, Judgement, Reply)]) -> Option<Doubt> {
    let mut taken = all.iter().filter(|(_, _, reply)| matches!(reply, Reply::Passes { .. }));
    match reply {
        Reply::Refuses { complaint: Complaint::Account, .. } => {
            let is_same = |other: &Job| other.value("account") == job.value("account");
            (!taken.any(|(other, ..)| is_same(other))).then_some(Doubt::NotYourAccount)
        }
        Reply::Refuses { complaint: Complaint::NoNodes, .. } if ours.verdict == Verdict::Fits => {
            (!taken.any(|(_, other, _)| other.partition == ours.partition)).then_some(Doubt::NodesMayBeDown)
        }
        _ => None,
    }
}

fn in_words(ours: &Judgement) -> String {
    let mut words = String::from(ours.verdict.name());
    words.extend(ours.partition.iter().map(|name| format!(" in {name}")));
    let given = ours.allocation.iter().filter(|_| ours.verdict == Verdict::Fits);
    words.extend(given.map(|allocation| format!(", with {}", counted(allocation.cpus, "CPU"))));
    let why: Vec<String> =
        ours.reasons.iter().map(ToString::to_string).chain(ours.actions().map(ToString::to_string)).collect();
    if why.is_empty() { words } else { format!("{words}. {}", why.join(" ")) }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for each in &self.disagreements {
            writeln!(f, "{}", Sbatch::command_line(&each.args))?;
            writeln!(f, "  Slurm:    {}\n  The file: {}\n  Look at:  {}", each.slurm, each.ours, each.look_at)?;
            if each.jobs > 1 {
                writeln!(f, "  This is the smallest of {} jobs that show it.", each.jobs)?;
            }
            writeln!(f)?;
        }
        for (doubt, jobs) in &self.cannot_tell {
            writeln!(f, "Cannot tell for {}: {doubt}.", counted(*jobs as u64, "job"))?;
        }
        if !self.untested_rules.is_empty() {
            let rules: Vec<String> = self.untested_rules.iter().copied().map(keys::rule).collect();
            writeln!(f, "No job put {} to the test.", listed(&rules, "or"))?;
        }
        if self.unasked > 0 {
            writeln!(f, "Not asked: {}. Allow more with --max.", counted(self.unasked as u64, "more question"))?;
        }
        let found = match self.disagreements.len() as u64 {
            0 => "no disagreement".into(),
            count => counted(count, "disagreement"),
        };
        write!(f, "{} of {} jobs agree: {found}.", self.agree, self.compared())
    }
}
