//! What each option does to the request.

use super::submitted::MOST_FAULTS;
use super::values::{self, Parsed, invalid};
use super::{Expected, Fault, Given, Problem, Severity, Submitted, gres, placeholder, settings};
use crate::job::{Gpus, MemoryRequest, Request, TimeRequest, layout};
use crate::model::hostlist;

/// Options that can keep a job from starting, or change what it gets, and that a request carries as they are typed.
#[rustfmt::skip]
const UNMODELLED: &[&str] = &[
    "batch", "bb", "bbf", "begin", "cluster-constraint", "consolidate-segments", "contiguous", "core-spec",
    "cores-per-socket", "deadline", "dependency", "distribution", "exclude", "extra", "extra-node-info", "gid",
    "gpus-per-socket", "gres-flags", "hold", "immediate", "mcs-label", "network", "nice", "nodefile", "nodelist",
    "ntasks-per-socket", "external", "overcommit", "oversubscribe", "prefer", "priority", "reboot", "reservation",
    "resources", "resv-ports", "segment", "sockets-per-node", "spread-job", "spread-segments", "switches",
    "thread-spec", "uid", "use-min-nodes", "wckey",
];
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
    per_task: gres::PerTask,
    /// sbatch does not even read `--hint` beside an option that says the same more exactly.
    cancels_hint: bool,
    /// The last of each name.
    unmodelled: Vec<Given>,
}

pub(super) fn options(submitted: &mut Submitted) {
    let mut state = State { request: std::mem::take(&mut submitted.request), ..State::default() };
    state.cancels_hint =
        ["ntasks-per-core", "threads-per-core", "extra-node-info"].iter().any(|name| submitted.given(name).is_some());
    let mut errors = 0;
    for given in submitted.options.iter().filter(|given| !given.is_placeholder || is_kept_unfilled(given.name)) {
        if let Err(fault) = state.apply(given, &mut submitted.faults) {
            errors += 1;
            submitted.faults.extend((errors <= MOST_FAULTS).then_some(*fault));
        }
    }
    let repeated = state.repeated_per_task(&submitted.options);
    submitted.request = state.finish();
    submitted.faults.extend(repeated.into_iter().chain(memory_conflict(&submitted.options)));
}

fn is_kept_unfilled(option: &str) -> bool {
    placeholder::is_name(option) || option == "job-name"
}

impl State {
    fn apply(&mut self, given: &Given, faults: &mut Vec<Fault>) -> Parsed<()> {
        let request = &mut self.request;
        let text = || given.value.clone().filter(|value| !value.is_empty());
        let count = || values::count(given).map(Some);
        let mut is_modelled = !UNMODELLED.contains(&given.name);
        match given.name {
            "job-name" => request.job_name = text(),
            "cluster" | "clusters" => request.cluster = text(),
            "account" => request.account = text(),
            "qos" => request.qos = text(),
            "constraint" => request.constraint = text(),
            "partition" => request.partitions = partitions(given)?,
            "nodes" => (request.nodes, is_modelled) = (Some(values::nodes(given)?), !given.text().contains([',', ':'])),
            "ntasks" => request.ntasks = count()?,
            "ntasks-per-node" | "tasks-per-node" => request.ntasks_per_node = count()?,
            "ntasks-per-core" => request.ntasks_per_core = count()?,
            "ntasks-per-gpu" | "ntasks-per-tres" => request.ntasks_per_gpu = count()?,
            "cpus-per-task" => request.cpus_per_task = count()?,
            "cpus-per-gpu" => request.cpus_per_gpu = count()?,
            "mincpus" => request.min_cpus_per_node = count()?,
            "threads-per-core" => request.threads_per_core = count()?,
            "ntasks-per-socket" => drop(count()?),
            "sockets-per-node" | "cores-per-socket" | "extra-node-info" => {
                layout::node_shape(given.text()).ok_or_else(|| invalid(given, Expected::NodeShape, None))?;
            }
            "nodelist" | "exclude" if !given.text().contains('{') && hostlist::expand(given.text()).is_none() => {
                return Err(invalid(given, Expected::NodeNames, None));
            }
            "tres-per-task" => self.per_task = gres::per_task(given, faults)?,
            "mem" => request.memory = Some(MemoryRequest::PerNode(values::job_memory(given, faults)?)),
            "mem-per-cpu" => request.memory = Some(MemoryRequest::PerCpu(values::job_memory(given, faults)?)),
            "mem-per-gpu" => request.memory = Some(MemoryRequest::PerGpu(values::job_memory(given, faults)?)),
            "tmp" => request.tmp_disk = Some(values::memory(given)?),
            "gres" => {
                let resources = gres::resources(given, faults)?;
                is_modelled = !resources.has_other_types;
                (self.gres_gpus, request.gres) = (resources.gpus, resources.others);
            }
            "gpus" => request.gpus_per_job = gres::gpus(given, faults)?,
            "gpus-per-node" => request.gpus_per_node = gres::gpus(given, faults)?,
            "gpus-per-task" => request.gpus_per_task = gres::gpus(given, faults)?,
            "licenses" if given.text().contains('|') => {
                layout::licence_choices(given.text()).ok_or_else(|| invalid(given, Expected::Licences, None))?;
                (request.licenses, is_modelled) = (Default::default(), false);
            }
            "licenses" => request.licenses = gres::licenses(given)?,
            "time" => request.time = Some(values::time(given, faults)?),
            "time-min" => {
                request.time_min = match values::time(given, faults)? {
                    TimeRequest::Limited(time) => Some(time),
                    TimeRequest::Unlimited => None,
                }
            }
            "array" => (request.array, request.array_indices) = (Some(values::array(given)?), text()),
            "exclusive" => {
                if given.value.is_some() {
                    one_of(given, given.text(), "allocation exclusive mcs oversubscribe topo user")?;
                }
                request.exclusive = matches!(given.text(), "" | "exclusive" | "allocation");
                is_modelled = request.exclusive;
            }
            "oversubscribe" => request.exclusive = false,
            "hint" => {
                match given.text().split(',').try_for_each(|hint| one_of(given, hint, HINTS)) {
                    Err(unread) if self.cancels_hint => faults.push(Fault { severity: Severity::Warning, ..*unread }),
                    result => result?,
                }
                is_modelled = false;
            }
            "distribution" => one_of(given, given.text().split([':', ',', '=']).next().unwrap_or(""), DISTRIBUTIONS)?,
            // sbatch is content if it knows one of the types.
            "mail-type" if !given.text().split(',').any(|kind| one_of(given, kind, MAIL_TYPES).is_ok()) => {
                one_of(given, given.text(), MAIL_TYPES)?;
            }
            _ => {
                settings::check(given).map_or(Ok(()), Err)?;
                is_modelled &= !settings::may_be_refused(given);
            }
        }
        self.unmodelled.retain(|earlier| earlier.name != given.name);
        self.unmodelled.extend((!is_modelled).then(|| given.clone()));
        Ok(())
    }

    /// `--tres-per-task` may not say again what another option says.
    fn repeated_per_task(&self, options: &[Given]) -> Option<Fault> {
        let is_repeated = |given: &&Given| match given.name {
            "cpus-per-task" => self.per_task.cpus.is_some(),
            "gpus-per-task" => !self.per_task.gpus.is_empty(),
            name => name == "ntasks-per-gpu",
        };
        let last = options.iter().rfind(|given| given.name == "tres-per-task")?;
        let first = options.iter().find(is_repeated)?.name;
        Some(Fault::error(Problem::Repeated { first, second: last.name }, &last.place))
    }

    fn finish(mut self) -> Request {
        let mut request = self.request;
        request.cpus_per_task = request.cpus_per_task.or(self.per_task.cpus);
        self.per_task.gpus.into_iter().for_each(|gpus| gres::add(&mut request.gpus_per_task, gpus));
        let others = self.per_task.others.join(",");
        request.unmodelled.extend((!others.is_empty()).then(|| format!("--tres-per-task={others}")));
        self.gres_gpus.into_iter().for_each(|gpus| gres::add(&mut request.gpus_per_node, gpus));
        // Beside these options, what a hint means depends on the release.
        let bears_on_hint =
            |given: &Given| matches!(given.name, "sockets-per-node" | "cores-per-socket" | "extra-node-info");
        if request.ntasks_per_core.is_none() && !self.unmodelled.iter().any(bears_on_hint) {
            let is_plain =
                |given: &mut Given| given.name == "hint" && given.text().eq_ignore_ascii_case("nomultithread");
            let avoids_threads = self.unmodelled.extract_if(.., is_plain).count() > 0;
            request.threads_per_core = request.threads_per_core.or(avoids_threads.then_some(1));
        }
        request.unmodelled.extend(self.unmodelled.iter().map(|given| match &given.value {
            Some(value) => format!("--{}={value}", given.name),
            None => format!("--{}", given.name),
        }));
        request
    }
}

fn partitions(given: &Given) -> Parsed<Vec<String>> {
    let names: Vec<_> = given.text().split(',').filter(|name| !name.is_empty()).map(String::from).collect();
    if names.is_empty() && !given.text().is_empty() {
        Err(invalid(given, Expected::Partition, None))
    } else {
        Ok(names)
    }
}

fn one_of(given: &Given, word: &str, listed: &'static str) -> Parsed<()> {
    let choices: Vec<_> = listed.split(' ').collect();
    if choices.iter().any(|choice| choice.eq_ignore_ascii_case(word)) {
        return Ok(());
    }
    let meant = crate::text::slip_for(word, &choices).filter(|_| word == given.text());
    Err(invalid(given, Expected::OneOf(listed), meant.map(String::from)))
}

/// The command line does not win here: any two of the three options are fatal. Only the user knows which to keep.
fn memory_conflict(options: &[Given]) -> Option<Fault> {
    let mut memory = options.iter().filter(|given| matches!(given.name, "mem" | "mem-per-cpu" | "mem-per-gpu"));
    let first = memory.next()?;
    let second = memory.find(|given| given.name != first.name)?;
    Some(Fault::error(Problem::MemoryConflict { first: first.name, second: second.name }, &second.place))
}
