//! Options that a centre's plugins add, for a run whose settings do not list them.
//!
//! An option that resembles none of Slurm's, and that the prose explains, is no slip of the finger. Its uses become one
//! warning, so that a first run is not drowned in them.

use std::collections::{BTreeSet, HashSet};

use clusterbook_core::text::listed;

use crate::diagnostic::{Diagnostic, Location};

#[derive(Default)]
pub struct Evidence {
    /// Each use of such an option in an example, by its name.
    pub uses: Vec<(String, Location)>,
    explained: HashSet<String>,
}

impl Evidence {
    /// Notes the options that stand as code in a paragraph.
    pub fn read(&mut self, paragraph: &str) {
        let starts = paragraph.match_indices("--").map(|(at, _)| at);
        for at in starts.filter(|at| paragraph[..*at].ends_with(['`', '>', '\''])) {
            let mut words = paragraph[at + 2..].split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
            self.explained.extend(words.next().map(str::to_owned));
        }
    }

    pub fn add(&mut self, other: Self) {
        self.uses.extend(other.uses);
        self.explained.extend(other.explained);
    }

    pub fn fold_findings(mut self, diagnostics: &mut Vec<Diagnostic>) {
        self.uses.retain(|(name, _)| self.explained.contains(name));
        let places: HashSet<_> = self.uses.iter().map(|(_, place)| (&place.source.name, place.span.start)).collect();
        diagnostics
            .retain(|it| it.location.as_ref().is_none_or(|at| !places.contains(&(&at.source.name, at.span.start))));

        let Some((_, first)) = self.uses.first() else { return };
        let names: BTreeSet<&String> = self.uses.iter().map(|(name, _)| name).collect();
        let shown: Vec<String> = names.iter().map(|name| format!("`--{name}`")).collect();
        let message =
            format!("Slurm has no option {}; what the prose explains is taken to be a plugin's", listed(&shown, "or"));
        let hint = format!(
            "if that is so, put `extra_options = {:?}` under [check] in clusterbook.toml",
            Vec::from_iter(names)
        );
        diagnostics
            .push(Diagnostic::warning("plugin-option", message).hint(hint).at(&first.source, first.span.clone()));
    }
}
