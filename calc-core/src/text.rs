//! Small pieces of English that messages share.

use std::fmt::Display;

/// `1234567` as "1,234,567".
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    if digits.len() <= 3 {
        return digits;
    }
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 node", "2 nodes".
pub fn counted(count: u64, noun: &str) -> String {
    grouped(count) + " " + noun + if count == 1 { "" } else { "s" }
}

/// "a, b and c", where `conjunction` is "and".
pub fn listed<S: AsRef<str>>(items: &[S], conjunction: &str) -> String {
    let mut text = String::new();
    for (index, item) in items.iter().enumerate() {
        if index > 0 && index + 1 == items.len() {
            text.extend([" ", conjunction, " "]);
        } else if index > 0 {
            text.push_str(", ");
        }
        text.push_str(item.as_ref());
    }
    text
}

/// The name that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let typed = typed.to_ascii_lowercase();
    let close = |name: &&'a str| {
        let lower = name.to_ascii_lowercase();
        let overlaps = typed.len().min(lower.len()) > 2 && (lower.contains(&typed) || typed.contains(&lower));
        let allowed = if overlaps { usize::MAX } else { typed.len().max(lower.len()).div_ceil(3) };
        let distance = (unmatched(&typed, &lower) <= allowed).then(|| strsim::osa_distance(&typed, &lower))?;
        (distance <= allowed).then_some((distance, *name))
    };
    names.iter().filter_map(close).min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// The letters of one word that the other has no match for. No fewer edits join them, and it is far quicker to count.
fn unmatched(one: &str, other: &str) -> usize {
    let mut surplus = [0_isize; 32];
    one.chars().for_each(|letter| surplus[letter as usize % 32] += 1);
    other.chars().for_each(|letter| surplus[letter as usize % 32] -= 1);
    let total = |sign: isize| surplus.iter().map(|count| (count * sign).max(0).unsigned_abs()).sum::<usize>();
    total(1).max(total(-1))
}

/// The one name that `typed` is certainly a slip for. A near name may mean something else: `v100` and `a100`,
/// `bigcpu` and `biggpu`, `gpu` and `gpu-long`. So a slip keeps the first letter, the digits and the kind of processor.
pub fn slip_for<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let bare = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
    let identity = |name: &str| {
        (
            name.chars().next(),
            name.replace(|c: char| !c.is_ascii_digit(), ""),
            name.contains("cpu"),
            name.contains("gpu"),
        )
    };
    let typed = bare(typed);
    let distance = |name: &str| {
        let name = bare(name);
        let distance = strsim::osa_distance(&typed, &name);
        // In a model's name, such as `a100x`, every letter counts.
        let is_model = name.contains(|c: char| c.is_ascii_digit()) && name.len() < 8;
        let allowed = if is_model { 0 } else { (typed.len().max(name.len()) / 4).min(2) };
        (distance <= allowed && identity(&typed) == identity(&name)).then_some(distance)
    };
    let least = names.iter().filter_map(|name| distance(name)).min()?;
    let mut nearest = names.iter().filter(|name| distance(name) == Some(least));
    nearest.next().filter(|_| nearest.next().is_none()).copied()
}

/// What to tell someone who typed a name that is not among `names`.
pub fn name_hint(typed: &str, names: &[&str]) -> String {
    match nearest(typed, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => "there are none".into(),
        None => format!("choose from {}", listed(names, "or")),
    }
}
