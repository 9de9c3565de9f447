//! GPUs, other generic resources and licences.

use super::values::{Parsed, invalid};
use super::{Expected, Fault, Given, Problem};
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

pub(super) fn resources(given: &Given, faults: &mut Vec<Fault>) -> Parsed<Resources> {
    let mut resources = Resources::default();
    let refuse = || invalid(given, Expected::Gres, meant_gpus(given.text(), "gpu:"));
    for item in given.text().split(',').filter(|item| !item.is_empty() && !item.eq_ignore_ascii_case("none")) {
        let item = item.strip_prefix("gres:").or(item.strip_prefix("gres/")).unwrap_or(item).replacen('=', ":", 1);
        let (name, rest) = item.split_once(':').unwrap_or((&item, "1"));
        if name == "gpu" {
            add(&mut resources.gpus, gpus_of(rest, given, faults).ok_or_else(refuse)?);
            continue;
        }
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.contains(['=', '/']);
        let is_slip = name.eq_ignore_ascii_case("gpu") || name.eq_ignore_ascii_case("gpus") || name == "cpu";
        let (kind, count) = type_and_count(rest).filter(|_| is_name && !is_slip).ok_or_else(refuse)?;
        resources.has_other_types |= kind.is_some();
        resources.others.insert(name, count);
    }
    Ok(resources)
}

pub(super) fn names_gpus(given: &Given) -> bool {
    resources(given, &mut Vec::new()).is_ok_and(|resources| !resources.gpus.is_empty())
}

/// What `--tres-per-task` asks for.
#[derive(Default)]
pub(super) struct PerTask {
    pub cpus: Option<u32>,
    pub gpus: Vec<Gpus>,
    /// Other generic resources and licences, as typed.
    pub others: Vec<String>,
}

/// Reads `cpu=4,gres/gpu:a100=2` (`_validate_tres_per_task`).
pub(super) fn per_task(given: &Given, faults: &mut Vec<Fault>) -> Parsed<PerTask> {
    let mut each = PerTask::default();
    let refuse = || invalid(given, Expected::TaskResources, None);
    for item in given.text().split(',').filter(|item| !item.is_empty()) {
        let plain = item.replacen('=', ":", 1);
        match plain.split_once(':').unwrap_or((&plain, "1")) {
            ("cpu", count) => each.cpus = Some(count.parse().ok().filter(|count| *count > 0).ok_or_else(refuse)?),
            ("gres/gpu", rest) => add(&mut each.gpus, gpus_of(rest, given, faults).ok_or_else(refuse)?),
            (name, _) if name.starts_with("gres") || name.starts_with("license") => each.others.push(item.into()),
            _ => return Err(refuse()),
        }
    }
    Ok(each)
}

/// Reads `--gpus` and its like.
pub(super) fn gpus(given: &Given, faults: &mut Vec<Fault>) -> Parsed<Vec<Gpus>> {
    let mut all = Vec::new();
    for item in given.text().split(',') {
        let refuse = || invalid(given, Expected::Gpus, meant_gpus(given.text(), ""));
        add(&mut all, gpus_of(item, given, faults).ok_or_else(refuse)?);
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
        let (name, count) = str::split_once(item, [':', '=']).unwrap_or((item, "1"));
        Some((name, digits(count)?))
    };
    let licenses = given.text().split([',', ';']).filter(|item| !item.is_empty()).map(license);
    // A licence that is named twice is asked for twice.
    let mut all: Named<u64> = Named::default();
    for license in licenses {
        let (name, count) = license.ok_or_else(|| invalid(given, Expected::Licences, None))?;
        all.insert(name, count.saturating_add(all.get(name).copied().unwrap_or(0)));
    }
    Ok(all)
}

fn gpus_of(text: &str, given: &Given, faults: &mut Vec<Fault>) -> Option<Gpus> {
    let (kind, count) = type_and_count(text)?;
    if let Some(kind) = kind.filter(|kind| kind.starts_with('-') || *kind == "gpu") {
        faults.push(Fault::warning(Problem::CountAsGpuType { typed: given.typed(), kind: kind.into() }, &given.place));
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
pub(super) fn meant_gpus(text: &str, prefix: &str) -> Option<String> {
    let is_filler = |part: &&str| ["gres", "gpu", "gpus"].iter().any(|filler| filler.eq_ignore_ascii_case(part));
    let parts: Vec<_> = text.split([':', '=', '/']).filter(|part| !is_filler(part)).collect();
    let names_gpus = text.to_ascii_lowercase().contains("gpu");
    let meant = match parts[..] {
        // `gpu:2,mps=4` and `cpu=4` are no slips for GPUs alone.
        _ if text.contains(',') || !prefix.is_empty() && parts.len() > 1 && !names_gpus => return None,
        [count] if digits(count).is_some() => format!("{prefix}{count}"),
        [count, kind] | [kind, count] if digits(count).is_some() && text.contains(['g', 'G']) => {
            format!("{prefix}{kind}:{count}")
        }
        _ => return None,
    };
    (meant != text).then_some(meant)
}
