//! Slurm's output, from its commands or from a folder of saved files.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use super::part::{Part, SHOW_ALL};
use super::records::{self, Record};
use crate::diagnostic::{Diagnostic, Source};

pub struct Dump {
    parts: Vec<(Part, Arc<Source>)>,
    /// A warning for each part that could not be had.
    pub gaps: Vec<Diagnostic>,
    /// The day on which Slurm said this.
    pub date: jiff::civil::Date,
}

/// Why a part is missing, and what to do about it.
type Gap = (String, String);

impl Dump {
    pub fn from_folder(folder: &Path, for_user: bool) -> Result<Self, Diagnostic> {
        if !folder.is_dir() {
            let hint = "name the folder that holds the saved output, or none to ask Slurm itself";
            return Err(Diagnostic::error("io", format!("{} is not a folder", folder.display())).hint(hint));
        }
        let find = |part: Part| part.file_names().into_iter().map(|name| folder.join(name)).find(|path| path.exists());
        let saved = find(Part::Partitions).and_then(|path| path.metadata().ok()?.modified().ok());
        let date = saved
            .and_then(|time| jiff::ZonedDateTime::try_from(time).ok())
            .unwrap_or_else(jiff::ZonedDateTime::now)
            .date();
        Self::gather(date, for_user, |part| {
            let Some(path) = find(part) else {
                return Ok(Err((format!("{} has no {}", folder.display(), part.file_name()), part.how_to_save())));
            };
            let source = Source::read(&path, path.display().to_string())?;
            let empty = source.text.trim().is_empty();
            Ok(if empty { Err((format!("{} is empty", source.name), part.how_to_save())) } else { Ok(source) })
        })
    }

    pub fn from_slurm(for_user: bool) -> Result<Self, Diagnostic> {
        Self::gather(jiff::ZonedDateTime::now().date(), for_user, |part| {
            let hint = "run the import on a login node, or name a folder of saved output";
            Ok(ask(part).map_err(|cause| (format!("`{}` failed: {cause}", part.command()), hint.into())))
        })
    }

    fn gather(
        date: jiff::civil::Date,
        for_user: bool,
        get: impl Fn(Part) -> Result<Result<Arc<Source>, Gap>, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut dump = Self { parts: Vec::new(), gaps: Vec::new(), date };
        for part in Part::ALL.into_iter().filter(|part| for_user || *part != Part::Users) {
            match get(part)? {
                Ok(source) => dump.parts.push((part, source)),
                Err((cause, hint)) if part == Part::Partitions => {
                    return Err(Diagnostic::error("missing-dump", cause).hint(hint));
                }
                // Few clusters have any, so the gap shows only on the answers to jobs that ask for one.
                Err(_) if part == Part::Licenses => {}
                Err((cause, hint)) => {
                    let message = format!("{cause}; not imported: {}", part.holds());
                    dump.gaps.push(Diagnostic::warning("missing-dump", message).hint(hint));
                }
            }
        }
        Ok(dump)
    }

    fn source(&self, part: Part) -> Option<&Arc<Source>> {
        self.parts.iter().find(|(held, _)| *held == part).map(|(_, source)| source)
    }

    pub(super) fn config(&self) -> Result<Option<Record<'_>>, Diagnostic> {
        self.source(Part::Config).map(records::config).transpose()
    }

    pub(super) fn records(&self, part: Part, first_key: &str) -> Result<Option<Vec<Record<'_>>>, Diagnostic> {
        self.source(part).map(|source| records::entities(source, part, first_key)).transpose()
    }

    /// `None` if they were not saved. A cluster without any says so in words.
    pub(super) fn licenses(&self) -> Result<Option<Vec<Record<'_>>>, Diagnostic> {
        match self.source(Part::Licenses) {
            Some(source) if source.text.contains("No licenses configured") => Ok(Some(Vec::new())),
            _ => self.records(Part::Licenses, "LicenseName"),
        }
    }

    pub(super) fn table(&self, part: Part, needed: &[&str]) -> Result<Option<Vec<Record<'_>>>, Diagnostic> {
        self.source(part).map(|source| records::table(source, part, needed)).transpose()
    }
}

/// The plain command comes last, for a release that lacks some column.
fn ask(part: Part) -> Result<Arc<Source>, String> {
    part.attempts().iter().find_map(|line| run(part, line).ok()).map_or_else(|| run(part, part.command()), Ok)
}

fn run(part: Part, line: &str) -> Result<Arc<Source>, String> {
    let mut words = line.split(' ');
    let output = Command::new(words.next().unwrap_or_default())
        .args(words)
        .env(SHOW_ALL, "1")
        .output()
        .map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&output.stdout);
    if output.status.success() && !text.trim().is_empty() {
        return Ok(Source::new(part.command(), text));
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(complaint.lines().chain(text.lines()).next().unwrap_or("it printed nothing").to_owned())
}
