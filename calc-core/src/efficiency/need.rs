//! From what some runs used to what the next one needs.

use super::amount::{Amount, memory, time};
use super::run::{Evidence, Run};
use crate::job::{Gpus, MemoryRequest, NodeRange, Request, TimeRequest};
use crate::model::Cluster;
use crate::sacct::State;
use crate::units::{Duration, Exact, Memory};

/// Headroom, in percent.
pub(super) const CPU_HEADROOM: u64 = 20;
const TIME_HEADROOM: u64 = 25;
const TIME_HEADROOM_WITH_FEWER_CPUS: u64 = 50;

pub(super) struct Need {
    pub nodes: u64,
    pub tasks: u64,
    pub cpus_per_task: u64,
    /// The most CPUs at work in a run. `None` if the CPUs must stay as they were.
    pub busy: Option<Exact>,
    /// MiB on each node. `None` if nothing is known.
    pub memory: Option<Amount>,
    /// Minutes. `None` if a run was cut short, and its limit is not known.
    pub time: Option<Amount>,
    pub time_headroom: u64,
    pub ran_out_of_memory: bool,
    pub timed_out: bool,
}

/// The most that a program with one thread keeps busy, with its helpers.
pub(super) fn about_one_cpu() -> Exact {
    Exact::ratio(115, 100)
}

/// The CPUs for a task that kept so many busy. One busy CPU needs no second.
pub(super) fn cpus_for(busy: Exact) -> u64 {
    if busy <= Exact::ONE { 1 } else { (busy * Exact::ratio(100 + CPU_HEADROOM, 100)).ceil() }
}

/// Whether the run's CPU time and tasks tell how it used its CPUs.
pub(super) fn shows_cpus(run: &Run) -> bool {
    !run.hit_limit() && !matches!(run.used.evidence, Evidence::StepsOverlap | Evidence::SomeNodes)
}

fn tasks_of(run: &Run) -> u64 {
    match run.used.evidence {
        // The recorded tasks are not all of them: mpirun starts its own, and so do steps side by side.
        Evidence::StepsOverlap => run.cpus(),
        Evidence::SomeNodes | Evidence::Seff if run.nodes() > 1 => run.cpus(),
        _ => run.used.tasks.max(run.nodes()).min(run.cpus()),
    }
    .max(1)
}

impl Need {
    /// `sized` are the runs that advice can rest on. The others can only add to what is needed.
    pub fn of(sized: &[&Run], all: &[&Run]) -> Self {
        let most = |amount: &dyn Fn(&Run) -> u64| sized.iter().map(|run| amount(run)).max().unwrap_or(1);
        let per_task = |run: &Run| {
            let (tasks, reserved) = (tasks_of(run), run.cpus());
            let busy = run.busy() / tasks.into();
            match shows_cpus(run) {
                // Where CPUs are not fenced off, a job can use more than it has.
                true if run.busy() > Exact::from(reserved) * Exact::ratio(11, 10) => busy.ceil(),
                true => cpus_for(busy).min((reserved / tasks).max(busy.ceil().min(reserved.div_ceil(tasks)))),
                false => reserved.div_ceil(tasks),
            }
        };
        let tasks = most(&tasks_of);
        let others = all.iter().filter(|run| run.no_advice().is_some());
        let for_others = others.map(|run| cpus_for(run.busy()).min(run.cpus()).div_ceil(tasks));
        let cpus_per_task = for_others.fold(most(&per_task).max(1), u64::max);
        let busiest = all.iter().map(|run| run.busy()).max().unwrap_or_default();
        let time_headroom = time_headroom(busiest, most(&|run| run.cpus()), tasks.saturating_mul(cpus_per_task));
        let ended_so = |state| sized.iter().any(|run| run.outcome == state);
        let times = all.iter().map(|run| time(run, time_headroom));
        Self {
            nodes: most(&|run| run.nodes()),
            tasks,
            cpus_per_task,
            busy: Some(busiest).filter(|_| sized.iter().all(|run| shows_cpus(run))),
            memory: all.iter().filter_map(|run| memory(run)).reduce(Amount::max),
            time: times.reduce(|one, other| Some(one?.max(other?))).flatten(),
            time_headroom,
            ran_out_of_memory: ended_so(State::OutOfMemory),
            timed_out: ended_so(State::Timeout),
        }
    }

    /// A request like that of the runs, as yet without its memory and time. `like` gives the queue and the GPUs.
    pub fn request(&self, cluster: &Cluster, like: &Run) -> Request {
        let gpus = like.gpus();
        let small = |count: u64| u32::try_from(count).unwrap_or(u32::MAX);
        let mut types = like.reserved.gpu_types().map(|(kind, _)| kind);
        let is_known = |kind: &str| cluster.has_gpu_type(kind) || cluster.gpu_types().is_empty();
        let kind = types.next().filter(|kind| types.next().is_none() && is_known(kind)).map(String::from);
        let mut request = Request {
            partitions: like
                .partition
                .filter(|name| cluster.partition(name).is_some())
                .map(String::from)
                .into_iter()
                .collect(),
            account: like
                .account
                .filter(|it| cluster.accounts.is_empty() || cluster.accounts.get(it).is_some())
                .map(String::from),
            cpus_per_task: Some(small(self.cpus_per_task)),
            ntasks: Some(small(self.tasks)),
            ..Request::default()
        };
        self.spread_evenly(&mut request);
        match gpus {
            0 => {}
            _ if gpus.is_multiple_of(self.nodes) => {
                request.gpus_per_node.push(Gpus { kind, count: small(gpus / self.nodes) })
            }
            _ => request.gpus_per_job.push(Gpus { kind, count: small(gpus) }),
        }
        request
    }

    /// Left to itself, Slurm may put most tasks on one node, where an even share of memory would be too little.
    pub fn spread_evenly(&self, request: &mut Request) {
        let nodes = u32::try_from(self.nodes).unwrap_or(u32::MAX);
        request.nodes = Some(NodeRange::exactly(nodes));
        request.ntasks_per_node = request.ntasks.filter(|_| nodes > 1).map(|tasks| tasks.div_ceil(nodes));
    }

    /// `base` with this much memory on each node, in the form in which it asks for memory, and this many minutes.
    pub fn sized(&self, base: &Request, mib: Option<u64>, minutes: Option<u64>) -> Request {
        let per_node = |count: u64| (count / self.nodes).max(1);
        let share = |mib: u64, among: u64| Memory::from_mib(mib.div_ceil(among));
        let tasks = base.ntasks.map_or(base.ntasks_per_node.map_or(1, u64::from).saturating_mul(self.nodes), u64::from);
        let sum = |gpus: &[Gpus]| gpus.iter().map(|gpus| u64::from(gpus.count)).sum::<u64>();
        let in_all = sum(&base.gpus_per_job).max(sum(&base.gpus_per_task).saturating_mul(tasks));
        let gpus = sum(&base.gpus_per_node).max(per_node(in_all));
        let cpus = match base.cpus_per_gpu {
            Some(each) => gpus.saturating_mul(each.into()).max(1),
            None => per_node(tasks.saturating_mul(base.cpus_per_task.unwrap_or(1).into())),
        };
        let memory = mib.map(|mib| match base.memory {
            Some(MemoryRequest::PerCpu(_)) if !base.exclusive => MemoryRequest::PerCpu(share(mib, cpus)),
            Some(MemoryRequest::PerGpu(_)) if !base.exclusive => MemoryRequest::PerGpu(share(mib, gpus)),
            _ => MemoryRequest::PerNode(Memory::from_mib(mib)),
        });
        let limit = minutes.map(Duration::from_minutes);
        Request {
            memory: memory.or(base.memory),
            time: limit.map(TimeRequest::Limited).or(base.time),
            time_min: base.time_min.map(|least| least.min(limit.unwrap_or(least))),
            ..base.clone()
        }
    }
}

/// An average hides the moments in which all the CPUs were busy, and those take longer with fewer. Work that kept
/// `busy` CPUs busy takes at most `(busy - 1) / cpus` longer on `cpus` of them (Brent's theorem).
fn time_headroom(busy: Exact, had: u64, cpus: u64) -> u64 {
    if cpus >= had {
        return TIME_HEADROOM;
    }
    let slower = (busy.max(Exact::ONE) - Exact::ONE).min((had - cpus).into()) / cpus.into();
    ((slower * 10.into()).ceil() * 10).max(TIME_HEADROOM_WITH_FEWER_CPUS)
}
