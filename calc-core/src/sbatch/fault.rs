//! What is wrong with a script or a command line, as data. `words.rs` alone puts it into English.

use std::ops::Range;

use super::finding::{Edit, Place, Severity};
use super::table::Program;
use crate::job::{Cause, Reason};
use crate::model::Release;
use crate::units::{Duration, Memory};

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    pub severity: Severity,
    pub problem: Problem,
    pub place: Option<Place>,
    /// What to do about it, where that does not follow from the problem.
    pub remedy: Option<Remedy>,
    /// Changes to the text that mend it, only where there is no doubt of what was meant.
    pub edits: Vec<Edit>,
}

/// An `option` is a long name without dashes. What is `typed` is the user's own text.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Problem {
    /// The cluster refuses what is asked for. With the option that asks for it, if the job gives one.
    Rule(Box<Cause>, Option<&'static str>),
    NotText,
    EmptyScript,
    ByteOrderMark,
    SpaceBeforeInterpreter,
    NoInterpreter,
    DosLineBreaks,
    OldDirective,
    /// `#SBATCH # --time=10`.
    CommentedDirective,
    LateDirective {
        command: String,
    },
    IgnoredDirective(Misspelling),
    GridEngineDirective,
    /// `is_read` is false if some of it is beyond this reader.
    ForeignDirective {
        prefix: &'static str,
        is_read: bool,
    },
    Colon,
    UnmatchedQuote(char),
    CutByComment,
    Lookalike {
        kind: Lookalike,
        character: char,
        is_in_directive: bool,
    },
    DashedOption {
        typed: String,
    },
    /// With the option whose value it continues, if it does.
    StrayWord {
        typed: String,
        continues: Option<&'static str>,
    },
    MisplacedEquals {
        is_long: bool,
    },
    UnknownOption {
        program: Program,
        typed: String,
    },
    AmbiguousOption {
        typed: String,
        matches: Vec<&'static str>,
    },
    SingleDash {
        option: String,
    },
    UnexpectedValue {
        option: &'static str,
    },
    MissingValue {
        typed: String,
        takes_next_line: bool,
    },
    InvalidValue {
        option: &'static str,
        typed: String,
        expected: Expected,
    },
    /// The same, of an option that does not bear on the job's size.
    InvalidSetting {
        option: &'static str,
        typed: String,
        expected: Expected,
    },
    HugeTime {
        typed: String,
    },
    CountAsGpuType {
        typed: String,
        kind: String,
    },
    MinutesAndSeconds {
        typed: String,
        time: Duration,
    },
    MemoryWithoutUnit {
        typed: String,
        amount: Memory,
    },
    MemoryConflict {
        first: &'static str,
        second: &'static str,
    },
    Placeholder {
        option: &'static str,
        typed: String,
        is_variable: bool,
    },
    NotExpanded {
        option: &'static str,
        typed: String,
        what: Expansion,
    },
    /// An `srun` in the script asks for more of a resource than its job has.
    StepTooLarge {
        resource: &'static str,
        asked: u64,
        has: u64,
        is_per_node: bool,
        /// The type of GPU, where the job has GPUs of other types only.
        gpu_type: Option<String>,
    },
    /// A spelling that came or went in the release `since`: `typed`, or that `with` another option. `release` is the
    /// cluster's, if it is published.
    OtherRelease {
        typed: String,
        with: Option<&'static str>,
        since: Release,
        is_new: bool,
        release: Option<Release>,
    },
    /// Two options that say the same, of which sbatch takes only one.
    Repeated {
        first: &'static str,
        second: &'static str,
    },
    /// A finding that a caller made.
    Other(Box<Reason>),
}

/// Why a line that looks like a directive is none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misspelling {
    Letters,
    Indented,
    Spaced,
    Marks,
    Continued,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lookalike {
    NoBreakSpace,
    TypesetSpace,
    Invisible,
    DoubleQuote,
    SingleQuote,
    Dash,
}

/// What a shell would expand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expansion {
    Variable,
    Tilde,
    Pattern,
}

/// The form of an option's value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expected {
    Count,
    Number,
    Nodes,
    SmallerFirst,
    Memory,
    Time,
    Moment,
    Indices,
    Gres,
    Gpus,
    Licences,
    Partition,
    Signal,
    Frequency,
    NodeShape,
    NodeNames,
    TaskResources,
    Nothing,
    /// Words with spaces between.
    OneOf(&'static str),
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    Write(String),
    /// The user must say which is meant.
    OneOf(Vec<String>),
    OptionOf(Program),
    AddDirective(String),
    Comment,
    /// The words of a finding that a caller made.
    Other(String),
}

impl Lookalike {
    /// What belongs in its place.
    pub(super) fn plain(self) -> &'static str {
        match self {
            Self::NoBreakSpace | Self::TypesetSpace => " ",
            Self::Invisible => "",
            Self::DoubleQuote => "\"",
            Self::SingleQuote => "'",
            Self::Dash => "-",
        }
    }
}

impl Fault {
    pub fn new(severity: Severity, problem: Problem, place: Option<Place>) -> Self {
        Self { severity, problem, place, remedy: None, edits: Vec::new() }
    }

    pub(super) fn error(problem: Problem, place: &Place) -> Self {
        Self::new(Severity::Error, problem, Some(place.clone()))
    }

    pub(super) fn warning(problem: Problem, place: &Place) -> Self {
        Self::new(Severity::Warning, problem, Some(place.clone()))
    }

    pub(super) fn remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub(super) fn edit(mut self, span: Range<usize>, text: &str) -> Self {
        self.edits.push(Edit { span, text: text.into() });
        self
    }

    /// Mends it by writing `text` in its place.
    pub(super) fn rewrite(self, text: &str) -> Self {
        let span = self.place.as_ref().map_or(0..0, |place| place.span.clone());
        self.remedy(Remedy::Write(text.into())).edit(span, text)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The rule of the cluster that is broken, if that is the problem.
    pub fn cause(&self) -> Option<&Cause> {
        match &self.problem {
            Problem::Rule(cause, _) => Some(cause),
            _ => None,
        }
    }
}
