//! Calculators: in the site's pages, and each in a page of its own under `embed/v1/`.

mod answer;
mod assets;
mod element;
mod first_answer;
mod functions;
mod inputs;
mod publish;
pub mod software;
mod tables;

use std::sync::Arc;

use clusterbook_core::System;
use clusterbook_wasm::{Calculator, calculators};

pub use functions::register;
pub use inputs::check_inputs;
pub use publish::publish;
pub use tables::tables_of;

/// Other sites link to what is under this folder, so its paths never change.
pub const FOLDER: &str = "embed/v1/";

/// The calculators that have a page in a cluster's folder.
pub fn calculators_of(cluster: &System) -> impl Iterator<Item = &'static Calculator> {
    calculators::all().filter(|calculator| !calculator.all_clusters && (calculator.applies)(cluster))
}

/// The clusters whose data a calculator can use.
pub fn served_by(calculator: &Calculator, clusters: &[Arc<System>]) -> Vec<System> {
    clusters.iter().filter(|cluster| (calculator.applies)(cluster)).map(|cluster| System::clone(cluster)).collect()
}
