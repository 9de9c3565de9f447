//! Calculators: in the site's pages, and each in a page of its own under `embed/v1/`.

mod assets;
mod element;
mod functions;
mod publish;
mod tables;

use std::sync::Arc;

use clusterbook_core::Cluster;
use clusterbook_wasm::{Calculator, calculators};

pub use assets::Assets;
pub use functions::{check_inputs, register};
pub use publish::publish;
pub use tables::tables_of;

/// Other sites link to what is under this folder, so its paths never change.
pub const FOLDER: &str = "embed/v1/";

/// The calculators that have a page in a cluster's folder.
pub fn calculators_of(cluster: &Cluster) -> impl Iterator<Item = &'static Calculator> {
    calculators::all().filter(|calculator| !calculator.all_clusters && (calculator.applies)(cluster))
}

/// The clusters whose data a calculator can use.
pub fn served_by(calculator: &Calculator, clusters: &[Arc<Cluster>]) -> Vec<Cluster> {
    clusters.iter().filter(|cluster| (calculator.applies)(cluster)).map(|cluster| Cluster::clone(cluster)).collect()
}
