//! The engine's answer to what was read, with each of its reasons placed at the option that causes it.

use super::directive::lines;
use super::{Finding, Given, Reading, Severity, write};
use crate::job::{self, Answer, Reason, Request, Verdict};
use crate::model::Cluster;
use crate::text::nearest;
use crate::units::Duration;

/// Gives the answer, and the faults of reading together with the rules that the job breaks.
pub fn assess(cluster: &Cluster, reading: &Reading, used: Option<Duration>) -> (Answer, Vec<Finding>) {
    let judged = job::judge_used(cluster, &reading.request, used);
    let severity = if judged.verdict == Verdict::Depends { Severity::Warning } else { Severity::Error };
    let is_refused = reading.is_refused();
    let mut findings = reading.findings.clone();
    for reason in &judged.reasons {
        let cause = reading.cause_of(reason);
        if let Some(given) = cause.filter(|given| given.is_placeholder) {
            let replace_this = findings.iter_mut().filter(|finding| finding.place.as_ref() == Some(&given.place));
            replace_this.for_each(|finding| finding.severity = finding.severity.max(severity));
        } else if !is_refused || cause.is_some() && reason.code.starts_with("unknown-") {
            // An option that could not be read may be why any other rule is broken.
            findings.push(Finding { severity, ..explain(cluster, reading, reason) });
        }
    }
    let mut answer = if is_refused { Answer::refused(reading.errors()) } else { judged };
    answer.warnings.splice(0..0, reading.warnings());
    (answer, findings)
}

/// A broken rule as an error at its option, with what to do about it.
pub fn explain(cluster: &Cluster, reading: &Reading, reason: &Reason) -> Finding {
    let cause = reading.cause_of(reason);
    let place = cause.map(|given| given.place.clone());
    let finding = Finding { severity: Severity::Error, reason: reason.clone(), place, fix: None, edits: Vec::new() };
    if let Some((given, value)) =
        cause.and_then(|given| Some((given, meant(cluster, &reading.request, reason, given)?)))
    {
        return finding.rewrite(&given.with_value(&value));
    }
    let option = cause.map(|given| given.name).or(reason.option);
    match (reason.code, option) {
        ("unknown-account", _) => {
            finding.fix("if this is one of your own accounts, ignore this: only typical ones are listed")
        }
        ("missing-option", Some(option)) => finding.fix(format!("add `--{option}`")),
        ("under-minimum", _) => finding.fix("ask for more, or choose another queue"),
        ("qos-not-allowed", _) => finding.fix("choose a QoS that the partition and the account allow"),
        ("account-not-allowed" | "partition-closed", _) => finding.fix("choose another partition"),
        (_, Some(option)) if reason.limit.is_some() && cause.is_none() => {
            finding.fix(format!("give a smaller `--{option}`"))
        }
        (_, Some(option)) if reason.limit.is_some() => {
            finding.fix(format!("lower `--{option}`, or choose another queue"))
        }
        _ => finding,
    }
}

/// The option's value with a mistyped name put right.
fn meant(cluster: &Cluster, request: &Request, reason: &Reason, given: &Given) -> Option<String> {
    let known: Vec<&str> = match reason.code {
        "unknown-partition" => cluster.partitions.names(),
        "unknown-qos" => cluster.qos.names(),
        "unknown-gpu" => cluster.gpu_types(),
        "unknown-feature" => {
            cluster.nodes.values().flat_map(|group| group.features.iter().flatten()).map(String::as_str).collect()
        }
        "qos-not-allowed" => return only_qos(cluster, request).map(String::from),
        _ => return None,
    };
    // The message quotes the name, which may be one of several in the value.
    let typed = reason.message.split('`').nth(1)?;
    let name = nearest(typed, &known).filter(|name| !name.contains('<'))?;
    let separators = [',', ':', '&', '|', '[', ']', '(', ')', '*'];
    let mend = |part: &str| match part.trim_end_matches(separators) {
        word if word == typed => [name, &part[word.len()..]].concat(),
        _ => part.into(),
    };
    Some(given.text().split_inclusive(separators).map(mend).collect()).filter(|value| value != given.text())
}

/// The QoS that the job should have, if its partition leaves no choice.
fn only_qos<'a>(cluster: &'a Cluster, request: &Request) -> Option<&'a str> {
    let [partition] = &request.partitions[..] else { return None };
    let [qos] = cluster.partition(partition)?.1.allow_qos.as_deref()? else { return None };
    (request.qos.as_ref() != Some(qos)).then_some(qos)
}

/// Mends each finding of an absent option whose value the cluster's data gives, with a new directive.
pub(super) fn add_directives(cluster: &Cluster, script: &str, reading: &Reading, findings: &mut [Finding]) {
    let Some(first) = lines(script).next().filter(|_| script.starts_with("#!")) else { return };
    let mut complete = job::complete(cluster, &reading.request);
    complete.qos = only_qos(cluster, &complete).map(String::from).or(complete.qos.take());
    let options = write::options(&complete);
    let end = first.end();
    let is_absent = |finding: &&mut Finding| {
        finding.place.is_none() && matches!(finding.reason.code, "missing-option" | "qos-not-allowed")
    };
    for finding in findings.iter_mut().filter(is_absent) {
        let lead = format!("--{}=", finding.reason.option.unwrap_or_default());
        if let Some(option) = options.iter().find(|option| option.starts_with(&lead)) {
            *finding =
                finding.clone().fix(format!("add `#SBATCH {option}`")).edit(end..end, &format!("\n#SBATCH {option}"));
        }
    }
}
