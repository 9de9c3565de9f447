//! `clusterbook usage`

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clusterbook_core::plan::Resource;
use clusterbook_core::plan::usage::{self, Problem, Question, Usage};
use clusterbook_core::text::counted;

use super::Outcome;
use super::planning::{self, Allocation, Target, Text, Today, positive};
use crate::diagnostic::{Diagnostic, Source};

/// Price the output of `sacct -P` by job, user and state, and say when the balance runs out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sacct -P -X -a -A lab-aac -S 2026-10-01 -o JobID,User,Partition,QOS,State,AllocTRES,Elapsed,Start,End > jobs.txt
  clusterbook usage zaratan jobs.txt --balance 40kSU --kind departmental")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// The saved output of `sacct -P`, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// What is left in the account, such as 5000 or 5k
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    balance: Option<String>,
    /// The days that the output covers; by default, from the command above it or from Start and End
    #[arg(long, value_name = "N", value_parser = positive)]
    days: Option<u64>,
    /// How many of the dearest jobs to list. JSON has them all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    allocation: Allocation,
    #[command(flatten)]
    today: Today,
}

pub fn run(args: Args) -> Outcome {
    let (cluster, today) = (args.target.load()?, args.today.date());
    let currency = args.allocation.currency(&cluster)?;
    let balance = args.balance.map(|text| planning::amount(&cluster, Resource::Compute(currency), "--balance", &text));
    let lifetime = args.allocation.lifetime(&cluster)?;
    let question = Question { currency, balance: balance.transpose()?, lifetime, days: args.days };
    let source = read(&args.file)?;
    let usage = usage::report(&cluster, &source.text, &question, today)
        .map_err(|problem| diagnostic(problem, &source).hint(format!("run `{}`", usage::command(&cluster, today))))?;
    args.target.print(&usage, || describe(&usage, args.top))?;
    Ok(super::status(usage.unpriced == 0))
}

/// A job's name may be in any encoding.
fn read(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let mut bytes = Vec::new();
    let (name, outcome) = match path == Path::new("-") {
        true => ("standard input".into(), std::io::stdin().read_to_end(&mut bytes)),
        false => {
            (path.display().to_string(), std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)))
        }
    };
    outcome.map_err(|error| Diagnostic::io("read", &name, &error))?;
    Ok(Source::new(name, String::from_utf8_lossy(&bytes)))
}

fn diagnostic(problem: Problem, source: &Arc<Source>) -> Diagnostic {
    let Some(line) = problem.line else {
        return Diagnostic::error("sacct", format!("{}: {}", source.name, problem.message));
    };
    let start = source.text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let length = source.text[start..].lines().next().map_or(0, str::len);
    Diagnostic::error("sacct", problem.message).at(source, start..start + length)
}

fn describe(usage: &Usage, top: usize) -> Text {
    let failed = usage.failed.as_ref().map(|failed| {
        format!("{} failed or timed out, at a cost of {} {}.", counted(failed.jobs, "job"), failed.cost, usage.unit)
    });
    let mut text = Text::new(usage.unpriced == 0, &usage.headline).lines("", &usage.working).lines("", failed);
    text = text.lines("Note: ", &usage.warnings);
    if let Some(forecast) = &usage.forecast {
        text = text.section(&forecast.headline, &forecast.working);
    }
    let jobs = Some(usage.job_sheet(top)).filter(|sheet| !sheet.rows.is_empty());
    text.sheets(usage.groupings().map(|(title, groups)| usage.group_sheet(title, groups))).sheets(jobs)
}
