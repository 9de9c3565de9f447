//! Slurm's lists of trackable resources.

use super::{Column, Fault};
use crate::cost::Amounts;
use crate::units::{Exact, Memory, digits};

/// Reads `billing=96,cpu=24,gres/gpu:a100=2,gres/gpu=2,mem=360G,node=1` into the names that tariffs use.
pub(crate) fn amounts(tres: &str) -> Result<Amounts, Fault<'_>> {
    let mut amounts = Amounts::default();
    for entry in tres.split(',') {
        let wrong = Fault::Cell(Column::Tres, entry);
        let (name, value) = entry.trim().split_once('=').ok_or(wrong)?;
        let name = match (name, name.split_once('/')) {
            ("cpu", _) => "cpus".into(),
            ("node", _) => "nodes".into(),
            ("gres/gpu", _) => "gpus".into(),
            ("mem" | "billing", _) => name.into(),
            (_, Some(("gres", name))) => name.into(),
            (_, Some(("license", name))) => format!("license:{name}"),
            _ => continue,
        };
        let amount = if name == "mem" { value.parse().ok().map(Memory::mib) } else { count(value) };
        amounts.add(&name, amount.ok_or(wrong)?);
    }
    let typed = amounts.gpu_types().map(|(_, count)| count).fold(0, u64::saturating_add);
    Ok(if typed > amounts.get("gpus") { amounts.with("gpus", typed) } else { amounts })
}

/// Slurm may shorten a count, or a number of bytes, with a binary suffix: `2K`, `1.5G`.
pub(crate) fn count(text: &str) -> Option<u64> {
    let Some(power) = "KMGTP".find(text.chars().last()?) else { return digits(text) };
    let (number, unit) = (&text[..text.len() - 1], 1024 << (10 * power));
    match digits(number) {
        Some(whole) => whole.checked_mul(unit),
        None => Some((number.parse::<Exact>().ok()? * unit.into()).ceil()),
    }
}
