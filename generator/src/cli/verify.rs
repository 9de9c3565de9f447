//! `clusterbook verify`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clusterbook_core::System;
use clusterbook_core::model::Verified;
use clusterbook_core::text::counted;

use super::{Failure, Outcome, note, print, status};
use crate::cluster::verified;
use crate::diagnostic::{Diagnostic, Source};
use crate::verify::{self, Job, Judge, Report, Run, Sbatch};

/// Compare the cluster file with the cluster's own Slurm, using only `sbatch --test-only`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clusterbook verify mycluster --record            on a login node
  clusterbook verify mycluster --save run.json     there, to judge the answers elsewhere
  clusterbook verify mycluster --replay run.json   anywhere

Exit status: 0 if Slurm and the file agree, 1 if they do not, 2 if Slurm gives no answer.")]
pub struct Args {
    /// The cluster's id: the name of its folder under content/
    cluster: String,
    /// The site's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    site: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Print the questions, and ask none
    #[arg(long, conflicts_with_all = ["save", "replay", "record", "json"])]
    dry_run: bool,
    /// Write the questions and Slurm's answers to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Judge a saved run, and ask nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["save", "account", "role", "max", "rate", "timeout"])]
    replay: Option<PathBuf>,
    /// Keep the result in the cluster file, so that the guide shows it until the data changes
    #[arg(long)]
    record: bool,
    /// An account of yours, where jobs must name one
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Who you are, where some queues are kept for a role such as contributor
    #[arg(long, value_name = "NAME")]
    role: Option<String>,
    /// The most questions to ask
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    max: u32,
    /// The most questions in a second
    #[arg(long, value_name = "N", default_value_t = 2.0, value_parser = rate)]
    rate: f64,
    /// How long to wait for each answer
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.001..=10_000.0).contains(rate)).ok_or("give a number from 0.001 to 10000")
}

/// Exit status 1 is kept for a disagreement, so that cron can tell one from a controller that is down.
fn trouble(diagnostic: Diagnostic) -> Failure {
    Failure::Usage(diagnostic.into())
}

pub fn run(args: Args) -> Outcome {
    let cluster = crate::site::load_cluster(&args.site, &args.cluster)?;
    let run = match &args.replay {
        Some(path) => saved(path, &cluster).map_err(trouble)?,
        None => {
            let judge = Judge { cluster: &cluster, role: super::submission::role(&cluster, args.role.as_deref())? };
            let questions = questions(&args, judge).map_err(trouble)?;
            if args.dry_run {
                questions.iter().take(args.max as usize).for_each(|job| print(Sbatch::command_line(job)));
                return Ok(status(true));
            }
            ask(&args, judge, &questions).map_err(trouble)?
        }
    };
    let report = Report::of(Judge { cluster: &cluster, role: run.role.as_deref() }, &run).map_err(trouble)?;
    if args.json {
        super::print_json(&report)?
    } else {
        print(&report)
    }
    if report.compared() == 0 {
        let nothing = Diagnostic::error("no-answer", "none of Slurm's answers tells whether the file is right");
        return Err(trouble(nothing.hint("run this as an ordinary user of the cluster, with `--account` if need be")));
    }
    if args.record {
        record(&args, &run, &report).map_err(trouble)?;
    }
    Ok(status(report.disagreements.is_empty()))
}

fn saved(path: &Path, cluster: &System) -> Result<Run, Diagnostic> {
    let source = Source::read(path, path.display().to_string())?;
    let run = Run::read(&source)?;
    let (fault, hint) = match run.is_complete {
        _ if run.cluster != cluster.id => (format!("is a run on `{}`", run.cluster), "name that cluster"),
        false => ("was cut short, because Slurm stopped answering".into(), "make a new run"),
        true => return Ok(run),
    };
    Err(Diagnostic::error("bad-run", format!("{} {fault}", source.name)).hint(hint))
}

fn questions(args: &Args, judge: Judge) -> Result<Vec<Job>, Diagnostic> {
    let examples = crate::features::example_jobs(&args.site, &args.cluster);
    let questions = verify::questions(judge, args.account.as_deref(), &examples);
    if questions.is_empty() {
        let none =
            Diagnostic::error("no-question", format!("the file of {} decides no job to ask about", args.cluster));
        return Err(none.hint("give `--account` if jobs must name one"));
    }
    Ok(questions)
}

fn ask(args: &Args, judge: Judge, questions: &[Job]) -> Result<Run, Diagnostic> {
    let mut run = Run::new(&args.cluster, judge.role, jiff::ZonedDateTime::now().date().into());
    let save = |run: &Run| {
        let write = |path: &PathBuf| {
            std::fs::write(path, run.text()).map_err(|error| Diagnostic::io("write", path.display(), &error))
        };
        args.save.iter().try_for_each(write)
    };
    // A path that cannot be written should not cost the controller a whole run.
    args.save.iter().filter(|path| !path.exists()).try_for_each(|_| save(&run))?;
    let count = questions.len().min(args.max as usize);
    if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        note(format!(
            "Asking {}, which takes about {:.0} s.",
            counted(count as u64, "question"),
            count as f64 / args.rate
        ));
    }
    let mut sbatch = Sbatch::new(Duration::from_secs_f64(1.0 / args.rate), Duration::from_secs(args.timeout));
    let outcome = verify::interview(judge, questions, args.max as usize, &mut sbatch, &mut run);
    // An earlier run is worth more than an empty one.
    if !run.exchanges.is_empty() {
        save(&run)?;
    }
    outcome.map(|()| run)
}

fn record(args: &Args, run: &Run, report: &Report) -> Result<(), Diagnostic> {
    let path = crate::site::cluster_path(&args.site, &args.cluster);
    let source = Source::read(&path, path.display().to_string())?;
    let mut result = Verified::default();
    (result.date, result.agree, result.jobs) = (Some(run.date), report.agree as u32, report.compared() as u32);
    let text = verified::record(&source.text, &result)?;
    super::import_file::write(&path, &text).map_err(|error| Diagnostic::io("write", &source.name, &error))
}
