//! A job's own script, with only the options that a suggestion changes written anew.

use std::ops::Range;

use super::amount::Amount;
use super::need::{Need, about_one_cpu, cpus_for};
use super::run::Run;
use crate::job::{self, MemoryRequest, Request};
use crate::model::System;
use crate::sbatch::{self, Origin, Submitted, write};
use crate::units::Exact;

pub(super) struct Script<'a> {
    pub text: &'a str,
    reading: Submitted,
}

impl<'a> Script<'a> {
    /// The error is why sbatch would refuse it.
    pub fn read(text: &'a str) -> Result<Self, String> {
        let reading = sbatch::parse(Some(text), &[""; 0]);
        match reading.faults.iter().find(|fault| fault.is_error()) {
            Some(fault) => Err(fault.finding().reason.message),
            None => Ok(Self { text, reading }),
        }
    }

    pub fn request(&self) -> &Request {
        &self.reading.request
    }

    /// The script's request with the CPUs that are needed, and notes on what stands in the way of less.
    pub fn adapted(&self, cluster: &System, need: &mut Need, like: &Run, of_runs: Request) -> (Request, Vec<String>) {
        let (mut request, mut notes) = (self.request().clone(), Vec::new());
        if request.job_name.as_deref().zip(like.name).is_some_and(|(own, other)| own != other) {
            notes.push("The script has another job name than these runs. Use it only if it does the same work.");
        }
        if !request.wants_gpus() && of_runs.wants_gpus() {
            (request.gpus_per_node, request.gpus_per_job) = (of_runs.gpus_per_node, of_runs.gpus_per_job);
            notes.push("The job had GPUs that the script does not ask for, so they are added.");
        }
        let judged = job::decide(cluster, &job::complete(cluster, &request), None, None);
        let has = judged.allocation.filter(|_| !judged.gets_more).map_or(u64::MAX, |it| it.cpus);
        let tasks = request.ntasks.map(u64::from);
        let tasks = tasks.unwrap_or(request.ntasks_per_node.map_or(1, u64::from).saturating_mul(need.nodes)).max(1);
        if has < need.busy.map_or(like.cpus(), Exact::ceil).min(like.cpus()) && request.cpus_per_gpu.is_none() {
            let cpus = need.tasks.saturating_mul(need.cpus_per_task);
            request.cpus_per_task = u32::try_from(cpus.div_ceil(tasks)).ok();
            request.ntasks = request.ntasks.or(u32::try_from(tasks).ok().filter(|_| need.nodes > 1));
            notes.push("The job had more CPUs than the script asks for, so they are raised. Is this its script?");
        } else if request.exclusive {
            need.busy = None;
            notes.push("`--exclusive` takes whole nodes, whatever the job uses. Leave it out if the job can share.");
        } else if let Some(busy) = need.busy {
            notes.extend(self.cut_cpus(&mut request, need, busy, tasks));
            need.busy = need.busy.filter(|_| request != *self.request());
        }
        if self.reading.steps.iter().any(|step| step.request.memory.is_some()) {
            need.memory = need.memory.map(|amount| amount.max(Amount::kept(like.reserved_on_node())));
            notes.push("An `srun` line asks for memory of its own, so the job's is kept. Take that out to get less.");
        }
        // Memory was measured on so many nodes. `--mem` for a job on one is enough on more, but a share of it is not.
        let is_per_node = matches!(request.memory, None | Some(MemoryRequest::PerNode(_)));
        let has_layout = request.ntasks_per_node.is_some() || request.nodes.is_some_and(|nodes| nodes.max == 1);
        if request.ntasks.is_some_and(|tasks| tasks > 1) && !has_layout && (need.nodes > 1 || !is_per_node) {
            need.spread_evenly(&mut request);
        }
        (request, notes.into_iter().map(String::from).collect())
    }

    /// The number of tasks that the script launches never changes, and its steps keep the CPUs that they name.
    fn cut_cpus(&self, request: &mut Request, need: &Need, busy: Exact, tasks: u64) -> Option<&'static str> {
        let fewer = |count: Option<u32>, enough: u64| {
            count.map(|count| u32::try_from(enough).map_or(count, |it| it.min(count)))
        };
        request.min_cpus_per_node = fewer(request.min_cpus_per_node, cpus_for(busy));
        let text = self.text.to_ascii_uppercase();
        let launches = ["SRUN", "MPIRUN", "MPIEXEC", " -NP ", "_NTASKS", "_NPROCS"].iter().any(|it| text.contains(it));
        if !launches && need.tasks == 1 && request.cpus_per_task.unwrap_or(1) == 1 {
            // A program can start its own MPI ranks, unseen. If one CPU did the work, the tasks only asked for CPUs.
            if tasks > 1 && busy > about_one_cpu() {
                return (cpus_for(busy) < tasks).then_some(
                    "The tasks are kept, since the program may start that many itself. If it does not, lower them.",
                );
            }
            request.ntasks = fewer(request.ntasks, cpus_for(busy));
            request.ntasks_per_node = fewer(request.ntasks_per_node, cpus_for(busy));
            return None;
        }
        let of_step = |step: &Submitted| {
            let [step_tasks, each] =
                [step.request.ntasks, step.request.cpus_per_task].map(|it| it.map_or(1, u64::from));
            each.max((step_tasks * each).div_ceil(tasks))
        };
        let for_steps = self.reading.steps.iter().map(of_step).max().unwrap_or(1);
        let enough = cpus_for(busy / if launches { tasks.min(need.tasks) } else { 1 }.into());
        request.cpus_per_task = fewer(request.cpus_per_task, enough.max(for_steps));
        (for_steps > enough).then_some("An `srun` line names its CPUs, so the job keeps them. Lower both to get fewer.")
    }

    pub fn asking_for(&self, request: &Request) -> String {
        let (old, new) = (directives(self.request()), directives(request));
        let name =
            |option: &str| option.trim_start_matches('-').split('=').next().map(String::from).unwrap_or_default();
        let in_script = || self.reading.options.iter().filter(|given| given.place.origin == Origin::Script);
        let spans = |name: &str| -> Vec<Range<usize>> {
            let is_directive = |span: &Range<usize>| self.line_of(span.start).starts_with("#S");
            in_script()
                .filter(|given| given.name == name)
                .map(|given| given.place.span.clone())
                .filter(is_directive)
                .collect()
        };
        let (mut edits, mut added) = (Vec::<(Range<usize>, String)>::new(), String::new());
        for option in new.iter().filter(|option| !old.contains(option)) {
            match spans(&name(option)).pop() {
                Some(span) => edits.push((span, option.clone())),
                None => added += &format!("\n#SBATCH {option}"),
            }
        }
        for option in old.iter().filter(|option| new.iter().all(|other| name(other) != name(option))) {
            edits.extend(spans(&name(option)).into_iter().map(|span| (self.with_its_line(span), String::new())));
        }
        // New lines go below the last directive, or else below the interpreter.
        let last = in_script().map(|given| given.place.span.start).max().unwrap_or(0);
        let end = self.text[last..].find('\n').map_or(self.text.len(), |length| last + length);
        edits.push((end..end, added));
        edits.sort_unstable_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let mut text = self.text.to_owned();
        edits.into_iter().for_each(|(span, option)| text.replace_range(span, &option));
        text
    }

    /// An option, or its whole line if nothing else stands there.
    fn with_its_line(&self, span: Range<usize>) -> Range<usize> {
        let start = self.text[..span.start].rfind('\n').unwrap_or(0);
        let end = self.text[span.end..].find('\n').map_or(self.text.len(), |length| span.end + length);
        let is_alone = self.text[start..span.start].trim() == "#SBATCH" && self.text[span.end..end].trim().is_empty();
        if is_alone { start..end } else { span }
    }

    fn line_of(&self, at: usize) -> &str {
        &self.text[self.text[..at].rfind('\n').map_or(0, |end| end + 1)..]
    }
}

/// Each option as it stands in a directive.
fn directives(request: &Request) -> Vec<String> {
    write::script(request, "").lines().filter_map(|line| line.strip_prefix("#SBATCH ")).map(String::from).collect()
}
