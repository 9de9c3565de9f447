//! A calculator's HTML before its wasm runs: its title, its data, its first answer, and tables for a browser
//! that cannot run it.

use base64::prelude::*;
use clusterbook_core::System;
use clusterbook_markdown::escape;
use clusterbook_wasm::{Calculator, Inputs, calculators};

use super::{first_answer, tables};

/// `clusters` is not empty, and `id` is unique in the page.
pub fn html(calculator: &Calculator, clusters: &[System], id: &str, presets: &Inputs) -> String {
    let modules = clusters[0].modules.as_ref().filter(|_| calculators::reads_modules(calculator));
    let data = match modules {
        Some(modules) => postcard::to_allocvec(&(clusters, modules.for_checking())),
        None => postcard::to_allocvec(clusters),
    };
    let data = data.expect("the model has only types that postcard can write");
    let first = first_answer::json(calculator, clusters, id, presets);
    let data = serde_json::json!({ "clusters": BASE64_STANDARD.encode(data), "first": first });
    format!(
        "<div class=\"cb-calc not-prose\" id=\"{id}\" role=\"group\" aria-labelledby=\"{id}-title\" \
         data-calculator=\"{name}\" data-bundle=\"{bundle}\" data-presets=\"{presets}\">\
         <p class=\"cb-title\" id=\"{id}-title\"><strong>{title}</strong> <span>{subject}</span></p>\
         <div class=\"cb-live\" tabindex=\"-1\"></div><p class=\"cb-status\" role=\"status\"></p>\
         <div class=\"cb-static\">{tables}<p class=\"cb-needs\">With JavaScript and WebAssembly, this is a calculator.</p></div>\
         <script type=\"application/json\">{data}</script></div>",
        name = calculator.name,
        bundle = calculators::bundle_of(calculator),
        presets = escape(&presets.to_string()),
        title = escape(calculator.title),
        subject = escape(subject(calculator, clusters)),
        tables = tables::stand_in(calculator, clusters).as_ref().map(tables::html).unwrap_or_default(),
        data = data.to_string().replace('<', "\\u003c"),
    )
}

/// What a calculator is about.
pub fn subject<'a>(calculator: &Calculator, clusters: &'a [System]) -> &'a str {
    if calculator.all_clusters { "All clusters" } else { &clusters[0].name }
}
