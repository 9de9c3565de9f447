//! From a script and a command line to a request.

use super::getopt::{self, Operands};
use super::{Finding, Given, Origin, Place, Program, Severity, Word, apply, characters, foreign, script};
use crate::job::{Reason, Request};

/// Options that ask for the same thing, under the name by which a reason calls them all.
const FAMILIES: [&[&str]; 5] = [
    &["mem", "mem-per-cpu", "mem-per-gpu"],
    &["gres", "gpus", "gpus-per-node", "gpus-per-task"],
    &["cpus-per-task", "ntasks", "ntasks-per-node", "cpus-per-gpu", "mincpus", "exclusive", "nodes"],
    &["nodes", "ntasks"],
    &["cluster", "clusters"],
];

/// What sbatch makes of a script and its arguments.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    /// Every option that could be read, even if another is refused.
    pub request: Request,
    /// In the order in which they take effect: the last of a name wins.
    pub options: Vec<Given>,
    pub findings: Vec<Finding>,
}

/// Reads a job script, then the options on the command line, which win.
pub fn read(script: Option<&str>, args: &[impl AsRef<str>]) -> Reading {
    let mut start = 0;
    let word = |arg: &str| {
        let span = start..start + arg.len();
        start = span.end + 1;
        Word::on_command_line(arg, span)
    };
    read_both(script, &args.iter().map(AsRef::as_ref).map(word).collect::<Vec<_>>())
}

/// Reads the words after the program's name, up to the script or command that it is to run.
pub fn read_command(program: Program, words: &[Word]) -> Reading {
    let mut reading = Reading::default();
    getopt::read(program, words, Operands::End, &mut reading);
    apply::options(&mut reading);
    reading
}

fn read_both(script: Option<&str>, args: &[Word]) -> Reading {
    let mut reading = Reading::default();
    if let Some(script) = script {
        let words = script::directives(script, &mut reading.findings);
        getopt::read(Program::Sbatch, &words, Operands::Stray, &mut reading);
        if reading.given("ignore-pbs").is_none() && !args.iter().any(|word| word.text == "--ignore-pbs") {
            foreign::read(script, &mut reading);
        }
    }
    getopt::read(Program::Sbatch, args, Operands::Stray, &mut reading);
    apply::options(&mut reading);
    if let Some(script) = script {
        characters::explain(script, &mut reading.findings);
    }
    reading
}

impl Reading {
    /// True if sbatch would stop before it asked the cluster.
    pub fn is_refused(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }

    pub fn errors(&self) -> Vec<Reason> {
        self.reasons(Severity::Error)
    }

    pub fn warnings(&self) -> Vec<Reason> {
        self.reasons(Severity::Warning)
    }

    fn reasons(&self, severity: Severity) -> Vec<Reason> {
        self.findings.iter().filter(|finding| finding.severity == severity).map(Finding::with_fix).collect()
    }

    /// The option of this long name that takes effect.
    pub fn given(&self, name: &str) -> Option<&Given> {
        self.options.iter().rfind(|given| given.name == name)
    }

    /// The option that a reason is about, if the job gives it.
    pub fn cause_of(&self, reason: &Reason) -> Option<&Given> {
        let name = reason.option?;
        let family = FAMILIES.iter().find(|family| family[0] == name);
        self.given(name).or_else(|| family?.iter().find_map(|name| self.given(name)))
    }

    pub fn place_of(&self, reason: &Reason) -> Option<Place> {
        self.cause_of(reason).map(|given| given.place.clone())
    }
}

impl Word {
    pub fn on_command_line(text: &str, span: std::ops::Range<usize>) -> Self {
        Self { text: text.into(), place: Place { origin: Origin::CommandLine, span }, line: 0 }
    }
}
