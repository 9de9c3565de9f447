//! `clusterbook table`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;

use super::Outcome;
use crate::diagnostic::Diagnostic;
use crate::guide::{Format, tables};
use crate::site;

/// Print a table of a cluster's limits, rates or storage, to paste into a wiki
#[derive(clap::Args)]
#[command(after_help = "Example:\n  clusterbook table nexus qos --format mediawiki")]
pub struct Args {
    /// The cluster's id
    cluster: String,
    /// Which table
    #[arg(value_parser = PossibleValuesParser::new(tables::names()))]
    table: String,
    /// The markup to write
    #[arg(long, alias = "for", value_enum, default_value = "markdown")]
    format: Format,
    /// The folder with clusterbook.toml or mkdocs.yml
    #[arg(long, default_value = ".", value_name = "DIR")]
    site: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    let cluster = site::load_cluster(&args.site, &args.cluster)?;
    let filled = |name: &str| tables::named(&cluster, name).filter(|table| !table.is_empty());
    let table = filled(&args.table).ok_or_else(|| {
        let others: Vec<&str> = tables::names().into_iter().filter(|name| filled(name).is_some()).collect();
        Diagnostic::error(
            "empty-table",
            format!("the data of {} has nothing for the table `{}`", cluster.id, args.table),
        )
        .hint(format!("it has these: {}", others.join(", ")))
    })?;
    super::print(table.export(args.format).trim_end());
    Ok(ExitCode::SUCCESS)
}
