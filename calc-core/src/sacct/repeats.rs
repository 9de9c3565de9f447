//! Rows that describe one run of a job twice.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::{Column, Record, State};

/// What tells two runs of one job apart: the start, or else the length and the state.
type Likeness<'a> = (Option<&'a str>, Option<(u64, Option<&'a str>)>);

/// Outputs that overlap repeat a run; a requeued job has several runs, which all count.
#[derive(Default)]
pub(super) struct Runs<'a> {
    kept: Vec<Record<'a>>,
    steps: Vec<(usize, Record<'a>)>,
    repeats: u64,
    seen: HashMap<(&'a str, Likeness<'a>), usize>,
    /// With no Start to match on: the run in progress is a job's last, so a row after it is a later look at it.
    running: HashMap<&'a str, usize>,
    /// The run of the latest job row. sacct prints its steps next.
    latest: usize,
    /// Each job's last run, for text that has been sorted. It is filled only when a step is out of place.
    by_id: HashMap<&'a str, usize>,
    indexed: usize,
    /// Steps that came before any row of their job.
    early: Vec<Record<'a>>,
}

impl<'a> Runs<'a> {
    pub fn add(&mut self, record: Record<'a>) {
        let (id, start) = (record.id(), record.get(Column::Start));
        let next = self.kept.len();
        let in_progress = self.running.get(id).filter(|earlier| self.kept[**earlier].elapsed <= record.elapsed);
        let likeness = start.is_none().then(|| (record.elapsed.seconds(), record.get(Column::State)));
        self.latest = match in_progress {
            Some(earlier) => *earlier,
            None => match self.seen.entry((id, (start, likeness))) {
                Entry::Occupied(earlier) => *earlier.get(),
                Entry::Vacant(place) => *place.insert(next),
            },
        };
        if self.latest == next {
            self.running.extend((start.is_none() && record.state() == State::Running).then_some((id, next)));
            return self.kept.push(record);
        }
        self.repeats += 1;
        if self.kept[self.latest].elapsed <= record.elapsed {
            self.kept[self.latest] = record;
        }
    }

    pub fn add_step(&mut self, step: Record<'a>) {
        match self.run_of(&step) {
            Some(run) => self.steps.push((run, step)),
            None => self.early.push(step),
        }
    }

    fn run_of(&mut self, step: &Record) -> Option<usize> {
        let job = step.id().split('.').next()?;
        if self.kept.get(self.latest).is_some_and(|run| run.id() == job) {
            return Some(self.latest);
        }
        self.by_id.extend(self.kept.iter().enumerate().skip(self.indexed).map(|(at, run)| (run.id(), at)));
        self.indexed = self.kept.len();
        self.by_id.get(job).copied()
    }

    /// The runs, their steps, and the number of rows that were dropped.
    pub fn finish(mut self) -> (Vec<Record<'a>>, Vec<(usize, Record<'a>)>, u64) {
        for step in std::mem::take(&mut self.early) {
            let run = self.run_of(&step);
            self.steps.extend(run.map(|run| (run, step)));
        }
        (self.kept, self.steps, self.repeats)
    }
}
