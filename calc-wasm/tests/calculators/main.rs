//! The calculators as functions from inputs to HTML. The browser tests cover typing, links and frames.
#![allow(clippy::unwrap_used)]

mod any_input;
mod clusters;
mod planning;
mod qos;
mod script;
mod su;
mod support;
mod whole_answer;
