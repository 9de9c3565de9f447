//! Whether a time such as `5:00` is meant as Slurm reads it. In docs it mostly is: their jobs are short trials.

use clusterbook_core::sbatch::{Fault, Problem};

use super::Context;
use super::extract::{Example, Extent};

/// A trial is no longer than this many minutes.
const TRIAL: u64 = 20;

/// `text` is the block's, from where the example's places count.
pub fn are_meant(context: &Context, example: &Example, text: &str, fault: &Fault) -> bool {
    let (Problem::MinutesAndSeconds { time, .. }, Some(place)) = (&fault.problem, &fault.place) else { return false };
    let rest = text.get(place.span.end..).and_then(|rest| rest.lines().next()).unwrap_or_default();
    let comment = rest.split_once('#').map_or_else(String::new, |(_, comment)| comment.to_lowercase());
    let says = |units: &[&str]| comment.split(|c: char| !c.is_alphabetic()).any(|word| units.contains(&word));
    match (says(&["min", "mins", "minute", "minutes", "ss"]), says(&["h", "hh", "hr", "hrs", "hour", "hours"])) {
        (true, false) => true,
        (false, true) => false,
        _ => {
            let is_one_run = matches!(example.extent, Extent::Run | Extent::JobOrStep | Extent::Step);
            let is_round = match time.minutes() {
                5 | 15 => true,
                10 | 20 => context.trusts_round_minutes,
                _ => false,
            };
            is_round || is_one_run && time.minutes() <= TRIAL
        }
    }
}
