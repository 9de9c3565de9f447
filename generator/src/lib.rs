//! The clusterbook generator: loads a site, renders it, checks it and serves it.
//!
//! The command line is the supported interface. The engine is the `clusterbook-core` crate.

mod cli;
mod cluster;
mod diagnostic;
mod disk;
mod examples;
mod features;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod guide;
mod import;
mod lint;
mod mkdocs;
mod opening;
mod paths;
mod serve;
mod settings;
mod site;
mod template_limits;
mod toml_file;
mod verify;
mod widgets;
mod yaml;

pub use cli::run;

/// Reads the text of a cluster file, for tests that judge more jobs than they could start the program for.
#[doc(hidden)]
pub fn read_cluster(text: &str, id: &str) -> Option<clusterbook_core::System> {
    cluster::load(&diagnostic::Source::new("cluster.toml", text), id).0
}
