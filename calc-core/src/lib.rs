//! The clusterbook engine: what Slurm will do with a job, and what it will cost.
//!
//! It has no I/O and names no cluster. Answers are data with reasons, which front ends only format.

pub mod calendar;
pub mod cost;
pub mod efficiency;
pub mod embed;
pub mod fit;
pub mod job;
pub mod model;
pub mod modules;
pub mod pending;
pub mod plan;
pub mod report;
pub mod sacct;
pub mod sbatch;
pub mod storage;
pub mod text;
pub mod units;

pub use model::{Cluster, System};
