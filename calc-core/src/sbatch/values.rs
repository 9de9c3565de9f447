//! The values of options: counts, times, memory and arrays.

use super::finding::shown;
use super::{Finding, Given, Severity};
use crate::job::{Array, NodeRange, TimeRequest};
use crate::units::{Duration, Memory, digits, parse_count};

/// MaxArraySize can be set no higher.
const LARGEST_INDEX: u64 = 4_000_000;

/// The finding is boxed to keep the result small.
pub(super) type Parsed<T> = Result<T, Box<Finding>>;

/// Refuses a value, and offers the one that was `meant`.
pub(super) fn invalid(given: &Given, expected: &str, meant: Option<String>) -> Box<Finding> {
    let message = match given.text() {
        "" => format!("`--{}` needs {expected}", given.name),
        value => format!("`--{}` takes {expected}, not {}", given.name, shown(value)),
    };
    let mut finding = Finding::error("invalid-value", message, &given.place);
    finding.reason.option = Some(given.name);
    Box::new(match meant {
        Some(value) => finding.rewrite(&given.with_value(&value)),
        None => finding,
    })
}

/// Warns of a value that Slurm takes although it makes no sense.
pub(super) fn garbage(given: &Given, consequence: &str) -> Finding {
    let message = format!("sbatch takes {}, but {consequence}", shown(&given.with_value(given.text())));
    Finding::warning("garbage-value", message, &given.place)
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
        invalid(given, "a whole number from 1", meant.filter(|meant| meant != given.text()))
    })
}

pub(super) fn nodes(given: &Given) -> Parsed<NodeRange> {
    let count = |text: &str| match text.strip_suffix(['k', 'K']) {
        Some(thousands) => small(thousands)?.checked_mul(1024),
        None => small(text),
    };
    let (min, max) = given.text().split_once('-').unwrap_or((given.text(), given.text()));
    match count(min).zip(count(max)) {
        Some((0, 0)) => Err(invalid(given, "a count from 1", None)),
        Some((min, max)) if min <= max => Ok(NodeRange { min: min.max(1), max }),
        Some((min, max)) => Err(invalid(given, "the smaller count first", Some(format!("{max}-{min}")))),
        None => Err(invalid(given, "a count or a range such as 2-4", None)),
    }
}

pub(super) fn memory(given: &Given) -> Parsed<Memory> {
    Memory::from_slurm(unsigned(given.text())).ok_or_else(|| {
        let meant = given.text().parse().ok().map(Memory::spelled);
        invalid(given, "a whole number with K, M, G or T", meant)
    })
}

/// A time as people write it and sbatch does not take it: `12h`.
pub(super) fn time_in_words(text: &str) -> Option<Duration> {
    text.trim_end_matches(';').parse().ok()
}

pub(super) fn time(given: &Given, findings: &mut Vec<Finding>) -> Parsed<TimeRequest> {
    let text = given.text();
    if text == "-1" || text.eq_ignore_ascii_case("unlimited") || text.eq_ignore_ascii_case("infinite") {
        return Ok(TimeRequest::Unlimited);
    }
    let time = Duration::from_slurm(text);
    if time.is_some_and(|time| time > Duration::MAX) || text.strip_prefix('-').and_then(digits).is_some() {
        findings.push(garbage(given, "reads it as thousands of years").fix("give the time that the job needs"));
        return Ok(TimeRequest::Unlimited);
    }
    let expected = "minutes, hours:minutes:seconds or days-hours";
    let time = time.ok_or_else(|| invalid(given, expected, time_in_words(text).map(Duration::spelled)))?;
    if time.seconds() == 0 {
        return Ok(TimeRequest::Unlimited);
    }
    if !text.contains('-') && text.matches(':').count() == 1 {
        findings.push(minutes_and_seconds(given, time));
    }
    Ok(TimeRequest::Limited(time))
}

fn minutes_and_seconds(given: &Given, time: Duration) -> Finding {
    let message = format!("{} is minutes and seconds, so it means {time}", shown(given.text()));
    let in_hours = given.with_value(&format!("{}:00", given.text()));
    let mut finding = Finding::warning("minutes-not-hours", message, &given.place);
    // `30:00` is usually meant as it is read, and `4:00` or `24:00` is not.
    if time.seconds().is_multiple_of(5 * 60) {
        finding.severity = Severity::Note;
    } else {
        finding = finding.edit(given.place.span.clone(), &in_hours);
    }
    finding.fix(format!("for hours, write {}", shown(&in_hours)))
}

pub(super) fn array(given: &Given) -> Parsed<Array> {
    indices(given.text()).ok_or_else(|| {
        let meant = given.text().split_once("..").map(|(first, last)| format!("{first}-{last}"));
        invalid(given, "indices such as 1-10, 1,3,5 or 0-99%10", meant)
    })
}

fn indices(text: &str) -> Option<Array> {
    let (list, at_once) = text.split_once('%').unwrap_or((text, "0"));
    let mut ranges = Vec::new();
    for item in list.split(',') {
        let item = item.trim_matches(['[', ']']);
        let (range, step) = item.split_once(':').unwrap_or((item, "1"));
        let (first, last) = range.split_once('-').unwrap_or((range, range));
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
