//! Tests of the `clusterbook` binary, a module for each feature.
#![allow(clippy::unwrap_used)]

mod agreement;
mod calculators;
mod cluster_file;
mod embed;
mod examples;
mod fit;
mod guide;
mod import;
mod init;
mod job;
mod limits;
mod links;
mod mkdocs;
mod navigation;
mod output;
mod pages;
mod parity;
mod planning;
mod properties;
mod recordings;
mod released;
mod serve;
mod settings;
mod storage;
mod support;
mod tooling;
