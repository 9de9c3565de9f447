//! Splits a code block into examples, and says how much of a job each one shows.

use std::collections::BTreeMap;
use std::ops::Range;

use clusterbook_core::sbatch::{self, Problem, Program, Submitted, Word};
use clusterbook_markdown::CodeBlock;

use super::coverage::{Kind, Outcome, Record};
use super::lines::{self, Line};
use super::options;
use super::settings::Wrapper;
use super::shell::{self, Call, Command};

/// In any other language, only a block that starts as a job script or with a directive is an example.
const SHELLS: &str = "bash sh shell zsh ksh csh tcsh slurm sbatch batch shell-script shellscript console terminal \
    commandline shell-session shellsession sh-session bash-session text txt plain plaintext none nohighlight";

/// Names that authors also give to shell text, for their colours or for the lack of them.
const SHELL_LOOKALIKES: &str = "bat batchfile bashsession cmd default guess no-highlight pbs powershell sge \
    shell-console shell_session sl";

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
    /// An srun inside a job.
    Step,
}

#[derive(Clone)]
pub struct Example {
    pub extent: Extent,
    /// `None` for a step in a script.
    pub kind: Option<Kind>,
    pub submitted: Submitted,
    /// Where in the block's text its options' places count from.
    pub start: usize,
    /// The part of the block to point at when no option is at fault.
    pub headline: Range<usize>,
    /// The host in the last prompt up to it.
    pub host: Option<String>,
    /// Whether its faults are errors only in a strict site.
    pub is_lenient: bool,
    /// Whether it is an srun in the allocation that an earlier block has made.
    pub is_later_step: bool,
    /// Whether a shell or a program fills in its variables before sbatch sees it.
    pub is_template: bool,
    /// Whether it is a heterogeneous job, of which only the first part is judged.
    pub has_later_parts: bool,
}

/// What a command runs in.
#[derive(Clone, Copy)]
enum Within {
    Script,
    /// A job that the block does not show whole.
    Allocation,
    Nothing,
}

#[derive(Default)]
pub struct Found {
    pub examples: Vec<Example>,
    /// What looks like an example and cannot be checked.
    pub unread: Vec<Record<Range<usize>>>,
    /// Whether an allocation lasts beyond the block, if the block starts or ends one.
    pub allocation: Option<bool>,
}

impl Found {
    fn pass_over(&mut self, kind: Kind, outcome: Outcome, line: Line) {
        self.unread.push(Record::new(kind, outcome, line.start..line.end() - 1));
    }
}

/// `follows_salloc` says that an earlier block has made an allocation.
pub fn examples(block: &CodeBlock, wrappers: &BTreeMap<String, Wrapper>, follows_salloc: bool) -> Found {
    let lines = lines::of(&block.text);
    let is_in = |languages: &str| languages.split(' ').any(|language| language == block.language);
    let mut found = Found::default();
    let Some(first) = lines.first() else { return found };
    let is_shell = block.language.is_empty() || is_in(SHELLS);
    if is_shell || is_in(SHELL_LOOKALIKES) || first.is_directive() {
        found = in_shell(&block.text, &lines, wrappers, follows_salloc);
        let in_any_language = usize::from(first.is_interpreter());
        found.examples.iter_mut().skip(in_any_language).for_each(|example| example.is_lenient |= !is_shell);
    } else if let Some(directive) = lines.iter().find(|line| line.is_directive()) {
        match first.is_interpreter() {
            true => found.examples.push(Example { is_template: true, ..script(&lines) }),
            false => found.pass_over(Kind::Unknown, Outcome::OtherLanguage(block.language.clone()), *directive),
        }
    } else if let Some(scheduler) = lines.iter().find_map(|line| line.other_scheduler()) {
        found.pass_over(kind_of(&lines), Outcome::OtherScheduler(scheduler), *first);
    }
    found
}

pub fn is_shell_text(block: &CodeBlock) -> bool {
    let mut languages = SHELLS.split(' ').chain(SHELL_LOOKALIKES.split(' ')).chain([""]);
    languages.any(|language| language == block.language) || block.text.lines().any(|line| line.starts_with("#SBATCH"))
}

/// Stands for a block that holds no job, in the choice of its cluster.
pub fn without_options(block: &CodeBlock) -> Example {
    let call = Call { command: Command::Slurm(Program::Srun), name: 0..0, arguments: Vec::new() };
    let host = block.text.lines().find_map(shell::host).map(str::to_owned);
    Example { host, ..called(&call, Extent::Fragment, read(&call)) }
}

fn kind_of(directives: &[Line]) -> Kind {
    if directives[0].is_interpreter() { Kind::Script } else { Kind::Fragment }
}

fn in_shell(text: &str, lines: &[Line], wrappers: &BTreeMap<String, Wrapper>, follows_salloc: bool) -> Found {
    let mut found = Found::default();
    let mut in_allocation = false;
    let hosts: Vec<(usize, &str)> =
        lines.iter().filter_map(|line| Some((line.start, shell::host(line.text)?))).collect();
    let first_here_document = lines.iter().find(|line| line.opens_template()).map_or(usize::MAX, |line| line.start);
    for part in lines::parts(lines) {
        let is_script = part.iter().any(|line| line.is_directive());
        let mut is_whole = false;
        if is_script {
            let example = script(part);
            is_whole = example.extent == Extent::Job;
            found.examples.push(Example { is_template: first_here_document < example.start, ..example });
        } else if let Some(scheduler) = part.iter().find_map(|line| line.other_scheduler()) {
            found.pass_over(kind_of(part), Outcome::OtherScheduler(scheduler), part[0]);
        }
        for call in shell::calls(text, part[0].start..part[part.len() - 1].end(), wrappers) {
            let submitted = read(&call);
            let is_allocation = matches!(call.command, Command::Slurm(Program::Salloc));
            let has_shell = submitted.given("pty").is_some() || matches!(call.command, Command::Wrapper(_));
            let within = match is_whole {
                true => Within::Script,
                false if is_script || in_allocation => Within::Allocation,
                false => Within::Nothing,
            };
            let is_later_step = follows_salloc && matches!(call.command, Command::Slurm(Program::Srun));
            in_allocation |= is_allocation || has_shell;
            if is_allocation && !is_script {
                found.allocation = Some(operand(&call, &submitted).is_none_or(|command| command.ends_with("sh")));
            }
            found.examples.extend(command(&call, submitted, within).map(|example| match example.extent {
                Extent::Step if is_script => Example { kind: None, ..example },
                Extent::Step => example,
                // A shell with a queue or a time of its own is a new job, whatever an earlier block has left open.
                Extent::Job if ["time", "partition"].iter().any(|name| example.submitted.given(name).is_some()) => {
                    example
                }
                _ if is_later_step => Example { extent: Extent::JobOrStep, is_later_step, ..example },
                _ => example,
            }));
        }
    }
    if lines
        .iter()
        .rev()
        .take_while(|line| !line.text.contains("salloc -"))
        .any(|line| shell::ends_allocation(line.text))
    {
        found.allocation = Some(false);
    }
    for example in &mut found.examples {
        let earlier = &hosts[..hosts.partition_point(|(start, _)| *start <= example.headline.start)];
        example.host = earlier.last().map(|(_, host)| (*host).to_owned());
    }
    found
}

fn script(lines: &[Line]) -> Example {
    let indent = |line: &Line| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    let heading = lines.iter().filter(|line| line.is_interpreter() || line.is_directive());
    let margin = heading.map(indent).min().unwrap_or(0);
    // Of scripts that stand side by side, only the first is read.
    let has_columns = lines.iter().any(|line| line.is_directive() && line.text.matches("#SBATCH -").count() > 1);
    // Every byte keeps its place, so that the reader's findings point into the block.
    let mut text = String::new();
    for line in lines {
        if line.is_elision() || line.is_template_tag() || has_columns && indent(line) > margin {
            text.extend([" ".repeat(line.text.len() - 1).as_str(), "\n"]);
        } else {
            let cut = margin.min(indent(line));
            // In `--nodes=#` the sign stands for a number, and starts no comment.
            text.extend([
                "\n".repeat(cut),
                line.text[cut..].replace("=#", "=$").replace(":#", ":$").replace("<#", "<$"),
            ]);
            let at = text.len() - line.text.len();
            for note in line.annotation().into_iter().chain(line.choice().filter(|_| !lines[0].is_interpreter())) {
                text.replace_range(at + note.start..at + note.end, &" ".repeat(note.len()));
            }
        }
    }
    let mut submitted = sbatch::parse(Some(&text), &[] as &[&str]);
    submitted.faults.retain(|fault| {
        !matches!(fault.problem, Problem::NoInterpreter | Problem::SpaceBeforeInterpreter | Problem::EmptyScript)
    });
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
        kind: Some(kind_of(lines)),
        submitted,
        host: None,
        is_later_step: false,
        is_template: false,
        has_later_parts: lines.iter().any(|line| line.starts_later_part()),
        is_lenient: lines.iter().any(|line| line.annotation().or(line.choice()).is_some()),
        start: lines[0].start,
        headline: lines[0].start + indent(&lines[0])..lines[0].end() - 1,
    }
}

fn read(call: &Call) -> Submitted {
    let words = call.arguments.iter().map(|token| Word::on_command_line(&token.text, token.span.clone()));
    match call.command {
        Command::Slurm(program) => sbatch::parse_command(program, &words.collect::<Vec<_>>()),
        Command::Wrapper(wrapper) => options::unwrapped(wrapper, &call.name, &call.arguments),
    }
}

/// The first word after the options: the script or the command to run.
fn operand<'a>(call: &'a Call, submitted: &Submitted) -> Option<&'a str> {
    let end = submitted.options.last().map_or(0, |given| given.place.span.end);
    call.arguments.iter().find(|token| token.span.start >= end).map(|token| token.text.as_str())
}

fn command(call: &Call, submitted: Submitted, within: Within) -> Option<Example> {
    let gives = |names: &[&str]| submitted.options.iter().any(|given| names.contains(&given.name));
    if submitted.options.is_empty() && submitted.faults.is_empty() || gives(&["help", "usage", "version"]) {
        return None;
    }
    let may_have_more = operand(call, &submitted).is_some_and(|operand| {
        operand.starts_with(['[', '…'])
            || operand.starts_with("...")
            || operand.to_ascii_lowercase().contains("opt") && operand.starts_with(['$', '<'])
    });
    let makes_job = gives(&QUEUE_OPTIONS) || gives(&["pty"]) && submitted.options.len() > 1;
    let Command::Slurm(program) = call.command else {
        // A wrapper may add more than the settings say, so it is held to upper limits only.
        return Some(called(call, if may_have_more { Extent::Fragment } else { Extent::Arguments }, submitted));
    };
    let extent = match (program, within) {
        (Program::Srun, _) if gives(&["jobid", "overlap"]) => Extent::Step,
        (Program::Srun, Within::Allocation) if gives(&QUEUE_OPTIONS) && gives(&["pty"]) && !may_have_more => {
            Extent::Job
        }
        (Program::Srun, Within::Script | Within::Allocation) => Extent::Step,
        _ if may_have_more => Extent::Fragment,
        (Program::Sbatch, _) if !gives(&["wrap"]) => Extent::Arguments,
        (Program::Srun, _) if !makes_job => Extent::JobOrStep,
        (Program::Srun, _) if !gives(&["pty"]) => Extent::Run,
        _ => Extent::Job,
    };
    Some(called(call, extent, submitted))
}

fn called(call: &Call, extent: Extent, submitted: Submitted) -> Example {
    let (kind, headline) = (Some(Kind::Command), call.name.clone());
    Example {
        extent,
        kind,
        submitted,
        start: 0,
        headline,
        host: None,
        is_lenient: false,
        is_later_step: false,
        is_template: false,
        has_later_parts: call.arguments.iter().any(|token| token.text == ":"),
    }
}
