//! The arguments that `job` and `fit` share: a cluster, and a job as sbatch would be given it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clusterbook_core::sbatch::{Finding, Origin, Severity};

use crate::diagnostic::{Diagnostic, Source};

/// What messages call a script that is piped in.
pub const STDIN: &str = "<stdin>";

#[derive(clap::Args)]
pub struct Submission {
    /// The cluster's id: the name of its folder under content/
    pub cluster: String,
    /// The site's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub site: PathBuf,
    /// Print the answer as JSON
    #[arg(long)]
    pub json: bool,
    /// A job script, or - for standard input. Options after `--` win over its directives
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Options as you would give them to sbatch
    #[arg(last = true, value_name = "SBATCH_OPTIONS")]
    pub options: Vec<String>,
}

impl Submission {
    /// The script as sbatch sees it: a byte order mark stays, and a comment may be in any encoding.
    pub fn script(&self) -> Result<Option<Arc<Source>>, Diagnostic> {
        let read = |path: &PathBuf| {
            let name = if path == Path::new("-") { STDIN.into() } else { path.display().to_string() };
            let bytes = if path == Path::new("-") {
                std::io::read_to_string(std::io::stdin()).map(Into::into)
            } else {
                std::fs::read(path)
            };
            let bytes = bytes.map_err(|error| Diagnostic::io("read", &name, &error))?;
            Ok(Source::new(name, String::from_utf8_lossy(&bytes)))
        };
        self.script.as_ref().map(read).transpose()
    }

    /// A finding with the line of the script, or the options, that it is about.
    pub fn diagnostic(&self, finding: &Finding, script: Option<&Arc<Source>>) -> Diagnostic {
        let (code, message) = (finding.reason.code, &finding.reason.message);
        let mut diagnostic = if finding.severity == Severity::Error {
            Diagnostic::error(code, message)
        } else {
            Diagnostic::warning(code, message)
        };
        diagnostic.hint.clone_from(&finding.fix);
        match (&finding.place, script) {
            (Some(place), Some(script)) if place.origin == Origin::Script => diagnostic.at(script, place.span.clone()),
            (Some(place), _) => diagnostic.at(&Source::new("options", self.options.join(" ")), place.span.clone()),
            (None, _) => diagnostic,
        }
    }
}
