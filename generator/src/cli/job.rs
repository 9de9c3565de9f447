//! `clusterbook job`

use clusterbook_core::job::{self, Answer, Verdict};
use clusterbook_core::sbatch;
use clusterbook_core::text::{counted, listed};
use clusterbook_core::units::{Duration, Exact};

use super::Outcome;
use super::submission::Submission;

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

pub fn run(args: Args) -> Outcome {
    let cluster = crate::site::load_cluster(&args.job.site, &args.job.cluster)?;
    let script = args.job.script()?;
    let reading = sbatch::read(script.as_ref().map(|script| script.text.as_str()), &args.job.options);
    let mut answer = match reading.is_refused() {
        true => Answer::refused(reading.errors()),
        false => job::judge_used(&cluster, &reading.request, args.used),
    };
    answer.warnings.splice(0..0, reading.warnings());
    if args.job.json {
        super::print_json(&answer)?;
    } else {
        super::print(describe(&answer, args.used));
    }
    Ok(super::status(answer.verdict == Verdict::Fits))
}

/// The verdict in its colour, which `print` drops where it is unwanted.
pub fn headline(answer: &Answer) -> String {
    let colour = match answer.verdict {
        Verdict::Fits => anstyle::AnsiColor::Green,
        Verdict::Depends => anstyle::AnsiColor::Yellow,
        Verdict::NeverStarts | Verdict::Rejected => anstyle::AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    format!("{style}{}{style:#}", answer.headline())
}

fn describe(answer: &Answer, used: Option<Duration>) -> String {
    let mut lines = vec![headline(answer)];
    let mut row = |label: &str, text: Option<String>| lines.extend(text.map(|text| format!("  {label:<12} {text}")));
    answer.reasons.iter().for_each(|reason| row("Because", Some(reason.message.clone())));
    row("Partition", answer.partition.clone());
    row("QoS", answer.qos.clone());
    row("Account", answer.account.clone());
    row(
        if answer.verdict == Verdict::Rejected { "Job" } else { "Allocation" },
        answer.allocation.as_ref().map(ToString::to_string),
    );
    row("Array", (answer.array_tasks > 1).then(|| counted(answer.array_tasks, "task")));
    row("Rate", rate(answer));
    row("Cost", answer.cost.as_ref().map(|cost| used.map_or(cost.to_string(), |used| format!("{cost} for {used}"))));
    row(
        "To start",
        answer.requested_cost.as_ref().filter(|_| used.is_some()).map(|cost| format!("{cost} for the time limit")),
    );
    row(
        "Uses",
        answer.usage.filter(|_| answer.rate.is_none()).map(|usage| match usage.gpu_hours {
            none if none == Exact::ZERO => format!("{} core-hours", usage.core_hours),
            gpu_hours => format!("{} core-hours and {gpu_hours} GPU-hours", usage.core_hours),
        }),
    );
    row(
        "At once",
        answer.at_once.as_ref().map(|at_once| format!("{}: {}", counted(at_once.jobs, "job"), at_once.because)),
    );
    answer.warnings.iter().for_each(|warning| row("Note", Some(warning.message.clone())));
    answer.unchecked.iter().for_each(|what| row("Not checked", Some(what.clone())));
    lines.join("\n")
}

/// "96 SU an hour, set by 2 a100 GPUs".
fn rate(answer: &Answer) -> Option<String> {
    let (rate, pricing) = answer.rate.zip(answer.pricing.as_ref())?;
    let mut text = format!("{rate} {} an hour", pricing.currency);
    let setters: Vec<&str> =
        pricing.terms.iter().filter(|term| term.sets_price).map(|term| term.label.as_str()).collect();
    if rate.min == rate.max && !setters.is_empty() {
        text += &format!(", set by {}", listed(&setters, "and"));
    }
    if pricing.factor != Exact::ONE {
        text += &format!("; charged {} times", pricing.factor);
    }
    Some(text)
}
