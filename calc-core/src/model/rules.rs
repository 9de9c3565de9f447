//! A centre's own submit rules, in the form that the engine applies.
//!
//! The generator reads `[[rules]]` into these types and puts each condition into words, so that the wasm holds neither
//! the reader nor the phrases. Memory is in MiB, and time in minutes.

use serde::{Deserialize, Serialize};

use super::Unpack;
use crate::units::Exact;

table! {
    #[non_exhaustive]
    pub struct Rule {
        /// The rule applies if any of these holds. There is at least one.
        pub when: Vec<Clause>,
        /// It does not apply if any of these holds.
        pub unless: Vec<Clause>,
        /// True if the rule is skipped where the one before it applied, or was skipped for that reason.
        pub otherwise: bool,
        pub edits: Vec<Edit>,
        pub warn: Option<String>,
        pub refuse: Option<String>,
        /// True if no later rule is tried.
        pub stop: bool,
    }
}

table! {
    /// Tests that must all hold.
    #[non_exhaustive]
    pub struct Clause {
        pub tests: Vec<Test>,
        /// What follows "because" in an answer. Empty for a rule that applies to every job.
        pub because: String,
    }
}

table! {
    #[non_exhaustive]
    pub struct Test {
        pub is_negated: bool,
        pub question: Question,
    }
}

impl Test {
    pub fn new(question: Question, is_negated: bool) -> Self {
        Self { is_negated, question }
    }
}

/// In a list, any one item is enough. A pattern may hold `*`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Question {
    /// The long names of options.
    Gives(Vec<String>),
    /// An option's long name, and patterns for its whole value.
    Text(String, Vec<String>),
    Name(Label, Vec<String>),
    Amount(Formula, Relation, Vec<Formula>),
}

impl Default for Question {
    fn default() -> Self {
        Self::Gives(Vec::new())
    }
}

impl Unpack for Question {
    fn unpack(bytes: &mut &[u8]) -> Self {
        match u8::unpack(bytes) {
            0 => Self::Gives(Unpack::unpack(bytes)),
            1 => Self::Text(Unpack::unpack(bytes), Unpack::unpack(bytes)),
            2 => Self::Name(Unpack::unpack(bytes), Unpack::unpack(bytes)),
            _ => Self::Amount(Unpack::unpack(bytes), Unpack::unpack(bytes), Unpack::unpack(bytes)),
        }
    }
}

choice! {
    /// A name that a job has, whether it gives it or gets it by default.
    #[non_exhaustive]
    pub enum Label {
        Partition,
        Qos,
        Account,
        Role,
        Feature,
        GpuType,
        /// `sbatch`, `srun` or `salloc`.
        Command,
    }
}

choice! {
    #[non_exhaustive]
    pub enum Relation {
        Below,
        AtMost,
        Equal,
        AtLeast,
        Above,
        MultipleOf,
    }
}

impl Relation {
    pub fn holds(self, left: Exact, right: Exact) -> bool {
        match self {
            Self::Below => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::AtLeast => left >= right,
            Self::Above => left > right,
            Self::MultipleOf => right > Exact::ZERO && (left / right).is_whole(),
        }
    }
}

table! {
    /// `factor`, times each of `times`, divided by each of `over`.
    #[non_exhaustive]
    pub struct Formula {
        pub factor: Exact,
        pub times: Vec<Measure>,
        pub over: Vec<Measure>,
    }
}

impl Formula {
    pub fn constant(factor: Exact) -> Self {
        Self { factor, ..Self::default() }
    }

    pub fn as_constant(&self) -> Option<Exact> {
        (self.times.is_empty() && self.over.is_empty()).then_some(self.factor)
    }

    /// The measure that the formula is, if it is no more than that.
    pub fn as_measure(&self) -> Option<&Measure> {
        self.times.first().filter(|_| self.times.len() == 1 && self.over.is_empty() && self.factor == Exact::ONE)
    }
}

table! {
    #[non_exhaustive]
    pub struct Measure {
        pub quantity: Quantity,
        /// True for the value of the quantity's own option, false for what all the job's options come to.
        pub is_option: bool,
        /// The generic resource or the licence that is counted.
        pub name: String,
    }
}

impl Measure {
    pub fn new(quantity: Quantity, is_option: bool, name: &str) -> Self {
        Self { quantity, is_option, name: name.into() }
    }
}

choice! {
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Quantity {
        #[default]
        Time,
        TimeMin,
        Nodes,
        MaxNodes,
        Tasks,
        TasksPerNode,
        TasksPerCore,
        TasksPerGpu,
        Cpus,
        CpusPerNode,
        CpusPerTask,
        CpusPerGpu,
        ThreadsPerCore,
        Mem,
        MemPerNode,
        MemPerCpu,
        MemPerGpu,
        Gpus,
        GpusPerNode,
        GpusPerTask,
        Disk,
        ArrayTasks,
        Gres,
        Licence,
    }
}

impl Quantity {
    /// Each quantity that an option of sbatch gives by itself, with that option's long name.
    pub const OPTIONS: [(Self, &'static str); 19] = [
        (Self::Time, "time"),
        (Self::TimeMin, "time-min"),
        (Self::Nodes, "nodes"),
        (Self::Tasks, "ntasks"),
        (Self::TasksPerNode, "ntasks-per-node"),
        (Self::TasksPerCore, "ntasks-per-core"),
        (Self::TasksPerGpu, "ntasks-per-gpu"),
        (Self::CpusPerNode, "mincpus"),
        (Self::CpusPerTask, "cpus-per-task"),
        (Self::CpusPerGpu, "cpus-per-gpu"),
        (Self::ThreadsPerCore, "threads-per-core"),
        (Self::MemPerNode, "mem"),
        (Self::MemPerCpu, "mem-per-cpu"),
        (Self::MemPerGpu, "mem-per-gpu"),
        (Self::Gpus, "gpus"),
        (Self::GpusPerNode, "gpus-per-node"),
        (Self::GpusPerTask, "gpus-per-task"),
        (Self::Disk, "tmp"),
        (Self::ArrayTasks, "array"),
    ];

    pub fn option(self) -> Option<&'static str> {
        Self::OPTIONS.iter().find(|(quantity, _)| *quantity == self).map(|(_, option)| *option)
    }

    pub fn of_option(name: &str) -> Option<Self> {
        Self::OPTIONS.iter().find(|(_, option)| *option == name).map(|(quantity, _)| *quantity)
    }

    pub fn is_time(self) -> bool {
        matches!(self, Self::Time | Self::TimeMin)
    }

    pub fn is_memory(self) -> bool {
        matches!(self, Self::Mem | Self::MemPerNode | Self::MemPerCpu | Self::MemPerGpu | Self::Disk)
    }
}

table! {
    /// A change to one option of a job.
    #[non_exhaustive]
    pub struct Edit {
        pub verb: Verb,
        pub target: Target,
        /// The option's long name.
        pub option: String,
        /// For [`Target::Amount`]: what is set, and to what.
        pub measure: Measure,
        pub amount: Formula,
        /// For the other targets, and the type of counted GPUs. It may hold `{partition}`, `{qos}`, `{account}` and `{gpu_type}`.
        pub text: String,
    }
}

choice! {
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Verb {
        #[default]
        Set,
        /// Sets what the job does not give.
        Default,
        /// Adds a partition to the job's list, or a feature to its constraint.
        Add,
        Remove,
    }
}

choice! {
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Target {
        Amount,
        Partition,
        Qos,
        Account,
        Constraint,
        Exclusive,
        GpuType,
        /// Every generic resource on each node, or every licence. These can only be removed.
        AllGres,
        AllLicences,
        /// An option that a request keeps as it was typed.
        Unmodelled,
        /// An option with no bearing on the verdict.
        #[default]
        Other,
    }
}

/// Whether `text` is `pattern`, in which `*` stands for any run of characters.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let Some(mut text) = text.strip_prefix(start) else { return false };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    for part in middle.split('*') {
        let Some((_, after)) = text.split_once(part) else { return false };
        text = after;
    }
    text.ends_with(end)
}
