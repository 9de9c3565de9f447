//! Whether the rules leave a job less than it asks for.

use super::amounts::amount;
use crate::job::{Allocation, Cut, Request};
use crate::model::Limit;
use crate::model::rules::Quantity;

const TOTALS: [Quantity; 5] = [Quantity::Time, Quantity::Nodes, Quantity::Gpus, Quantity::Cpus, Quantity::Mem];

/// Each total that a job asks for, with the rule after which it has been lower, or has not been given at all.
pub(super) struct Cuts([(Option<u64>, Option<usize>); TOTALS.len()]);

impl Cuts {
    pub fn of(request: &Request) -> Self {
        Self(TOTALS.map(|quantity| (total(quantity, request), None)))
    }

    pub fn after_rule(&mut self, number: usize, request: &Request) {
        for (quantity, (asked, rule)) in TOTALS.into_iter().zip(&mut self.0) {
            *rule = rule.or(Some(number)).filter(|_| total(quantity, request) < *asked);
        }
    }

    /// Whole nodes, or a default, may give back what a rule took.
    pub fn first_in(&self, allocation: &Allocation) -> Option<Cut> {
        let time = if let Limit::Value(minutes) = allocation.time_limit_min { Some(minutes) } else { None };
        let given = [time, Some(allocation.nodes), Some(allocation.gpus), Some(allocation.cpus), allocation.mem_mib];
        TOTALS.into_iter().zip(self.0).zip(given).find_map(|((quantity, (asked, rule)), given)| {
            Some(Cut { rule: rule?, quantity, asked: asked?, given: given? }).filter(|cut| cut.given < cut.asked)
        })
    }
}

fn total(quantity: Quantity, request: &Request) -> Option<u64> {
    amount(quantity, request).map(|total| total.floor())
}
