//! A job script gone through line by line, and corrected where what was meant is clear.

use super::directive::lines;
use super::{Assessment, Fault, Origin, Problem, Submitted, assess, correction, meaning, parse, write};
use crate::fit::{self, Advice, Candidate};
use crate::job::Request;
use crate::model::System;
use crate::units::Duration;

/// Each round mends one fault, and may uncover another: an en dash, then the mistyped name after it.
const MOST_ROUNDS: usize = 60;
/// The queues whose warnings are worked out, where the job must move.
const DETAILED_QUEUES: usize = 12;

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// False for text with neither an interpreter nor a directive.
    pub is_script: bool,
    /// Of the script as it is. Its faults are in the script's order, and then those that have no place in it.
    pub assessment: Assessment,
    /// The directives, and any other line with a fault.
    pub lines: Vec<Line>,
    pub correction: Option<Correction>,
    /// Every queue's judgement, if the job does not fit even when corrected.
    pub advice: Advice,
    /// The job that `advice` is for.
    request: Request,
}

impl Audit {
    /// The queues that would take the job, best first.
    pub fn alternatives(&self) -> impl Iterator<Item = &Candidate> {
        self.advice.candidates.iter().filter(|candidate| candidate.usable())
    }

    /// What the script must say to reach a queue: the options to give, and the names of those to take out.
    pub fn changes_for(&self, candidate: &Candidate) -> (Vec<String>, Vec<String>) {
        let (own, mut wanted) = (write::options(&self.request), write::options(&candidate.request));
        let name = |option: &String| String::from(option.split('=').next().unwrap_or_default());
        let dropped = own.iter().map(name).filter(|own| !wanted.iter().any(|option| name(option) == *own)).collect();
        wanted.retain(|option| !own.contains(option) || matches!(&*name(option), "--partition" | "--qos"));
        (wanted, dropped)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
    /// What Slurm takes the line to ask for.
    pub meaning: Option<String>,
    /// Indices into the review's findings.
    pub findings: Vec<usize>,
}

/// The script with every clear fault mended. It keeps each valid request of the original.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Correction {
    pub script: String,
    pub assessment: Assessment,
}

/// Reviews a script submitted with `args`. `role` is a key of the cluster's roles, and `used` the time to charge for.
pub fn audit(
    cluster: &System,
    script: &str,
    args: &[impl AsRef<str>],
    role: Option<&str>,
    used: Option<Duration>,
) -> Audit {
    let examine = |script: &str| {
        let submitted = parse(Some(script), args);
        let mut assessment = assess::weigh(cluster, &submitted, role, used);
        assess::add_directives(cluster, script, &submitted, &mut assessment.faults);
        assessment.faults.sort_by_key(|fault| start_in_script(fault).unwrap_or(usize::MAX));
        (submitted, assessment)
    };
    let (mut submitted, mut assessment) = examine(script);
    let is_script = script.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').starts_with("#!")
        || script.contains("#SBATCH")
        || script.contains("#PBS ");
    let lines = annotate(script, &submitted, &assessment.faults);
    for fault in assessment.faults.iter_mut().filter(|fault| start_in_script(fault).is_some()) {
        if correction::mend(script, args, &submitted, fault).is_none() {
            fault.edits.clear();
        }
    }

    let mut correction: Option<Correction> = None;
    for _ in 0..if is_script { MOST_ROUNDS } else { 0 } {
        let (text, latest) = correction.as_ref().map_or((script, &assessment), |last| (&last.script, &last.assessment));
        let mend = |fault| correction::mend(text, args, &submitted, fault);
        let Some(script) = in_order_of_mending(&latest.faults).find_map(mend) else { break };
        let (new_submitted, assessment) = examine(&script);
        (submitted, correction) = (new_submitted, Some(Correction { script, assessment }));
    }

    let latest = correction.as_ref().map_or(&assessment, |correction| &correction.assessment);
    let mut advice = match latest.judgement.is_granted() || latest.is_refused {
        true => Advice::default(),
        false => fit::advise(cluster, &submitted.request, role, &fit::queues(cluster), DETAILED_QUEUES),
    };
    submitted.withhold_prices(&mut advice);
    Audit { is_script, assessment, lines, correction, advice, request: submitted.request }
}

/// Line breaks come first, because any other edit may border on one. New directives each go on top, so last first.
fn in_order_of_mending(faults: &[Fault]) -> impl Iterator<Item = &Fault> {
    let line_breaks = faults.iter().filter(|fault| fault.problem == Problem::DosLineBreaks);
    let placed = faults.iter().filter(|fault| fault.place.is_some());
    line_breaks.chain(placed).chain(faults.iter().rev().filter(|fault| fault.place.is_none()))
}

fn start_in_script(fault: &Fault) -> Option<usize> {
    fault.place.as_ref().filter(|place| place.origin == Origin::Script).map(|place| place.span.start)
}

fn annotate(script: &str, submitted: &Submitted, faults: &[Fault]) -> Vec<Line> {
    let mut starts = faults.iter().filter_map(start_in_script).enumerate().peekable();
    let mut options = submitted.options.iter().filter(|given| given.place.origin == Origin::Script).peekable();
    let mut annotated = Vec::new();
    for (index, line) in lines(script).enumerate() {
        let here = std::iter::from_fn(|| starts.next_if(|(_, start)| *start <= line.end())).map(|(index, _)| index);
        let here: Vec<usize> = here.collect();
        let given = std::iter::from_fn(|| options.next_if(|given| given.place.span.start <= line.end()));
        let meanings: Vec<String> = given.filter_map(|given| meaning::of(given, submitted)).collect();
        if line.directive().is_some() || !here.is_empty() {
            let meaning = (!meanings.is_empty()).then(|| meanings.join("; "));
            annotated.push(Line {
                number: index + 1,
                text: super::finding::cut(line.text, 400),
                meaning,
                findings: here,
            });
        }
    }
    annotated
}
