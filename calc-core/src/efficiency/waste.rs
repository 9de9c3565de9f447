//! What the unused part of a job cost.

use std::collections::HashMap;
use std::sync::Arc;

use super::price::{Basis, Price};
use super::run::{MIB, Run};
use crate::cost::Amounts;
use crate::sacct::Rate;
use crate::units::{Exact, with_unit};

/// A run's reservation by its address, which runs share, then its queue, and the CPUs and MiB that it used.
type Key<'a> = (usize, [Option<&'a str>; 2], [u64; 2]);

/// Works out each distinct pair of rates once.
#[derive(Default)]
pub(super) struct Waste<'a>(HashMap<Key<'a>, ([Rate<'a>; 2], Basis, Arc<Amounts>)>);

impl<'a> Waste<'a> {
    pub fn price(&mut self, run: &Run<'a>, rate: Rate<'a>) -> Price<'a> {
        let (cost, unit) = (rate.charge(run.elapsed), rate.tariff.currency.as_str());
        // A job that ran out of memory used all of it, whatever the last sample was.
        let memory = run.used.memory.filter(|_| run.outcome != crate::sacct::State::OutOfMemory);
        let mib = memory.map_or(u64::MAX, |bytes| bytes.div_ceil(1024 * MIB) * 1024).min(run.reserved.get("mem"));
        let cpus = run.busy().ceil().max(run.nodes()).min(run.cpus());
        let key = (Arc::as_ptr(&run.reserved).addr(), [run.partition, run.qos], [cpus, mib]);
        let ([whole, needed], basis, _) = self.0.entry(key).or_insert_with(|| {
            let needed = Amounts::clone(&run.reserved).with("cpus", cpus).with("mem", mib);
            let terms =
                rate.tariff.terms().filter(|term| term.rate > Exact::ZERO && run.reserved.get(&term.resource) > 0);
            let basis = match terms.map(|term| crate::cost::Resource(&term.resource).is_gpu()).max() {
                _ if rate.tariff.is_free() => Basis::Free,
                Some(true) => Basis::Gpus,
                _ => Basis::Other,
            };
            // The entry keeps the reservation alive, so that no other can take its address.
            ([rate.for_amounts(&run.reserved), rate.for_amounts(&needed)], basis, Arc::clone(&run.reserved))
        });
        let [whole, needed] = [whole, needed].map(|rate| rate.charge(run.elapsed));
        let unused = match run.is_measured() && whole > needed {
            true if whole == cost => whole - needed,
            // The rate that Slurm recorded may be of an earlier tariff.
            true => cost * ((whole - needed) / whole),
            false => Exact::ZERO,
        };
        Price { cost, unused, unit, basis: *basis }
    }
}

impl Run<'_> {
    pub(super) fn idle_core_hours(&self) -> Exact {
        let reserved = self.cpus().saturating_mul(self.elapsed.seconds());
        let used = self.used.cpu_ms.filter(|_| self.is_measured()).map_or(reserved, |ms| ms / 1000);
        Exact::ratio(reserved.saturating_sub(used), 3600)
    }

    /// What the run cost, and what of that was for nothing. `None` if there is nothing to say.
    pub fn cost_sentence(&self) -> Option<String> {
        let Some(Price { cost, unused, unit, basis }) = self.price else {
            let idle = with_unit(self.idle_core_hours().rounded(2), "core-hours");
            return self.is_measured().then(|| format!("It left {idle} idle. No price is known for it."));
        };
        let cost = with_unit(cost, unit);
        Some(match basis {
            Basis::Free => "It ran free of charge, so what it left unused cost nothing.".into(),
            _ if !self.is_measured() => format!("It cost {cost}."),
            _ if unused > Exact::ZERO => {
                format!("It cost {cost}, of which {} paid for unused CPUs or memory.", with_unit(unused, unit))
            }
            Basis::Gpus => format!("It cost {cost}. Unused CPUs and memory cost nothing: the GPUs set the price."),
            Basis::Other => {
                format!("It cost {cost}. What it left unused cost nothing: less would have had the same price.")
            }
        })
    }
}
