//! `clusterbook check`

use std::path::Path;

use jiff::civil::Date;

use super::Outcome;
use super::findings::{Findings, Output, Policy};
use super::site_arguments::Site;
use crate::diagnostic::Diagnostic;
use crate::site::{Build, Builder};

/// Check the pages, their links and examples, and the cluster data, and write nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  clusterbook check --deny warnings")]
pub struct Args {
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    strictness: Strictness,
}

#[derive(clap::Args)]
pub struct Strictness {
    #[command(flatten)]
    policy: Policy,
    /// Judge the age of the data as on this day, such as 2027-01-31
    #[arg(long, value_name = "DATE")]
    today: Option<Date>,
}

impl Strictness {
    pub fn builder(&self, site: &Site) -> Result<Builder, Diagnostic> {
        let mut builder = site.builder()?;
        builder.today = self.today;
        Ok(builder)
    }

    pub fn findings<'a>(&'a self, build: &'a Build, site: &Path) -> Result<Findings<'a>, Diagnostic> {
        let path_of = |name: &str| {
            let path = Path::new(name).strip_prefix(site.strip_prefix(".").unwrap_or(site)).unwrap_or(Path::new(name));
            path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
        };
        self.policy.apply(build.diagnostics.clone(), &build.coverage, &path_of)
    }
}

pub fn run(args: Args) -> Outcome {
    let mut builder = args.strictness.builder(&args.site)?;
    let build = builder.build();
    args.strictness.findings(&build, builder.dir())?.print(&args.output, (build.page_count, "page"), builder.dir())
}
