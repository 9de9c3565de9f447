//! `clusterbook schema`

use std::process::ExitCode;

use super::Outcome;

/// Print the JSON Schema of cluster.toml, with which editors complete and check the file
#[derive(clap::Args)]
#[command(after_help = "Example:
  clusterbook schema > cluster.schema.json

Then make this the first line of content/NAME/cluster.toml:
  #:schema ../../cluster.schema.json")]
pub struct Args {
    /// Print the schema of modules.toml instead
    #[arg(long)]
    modules: bool,
}

pub fn run(args: Args) -> Outcome {
    super::print(if args.modules { crate::cluster::modules::schema() } else { crate::cluster::schema() });
    Ok(ExitCode::SUCCESS)
}
