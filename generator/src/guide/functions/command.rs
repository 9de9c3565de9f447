//! A command or script that is known to fit.

use clusterbook_core::fit::Interactive;
use clusterbook_core::job::{self as engine, Request};
use clusterbook_core::sbatch::{Program, write};
use tera::{Kwargs, TeraResult, Value};

use super::{fault, job, only, pick};
use crate::guide::{markup, probe};
use crate::site::{Output, Scope};

/// A longer command continues on the next line.
const WIDTH: usize = 76;

#[derive(Clone, Copy)]
enum Form {
    Srun,
    Salloc,
    Sbatch,
    Script,
}

const FORMS: [(&str, Form); 4] =
    [("srun", Form::Srun), ("salloc", Form::Salloc), ("sbatch", Form::Sbatch), ("script", Form::Script)];

impl Form {
    fn program(self) -> Program {
        match self {
            Self::Srun => Program::Srun,
            Self::Salloc => Program::Salloc,
            Self::Sbatch | Self::Script => Program::Sbatch,
        }
    }
}

pub fn command(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    only(args, &["options", "form", "run", "role"])?;
    let cluster = page.cluster(args)?;
    let form = pick("form", args.get("form")?.unwrap_or("srun"), &FORMS)?;
    let role = job::role(cluster, args)?;
    let request = match args.get::<&str>("options")? {
        Some(options) => job::in_best_queue(cluster, &job::read(options)?, role, form.program())?,
        None => probe::small_job(cluster, false, form.program())
            .ok_or_else(|| fault(format!("no small job fits {}", cluster.name), "describe one with `options`"))?,
    };
    let judgement = match Interactive::of(cluster, &request, role, form.program().name()) {
        Interactive::Changed(judgement) | Interactive::Refused(judgement) => *judgement,
        _ => engine::decide(cluster, &request, role, None),
    };
    job::must_fit(cluster, &request, role, &judgement)?;
    let code = match (form, args.get::<&str>("run")?) {
        (Form::Srun | Form::Salloc, _) if request.array.is_some() => {
            return Err(fault("only a batch job can be an array", "add form=\"sbatch\" or form=\"script\""));
        }
        (Form::Srun, None) => line("srun --pty", &request, "bash"),
        (Form::Srun, Some(run)) => line("srun", &request, run),
        (Form::Salloc, run) => line("salloc", &request, run.unwrap_or_default()),
        (Form::Sbatch, run) => line("sbatch", &request, run.unwrap_or("job.sh")),
        (Form::Script, run) => write::script(&request, run.unwrap_or("hostname")),
    };
    // The check of examples would otherwise judge the block by the page's cluster.
    let info = args.get::<&str>("cluster")?.map_or("bash".to_owned(), |id| format!("{{ .bash cluster=\"{id}\" }}"));
    Ok(Output::Markdown(markup::fence(&info, &code)))
}

/// The options of a small job that fits, or none.
pub fn small_job(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    only(args, &["gpu", "form"])?;
    let form = pick("form", args.get("form")?.unwrap_or("sbatch"), &FORMS)?;
    let request = probe::small_job(page.cluster(args)?, args.get("gpu")?.unwrap_or(false), form.program());
    Ok(Output::Value(request.map_or_else(Value::none, |request| shell_words(&request).join(" ").into())))
}

fn shell_words(request: &Request) -> Vec<String> {
    let quoted = |option: &String| match option.split_once('=') {
        Some((name, value)) => format!("{}={}", write::quoted(name), write::quoted(value)),
        None => write::quoted(option).into_owned(),
    };
    write::options(request).iter().map(quoted).collect()
}

/// `run` is the author's own shell text.
pub fn line(program: &str, request: &Request, run: &str) -> String {
    let mut lines = vec![program.to_owned()];
    let mut words = shell_words(request);
    // A short command would look lost on a line of its own.
    match words.last_mut().filter(|_| run.len() < WIDTH / 4) {
        Some(last) => *last = format!("{last} {run}").trim_end().to_owned(),
        None => words.extend((!run.is_empty()).then(|| run.to_owned())),
    }
    for word in &words {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("  {word}")),
        }
    }
    lines.join(" \\\n")
}
