//! `clusterbook check`

use std::path::{Path, PathBuf};

use jiff::civil::Date;

use super::Outcome;
use crate::site::{Build, Builder};

/// Check the pages, their links and examples, and the cluster data, and write nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  clusterbook check --deny warnings")]
pub struct Args {
    /// The folder with clusterbook.toml or mkdocs.yml
    #[arg(default_value = ".")]
    site: PathBuf,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    strictness: Strictness,
}

#[derive(clap::Args)]
pub struct Strictness {
    /// Fail on warnings too
    #[arg(long, value_name = "WHAT", value_parser = ["warnings"])]
    deny: Option<String>,
    /// Judge the age of the data as on this day, such as 2027-01-31
    #[arg(long, value_name = "DATE")]
    today: Option<Date>,
}

impl Strictness {
    pub fn builder(&self, site: &Path) -> Builder {
        let mut builder = Builder::new(site);
        builder.today = self.today;
        builder
    }

    pub fn passes(&self, build: &Build) -> bool {
        if self.deny.is_some() { build.diagnostics.is_empty() } else { build.error_count() == 0 }
    }
}

pub fn run(args: Args) -> Outcome {
    let build = args.strictness.builder(&args.site).build();
    let passes = args.strictness.passes(&build);
    if args.json {
        super::print_json(&serde_json::json!({
            "ok": passes,
            "pages": build.page_count,
            "errors": build.error_count(),
            "warnings": build.diagnostics.len() - build.error_count(),
            "diagnostics": build.diagnostics,
        }))?;
    } else {
        super::report(&build.diagnostics);
        super::print(format!("Checked {}: {}.", count(build.page_count, "page"), tally(&build)));
    }
    Ok(super::status(passes))
}

/// `2 errors, 1 warning`
pub fn tally(build: &Build) -> String {
    let errors = build.error_count();
    format!("{}, {}", count(errors, "error"), count(build.diagnostics.len() - errors, "warning"))
}

pub fn count(number: usize, noun: &str) -> String {
    clusterbook_core::text::counted(number as u64, noun)
}
