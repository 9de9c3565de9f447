//! Puts a fault into English, and into the stable codes of the JSON output. No other code of the reader does.

use std::fmt;

use super::fault::{Expansion, Expected, Fault, Lookalike, Misspelling, Problem, Remedy};
use super::finding::{Finding, shown};
use crate::cost::Resource;
use crate::job::{Cause, NameKind, Reason, Subject};
use crate::model::Scope;
use crate::text::listed;

impl Fault {
    /// The same in words.
    pub fn finding(&self) -> Finding {
        let fix = self.remedy.as_ref().map(Remedy::to_string).or_else(|| self.problem.advice());
        let (place, edits) = (self.place.clone(), self.edits.clone());
        Finding { severity: self.severity, reason: self.problem.reason(), place, fix, edits }
    }
}

impl From<&Finding> for Fault {
    fn from(finding: &Finding) -> Self {
        let fault = Self::new(finding.severity, Problem::Other(finding.reason.clone().into()), finding.place.clone());
        Self { remedy: finding.fix.clone().map(Remedy::Other), edits: finding.edits.clone(), ..fault }
    }
}

impl Problem {
    fn reason(&self) -> Reason {
        let option = match self {
            Self::Rule(cause, _) => return cause.reason(),
            Self::Other(reason) => return Reason::clone(reason),
            Self::InvalidValue { option, .. } | Self::InvalidSetting { option, .. } => Some(*option),
            Self::MemoryConflict { second, .. } => Some(*second),
            _ => None,
        };
        Reason { option, ..Reason::new(self.code(), self.to_string()) }
    }

    fn code(&self) -> &'static str {
        match self {
            Self::Rule(cause, _) => cause.code(),
            Self::Other(reason) => reason.code,
            Self::NotText => "not-text",
            Self::EmptyScript => "empty-script",
            Self::ByteOrderMark => "byte-order-mark",
            Self::SpaceBeforeInterpreter | Self::NoInterpreter => "no-interpreter",
            Self::DosLineBreaks => "dos-line-breaks",
            Self::OldDirective => "old-directive",
            Self::CommentedDirective => "commented-directive",
            Self::LateDirective { .. } => "late-directive",
            Self::IgnoredDirective(Misspelling::Spaced) => "spaced-directive",
            Self::IgnoredDirective(_) => "ignored-directive",
            Self::GridEngineDirective | Self::ForeignDirective { .. } => "foreign-directive",
            Self::Colon | Self::StrayWord { .. } => "stray-word",
            Self::UnmatchedQuote(_) => "unmatched-quote",
            Self::CutByComment => "cut-by-comment",
            Self::Lookalike { kind, .. } => lookalike(*kind).0,
            Self::DashedOption { .. } => "typeset-dash",
            Self::MisplacedEquals { .. } => "misplaced-equals",
            Self::UnknownOption { .. } => "unknown-option",
            Self::AmbiguousOption { .. } => "ambiguous-option",
            Self::SingleDash { .. } => "single-dash",
            Self::UnexpectedValue { .. } => "unexpected-value",
            Self::MissingValue { .. } => "missing-value",
            Self::InvalidValue { .. } | Self::InvalidSetting { .. } => "invalid-value",
            Self::HugeTime { .. } | Self::CountAsGpuType { .. } => "garbage-value",
            Self::MinutesAndSeconds { .. } => "minutes-not-hours",
            Self::MemoryWithoutUnit { .. } => "memory-without-unit",
            Self::MemoryConflict { .. } => "memory-conflict",
            Self::Placeholder { .. } | Self::NotExpanded { what: Expansion::Variable, .. } => "placeholder",
            Self::NotExpanded { .. } => "not-expanded",
            Self::StepTooLarge { .. } => "step-too-large",
            Self::OtherRelease { .. } => "other-release",
            Self::Repeated { .. } => "conflicting-options",
        }
    }

    /// What to do about any problem of this kind.
    fn advice(&self) -> Option<String> {
        let advice = match self {
            Self::Rule(cause, given) => return rule_advice(cause, *given),
            Self::NotText => "save it as plain UTF-8 text",
            Self::ByteOrderMark => "save it as UTF-8 without a BOM",
            Self::SpaceBeforeInterpreter => "remove the blank space before it",
            Self::NoInterpreter => "begin with `#!/bin/bash`",
            Self::DosLineBreaks => "save it with Unix line breaks (LF), or run `dos2unix` on it",
            Self::CommentedDirective => "if it should count, remove the extra `#`",
            Self::OldDirective => "write `#SBATCH`",
            Self::LateDirective { command } => &format!("move it above {}", shown(command)),
            Self::IgnoredDirective(Misspelling::Spaced | Misspelling::Marks) => {
                "if it should count, start the line with `#SBATCH`"
            }
            Self::IgnoredDirective(_) => "start the line with `#SBATCH`",
            Self::GridEngineDirective => "write it as an `#SBATCH` directive",
            Self::ForeignDirective { .. } => "write it as an `#SBATCH` directive, or add `#SBATCH --ignore-pbs`",
            Self::Colon | Self::Lookalike { kind: Lookalike::Invisible, .. } => "remove it",
            Self::UnmatchedQuote(quote) => &format!("close it, or write `\\{quote}` for the character itself"),
            Self::CutByComment => "put the value in quotes",
            Self::Lookalike { kind: Lookalike::NoBreakSpace | Lookalike::TypesetSpace, .. } => "type an ordinary space",
            Self::Lookalike { kind, .. } => &format!("type `{}` instead", kind.plain()),
            Self::SingleDash { option } => &format!("write `--{option}`"),
            Self::MissingValue { takes_next_line: true, .. } => "add the value",
            Self::HugeTime { .. } => "give the time that the job needs",
            Self::CountAsGpuType { .. } => "give just the number of GPUs",
            Self::MinutesAndSeconds { typed, .. } => &format!("for hours, write {}", shown(&format!("{typed}:00"))),
            Self::MemoryWithoutUnit { typed, .. } => &format!("for gigabytes, write {}", shown(&format!("{typed}G"))),
            Self::MemoryConflict { first, second } | Self::Repeated { first, second } => {
                &format!("keep the one that you mean: remove `--{first}` or `--{second}`")
            }
            Self::NotExpanded {
                option: "output" | "error" | "input",
                what: Expansion::Variable | Expansion::Tilde,
                ..
            } => "write it out in full, or use sbatch's own %j (job ID), %x (job name) and %u (user name)",
            Self::NotExpanded { option, .. } => {
                &format!("write it out in full, or give `--{option}` on the command line")
            }
            Self::Placeholder { option, .. } => &format!("replace this with your own value for `--{option}`"),
            Self::StepTooLarge { .. } => "give the job more, or the step less",
            _ => return None,
        };
        Some(advice.into())
    }
}

fn rule_advice(cause: &Cause, given: Option<&str>) -> Option<String> {
    let option = given.or(cause.subject().map(Subject::option));
    let advice = match (cause, option) {
        (Cause::UnknownName { kind: NameKind::Account, .. }, _) => {
            "if this is one of your own accounts, ignore this: only typical ones are listed"
        }
        (Cause::MissingOption { .. }, Some(option)) => &format!("add `--{option}`"),
        (
            Cause::OverCap { scope: Scope::Minimum, .. }
            | Cause::UnequalMinimums { .. }
            | Cause::TooFewGpusForNodes { .. },
            _,
        ) => "ask for more, or choose another queue",
        (Cause::QosNotInPartition { .. } | Cause::QosNotInAccount { .. }, _) => {
            "choose a QoS that the partition and the account allow"
        }
        _ if cause.bars_the_queue() || cause.breach().is_some_and(|breach| breach.allowed == 0) => {
            "choose another partition"
        }
        (_, Some(option)) if cause.breach().is_some() && given.is_none() => &format!("give a smaller `--{option}`"),
        (_, Some(option)) if cause.breach().is_some() => &format!("lower `--{option}`, or choose another queue"),
        _ => return None,
    };
    Some(advice.into())
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Rule(cause, _) => return cause.fmt(f),
            Self::Other(reason) => &reason.message,
            Self::NotText => "the script holds NUL characters",
            Self::EmptyScript => "the script is empty",
            Self::ByteOrderMark => "the script begins with an invisible byte order mark (BOM), which hides its `#!`",
            Self::SpaceBeforeInterpreter => "`#!` must be the very start of the script",
            Self::NoInterpreter => "the first line must name an interpreter",
            Self::DosLineBreaks => "the script has Windows line breaks (CRLF)",
            Self::CommentedDirective => "ignored: this directive is commented out",
            Self::OldDirective => "`#SLURM` is an old spelling of `#SBATCH`",
            Self::LateDirective { .. } => "ignored: sbatch stops reading directives at the first command",
            Self::IgnoredDirective(Misspelling::Letters) => {
                "ignored: a directive must begin with `#SBATCH`, in capitals"
            }
            Self::IgnoredDirective(Misspelling::Indented) => "ignored: a directive must not be indented",
            Self::IgnoredDirective(Misspelling::Spaced) => "ignored: a space after `#` makes this a comment",
            Self::IgnoredDirective(Misspelling::Marks) => "ignored: a directive must begin with `#SBATCH`",
            Self::IgnoredDirective(Misspelling::Continued) => "ignored: `\\` does not continue a directive",
            Self::GridEngineDirective => "ignored: this is for Grid Engine",
            Self::ForeignDirective { prefix, .. } => {
                return write!(f, "sbatch obeys `{prefix}` lines too, over any `#SBATCH` line");
            }
            Self::Colon => "a directive takes no `:`",
            Self::UnmatchedQuote(quote) => return write!(f, "the quote `{quote}` is never closed"),
            Self::CutByComment => "`#` starts a comment, even inside a word",
            Self::Lookalike { kind, character, is_in_directive } => {
                let line = if *is_in_directive { "directive" } else { "line" };
                return write!(f, "this {line} holds {} (U+{:04X})", lookalike(*kind).1, u32::from(*character));
            }
            Self::DashedOption { typed } => {
                return write!(
                    f,
                    "{} begins with a typeset dash, such as an en dash, instead of hyphens",
                    shown(typed)
                );
            }
            Self::StrayWord { typed, continues } => {
                write!(f, "{} is not an option", shown(typed))?;
                return continues.map_or(Ok(()), |option| write!(f, ": a space ends the value of `--{option}`"));
            }
            Self::MisplacedEquals { is_long: true } => "an option takes one `=`, with no space around it",
            Self::MisplacedEquals { .. } => "a one-letter option takes no `=`, which becomes part of the value",
            Self::UnknownOption { program, typed } => {
                return write!(f, "{} has no option {}", program.name(), shown(typed));
            }
            Self::AmbiguousOption { typed, matches } => {
                let names: Vec<_> = matches.iter().take(6).map(|name| format!("`--{name}`")).collect();
                return write!(f, "{} could be {}", shown(typed), listed(&names, "or"));
            }
            Self::SingleDash { option } => {
                let (letter, value) = option.split_at(1);
                return write!(f, "with one dash, `-{option}` is read as `-{letter} {value}`");
            }
            Self::UnexpectedValue { option } => return write!(f, "`--{option}` takes no value"),
            Self::MissingValue { typed, takes_next_line: true } => {
                return write!(f, "`{typed}` has no value, so it takes the next directive as one");
            }
            Self::MissingValue { typed, .. } => return write!(f, "`{typed}` needs a value"),
            Self::InvalidValue { option, typed, expected } | Self::InvalidSetting { option, typed, expected } => {
                return match typed.as_str() {
                    "" => write!(f, "`--{option}` needs {expected}"),
                    _ => write!(f, "`--{option}` takes {expected}, not {}", shown(typed)),
                };
            }
            Self::HugeTime { typed } => {
                return write!(f, "sbatch takes {}, but reads it as thousands of years", shown(typed));
            }
            Self::CountAsGpuType { typed, kind } => {
                return write!(f, "sbatch takes {}, but reads `{kind}` as a type of GPU", shown(typed));
            }
            Self::MinutesAndSeconds { typed, time } => {
                return write!(f, "{} is minutes and seconds, so it means {time}", shown(typed));
            }
            Self::MemoryWithoutUnit { typed, amount } => {
                return write!(f, "{} has no unit, so it means only {amount}", shown(typed));
            }
            Self::MemoryConflict { first, second } | Self::Repeated { first, second } => {
                return write!(f, "`--{second}` cannot be given together with `--{first}`");
            }
            Self::Placeholder { typed, is_variable: true, .. } | Self::NotExpanded { typed, .. } => {
                return write!(f, "sbatch does not expand {} in a directive", shown(typed));
            }
            Self::Placeholder { typed, .. } => return write!(f, "{} is a placeholder", shown(typed)),
            Self::OtherRelease { typed, with, since, is_new, release } => {
                write!(f, "{}", shown(typed))?;
                with.map_or(Ok(()), |other| write!(f, " together with `--{other}`"))?;
                write!(f, " {} Slurm {since}", if *is_new { "needs at least" } else { "is refused from" })?;
                return match release {
                    Some(release) => write!(f, ", and this cluster has {release}"),
                    None => f.write_str(", and this cluster's version is not published"),
                };
            }
            Self::StepTooLarge { resource, asked, has, is_per_node, gpu_type } => {
                let name = gpu_type.as_ref().map_or((*resource).into(), |kind| format!("gpu:{kind}"));
                let (resource, each) = (Resource(&name), if *is_per_node { " on a node" } else { "" });
                let (asked, has) = (resource.amount(*asked), resource.quantity(*has));
                return write!(f, "this step asks for {asked}{each}, and its job has {has}");
            }
        })
    }
}

/// The code and the name.
fn lookalike(kind: Lookalike) -> (&'static str, &'static str) {
    match kind {
        Lookalike::NoBreakSpace => ("no-break-space", "a no-break space"),
        Lookalike::TypesetSpace => ("no-break-space", "a typeset space"),
        Lookalike::Invisible => ("invisible-character", "an invisible character"),
        Lookalike::DoubleQuote | Lookalike::SingleQuote => ("typeset-quote", "a curly quote"),
        Lookalike::Dash => ("typeset-dash", "a typeset dash, such as an en dash"),
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Count => "a whole number from 1",
            Self::Number => "a whole number",
            Self::Nodes => "a count from 1, or a range such as 2-4",
            Self::SmallerFirst => "the smaller count first",
            Self::Memory => "a whole number with K, M, G or T",
            Self::Time => "minutes, hours:minutes:seconds or days-hours",
            Self::Moment => "a time such as 16:00, now+1hour or 2030-01-20T12:00",
            Self::Indices => "indices such as 1-10, 1,3,5 or 0-99%10",
            Self::Gres => "a name, then any type, then a count, as in gpu:2",
            Self::Gpus => "a count, or a type and a count as in a100:2",
            Self::Licences => "names and counts, as in matlab:2",
            Self::Partition => "the name of a partition",
            Self::Signal => "a signal and seconds, as in B:USR1@60",
            Self::Frequency => "kilohertz, low, medium, high, highm1 or a governor",
            Self::NodeShape => "sockets, cores and threads, as in 2:8:1",
            Self::NodeNames => "names of nodes, as in node[01-04,07]",
            Self::TaskResources => "resources and counts, as in cpu=4,gres/gpu=1",
            Self::Nothing => "no value",
            Self::OneOf(words) => return f.write_str(&listed(&words.split(' ').collect::<Vec<_>>(), "or")),
        })
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Write(text) => write!(f, "write {}", shown(text)),
            Self::OneOf(texts) => {
                write!(f, "did you mean {}?", listed(&texts.iter().map(|text| shown(text)).collect::<Vec<_>>(), "or"))
            }
            Self::OptionOf(program) => write!(f, "it is an option of {}", program.name()),
            Self::AddDirective(option) => write!(f, "add `#SBATCH {option}`"),
            Self::Comment => f.write_str("if it is a comment, begin it with `#`"),
            Self::Other(text) => f.write_str(text),
        }
    }
}
