//! Runs that are sized together: one user's with one name, and an array's tasks.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::run::{Run, memory_text};
use super::{Price, Report};
use crate::plan::{Sheet, percent};
use crate::text::{counted, grouped, listed};
use crate::units::{Exact, with_unit};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Kind<'a> {
    pub name: Option<&'a str>,
    pub user: Option<&'a str>,
    /// Indices into the report's runs.
    pub runs: Vec<usize>,
    /// Of the measured runs.
    pub price: Option<Price<'a>>,
    pub idle_core_hours: Exact,
    /// The job's or the array's ID, which stands in for a name.
    id: &'a str,
}

pub(super) fn gather<'a>(runs: &[Run<'a>]) -> Vec<Kind<'a>> {
    let (mut kinds, mut places, mut arrays) = (Vec::<Kind>::new(), HashMap::new(), HashMap::new());
    for (at, run) in runs.iter().enumerate() {
        let id = run.array().unwrap_or(run.id);
        // A name such as `job.sh` may serve for work with GPUs and work without.
        let key = (run.name.ok_or(id), run.user, run.gpus() > 0);
        let mut by_name = || *places.entry(key).or_insert(kinds.len());
        let place = if run.array().is_some() { *arrays.entry(id).or_insert_with(by_name) } else { by_name() };
        if place == kinds.len() {
            let (name, user) = (run.name, run.user);
            kinds.push(Kind { name, user, runs: Vec::new(), price: None, idle_core_hours: Exact::ZERO, id });
        }
        let kind = &mut kinds[place];
        kind.runs.push(at);
        kind.idle_core_hours = kind.idle_core_hours + run.idle_core_hours();
        kind.price = match (kind.price, run.price.filter(|_| run.is_measured())) {
            (Some(sum), Some(price)) if sum.unit == price.unit => Some(sum.plus(price)),
            (sum, price) => sum.or(price),
        };
    }
    // Whole numbers compare much faster than fractions.
    let scaled = |amount: Exact| (amount * 10_000.into()).floor();
    kinds.sort_by_cached_key(|kind| {
        Reverse((kind.price.map_or(0, |it| scaled(it.unused)), scaled(kind.idle_core_hours)))
    });
    kinds
}

impl Kind<'_> {
    pub fn title(&self) -> String {
        self.name.map_or_else(|| format!("Job {}", self.id), String::from)
    }
}

impl Report<'_> {
    /// How far a kind's measured runs differ, if there are several.
    pub fn spread(&self, kind: &Kind) -> Option<String> {
        let runs = self.runs_of(kind).filter(|run| run.is_measured());
        let count = Some(runs.clone().count() as u64).filter(|count| *count > 1)?;
        let parts = [
            range(runs.clone().map(|run| run.elapsed), |time| time.spelled())? + " of run time",
            range(runs.clone().filter_map(|run| run.used.memory), memory_text)? + " of memory",
            range(runs.map(Run::busy), |cpus| cpus.rounded(2))? + " CPUs",
        ];
        Some(format!("{} used {}. They are sized by the largest.", counted(count, "run"), listed(&parts, "and")))
    }

    /// The `most` kinds that waste most.
    pub fn sheet(&self, most: usize) -> Sheet {
        let several_users = self.kinds.windows(2).any(|pair| pair[0].user != pair[1].user);
        let is_priced = self.kinds.iter().any(|kind| kind.price.is_some());
        let row = |kind: &Kind| {
            let mut cells = vec![kind.title()];
            cells.extend(several_users.then(|| kind.user.unwrap_or_default().into()));
            cells.extend([grouped(kind.runs.len()), kind.idle_core_hours.fixed(1)]);
            let priced =
                |price: Price| [with_unit(price.unused.fixed(2), price.unit), percent(price.unused, price.cost)];
            cells.extend(kind.price.map_or(["–", "–"].map(String::from), priced).into_iter().filter(|_| is_priced));
            cells
        };
        let mut columns = vec!["Job"];
        columns.extend(several_users.then_some("User"));
        columns.extend([">Runs", ">Idle core-hours"]);
        columns.extend([">Paid for unused", ">Of its cost"].into_iter().filter(|_| is_priced));
        Sheet::new("The kinds of job that waste most", &columns, self.kinds.iter().take(most).map(row))
    }
}

fn range<T: Ord + Copy>(values: impl Iterator<Item = T> + Clone, show: fn(T) -> String) -> Option<String> {
    let (least, most) = (show(values.clone().min()?), show(values.max()?));
    Some(if least == most { most } else { format!("{least} to {most}") })
}
