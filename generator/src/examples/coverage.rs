//! How far each example was checked, and the sums of a run.

use std::collections::BTreeMap;
use std::fmt;

use clusterbook_core::modules::Skip;
use clusterbook_core::text::{counted, grouped};
use serde_json::{Value, json};

use super::clue::Clue;
use super::settings::Percent;
use crate::diagnostic::{Diagnostic, Location};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// From `#!` on, with all its directives.
    Script,
    /// Directives alone.
    Fragment,
    Command,
    /// Something that could not be read.
    Unknown,
    /// One module of a `module load`. These are counted apart from the examples.
    ModuleLoad,
}

/// From the furthest that a check can go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Judged,
    SpellingOnly,
    Skipped,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// Held to the limits of these clusters, by id.
    Judged {
        clusters: Vec<String>,
        clue: Clue,
    },
    /// Written by a template function, which judges it.
    Computed,
    NoClusterFile,
    NoPartitions(String),
    Step,
    Heterogeneous,
    /// Sites with no cluster file are left alone unless they ask.
    NotAskedFor,
    SwitchedOff,
    Marked,
    BadMark,
    Elsewhere {
        cluster: String,
        clue: Clue,
    },
    OtherScheduler(&'static str),
    OtherLanguage(String),
    MissingFile(String),
    OutsideBlock,
    UnknownFormat,
    NoModuleData(String),
    ModuleUnknown(Skip),
    ShowsFailure,
}

impl Outcome {
    pub fn status(&self) -> Status {
        match self {
            Self::Judged { .. } | Self::Computed => Status::Judged,
            Self::NoClusterFile | Self::NoPartitions(_) | Self::Step | Self::Heterogeneous => Status::SpellingOnly,
            _ => Status::Skipped,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Judged { clue, .. } => clue.fmt(f),
            Self::Computed => f.write_str("a template function computed it"),
            Self::NoClusterFile | Self::NotAskedFor => f.write_str("there is no cluster file"),
            Self::NoPartitions(name) => write!(f, "the file of {name} lists no partitions"),
            Self::Step => f.write_str("it is a step of a job"),
            Self::Heterogeneous => f.write_str("only the first part of a heterogeneous job is judged"),
            Self::UnknownFormat => f.write_str("its file is in a format that clusterbook does not read"),
            Self::SwitchedOff => f.write_str("`check.examples` is false"),
            Self::Marked => f.write_str("it is marked `check=skip`"),
            Self::BadMark => f.write_str("its mark is wrong"),
            Self::Elsewhere { cluster, clue } => {
                write!(f, "it is meant for {cluster}, which the site does not describe: {clue}")
            }
            Self::OtherScheduler(name) => write!(f, "it is a script for {name}"),
            Self::OtherLanguage(name) => write!(f, "its block is in `{name}`, which is not a shell's language"),
            Self::MissingFile(path) => write!(f, "`{path}` cannot be included"),
            Self::NoModuleData(name) => write!(f, "there is no module data for {name}"),
            Self::ModuleUnknown(skip) => skip.fmt(f),
            Self::ShowsFailure => f.write_str("its block shows a module's failure"),
            Self::OutsideBlock => f.write_str("it is not in a code block that clusterbook reads"),
        }
    }
}

/// One example, at a place of type `P`.
#[derive(Debug, Clone)]
pub struct Record<P = Location> {
    pub kind: Kind,
    pub outcome: Outcome,
    pub place: P,
    /// The places of its findings, if nothing named its cluster and none has its partition.
    pub doubtful: Vec<P>,
}

impl<P> Record<P> {
    pub fn new(kind: Kind, outcome: Outcome, place: P) -> Self {
        Self { kind, outcome, place, doubtful: Vec::new() }
    }

    pub fn placed<Q>(self, locate: impl Fn(P) -> Q) -> Record<Q> {
        let Self { kind, outcome, place, doubtful } = self;
        Record { kind, outcome, place: locate(place), doubtful: doubtful.into_iter().map(locate).collect() }
    }
}

/// Every example of a run, by file and line.
#[derive(Debug, Default)]
pub struct Coverage {
    examples: Vec<Record>,
    module_loads: Vec<Record>,
}

impl FromIterator<Record> for Coverage {
    /// An example that several pages show counts once, as far as any of them had it checked.
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        let mut by_place = BTreeMap::new();
        for record in records {
            let key = (record.place.source.name.clone(), record.place.span.start, record.kind);
            if by_place.get(&key).is_none_or(|kept: &Record| record.outcome.status() < kept.outcome.status()) {
                by_place.insert(key, record);
            }
        }
        let (module_loads, examples) = by_place.into_values().partition(|record| record.kind == Kind::ModuleLoad);
        Self { examples, module_loads }
    }
}

impl Coverage {
    fn count(&self, status: Status) -> usize {
        self.examples.iter().filter(|record| record.outcome.status() == status).count()
    }

    /// How many module loads were judged, and how many were not.
    fn load_counts(&self) -> (usize, usize) {
        let judged = self.module_loads.iter().filter(|record| record.outcome.status() == Status::Judged).count();
        (judged, self.module_loads.len() - judged)
    }

    /// A line for each example that was not judged.
    pub fn unjudged(&self) -> impl Iterator<Item = String> {
        self.examples.iter().chain(&self.module_loads).filter_map(|Record { outcome, place, .. }| {
            let status = match outcome.status() {
                Status::Judged => return None,
                Status::SpellingOnly => "spelling only",
                Status::Skipped => "skipped",
            };
            Some(format!("{}:{}: {status}: {outcome}", place.source.name, place.position().0))
        })
    }

    /// An error if less than `least` was judged. A run that finds no example has judged nothing.
    pub fn shortfall(&self, Percent(least): Percent) -> Option<Diagnostic> {
        let share = (self.count(Status::Judged) * 100).checked_div(self.examples.len()).unwrap_or(0);
        let message = format!("{share}% of the examples were judged, and `check.min_coverage` demands {least}%");
        let hint = "`--unjudged` lists the others, with the reasons";
        (share < least.into()).then(|| Diagnostic::error("low-coverage", message).hint(hint))
    }

    pub fn to_json(&self) -> Value {
        let detail = |Record { kind, outcome, place, .. }: &Record| {
            let clusters = if let Outcome::Judged { clusters, .. } = outcome { &clusters[..] } else { &[] };
            json!({
                "file": place.source.name,
                "line": place.position().0,
                "kind": kind,
                "status": outcome.status(),
                "clusters": clusters,
                "reason": outcome.to_string(),
            })
        };
        let mut json = json!({
            "examples": self.examples.len(),
            "judged": self.count(Status::Judged),
            "spelling_only": self.count(Status::SpellingOnly),
            "skipped": self.count(Status::Skipped),
            "details": self.examples.iter().map(detail).collect::<Vec<_>>(),
        });
        if !self.module_loads.is_empty() {
            let ((judged, skipped), details) =
                (self.load_counts(), Vec::from_iter(self.module_loads.iter().map(detail)));
            json["module_loads"] = json!({ "judged": judged, "skipped": skipped, "details": details });
        }
        json
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [judged, spelled, skipped] =
            [Status::Judged, Status::SpellingOnly, Status::Skipped].map(|status| grouped(self.count(status)));
        write!(
            f,
            "{}: {judged} judged, {spelled} spelling only, {skipped} skipped",
            counted(self.examples.len() as u64, "example")
        )?;
        let (judged, skipped) = self.load_counts();
        if judged + skipped == 0 {
            return Ok(());
        }
        let loads = counted((judged + skipped) as u64, "module load");
        write!(f, "\n{loads}: {} judged, {} skipped", grouped(judged), grouped(skipped))
    }
}
