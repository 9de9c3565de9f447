//! Settings that the cluster file names and cannot describe, on just the answers that they could change.

use super::findings::Findings;
use super::queue::{Queue, account_name};
use super::{Cause, Gap, Request, Verdict};
use crate::cost::Amounts;
use crate::model::{Effect, NotChecked};

pub(super) fn note(queue: &Queue, request: &Request, amounts: &Amounts, findings: &mut Findings) {
    let is_among = |names: &[String], name: Option<&str>| {
        names.is_empty() || name.is_none_or(|name| names.iter().any(|listed| listed.eq_ignore_ascii_case(name)))
    };
    let applies = |setting: &&NotChecked| {
        is_among(&setting.partitions, Some(queue.partition.0))
            && is_among(&setting.qos, queue.qos.map(|(name, _)| name))
            && is_among(&setting.accounts, account_name(queue.cluster, request))
            && (setting.above.is_empty() || setting.above.iter().any(|(name, bound)| amounts.get(name) > *bound))
    };
    for setting in queue.cluster.extras.not_checked.values().filter(applies) {
        let may_run = findings.verdict <= Verdict::Depends;
        match setting.effect {
            Effect::Decides if may_run => findings.add(Verdict::Depends, Cause::RestsOn(setting.what.clone())),
            Effect::MayStop if may_run => findings.skip(Gap::Setting(setting.what.clone())),
            Effect::MayChange => findings.skip(Gap::Setting(setting.what.clone())),
            _ => {}
        }
    }
}
