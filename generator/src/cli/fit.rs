//! `clusterbook fit`

use clusterbook_core::fit::{self, Choice, Fit};
use clusterbook_core::job::{Answer, Verdict};
use clusterbook_core::sbatch::{self, Reading, write};
use clusterbook_core::text::name_hint;
use serde::Serialize;

use super::submission::{STDIN, Submission};
use super::{Failure, Outcome};
use crate::diagnostic::Diagnostic;

/// List every partition and QoS for a job, best first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  clusterbook fit nexus -- --cpus-per-task=8 --mem=64G --gres=gpu:2 --time=2-0")]
pub struct Args {
    #[command(flatten)]
    job: Submission,
    /// Who you are, where some queues are kept for a role such as contributor
    #[arg(long, value_name = "NAME")]
    role: Option<String>,
}

#[derive(Serialize)]
struct Report<'a> {
    options: Vec<Queue<'a>>,
    suggestions: Vec<Change<'a>>,
}

#[derive(Serialize)]
struct Queue<'a> {
    #[serde(flatten)]
    choice: &'a Choice,
    command: String,
    srun: String,
}

#[derive(Serialize)]
struct Change<'a> {
    message: &'a str,
    #[serde(flatten)]
    queue: Queue<'a>,
}

pub fn run(args: Args) -> Outcome {
    let cluster = crate::site::load_cluster(&args.job.site, &args.job.cluster)?;
    if let Some(role) = args.role.as_deref().filter(|role| cluster.roles.get(role).is_none()) {
        let unknown = Diagnostic::error("unknown-role", format!("{} has no role `{role}`", cluster.name));
        return Err(Failure::Usage(unknown.hint(name_hint(role, &cluster.roles.names())).into()));
    }
    let script = args.job.script()?;
    let reading = sbatch::read(script.as_ref().map(|script| script.text.as_str()), &args.job.options);
    let findings: Vec<_> =
        reading.findings.iter().map(|finding| args.job.diagnostic(finding, script.as_ref())).collect();
    if reading.is_refused() {
        if args.job.json {
            super::print_json(&serde_json::json!({ "options": [], "suggestions": [], "reasons": reading.errors() }))?;
        }
        return Err(findings.into());
    }
    let mut fit = fit::fit(&cluster, &reading.request, args.role.as_deref());
    let file = script.as_ref().map(|script| script.name.as_str()).filter(|name| *name != STDIN).unwrap_or("job.sh");
    if args.job.json {
        super::print_json(&report(&mut fit, &reading, file))?;
    } else {
        super::report(&findings);
        super::print(describe(&fit, file));
    }
    Ok(super::status(fit.options.iter().any(Choice::usable)))
}

fn report<'a>(fit: &'a mut Fit, reading: &Reading, file: &str) -> Report<'a> {
    fit.options.iter_mut().for_each(|choice| choice.answer.warnings.extend(reading.warnings()));
    let queue = |choice: &'a Choice| Queue {
        choice,
        command: write::sbatch(&choice.request, file),
        srun: write::srun(&choice.request),
    };
    let changes =
        fit.suggestions.iter().map(|change| Change { message: &change.message, queue: queue(&change.choice) });
    Report { options: fit.options.iter().map(queue).collect(), suggestions: changes.collect() }
}

fn describe(fit: &Fit, file: &str) -> String {
    let mut blocks: Vec<String> = fit.options.iter().map(|choice| option(choice, file)).collect();
    if !fit.options.iter().any(Choice::usable) {
        let mut lines = vec!["No queue that is open to you is known to take this job.".to_owned()];
        for change in &fit.suggestions {
            lines.push(format!("  {}\n    {}", change.message, write::sbatch(&change.choice.request, file)));
        }
        blocks.push(lines.join("\n"));
    }
    blocks.join("\n\n")
}

fn option(choice: &Choice, file: &str) -> String {
    let Answer { verdict, reasons, warnings, cost, at_once, .. } = &choice.answer;
    let mut lines = vec![format!("{}: {}", choice.label, super::answer_text::headline(&choice.answer))];
    lines.extend(reasons.iter().map(|reason| reason.message.clone()));
    if *verdict == Verdict::Fits {
        lines.extend(warnings.iter().map(|warning| warning.message.clone()));
        lines.extend((!choice.meant_for_job).then(|| "It is meant for other kinds of job.".into()));
        lines.extend(cost.iter().map(|cost| format!("Cost: {cost}.")));
        lines.extend(at_once.iter().map(|at_once| format!("At once: {} ({}).", at_once.jobs, at_once.because)));
        lines.extend(choice.open.then(|| write::sbatch(&choice.request, file)));
    }
    lines.join("\n  ")
}
