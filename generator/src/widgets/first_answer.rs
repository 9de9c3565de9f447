//! A calculator's first screen, worked out by the build so that a reader need not wait for the wasm.

use clusterbook_core::System;
use clusterbook_core::units::Date;
use clusterbook_wasm::{Calculator, Context, Html, Inputs, Screen};

/// A page is read on any day, so what the build puts in it must be the same on days that have nothing in common.
const DAYS: [&str; 2] = ["2025-01-01", "2028-08-20"];

pub fn on_two_days(calculator: &Calculator, clusters: &[System], id: &str, inputs: &Inputs) -> [Screen; 2] {
    on_days(DAYS.map(|day| day.parse().expect("a date")), calculator, clusters, id, inputs)
}

pub fn on_days<const N: usize>(
    days: [Date; N],
    calculator: &Calculator,
    clusters: &[System],
    id: &str,
    inputs: &Inputs,
) -> [Screen; N] {
    let plain: Vec<_> = clusters.iter().map(|system| system.cluster.clone()).collect();
    days.map(|day| calculator.render_on(clusters, &Context { id, ..Context::new(&plain, day) }, inputs))
}

/// What `prepare.js` draws. `None` if it depends on the date, or on the site's address.
pub fn json(calculator: &Calculator, clusters: &[System], id: &str, presets: &Inputs) -> Option<serde_json::Value> {
    if calculator.all_clusters {
        return None;
    }
    let [screen, later] =
        on_two_days(calculator, clusters, id, presets).map(|screen| Screen { footer: Html::default(), ..screen });
    let html = screen.html();
    (html == later.html() && screen.values == later.values)
        .then(|| serde_json::json!({ "html": html.as_str(), "values": screen.values.pairs() }))
}
