//! The options of sbatch, srun and salloc: those of every release from 22.05. `dated.rs` says which has which.
//!
//! An entry is `[letter|]name`, then `=` if it needs a value or `?` if it may have one.

use std::sync::OnceLock;

const SHARED: &str = "\
    A|account= acctg-freq= bb= bbf= b|begin= D|chdir= cluster= cluster-constraint= M|clusters= comment= \
    consolidate-segments C|constraint= container= container-id= container-type= context= contiguous S|core-spec= cores-per-socket= \
    cpu-freq= cpus-per-gpu= c|cpus-per-task= deadline= delay-boot= d|dependency= m|distribution= x|exclude= \
    exclusive? extra= B|extra-node-info= gid= gpu-bind= gpu-freq= G|gpus= gpus-per-node= gpus-per-socket= \
    gpus-per-task= gres= gres-flags= h|help hint= H|hold J|job-name= L|licenses= mail-type= mail-user= mcs-label= \
    mem= mem-bind= mem-per-cpu= mem-per-gpu= mem-update= mincpus= network= nice? k|no-kill? F|nodefile= w|nodelist= N|nodes= \
    n|ntasks= ntasks-per-core= ntasks-per-gpu= ntasks-per-node= ntasks-per-socket= ntasks-per-tres= oom-kill-step? \
    O|overcommit s|oversubscribe p|partition= power= prefer= priority= profile= q|qos= Q|quiet reboot reservation= \
    resources= resv-ports? segment= signal= sockets-per-node= spread-job spread-segments stepmgr switches= tasks-per-node= \
    thread-spec= threads-per-core= t|time= time-min= tmp= tres-bind= tres-per-task= uid= usage use-min-nodes \
    v|verbose V|version wckey=";
const SBATCH: &str = "\
    a|array= batch= e|error= export= export-file= external get-user-env? ignore-pbs i|input= kill-on-invalid-dep= no-requeue \
    open-mode= o|output= parsable propagate? requeue? test-only W|wait wait-all-nodes= wrap=";
const SRUN: &str = "\
    accel-bind= async bcast? bcast-exclude= compress? cpu-bind= cpu_bind= debugger-test X|disable-status epilog= e|error= \
    exact export= external-launcher? het-group= ignore-signals= \
    I|immediate? i|input= interactive jobid= K|kill-on-bad-exit? l|label \
    mpi= msg-timeout= multi-prog Z|no-allocate open-mode= o|output= overlap? pack-group= parsable E|preserve-env prolog= \
    propagate? pty? quit-on-interrupt r|relative= send-libs? slurmd-debug= task-epilog= task-prolog= test-only \
    T|threads= treewidth= u|unbuffered W|wait= wait-for-children whole x11?";
const SALLOC: &str = "\
    bell get-user-env? I|immediate? K|kill-command? no-bell no-shell wait-all-nodes= x11?";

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

    /// The long name of each of its options.
    pub fn option_names(self) -> impl Iterator<Item = &'static str> {
        self.options().map(|spec| spec.name)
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
