//! Options in inline code that are presented as Slurm's and do not exist.

use clusterbook_core::sbatch::{self, Fault, Problem, Program, Word};
use clusterbook_markdown::{Document, Fragment};

use super::{Checks, Placed, is_excused_option, shell, words};
use crate::diagnostic::Diagnostic;

/// Options that few other programs have, so that a paragraph which names one is about Slurm's.
const TELLTALES: [&str; 9] =
    ["gres", "mem", "mem-per-cpu", "cpus-per-task", "ntasks", "ntasks-per-node", "qos", "partition", "gpus-per-node"];

/// Other programs whose options turn up beside sbatch's.
const NEIGHBOURS: [&str; 22] = [
    "squeue",
    "sacct",
    "sacctmgr",
    "sinfo",
    "scontrol",
    "scancel",
    "sstat",
    "sprio",
    "sshare",
    "sreport",
    "mpirun",
    "mpiexec",
    "torchrun",
    "python",
    "snakemake",
    "nextflow",
    "pip",
    "conda",
    "container",
    "apptainer",
    "singularity",
    "clusterbook",
];

/// Words by which a paragraph says that an option is not sbatch's.
const DISCLAIMERS: [&str; 12] = [
    "no",
    "not",
    "cannot",
    "doesn't",
    "isn't",
    "never",
    "instead",
    "unrecognized",
    "unrecognised",
    "removed",
    "program",
    "application",
];

pub fn check(checks: &Checks, document: &Document) -> Vec<Placed> {
    let problem = |code: &Fragment| {
        let found = match option_name(&code.text) {
            Some(name) => lone_option(document, code, name).filter(|_| !is_excused_option(checks, name)),
            None => in_command(checks, &code.text).filter(|_| !has_word(document, code, &DISCLAIMERS[..10])),
        };
        Some((found?, code.span))
    };
    document.code_spans.iter().filter(|code| code.text.contains("--")).filter_map(problem).collect()
}

/// `nprocs`, of `--nprocs=4`.
fn option_name(code: &str) -> Option<&str> {
    let name = code.strip_prefix("--")?.split(['=', ' ']).next()?;
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    (is_plain && name.starts_with(|c: char| c.is_ascii_lowercase())).then_some(name)
}

/// The first unknown option of `srun --nprocs=4` or `#SBATCH --nprocs=4`.
fn in_command(checks: &Checks, code: &str) -> Option<Diagnostic> {
    let code = code.strip_prefix("#SBATCH ").map_or_else(|| code.to_owned(), |options| format!("sbatch {options}"));
    let call = shell::calls(&code, 0..code.len(), &checks.wrappers).into_iter().next()?;
    let shell::Command::Slurm(program) = call.command else { return None };
    let words: Vec<_> =
        call.arguments.iter().map(|token| Word::on_command_line(&token.text, token.span.clone())).collect();
    let is_unknown = |fault: &&Fault| match &fault.problem {
        Problem::UnknownOption { .. } => {
            let name = fault.place.as_ref().and_then(|place| option_name(&code[place.span.clone()]));
            name.is_some_and(|name| !is_excused_option(checks, name))
        }
        _ => false,
    };
    sbatch::parse_command(program, &words).faults.iter().find(is_unknown).map(words::diagnostic)
}

fn lone_option(document: &Document, code: &Fragment, name: &str) -> Option<Diagnostic> {
    if Program::ALL.iter().any(|program| program.knows(name)) {
        return None;
    }
    let programs = Program::ALL.map(Program::name);
    let beside = || in_block(&document.code_spans, code).filter_map(|other| option_name(&other.text));
    let is_named = has_word(document, code, &programs) || has_word(document, code, &["#sbatch"]);
    if !is_named && !beside().any(|other| TELLTALES.contains(&other))
        || has_word(document, code, &NEIGHBOURS)
        || has_word(document, code, &DISCLAIMERS)
        || is_given_to_another_program(document, name)
    {
        return None;
    }
    let nearest = Program::Sbatch.nearest_option(name);
    let is_another_program = |other: &Fragment| {
        let first = other.text.split(' ').next().unwrap_or_default();
        first.starts_with(|c: char| c.is_ascii_lowercase() || c == '.') && !programs.contains(&first)
    };
    if nearest.is_none() && (!is_named || in_block(&document.code_spans, code).any(is_another_program)) {
        return None;
    }
    let mut unknown = Diagnostic::warning("unknown-option", format!("sbatch has no option `--{name}`"));
    unknown.hint = nearest.map(|nearest| format!("did you mean `--{nearest}`?"));
    Some(unknown)
}

/// Whether the page shows the option in a command that is not Slurm's.
fn is_given_to_another_program(document: &Document, name: &str) -> bool {
    let blocks = document.code_blocks.iter().flat_map(|block| block.text.lines());
    let option = format!(" --{name}");
    blocks.chain(document.code_spans.iter().map(|code| code.text.as_str())).any(|line| {
        let is_slurms =
            |before: &str| before.contains("SBATCH") || Program::ALL.iter().any(|it| before.contains(it.name()));
        line.split_once(&option).is_some_and(|(before, _)| !is_slurms(before))
    })
}

fn in_block<'a>(fragments: &'a [Fragment], of: &Fragment) -> impl Iterator<Item = &'a Fragment> {
    let block = of.block;
    fragments.iter().filter(move |fragment| fragment.block == block)
}

/// Whether the paragraph that holds `code` has one of `words`, in prose or in code.
fn has_word(document: &Document, code: &Fragment, words: &[&str]) -> bool {
    let fragments = in_block(&document.prose, code).chain(in_block(&document.code_spans, code));
    let mut all =
        fragments.flat_map(|fragment| fragment.text.split(|c: char| !c.is_alphanumeric() && !"#'-_".contains(c)));
    all.any(|found| words.iter().any(|word| found.trim_end_matches("'s").eq_ignore_ascii_case(word)))
}
