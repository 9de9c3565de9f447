//! Options and job scripts: read as sbatch reads them, reviewed, and written.

mod apply;
mod assess;
mod characters;
mod directive;
mod finding;
mod foreign;
mod getopt;
mod gres;
mod meaning;
mod placeholder;
mod reading;
mod review;
mod script;
mod stray;
mod table;
mod values;
pub mod write;

pub use assess::{assess, explain};
pub use finding::{Edit, Finding, Origin, Place, Severity};
pub use getopt::{Given, Word};
pub use reading::{Reading, read, read_command};
pub use review::{Corrected, Line, Review, review};
pub use table::Program;
