//! What reading an example shows, before any cluster is asked.

use clusterbook_core::model::Release;
use clusterbook_core::sbatch::{Fault, Origin, Problem, Severity, Submitted};

use super::extract::{Example, Extent};
use super::{options, placeholders, steps};

/// Options whose value has no bearing on the verdict, or that is dealt with by name.
const WITHOUT_SIZE: [&str; 14] = [
    "job-name",
    "output",
    "error",
    "input",
    "comment",
    "mail-user",
    "mail-type",
    "chdir",
    "export",
    "dependency",
    "account",
    "partition",
    "qos",
    "reservation",
];

pub struct Spelling {
    pub faults: Vec<Fault>,
    /// Some size is left for the reader to fill in.
    pub has_blanks: bool,
    /// A fragment that gives an option twice is a list of alternatives.
    pub is_list: bool,
}

impl Spelling {
    pub fn of(Example { submitted, extent, is_template, .. }: &Example) -> Self {
        let is_blank = |fault: &Fault| is_blank(submitted, *extent, fault);
        let has_blanks = submitted.faults.iter().any(|fault| is_blank(fault) && bears_on_size(fault))
            || submitted.options.iter().any(|given| given.is_placeholder && !WITHOUT_SIZE.contains(&given.name));
        let is_list = *extent == Extent::Fragment && options::has_alternatives(submitted);
        let is_fault = |fault: &&Fault| match fault.problem {
            // A page may show these on purpose.
            Problem::Placeholder { .. }
            | Problem::CommentedDirective
            | Problem::ForeignDirective { .. }
            | Problem::GridEngineDirective => false,
            Problem::NotExpanded { .. } => !is_template,
            Problem::MemoryConflict { .. } | Problem::Repeated { .. } => !is_list,
            // A table of options has a description after each.
            Problem::StrayWord { .. } | Problem::Colon => *extent != Extent::Fragment || !has_blanks,
            _ => !is_blank(fault) && fault.severity != Severity::Note,
        };
        let mut faults: Vec<Fault> = submitted.faults.iter().filter(is_fault).cloned().collect();
        if *extent == Extent::Job {
            faults.extend(steps::with_too_many_nodes(submitted));
        }
        Self { faults, has_blanks, is_list }
    }

    /// The spellings in an example and its steps that the cluster's release refuses. If that is not published, only
    /// those that can be written in a way that every release takes: a centre's docs show what its own Slurm has.
    pub fn dated_faults(&self, submitted: &Submitted, release: Option<Release>) -> Vec<Fault> {
        let is_fault = |fault: &Fault| {
            let is_pair = matches!(fault.problem, Problem::OtherRelease { with: Some(_), .. });
            (release.is_some() || fault.remedy.is_some()) && !(is_pair && self.is_list)
        };
        [submitted]
            .into_iter()
            .chain(&submitted.steps)
            .flat_map(|it| it.dated_faults(release))
            .filter(is_fault)
            .collect()
    }

    /// Whether the job's size is not known, because an option could not be read.
    pub fn is_unread(&self) -> bool {
        self.faults.iter().any(|fault| fault.is_error() && bears_on_size(fault))
    }

    pub fn is_refused(&self) -> bool {
        self.faults.iter().any(|fault| fault.is_error() && !matches!(fault.problem, Problem::StepTooLarge { .. }))
    }
}

/// A value that is not expanded is a blank, which holds the job to upper limits.
fn bears_on_size(fault: &Fault) -> bool {
    !matches!(
        fault.problem,
        Problem::InvalidSetting { .. } | Problem::NotExpanded { .. } | Problem::StepTooLarge { .. }
    )
}

fn is_blank(submitted: &Submitted, extent: Extent, fault: &Fault) -> bool {
    let given = || submitted.options.iter().find(|given| Some(&given.place) == fault.place.as_ref());
    match &fault.problem {
        Problem::InvalidValue { .. } => given().is_some_and(placeholders::stands_for_a_value),
        Problem::InvalidSetting { option, typed, .. } => placeholders::stands_for_a_setting(option, typed),
        // `sbatch -N #` or a lone `#SBATCH --time` shows the option, and is not meant to be run.
        Problem::MissingValue { .. } => {
            extent == Extent::Fragment || fault.place.as_ref().is_some_and(|place| place.origin == Origin::CommandLine)
        }
        _ => false,
    }
}
