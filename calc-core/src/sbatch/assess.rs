//! The engine's judgement of what was read, with each broken rule placed at the option that breaks it.

use super::directive::lines;
use super::{Fault, Given, Problem, Remedy, Severity, Submitted, oversized_step, write};
use crate::fit::Advice;
use crate::job::filter::Submitter;
use crate::job::{self, Answer, Cause, Judgement, NameKind, Reason, Request, Unpriced, Verdict};
use crate::model::System;
use crate::text::slip_for;
use crate::units::Duration;

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    pub judgement: Judgement,
    /// The faults of reading, and then the rules that the job breaks.
    pub faults: Vec<Fault>,
    /// True if sbatch would stop before it asked the cluster.
    pub is_refused: bool,
}

impl Assessment {
    /// True if the job starts and an `srun` in it then fails.
    pub fn has_failing_step(&self) -> bool {
        self.faults.iter().any(|fault| fault.is_error() && matches!(fault.problem, Problem::StepTooLarge { .. }))
    }

    /// The judgement in words, with the faults of reading among its reasons and warnings.
    pub fn answer(&self) -> Answer {
        let mut answer = self.judgement.answer();
        answer.reasons.extend(self.reading_faults(true));
        answer.warnings.splice(0..0, self.reading_faults(false));
        answer
    }

    /// The faults of reading for which sbatch refuses the job, or else the others, each with its fix.
    pub(crate) fn reading_faults(&self, refusing: bool) -> impl Iterator<Item = Reason> {
        let of_reading = self.faults.iter().filter(|fault| fault.cause().is_none() && fault.severity > Severity::Note);
        let chosen = of_reading.filter(move |fault| (self.is_refused && fault.is_error()) == refusing);
        chosen.map(|fault| fault.finding().with_fix())
    }
}

impl Submitted {
    /// The engine's judgement of `request`, which is this job, perhaps in another queue or with more options.
    pub fn decide(&self, cluster: &System, request: &Request, role: Option<&str>, used: Option<Duration>) -> Judgement {
        let typed: Vec<(&str, &str)> = self.options.iter().map(|given| (given.name, given.text())).collect();
        let command = self.program.map(super::Program::name);
        job::decide_typed(cluster, request, Submitter { role, options: &typed, command }, used)
    }

    /// True if sbatch would obey a line that was not understood here, so that the job's size is not known.
    fn is_partly_unread(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault.problem, Problem::ForeignDirective { is_read: false, .. }))
    }

    /// Takes the prices out of advice for this job, if its size is not known.
    pub fn withhold_prices(&self, advice: &mut Advice) {
        if self.is_partly_unread() {
            let offered = advice.offers.iter_mut().map(|offer| &mut offer.candidate);
            advice
                .candidates
                .iter_mut()
                .chain(offered)
                .for_each(|each| each.judgement.withhold_price(Unpriced::Unread));
            advice.passed_over = None;
        }
    }
}

/// Judges what was read. `role` is a key of the cluster's roles, and `used` the time to charge for.
pub fn weigh(cluster: &System, submitted: &Submitted, role: Option<&str>, used: Option<Duration>) -> Assessment {
    let mut judgement = submitted.decide(cluster, &submitted.request, role, used);
    let severity = if judgement.verdict == Verdict::Depends { Severity::Warning } else { Severity::Error };
    let mut faults = submitted.faults.clone();
    faults.extend(submitted.dated_faults(cluster.release()));
    let is_refused = faults.iter().any(Fault::is_error);
    for cause in &judgement.reasons {
        let source = submitted.source_of(cause);
        if let Some(given) = source.filter(|given| given.is_placeholder) {
            let replace_this = faults.iter_mut().filter(|fault| fault.place.as_ref() == Some(&given.place));
            replace_this.for_each(|fault| fault.severity = fault.severity.max(severity));
        } else if !is_refused || source.is_some() && matches!(cause, Cause::UnknownName { .. }) {
            // An option that could not be read may be why any other rule is broken.
            faults.push(Fault { severity, ..blame(submitted, cause) });
        }
    }
    if is_refused {
        judgement = Judgement::unread();
    } else if submitted.is_partly_unread() {
        judgement.withhold_price(Unpriced::Unread);
    }
    for step in &submitted.steps {
        let dated = step.dated_faults(cluster.release()).into_iter().map(|fault| Fault {
            severity: Severity::Warning,
            edits: Vec::new(),
            ..fault
        });
        faults.extend(step.faults.iter().cloned().chain(dated).chain(oversized_step(
            &submitted.request,
            &judgement,
            step,
        )));
    }
    Assessment { judgement, faults, is_refused }
}

/// A broken rule as an error at its option.
pub fn blame(submitted: &Submitted, cause: &Cause) -> Fault {
    let source = submitted.source_of(cause);
    let problem = Problem::Rule(cause.clone().into(), source.map(|given| given.name));
    let fault = Fault::new(Severity::Error, problem, source.map(|given| given.place.clone()));
    match source.and_then(|given| Some(given.with_value(&meant(cause, given)?))) {
        Some(option) => fault.rewrite(&option),
        None => fault,
    }
}

/// The option's value with a mistyped name put right. Another account or licence is never a mere slip.
fn meant(cause: &Cause, given: &Given) -> Option<String> {
    use NameKind::{Feature, GpuType, Partition, Qos};
    if let Cause::GpuTypeAsGres(kind) = cause {
        return given.text().starts_with(kind).then(|| format!("gpu:{}", given.text()));
    }
    let Cause::UnknownName { kind: Partition | Qos | GpuType | Feature, typed, known } = cause else { return None };
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    let name = slip_for(typed, &known).filter(|name| !name.contains('<'))?;
    let separators = [',', ':', '&', '|', '[', ']', '(', ')', '*'];
    let mend = |part: &str| match part.trim_end_matches(separators) {
        word if word == typed => [name, &part[word.len()..]].concat(),
        _ => part.into(),
    };
    Some(given.text().split_inclusive(separators).map(mend).collect()).filter(|value| value != given.text())
}

/// The QoS that the job should have, if its partition leaves no choice.
fn only_qos<'a>(cluster: &'a System, request: &Request) -> Option<&'a str> {
    let [partition] = &request.partitions[..] else { return None };
    let [qos] = cluster.partition(partition)?.1.allow_qos.as_deref()? else { return None };
    (request.qos.as_ref() != Some(qos)).then_some(qos)
}

/// Mends each fault of an absent option whose value the cluster's data gives, with a new directive.
pub(super) fn add_directives(cluster: &System, script: &str, submitted: &Submitted, faults: &mut [Fault]) {
    let Some(first) = lines(script).next().filter(|_| script.starts_with("#!")) else { return };
    let mut complete = job::complete(cluster, &submitted.request);
    complete.qos = only_qos(cluster, &complete).map(String::from).or(complete.qos.take());
    let options = write::options(&complete);
    let end = first.end();
    for fault in faults.iter_mut().filter(|fault| fault.place.is_none()) {
        let absent = fault
            .cause()
            .filter(|cause| matches!(cause, Cause::MissingOption { .. } | Cause::QosNotInPartition { .. }));
        let Some(subject) = absent.and_then(Cause::subject) else { continue };
        let lead = format!("--{}=", subject.option());
        if let Some(option) = options.iter().find(|option| option.starts_with(&lead)) {
            *fault = fault
                .clone()
                .remedy(Remedy::AddDirective(option.clone()))
                .edit(end..end, &format!("\n#SBATCH {option}"));
        }
    }
}
