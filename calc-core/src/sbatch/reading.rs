//! From a script and a command line to a request.

use super::getopt::{self, Operands};
use super::{Program, Submitted, Word, apply, characters, foreign, script, steps};

/// Reads a job script, then the options on the command line, which win.
pub fn parse(script: Option<&str>, args: &[impl AsRef<str>]) -> Submitted {
    let mut start = 0;
    let word = |arg: &str| {
        let span = start..start + arg.len();
        start = span.end + 1;
        Word::on_command_line(arg, span)
    };
    parse_both(script, &args.iter().map(AsRef::as_ref).map(word).collect::<Vec<_>>())
}

fn parse_both(script: Option<&str>, args: &[Word]) -> Submitted {
    let mut submitted = Submitted::default();
    if let Some(script) = script {
        let words = script::directives(script, &mut submitted.faults);
        getopt::read(Program::Sbatch, &words, Operands::Stray, &mut submitted);
        if submitted.given("ignore-pbs").is_none() && !args.iter().any(|word| word.text == "--ignore-pbs") {
            foreign::read(script, &mut submitted);
        }
    }
    getopt::read(Program::Sbatch, args, Operands::Stray, &mut submitted);
    apply::options(&mut submitted);
    if let Some(script) = script {
        characters::explain(script, &mut submitted.faults);
        submitted.steps = steps::find(script);
    }
    submitted
}
