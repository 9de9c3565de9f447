//! The one view of a judgement. Every calculator and the terminal show all of it, and choose only the layout.

mod charge;

use std::fmt;

pub use charge::{Charge, Figure};

use crate::fit::{Advice, Candidate, Drawback, Interactive, PassedOver};
use crate::job::{Cause, Caution, Judgement, Verdict};
use crate::model::System;
use crate::sbatch::{Assessment, Severity};
use crate::text::{counted, listed};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Outlook {
    Good,
    /// The job may run, and there is something to settle first.
    Doubtful,
    Bad,
}

impl From<Verdict> for Outlook {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Fits => Self::Good,
            Verdict::Depends => Self::Doubtful,
            Verdict::NeverStarts | Verdict::Rejected => Self::Bad,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Report {
    pub outlook: Outlook,
    pub headline: String,
    /// The verdict in a word or two, for a list.
    pub badge: &'static str,
    /// "tron / medium".
    pub queue: Option<String>,
    /// What the job is given, or would be.
    pub allocation: Option<String>,
    pub reasons: Vec<String>,
    pub warnings: Vec<String>,
    pub charge: Charge,
    pub at_once: Option<String>,
    pub unchecked: Vec<String>,
    /// What the cluster's data assumes of this queue.
    pub assumed: Vec<String>,
}

impl Report {
    pub fn of(cluster: &System, judgement: &Judgement) -> Self {
        let kept_for = judgement.warnings.iter().find_map(|warning| match warning {
            Caution::Restricted(restriction) if !restriction.is_held => Some(&restriction.holders),
            _ => None,
        });
        let starts_cut = judgement.verdict == Verdict::Fits && judgement.cut().is_some();
        let is_cut = starts_cut || matches!(judgement.reasons[..], [Cause::Cut(_)]);
        let badge = match judgement.verdict {
            _ if is_cut => "Cut",
            Verdict::Fits if !judgement.is_confirmed() => "Not known",
            Verdict::Fits => "Fits",
            Verdict::Depends => "Depends",
            Verdict::NeverStarts => "Never starts",
            Verdict::Rejected => "Rejected",
        };
        let headline = match kept_for.filter(|_| judgement.verdict == Verdict::Fits) {
            Some(holders) => format!("Only for {holders}"),
            None if is_cut => "Gets less than it asks for".into(),
            None => judgement.verdict.headline(judgement.unchecked.is_empty()).into(),
        };
        let is_plain =
            judgement.is_confirmed() && kept_for.is_none() && !is_cut && !judgement.exposure.is_preemptible();
        let outlook = Outlook::from(judgement.verdict).max(if is_plain { Outlook::Good } else { Outlook::Doubtful });
        let names: Vec<&str> = judgement.partition.iter().chain(&judgement.qos).map(String::as_str).collect();
        let at_least = if judgement.gets_more { "at least " } else { "" };
        Self {
            outlook,
            headline,
            badge,
            queue: (!names.is_empty()).then(|| names.join(" / ")),
            allocation: judgement.allocation.as_ref().map(|allocation| format!("{at_least}{allocation}")),
            reasons: in_words(&judgement.reasons),
            warnings: in_words(&judgement.warnings),
            charge: Charge::of(&cluster.funding, judgement),
            at_once: judgement.at_once().map(|at_once| {
                format!("You can run {} at once: {}.", counted(at_once.jobs, "such job"), at_once.because)
            }),
            unchecked: in_words(&judgement.unchecked),
            assumed: assumed(cluster, judgement),
        }
    }

    /// For options that are not shown one by one, so that their faults are among the reasons and warnings.
    pub fn of_options(cluster: &System, assessment: &Assessment) -> Self {
        let mut report = Self::counting(cluster, assessment, |severity| severity == Severity::Warning);
        let reasons = assessment.reading_faults(true).map(|reason| reason.message);
        report.reasons = in_words(&assessment.judgement.reasons).into_iter().chain(reasons).collect();
        report.warnings.splice(0..0, assessment.reading_faults(false).map(|reason| reason.message));
        report
    }

    /// For a script whose faults are each shown at their line, so that the report only counts them.
    pub fn of_script(cluster: &System, assessment: &Assessment) -> Self {
        Self::counting(cluster, assessment, |severity| severity > Severity::Note)
    }

    fn counting(cluster: &System, assessment: &Assessment, is_counted: fn(Severity) -> bool) -> Self {
        let mut report = Self { reasons: Vec::new(), ..Self::of(cluster, &assessment.judgement) };
        if report.outlook < Outlook::Bad && assessment.has_failing_step() {
            (report.outlook, report.headline) = (Outlook::Bad, "Starts, but a step fails".into());
        }
        let to_check = assessment.faults.iter().filter(|fault| is_counted(fault.severity)).count();
        if to_check > 0 {
            report.outlook = report.outlook.max(Outlook::Doubtful);
            report.headline += &format!(", with {} to check", counted(to_check as u64, "thing"));
        }
        report
    }
}

fn in_words<T: ToString>(items: &[T]) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

fn assumed(cluster: &System, judgement: &Judgement) -> Vec<String> {
    let under = |key: &str, table: &str, name: &Option<String>| {
        let rest = name.as_ref().and_then(|name| key.strip_prefix(table)?.strip_prefix(name.as_str()));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let bears = |(key, _): &(&str, &String)| {
        key.starts_with("default_")
            || under(key, "partitions.", &judgement.partition)
            || under(key, "qos.", &judgement.qos)
    };
    cluster.assumed.iter().filter(bears).map(|(key, reason)| format!("`{key}` is assumed. {reason}")).collect()
}

impl Advice {
    /// How the candidates at `indices`, which are of one partition, fare: a sentence for each kind of outcome.
    pub fn other_qos(&self, indices: &[usize]) -> Vec<String> {
        let openings =
            ["It also fits with QoS", "It may fit with QoS", "Not open to you: QoS", "It does not fit with QoS"];
        let outcome = |candidate: &Candidate| match candidate.judgement.verdict {
            Verdict::Fits | Verdict::Depends if !candidate.open => 2,
            Verdict::Fits => 0,
            Verdict::Depends => 1,
            _ => 3,
        };
        let name = |candidate: &Candidate| {
            let is_preemptible = candidate.is_worth_trying() && candidate.judgement.exposure.is_preemptible();
            Some(candidate.judgement.qos.clone()? + if is_preemptible { " (preemptible)" } else { "" })
        };
        let sentence = |(kind, opening): (usize, &str)| {
            let candidates = indices.iter().filter_map(|index| self.candidates.get(*index));
            let names: Vec<String> = candidates.filter(|each| outcome(each) == kind).filter_map(name).collect();
            (!names.is_empty()).then(|| format!("{opening} {}.", listed(&names, "or")))
        };
        openings.into_iter().enumerate().filter_map(sentence).collect()
    }
}

impl Interactive {
    /// Why there is no interactive command, or how its job differs from the batch job that `batch` judges.
    pub fn notes(&self, batch: &Judgement) -> Vec<String> {
        match self {
            Self::Alike => Vec::new(),
            Self::Changed(own) | Self::Refused(own) => {
                let opening =
                    if self.is_refused() { "It cannot run interactively in this queue." } else { "Interactively:" };
                let acted = |warning: &&Caution| {
                    matches!(warning, Caution::Rule(_) | Caution::Cut(_)) && !batch.warnings.contains(warning)
                };
                let said = own.warnings.iter().filter(acted).map(ToString::to_string).chain(in_words(&own.reasons));
                let said: Vec<String> = said.collect();
                (!said.is_empty()).then(|| format!("{opening} {}", said.join(" "))).into_iter().collect()
            }
        }
    }
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "The job would cost less in {}", self.label)?;
        if let Some(cost) = &self.cost {
            write!(f, " ({cost})")?;
        }
        match &self.drawback {
            Drawback::Restricted(holders) => write!(f, ", but that is only for {holders}."),
            Drawback::Preemption => f.write_str(", but is more open to preemption there."),
            Drawback::NotChosen => f.write_str(", but the centre's rules do not send such a job there."),
            Drawback::MeantForOthers => f.write_str(", but that is meant for other kinds of job."),
        }
    }
}
