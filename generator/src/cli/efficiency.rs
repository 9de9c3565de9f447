//! `clusterbook efficiency`

use std::path::PathBuf;

use clusterbook_core::efficiency::{self, Kind, NoAdvice, Report, Run, Suggestion};
use clusterbook_core::units::{Duration, Exact};
use rayon::prelude::*;
use serde::Serialize;

use super::Outcome;
use super::planning::{Target, Text, misuse};
use super::usage::{diagnostic, read};

/// Set what finished jobs used against what they reserved, and say what to ask for next time
#[derive(clap::Args)]
#[command(after_help = format!("Examples:
  sacct -P -D -S now-7days -o {} > jobs.txt
  clusterbook efficiency zaratan jobs.txt
  seff 8148416 | clusterbook efficiency zaratan --script job.sh", efficiency::COLUMNS))]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// The saved output of `sacct -P` or `seff`, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// A job's script, to print with only its request changed
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Only the jobs with this name, and those sized together with this ID
    #[arg(long, value_name = "NAME|ID")]
    job: Option<String>,
    /// How many kinds of job, and how many runs of each, to show. JSON has them all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
}

type Advised<'a> = (&'a Kind<'a>, Result<Suggestion, NoAdvice>);

pub fn run(args: Args) -> Outcome {
    let cluster = args.target.load()?;
    let (source, script) = (read(&args.file)?, args.script.as_deref().map(read).transpose()?);
    let report = efficiency::report(&cluster, &source.text, script.as_ref().map(|script| script.text.as_str()))
        .map_err(|problem| diagnostic(problem, &source).hint(format!("run `{}`", efficiency::command(&cluster))))?;
    let kinds = report.matching(args.job.as_deref().unwrap_or_default());
    if let Some(wanted) = args.job.as_ref().filter(|_| kinds.is_empty()) {
        return Err(misuse(format!("no job has the name or ID `{wanted}`"), "leave out --job to see them all"));
    }
    let scripted = report.scripted(&kinds);
    let warnings: Vec<&str> = report.warnings.iter().map(String::as_str).chain(scripted.err()).collect();
    let is_scripted = |kind| scripted.ok().flatten().is_some_and(|own| std::ptr::eq(own, kind));
    let shown =
        kinds.par_iter().enumerate().filter(|(at, kind)| args.target.json || *at < args.top || is_scripted(**kind));
    let advised: Vec<Advised> = shown.map(|(_, kind)| (*kind, report.advise(kind, is_scripted(*kind)))).collect();
    args.target.print(&Reply::of(&report, &advised, &warnings), || describe(&report, &advised, &warnings, args.top))?;
    Ok(super::status(report.unread == 0))
}

fn describe(report: &Report, advised: &[Advised], warnings: &[&str], top: usize) -> Text {
    let mut text = Text::new(report.unread == 0, &report.headline()).lines("Note: ", warnings);
    text = text.sheets((advised.len() > 1).then(|| report.sheet(top)));
    for (kind, advice) in advised {
        let mut lines = Vec::from_iter(report.spread(kind));
        for run in report.runs_of(kind).skip(kind.runs.len().saturating_sub(top)) {
            lines.push(format!("{} {}", run.id, run.state));
            for gauge in run.gauges() {
                let filled = gauge.fraction.map(|share| (share.min(1.0) * 20.0).ceil() as usize);
                let bar = filled.map(|filled| "█".repeat(filled) + &"·".repeat(20 - filled)).unwrap_or_default();
                lines.push(format!("  {:8}  {bar:20}  {}", gauge.label, gauge.text));
            }
            lines.extend(run.cost_sentence().map(|sentence| format!("  {sentence}")));
            let reason = run.no_advice().filter(|own| advice.as_ref().err() != Some(own));
            lines.extend(reason.map(|reason| format!("  No advice rests on this run. {reason}")));
        }
        text = text.section(&kind.title(), &lines);
        text = match advice {
            Err(reason) => text.lines("No advice. ", [reason.to_string()]),
            Ok(suggestion) => text
                .lines("", ["Ask for this next time, with your other options:"])
                .lines("  ", suggestion.lines.lines())
                .lines("", suggestion.saving.as_ref().map(|saving| saving.sentence()))
                .lines("", [&suggestion.headroom])
                .lines("Note: ", &suggestion.notes)
                .script("Your script, changed", suggestion.script.as_deref()),
        };
    }
    text
}

#[derive(Serialize)]
struct Reply<'a> {
    headline: String,
    /// In the order of the text.
    jobs: Vec<Job<'a>>,
    /// The most wasteful first.
    kinds: Vec<Group<'a>>,
    unread: u64,
    warnings: &'a [&'a str],
}

#[derive(Serialize)]
struct Job<'a> {
    id: &'a str,
    name: Option<&'a str>,
    user: Option<&'a str>,
    state: &'a str,
    elapsed: Duration,
    cpu_efficiency: Option<f64>,
    mem_efficiency: Option<f64>,
    time_efficiency: Option<f64>,
    gpu_efficiency: Option<f64>,
    cost: Option<Exact>,
    unused_cost: Option<Exact>,
    unit: Option<&'a str>,
    suggested: Option<&'a Suggestion>,
    no_advice: Option<String>,
}

#[derive(Serialize)]
struct Group<'a> {
    name: Option<&'a str>,
    user: Option<&'a str>,
    jobs: Vec<&'a str>,
    spread: Option<String>,
    idle_core_hours: Exact,
    unused_cost: Option<Exact>,
    unit: Option<&'a str>,
}

impl<'a> Reply<'a> {
    fn of(report: &'a Report, advised: &'a [Advised], warnings: &'a [&'a str]) -> Self {
        let each_run = |(kind, advice): &'a Advised| kind.runs.iter().map(move |at| (*at, advice));
        let mut runs: Vec<_> = advised.iter().flat_map(each_run).collect();
        runs.sort_unstable_by_key(|(at, _)| *at);
        let group = |(kind, _): &'a Advised| Group {
            name: kind.name,
            user: kind.user,
            jobs: report.runs_of(kind).map(|run| run.id).collect(),
            spread: report.spread(kind),
            idle_core_hours: kind.idle_core_hours,
            unused_cost: kind.price.map(|price| price.unused),
            unit: kind.price.map(|price| price.unit),
        };
        Self {
            headline: report.headline(),
            jobs: runs.into_iter().map(|(at, advice)| Job::of(&report.runs[at], advice)).collect(),
            kinds: advised.iter().map(group).collect(),
            unread: report.unread,
            warnings,
        }
    }
}

impl<'a> Job<'a> {
    fn of(run: &'a Run, advice: &'a Result<Suggestion, NoAdvice>) -> Self {
        let advice = run.no_advice().map_or(advice.as_ref().map_err(|reason| *reason), Err);
        Self {
            id: run.id,
            name: run.name,
            user: run.user,
            state: run.state,
            elapsed: run.elapsed,
            cpu_efficiency: run.cpu_efficiency(),
            mem_efficiency: run.mem_efficiency(),
            time_efficiency: run.time_efficiency(),
            gpu_efficiency: run.gpu_efficiency(),
            cost: run.price.map(|price| price.cost),
            unused_cost: run.price.filter(|_| run.is_measured()).map(|price| price.unused),
            unit: run.price.map(|price| price.unit),
            suggested: advice.ok(),
            no_advice: advice.err().map(|reason| reason.to_string()),
        }
    }
}
