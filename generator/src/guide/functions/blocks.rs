//! Tables and diagrams.

use clusterbook_core::System;
use tera::{Kwargs, TeraResult};

use super::{fault, only, pick};
use crate::guide::Table;
use crate::guide::diagram::DIAGRAMS;
use crate::guide::tables::{self, Kind};
use crate::site::{Output, Scope};

pub fn table(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    let (cluster, table) = asked_table(args, page)?;
    if table.is_empty() {
        let message =
            format!("the data of {} has nothing for the table `{}`", cluster.id, args.must_get::<&str>("name")?);
        return Err(fault(message, "on a shared page, ask first: {% if has_table(name=\"…\") %}"));
    }
    Ok(Output::Markdown(table.page_markdown()))
}

pub fn has_table(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    Ok(Output::Value((!asked_table(args, page)?.1.is_empty()).into()))
}

fn asked_table<'a>(args: &Kwargs, page: &'a Scope) -> TeraResult<(&'a System, Table)> {
    only(args, &["name", "kind"])?;
    let cluster = page.cluster(args)?;
    let table = match (args.must_get::<&str>("name")?, args.get::<&str>("kind")?) {
        ("limits", Some(kind)) => tables::limits_of_kind(cluster, Some(pick("kind of limit", kind, &Kind::NAMED)?)),
        (_, Some(_)) => return Err(fault("only the table `limits` has kinds", "remove `kind`")),
        (name, None) => tables::named(cluster, name)
            .ok_or_else(|| fault(format!("there is no table `{name}`"), tables::hint(name)))?,
    };
    Ok((cluster, table))
}

pub fn diagram(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    only(args, &["name"])?;
    let (cluster, name) = (page.cluster(args)?, args.must_get::<&str>("name")?);
    let diagram = pick("diagram", name, &DIAGRAMS)?(cluster);
    if diagram.is_empty() {
        let message = format!("the data of {} has nothing for the diagram `{name}`", cluster.id);
        return Err(fault(message, format!("on a shared page, ask first: {{% if cluster.{name} %}}")));
    }
    Ok(Output::Html(diagram.html()))
}

pub fn comparison(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    only(args, &[])?;
    let clusters = page.clusters();
    if clusters.is_empty() {
        return Ok(Output::Text(String::new()));
    }
    let mut table = tables::comparison(clusters.iter().map(AsRef::as_ref));
    for (row, cluster) in table.rows.iter_mut().zip(clusters) {
        row[0].link = page.link(&cluster.id, "index");
    }
    Ok(Output::Markdown(table.page_markdown()))
}
