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
        let distance = strsim::osa_distance(&typed, &lower);
        let overlaps = typed.len().min(lower.len()) > 2 && (lower.contains(&typed) || typed.contains(&lower));
        (overlaps || distance <= typed.len().max(lower.len()).div_ceil(3)).then_some((distance, *name))
    };
    names.iter().filter_map(close).min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// What to tell someone who typed a name that is not among `names`.
pub fn name_hint(typed: &str, names: &[&str]) -> String {
    match nearest(typed, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => "there are none".into(),
        None => format!("choose from {}", listed(names, "or")),
    }
}
