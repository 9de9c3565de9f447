//! The calculators, by bundle.

mod answer;
mod clusters;
mod efficiency;
mod job_form;
mod pending;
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

use crate::Calculator;

/// What most guides use.
pub const CORE: &[Calculator] = &[su::CALCULATOR, storage::CALCULATOR, qos::CALCULATOR];

pub(crate) const SCRIPT: &[Calculator] = &[script::CALCULATOR, clusters::CALCULATOR];

pub(crate) const PLANNING: &[Calculator] = &[
    start::CALCULATOR,
    plan::CALCULATOR,
    usage::CALCULATOR,
    pool::CALCULATOR,
    pending::CALCULATOR,
    efficiency::CALCULATOR,
];

/// Every calculator that is not in [`CORE`].
pub const EXTRA: &[Calculator] = &{
    let mut all = [SCRIPT[0]; SCRIPT.len() + PLANNING.len()];
    let (first, second) = all.split_at_mut(SCRIPT.len());
    first.copy_from_slice(SCRIPT);
    second.copy_from_slice(PLANNING);
    all
};

/// The name of each bundle, as in `static/wasm/NAME.js`, with its calculators. A page loads only those that it uses.
pub const BUNDLES: &[(&str, &[Calculator])] = &[("core", CORE), ("script", SCRIPT), ("extra", PLANNING)];

pub fn all() -> impl Iterator<Item = &'static Calculator> {
    CORE.iter().chain(EXTRA)
}

pub fn named(name: &str) -> Option<&'static Calculator> {
    all().find(|calculator| calculator.name == name)
}

/// Whether a page must hand a calculator its cluster's modules.
pub fn reads_modules(calculator: &Calculator) -> bool {
    calculator.name == script::CALCULATOR.name
}

/// The name of the bundle that holds a calculator.
pub fn bundle_of(calculator: &Calculator) -> &'static str {
    let holds = |(_, listed): &&(&str, &[Calculator])| listed.iter().any(|listed| listed.name == calculator.name);
    BUNDLES.iter().find(holds).map_or("extra", |(name, _)| name)
}
