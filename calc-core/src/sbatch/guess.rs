//! What was meant by an option that does not exist. Spelling alone misleads: `--cpus-per-node` is one letter from
//! `--gpus-per-node`. So names are compared word by word, and a word that Slurm knows is never a slip for another.

use super::table::Program;

/// What people type, with the options that they may mean by it.
const MEANT: [(&str, &[&str]); 14] = [
    ("nprocs np procs", &["ntasks"]),
    ("ppn", &["ntasks-per-node"]),
    ("cpu cpus ncpus cores ncores", &["cpus-per-task", "ntasks"]),
    ("cpus-per-node cpu-per-node cores-per-node", &["ntasks-per-node", "cpus-per-task", "mincpus"]),
    ("cores-per-task core-per-task threads-per-task", &["cpus-per-task"]),
    ("walltime wall-time timelimit time-limit runtime", &["time"]),
    ("memory ram mem-per-node memory-per-node", &["mem"]),
    ("mem-per-core memory-per-core memory-per-cpu", &["mem-per-cpu"]),
    ("mem-per-task", &["mem-per-cpu", "mem"]),
    ("queue", &["partition"]),
    ("name", &["job-name"]),
    ("project", &["account"]),
    ("workdir", &["chdir"]),
    ("mail email", &["mail-user", "mail-type"]),
];

const MOST_CHOICES: usize = 3;

pub(super) struct Guess {
    pub options: Vec<&'static str>,
    /// True if there is one option, and no doubt of it.
    pub is_certain: bool,
}

pub(super) fn option(program: Program, typed: &str, value: Option<&str>) -> Guess {
    let name: String = typed.chars().take(40).map(|c| if c == '_' { '-' } else { c.to_ascii_lowercase() }).collect();
    let known = || program.options().map(|spec| spec.name);
    let mut options: Vec<&str> = match MEANT.iter().find(|(names, _)| names.split(' ').any(|listed| listed == name)) {
        Some((_, ["mail-user", _])) if value.is_some_and(|value| value.contains('@')) => vec!["mail-user"],
        Some((_, meant)) => meant.to_vec(),
        None => known().filter(|option| option.replace('-', "") == name.replace('-', "")).collect(),
    };
    if options.is_empty() {
        let is_slurms = |word: &str| known().flat_map(|option| option.split('-')).any(|own| stem(own) == stem(word));
        let words: Vec<(&str, bool)> = name.split('-').map(|word| (word, is_slurms(word))).collect();
        options = known().filter(|option| is_slip(&words, option)).collect();
        // `--tasks-per-node` is another name for `--ntasks-per-node`.
        options.dedup_by(|one, other| stem(one) == stem(other));
    }
    let is_certain = options.len() == 1;
    if options.is_empty() {
        let topic = |name: &'_ str| stem(name.split('-').next().unwrap_or(name)).to_owned();
        let distance = |option: &str| strsim::osa_distance(option, &name);
        let mut related: Vec<&str> = known().filter(|option| topic(option) == topic(&name)).collect();
        let nearest = related.iter().map(|option| distance(option)).min();
        related.retain(|option| Some(distance(option)) == nearest);
        options = related;
    }
    options.truncate(MOST_CHOICES);
    Guess { options, is_certain }
}

/// `ntasks`, `tasks` and `task` are one word.
fn stem(word: &str) -> &str {
    let counted =
        word.strip_prefix('n').filter(|rest| ["task", "node", "cpu", "gpu"].iter().any(|noun| rest.starts_with(noun)));
    let word = counted.unwrap_or(word);
    word.strip_suffix('s').unwrap_or(word)
}

/// Each typed word comes with whether it is one of Slurm's own.
fn is_slip(words: &[(&str, bool)], option: &str) -> bool {
    let matches = |(&(word, is_slurms), own): (&(&str, bool), &str)| {
        let allowed = if own.len() < 7 { 1 } else { 2 };
        let is_near = word.chars().next() == own.chars().next() && strsim::osa_distance(word, own) <= allowed;
        stem(word) == stem(own) || !is_slurms && is_near
    };
    option.split('-').count() == words.len() && words.iter().zip(option.split('-')).all(matches)
}

impl Program {
    /// The option that `--name` is most likely meant to be.
    pub fn nearest_option(self, name: &str) -> Option<&'static str> {
        option(self, name, None).options.first().copied()
    }
}
