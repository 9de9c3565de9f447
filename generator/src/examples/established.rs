//! The faults that fail any site. The first release knew only these, so any other is an error only in a strict site.

use clusterbook_core::job::Cause;
use clusterbook_core::sbatch::{self, Expected, Fault, Problem, Submitted};

/// `example` is what the fault was found in.
pub fn is_established(fault: &Fault, example: &Submitted) -> bool {
    use Problem::*;
    match &fault.problem {
        Rule(cause, _) => is_established_rule(cause),
        Lookalike { kind, character, is_in_directive } => {
            *is_in_directive && is_established_character(*kind, *character)
        }
        InvalidValue { expected, .. } => {
            !matches!(expected, Expected::NodeShape | Expected::NodeNames | Expected::TaskResources)
        }
        StepTooLarge { resource, .. } => *resource == "nodes" && example.request.nodes.is_some(),
        NotText
        | ByteOrderMark
        | DosLineBreaks
        | Colon
        | UnmatchedQuote(_)
        | DashedOption { .. }
        | StrayWord { .. }
        | MisplacedEquals { .. }
        | UnknownOption { .. }
        | AmbiguousOption { .. }
        | SingleDash { .. }
        | UnexpectedValue { .. }
        | MissingValue { .. }
        | MemoryConflict { .. } => true,
        _ => false,
    }
}

fn is_established_character(kind: sbatch::Lookalike, character: char) -> bool {
    match kind {
        sbatch::Lookalike::TypesetSpace => matches!(character, '\u{2000}'..='\u{200a}' | '\u{3000}'),
        sbatch::Lookalike::Invisible => {
            matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
        }
        _ => true,
    }
}

fn is_established_rule(cause: &Cause) -> bool {
    use Cause::*;
    matches!(
        cause,
        Conflict(_)
            | MissingOption { .. }
            | UnknownName { .. }
            | BadConstraint(_)
            | PartitionClosed { .. }
            | QosNotInPartition { .. }
            | QosNotInAccount { .. }
            | AccountNotInPartition { .. }
            | NoAssociation { .. }
            | NeedsReservation
            | Restricted(_)
            | OverCap { .. }
            | OverTime { .. }
            | TooManyJobs { .. }
            | NoJobRuns { .. }
            | TooManyLicences { .. }
            | ArrayTooLarge { .. }
            | OverNodeMemory { .. }
            | UnequalMinimums { .. }
            | TooFewGpusForNodes { .. }
            | PartitionTooSmall { .. }
            | NoNodeWithFeatures(_)
            | TooFewNodes { .. }
            | NodeTooSmall { .. }
            | NeedsMoreNodes { .. }
            | TooFewSuitableNodes { .. }
            | NoSuitableNode(_)
    )
}
