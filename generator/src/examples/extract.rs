//! Splits a code block into examples, and says how much of a job each one shows.

use std::ops::Range;

use clusterbook_core::sbatch::{self, Program, Reading, Word};
use clusterbook_markdown::CodeBlock;

use super::placeholders;
use super::shell::{self, Call};

/// In any other language, only a whole job script is an example.
const SHELLS: &str = "bash sh shell zsh ksh csh tcsh slurm sbatch batch shell-script shellscript console terminal \
    commandline shell-session shellsession sh-session bash-session text txt plain plaintext none nohighlight";

/// Options that srun is given only to make a job of its own.
const QUEUE_OPTIONS: [&str; 5] = ["partition", "qos", "account", "cluster", "clusters"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All that Slurm would be given.
    Job,
    /// An srun that names a queue: a job, or a step that repeats some of its job's options.
    Run,
    /// The options of an sbatch command, whose script may give more.
    Arguments,
    /// Some options of a job.
    Fragment,
    /// An srun that may be a job or a step of one.
    JobOrStep,
    /// An srun inside a job that has so many nodes at most, if that is known.
    Step(Option<u32>),
}

pub struct Example {
    pub extent: Extent,
    pub reading: Reading,
    /// Where in the block's text the reading's places count from.
    pub start: usize,
    /// The part of the block to point at when no option is at fault.
    pub headline: Range<usize>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    /// With its line feed.
    text: &'a str,
}

impl Line<'_> {
    fn end(self) -> usize {
        self.start + self.text.len()
    }

    fn is_interpreter(self) -> bool {
        let path = self.text.trim_start().strip_prefix("#!");
        path.is_some_and(|path| path.trim_start().starts_with('/'))
    }

    /// Also true of a directive that is misspelt in a way that Slurm ignores.
    fn is_directive(self) -> bool {
        let rest = self.text.trim_start().strip_prefix('#');
        rest.is_some_and(|rest| rest.trim_start().starts_with("SBATCH") || rest.starts_with("sbatch -"))
    }

    /// `...`, `[more options]`, `<your commands>` or `#SBATCH option value`.
    fn is_elision(self) -> bool {
        let text = self.text.trim().trim_start_matches("#SBATCH").trim_start_matches(['#', ' ']);
        let is_bracketed = text.starts_with(['[', '<']) && text.ends_with([']', '>']) && !text.starts_with("[ ");
        let is_syntax = self.text.trim_start().starts_with("#SBATCH ") && placeholders::stands_for_a_directive(text);
        is_bracketed || is_syntax || text.trim_start_matches('(').starts_with("...") || text.starts_with(['…', '⋮'])
    }

    fn is_command(self) -> bool {
        !self.text.trim().is_empty() && !self.text.trim_start().starts_with('#') && !self.is_elision()
    }
}

pub fn examples(block: &CodeBlock) -> Vec<Example> {
    let text = block.text.as_str();
    if text.is_empty() {
        return Vec::new();
    }
    let mut next = 0;
    let line = |text| {
        let line = Line { start: next, text };
        next = line.end();
        line
    };
    let lines: Vec<Line> = text.split_inclusive('\n').map(line).collect();
    if !block.language.is_empty() && SHELLS.split(' ').all(|shell| shell != block.language) {
        let is_script = lines[0].is_interpreter() && lines.iter().any(|line| line.is_directive());
        return if is_script { vec![script(&lines)] } else { Vec::new() };
    }
    let mut examples = Vec::new();
    let mut in_allocation = false;
    for part in parts(&lines) {
        let mut job = None;
        if part.iter().any(|line| line.is_directive()) {
            let example = script(part);
            let request = &example.reading.request;
            let is_one_job =
                example.extent == Extent::Job && !request.unmodelled.iter().any(|what| what.contains("heterogeneous"));
            job = Some(Extent::Step(request.nodes.filter(|_| is_one_job).map(|nodes| nodes.max)));
            examples.push(example);
        }
        for call in shell::calls(text, part[0].start..part[part.len() - 1].end()) {
            let within = job.or(in_allocation.then_some(Extent::Step(None)));
            in_allocation |= call.program == Program::Salloc || call.arguments.iter().any(|word| word.text == "--pty");
            examples.extend(command(&call, within));
        }
    }
    examples
}

/// Cuts a block wherever a script begins or ends: a session may show several, with commands between.
fn parts<'a>(lines: &'a [Line<'a>]) -> Vec<&'a [Line<'a>]> {
    let mut parts = Vec::new();
    let (mut start, mut terminator) = (0, None);
    for (index, line) in lines.iter().enumerate().skip(1) {
        let opener =
            (line.is_interpreter() || line.is_directive()).then(|| here_document(lines[index - 1].text)).flatten();
        let after_prompt = line.is_directive() && shell::prompt_length(lines[index - 1].text) > 0;
        let in_script = lines[start].is_interpreter() || lines[start].is_directive();
        let ends_script = terminator == Some(line.text.trim()) || in_script && shell::prompt_length(line.text) > 0;
        if line.is_interpreter() || opener.is_some() || after_prompt || ends_script {
            parts.push(&lines[start..index]);
            (start, terminator) = (index, opener);
        }
    }
    parts.push(&lines[start..]);
    parts
}

fn here_document(line: &str) -> Option<&str> {
    let (before, after) = line.split_once("<<").filter(|(_, after)| !after.contains(">>") || after.contains(" >>"))?;
    let word = Some(after).filter(|_| !before.contains('#'))?.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    word.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().filter(|word| !word.is_empty())
}

fn script(lines: &[Line]) -> Example {
    let indent = |line: &Line| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    let heading = lines.iter().filter(|line| line.is_interpreter() || line.is_directive());
    let margin = heading.map(indent).min().unwrap_or(0);
    // Every byte keeps its place, so that the reader's findings point into the block.
    let mut text = String::new();
    for line in lines {
        if line.is_elision() {
            text.extend([" ".repeat(line.text.len() - 1).as_str(), "\n"]);
        } else {
            let cut = margin.min(indent(line));
            // In `--nodes=#` the sign stands for a number, and starts no comment.
            text.extend(["\n".repeat(cut), line.text[cut..].replace("=#", "=$").replace(":#", ":$")]);
        }
    }
    let mut reading = sbatch::read(Some(&text), &[] as &[&str]);
    reading.findings.retain(|finding| !matches!(finding.reason.code, "no-interpreter" | "empty-script"));
    // Right under the directives, an elision may stand for more of them; after a blank line, for the commands.
    let is_cut = lines.iter().take_while(|line| !line.is_command()).enumerate().any(|(index, line)| {
        let follows_heading = index > 0 && (lines[index - 1].is_directive() || lines[index - 1].is_interpreter());
        line.is_elision()
            && (follows_heading || line.is_directive() || lines[index..].iter().any(|line| line.is_directive()))
    });
    let is_whole = lines[0].is_interpreter() && !is_cut;
    if !lines[0].is_interpreter() {
        // What comes before the first directive of a fragment need not be in the same file.
        let first = lines.iter().position(|line| line.is_directive()).unwrap_or(0);
        if first > 0 {
            return script(&lines[first..]);
        }
    }
    Example {
        extent: if is_whole { Extent::Job } else { Extent::Fragment },
        reading,
        start: lines[0].start,
        headline: lines[0].start + indent(&lines[0])..lines[0].end() - 1,
    }
}

fn command(call: &Call, within: Option<Extent>) -> Option<Example> {
    let words: Vec<Word> =
        call.arguments.iter().map(|token| Word::on_command_line(&token.text, token.span.clone())).collect();
    let reading = sbatch::read_command(call.program, &words);
    let gives = |names: &[&str]| reading.options.iter().any(|given| names.contains(&given.name));
    if reading.options.is_empty() && reading.findings.is_empty() || gives(&["help", "usage", "version"]) {
        return None;
    }
    let end = reading.options.last().map_or(0, |given| given.place.span.end);
    let operand = call.arguments.iter().find(|token| token.span.start >= end).map(|token| token.text.as_str());
    let may_have_more = operand.is_some_and(|operand| {
        operand.starts_with(['[', '…'])
            || operand.starts_with("...")
            || operand.to_ascii_lowercase().contains("opt") && operand.starts_with(['$', '<'])
    });
    let makes_job = gives(&QUEUE_OPTIONS) || gives(&["pty"]) && reading.options.len() > 1;
    let extent = match (call.program, within) {
        (Program::Srun, _) if gives(&["jobid", "overlap"]) => Extent::Step(None),
        (Program::Srun, Some(Extent::Step(None))) if gives(&QUEUE_OPTIONS) && gives(&["pty"]) && !may_have_more => {
            Extent::Job
        }
        (Program::Srun, Some(step)) => step,
        _ if may_have_more => Extent::Fragment,
        (Program::Sbatch, _) if !gives(&["wrap"]) => Extent::Arguments,
        (Program::Srun, _) if !makes_job => Extent::JobOrStep,
        (Program::Srun, _) if !gives(&["pty"]) => Extent::Run,
        _ => Extent::Job,
    };
    Some(Example { extent, reading, start: 0, headline: call.name.clone() })
}
