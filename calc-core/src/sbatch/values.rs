//! The values of options: counts, times, memory and arrays.

use super::{Expected, Fault, Given, Problem, Severity};
use crate::job::{Array, NodeRange, TimeRequest, layout};
use crate::units::{Duration, Memory, digits, parse_count};

/// MaxArraySize can be set no higher.
const LARGEST_INDEX: u64 = 4_000_000;

/// The fault is boxed to keep the result small.
pub(super) type Parsed<T> = Result<T, Box<Fault>>;

/// Refuses a value, and offers the one that was `meant`.
pub(super) fn invalid(given: &Given, expected: Expected, meant: Option<String>) -> Box<Fault> {
    let problem = Problem::InvalidValue { option: given.name, typed: given.text().into(), expected };
    let fault = Fault::error(problem, &given.place);
    Box::new(match meant {
        Some(value) => fault.rewrite(&given.with_value(&value)),
        None => fault,
    })
}

/// What is left for the digits once C's `strtol` has skipped spaces and a sign.
fn unsigned(text: &str) -> &str {
    let text = text.trim_ascii_start();
    text.strip_prefix('+').unwrap_or(text)
}

fn small(text: &str) -> Option<u32> {
    digits(unsigned(text)).filter(|number| *number < i32::MAX as u64).map(|number| number as u32)
}

pub(super) fn count(given: &Given) -> Parsed<u32> {
    small(given.text()).filter(|count| *count > 0).ok_or_else(|| {
        let meant = parse_count(given.text()).ok().map(|count| count.to_string());
        invalid(given, Expected::Count, meant.filter(|meant| meant != given.text()))
    })
}

pub(super) fn nodes(given: &Given) -> Parsed<NodeRange> {
    if given.text().contains([',', ':']) {
        let ends = |counts: Vec<u64>| Some(NodeRange { min: *counts.first()? as u32, max: *counts.last()? as u32 });
        return layout::node_counts(given.text()).and_then(ends).ok_or_else(|| invalid(given, Expected::Nodes, None));
    }
    let count = |text: &str| match text.strip_suffix(['k', 'K']) {
        Some(thousands) => small(thousands)?.checked_mul(1024),
        None => small(text),
    };
    let (min, max) = given.text().split_once('-').unwrap_or((given.text(), given.text()));
    match count(min).zip(count(max)) {
        Some((0, 0)) => Err(invalid(given, Expected::Nodes, None)),
        Some((min, max)) if min <= max => Ok(NodeRange { min: min.max(1), max }),
        Some((min, max)) => Err(invalid(given, Expected::SmallerFirst, Some(format!("{max}-{min}")))),
        None => Err(invalid(given, Expected::Nodes, None)),
    }
}

pub(super) fn memory(given: &Given) -> Parsed<Memory> {
    Memory::from_slurm(unsigned(given.text())).ok_or_else(|| {
        let meant = given.text().parse().ok().map(Memory::spelled);
        invalid(given, Expected::Memory, meant)
    })
}

/// Warns of a bare number that is usual in gigabytes and not in megabytes: 16 or 128, but not 100 or 500.
pub(super) fn job_memory(given: &Given, faults: &mut Vec<Fault>) -> Parsed<Memory> {
    let amount = memory(given)?;
    let is_suspect = |mib: u64| (1..100).contains(&mib) || given.name == "mem" && mib <= 256 && !mib.is_multiple_of(50);
    if digits(given.text()).is_some_and(is_suspect) {
        faults.push(Fault::warning(Problem::MemoryWithoutUnit { typed: given.typed(), amount }, &given.place));
    }
    Ok(amount)
}

/// A time as people write it and sbatch does not take it: `12h`.
pub(super) fn time_in_words(text: &str) -> Option<Duration> {
    text.trim_end_matches(';').parse().ok()
}

pub(super) fn time(given: &Given, faults: &mut Vec<Fault>) -> Parsed<TimeRequest> {
    let text = given.text();
    if text == "-1" || text.eq_ignore_ascii_case("unlimited") || text.eq_ignore_ascii_case("infinite") {
        return Ok(TimeRequest::Unlimited);
    }
    let time = Duration::from_slurm(text);
    if time.is_some_and(|time| time > Duration::MAX) || text.strip_prefix('-').and_then(digits).is_some() {
        faults.push(Fault::warning(Problem::HugeTime { typed: given.typed() }, &given.place));
        return Ok(TimeRequest::Unlimited);
    }
    let time = time.ok_or_else(|| invalid(given, Expected::Time, time_in_words(text).map(Duration::spelled)))?;
    if time.seconds() == 0 {
        return Ok(TimeRequest::Unlimited);
    }
    if !text.contains('-') && text.matches(':').count() == 1 {
        faults.push(minutes_and_seconds(given, time));
    }
    Ok(TimeRequest::Limited(time))
}

/// It is valid, so it is never corrected.
fn minutes_and_seconds(given: &Given, time: Duration) -> Fault {
    // `30:00` and `45:00` are usually meant as they are read, and `10:00` or `48:00` is not.
    let is_usual = time.seconds().is_multiple_of(5 * 60) && time.minutes() > 24 && !time.minutes().is_multiple_of(24);
    let severity = if is_usual { Severity::Note } else { Severity::Warning };
    Fault::new(severity, Problem::MinutesAndSeconds { typed: given.typed(), time }, Some(given.place.clone()))
}

pub(super) fn array(given: &Given) -> Parsed<Array> {
    indices(given.text()).ok_or_else(|| {
        let ends = given.text().split_once("..").or(given.text().split_once(':'));
        let meant = ends.filter(|(first, _)| digits(first).is_some()).map(|(first, last)| format!("{first}-{last}"));
        invalid(given, Expected::Indices, meant)
    })
}

fn indices(text: &str) -> Option<Array> {
    let (list, at_once) = text.split_once('%').unwrap_or((text, "0"));
    let mut ranges = Vec::new();
    for item in list.split(',') {
        let item = item.trim_matches(['[', ']']);
        let (range, step) = item.split_once(':').unwrap_or((item, "1"));
        // Only a range may have a step (`slurm_parse_array_tok`).
        let (first, last) = range.split_once('-').or((range == item).then_some((range, range)))?;
        let (first, last, step) = (digits(first)?, digits(last)?, digits(step)?);
        if first > last || last > LARGEST_INDEX || step == 0 {
            return None;
        }
        ranges.push((first, step, (last - first) / step + 1));
    }
    let max_index = ranges.iter().map(|(first, step, count)| first + step * (count - 1)).max()?;
    let mut tasks = ranges.iter().map(|(_, _, count)| count).sum::<u64>();
    // An index that is listed twice runs once.
    if ranges.len() > 1 && tasks <= LARGEST_INDEX {
        let mut listed = vec![false; max_index as usize + 1];
        for (first, step, count) in ranges {
            (0..count).for_each(|nth| listed[(first + nth * step) as usize] = true);
        }
        tasks = listed.iter().filter(|listed| **listed).count() as u64;
    }
    let at_once = Some(digits(at_once)?).filter(|at_once| *at_once > 0);
    Some(Array { tasks: tasks.min(max_index + 1), max_index, at_once })
}
