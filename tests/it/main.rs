//! Tests of the `clusterbook` binary, a module for each feature.
#![allow(clippy::unwrap_used)]

mod cluster_file;
mod fit;
mod init;
mod job;
mod limits;
mod links;
mod navigation;
mod output;
mod pages;
mod serve;
mod settings;
mod support;
