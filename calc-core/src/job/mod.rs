//! What Slurm does with one job on an idle cluster.

mod advice;
mod answer;
mod caps;
mod charges;
mod constraint;
mod demand;
mod findings;
mod gpu_options;
mod judge;
mod misfit;
mod node;
mod node_share;
mod partition_list;
mod partition_size;
mod placement;
mod queue;
mod reason;
mod request;
mod rules;
mod sizing;
mod submission;
mod time;

pub use answer::*;
pub(crate) use judge::Judge;
pub use judge::{judge, judge_used};
pub use reason::*;
pub use request::*;
pub use submission::complete;
pub(crate) use submission::complete_in_place;
