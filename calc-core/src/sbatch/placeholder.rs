//! Values that stand for something to be filled in: `<project>`, `[budget code]`, `$ACCOUNT`.

use super::stray::is_free_text;
use super::{Expansion, Fault, Given, Origin, Problem, Word};

/// Marks a placeholder, and says how many of the following words are part of it.
pub(super) fn check(given: &mut Given, following: &[Word]) -> Option<(usize, Fault)> {
    let mut value = given.value.clone()?;
    let unclosed = |&(open, close): &(char, char)| value.contains(open) && !value.contains(close);
    let closer = [('<', '>'), ('[', ']'), ('{', '}')].into_iter().find(unclosed);
    let closer = closer.or(Some(('(', ')')).filter(|pair| value.contains("$(") && unclosed(pair)));
    let last = closer.and_then(|(_, close)| following.iter().position(|word| word.text.contains(close)));
    let parts = &following[..last.map_or(0, |index| index + 1)];
    for part in parts {
        value.extend([" ", &part.text]);
    }
    let is_in_script = given.place.origin == Origin::Script;
    let expansion = expansion(given.name, &value).filter(|_| is_in_script);
    if given.name == "wrap" || (parts.is_empty() && expansion.is_none() && !is_placeholder(given.name, &value)) {
        return None;
    }
    if let Some(last) = parts.last() {
        given.place = given.place.through(&last.place);
    }
    let (option, typed) = (given.name, value.clone());
    let problem = match expansion {
        Some(what) => Problem::NotExpanded { option, typed, what },
        None => Problem::Placeholder { option, typed, is_variable: is_in_script && value.contains('$') },
    };
    // Whether a name is taken is for the cluster to say.
    let is_taken = parts.is_empty() && (is_free_text(given.name) || is_name(given.name));
    let found = if is_taken { Fault::warning } else { Fault::error };
    given.value = Some(value);
    given.is_placeholder = true;
    Some((parts.len(), found(problem, &given.place)))
}

/// What the author must have expected a shell to expand. Any other variable may stand for the reader's own value.
fn expansion(option: &str, value: &str) -> Option<Expansion> {
    const SET_BY_THE_SYSTEM: [&str; 7] = ["HOME", "USER", "PWD", "PATH", "SCRATCH", "SLURM_", "PBS_"];
    let is_path = matches!(option, "output" | "error" | "input" | "chdir" | "nodefile" | "export-file");
    let is_real = |rest: &str| {
        let name = rest.trim_start_matches('{');
        name.starts_with(|c: char| c.is_ascii_digit() || "($@".contains(c))
            || SET_BY_THE_SYSTEM.iter().any(|known| name.starts_with(known))
            || is_path && name.contains('/')
    };
    if value.contains('`') || value.split('$').skip(1).any(is_real) {
        Some(Expansion::Variable)
    } else if is_path && value.starts_with('~') || option == "export" && value.contains("=~") {
        Some(Expansion::Tilde)
    } else {
        let is_range = value.contains('{') && value.contains("..") && !value.contains("...");
        (is_range || is_path && value.contains('*')).then_some(Expansion::Pattern)
    }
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
