//! Words that are neither an option nor its value, and what was meant by them.

use super::{Fault, Given, Origin, Problem, Program, Remedy, Submitted, Word};

pub(super) const TYPESET_DASHES: [char; 6] = ['‐', '‑', '‒', '–', '—', '−'];

/// Whether Slurm takes any text at all for this option.
pub(super) fn is_free_text(option: &str) -> bool {
    matches!(option, "job-name" | "output" | "error" | "input" | "comment" | "mail-user" | "chdir" | "export" | "wrap")
}

/// An option whose hyphens a word processor has turned into dashes.
pub(super) fn typeset_dash(word: &Word) -> Option<Fault> {
    let rest = word.text.trim_start_matches(|c| c == '-' || TYPESET_DASHES.contains(&c));
    let dashes = &word.text[..word.text.len() - rest.len()];
    if dashes.is_ascii() || rest.is_empty() {
        return None;
    }
    let hyphens = if rest.bytes().take_while(u8::is_ascii_alphabetic).count() > 1 { "--" } else { "-" };
    let start = word.place.span.start;
    let fault = Fault::error(Problem::DashedOption { typed: word.text.clone() }, &word.place);
    Some(fault.remedy(Remedy::Write(format!("{hyphens}{rest}"))).edit(start..start + dashes.len(), hyphens))
}

/// `--time = 10` or `-t=10`. Gives the option the value that was meant, and says how many more words that took.
pub(super) fn misplaced_equals(given: &mut Given, following: &[Word]) -> Option<(usize, Fault)> {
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
    let is_long = typed.starts_with("--");
    given.lead = format!("{typed}{}", if is_long { "=" } else { " " });
    let found = if used == 0 && is_free_text(given.name) { Fault::warning } else { Fault::error };
    let fault = found(Problem::MisplacedEquals { is_long }, &given.place).rewrite(&given.with_value(&value));
    given.value = Some(value);
    Some((used, fault))
}

/// `word` is stray, and so are the `others` after it.
pub(super) fn explain(word: &Word, others: &[Word], submitted: &mut Submitted) -> Fault {
    let place = word.place.through(&others.last().unwrap_or(word).place);
    let text = others.iter().fold(word.text.clone(), |text, other| text + " " + &other.text);
    let stray = |continues, place| Fault::error(Problem::StrayWord { typed: text.clone(), continues }, place);
    let start = place.span.start;
    let bare = text.trim_start_matches(['-', ' ']);
    let is_adjacent = |given: &&mut Given| given.place.origin == place.origin && given.place.span.end + 1 == start;
    let before = submitted.options.last_mut().filter(is_adjacent);
    let is_option = |name| Program::Sbatch.options().any(|spec| spec.name == name);
    if bare.split(['=', ' ']).next().is_some_and(is_option) && (before.is_none() || bare.contains('=')) {
        // A bare `hold` or `wait` may be the start of a remark.
        let is_clear = bare.contains('=') || bare != text || others.is_empty();
        let (fault, meant) = (stray(None, &place), format!("--{bare}"));
        return if is_clear { fault.rewrite(&meant) } else { fault.remedy(Remedy::OneOf(vec![meant])) };
    }
    let is_remark = is_remark(before.as_deref(), &text);
    if let Some(given) = before {
        if let Some(value) = whole_value(given, &text) {
            given.place = given.place.through(&place);
            let mended = given.with_value(&value);
            given.value = Some(value);
            return stray(Some(given.name), &given.place).rewrite(&mended);
        }
        if let Some(meant) = likely_value(given, &text) {
            return stray(Some(given.name), &place).remedy(Remedy::OneOf(vec![given.with_value(&meant)]));
        }
    }
    match place.origin {
        Origin::Script if is_remark => stray(None, &place).remedy(Remedy::Comment).edit(start..start, "# "),
        Origin::Script => stray(None, &place).remedy(Remedy::Comment),
        Origin::CommandLine => stray(None, &place),
    }
}

/// Whether `text` is certainly a comment, and no part of the option before it.
fn is_remark(before: Option<&Given>, text: &str) -> bool {
    let follows_number =
        before.is_some_and(|given| !is_free_text(given.name) && given.text().starts_with(|c: char| c.is_ascii_digit()));
    // In `--time=2 days at most`, the first word is a unit.
    let first = text.split(' ').next().unwrap_or(text);
    let is_unit = before.is_some_and(|given| has_unit(given, first));
    let is_prose = text.contains(' ') && first.chars().all(char::is_alphabetic);
    text.starts_with(['(', ';', '!']) || text.starts_with("//") || follows_number && is_prose && !is_unit
}

fn has_unit(given: &Given, unit: &str) -> bool {
    let joined = format!("{}{unit}", given.text());
    !unit.starts_with(|c: char| c.is_ascii_digit())
        && match given.name {
            "mem" | "mem-per-cpu" | "mem-per-gpu" | "tmp" => joined.parse::<crate::units::Memory>().is_ok(),
            "time" => super::values::time_in_words(&joined).is_some() && !unit.contains(' '),
            _ => false,
        }
}

/// A value that the user may have meant, and must confirm.
fn likely_value(given: &Given, rest: &str) -> Option<String> {
    let value = given.value.as_deref().filter(|_| rest.starts_with(char::is_alphanumeric))?;
    match given.name {
        "partition" | "mail-type" | "nodelist" | "exclude" | "array" => {
            Some(format!("{value},{}", rest.replace(' ', ",")))
        }
        "gres" | "dependency" => Some(format!("{value}:{}", rest.replace(' ', ":"))),
        name if is_free_text(name) => Some(format!("{value} {rest}")),
        _ => None,
    }
}

/// The value that was meant, if `rest` is part of it.
fn whole_value(given: &Given, rest: &str) -> Option<String> {
    let Some(value) = given.value.as_deref() else {
        // An optional value must be joined on: `--exclusive user` means `--exclusive=user`.
        let is_value = given.name == "exclusive" && matches!(rest, "user" | "mcs" | "topo")
            || given.name == "nice" && crate::units::digits(rest).is_some()
            || given.name == "propagate" && rest.chars().all(|c| c.is_ascii_uppercase() || c == ',');
        return is_value.then(|| rest.into());
    };
    if has_unit(given, rest) || value.ends_with([',', ':']) || rest.starts_with(',') {
        return Some(format!("{value}{rest}").split(' ').collect());
    }
    matches!(given.name, "job-name" | "comment").then(|| format!("{value} {rest}"))
}
