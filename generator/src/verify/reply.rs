//! Reads what `sbatch --test-only` printed. Slurm's own words are looked at here and nowhere else.

use std::fmt;

use super::run::Exchange;
use crate::diagnostic::Diagnostic;

/// Parts of the messages of a Slurm that cannot judge any job just now (slurm_errno.c, read_config.c, slurmdb_defs.c).
const OUTAGES: [&str; 22] = [
    "unable to contact slurm controller",
    "timed out",
    "zero bytes were transmitted",
    "communication connection failure",
    "communication shutdown failure",
    "message send failure",
    "message receive failure",
    "connection refused",
    "connection reset",
    "standby mode",
    "protocol authentication error",
    "authentication credential",
    "munge encode failed",
    "incompatible versions of client and server",
    "rate limit exceeded",
    "submissions disabled",
    "resource temporarily unavailable",
    "unable to create job record",
    "configuration source",
    "unable to process configuration file",
    "problem talking to the database",
    "error while loading shared libraries",
];

/// The first that the output holds names the complaint.
const COMPLAINTS: [(&str, Complaint); 18] = [
    ("CPU count per node", Complaint::NodeCpus),
    ("Memory specification", Complaint::Memory),
    ("Memory required by task", Complaint::Memory),
    ("Temporary disk specification", Complaint::NodeDisk),
    ("More processors requested", Complaint::NodeCount),
    ("Node count specification", Complaint::NodeCount),
    ("Requested time limit is invalid", Complaint::Time),
    ("Invalid account", Complaint::Account),
    ("Invalid qos", Complaint::Qos),
    ("Invalid partition", Complaint::Partition),
    ("partition not available", Complaint::Partition),
    ("partition configuration not available", Complaint::Partition),
    ("Invalid feature", Complaint::Feature),
    ("Invalid generic resource", Complaint::Gres),
    ("Invalid job array", Complaint::Array),
    ("Invalid license", Complaint::Licence),
    ("Requested node configuration is not available", Complaint::NoNodes),
    ("Required node not available", Complaint::NoNodes),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reply {
    Passes { partition: Option<String>, cpus: Option<u64> },
    Refuses { complaint: Complaint, words: String },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Complaint {
    Accounting(Policy),
    NodeCpus,
    Memory,
    NodeDisk,
    NodeCount,
    Time,
    Account,
    Qos,
    Partition,
    Feature,
    Gres,
    Array,
    Licence,
    /// No nodes that are up can hold the job.
    NoNodes,
    /// Words that are not among Slurm's own reasons, as a submit filter's are.
    Other,
}

impl Complaint {
    /// True if it is the same complaint in whichever partition it is made.
    pub fn is_of_any_queue(&self) -> bool {
        matches!(self, Self::Array | Self::Licence | Self::Other)
    }
}

/// A limit of a QoS or an association, from a reason such as `QOSMaxCpuPerJobLimit`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Policy {
    pub is_of_qos: bool,
    /// Its key within that QoS or account in the cluster file, as far as the reason tells.
    pub key: String,
    /// True if the user's other jobs count towards it.
    pub counts_other_jobs: bool,
}

impl Policy {
    fn read(reason: &str) -> Option<Self> {
        let is_of_qos = reason.starts_with("QOS") || reason.starts_with("Max");
        let is_reason = (is_of_qos || reason.starts_with("Assoc")) && reason.chars().all(|c| c.is_ascii_alphabetic());
        let first =
            |parts: &[(&str, &'static str)]| parts.iter().find(|(part, _)| reason.contains(part)).map(|(_, key)| *key);
        let is_budget = reason.contains("Grp") && (reason.contains("Minutes") || reason.contains("Wall"));
        let scope = first(&[
            ("Submit", "max_submitted"),
            ("GrpWall", "budget_time"),
            ("Wall", "max_time"),
            ("RunMin", "running_minutes"),
            ("MinutesPerJob", "minutes_per_job"),
            ("Minutes", "budget_minutes"),
            ("QOSMin", "minimum"),
            ("PerNode", "per_node"),
            ("PerUser", "per_user"),
            ("PerAccount", "per_account"),
            ("Grp", "total"),
            ("PerJob", "per_job"),
        ]);
        let resource = first(&[
            ("Cpu", ".cpus"),
            ("CPU", ".cpus"),
            ("Mem", ".mem"),
            ("GRES", ".gpus"),
            ("Billing", ".billing"),
            ("Node", ".nodes"),
        ]);
        let key = [scope?, resource.unwrap_or_default()].concat();
        is_reason.then_some(Self { is_of_qos, key, counts_other_jobs: is_budget || reason.contains("Submit") })
    }
}

impl Reply {
    /// An error means that Slurm gave no verdict.
    pub fn read(exchange: &Exchange) -> Result<Self, Diagnostic> {
        let output = &exchange.output;
        if output.contains("Submitted batch job") {
            let submitted = no_answer(format!("this sbatch ignores --test-only: {output}"));
            return Err(submitted.hint("cancel that job, and put Slurm's own sbatch first on PATH"));
        }
        let lines: Vec<&str> = output.lines().map(bare).filter(|line| !line.is_empty()).collect();
        let words = lines.join(" / ");
        if exchange.status == 0 {
            let start = lines.iter().find(|line| line.starts_with("Job ") && line.contains(" to start at "));
            let after = |lead| start?.split_once(lead)?.1.split(' ').next();
            let (partition, cpus) =
                (after(" in partition ").map(Into::into), after(" using ").and_then(|cpus| cpus.parse().ok()));
            return Ok(Self::Passes { partition, cpus });
        }
        // A filter's own message comes before Slurm's verdict, and may say anything.
        let verdict =
            output.lines().rfind(|line| line.contains("allocation failure:")).unwrap_or(output).to_lowercase();
        if lines.is_empty()
            || matches!(exchange.status, 126 | 127)
            || OUTAGES.iter().any(|outage| verdict.contains(outage))
        {
            let said = if words.is_empty() { format!("exit status {}", exchange.status) } else { words };
            return Err(
                no_answer(format!("Slurm gave no verdict: {said}")).hint("try again when `scontrol ping` says UP")
            );
        }
        let of_slurm =
            || COMPLAINTS.into_iter().find(|(part, _)| output.contains(part)).map(|(_, complaint)| complaint);
        let complaint = lines.iter().find_map(|line| Policy::read(line)).map(Complaint::Accounting).or_else(of_slurm);
        Ok(Self::Refuses { complaint: complaint.unwrap_or(Complaint::Other), words })
    }
}

fn bare(line: &str) -> &str {
    ["sbatch:", "error:", "allocation failure:"]
        .iter()
        .fold(line.trim(), |line, lead| line.strip_prefix(lead).unwrap_or(line).trim())
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Refuses { complaint: Complaint::NoNodes, words } => {
                write!(f, "refuses it: {words} (as it also does while such nodes are down)")
            }
            Self::Refuses { words, .. } => write!(f, "refuses it: {words}"),
            Self::Passes { partition, cpus } => {
                f.write_str("takes it")?;
                partition.iter().try_for_each(|name| write!(f, " in {name}"))?;
                cpus.iter().try_for_each(|cpus| write!(f, ", with {}", clusterbook_core::text::counted(*cpus, "CPU")))
            }
        }
    }
}

pub(super) fn no_answer(message: String) -> Diagnostic {
    Diagnostic::error("no-answer", message)
}
