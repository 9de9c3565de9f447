//! One row: a run of a job, or a step of one.

use crate::units::{Date, Duration};

/// The columns that are read. Others are passed over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column {
    Id,
    Tres,
    Elapsed,
    State,
    User,
    Account,
    Partition,
    Qos,
    Name,
    Start,
    End,
    Nodes,
    Tasks,
    TimeLimit,
    TotalCpu,
    MaxRss,
    Usage,
    UsageOfTask,
}

/// In the order of `Column`, each with its names in sacct, the better first.
pub(super) const NAMES: [&[&str]; 18] = [
    &["JobID", "JobIDRaw"],
    &["AllocTRES", "ReqTRES"],
    &["Elapsed", "ElapsedRaw"],
    &["State"],
    &["User"],
    &["Account"],
    &["Partition"],
    &["QOS"],
    &["JobName"],
    &["Start"],
    &["End"],
    &["NNodes", "AllocNodes"],
    &["NTasks"],
    &["Timelimit", "TimelimitRaw"],
    &["TotalCPU"],
    &["MaxRSS"],
    &["TRESUsageInTot"],
    &["TRESUsageInAve", "TRESUsageInMax"],
];

impl Column {
    pub fn name(self) -> &'static str {
        NAMES[self as usize][0]
    }
}

pub(crate) struct Record<'a> {
    pub line: usize,
    pub elapsed: Duration,
    pub(super) cells: [Option<&'a str>; NAMES.len()],
}

impl<'a> Record<'a> {
    /// `None` if the output has no such column.
    pub fn get(&self, column: Column) -> Option<&'a str> {
        self.cells[column as usize]
    }

    /// `None` if the cell is empty too.
    pub fn filled(&self, column: Column) -> Option<&'a str> {
        self.get(column).filter(|cell| !cell.is_empty())
    }

    pub fn id(&self) -> &'a str {
        self.get(Column::Id).unwrap_or_default()
    }

    pub fn is_step(&self) -> bool {
        self.id().contains('.')
    }

    /// Without the "by 123" of a cancelled job.
    pub fn state_name(&self) -> Option<&'a str> {
        self.get(Column::State).and_then(|state| state.split([' ', '+']).next())
    }

    pub fn state(&self) -> State {
        State::named(self.state_name().unwrap_or_default())
    }

    /// Only a date that begins with its year: otherwise the day cannot be told from the month.
    pub fn date(&self, column: Column) -> Option<Date> {
        let day = self.get(column)?.split(['T', ' ']).next()?;
        if day.contains('/') { day.replace('/', "-").parse().ok() } else { day.parse().ok() }
    }
}

/// What became of a job or a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Completed,
    Pending,
    Running,
    OutOfMemory,
    Timeout,
    /// By its own fault, or a node's.
    Failed,
    /// Cancelled, preempted or requeued.
    Stopped,
    Unknown,
}

impl State {
    pub fn named(name: &str) -> Self {
        match name {
            "COMPLETED" | "CD" => Self::Completed,
            "PENDING" | "PD" => Self::Pending,
            "RUNNING" | "SUSPENDED" | "COMPLETING" | "R" => Self::Running,
            "OUT_OF_MEMORY" | "OUT_OF_ME" | "OOM" => Self::OutOfMemory,
            "TIMEOUT" | "TO" => Self::Timeout,
            "FAILED" | "NODE_FAIL" | "BOOT_FAIL" | "DEADLINE" | "F" => Self::Failed,
            "CANCELLED" | "PREEMPTED" | "REQUEUED" | "RESIZING" | "REVOKED" | "CA" | "PR" | "RQ" => Self::Stopped,
            _ => Self::Unknown,
        }
    }

    /// True if it ended without finishing its work, and without anyone asking it to.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::OutOfMemory | Self::Timeout | Self::Failed)
    }
}
