//! Clusters that the pages speak of and the site does not describe, as far as only the whole site can show them.
//!
//! One page's tabs say that there is a cluster named Gamma. Another mentions Gamma in its prose, and has a script for a
//! partition that no described cluster has. That script is more likely Gamma's than wrong.

use std::collections::{BTreeMap, BTreeSet};

use super::clue::Clue;
use super::coverage::{Outcome, Record};
use super::settings::Checks;
use crate::diagnostic::Diagnostic;

/// Skips each such example, and takes its findings back.
pub fn excuse(records: &mut [Record], diagnostics: &mut Vec<Diagnostic>, checks: &Checks) {
    let mut names = from_tabs(records);
    names.extend(checks.other_clusters.iter().cloned());
    let mut excused = BTreeSet::new();
    for record in records.iter_mut().filter(|record| !record.doubtful.is_empty()) {
        if let Some(name) = names.iter().find(|name| mentions(&record.place.source.text, name)) {
            record.outcome = Outcome::Elsewhere { cluster: name.clone(), clue: Clue::Mention };
            excused.extend(record.doubtful.iter().map(|place| (place.source.name.clone(), place.span.start)));
        }
    }
    diagnostics.retain(|diagnostic| {
        diagnostic
            .location
            .as_ref()
            .is_none_or(|place| !excused.contains(&(place.source.name.clone(), place.span.start)))
    });
}

/// The first word of the labels that stand among clusters' tabs in more than one page.
fn from_tabs(records: &[Record]) -> BTreeSet<String> {
    let mut pages: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for record in records {
        if let Outcome::Elsewhere { cluster, clue: Clue::Tab(_) } = &record.outcome
            && let Some(word) = cluster.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty())
        {
            pages.entry(word).or_default().insert(&record.place.source.name);
        }
    }
    pages.into_iter().filter(|(_, pages)| pages.len() > 1).map(|(name, _)| name.to_owned()).collect()
}

fn mentions(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + name.len()..].starts_with(char::is_alphanumeric)
    })
}
