//! GPUs, other generic resources and licences.

use super::values::{Parsed, garbage, invalid};
use super::{Finding, Given};
use crate::job::Gpus;
use crate::model::Named;
use crate::units::digits;

/// What `--gres` asks for on each node.
#[derive(Default)]
pub(super) struct Resources {
    pub gpus: Vec<Gpus>,
    pub others: Named<u64>,
    /// True if one of `others` was asked for by type, which the engine does not tell apart.
    pub has_other_types: bool,
}

pub(super) fn resources(given: &Given, findings: &mut Vec<Finding>) -> Parsed<Resources> {
    let mut resources = Resources::default();
    let refuse =
        || invalid(given, "a name, then any type, then a count, as in gpu:2", meant_gpus(given.text(), "gpu:"));
    for item in given.text().split(',').filter(|item| !item.is_empty() && !item.eq_ignore_ascii_case("none")) {
        let item = item.strip_prefix("gres:").unwrap_or(item);
        let (name, rest) = item.split_once(':').unwrap_or((item, "1"));
        if name == "gpu" {
            add(&mut resources.gpus, gpus_of(rest, given, findings).ok_or_else(refuse)?);
            continue;
        }
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.contains(['=', '/']);
        let is_slip = name.eq_ignore_ascii_case("gpu") || name.eq_ignore_ascii_case("gpus");
        let (kind, count) = type_and_count(rest).filter(|_| is_name && !is_slip).ok_or_else(refuse)?;
        resources.has_other_types |= kind.is_some();
        resources.others.insert(name, count);
    }
    Ok(resources)
}

/// Reads `--gpus` and its like.
pub(super) fn gpus(given: &Given, findings: &mut Vec<Finding>) -> Parsed<Vec<Gpus>> {
    let mut all = Vec::new();
    for item in given.text().split(',') {
        let refuse = || invalid(given, "a count, or a type and a count as in a100:2", meant_gpus(given.text(), ""));
        add(&mut all, gpus_of(item, given, findings).ok_or_else(refuse)?);
    }
    Ok(all)
}

/// Of two requests for one type, the later wins.
pub(super) fn add(all: &mut Vec<Gpus>, gpus: Gpus) {
    all.retain(|earlier| earlier.kind != gpus.kind);
    all.push(gpus);
}

pub(super) fn licenses(given: &Given) -> Parsed<Named<u64>> {
    let license = |item| {
        let (name, count) = str::split_once(item, [':', '*']).unwrap_or((item, "1"));
        Some((name, digits(count)?))
    };
    let licenses = given.text().split([',', ';']).filter(|item| !item.is_empty()).map(license);
    licenses.collect::<Option<_>>().ok_or_else(|| invalid(given, "names and counts, as in matlab:2", None))
}

fn gpus_of(text: &str, given: &Given, findings: &mut Vec<Finding>) -> Option<Gpus> {
    let (kind, count) = type_and_count(text)?;
    if let Some(kind) = kind.filter(|kind| kind.starts_with('-') || *kind == "gpu") {
        findings.push(garbage(given, &format!("reads `{kind}` as a type of GPU")).fix("give just the number of GPUs"));
    }
    Some(Gpus { kind: kind.map(String::from), count: count.try_into().ok()? })
}

/// Reads `2`, `a100` or `a100:2`.
fn type_and_count(text: &str) -> Option<(Option<&str>, u64)> {
    match text.split_once(':') {
        Some((kind, count)) => Some((Some(kind).filter(|kind| !kind.is_empty()), amount(count)?)),
        None if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') => Some((None, amount(text)?)),
        None => Some(amount(text).map_or((Some(text), 1), |count| (None, count))),
    }
}

/// A count, with K, M, G or T for powers of 1024.
fn amount(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let power = match unit.to_ascii_lowercase().as_str() {
        "" => 0,
        "k" | "kb" => 1,
        "m" | "mb" => 2,
        "g" | "gb" => 3,
        "t" | "tb" => 4,
        _ => return None,
    };
    digits(number)?.checked_mul(1024u64.pow(power))
}

/// Puts the parts of `gpu=2`, `GPU:2` or `gpu:2:a100` in order.
fn meant_gpus(text: &str, prefix: &str) -> Option<String> {
    let is_filler = |part: &&str| ["gres", "gpu", "gpus"].iter().any(|filler| filler.eq_ignore_ascii_case(part));
    let parts: Vec<_> = text.split([':', '=', '/']).filter(|part| !is_filler(part)).collect();
    let meant = match parts[..] {
        [count] if digits(count).is_some() => format!("{prefix}{count}"),
        [count, kind] | [kind, count] if digits(count).is_some() && text.contains(['g', 'G']) => {
            format!("{prefix}{kind}:{count}")
        }
        _ => return None,
    };
    (meant != text).then_some(meant)
}
