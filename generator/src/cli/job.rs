//! `clusterbook job`

use std::sync::Arc;

use clusterbook_core::job::{Answer, Verdict};
use clusterbook_core::sbatch::{self, Review};
use clusterbook_core::units::Duration;
use serde::Serialize;

use super::Outcome;
use super::answer_text::{describe, headline};
use super::submission::Submission;
use crate::diagnostic::{self, Diagnostic, Source};

/// Say what Slurm will do with a job, and what it will cost
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clusterbook job zaratan -- --partition=gpu --gres=gpu:a100:2 -c 24 --mem=360G --time=50:00:00
  clusterbook job cml --script train.sh")]
pub struct Args {
    #[command(flatten)]
    job: Submission,
    /// Charge for this run time instead of the time limit, such as 02:13:37 or 10h
    #[arg(long, value_name = "TIME")]
    used: Option<Duration>,
}

/// The answer to a script, with what its review adds.
#[derive(Serialize)]
struct ScriptReport<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    findings: Vec<Diagnostic>,
    corrected_script: Option<&'a str>,
    /// The queues that would take the job, if it does not fit where it is sent.
    alternatives: Vec<&'a str>,
}

pub fn run(args: Args) -> Outcome {
    let cluster = crate::site::load_cluster(&args.job.site, &args.job.cluster)?;
    let script = args.job.script()?;
    let reading = sbatch::read(script.as_ref().map(|script| script.text.as_str()), &args.job.options);
    let (answer, _) = sbatch::assess(&cluster, &reading, args.used);
    match script.map(|script| (sbatch::review(&cluster, &script.text, &args.job.options, None), script)) {
        None if args.job.json => super::print_json(&answer)?,
        None => super::print(describe(&answer, args.used)),
        Some((review, script)) if args.job.json => super::print_json(&ScriptReport {
            answer: &answer,
            findings: diagnostics(&args.job, &review, &script),
            corrected_script: review.corrected.as_ref().map(|corrected| corrected.script.as_str()),
            alternatives: review.alternatives.iter().map(|choice| choice.label.as_str()).collect(),
        })?,
        Some((review, script)) => {
            let findings = diagnostics(&args.job, &review, &script);
            let blocks = meanings(&review).into_iter().chain(findings.iter().map(diagnostic::render));
            let blocks: Vec<String> =
                blocks.chain([describe(&summary(&answer, &review), args.used)]).chain(remedies(&review)).collect();
            super::print(blocks.join("\n\n"));
        }
    }
    Ok(super::status(answer.verdict == Verdict::Fits))
}

fn diagnostics(job: &Submission, review: &Review, script: &Arc<Source>) -> Vec<Diagnostic> {
    review.findings.iter().map(|finding| job.diagnostic(finding, Some(script))).collect()
}

/// Each directive beside what Slurm takes it to ask for.
fn meanings(review: &Review) -> Option<String> {
    let explained =
        || review.lines.iter().filter_map(|line| Some((line.number, line.text.trim_end(), line.meaning.as_ref()?)));
    let width = explained().map(|(_, text, _)| text.chars().count()).max()?.min(48);
    let rows: Vec<String> =
        explained().map(|(number, text, meaning)| format!("{number:>4} | {text:<width$}  {meaning}")).collect();
    Some(rows.join("\n"))
}

/// The answer without what has already been shown at its line.
fn summary(answer: &Answer, review: &Review) -> Answer {
    let mut summary = answer.clone();
    for reasons in [&mut summary.reasons, &mut summary.warnings] {
        reasons.retain(|reason| {
            !review.findings.iter().any(|finding| reason.message.starts_with(&finding.reason.message))
        });
    }
    summary
}

fn remedies(review: &Review) -> Vec<String> {
    let corrected = review.corrected.iter().map(|corrected| {
        let reasons = corrected.answer.reasons.iter().map(|reason| format!("\n  {}", reason.message));
        let verdict: String = [headline(&corrected.answer)].into_iter().chain(reasons).collect();
        format!("Corrected script:\n\n{}\n\nAs corrected: {verdict}", corrected.script.trim_end())
    });
    let queues: Vec<&str> = review.alternatives.iter().map(|choice| choice.label.as_str()).collect();
    let queues = (!queues.is_empty()).then(|| format!("The job fits these queues, best first: {}.", queues.join(", ")));
    corrected.chain(queues).chain(review.suggestions.iter().map(|change| change.message.clone())).collect()
}
