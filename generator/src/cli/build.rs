//! `clusterbook build`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use super::check::Strictness;
use super::findings::count;
use super::site_arguments::Site;
use super::{Failure, Outcome};
use crate::settings::BaseUrl;
use crate::site::{self, Extent};

/// Build the site into a folder that any web server can host
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  clusterbook build --out ~/public_html/docs --base-url https://example.edu/~hpc/docs/"
)]
pub struct Args {
    #[command(flatten)]
    site: Site,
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
    let mut builder = args.strictness.builder(&args.site)?;
    builder.base_url = args.base_url;
    let build = if args.widgets_only { builder.build_widgets() } else { builder.build() };
    let out = args.out.unwrap_or_else(|| builder.default_output());
    if let Some(settings) = builder.settings() {
        site::check_output_folder(&out, builder.dir(), settings).map_err(|refusal| Failure::Usage(refusal.into()))?;
    }
    let findings = args.strictness.findings(&build, builder.dir())?;
    // A build of the calculators alone reads no page, and so no example.
    let ending = |summary: String| if args.widgets_only { summary } else { findings.ending(&summary) };
    super::report(&findings.diagnostics);
    if !findings.pass() {
        super::note(ending(format!("Nothing was written: {}.", findings.tally())));
        return Ok(ExitCode::FAILURE);
    }
    let extent = if args.widgets_only { Extent::Widgets } else { Extent::Whole };
    super::report(&site::write(&build.files, extent, &builder.sources(), &out)?);
    let (pages, out) = (count(build.page_count, "page"), out.strip_prefix(".").unwrap_or(&out).display());
    super::print(ending(format!("Built {pages} into {out} in {} ms.", started.elapsed().as_millis())));
    // Freeing every page one by one takes longer than letting the process end.
    std::mem::forget((builder, build));
    Ok(ExitCode::SUCCESS)
}
