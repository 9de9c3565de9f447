//! One run of a job: what it reserved and what it used.

use std::fmt;
use std::sync::Arc;

use super::price::Price;
use crate::cost::{Amounts, Resource};
use crate::sacct::State;
use crate::text::counted;
use crate::units::{Duration, Exact, Memory};

/// Slurm samples memory every 30 seconds by default, so a shorter job may have been seen once or never.
pub(super) const SHORTEST: Duration = Duration::from_seconds(60);

pub(super) const MIB: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub struct Run<'a> {
    pub id: &'a str,
    pub name: Option<&'a str>,
    pub user: Option<&'a str>,
    pub partition: Option<&'a str>,
    /// As Slurm names it.
    pub state: &'a str,
    pub elapsed: Duration,
    pub price: Option<Price<'a>>,
    pub(super) account: Option<&'a str>,
    pub(super) qos: Option<&'a str>,
    /// `OutOfMemory` also if only a step ran out.
    pub(super) outcome: State,
    pub(super) reserved: Arc<Amounts>,
    pub(super) limit: Option<Duration>,
    pub(super) used: Used,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Used {
    pub cpu_ms: Option<u64>,
    /// Bytes on all nodes together.
    pub memory: Option<u64>,
    /// The most bytes that one node may have held, with the tasks spread evenly.
    pub node_memory: u64,
    /// Bytes that some node is known to have held.
    pub sure_node_memory: u64,
    /// The most in one step. 0 if that is not known.
    pub tasks: u64,
    /// In percent of one GPU, summed over the tasks.
    pub gpu_percent: Option<u64>,
    pub evidence: Evidence,
}

/// How the memory figure comes about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    #[default]
    OneTask,
    /// Each task's own peak, added up.
    AllTasks,
    /// The largest task's peak times the number of tasks.
    LargestTask,
    /// seff's total, whose spread over tasks and nodes is not shown.
    Seff,
    /// Steps ran at the same time, so their peaks may add up.
    StepsOverlap,
    /// No step ran on every node.
    SomeNodes,
}

/// Used against reserved, for a picture.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Gauge {
    pub label: &'static str,
    /// `None` if it was not recorded.
    pub fraction: Option<f64>,
    pub text: String,
}

/// Why a job gets no request for next time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoAdvice {
    NotEnded,
    Failed,
    Stopped,
    UnknownState,
    TooShort,
    NotMeasured,
    NoMoreMemory,
    NoMoreTime,
    NoQueue,
}

impl fmt::Display for NoAdvice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NotEnded => "It has not ended, and Slurm records what a job used only then.",
            Self::Failed => "It failed, so what it used says little about a whole run.",
            Self::Stopped => "It was stopped before it finished, so what it used says little about a whole run.",
            Self::UnknownState => "Its state is not one of Slurm's, so whether it finished is not known.",
            Self::TooShort => "It ran for less than a minute, which is too short to measure.",
            Self::NotMeasured => {
                "It has no measurements. They are in the rows of its steps, which `sacct -X` leaves out, and some \
                 clusters gather none."
            }
            Self::NoMoreMemory => {
                "It needs more memory, and no queue is known to give more for as long. Try a shorter time limit, split \
                 the work, or ask for help."
            }
            Self::NoMoreTime => {
                "It needs more time, and no queue is known to give this job more. Save checkpoints and run it in parts."
            }
            Self::NoQueue => "By the cluster's data, no queue is sure to take a job of this size.",
        })
    }
}

fn fraction(used: u64, reserved: u64) -> Option<f64> {
    (reserved > 0).then(|| used as f64 / reserved as f64)
}

pub(super) fn memory_text(bytes: u64) -> String {
    match bytes.div_ceil(MIB) {
        mib @ ..1000 => format!("{mib} MiB"),
        mib => format!("{} GiB", Memory::from_mib(mib).gib().rounded(1)),
    }
}

impl Run<'_> {
    /// CPU time over the CPUs times the run time.
    pub fn cpu_efficiency(&self) -> Option<f64> {
        fraction(self.used.cpu_ms?, self.cpus().saturating_mul(self.elapsed.seconds()).saturating_mul(1000))
    }

    pub fn mem_efficiency(&self) -> Option<f64> {
        fraction(self.used.memory?, self.reserved.get("mem").saturating_mul(MIB))
    }

    pub fn time_efficiency(&self) -> Option<f64> {
        fraction(self.elapsed.seconds(), self.limit?.seconds())
    }

    /// Slurm keeps each task's highest sample, so this is a peak and not an average.
    pub fn gpu_efficiency(&self) -> Option<f64> {
        fraction(self.used.gpu_percent?, self.gpus().saturating_mul(100)).map(|share| share.min(1.0))
    }

    /// Why this run cannot be the ground of a suggestion, if it cannot.
    pub fn no_advice(&self) -> Option<NoAdvice> {
        match self.outcome {
            State::Pending | State::Running => Some(NoAdvice::NotEnded),
            State::Failed => Some(NoAdvice::Failed),
            State::Stopped => Some(NoAdvice::Stopped),
            State::Unknown => Some(NoAdvice::UnknownState),
            _ if self.cpus() == 0 => Some(NoAdvice::NotMeasured),
            State::OutOfMemory | State::Timeout => None,
            State::Completed if self.elapsed < SHORTEST => Some(NoAdvice::TooShort),
            State::Completed => (!self.is_measured()).then_some(NoAdvice::NotMeasured),
        }
    }

    /// Whether this is the job's ID, or its array's.
    pub fn has_id(&self, id: &str) -> bool {
        self.id == id || self.array() == Some(id)
    }

    pub fn gauges(&self) -> Vec<Gauge> {
        let gauge = |label, fraction: Option<f64>, amounts: Option<String>| {
            let percent = |share: f64| Exact::ratio((share * 1000.0).round() as u64, 10).rounded(1);
            let text = match (amounts, fraction) {
                (Some(amounts), Some(share)) => format!("{amounts} ({}%)", percent(share)),
                (amounts, _) => amounts.unwrap_or("not recorded".into()),
            };
            Gauge { label, fraction, text }
        };
        let of = |whole: Option<String>| whole.map(|whole| format!(" of {whole}")).unwrap_or_default();
        let cpus =
            self.cpu_efficiency().map(|_| format!("{} of {}", self.busy().rounded(2), counted(self.cpus(), "CPU")));
        let reserved = self.reserved.known("mem").map(|mib| memory_text(mib.saturating_mul(MIB)));
        let memory = self.used.memory.map(|bytes| memory_text(bytes) + &of(reserved));
        let time = self.elapsed.spelled() + &of(self.limit.map(Duration::spelled));
        let mut gauges = vec![
            gauge("CPU time", self.cpu_efficiency(), cpus),
            gauge("Memory", self.mem_efficiency(), memory),
            gauge("Run time", self.time_efficiency(), Some(time)),
        ];
        let gpus = self.gpu_efficiency().map(|_| format!("peak on {}", counted(self.gpus(), "GPU")));
        gauges.extend((self.gpus() > 0).then(|| gauge("GPU use", self.gpu_efficiency(), gpus)));
        gauges
    }

    pub fn is_measured(&self) -> bool {
        self.used.cpu_ms.is_some() && self.used.memory.is_some() && self.elapsed.seconds() > 0
    }

    /// True if it was killed at a limit, so that it needs more than it is seen to use.
    pub(super) fn hit_limit(&self) -> bool {
        matches!(self.outcome, State::OutOfMemory | State::Timeout)
    }

    /// How many CPUs were at work, on average.
    pub(super) fn busy(&self) -> Exact {
        Exact::ratio(self.used.cpu_ms.unwrap_or(0), self.elapsed.seconds().saturating_mul(1000))
    }

    pub(super) fn cpus(&self) -> u64 {
        self.reserved.get("cpus")
    }

    pub(super) fn gpus(&self) -> u64 {
        self.reserved.get("gpus")
    }

    /// The licences and generic resources that it held, besides GPUs.
    pub(super) fn other_resources(&self) -> Vec<String> {
        let is_other = |(name, count): &(&str, u64)| {
            *count > 0 && !["cpus", "mem", "nodes", "billing"].contains(name) && !Resource(name).is_gpu()
        };
        self.reserved.iter().filter(is_other).map(|(name, count)| Resource(name).amount(count)).collect()
    }

    pub(super) fn nodes(&self) -> u64 {
        self.reserved.get("nodes").max(1)
    }

    /// In MiB. 0 if the cluster does not reserve memory.
    pub(super) fn reserved_on_node(&self) -> u64 {
        self.reserved.get("mem").div_ceil(self.nodes())
    }
}

impl<'a> Run<'a> {
    pub(super) fn array(&self) -> Option<&'a str> {
        self.id.split_once('_').map(|(array, _)| array)
    }
}
