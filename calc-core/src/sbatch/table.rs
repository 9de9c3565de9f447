//! The options of sbatch, srun and salloc: those of Slurm 22.05, and those added since.
//!
//! An entry is `[letter|]name`, then `=` if it needs a value or `?` if it may have one.

use std::sync::OnceLock;

use crate::text::nearest;

const SHARED: &str = "\
    A|account= acctg-freq= bb= bbf= b|begin= D|chdir= cluster= cluster-constraint= M|clusters= comment= \
    consolidate-segments C|constraint= container= container-id= context= contiguous S|core-spec= cores-per-socket= \
    cpu-freq= cpus-per-gpu= c|cpus-per-task= deadline= delay-boot= d|dependency= m|distribution= x|exclude= \
    exclusive? extra= B|extra-node-info= gid= gpu-bind= gpu-freq= G|gpus= gpus-per-node= gpus-per-socket= \
    gpus-per-task= gres= gres-flags= h|help hint= H|hold J|job-name= L|licenses= mail-type= mail-user= mcs-label= \
    mem= mem-bind= mem-per-cpu= mem-per-gpu= mincpus= network= nice? k|no-kill? F|nodefile= w|nodelist= N|nodes= \
    n|ntasks= ntasks-per-core= ntasks-per-gpu= ntasks-per-node= ntasks-per-socket= ntasks-per-tres= oom-kill-step? \
    O|overcommit s|oversubscribe p|partition= power= prefer= priority= profile= q|qos= Q|quiet reboot reservation= \
    resv-ports? segment= signal= sockets-per-node= spread-job spread-segments stepmgr switches= tasks-per-node= \
    thread-spec= threads-per-core= t|time= time-min= tmp= tres-bind= tres-per-task= uid= usage use-min-nodes \
    v|verbose V|version wckey=";
const SBATCH: &str = "\
    a|array= batch= e|error= export= export-file= get-user-env? ignore-pbs i|input= kill-on-invalid-dep= no-requeue \
    open-mode= o|output= parsable propagate? requeue? test-only W|wait wait-all-nodes= wrap=";
const SRUN: &str = "\
    accel-bind= bcast? bcast-exclude= compress? cpu-bind= cpu_bind= debugger-test X|disable-status epilog= e|error= \
    exact export= external-launcher het-group= I|immediate? i|input= interactive jobid= K|kill-on-bad-exit? l|label \
    mpi= msg-timeout= multi-prog Z|no-allocate open-mode= o|output= overlap? pack-group= E|preserve-env prolog= \
    propagate? pty? quit-on-interrupt r|relative= send-libs? slurmd-debug= task-epilog= task-prolog= test-only \
    T|threads= u|unbuffered W|wait= wait-for-children whole x11?";
const SALLOC: &str = "\
    bell get-user-env? I|immediate? K|kill-command? no-bell no-shell wait-all-nodes= x11?";

/// What people type for an option, where the spelling alone would not find it.
const INTENDED: [(&str, &str); 16] = [
    ("nprocs", "ntasks"),
    ("np", "ntasks"),
    ("ntask", "ntasks"),
    ("ppn", "ntasks-per-node"),
    ("cpu", "cpus-per-task"),
    ("cpus", "cpus-per-task"),
    ("ncpus", "cpus-per-task"),
    ("walltime", "time"),
    ("wall-time", "time"),
    ("memory", "mem"),
    ("ram", "mem"),
    ("queue", "partition"),
    ("name", "job-name"),
    ("project", "account"),
    ("workdir", "chdir"),
    ("email", "mail-user"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Program {
    Sbatch,
    Srun,
    Salloc,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    Nothing,
    Value,
    /// A value only if it is joined on: `--exclusive=user`.
    MaybeValue,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Spec {
    pub name: &'static str,
    pub letter: Option<char>,
    pub takes: Takes,
}

impl Spec {
    fn new(entry: &'static str) -> Self {
        let (letter, rest) = entry.split_once('|').unwrap_or(("", entry));
        let name = rest.trim_end_matches(['=', '?']);
        let takes = match &rest[name.len()..] {
            "=" => Takes::Value,
            "?" => Takes::MaybeValue,
            _ => Takes::Nothing,
        };
        Self { name, letter: letter.chars().next(), takes }
    }
}

impl Program {
    pub const ALL: [Self; 3] = [Self::Sbatch, Self::Srun, Self::Salloc];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sbatch => "sbatch",
            Self::Srun => "srun",
            Self::Salloc => "salloc",
        }
    }

    /// Whether `--name` is one of its options, or the start of one.
    pub fn knows(self, name: &str) -> bool {
        self.options().any(|spec| spec.name.starts_with(name))
    }

    /// The option that `--name` is most likely meant to be.
    pub fn nearest_option(self, name: &str) -> Option<&'static str> {
        let name: String = name.chars().take(40).map(|c| if c == '_' { '-' } else { c.to_ascii_lowercase() }).collect();
        let intended = INTENDED.iter().find(|(typed, _)| *typed == name).map(|(_, option)| *option);
        intended.or_else(|| nearest(&name, &self.options().map(|spec| spec.name).collect::<Vec<_>>()))
    }

    pub(super) fn options(self) -> impl Iterator<Item = Spec> {
        self.specs().iter().copied()
    }

    /// Read once: a site's build asks for them at every command in every page.
    pub(super) fn specs(self) -> &'static [Spec] {
        static READ: [OnceLock<Vec<Spec>>; 3] = [const { OnceLock::new() }; 3];
        let own = match self {
            Self::Sbatch => SBATCH,
            Self::Srun => SRUN,
            Self::Salloc => SALLOC,
        };
        READ[self as usize].get_or_init(|| SHARED.split(' ').chain(own.split(' ')).map(Spec::new).collect())
    }
}
