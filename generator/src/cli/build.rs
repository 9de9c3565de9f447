//! `clusterbook build`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use super::check::{Strictness, count};
use super::{Failure, Outcome};
use crate::site::{self, BaseUrl};

/// Build the site into a folder that any web server can host
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  clusterbook build --out ~/public_html/docs --base-url https://example.edu/~hpc/docs/"
)]
pub struct Args {
    /// The folder with clusterbook.toml or mkdocs.yml
    #[arg(default_value = ".")]
    site: PathBuf,
    /// Where to write the site [default: SITE/public]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Where the site will be hosted, for the 404 page, the sitemap and canonical links
    #[arg(long, value_name = "URL")]
    base_url: Option<BaseUrl>,
    /// Write only embed/v1/, the calculators and tables for a wiki; no Markdown is needed
    #[arg(long)]
    widgets_only: bool,
    #[command(flatten)]
    strictness: Strictness,
}

pub fn run(args: Args) -> Outcome {
    let started = Instant::now();
    let out = args.out.unwrap_or_else(|| args.site.join("public"));
    let mut builder = args.strictness.builder(&args.site);
    builder.base_url = args.base_url;
    let build = if args.widgets_only { builder.build_widgets() } else { builder.build() };
    if let Some(settings) = builder.settings() {
        site::check_output_folder(&out, &args.site, settings).map_err(|refusal| Failure::Usage(refusal.into()))?;
    }
    super::report(&build.diagnostics);
    if !args.strictness.passes(&build) {
        super::note(format!("Nothing was written: {}.", super::check::tally(&build)));
        return Ok(ExitCode::FAILURE);
    }
    site::write(&build.files, &out)?;
    let (pages, out) = (count(build.page_count, "page"), out.strip_prefix(".").unwrap_or(&out).display());
    super::print(format!("Built {pages} into {out} in {} ms.", started.elapsed().as_millis()));
    // Freeing every page one by one takes longer than letting the process end.
    std::mem::forget((builder, build));
    Ok(ExitCode::SUCCESS)
}
