//! What Slurm was asked and what it printed: the file that `--save` writes.

use serde::{Deserialize, Serialize};

use super::Job;
use crate::diagnostic::{Diagnostic, Source};

const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    format: u32,
    pub cluster: String,
    pub date: clusterbook_core::units::Date,
    pub role: Option<String>,
    /// Questions that were left for lack of room.
    pub unasked: usize,
    /// False if Slurm stopped answering.
    pub is_complete: bool,
    pub exchanges: Vec<Exchange>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Exchange {
    pub args: Job,
    /// sbatch's exit status.
    pub status: i32,
    pub output: String,
}

impl Run {
    pub fn new(cluster: &str, role: Option<&str>, date: clusterbook_core::units::Date) -> Self {
        let (cluster, role) = (cluster.into(), role.map(Into::into));
        Self { format: FORMAT, cluster, date, role, unasked: 0, is_complete: false, exchanges: Vec::new() }
    }

    pub fn read(source: &std::sync::Arc<Source>) -> Result<Self, Diagnostic> {
        let run: Self = serde_json::from_str(&source.text).map_err(|error| {
            Diagnostic::error("bad-run", format!("{} is not a saved run: {error}", source.name))
                .hint("make one with `clusterbook verify CLUSTER --save FILE`")
        })?;
        if run.format != FORMAT {
            let message = format!("{} has format {}, and this release reads format {FORMAT}", source.name, run.format);
            return Err(Diagnostic::error("bad-run", message).hint("upgrade clusterbook"));
        }
        Ok(run)
    }

    /// JSON with one exchange to a line, so that two runs can be compared by eye.
    pub fn text(&self) -> String {
        let mut head = serde_json::json!(self);
        let exchanges = head["exchanges"].take();
        let lines: Vec<String> = exchanges.as_array().into_iter().flatten().map(ToString::to_string).collect();
        head.to_string().replace("\"exchanges\":null}", &format!("\"exchanges\":[\n{}\n]}}\n", lines.join(",\n")))
    }
}
