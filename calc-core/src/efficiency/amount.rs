//! How much memory and time a job like one run needs.

use super::run::{Evidence, MIB, Run};
use crate::sacct::State;
use crate::units::Duration;

/// In percent.
pub(super) const MEMORY_HEADROOM: u64 = 20;

/// An amount with its headroom, and the least that will do if no queue gives that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Amount {
    pub least: u64,
    pub wanted: u64,
    /// True if it is what the job had, and not what it used.
    pub is_kept: bool,
}

impl Amount {
    pub fn kept(reserved: u64) -> Self {
        Self { least: reserved, wanted: reserved, is_kept: true }
    }

    fn doubled(reserved: u64) -> Self {
        Self { least: reserved.saturating_add(1), wanted: reserved.max(1).saturating_mul(2), is_kept: false }
    }

    /// Rounding up never takes it past a reservation that was enough.
    fn covering(used: u64, headroom: u64, reserved: u64, round: fn(u64) -> u64) -> Self {
        let roomy = used.saturating_mul(100 + headroom).div_ceil(100);
        let wanted = if roomy <= reserved { round(roomy).min(reserved) } else { round(roomy) };
        Self { least: wanted.min(reserved).max(used), wanted, is_kept: false }
    }

    pub fn max(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), ..if other.wanted > self.wanted { other } else { self } }
    }
}

fn round_up(amount: u64, step: u64) -> u64 {
    amount.max(1).div_ceil(step).saturating_mul(step)
}

fn round_mib(mib: u64) -> u64 {
    round_up(mib, if mib < 2048 { 256 } else { 1024 })
}

fn round_minutes(minutes: u64) -> u64 {
    let step = match minutes {
        ..60 => 5,
        60..360 => 15,
        _ => 60,
    };
    round_up(minutes, step)
}

/// MiB on each node.
pub(super) fn memory(run: &Run) -> Option<Amount> {
    let reserved = run.reserved_on_node();
    let used = run.used.memory.map(|_| run.used.node_memory.div_ceil(MIB));
    let measured = used.map(|used| match run.used.evidence {
        _ if reserved == 0 => Amount::covering(used, MEMORY_HEADROOM, reserved, round_mib),
        // The other nodes' use is not known.
        Evidence::SomeNodes => Amount::kept(reserved.max(used)),
        // An upper bound that is above what proved to be enough tells nothing.
        _ if used > reserved && run.used.sure_node_memory.div_ceil(MIB) <= reserved => Amount::kept(reserved),
        _ => Amount::covering(used, MEMORY_HEADROOM, reserved, round_mib),
    });
    match run.outcome {
        State::OutOfMemory => {
            let ran_out = reserved.max(run.used.sure_node_memory.div_ceil(MIB));
            (ran_out > 0).then(|| Amount::doubled(ran_out))
        }
        State::Timeout if reserved > 0 => Some(Amount::kept(reserved).max(measured.unwrap_or_default())),
        _ => measured,
    }
}

/// Minutes. `None` if the run was cut short, and its limit is not known.
pub(super) fn time(run: &Run, headroom: u64) -> Option<Amount> {
    let (elapsed, limit) = (run.elapsed.minutes(), run.limit.map(Duration::minutes));
    match run.outcome {
        State::OutOfMemory => limit.map(|limit| Amount::kept(limit.max(elapsed))),
        State::Timeout => {
            let doubled = Amount::doubled(limit.unwrap_or(elapsed));
            Some(Amount { wanted: round_minutes(doubled.wanted), ..doubled }.max(Amount::kept(elapsed)))
        }
        _ => Some(Amount::covering(elapsed, headroom, limit.unwrap_or(0), round_minutes)),
    }
}
