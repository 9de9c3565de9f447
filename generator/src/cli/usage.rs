//! `clusterbook usage`

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clusterbook_core::plan::Resource;
use clusterbook_core::plan::usage::{self, Problem, Question, Usage};
use clusterbook_core::text::counted;
use clusterbook_core::units::with_unit;

use super::Outcome;
use super::planning::{self, Allocation, Target, Text, Today, days};
use crate::diagnostic::{Diagnostic, Source};

/// Price the output of `sacct -P` by job, user and state, and say when the balance runs out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sacct -P -X -D -T -a -A lab-aac -S now-90days \\
      -o JobID,Account,User,Partition,QOS,State,AllocTRES,Elapsed,Start,End > jobs.txt
  clusterbook usage zaratan jobs.txt --balance 40kSU --granted 2026-09-01")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// The saved output of `sacct -P`, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// What is left in the account, such as 5000 or 5k
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    balance: Option<String>,
    /// The days that the output covers; by default, from the command above it, or from the first Start to today
    #[arg(long, value_name = "N", value_parser = days)]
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
    let usage = usage::report_on(&cluster, &source.text, &question, today)
        .map_err(|problem| diagnostic(problem, &source).hint(format!("run `{}`", usage::command(&cluster, today))))?;
    let next =
        format!("This output also shows what the jobs used: give it to `clusterbook efficiency {}`.", cluster.id);
    let next = Some(next).filter(|_| clusterbook_core::efficiency::has_columns(&source.text));
    args.target.print(&usage, || describe(&usage, args.top).section("Next", next.as_slice()))?;
    Ok(super::status(usage.unpriced == 0))
}

/// A job's name may be in any encoding.
pub fn read(path: &Path) -> Result<Arc<Source>, Diagnostic> {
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

pub fn diagnostic(problem: Problem, source: &Arc<Source>) -> Diagnostic {
    let Some(line) = problem.line else {
        return Diagnostic::error("sacct", format!("{}: {}", source.name, problem.message));
    };
    let row = clusterbook_core::sacct::lines(&source.text).nth(line - 1).unwrap_or(&source.text);
    let start = row.as_ptr().addr() - source.text.as_ptr().addr();
    Diagnostic::error("sacct", problem.message).at(source, start..start + row.len())
}

fn describe(usage: &Usage, top: usize) -> Text {
    let failed = usage.failed.as_ref().map(|failed| {
        format!(
            "{} failed or timed out, at a cost of {}.",
            counted(failed.jobs, "job"),
            with_unit(failed.cost, usage.unit)
        )
    });
    let mut text = Text::new(usage.unpriced == 0, &usage.headline).lines("", &usage.working).lines("", failed);
    text = text.lines("Note: ", &usage.warnings);
    if let Some(forecast) = &usage.forecast {
        text = text.section(&forecast.headline, &forecast.working);
    }
    let jobs = Some(usage.job_sheet(top)).filter(|sheet| !sheet.rows.is_empty());
    text.sheets(usage.groupings().map(|(title, groups)| usage.group_sheet(title, groups))).sheets(jobs)
}
