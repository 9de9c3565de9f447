//! The clusterbook generator: loads a site, renders it, checks it and serves it.
//!
//! The command line is the supported interface. The engine is the `clusterbook-core` crate.

mod cli;
mod cluster;
mod diagnostic;
mod examples;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod guide;
mod import;
mod mkdocs;
mod serve;
mod site;
mod toml_file;
mod widgets;
mod yaml;

pub use cli::run;
