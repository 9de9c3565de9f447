//! Checks the inputs with which an author starts a calculator.

use clusterbook_core::System;
use clusterbook_core::text::name_hint;
use clusterbook_wasm::{Calculator, Inputs};

use super::first_answer::on_days;
use crate::diagnostic::Diagnostic;

/// Refuses starting inputs that the calculator lacks, or would mark as wrong.
pub fn check_inputs(calculator: &Calculator, clusters: &[System], inputs: &Inputs) -> Result<(), Diagnostic> {
    if inputs.is_empty() {
        return Ok(());
    }
    // Not the clock's date: two builds of the same sources must agree.
    let today = clusters[0].source.as_of.unwrap_or_else(|| "2000-01-01".parse().expect("a date"));
    let [screen] = on_days([today], calculator, clusters, calculator.name, inputs);
    let mut known: Vec<&str> = screen.values.iter().map(|(name, _)| name).collect();
    known.retain(|name| !name.starts_with('_') && !name.contains(':'));
    let bad_input = |message| Diagnostic::error("bad-input", message);
    if let Some((name, _)) = inputs.iter().find(|(name, _)| !known.contains(name)) {
        let unknown = bad_input(format!("the `{}` calculator has no input `{name}`", calculator.name));
        return Err(unknown.hint(name_hint(name, &known)));
    }
    screen
        .errors
        .first()
        .map_or(Ok(()), |(name, message)| Err(bad_input(format!("the input `{name}` is wrong: {message}"))))
}
