//! Asks the questions, and then looks for the smallest job that shows each disagreement.

use super::compare::{Comparison, compare};
use super::reply::Reply;
use super::report::Kind;
use super::{Job, Judge, Report, Run, Sbatch};
use crate::diagnostic::Diagnostic;

/// Enough to drop a few options and bisect one amount.
const TO_SHRINK_ONE: usize = 24;

struct Interview<'a> {
    judge: Judge<'a>,
    sbatch: &'a mut Sbatch,
    run: &'a mut Run,
    /// No question is put once the run has this many.
    most: usize,
}

/// Adds at most `most` exchanges to `run`, which keeps those made before an error.
pub fn interview(
    judge: Judge,
    questions: &[Job],
    most: usize,
    sbatch: &mut Sbatch,
    run: &mut Run,
) -> Result<(), Diagnostic> {
    let mut interview = Interview { judge, sbatch, run, most };
    let mut kinds = Vec::new();
    for job in questions {
        interview.most = most - (kinds.len() * TO_SHRINK_ONE).min(most / 4);
        let kind = interview.ask(job)?;
        kinds.extend(kind.filter(|kind| !kinds.contains(kind)));
    }
    let found = Report::of(judge, interview.run)?.disagreements;
    for (index, disagreement) in found.iter().enumerate() {
        let asked = interview.run.exchanges.len();
        interview.most = asked + (most - asked) / (found.len() - index);
        interview.shrink(disagreement.args.clone(), &disagreement.kind)?;
    }
    interview.most = most;
    questions.iter().try_for_each(|job| interview.ask(job).map(drop))?;
    run.unasked = questions.iter().filter(|job| !run.exchanges.iter().any(|known| known.args == **job)).count();
    run.is_complete = true;
    Ok(())
}

impl Interview<'_> {
    /// How Slurm differs on a job. `None` if it does not, or if there is no room to ask.
    fn ask(&mut self, job: &Job) -> Result<Option<Kind>, Diagnostic> {
        let exchanges = &mut self.run.exchanges;
        let index = match exchanges.iter().position(|known| known.args == *job) {
            Some(index) => index,
            None if exchanges.len() >= self.most => return Ok(None),
            None => {
                exchanges.push(self.sbatch.ask(job)?);
                exchanges.len() - 1
            }
        };
        let (ours, reply) = (self.judge.judge(job), Reply::read(&exchanges[index])?);
        Ok(match compare(self.judge.cluster, job, &ours, &reply) {
            Comparison::Differs(difference) => Some(Kind::of(&ours, &reply, difference)),
            _ => None,
        })
    }

    fn shrink(&mut self, mut job: Job, kind: &Kind) -> Result<(), Diagnostic> {
        let options: Vec<String> = job.options().map(|(name, _)| name.into()).collect();
        for option in options {
            let fewer = job.without(&option);
            if self.shows(&fewer, kind)? {
                job = fewer;
            }
        }
        for (axis, mut shown) in job.amounts().collect::<Vec<_>>() {
            // Most amounts either do not matter, or are just past a limit already.
            let (mut hidden, mut guesses) = (0, [1, shown.saturating_sub(1)].into_iter());
            while hidden + 1 < shown {
                let amount = guesses.next().unwrap_or(hidden.midpoint(shown));
                *if self.shows(&axis.at(&job, amount), kind)? { &mut shown } else { &mut hidden } = amount;
            }
            job = axis.at(&job, shown);
        }
        Ok(())
    }

    /// Slurm is asked only if our own answer leaves room for the same disagreement.
    fn shows(&mut self, job: &Job, kind: &Kind) -> Result<bool, Diagnostic> {
        Ok(kind.may_show_in(&self.judge.judge(job)) && self.ask(job)?.as_ref() == Some(kind))
    }
}
