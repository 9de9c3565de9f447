//! Lines of a script's body that may still tell a program of the CPUs or memory that the job had.

use super::run::Run;
use crate::job::{Allocation, Request};
use crate::units::{Memory, digits};

const MOST_LINES: usize = 5;

/// A note for each such line. `old` is the script's request, and `new` what the job gets next time.
pub(super) fn notes(script: &str, old: &Request, like: &Run, new: &Allocation) -> Vec<String> {
    let counts = [old.cpus_per_task, old.ntasks, old.ntasks_per_node].into_iter().flatten().map(u64::from);
    let counts: Vec<u64> = counts.chain([like.cpus()]).filter(|count| *count > 1 && new.cpus < like.cpus()).collect();
    let too_much = new.mem_mib.map(|mib| mib / new.nodes.max(1) + 1..=like.reserved_on_node());
    let subject = |line: &str| {
        let names_count = numbers(line).any(|(count, unit)| unit.is_empty() && counts.contains(&count));
        let in_mib = |(count, unit): (u64, &str)| {
            let unit = Some(unit).filter(|unit| unit.starts_with(['m', 'M', 'g', 'G', 't', 'T']))?;
            format!("{count}{unit}").parse().ok().map(Memory::mib)
        };
        let names_memory = numbers(line).filter_map(in_mib).any(|mib| too_much.iter().any(|it| it.contains(&mib)));
        names_memory.then_some("more memory").or(names_count.then_some("more CPUs"))
    };
    let body = script.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.starts_with('#'));
    let note = |(line, number): (&str, u64)| {
        let shown: String = line.chars().filter(|c| *c != '`').take(80).collect();
        Some(format!("Line {number}, `{shown}`, may count on {} than the job now has. Change it too.", subject(line)?))
    };
    body.filter_map(note).take(MOST_LINES).collect()
}

/// Each run of digits, with the letters after it: `(120, "g")` in `-Xmx120g`.
fn numbers(line: &str) -> impl Iterator<Item = (u64, &str)> {
    line.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(|word| {
        let number = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let unit = number.trim_start_matches(|c: char| c.is_ascii_digit());
        Some((digits(&number[..number.len() - unit.len()])?, unit))
    })
}
