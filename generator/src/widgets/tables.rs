//! The guide's tables, as pages of their own and as what a calculator shows until its wasm runs.

use clusterbook_core::System;
use clusterbook_markdown::escape;
use clusterbook_wasm::Calculator;

use crate::guide::{Table, tables};

/// A cluster's tables, each with the name of its page: `qos-table`, as `qos` is a calculator.
pub fn tables_of(cluster: &System) -> impl Iterator<Item = (String, Table)> {
    let named = |name| Some((format!("{name}-table"), tables::named(cluster, name)?));
    tables::names().into_iter().filter_map(named).filter(|(_, table)| !table.is_empty())
}

/// The first of a calculator's tables that the data has rows for.
pub fn stand_in(calculator: &Calculator, clusters: &[System]) -> Option<Table> {
    if calculator.all_clusters {
        return Some(tables::comparison(clusters));
    }
    calculator.tables.iter().filter_map(|name| tables::named(&clusters[0], name)).find(|table| !table.is_empty())
}

/// No script of the theme runs here, so the frame that scrolls is made focusable at once.
pub fn html(table: &Table) -> String {
    let label = escape(&table.caption);
    format!("<div class=\"cb-scroll\" tabindex=\"0\" role=\"group\" aria-label=\"{label}\">{}</div>", table.html())
}
