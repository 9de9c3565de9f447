//! `clusterbook job`

use std::sync::Arc;

use clusterbook_core::System;
use clusterbook_core::job::{Answer, Cost, Verdict};
use clusterbook_core::modules::{self, Load, Review};
use clusterbook_core::report::Report;
use clusterbook_core::sbatch::{self, Assessment, Audit};
use clusterbook_core::units::Duration;
use serde::Serialize;

use super::Outcome;
use super::answer_text::describe;
use super::submission::Submission;
use crate::diagnostic::{self, Diagnostic, Source};
use crate::examples::module_diagnostic;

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

/// An answer in JSON.
#[derive(Serialize)]
struct Priced<'a> {
    #[serde(flatten)]
    answer: Answer,
    least_cost: Option<&'a Cost>,
    no_cost_because: Option<String>,
}

impl<'a> Priced<'a> {
    fn of(assessment: &'a Assessment) -> Self {
        let judgement = &assessment.judgement;
        let no_cost_because = judgement.unpriced.map(|why| why.to_string());
        Self { answer: assessment.answer(), least_cost: judgement.least_cost.as_ref(), no_cost_because }
    }
}

/// The answer to a script, with what its review adds.
#[derive(Serialize)]
struct ScriptReport<'a> {
    #[serde(flatten)]
    answer: Priced<'a>,
    findings: Vec<Diagnostic>,
    corrected_script: Option<&'a str>,
    corrected_answer: Option<Priced<'a>>,
    /// The queues that would take the job, if it does not fit where it is sent.
    alternatives: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    module_loads: Option<serde_json::Value>,
}

pub fn run(args: Args) -> Outcome {
    let (cluster, options) = (crate::site::load_cluster(&args.job.site, &args.job.cluster)?, &args.job.options);
    let role = args.job.role(&cluster)?;
    let mut review = Review::default();
    let bound_headroom = |script: Option<&str>, assessment: &mut Assessment| {
        // Only JSON shows what more would cost nothing.
        if args.job.json {
            let request = sbatch::parse(script, options).request;
            clusterbook_core::fit::bound_headroom(&cluster, &request, role, &mut assessment.judgement);
        }
    };
    let assessment = if let Some(script) = args.job.script()? {
        let mut audit = sbatch::audit(&cluster, &script.text, options, role, args.used);
        bound_headroom(Some(&script.text), &mut audit.assessment);
        if let Some(correction) = &mut audit.correction {
            bound_headroom(Some(&correction.script), &mut correction.assessment);
        }
        review = modules::review(&cluster, &script.text);
        print_audit(&args.job, &cluster, &audit, &review, &script)?;
        audit.assessment
    } else {
        let mut assessment = sbatch::weigh(&cluster, &sbatch::parse(None, options), role, args.used);
        bound_headroom(None, &mut assessment);
        match args.job.json {
            true => super::print_json(&Priced::of(&assessment))?,
            false => super::print(describe(&Report::of_options(&cluster, &assessment), &assessment.judgement)),
        }
        assessment
    };
    Ok(super::status(
        assessment.judgement.verdict == Verdict::Fits && !assessment.has_failing_step() && !review.fails(),
    ))
}

fn print_audit(
    job: &Submission,
    cluster: &System,
    audit: &Audit,
    review: &Review,
    script: &Arc<Source>,
) -> Result<(), super::Failure> {
    let (assessment, correction) = (&audit.assessment, audit.correction.as_ref());
    let mut findings: Vec<_> = assessment.faults.iter().map(|fault| job.diagnostic(fault, Some(script))).collect();
    findings.extend(review.faults().map(|(load, fault)| module_diagnostic(fault).at(script, load.span.clone())));
    if job.json {
        super::print_json(&ScriptReport {
            answer: Priced::of(assessment),
            findings,
            corrected_script: correction.map(|correction| correction.script.as_str()),
            corrected_answer: correction.map(|correction| Priced::of(&correction.assessment)),
            alternatives: audit.alternatives().map(|candidate| candidate.label.as_str()).collect(),
            module_loads: cluster.modules.is_some().then(|| {
                let skipped = review.loads.iter().filter_map(Load::skip).count();
                serde_json::json!({ "judged": review.loads.len() - skipped, "skipped": skipped })
            }),
        })?;
    } else {
        let mut report = Report::of_script(cluster, assessment);
        review.amend(&mut report);
        let summary = describe(&report, &assessment.judgement);
        let blocks = meanings(audit).into_iter().chain(findings.iter().map(diagnostic::render));
        super::print(blocks.chain([summary]).chain(remedies(cluster, audit)).collect::<Vec<_>>().join("\n\n"));
    }
    Ok(())
}

/// Each directive beside what Slurm takes it to ask for.
fn meanings(audit: &Audit) -> Option<String> {
    let explained =
        || audit.lines.iter().filter_map(|line| Some((line.number, line.text.trim_end(), line.meaning.as_ref()?)));
    let width = explained().map(|(_, text, _)| text.chars().count()).max()?.min(48);
    let rows: Vec<String> =
        explained().map(|(number, text, meaning)| format!("{number:>4} | {text:<width$}  {meaning}")).collect();
    Some(rows.join("\n"))
}

fn remedies(cluster: &System, audit: &Audit) -> Vec<String> {
    let corrected = audit.correction.iter().map(|correction| {
        let mut report = Report::of_options(cluster, &correction.assessment);
        modules::review(cluster, &correction.script).amend(&mut report);
        let outcome = describe(&report, &correction.assessment.judgement);
        format!("Corrected script:\n\n{}\n\nAs corrected: {outcome}", correction.script.trim_end())
    });
    let queues: Vec<&str> = audit.alternatives().map(|candidate| candidate.label.as_str()).collect();
    let queues = audit.alternatives().next().map(|best| {
        let (given, dropped) = audit.changes_for(best);
        let steps = [("give", given.join(" ")), ("take out", dropped.join(" "))];
        let steps = steps.iter().filter(|(_, options)| !options.is_empty());
        let steps: Vec<String> = steps.map(|(verb, options)| format!("{verb} {options}")).collect();
        let (all, steps) = (queues.join(", "), steps.join(", and "));
        format!("The job fits these queues, best first: {all}.\nFor {}, {steps}.", best.label)
    });
    corrected.chain(queues).chain(audit.advice.offers.iter().map(ToString::to_string)).collect()
}
