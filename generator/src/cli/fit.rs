//! `clusterbook fit`

use clusterbook_core::System;
use clusterbook_core::fit::{self, Advice, Candidate, Choice, Interactive};
use clusterbook_core::job::Reason;
use clusterbook_core::report;
use clusterbook_core::sbatch::{self, Program, Reading, write};
use serde::Serialize;

use super::submission::{STDIN, Submission};
use super::{Outcome, answer_text};

/// List every partition and QoS for a job, best first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  clusterbook fit nexus -- --cpus-per-task=8 --mem=64G --gres=gpu:2 --time=2-0")]
pub struct Args {
    #[command(flatten)]
    job: Submission,
    /// List every QoS of each partition, however many there are
    #[arg(long)]
    all: bool,
}

#[derive(Serialize)]
struct Report {
    options: Vec<Queue>,
    suggestions: Vec<Change>,
    /// Why the cheapest queue is not the first.
    passed_over: Option<String>,
}

#[derive(Serialize)]
struct Queue {
    #[serde(flatten)]
    choice: Choice,
    command: String,
    /// `None` if the centre's rules refuse the job from srun, and not from sbatch.
    srun: Option<String>,
    srun_notes: Vec<String>,
}

#[derive(Serialize)]
struct Change {
    message: String,
    #[serde(flatten)]
    queue: Queue,
}

pub fn run(args: Args) -> Outcome {
    let cluster = crate::site::load_cluster(&args.job.site, &args.job.cluster)?;
    let role = args.job.role(&cluster)?;
    let script = args.job.script()?;
    let mut submitted = sbatch::parse(script.as_ref().map(|script| script.text.as_str()), &args.job.options);
    submitted.faults.extend(submitted.dated_faults(cluster.release()));
    let findings: Vec<_> = submitted.faults.iter().map(|fault| args.job.diagnostic(fault, script.as_ref())).collect();
    let reading = Reading::from(submitted.clone());
    if submitted.is_refused() {
        if args.job.json {
            super::print_json(&serde_json::json!({ "options": [], "suggestions": [], "reasons": reading.errors() }))?;
        }
        return Err(findings.into());
    }
    let mut advice = fit::advise(&cluster, &submitted.request, role, &fit::queues(&cluster), usize::MAX);
    submitted.withhold_prices(&mut advice);
    let file = script.as_ref().map(|script| script.name.as_str()).filter(|name| *name != STDIN).unwrap_or("job.sh");
    if args.job.json {
        super::print_json(&report(&cluster, role, &advice, &reading.warnings(), file))?;
    } else {
        super::report(&findings);
        super::print(describe(&cluster, &advice, file, args.all));
    }
    Ok(super::status(advice.candidates.iter().any(Candidate::usable)))
}

fn report(cluster: &System, role: Option<&str>, advice: &Advice, warnings: &[Reason], file: &str) -> Report {
    let queue = |candidate: &Candidate, warnings: &[Reason]| {
        let (request, mut bounded) = (&candidate.request, candidate.clone());
        fit::bound_headroom(cluster, request, role, &mut bounded.judgement);
        let mut choice = Choice::from(&bounded);
        choice.answer.warnings.extend_from_slice(warnings);
        let interactive = Interactive::of(cluster, request, role, Program::Srun.name());
        let srun = (!interactive.is_refused()).then(|| write::srun(request));
        Queue {
            choice,
            command: write::sbatch(request, file),
            srun,
            srun_notes: interactive.notes(&candidate.judgement),
        }
    };
    let changes =
        advice.offers.iter().map(|offer| Change { message: offer.to_string(), queue: queue(&offer.candidate, &[]) });
    Report {
        options: advice.candidates.iter().map(|candidate| queue(candidate, warnings)).collect(),
        suggestions: changes.collect(),
        passed_over: advice.passed_over.as_ref().map(ToString::to_string),
    }
}

fn describe(cluster: &System, advice: &Advice, file: &str, lists_all: bool) -> String {
    let item = |candidate: &Candidate, others: Vec<String>| {
        let report = report::Report::of(cluster, &candidate.judgement);
        let mut lines = vec![format!("{}: {}", candidate.label, answer_text::item(&report))];
        lines.extend(
            (candidate.usable() && !candidate.meant_for_job).then(|| "It is meant for other kinds of job.".into()),
        );
        lines.extend(candidate.is_worth_trying().then(|| write::sbatch(&candidate.request, file)));
        [lines, others].concat().join("\n  ")
    };
    let mut blocks: Vec<String> = if lists_all || advice.candidates.len() <= fit::LISTED_IN_FULL {
        advice.candidates.iter().map(|candidate| item(candidate, Vec::new())).collect()
    } else {
        let groups = advice.by_partition.iter().filter_map(|group| group.split_first());
        let items = groups.map(|(best, others)| item(&advice.candidates[*best], advice.other_qos(others)));
        items.chain(["Add --all to see every QoS in full.".into()]).collect()
    };
    blocks.extend(advice.passed_over.iter().map(ToString::to_string));
    if !advice.candidates.iter().any(Candidate::usable) {
        let mut lines = vec!["No queue that is open to you is known to take this job.".to_owned()];
        for offer in &advice.offers {
            lines.push(format!("  {offer}\n    {}", write::sbatch(&offer.candidate.request, file)));
        }
        blocks.push(lines.join("\n"));
    }
    blocks.join("\n\n")
}
