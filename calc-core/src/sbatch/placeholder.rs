//! Values that stand for something to be filled in: `<project>`, `[budget code]`, `$ACCOUNT`.

use super::finding::shown;
use super::stray::is_free_text;
use super::{Finding, Given, Origin, Word};

/// Marks a placeholder, and says how many of the following words are part of it.
pub(super) fn check(given: &mut Given, following: &[Word]) -> Option<(usize, Finding)> {
    let mut value = given.value.clone()?;
    let unclosed = |&(open, close): &(char, char)| value.contains(open) && !value.contains(close);
    let closer = [('<', '>'), ('[', ']'), ('{', '}')].into_iter().find(unclosed);
    let last = closer.and_then(|(_, close)| following.iter().position(|word| word.text.contains(close)));
    let parts = &following[..last.map_or(0, |index| index + 1)];
    for part in parts {
        value.extend([" ", &part.text]);
    }
    if given.name == "wrap" || (parts.is_empty() && !is_placeholder(given.name, &value)) {
        return None;
    }
    if let Some(last) = parts.last() {
        given.place = given.place.through(&last.place);
    }
    let message = if value.contains('$') && given.place.origin == Origin::Script {
        format!("sbatch does not expand {} in a directive", shown(&value))
    } else {
        format!("{} is a placeholder", shown(&value))
    };
    // Whether a name is taken is for the cluster to say.
    let is_taken = parts.is_empty() && (is_free_text(given.name) || is_name(given.name));
    let found = if is_taken { Finding::warning } else { Finding::error };
    let finding = found("placeholder", message, &given.place);
    given.value = Some(value);
    given.is_placeholder = true;
    Some((parts.len(), finding.fix(format!("replace this with your own value for `--{}`", given.name))))
}

pub(super) fn is_name(option: &str) -> bool {
    matches!(option, "account" | "partition" | "qos")
}

fn is_placeholder(option: &str, value: &str) -> bool {
    // `--array=[1-4]` and `--constraint=[amd|fat]` are Slurm's own brackets.
    let in_brackets = value.strip_prefix('[').is_some_and(|inside| {
        inside.starts_with(|c: char| c.is_ascii_alphabetic()) && !inside.contains(['|', '&', '*'])
    });
    let lower = value.to_ascii_lowercase();
    let in_words =
        !is_free_text(option) && (lower.starts_with("your") || lower.contains("xxx") || lower.contains("..."));
    in_brackets || in_words || value.contains(['<', '$', '{', '…', '`'])
}
