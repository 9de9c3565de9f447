//! The arguments that `job` and `fit` share: a cluster, and a job as sbatch would be given it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clusterbook_core::Cluster;
use clusterbook_core::sbatch::{Fault, Origin, Severity};
use clusterbook_core::text::name_hint;

use super::Failure;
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
    /// Who you are, where some queues are kept for a role such as contributor
    #[arg(long, value_name = "NAME")]
    role: Option<String>,
    /// Options as you would give them to sbatch
    #[arg(last = true, value_name = "SBATCH_OPTIONS")]
    pub options: Vec<String>,
}

impl Submission {
    pub fn role(&self, cluster: &Cluster) -> Result<Option<&str>, Failure> {
        role(cluster, self.role.as_deref())
    }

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

    /// A fault with the line of the script, or the options, that it is about.
    pub fn diagnostic(&self, fault: &Fault, script: Option<&Arc<Source>>) -> Diagnostic {
        let finding = fault.finding();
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

/// `typed`, if the cluster has that role.
pub fn role<'a>(cluster: &Cluster, typed: Option<&'a str>) -> Result<Option<&'a str>, Failure> {
    let Some(role) = typed.filter(|role| cluster.roles.get(role).is_none()) else { return Ok(typed) };
    let unknown = Diagnostic::error("unknown-role", format!("{} has no role `{role}`", cluster.name));
    Err(Failure::Usage(unknown.hint(name_hint(role, &cluster.roles.names())).into()))
}
