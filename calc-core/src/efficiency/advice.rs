//! The request for next time.

use serde::Serialize;

use super::amount::Amount;
use super::need::Need;
use super::notes;
use super::queue::{Queues, Reach};
use super::run::{NoAdvice, Run};
use super::script::Script;
use super::stale;
use crate::job::{self, Request};
use crate::model::System;
use crate::plan::percent;
use crate::sbatch::write;
use crate::units::{Exact, with_unit};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// For sbatch, unquoted: `--mem=4G`.
    pub options: Vec<String>,
    pub partition: Option<String>,
    pub qos: Option<String>,
    /// How the amounts come about.
    pub headroom: String,
    pub saving: Option<Saving>,
    /// What to beware of, and how sure the figures are.
    pub notes: Vec<String>,
    /// The given script, with only these options changed.
    pub script: Option<String>,
    /// The options as lines of a script.
    #[serde(skip)]
    pub lines: String,
}

/// The dearest run's cost, and what a run as long would cost with the suggestion.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Saving {
    pub job: String,
    pub before: Exact,
    pub after: Exact,
    pub unit: String,
}

impl Saving {
    pub fn sentence(&self) -> String {
        let Self { job, before, after, unit } = self;
        let change = format!("A run as long as job {job} would cost {}, not {before}", with_unit(after, unit));
        match after.cmp(before) {
            std::cmp::Ordering::Less => {
                let saved = *before - *after;
                format!("{change}: that saves {} ({}).", with_unit(saved, unit), percent(saved, *before))
            }
            std::cmp::Ordering::Equal => "The price for an hour stays the same.".into(),
            std::cmp::Ordering::Greater => change + ".",
        }
    }
}

pub(super) fn for_runs(cluster: &System, runs: &[&Run], script: Option<&Script>) -> Result<Suggestion, NoAdvice> {
    let sized: Vec<&Run> = runs.iter().copied().filter(|run| run.no_advice().is_none()).collect();
    let Some(like) = sized.iter().copied().max_by_key(|run| (run.gpus(), run.cpus())) else {
        return Err(runs.iter().rev().find_map(|run| run.no_advice()).unwrap_or(NoAdvice::NotMeasured));
    };
    let mut need = Need::of(&sized, runs);
    need.memory = need.memory.filter(|_| !cluster.scheduler.ignores_memory);
    let none = match (need.ran_out_of_memory, need.timed_out) {
        (true, _) => NoAdvice::NoMoreMemory,
        (_, true) => NoAdvice::NoMoreTime,
        _ => NoAdvice::NoQueue,
    };
    if need.ran_out_of_memory && need.memory.is_none() {
        return Err(none);
    }
    let like_the_runs = need.request(cluster, like);
    let (base, mut notes) = match script {
        Some(script) => script.adapted(cluster, &mut need, like, like_the_runs),
        None => (like_the_runs, Vec::new()),
    };
    let queues = Queues::of(cluster, like);
    // A job that finished in its queue is not sent elsewhere for the sake of headroom.
    let reaches: &[Reach] = match none {
        NoAdvice::NoQueue => &[Reach::Own, Reach::OwnInDoubt, Reach::Any],
        _ => &[Reach::Any, Reach::OwnInDoubt],
    };
    let within = |reach| Some((largest(&need, &base, &|request| queues.find(request, reach).is_some())?, reach));
    let ([mib, minutes], reach) = reaches.iter().copied().find_map(within).ok_or(none)?;
    let reach = if let Reach::Own = reach { Reach::Any } else { reach };
    let choice = queues.find(&need.sized(&base, mib, minutes), reach).ok_or(none)?;
    let mut request = queues.plainest(script.map(Script::request), like, &choice);
    // `fit` fills in a time limit where one is required, and that could be less than the job had.
    request.time = request.time.filter(|_| minutes.is_some() || base.time.is_some());
    let is_cut = |amount: Option<Amount>, given| amount.map(|amount| amount.wanted) != given;
    notes.extend(notes::about(&need, &sized, like, &choice, script.is_some()));
    if let Some((script, allocation)) = script.zip(choice.judgement.allocation.as_ref()) {
        notes.splice(..0, stale::notes(script.text, script.request(), like, allocation));
    }
    // Without the script, the request lacks whatever else the job held, and would look cheaper than it is.
    let is_whole = script.is_some() || like.other_resources().is_empty();
    Ok(Suggestion {
        options: write::options(&request),
        headroom: notes::headroom(&need, is_cut(need.memory, mib), is_cut(need.time, minutes)),
        saving: saving(cluster, &sized, &choice.request).filter(|_| is_whole),
        notes,
        script: script.map(|script| script.asking_for(&request)),
        lines: write::script(&request, "").lines().skip(1).collect::<Vec<_>>().join("\n"),
        partition: choice.judgement.partition,
        qos: choice.judgement.qos,
    })
}

/// The MiB and minutes that are wanted, or else as much of them as `fits` takes.
fn largest(need: &Need, base: &Request, fits: &dyn Fn(&Request) -> bool) -> Option<[Option<u64>; 2]> {
    let amounts = [need.memory, need.time];
    let takes = |[mib, minutes]: [Option<u64>; 2]| fits(&need.sized(base, mib, minutes));
    let wanted = amounts.map(|amount| Some(amount?.wanted));
    if takes(wanted) {
        return Some(wanted);
    }
    let mut found = Some(amounts.map(|amount| Some(amount?.least))).filter(|least| takes(*least))?;
    for (at, amount) in amounts.into_iter().enumerate() {
        let Some(Amount { least: mut low, wanted: mut high, .. }) = amount else { continue };
        while low < high {
            let middle = low + (high - low).div_ceil(2);
            found[at] = Some(middle);
            if takes(found) { low = middle } else { high = middle - 1 }
        }
        found[at] = Some(low);
    }
    Some(found)
}

fn saving(cluster: &System, runs: &[&Run], request: &Request) -> Option<Saving> {
    let (run, price) = runs.iter().filter_map(|run| Some((run, run.price?))).max_by_key(|(_, price)| price.cost)?;
    let cost = job::decide(cluster, &Request { array: None, ..request.clone() }, None, Some(run.elapsed)).cost?;
    let is_comparable = cost.unit == price.unit && cost.max.max(price.cost) > Exact::ZERO;
    is_comparable.then(|| Saving { job: run.id.into(), before: price.cost, after: cost.max, unit: cost.unit })
}
