//! Tests of the `clusterbook` binary, a module for each feature.
#![allow(clippy::unwrap_used)]

mod support;
