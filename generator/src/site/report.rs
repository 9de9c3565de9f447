//! Gathers the pages' diagnostics so that each mistake is reported once.

use std::collections::HashMap;
use std::ops::Range;

use super::page::{Origin, Page};
use crate::diagnostic::Diagnostic;

/// A diagnostic's message, with its file and span if those tell it from another.
type Identity = (String, Option<(String, Range<usize>)>);

#[derive(Default)]
pub struct Report {
    /// Each with the clusters for which a shared page has it.
    entries: Vec<(Diagnostic, Vec<String>)>,
    positions: HashMap<Identity, usize>,
}

impl Report {
    pub fn add(&mut self, diagnostic: Diagnostic, page: Option<&Page>) {
        let place = diagnostic.location.as_ref().filter(|_| !diagnostic.is_named_once);
        let identity = (diagnostic.message.clone(), place.map(|place| (place.source.name.clone(), place.span.clone())));
        let position = *self.positions.entry(identity).or_insert(self.entries.len());
        if position == self.entries.len() {
            self.entries.push((diagnostic, Vec::new()));
        }
        let clusters = &mut self.entries[position].1;
        let shared_for = page.filter(|page| page.origin != Origin::Own).and_then(|page| page.cluster.clone());
        clusters.extend(shared_for.filter(|id| !clusters.contains(id)));
    }

    /// Warnings first, so that errors end up nearest the prompt; then by file and line.
    pub fn finish(self) -> Vec<Diagnostic> {
        let entries = self.entries.into_iter().map(|(diagnostic, clusters)| match clusters.is_empty() {
            true => diagnostic,
            false => {
                Diagnostic { message: format!("{} (for {})", diagnostic.message, clusters.join(", ")), ..diagnostic }
            }
        });
        let mut diagnostics: Vec<Diagnostic> = entries.collect();
        diagnostics.sort_by_cached_key(|diagnostic| {
            let place = diagnostic.location.as_ref().map(|place| (place.source.name.clone(), place.span.start));
            (diagnostic.severity, place)
        });
        diagnostics
    }
}
