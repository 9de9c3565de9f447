//! Words that are neither an option nor its value, and what was meant by them.

use super::finding::shown;
use super::{Finding, Given, Origin, Program, Reading, Word};

pub(super) const TYPESET_DASHES: [char; 6] = ['‐', '‑', '‒', '–', '—', '−'];

/// Whether Slurm takes any text at all for this option.
pub(super) fn is_free_text(option: &str) -> bool {
    matches!(option, "job-name" | "output" | "error" | "input" | "comment" | "mail-user" | "chdir" | "export" | "wrap")
}

/// An option whose hyphens a word processor has turned into dashes.
pub(super) fn typeset_dash(word: &Word) -> Option<Finding> {
    let rest = word.text.trim_start_matches(|c| c == '-' || TYPESET_DASHES.contains(&c));
    let dashes = &word.text[..word.text.len() - rest.len()];
    if dashes.is_ascii() || rest.is_empty() {
        return None;
    }
    let hyphens = if rest.bytes().take_while(u8::is_ascii_alphabetic).count() > 1 { "--" } else { "-" };
    let message = format!("{} begins with a typeset dash, such as an en dash, instead of hyphens", shown(&word.text));
    let start = word.place.span.start;
    let finding = Finding::error("typeset-dash", message, &word.place);
    Some(
        finding.fix(format!("write {}", shown(&format!("{hyphens}{rest}")))).edit(start..start + dashes.len(), hyphens),
    )
}

/// `--time = 10` or `-t=10`. Gives the option the value that was meant, and says how many more words that took.
pub(super) fn misplaced_equals(given: &mut Given, following: &[Word]) -> Option<(usize, Finding)> {
    let value = given.value.as_deref()?;
    let next = following.first().filter(|next| !next.text.starts_with('-'));
    let (used, value) = match (value, next) {
        ("=", Some(next)) => (1, next.text.clone()),
        ("", Some(next)) if given.place.origin == Origin::Script => (1, next.text.clone()),
        _ => (0, value.strip_prefix('=')?.into()),
    };
    if let Some(last) = following[..used].last() {
        given.place = given.place.through(&last.place);
    }
    let typed = given.lead.trim_end_matches([' ', '=']);
    let (message, joint) = if typed.starts_with("--") {
        ("there must be no space around `=`", "=")
    } else {
        ("a one-letter option takes no `=`, which becomes part of the value", " ")
    };
    given.lead = format!("{typed}{joint}");
    let found = if used == 0 && is_free_text(given.name) { Finding::warning } else { Finding::error };
    let finding = found("misplaced-equals", message, &given.place).rewrite(&given.with_value(&value));
    given.value = Some(value);
    Some((used, finding))
}

/// `word` is stray, and so are the `others` after it.
pub(super) fn explain(word: &Word, others: &[Word], reading: &mut Reading) -> Finding {
    let place = word.place.through(&others.last().unwrap_or(word).place);
    let text = others.iter().fold(word.text.clone(), |text, other| text + " " + &other.text);
    let mut finding = Finding::error("stray-word", format!("{} is not an option", shown(&text)), &place);
    let start = place.span.start;
    let bare = text.trim_start_matches(['-', ' ']);
    let is_adjacent = |given: &&mut Given| given.place.origin == place.origin && given.place.span.end + 1 == start;
    let before = reading.options.last_mut().filter(is_adjacent);
    let is_option = |name| Program::Sbatch.options().any(|spec| spec.name == name);
    if bare.split(['=', ' ']).next().is_some_and(is_option) && (before.is_none() || bare.contains('=')) {
        return finding.rewrite(&format!("--{bare}"));
    }
    if let Some(given) = before
        && let Some(value) = whole_value(given, &text)
    {
        finding.reason.message.extend([": a space ends the value of `--", given.name, "`"]);
        given.place = given.place.through(&place);
        finding.place = Some(given.place.clone());
        let mended = given.with_value(&value);
        given.value = Some(value);
        return finding.rewrite(&mended);
    }
    match place.origin {
        Origin::Script => finding.fix("begin a comment with `#`").edit(start..start, "# "),
        Origin::CommandLine => finding,
    }
}

/// The value that was meant, if `rest` is part of it.
fn whole_value(given: &Given, rest: &str) -> Option<String> {
    let value = given.value.as_deref()?;
    let joined = format!("{value}{rest}");
    let has_unit = match given.name {
        "mem" | "mem-per-cpu" | "mem-per-gpu" | "tmp" => joined.parse::<crate::units::Memory>().is_ok(),
        "time" => super::values::time_in_words(&joined).is_some() && !rest.contains(' '),
        _ => false,
    };
    if has_unit || value.ends_with([',', ':']) || rest.starts_with(',') {
        return Some(joined.split(' ').collect());
    }
    matches!(given.name, "job-name" | "comment").then(|| format!("{value} {rest}"))
}
