//! The list of a cluster's software: in a page of the guide, and under `embed/v1/`.

mod functions;
mod list;
mod package;
mod publish;

pub use functions::register;
pub use publish::{PAGE_NAME, publish};
