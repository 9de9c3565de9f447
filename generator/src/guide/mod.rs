//! What a guide says from its cluster's data: facts, tables, diagrams, commands, worked examples and whole pages.

mod diagram;
mod export;
mod functions;
mod markup;
mod probe;
mod table;
pub mod tables;
mod words;

pub use export::Format;
pub use functions::{fault, only, pick, register};
pub use markup::fence;
pub use table::Table;

/// The guide that a cluster file gives by itself: each page's name and text.
pub const BUILTIN_PAGES: [(&str, &str); 9] = [
    ("index.md", include_str!("pages/index.md")),
    ("first-job.md", include_str!("pages/first-job.md")),
    ("queues.md", include_str!("pages/queues.md")),
    ("script.md", include_str!("pages/script.md")),
    ("efficiency.md", include_str!("pages/efficiency.md")),
    ("software.md", include_str!("pages/software.md")),
    ("storage.md", include_str!("pages/storage.md")),
    ("cost.md", include_str!("pages/cost.md")),
    ("pending.md", include_str!("pages/pending.md")),
];
