//! Jobs made of other options than an example has as it stands: a wrapper's, or one of several alternatives.

use std::ops::Range;

use clusterbook_core::sbatch::shell::Token;
use clusterbook_core::sbatch::{self, Fault, Given, Program, Submitted, Word};

use super::settings::Wrapper;

/// A list with more alternatives than this is a manual's, and the time to judge it grows with their square.
const MOST_ALTERNATIVES: usize = 64;

/// The name that options share if a job can have only one of them.
fn family(name: &str) -> &str {
    if name.starts_with("mem-per-") { "mem" } else { name }
}

fn word(name: &str, value: Option<&str>, span: Range<usize>) -> Word {
    Word::on_command_line(&value.map_or_else(|| format!("--{name}"), |value| format!("--{name}={value}")), span)
}

fn is_repeated(submitted: &Submitted, given: &Given) -> bool {
    submitted.options.iter().filter(|other| family(other.name) == family(given.name)).nth(1).is_some()
}

pub fn has_alternatives(submitted: &Submitted) -> bool {
    submitted.options.iter().any(|given| is_repeated(submitted, given))
}

/// Each option that a fragment repeats, together with those that it gives once.
pub fn alternatives(submitted: &Submitted) -> Vec<Submitted> {
    let (repeated, common): (Vec<&Given>, Vec<&Given>) =
        submitted.options.iter().partition(|given| is_repeated(submitted, given));
    repeated.iter().take(MOST_ALTERNATIVES).map(|one| job_of(common.iter().chain([one]).copied())).collect()
}

/// The job without the options that have these faults.
pub fn without(submitted: &Submitted, faults: &[Fault]) -> Submitted {
    job_of(submitted.options.iter().filter(|given| faults.iter().all(|it| it.place.as_ref() != Some(&given.place))))
}

fn job_of<'a>(options: impl Iterator<Item = &'a Given>) -> Submitted {
    let words = options.map(|given| word(given.name, given.value.as_deref(), given.place.span.clone()));
    sbatch::parse_command(Program::Sbatch, &words.collect::<Vec<_>>())
}

/// What srun makes of a call of a wrapper. The options that it implies are placed at its `name`.
pub fn unwrapped(wrapper: &Wrapper, name: &Range<usize>, arguments: &[Token]) -> Submitted {
    let mut words = Vec::new();
    let mut arguments = arguments.iter().peekable();
    while let Some(token) = arguments.next() {
        let (option, value) = token.text.split_at(token.text.find('=').unwrap_or(token.text.len()));
        match wrapper.options.get(option).map(String::as_str) {
            Some("") => drop(arguments.next_if(|next| value.is_empty() && !next.text.starts_with('-'))),
            Some(meant) => {
                // A value in the next word must join an option that has a beginning, as `--gres=gpu:` has.
                let next = arguments.next_if(|_| value.is_empty() && meant.contains('='));
                let text = match meant.contains('=') {
                    true => [meant, next.map_or(value.trim_start_matches('='), |next| &next.text)].concat(),
                    false => [meant, value].concat(),
                };
                words.push(Word::on_command_line(&text, token.span.start..next.unwrap_or(token).span.end));
            }
            None => words.push(Word::on_command_line(&token.text, token.span.clone())),
        }
    }
    let typed = sbatch::parse_command(Program::Srun, &words).options;
    let implied = wrapper.implies.iter().filter(|it| typed.iter().all(|given| family(given.name) != family(&it.name)));
    let implied = implied.map(|it| word(&it.name, it.value.as_deref(), name.clone()));
    sbatch::parse_command(Program::Srun, &implied.chain(words).collect::<Vec<_>>())
}
