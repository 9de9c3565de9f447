//! What each option does to the request.

use super::getopt::MOST_FINDINGS;
use super::values::{self, Parsed, invalid};
use super::{Finding, Given, Origin, Reading, gres, placeholder};
use crate::job::{Gpus, MemoryRequest, Request, TimeRequest};

/// Options that can keep a job from starting, or change what it gets, in ways that the engine does not model.
const UNMODELLED: &str = "\
    batch bb bbf begin cluster-constraint consolidate-segments contiguous core-spec cores-per-socket deadline \
    dependency distribution exclude extra extra-node-info gid gpus-per-socket gres-flags hold immediate mcs-label \
    network nice nodefile nodelist ntasks-per-socket ntasks-per-tres overcommit oversubscribe prefer priority reboot \
    reservation resv-ports segment sockets-per-node spread-job spread-segments switches thread-spec tres-per-task \
    uid use-min-nodes wckey";
const DISTRIBUTIONS: &str = "* arbitrary block cyclic fcyclic nopack pack plane";
const HINTS: &str = "compute_bound memory_bound multithread nomultithread";
const MAIL_TYPES: &str = "\
    ALL ARRAY_TASKS BEGIN END FAIL INVALID_DEPEND NONE REQUEUE STAGE_OUT TIME_LIMIT TIME_LIMIT_50 TIME_LIMIT_80 \
    TIME_LIMIT_90";

#[derive(Default)]
struct State {
    request: Request,
    /// From `--gres`, which replaces `--gpus-per-node` type by type whichever comes first.
    gres_gpus: Vec<Gpus>,
    avoids_threads: bool,
    /// The last of each name.
    unmodelled: Vec<Given>,
}

pub(super) fn options(reading: &mut Reading) {
    let mut state = State { request: std::mem::take(&mut reading.request), ..State::default() };
    let mut errors = 0;
    for given in reading.options.iter().filter(|given| !given.is_placeholder || is_kept_unfilled(given.name)) {
        if let Err(finding) = state.apply(given, &mut reading.findings) {
            errors += 1;
            reading.findings.extend((errors <= MOST_FINDINGS).then_some(*finding));
        }
    }
    reading.request = state.finish();
    reading.findings.extend(memory_conflict(&reading.options));
}

fn is_kept_unfilled(option: &str) -> bool {
    placeholder::is_name(option) || option == "job-name"
}

impl State {
    fn apply(&mut self, given: &Given, findings: &mut Vec<Finding>) -> Parsed<()> {
        let request = &mut self.request;
        let text = || given.value.clone().filter(|value| !value.is_empty());
        let count = || values::count(given).map(Some);
        let mut is_modelled = !UNMODELLED.split(' ').any(|name| name == given.name);
        match given.name {
            "job-name" => request.job_name = text(),
            "cluster" | "clusters" => request.cluster = text(),
            "account" => request.account = text(),
            "qos" => request.qos = text(),
            "constraint" => request.constraint = text(),
            "partition" => request.partitions = partitions(given)?,
            "nodes" => request.nodes = Some(values::nodes(given)?),
            "ntasks" => request.ntasks = count()?,
            "ntasks-per-node" | "tasks-per-node" => request.ntasks_per_node = count()?,
            "ntasks-per-core" => request.ntasks_per_core = count()?,
            "ntasks-per-gpu" => request.ntasks_per_gpu = count()?,
            "cpus-per-task" => request.cpus_per_task = count()?,
            "cpus-per-gpu" => request.cpus_per_gpu = count()?,
            "mincpus" => request.min_cpus_per_node = count()?,
            "threads-per-core" => request.threads_per_core = count()?,
            "ntasks-per-socket" => drop(count()?),
            "mem" => request.memory = Some(MemoryRequest::PerNode(values::memory(given)?)),
            "mem-per-cpu" => request.memory = Some(MemoryRequest::PerCpu(values::memory(given)?)),
            "mem-per-gpu" => request.memory = Some(MemoryRequest::PerGpu(values::memory(given)?)),
            "tmp" => request.tmp_disk = Some(values::memory(given)?),
            "gres" => {
                let resources = gres::resources(given, findings)?;
                is_modelled = !resources.has_other_types;
                (self.gres_gpus, request.gres) = (resources.gpus, resources.others);
            }
            "gpus" => request.gpus_per_job = gres::gpus(given, findings)?,
            "gpus-per-node" => request.gpus_per_node = gres::gpus(given, findings)?,
            "gpus-per-task" => request.gpus_per_task = gres::gpus(given, findings)?,
            "licenses" => request.licenses = gres::licenses(given)?,
            "time" => request.time = Some(values::time(given, findings)?),
            "time-min" => {
                request.time_min = match values::time(given, findings)? {
                    TimeRequest::Limited(time) => Some(time),
                    TimeRequest::Unlimited => None,
                }
            }
            "array" => (request.array, request.array_indices) = (Some(values::array(given)?), text()),
            "exclusive" => {
                if given.value.is_some() {
                    one_of(given, given.text(), "exclusive mcs oversubscribe topo user")?;
                }
                request.exclusive = matches!(given.text(), "" | "exclusive");
                is_modelled = request.exclusive;
            }
            "oversubscribe" => request.exclusive = false,
            "hint" => {
                given.text().split(',').try_for_each(|hint| one_of(given, hint, HINTS))?;
                self.avoids_threads = given.text().split(',').any(|hint| hint.eq_ignore_ascii_case("nomultithread"));
                is_modelled = given.text().ends_with("multithread");
            }
            "distribution" => one_of(given, given.text().split([':', ',', '=']).next().unwrap_or(""), DISTRIBUTIONS)?,
            // sbatch is content if it knows one of the types.
            "mail-type" if !given.text().split(',').any(|kind| one_of(given, kind, MAIL_TYPES).is_ok()) => {
                one_of(given, given.text(), MAIL_TYPES)?;
            }
            _ => {}
        }
        self.unmodelled.retain(|earlier| earlier.name != given.name);
        self.unmodelled.extend((!is_modelled).then(|| given.clone()));
        Ok(())
    }

    fn finish(self) -> Request {
        let mut request = self.request;
        self.gres_gpus.into_iter().for_each(|gpus| gres::add(&mut request.gpus_per_node, gpus));
        request.threads_per_core = request.threads_per_core.or(self.avoids_threads.then_some(1));
        request.unmodelled.extend(self.unmodelled.iter().map(|given| match &given.value {
            Some(value) => format!("--{}={value}", given.name),
            None => format!("--{}", given.name),
        }));
        request
    }
}

fn partitions(given: &Given) -> Parsed<Vec<String>> {
    let names: Vec<_> = given.text().split(',').filter(|name| !name.is_empty()).map(String::from).collect();
    if names.is_empty() { Err(invalid(given, "the name of a partition", None)) } else { Ok(names) }
}

fn one_of(given: &Given, word: &str, choices: &str) -> Parsed<()> {
    let choices: Vec<_> = choices.split(' ').collect();
    if choices.iter().any(|choice| choice.eq_ignore_ascii_case(word)) {
        return Ok(());
    }
    let meant = crate::text::nearest(word, &choices).filter(|_| word == given.text());
    Err(invalid(given, &crate::text::listed(&choices, "or"), meant.map(String::from)))
}

/// The command line does not win here: any two of the three options are fatal.
fn memory_conflict(options: &[Given]) -> Option<Finding> {
    let mut memory = options.iter().filter(|given| matches!(given.name, "mem" | "mem-per-cpu" | "mem-per-gpu"));
    let first = memory.next()?;
    let second = memory.find(|given| given.name != first.name)?;
    let message = format!("`--{}` cannot be given together with `--{}`", second.name, first.name);
    let mut finding =
        Finding::error("memory-conflict", message, &second.place).fix(format!("remove `--{}`", second.name));
    finding.reason.option = Some(second.name);
    Some(if second.place.origin == Origin::Script { finding.edit(second.place.span.clone(), "") } else { finding })
}
