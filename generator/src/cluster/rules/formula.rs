//! Reads an amount such as `16`, `2 days` or `90000M * gpus_per_node`, and checks its unit.

use clusterbook_core::model::rules::{Formula, Measure};
use clusterbook_core::units::{Duration, Exact, Memory};

use super::vocabulary::{self, Mistake};

/// The powers of memory and of time in a formula.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Unit {
    pub memory: i32,
    pub time: i32,
}

impl Unit {
    pub fn of(formula: &Formula) -> Self {
        let power = |is: &dyn Fn(&&Measure) -> bool| {
            formula.times.iter().filter(is).count() as i32 - formula.over.iter().filter(is).count() as i32
        };
        Self { memory: power(&|each| each.quantity.is_memory()), time: power(&|each| each.quantity.is_time()) }
    }

    /// What the number in `formula` must be in, for the whole to be in this unit.
    pub fn of_factor(self, formula: &Formula) -> Self {
        let own = Self::of(formula);
        Self { memory: self.memory - own.memory, time: self.time - own.time }
    }
}

/// The key of a condition, which holds no numbers: `cpus`, or `--cpus-per-task * --ntasks-per-node`.
pub fn read_key(text: &str, other_keys: &[&str]) -> Result<Formula, Mistake> {
    let (formula, numbers) = split(text, other_keys)?;
    match numbers.first() {
        Some((number, _)) => {
            Err(Mistake::new(format!("a key cannot hold the number `{number}`"), "move it to the value"))
        }
        None => Ok(formula),
    }
}

/// A value that is compared with, or given to, something in `unit`.
pub fn read(text: &str, unit: Unit) -> Result<Formula, Mistake> {
    let (mut formula, numbers) = split(text, &[])?;
    let mut missing = unit.of_factor(&formula);
    let mut has_bare_number = false;
    for (text, power) in numbers {
        let unreadable = |error: &dyn ToString| Mistake::new(format!("cannot read `{text}`"), error.to_string());
        let number = match text.parse::<Exact>() {
            Ok(number) => {
                has_bare_number = true;
                number
            }
            Err(_) if missing.memory == power => {
                missing.memory = 0;
                text.parse::<Memory>().map_err(|error| unreadable(&error))?.mib().into()
            }
            Err(_) if missing.time == power => {
                missing.time = 0;
                let limited = || text.parse().map(Duration::minutes).map_err(|error| unreadable(&error));
                if is_unlimited(text) { u64::MAX } else { limited()? }.into()
            }
            Err(error) => return Err(unreadable(&error)),
        };
        if power < 0 && number == Exact::ZERO {
            return Err(Mistake::new("this divides by 0", "divide by a number above 0"));
        }
        formula.factor = if power > 0 { formula.factor * number } else { formula.factor / number };
    }
    // As in sbatch, a bare number is in megabytes or minutes.
    if missing == Unit::default() || (has_bare_number && missing.memory.abs() + missing.time.abs() == 1) {
        return Ok(formula);
    }
    Err(Mistake::new(
        format!("`{text}` is another kind of amount"),
        "memory goes with memory, time with time, and a count with a count",
    ))
}

fn is_unlimited(text: &str) -> bool {
    text.eq_ignore_ascii_case("unlimited")
}

/// A number as it is written, with its power: 1 or -1.
type Number<'t> = (&'t str, i32);

/// The formula without its numbers, and those.
fn split<'t>(text: &'t str, other_keys: &[&str]) -> Result<(Formula, Vec<Number<'t>>), Mistake> {
    let (mut formula, mut numbers) = (Formula::constant(Exact::ONE), Vec::new());
    if text.contains(['+', '(', ')']) || text.contains(" - ") {
        return Err(Mistake::new(
            format!("cannot read `{text}`"),
            "an amount can only be multiplied with * and divided with /",
        ));
    }
    let powers = [1].into_iter().chain(text.matches(['*', '/']).map(|sign| if sign == "*" { 1 } else { -1 }));
    for (part, power) in text.split(['*', '/']).map(str::trim).zip(powers) {
        if part.is_empty() {
            return Err(Mistake::new(format!("an amount is missing in `{text}`"), "write it as in `16 * gpus`"));
        } else if part.starts_with(|c: char| c.is_ascii_digit() || c == '.') || is_unlimited(part) {
            numbers.push((part, power));
        } else {
            let measure = vocabulary::measure(part).ok_or_else(|| not_an_amount(part, other_keys))?;
            if power > 0 { &mut formula.times } else { &mut formula.over }.push(measure);
        }
    }
    Ok((formula, numbers))
}

fn not_an_amount(name: &str, other_keys: &[&str]) -> Mistake {
    match name {
        _ if name == "--gres" || name.starts_with("gres:gpu") || name.starts_with("gpu:") => Mistake::new(
            format!("`{name}` is not an amount"),
            "use `--gpus-per-node`, which counts the GPUs of --gres too, with `gpu_type`; or `gres:NAME` for another resource",
        ),
        _ if vocabulary::option(name).is_some() => {
            Mistake::new(format!("`{name}` is not an amount"), "a rule can ask whether it is given, or for its text")
        }
        _ => Mistake::unknown(name, other_keys),
    }
}
