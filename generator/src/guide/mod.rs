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
pub use functions::register;
pub use table::Table;

/// The guide that a cluster file gives by itself: each page's name and text.
pub const BUILTIN_PAGES: [(&str, &str); 7] = [
    ("index.md", include_str!("pages/index.md")),
    ("first-job.md", include_str!("pages/first-job.md")),
    ("queues.md", include_str!("pages/queues.md")),
    ("script.md", include_str!("pages/script.md")),
    ("storage.md", include_str!("pages/storage.md")),
    ("cost.md", include_str!("pages/cost.md")),
    ("pending.md", include_str!("pages/pending.md")),
];
