//! A calculator's HTML before its wasm runs: its title, its data, and tables to read meanwhile.

use base64::prelude::*;
use clusterbook_core::Cluster;
use clusterbook_markdown::escape;
use clusterbook_wasm::{Calculator, Inputs, calculators};

use super::tables;

/// `clusters` is not empty, and `id` is unique in the page.
pub fn html(calculator: &Calculator, clusters: &[Cluster], id: &str, presets: &Inputs) -> String {
    let data = postcard::to_allocvec(clusters).expect("the model has only types that postcard can write");
    format!(
        "<div class=\"cb-calc not-prose\" id=\"{id}\" role=\"group\" aria-labelledby=\"{id}-title\" \
         data-calculator=\"{name}\" data-bundle=\"{bundle}\" data-presets=\"{presets}\">\
         <p class=\"cb-title\" id=\"{id}-title\"><strong>{title}</strong> <span>{subject}</span></p>\
         <div class=\"cb-live\" tabindex=\"-1\"></div><p class=\"cb-status\" role=\"status\"></p>\
         <div class=\"cb-static\">{tables}<p class=\"cb-needs\">With JavaScript and WebAssembly, this is a calculator.</p></div>\
         <script type=\"application/json\">{{\"clusters\":\"{data}\"}}</script></div>",
        name = calculator.name,
        bundle = calculators::bundle_of(calculator),
        presets = escape(&presets.to_string()),
        title = escape(calculator.title),
        subject = escape(subject(calculator, clusters)),
        tables = tables::stand_in(calculator, clusters).as_ref().map(tables::html).unwrap_or_default(),
        data = BASE64_STANDARD.encode(data),
    )
}

/// What a calculator is about.
pub fn subject<'a>(calculator: &Calculator, clusters: &'a [Cluster]) -> &'a str {
    if calculator.all_clusters { "All clusters" } else { &clusters[0].name }
}
