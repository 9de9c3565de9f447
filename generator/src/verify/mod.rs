//! Puts jobs to a centre's own Slurm with `sbatch --test-only`, and compares its answers with the cluster file's.
//!
//! Asking and judging are apart: a [`Run`] holds only what was asked and what sbatch printed, so it can be judged on
//! another machine, or against a corrected file.

mod compare;
mod edges;
mod interview;
mod job;
mod keys;
mod questions;
mod reply;
mod report;
mod run;
mod sbatch;
mod variants;

pub use interview::interview;
pub use job::{Job, Judge};
pub use questions::questions;
pub use report::Report;
pub use run::Run;
pub use sbatch::Sbatch;
