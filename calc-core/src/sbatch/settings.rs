//! The values of options that do not bear on a job's size. Where releases differ, they are read as the latest does.

use super::fault::{Expected, Fault, Problem};
use super::given::Given;
use crate::text::slip_for;
use crate::units::{Duration, digits};

const SIGNALS: &str = "HUP INT QUIT ABRT KILL ALRM TERM CHLD USR1 USR2 PIPE URG CONT STOP TSTP TTIN TTOU XCPU";
const FREQUENCIES: &str = "lo med hi co onde perf pow user sche";
const LIMITS: &str = "ALL NONE AS CORE CPU DATA FSIZE MEMLOCK NOFILE NPROC RSS STACK";
const PROFILES: &str = "all none energy task lustre network";
const SAMPLED: &str = "task energy network filesystem";
const GPU_BINDINGS: &str = "closest none single per_task map_gpu mask_gpu map mask";
const GPU_FREQUENCIES: &str = "low medium high highm1 verbose";
const MEMORY_BINDINGS: &str =
    "local none rank map_mem mask_mem prefer sort nosort quiet verbose help no p q v mapmem maskmem";
const GRES_FLAGS: &str =
    "enforce-binding disable-binding one-task-per-sharing multiple-tasks-per-sharing allow-task-sharing";
const DEPENDENCIES: &str = "after afterany afterburstbuffer aftercorr afternotok afterok singleton expand";
const MOMENTS: &str =
    "now today tomorrow midnight noon elevenses fika teatime am pm t z uts seconds minutes hours days weeks";

pub(super) fn check(given: &Given) -> Option<Fault> {
    let text = given.value.as_deref()?;
    let words = |separators: &'static [char]| text.split(separators).filter(|word| !word.is_empty());
    let (is_valid, expected) = match given.name {
        "requeue" => (is_among(text, "expedite"), Expected::Nothing),
        "signal" => (is_signal(text), Expected::Signal),
        "kill-on-invalid-dep" => one_of(text, "yes no"),
        "wait-all-nodes" => (digits(text).is_some_and(|flag| flag <= 1), Expected::OneOf("0 1")),
        "open-mode" => (text.starts_with(['a', 'A', 't', 'T']), Expected::OneOf("append truncate")),
        "core-spec" | "thread-spec" => (digits(text).is_some(), Expected::Number),
        "switches" => (text.starts_with(|c: char| c.is_ascii_digit() || c == '@'), Expected::Number),
        "delay-boot" => (Duration::from_slurm(text).is_some(), Expected::Time),
        "begin" | "deadline" => (is_moment(text), Expected::Moment),
        "cpu-freq" => (words(&['-', ':']).all(is_frequency), Expected::Frequency),
        "propagate" => {
            let is_limit = |word: &str| LIMITS.split(' ').any(|limit| limit == word.trim_start_matches("RLIMIT_"));
            (words(&[',']).all(is_limit), Expected::OneOf(LIMITS))
        }
        "no-kill" => one_of(text, "off no set"),
        "acctg-freq" => {
            let is_interval = |word: &str| starts_with_digit(word) || is_among(kind_of(word), SAMPLED);
            (words(&[',']).all(is_interval), Expected::OneOf(SAMPLED))
        }
        "gpu-bind" => {
            let binding = text.strip_prefix("verbose,").unwrap_or(text).to_ascii_lowercase();
            (GPU_BINDINGS.split(' ').any(|kind| binding.starts_with(kind)), Expected::OneOf(GPU_BINDINGS))
        }
        "gpu-freq" => {
            let is_level = |word: &str| digits(word).is_some() || is_among(word, GPU_FREQUENCIES);
            (words(&[',']).all(|word| is_level(word.trim_start_matches("memory="))), Expected::OneOf(GPU_FREQUENCIES))
        }
        "profile" => {
            let lower = text.to_ascii_lowercase();
            (PROFILES.split(' ').any(|kind| lower.contains(kind)), Expected::OneOf(PROFILES))
        }
        "mem-bind" => {
            let is_binding = |word: &str| starts_with_digit(word) || is_among(kind_of(word), MEMORY_BINDINGS);
            (words(&[',', ';']).all(is_binding), Expected::OneOf("local none rank map_mem mask_mem prefer"))
        }
        "gres-flags" => (words(&[',']).all(|flag| is_among(flag, GRES_FLAGS)), Expected::OneOf(GRES_FLAGS)),
        "dependency" => {
            let is_kind = |word: &str| starts_with_digit(word) || is_among(kind_of(word), DEPENDENCIES);
            (words(&[',', '?']).all(is_kind), Expected::OneOf(DEPENDENCIES))
        }
        _ => return None,
    };
    if is_valid {
        return None;
    }
    let problem = Problem::InvalidSetting { option: given.name, typed: text.into(), expected };
    let fault = Fault::error(problem, &given.place);
    let meant = match expected {
        Expected::OneOf(choices) => slip_for(text, &choices.split(' ').collect::<Vec<_>>()),
        _ => None,
    };
    Some(match meant {
        Some(value) => fault.rewrite(&given.with_value(value)),
        None => fault,
    })
}

/// True of a value that only some releases or configurations take.
pub(super) fn may_be_refused(given: &Given) -> bool {
    match given.name {
        "requeue" => given.value.is_some(),
        "signal" => given.text().split_once(':').is_some_and(|(flags, _)| flags.contains(['R', 'r'])),
        "mem-bind" => given.text().contains("sort"),
        _ => false,
    }
}

fn starts_with_digit(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

fn is_among(word: &str, choices: &str) -> bool {
    choices.split(' ').any(|choice| choice.eq_ignore_ascii_case(word))
}

fn one_of(word: &str, choices: &'static str) -> (bool, Expected) {
    (is_among(word, choices), Expected::OneOf(choices))
}

/// `afterok` of `afterok:12`.
fn kind_of(word: &str) -> &str {
    word.split([':', '=']).next().unwrap_or(word)
}

/// `[R][B]:SIGNAL[@SECONDS]`.
fn is_signal(text: &str) -> bool {
    let (signal, seconds) = text.split_once('@').unwrap_or((text, "0"));
    let (flags, name) = signal.rsplit_once(':').unwrap_or(("", signal));
    let name = name.to_ascii_uppercase();
    flags.chars().all(|flag| "RBrb:".contains(flag))
        && (is_among(name.strip_prefix("SIG").unwrap_or(&name), SIGNALS)
            || digits(&name).is_some_and(|number| number > 0))
        && (seconds.is_empty() || digits(seconds).is_some_and(|seconds| seconds <= u16::MAX.into()))
}

/// Slurm knows each word by its first letters.
fn is_frequency(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    digits(&word).is_some() || FREQUENCIES.split(' ').any(|start| word.starts_with(start))
}

fn is_moment(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.all(|word| MOMENTS.split(' ').any(|known| known == word || known.strip_suffix('s') == Some(word)))
}
