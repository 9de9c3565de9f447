//! The calculators, by bundle.

mod clusters;
mod job_form;
mod plan;
mod planning;
mod pool;
mod qos;
mod script;
mod start;
mod storage;
mod su;
mod trade_off;
mod usage;
mod verdict;

use crate::Calculator;

/// What most guides use. Together they have a size budget.
pub const CORE: &[Calculator] = &[su::CALCULATOR, storage::CALCULATOR, qos::CALCULATOR];

pub const EXTRA: &[Calculator] = &[
    script::CALCULATOR,
    clusters::CALCULATOR,
    start::CALCULATOR,
    plan::CALCULATOR,
    usage::CALCULATOR,
    pool::CALCULATOR,
];

pub fn all() -> impl Iterator<Item = &'static Calculator> {
    CORE.iter().chain(EXTRA)
}

pub fn named(name: &str) -> Option<&'static Calculator> {
    all().find(|calculator| calculator.name == name)
}

/// The name of the bundle that holds a calculator, as in `static/wasm/NAME.js`.
pub fn bundle_of(calculator: &Calculator) -> &'static str {
    if CORE.iter().any(|listed| listed.name == calculator.name) { "core" } else { "extra" }
}
