//! The findings that a site has accepted for now. Each is known by its file and its text, so that it can move.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Diagnostic, Source};

const SCHEMA: u32 = 1;

/// What stays the same in a finding while the lines around it change.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Identity {
    pub file: String,
    pub code: String,
    /// The text that it points at, or else its message.
    pub text: String,
}

impl Identity {
    /// `path_of` turns a file's name into one that does not depend on how the command was typed.
    pub fn of(diagnostic: &Diagnostic, path_of: &impl Fn(&str) -> String) -> Self {
        let place = diagnostic.location.as_ref();
        let text = place.map(|place| &place.source.text[place.span.clone()]).filter(|text| !text.trim().is_empty());
        Self {
            file: place.map(|place| path_of(&place.source.name)).unwrap_or_default(),
            code: diagnostic.code.to_owned(),
            text: text.unwrap_or(&diagnostic.message).split_whitespace().collect::<Vec<_>>().join(" "),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    schema: u32,
    findings: Vec<Identity>,
}

/// How many times each finding is accepted.
#[derive(Default)]
pub struct Baseline(BTreeMap<Identity, usize>);

impl FromIterator<Identity> for Baseline {
    fn from_iter<I: IntoIterator<Item = Identity>>(findings: I) -> Self {
        let mut baseline = Self::default();
        findings.into_iter().for_each(|finding| *baseline.0.entry(finding).or_default() += 1);
        baseline
    }
}

impl Baseline {
    /// An error that leaves a page unbuilt cannot be accepted.
    pub fn can_accept(diagnostic: &Diagnostic) -> bool {
        diagnostic.is_tolerable || !diagnostic.is_error()
    }

    pub fn of(diagnostics: &[Diagnostic], path_of: &impl Fn(&str) -> String) -> Self {
        diagnostics.iter().filter(|it| Self::can_accept(it)).map(|it| Identity::of(it, path_of)).collect()
    }

    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let refusal = |cause: String| {
            Diagnostic::error("baseline", format!("{} is not a baseline: {cause}", source.name))
                .hint("mend it, or remove it to accept today's findings")
        };
        match serde_json::from_str::<File>(&source.text).map_err(|error| refusal(error.to_string()))? {
            File { schema: SCHEMA, findings } => Ok(findings.into_iter().collect()),
            File { schema, .. } => Err(refusal(format!("it has schema {schema}, and this release reads {SCHEMA}"))),
        }
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        let findings = self.0.iter().flat_map(|(finding, count)| std::iter::repeat_n(finding.clone(), *count));
        Ok(serde_json::to_string_pretty(&File { schema: SCHEMA, findings: findings.collect() })? + "\n")
    }

    /// Takes the accepted findings out of `diagnostics`, and gives how many of its own no longer occur.
    pub fn accept(mut self, diagnostics: &mut Vec<Diagnostic>, path_of: &impl Fn(&str) -> String) -> usize {
        diagnostics.retain(|diagnostic| {
            let left = self.0.get_mut(&Identity::of(diagnostic, path_of));
            left.filter(|left| **left > 0 && Self::can_accept(diagnostic)).map(|left| *left -= 1).is_none()
        });
        self.0.values().sum()
    }
}
