//! From a call of sbatch, srun or salloc to a request.

use super::getopt::{self, Operands};
use super::{Program, Submitted, Word, apply};

/// Reads the words after the program's name, up to the script or command that it is to run.
pub fn parse_command(program: Program, words: &[Word]) -> Submitted {
    let mut submitted = Submitted { program: Some(program), ..Submitted::default() };
    getopt::read(program, words, Operands::End, &mut submitted);
    apply::options(&mut submitted);
    submitted
}
