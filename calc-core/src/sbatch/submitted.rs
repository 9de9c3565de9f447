//! A job as it was read.

use super::{Fault, Given, Program};
use crate::job::{Cause, Request};

/// Text with this many faults is no job script, and more would not help.
pub(super) const MOST_FAULTS: usize = 100;

/// Options that ask for the same thing, under the name by which a reason calls them all.
const FAMILIES: [&[&str]; 7] = [
    &["mem", "mem-per-cpu", "mem-per-gpu"],
    &["gres", "gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket", "tres-per-task"],
    &["cpus-per-task", "ntasks", "ntasks-per-node", "cpus-per-gpu", "mincpus", "exclusive", "nodes"],
    &["nodes", "ntasks"],
    &["cluster", "clusters"],
    &["constraint", "prefer"],
    &["sockets-per-node", "cores-per-socket", "threads-per-core", "extra-node-info"],
];

/// What sbatch makes of a script and its arguments.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Submitted {
    /// Every option that could be read, even if another is refused.
    pub request: Request,
    /// In the order in which they take effect: the last of a name wins.
    pub options: Vec<Given>,
    pub faults: Vec<Fault>,
    /// The calls of srun in the script's body.
    pub steps: Vec<Submitted>,
    /// `None` for a script, which is sbatch's.
    pub program: Option<Program>,
}

/// The options that would replace or contradict this one.
pub(super) fn rivals(option: &str) -> &'static [&'static str] {
    FAMILIES[..2].iter().copied().find(|family| family.contains(&option)).unwrap_or_default()
}

/// The option of this long name that takes effect, or else one that asks for the same thing.
pub(super) fn asking_for<'a>(options: &'a [Given], name: &str) -> Option<&'a Given> {
    let last = |name: &str| options.iter().rfind(|given| given.name == name);
    last(name).or_else(|| FAMILIES.iter().find(|family| family[0] == name)?.iter().find_map(|name| last(name)))
}

impl Submitted {
    /// True if sbatch would stop before it asked the cluster.
    pub fn is_refused(&self) -> bool {
        self.faults.iter().any(Fault::is_error)
    }

    /// The option of this long name that takes effect.
    pub fn given(&self, name: &str) -> Option<&Given> {
        self.options.iter().rfind(|given| given.name == name)
    }

    /// The option that a cause is about, if the job gives it.
    pub fn source_of(&self, cause: &Cause) -> Option<&Given> {
        match cause {
            Cause::Refused(refusal) if refusal.option.is_some() => self.given(refusal.option.as_deref()?),
            _ => asking_for(&self.options, cause.subject()?.option()),
        }
    }
}
