//! The `srun` steps in a script's body, and whether the job has room for each.

use super::directive::lines;
use super::script::here_document_end;
use super::submitted::asking_for;
use super::{Fault, Origin, Problem, Program, Severity, Submitted, Word, parse_command, shell};
use crate::job::{Gap, Gpus, Judgement, MemoryRequest, Request};

/// More would not help, and each is read in full.
const MOST_STEPS: usize = 200;

/// Options that the engine does not model, and that add nothing to what a job gets.
const WITHOUT_SIZE: [&str; 9] = [
    "--begin",
    "--deadline",
    "--dependency",
    "--distribution",
    "--exclude",
    "--hold",
    "--nice",
    "--reservation",
    "--wckey",
];

/// Each call of srun, with places in the script. One in a here-document belongs to another script.
pub(super) fn find(script: &str) -> Vec<Submitted> {
    let (mut steps, mut here_document, mut done) = (Vec::new(), None, 0);
    for line in lines(script) {
        let trimmed = line.text.trim_ascii();
        if let Some(end) = here_document {
            here_document = Some(end).filter(|end| trimmed != *end);
        } else if line.start >= done && !trimmed.starts_with('#') && steps.len() < MOST_STEPS {
            here_document = here_document_end(trimmed);
            let whole = shell::logical_line(&script[line.start..]).trim_end();
            done = line.start + whole.len();
            if whole.contains("srun") {
                steps.extend(shell::commands(&script[..done], line.start).iter().filter_map(|words| step(words)));
            }
        }
    }
    steps
}

fn step(words: &[shell::Token]) -> Option<Submitted> {
    let is_wrapped =
        words.first().is_some_and(|word| matches!(word.text.as_str(), "timeout" | "/usr/bin/time" | "nice"));
    let start = if is_wrapped { words.iter().position(|word| word.text == "srun")? } else { 0 };
    let (name, arguments) = words[start..].split_first()?;
    shell::program(&name.text).filter(|program| *program == Program::Srun)?;
    // The shell expands these words, as it does on a command line.
    let words: Vec<Word> = arguments.iter().map(|word| Word::on_command_line(&word.text, word.span.clone())).collect();
    let mut step = parse_command(Program::Srun, &words);
    step.faults.retain(|fault| !matches!(fault.problem, Problem::Placeholder { .. }) && fault.is_error());
    for fault in &mut step.faults {
        // A site's plugins add options to srun, so none is certainly wrong and none is corrected.
        fault.severity = Severity::Warning;
        fault.edits.clear();
    }
    let of_faults = step.faults.iter_mut().filter_map(|fault| fault.place.as_mut());
    for place in of_faults.chain(step.options.iter_mut().map(|given| &mut given.place)) {
        place.origin = Origin::Script;
    }
    Some(step)
}

/// The first resource of which `step` asks for more than the job can have on any of its placements.
/// srun then fails with "More processors requested than permitted" or its like.
pub fn oversized_step(job: &Request, judgement: &Judgement, step: &Submitted) -> Option<Fault> {
    let adds_nothing = |option: &String| WITHOUT_SIZE.iter().any(|known| option.starts_with(known));
    let is_apart = step.given("jobid").or(step.given("het-group")).is_some();
    let most = judgement.largest.as_ref().filter(|_| job.unmodelled.iter().all(adds_nothing) && !is_apart)?;
    let asked = &step.request;
    let count = |count: Option<u32>| count.map(u64::from);
    let sum = |gpus: &[Gpus]| gpus.iter().map(|gpus| u64::from(gpus.count)).sum::<u64>();

    // With no --nodes, a busy cluster may give each task or GPU a node of its own.
    let spread = count(job.ntasks).unwrap_or(0).max(sum(&job.gpus_per_job)).max(most.get("nodes"));
    let job_nodes = count(job.nodes.map(|nodes| nodes.max)).unwrap_or(spread);
    // An option that the step leaves out is the job's. One that a variable gives may be as low as 1.
    let inherits = |options: &[&str]| options.iter().all(|option| step.given(option).is_none());
    let of_job = job.nodes.filter(|_| inherits(&["nodes", "ntasks", "nodelist"]));
    let nodes = count(asked.nodes.or(of_job).map(|nodes| nodes.min)).unwrap_or(1);
    let tasks = count(asked.ntasks)
        .or(count(asked.ntasks_per_node)
            .filter(|_| inherits(&["ntasks"]) && job.ntasks.is_none())
            .map(|each| each * nodes))
        .or(count(job.ntasks).filter(|_| inherits(&["nodes", "ntasks", "ntasks-per-node"])))
        .unwrap_or(1);
    let cpus = tasks.saturating_mul(count(asked.cpus_per_task).unwrap_or(1));
    let gpus = sum(&asked.gpus_per_job).max(sum(&asked.gpus_per_task).saturating_mul(tasks));
    let gpus_per_node = Some(sum(&job.gpus_per_node)).filter(|each| *each > 0 && !judgement.has_whole_nodes);
    let mem_per_node = match job.memory {
        Some(MemoryRequest::PerNode(each)) if each.mib() > 0 => most.known("mem").map(|_| each.mib()),
        _ => most.known("mem"),
    };
    let memory = match asked.memory {
        Some(MemoryRequest::PerNode(each)) => (each.mib(), mem_per_node, true),
        Some(MemoryRequest::PerCpu(each)) => (each.mib().saturating_mul(cpus), most.known("mem"), false),
        Some(MemoryRequest::PerGpu(_)) | None => (0, None, false),
    };
    let all_cpus = most.known("cpus").filter(|_| step.given("overcommit").is_none());
    let all_gpus = (!judgement.gets_more).then(|| most.get("gpus"));
    let demands: [(_, &[&str], _); 5] = [
        ("nodes", &["nodes"], (nodes, Some(job_nodes), false)),
        ("cpus", &["ntasks", "ntasks-per-node", "cpus-per-task"], (cpus, all_cpus, false)),
        ("mem", &["mem", "mem-per-cpu"], memory),
        ("gpus", &["gpus", "gpus-per-task"], (gpus, all_gpus, false)),
        ("gpus", &["gres", "gpus-per-node"], (sum(&asked.gpus_per_node), gpus_per_node.or(all_gpus), true)),
    ];
    let too_much = demands.into_iter().find_map(|(resource, options, (asked, has, is_per_node))| {
        let has = has.filter(|has| asked > *has)?;
        let given = options.iter().find_map(|option| step.given(option))?;
        // Nodes that are not described may hand out more CPUs than the job asks for.
        let is_certain = resource != "cpus" || !judgement.unchecked.contains(&Gap::NodeSize);
        let severity = if is_certain { Severity::Error } else { Severity::Warning };
        Some(Fault::new(
            severity,
            Problem::StepTooLarge { resource, asked, has, is_per_node, gpu_type: None },
            Some(given.place.clone()),
        ))
    });
    too_much.or_else(|| other_gpu_type(job, step).filter(|_| !judgement.has_whole_nodes))
}

fn other_gpu_type(job: &Request, step: &Submitted) -> Option<Fault> {
    let is_lacking = |kind: &String| job.gpus().all(|own| own.kind.as_ref().is_some_and(|own| own != kind));
    let gpus = step.request.gpus().find(|gpus| job.wants_gpus() && gpus.kind.as_ref().is_some_and(is_lacking))?;
    let (asked, gpu_type) = (gpus.count.into(), gpus.kind.clone());
    let problem = Problem::StepTooLarge { resource: "gpus", asked, has: 0, is_per_node: false, gpu_type };
    Some(Fault::error(problem, &asking_for(&step.options, "gres")?.place))
}
