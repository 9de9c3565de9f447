//! The command line. Each command is a module with its `Args` and a `run`.

mod answer_text;
mod build;
mod check;
mod completions;
mod efficiency;
mod embed;
mod findings;
mod fit;
mod import;
mod import_file;
mod import_modules;
mod init;
mod job;
mod lint;
mod plan;
mod planning;
mod pool;
mod schema;
mod serve;
mod site_arguments;
mod start;
mod storage;
mod submission;
mod table;
mod usage;
mod verify;
mod workflows;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

use clap::{Parser, Subcommand};
use rayon::prelude::*;

use crate::diagnostic::{self, Diagnostic};
use crate::site::NoCluster;

/// As much as the main thread has. The limits of templates are set to fit in it.
const STACK_BYTES: usize = 8 << 20;

/// Cluster guides from Markdown and cluster data, with calculators that answer as Slurm does
#[derive(Parser)]
#[command(name = "clusterbook", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Build(build::Args),
    Check(check::Args),
    Lint(lint::Args),
    Serve(serve::Args),
    Job(job::Args),
    Fit(fit::Args),
    Storage(storage::Args),
    Start(start::Args),
    Plan(plan::Args),
    Usage(usage::Args),
    Efficiency(efficiency::Args),
    Pool(pool::Args),
    /// Write a cluster's data from what its scheduler or its module system says
    Import(import::Args),
    Verify(verify::Args),
    Embed(embed::Args),
    Schema(schema::Args),
    Completions(completions::Args),
    Table(table::Args),
}

/// Why a command gave no answer.
enum Failure {
    /// The command line is wrong: exit status 2.
    Usage(Vec<Diagnostic>),
    /// The user's files are wrong, or cannot be read or written: exit status 1.
    Input(Vec<Diagnostic>),
}

impl<T: Into<Vec<Diagnostic>>> From<T> for Failure {
    fn from(diagnostics: T) -> Self {
        Self::Input(diagnostics.into())
    }
}

impl From<NoCluster> for Failure {
    fn from(cause: NoCluster) -> Self {
        match cause {
            NoCluster::Unknown(diagnostic) => Self::Usage(diagnostic.into()),
            NoCluster::Faulty(diagnostics) => Self::Input(diagnostics),
        }
    }
}

/// The first failure to write to standard output.
static OUTPUT_FAILURE: OnceLock<io::Error> = OnceLock::new();

type Outcome = Result<ExitCode, Failure>;

/// Runs the command named by the process's arguments.
pub fn run() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(cli) => {
            // This fails only if the threads have been started already.
            let _ = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global();
            dispatch(cli.command)
        }
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => {
            note_written(help.print());
            Ok(ExitCode::SUCCESS)
        }
    };
    let outcome = outcome.and_then(|status| match OUTPUT_FAILURE.get() {
        Some(error) => Err(Diagnostic::io("write to", "standard output", error).into()),
        None => Ok(status),
    });
    outcome.unwrap_or_else(|failure| {
        let (diagnostics, status) = match failure {
            Failure::Usage(diagnostics) => (diagnostics, 2),
            Failure::Input(diagnostics) => (diagnostics, 1),
        };
        report(&diagnostics);
        ExitCode::from(status)
    })
}

fn dispatch(command: Command) -> Outcome {
    match command {
        Command::Init(args) => init::run(args),
        Command::Build(args) => build::run(args),
        Command::Check(args) => check::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Job(args) => job::run(args),
        Command::Fit(args) => fit::run(args),
        Command::Storage(args) => storage::run(args),
        Command::Start(args) => start::run(args),
        Command::Plan(args) => plan::run(args),
        Command::Usage(args) => usage::run(args),
        Command::Efficiency(args) => efficiency::run(args),
        Command::Pool(args) => pool::run(args),
        Command::Import(args) => import::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Embed(args) => embed::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Table(args) => table::run(args),
    }
}

/// Prints diagnostics to standard error.
fn report(diagnostics: &[Diagnostic]) {
    let text: String = diagnostics.par_iter().map(|diagnostic| diagnostic::render(diagnostic) + "\n\n").collect();
    let mut stderr = anstream::stderr().lock();
    // The stream would drop the colours itself, but with a system call for each piece between them.
    let is_plain = stderr.current_choice() == anstream::ColorChoice::Never;
    let _ = stderr.write_all(if is_plain { anstream::adapter::strip_str(&text).to_string() } else { text }.as_bytes());
}

/// Prints a remark to standard error.
fn note(remark: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr().lock(), "{remark}");
}

/// A reader such as `head` may close standard output early. Any other failure to write fails the command.
fn note_written(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        let _ = OUTPUT_FAILURE.set(error);
    }
}

/// Prints an answer to standard output.
fn print(answer: impl std::fmt::Display) {
    note_written(writeln!(anstream::stdout().lock(), "{answer}"));
}

/// Prints an answer as indented JSON.
fn print_json(answer: &impl serde::Serialize) -> Result<(), Diagnostic> {
    let json = serde_json::to_string_pretty(answer).map_err(|error| Diagnostic::io("write", "JSON", &error))?;
    print(json);
    Ok(())
}

/// Exit status 0 for yes and 1 for no.
fn status(yes: bool) -> ExitCode {
    if yes { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
