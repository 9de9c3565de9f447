//! Puts the fault of an example into the words that its author needs.

use clusterbook_core::job::{Cause, NameKind};
use clusterbook_core::sbatch::{Fault, Problem};

use crate::diagnostic::Diagnostic;

pub fn diagnostic(fault: &Fault) -> Diagnostic {
    let finding = fault.finding();
    let new = if fault.is_error() { Diagnostic::error } else { Diagnostic::warning };
    let mut diagnostic = new(finding.reason.code, finding.reason.message.trim_end_matches('.').to_owned());
    diagnostic.hint = match (&fault.problem, fault.cause()) {
        (Problem::UnknownOption { .. }, _) => {
            let plugin = "an option that a plugin adds goes in `check.extra_options` of clusterbook.toml";
            Some(finding.fix.map_or(plugin.into(), |fix| format!("{fix} Otherwise, {plugin}")))
        }
        (_, Some(Cause::OtherCluster { .. })) => {
            Some("describe that cluster too, or mark the block `check=skip`".into())
        }
        // The engine's advice is for a user, who may have such an account.
        (_, Some(Cause::UnknownName { kind: NameKind::Account, .. })) => None,
        (_, Some(cause)) if let Some(limit) = cause.limit() => {
            finding.fix.map(|fix| format!("{fix}; the limit is `{limit}` in the cluster file"))
        }
        _ => finding.fix,
    };
    diagnostic.tolerable()
}

pub fn is_unknown_partition(fault: &Fault) -> bool {
    matches!(fault.cause(), Some(Cause::UnknownName { kind: NameKind::Partition, .. }))
}

/// A word of a command that looks right may hold a character that cannot be seen.
pub fn with_unseen_character(diagnostic: Diagnostic, fault: &Fault, typed: Option<&str>) -> Diagnostic {
    let is_unseen = |c: &char| !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}'));
    match typed.and_then(|typed| typed.chars().find(is_unseen)) {
        Some(unseen) if matches!(fault.problem, Problem::UnknownOption { .. } | Problem::InvalidValue { .. }) => {
            diagnostic.hint(format!("it holds U+{:04X}, which cannot be seen: type it again", u32::from(unseen)))
        }
        _ => diagnostic,
    }
}
