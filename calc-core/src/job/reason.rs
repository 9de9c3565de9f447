use serde::Serialize;

use crate::model::Limit;
use crate::units::Exact;

/// Why an answer is what it is, or something to beware of.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Reason {
    /// A stable kebab-case name for the kind of reason.
    pub code: &'static str,
    pub message: String,
    /// The limit's path in the cluster file: `qos.high.max_time`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asked: Option<Limit<Exact>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed: Option<Limit<Exact>>,
    /// The unit of `asked` and `allowed`: "minutes", "MiB", "CPUs".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<&'static str>,
    /// The long name of the sbatch option to change. `mem`, `gres` and `cpus-per-task` also stand
    /// for the other ways to ask for memory, GPUs and CPUs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub option: Option<&'static str>,
}

impl Reason {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), limit: None, asked: None, allowed: None, unit: None, option: None }
    }

    #[must_use]
    pub fn about(self, option: &'static str) -> Self {
        Self { option: Some(option), ..self }
    }

    /// Adds the limit that is broken, with what was asked and what it allows.
    #[must_use]
    pub fn breaking(self, limit: impl Into<String>, asked: Exact, allowed: Exact, unit: &'static str) -> Self {
        let (asked, allowed) = (Some(Limit::Value(asked)), Some(Limit::Value(allowed)));
        Self { limit: Some(limit.into()), asked, allowed, unit: Some(unit), ..self }
    }
}
