//! Runs `sbatch --test-only`, at a pace that a busy controller can bear.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::Job;
use super::reply::{Reply, no_answer};
use super::run::Exchange;
use crate::diagnostic::Diagnostic;

const POLL: Duration = Duration::from_millis(5);

pub struct Sbatch {
    gap: Duration,
    patience: Duration,
    last_asked: Option<Instant>,
}

impl Sbatch {
    /// `gap` is the least time between two questions, and `patience` the most to wait for an answer.
    pub fn new(gap: Duration, patience: Duration) -> Self {
        Self { gap, patience, last_asked: None }
    }

    pub fn command_line(job: &Job) -> String {
        format!("sbatch --test-only {job} --wrap=true").replace("--test-only  ", "--test-only ")
    }

    /// An error means that Slurm gave no verdict.
    pub fn ask(&mut self, job: &Job) -> Result<Exchange, Diagnostic> {
        std::thread::sleep(self.last_asked.map_or(Duration::ZERO, |last| self.gap.saturating_sub(last.elapsed())));
        self.last_asked = Some(Instant::now());
        let exchange = self.run(job).map_err(|error| match error.kind() {
            std::io::ErrorKind::TimedOut => {
                no_answer(format!("sbatch did not answer in {} s", self.patience.as_secs()))
                    .hint("try again when the controller is less busy, or allow more with `--timeout`")
            }
            _ => no_answer(format!("cannot run sbatch: {error}"))
                .hint("run this on a login node with `--save FILE`, then judge that file here with `--replay FILE`"),
        })?;
        Reply::read(&exchange).map(|_| exchange)
    }

    fn run(&self, job: &Job) -> std::io::Result<Exchange> {
        // A file, unlike a pipe, cannot fill up or be held open by a wrapper's children.
        let mut output = tempfile::tempfile()?;
        let mut command = Command::new("sbatch");
        command.arg("--test-only").args(job.words()).arg("--wrap=true").env("LC_ALL", "C");
        // These would add options of the user's own to every question.
        let adds_options = |name: &str| name.starts_with("SBATCH_") || name == "SLURM_HINT";
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(adds_options)) {
            command.env_remove(name);
        }
        let mut child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?;
        let began = Instant::now();
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if began.elapsed() < self.patience => std::thread::sleep(POLL),
                None => {
                    child.kill()?;
                    child.wait()?;
                    return Err(std::io::ErrorKind::TimedOut.into());
                }
            }
        };
        let mut bytes = Vec::new();
        output.rewind()?;
        output.read_to_end(&mut bytes)?;
        let status = status.code().ok_or_else(|| std::io::Error::other(format!("it ended with {status}")))?;
        Ok(Exchange { args: job.clone(), status, output: String::from_utf8_lossy(&bytes).trim().into() })
    }
}
