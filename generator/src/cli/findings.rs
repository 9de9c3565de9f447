//! What `check`, `build` and `lint` do with their findings: accept the old ones, print the rest, and pass or fail.

use std::path::{Path, PathBuf};

use clusterbook_core::text::counted;

use super::Outcome;
use crate::diagnostic::{Baseline, Diagnostic, Source, error_count, services};
use crate::examples::Coverage;

#[derive(clap::Args)]
pub struct Policy {
    /// Fail on warnings too
    #[arg(long, value_name = "WHAT", value_parser = ["warnings"])]
    deny: Option<String>,
    /// Fail only on findings that FILE does not list. If there is no FILE, write today's findings to it
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write today's findings to the baseline, in place of those that it lists
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// List the examples that were not judged, with the reasons
    #[arg(long)]
    unjudged: bool,
}

#[derive(clap::Args)]
pub struct Output {
    /// Print the findings as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Print the findings in this form
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// A GitLab Code Quality report
    Gitlab,
    /// SARIF 2.1.0
    Sarif,
}

/// The findings of a run that no baseline accepts.
pub struct Findings<'a> {
    pub diagnostics: Vec<Diagnostic>,
    accepted: usize,
    coverage: &'a Coverage,
    policy: &'a Policy,
}

impl Policy {
    /// `path_of` gives the name under which the baseline lists a file.
    pub fn apply<'a>(
        &'a self,
        mut diagnostics: Vec<Diagnostic>,
        coverage: &'a Coverage,
        path_of: &impl Fn(&str) -> String,
    ) -> Result<Findings<'a>, Diagnostic> {
        let found = diagnostics.len();
        if let Some(path) = &self.baseline {
            let gone = self.baseline_at(path, &diagnostics, path_of)?.accept(&mut diagnostics, path_of);
            if gone > 0 {
                let gone = count(gone, "finding");
                super::note(format!("{} lists {gone} not seen in this run; see --update-baseline.", path.display()));
            }
        }
        Ok(Findings { accepted: found - diagnostics.len(), diagnostics, coverage, policy: self })
    }

    fn baseline_at(
        &self,
        path: &Path,
        diagnostics: &[Diagnostic],
        path_of: &impl Fn(&str) -> String,
    ) -> Result<Baseline, Diagnostic> {
        let name = path.display().to_string();
        // Read first in any case, so that a file of another kind is never overwritten.
        let stored = path.exists().then(|| Baseline::parse(&Source::read(path, &name)?)).transpose()?;
        match stored {
            Some(stored) if !self.update_baseline => Ok(stored),
            // A run that stopped early has not seen all that there is to accept.
            stored if !diagnostics.iter().all(Baseline::can_accept) => {
                super::note(format!("{name} was not written, because a baseline cannot accept some of the errors."));
                Ok(stored.unwrap_or_else(|| Baseline::of(diagnostics, path_of)))
            }
            _ => {
                let baseline = Baseline::of(diagnostics, path_of);
                let unwritten = |cause: &dyn std::fmt::Display| Diagnostic::io("write", &name, cause);
                let json = baseline.to_json().map_err(|error| unwritten(&error))?;
                std::fs::write(path, json).map_err(|error| unwritten(&error))?;
                super::note(format!("Wrote {name}, which accepts {}. Commit it.", count(diagnostics.len(), "finding")));
                Ok(baseline)
            }
        }
    }
}

impl Findings<'_> {
    pub fn pass(&self) -> bool {
        if self.policy.deny.is_some() { self.diagnostics.is_empty() } else { error_count(&self.diagnostics) == 0 }
    }

    pub fn tally(&self) -> String {
        let accepted = (self.accepted > 0).then(|| format!(", {} more in the baseline", self.accepted));
        tally(&self.diagnostics) + &accepted.unwrap_or_default()
    }

    /// The last lines of a run: `summary`, and how many examples were checked.
    pub fn ending(&self, summary: &str) -> String {
        let unjudged = self.coverage.unjudged().take_while(|_| self.policy.unjudged);
        unjudged.chain([summary.to_owned(), self.coverage.to_string()]).collect::<Vec<_>>().join("\n")
    }

    /// Prints a run that has read so many of `noun`, for the site in `site`.
    pub fn print(&self, output: &Output, (read, noun): (usize, &str), site: &Path) -> Outcome {
        let ending = self.ending(&format!("Checked {}: {}.", count(read, noun), self.tally()));
        let settings = site.join("clusterbook.toml");
        let settings = settings.strip_prefix(".").unwrap_or(&settings).to_string_lossy();
        let errors = error_count(&self.diagnostics);
        match if output.json { Format::Json } else { output.format } {
            Format::Text => {
                super::report(&self.diagnostics);
                super::print(ending);
            }
            Format::Github => {
                self.diagnostics.iter().map(services::github).for_each(super::print);
                super::print(ending);
            }
            Format::Json => super::print_json(&serde_json::json!({
                "ok": self.pass(),
                "pages": read,
                "errors": errors,
                "warnings": self.diagnostics.len() - errors,
                "accepted": self.accepted,
                "diagnostics": self.diagnostics,
                "coverage": self.coverage.to_json(),
            }))?,
            Format::Gitlab => {
                super::print_json(&services::gitlab(&self.diagnostics, &settings))?;
                super::note(ending);
            }
            Format::Sarif => {
                super::print_json(&services::sarif(&self.diagnostics, &settings))?;
                super::note(ending);
            }
        }
        Ok(super::status(self.pass()))
    }
}

/// `2 errors, 1 warning`
pub fn tally(diagnostics: &[Diagnostic]) -> String {
    let errors = error_count(diagnostics);
    format!("{}, {}", count(errors, "error"), count(diagnostics.len() - errors, "warning"))
}

pub fn count(number: usize, noun: &str) -> String {
    counted(number as u64, noun)
}
