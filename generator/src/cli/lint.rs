//! `clusterbook lint`

use std::path::{Path, PathBuf};

use super::findings::{Output, Policy};
use super::{Failure, Outcome};
use crate::examples::{Context, PathPattern};
use crate::lint::{self, Tree};
use crate::site;

/// Check the Slurm examples in Markdown, reStructuredText, wiki text, HTML and job scripts, and build nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  clusterbook lint docs --site clusters --baseline clusterbook-baseline.json")]
pub struct Args {
    /// The files and folders to read
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder with the cluster files and clusterbook.toml [default: the current one, if it has any]
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    /// Leave out the files and folders that match, such as `archive` or `news/*.md`
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<PathPattern>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    policy: Policy,
}

pub fn run(args: Args) -> Outcome {
    let dir = args.site.as_deref().unwrap_or(Path::new("."));
    let (checks, clusters) =
        if args.site.is_some() || site::has_own_files(dir) { site::load_checks(dir)? } else { Default::default() };
    let tree = Tree::new(&args.paths, dir, args.exclude).map_err(|missing| Failure::Usage(missing.into()))?;
    let context = Context { checks: &checks, clusters: &clusters, is_strict: true, trusts_round_minutes: true };
    let linted = lint::run(&context, &tree);
    let findings = args.policy.apply(linted.diagnostics, &linted.coverage, &|name| tree.path_of(name))?;
    if clusters.is_empty() {
        super::note("No cluster file was found, so only options and values are checked. Name its folder with --site.");
    }
    findings.print(&args.output, (linted.file_count, "file"), dir)
}
