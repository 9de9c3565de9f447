//! Options and job scripts: read as sbatch reads them, reviewed, and written.

pub mod write;
