//! What Slurm does with one job on an idle cluster.

mod answer;
mod reason;
mod request;

pub use answer::*;
pub use reason::*;
pub use request::*;
