//! The clusters of a site side by side.

use clusterbook_core::System;
use clusterbook_core::text::listed;

use super::{grouped_by, limit_cell};
use crate::guide::table::{Builder, Cell, Table};
use crate::guide::{probe, words};

pub fn comparison<'a>(clusters: impl IntoIterator<Item = &'a System>) -> Table {
    let clusters: Vec<&System> = clusters.into_iter().collect();
    Builder::new("The clusters side by side".to_owned(), &clusters)
        .text("Cluster", |cluster| Cell::plain(&cluster.name))
        .number("Partitions", |cluster| {
            Cell::plain(cluster.partitions.values().filter(|partition| partition.takes_jobs()).count())
        })
        .text("GPUs", |cluster| gpus(cluster))
        .number("Longest job", |cluster| limit_cell(probe::longest_time(cluster)))
        .text("Required options", |cluster| {
            let options = cluster.scheduler.required.iter().map(|option| format!("--{}", option.option()));
            match options.collect::<Vec<_>>() {
                options if options.is_empty() => Cell::muted("none published"),
                options => Cell::code(options.join(", ")),
            }
        })
        .text("Charges in", |cluster| {
            let paid = cluster.tariffs.values().filter(|tariff| !tariff.is_free());
            let currencies = grouped_by(paid.map(|tariff| (tariff.currency.as_str(), ())));
            match currencies.iter().map(|(currency, _)| *currency).collect::<Vec<_>>() {
                _ if cluster.tariffs.is_empty() => Cell::not_published(),
                currencies if currencies.is_empty() => Cell::plain("free"),
                currencies => Cell::plain(listed(&currencies, "and")),
            }
        })
        .finish()
}

fn gpus(cluster: &System) -> Cell {
    let types: Vec<&str> = cluster.gpu_types().into_iter().map(|kind| words::gpu_label(cluster, kind)).collect();
    if !types.is_empty() {
        return Cell::plain(types.join(", "));
    }
    if cluster.may_have_gpus() {
        return Cell::muted("types not published");
    }
    let assumed = |name| words::assumption(cluster, &format!("partitions.{name}.gpus"));
    Cell::muted("none").assuming(cluster.partitions.names().into_iter().find_map(assumed))
}
