//! Reading and reviewing with every fault in words, as JSON has it.

use super::submitted::asking_for;
use super::{Fault, Finding, Given, Line, Place, Problem, Program, Severity, Submitted, Word};
use super::{audit, blame, parse, parse_command, weigh};
use crate::fit::{Choice, Suggestion};
use crate::job::{self, Answer, Reason, Request};
use crate::model::Cluster;
use crate::units::Duration;

/// What sbatch makes of a script and its arguments.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    /// Every option that could be read, even if another is refused.
    pub request: Request,
    /// In the order in which they take effect: the last of a name wins.
    pub options: Vec<Given>,
    pub findings: Vec<Finding>,
}

impl Reading {
    /// True if sbatch would stop before it asked the cluster.
    pub fn is_refused(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }

    pub fn errors(&self) -> Vec<Reason> {
        self.reasons(Severity::Error)
    }

    pub fn warnings(&self) -> Vec<Reason> {
        self.reasons(Severity::Warning)
    }

    fn reasons(&self, severity: Severity) -> Vec<Reason> {
        self.findings.iter().filter(|finding| finding.severity == severity).map(Finding::with_fix).collect()
    }

    /// The option of this long name that takes effect.
    pub fn given(&self, name: &str) -> Option<&Given> {
        self.options.iter().rfind(|given| given.name == name)
    }

    /// The option that a reason is about, if the job gives it.
    pub fn cause_of(&self, reason: &Reason) -> Option<&Given> {
        asking_for(&self.options, reason.option?)
    }

    pub fn place_of(&self, reason: &Reason) -> Option<Place> {
        self.cause_of(reason).map(|given| given.place.clone())
    }

    fn submitted(&self) -> Submitted {
        let faults = self.findings.iter().map(Fault::from).collect();
        Submitted { request: self.request.clone(), options: self.options.clone(), faults, ..Submitted::default() }
    }
}

impl From<Submitted> for Reading {
    fn from(submitted: Submitted) -> Self {
        Self { findings: findings(&submitted.faults), request: submitted.request, options: submitted.options }
    }
}

fn findings(faults: &[Fault]) -> Vec<Finding> {
    faults.iter().map(Fault::finding).collect()
}

/// Reads a job script, then the options on the command line, which win.
pub fn read(script: Option<&str>, args: &[impl AsRef<str>]) -> Reading {
    parse(script, args).into()
}

/// Reads the words after the program's name, up to the script or command that it is to run.
pub fn read_command(program: Program, words: &[Word]) -> Reading {
    parse_command(program, words).into()
}

/// Gives the answer, and the faults of reading together with the rules that the job breaks.
pub fn assess(cluster: &Cluster, reading: &Reading, used: Option<Duration>) -> (Answer, Vec<Finding>) {
    let assessment = weigh(&cluster.into(), &reading.submitted(), None, used);
    (assessment.answer(), findings(&assessment.faults))
}

/// A broken rule as an error at its option, with what to do about it.
pub fn explain(cluster: &Cluster, reading: &Reading, reason: &Reason) -> Finding {
    let causes = job::decide(&cluster.into(), &reading.request, None, None).reasons;
    match causes.iter().find(|cause| cause.reason() == *reason) {
        Some(cause) => blame(&reading.submitted(), cause).finding(),
        None => Fault::new(Severity::Error, Problem::Other(reason.clone().into()), reading.place_of(reason)).finding(),
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Review {
    /// False for text with neither an interpreter nor a directive.
    pub is_script: bool,
    /// For the script as it is.
    pub answer: Answer,
    /// In the script's order, and then those that have no place in it.
    pub findings: Vec<Finding>,
    /// The directives, and any other line with a finding.
    pub lines: Vec<Line>,
    pub corrected: Option<Corrected>,
    /// The queues that would take the job, best first, if it does not fit even when corrected.
    pub alternatives: Vec<Choice>,
    /// The smallest changes that make the job fit, if no queue takes it.
    pub suggestions: Vec<Suggestion>,
}

/// The script with every clear fault mended. What it asks for is never cut down to fit.
#[derive(Debug, Clone, PartialEq)]
pub struct Corrected {
    pub script: String,
    pub answer: Answer,
}

/// Reviews a script submitted with `args`. `role` is a key of the cluster's roles.
pub fn review(cluster: &Cluster, script: &str, args: &[impl AsRef<str>], role: Option<&str>) -> Review {
    let audit = audit(&cluster.into(), script, args, role, None);
    Review {
        is_script: audit.is_script,
        answer: audit.assessment.answer(),
        findings: findings(&audit.assessment.faults),
        alternatives: audit.alternatives().map(Choice::from).collect(),
        lines: audit.lines,
        corrected: audit.correction.map(|fixed| Corrected { answer: fixed.assessment.answer(), script: fixed.script }),
        suggestions: audit.advice.offers.iter().map(Suggestion::from).collect(),
    }
}
