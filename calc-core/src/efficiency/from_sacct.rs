//! Runs from sacct's rows. A job's row has what it reserved and its CPU time; its steps' rows have the memory.

use std::collections::HashMap;
use std::sync::Arc;

use super::run::{Evidence, Run, Used};
use super::waste::Waste;
use super::{Problem, Report};
use crate::cost::Amounts;
use crate::sacct::{self, Column, Fault, Pricer, Rate, Record, State, Steps};
use crate::units::{Duration, digits};

pub(super) const NEEDED: &[Column] = &[
    Column::Id,
    Column::State,
    Column::Tres,
    Column::Tasks,
    Column::TimeLimit,
    Column::Elapsed,
    Column::TotalCpu,
    Column::MaxRss,
];

pub(super) fn read<'a>(text: &'a str, report: &mut Report<'a>) -> Result<(), Problem> {
    let cluster = report.cluster;
    let mut output = sacct::read(text, NEEDED, Steps::Keep)?;
    let mut tallies = vec![Tally::default(); output.jobs.len()];
    for (run, step) in &output.steps {
        if let Err(fault) = tallies[*run].add(step) {
            output.gaps.add(step.line, fault);
            tallies[*run].is_damaged = true;
        }
    }
    // A step's row that cannot be read may have held the peak of the job above it.
    for line in &output.unread_steps {
        let above = output.jobs.partition_point(|job| job.line < *line).checked_sub(1);
        above.into_iter().for_each(|run| tallies[run].is_damaged = true);
    }
    let assumed_qos = (!output.has(Column::Qos)).then(|| cluster.default_qos.as_deref().unwrap_or_default());
    let (mut pricer, mut waste, mut known) = (Pricer::new(cluster, &cluster.extras), Waste::default(), HashMap::new());
    for (job, tally) in output.jobs.iter().zip(tallies) {
        match reserved(job, &mut known).and_then(|reserved| run(job, reserved, tally)) {
            Ok(mut run) => {
                let rate = pricer.rate_in(job, job.get(Column::Qos).or(assumed_qos)).ok();
                run.price = rate.map(|rate| waste.price(&run, rate));
                report.runs.push(run);
            }
            Err(fault) => output.gaps.add(job.line, fault),
        }
    }
    if let Some(problem) = output.gaps.problem().filter(|_| report.runs.is_empty()) {
        return Err(problem);
    }
    report.unread = output.gaps.rows(|_| true);
    report.warnings.extend(output.gaps.sentences("The report"));
    let lacks = [
        (Column::Name, true, "only an array's tasks are sized together"),
        (Column::Partition, cluster.partitions.len() > 1, "the jobs' queue, and perhaps their price, is not known"),
        (Column::Qos, Rate::depends_on_qos(cluster, &cluster.extras), "prices are those of the default QoS"),
    ];
    for (column, _, consequence) in lacks.into_iter().filter(|(column, matters, _)| *matters && !output.has(*column)) {
        report.warnings.push(format!(
            "There is no {} column, so {consequence}. Run `{}`.",
            column.name(),
            super::command(cluster)
        ));
    }
    Ok(())
}

type Known<'a> = HashMap<[Option<&'a str>; 2], Arc<Amounts>>;

fn reserved<'a>(job: &Record<'a>, known: &mut Known<'a>) -> Result<Arc<Amounts>, Fault<'a>> {
    let key @ [tres, nodes] = [job.filled(Column::Tres), job.filled(Column::Nodes)];
    if let Some(amounts) = known.get(&key) {
        return Ok(Arc::clone(amounts));
    }
    let mut amounts = tres.map(sacct::amounts).transpose()?.unwrap_or_default();
    if let Some(nodes) = nodes.and_then(sacct::count).filter(|_| amounts.known("nodes").is_none()) {
        amounts.add("nodes", nodes);
    }
    Ok(Arc::clone(known.entry(key).or_insert(Arc::new(amounts))))
}

/// A job's steps together.
#[derive(Clone, Copy, Default)]
struct Tally {
    used: Used,
    widest: u64,
    ran_out: bool,
    is_damaged: bool,
    /// Of the steps that srun started: their number, their run times and their memory on a node, added up.
    launched: u64,
    seconds: u64,
    stacked: u64,
}

impl Tally {
    fn add<'a>(&mut self, step: &Record<'a>) -> Result<(), Fault<'a>> {
        let count =
            |column| step.filled(column).map(|text| sacct::count(text).ok_or(Fault::Cell(column, text))).transpose();
        let tasks = count(Column::Tasks)?.unwrap_or(1).max(1);
        let nodes = count(Column::Nodes)?.or_else(|| entry(step.get(Column::Tres)?, "node")).unwrap_or(1).max(1);
        let peak = count(Column::MaxRss)?.unwrap_or(0);
        let (used, name) = (&mut self.used, step.id().rsplit('.').next().unwrap_or_default());
        self.ran_out |= step.state() == State::OutOfMemory;
        // MaxRSS is the peak of one task. seff 26.05 adds up every task's peak, which TRESUsageInTot has. Without that,
        // MaxRSS is multiplied by the tasks, as seff 22.05 and reportseff do.
        let summed = step.get(Column::Usage).filter(|_| tasks > 1).and_then(|usage| entry(usage, "mem"));
        let summed = summed.filter(|sum| peak > 0 && *sum >= peak);
        let total = summed.unwrap_or(peak.saturating_mul(tasks));
        let on_node = peak.saturating_mul(tasks.div_ceil(nodes)).min(total);
        if total > used.memory.unwrap_or(0) {
            used.memory = Some(total);
            used.evidence = match summed {
                _ if tasks == 1 => Evidence::OneTask,
                Some(_) => Evidence::AllTasks,
                None => Evidence::LargestTask,
            };
        }
        used.node_memory = used.node_memory.max(on_node);
        used.sure_node_memory = used.sure_node_memory.max(peak).max(summed.unwrap_or(0) / nodes);
        // Without NVML or RSMI, Slurm may list both figures as 0.
        let gpu = |column| entry(step.get(column).filter(|it| entry(it, "gres/gpumem") != Some(0))?, "gres/gpuutil");
        let of_tasks = || Some(gpu(Column::UsageOfTask)?.saturating_mul(tasks));
        used.gpu_percent = used.gpu_percent.max(gpu(Column::Usage).or_else(of_tasks));
        // The extern step has a task on every node, and is not the program.
        if name != "extern" {
            (used.tasks, self.widest) = (used.tasks.max(tasks), self.widest.max(nodes));
        }
        if digits(name).is_some() {
            self.launched += 1;
            self.seconds = self.seconds.saturating_add(step.elapsed.seconds());
            self.stacked = self.stacked.saturating_add(on_node);
        }
        Ok(())
    }
}

fn entry(list: &str, name: &str) -> Option<u64> {
    list.split(',').find_map(|entry| sacct::count(entry.strip_prefix(name)?.strip_prefix('=')?))
}

fn run<'a>(job: &Record<'a>, reserved: Arc<Amounts>, tally: Tally) -> Result<Run<'a>, Fault<'a>> {
    let cpu = job.filled(Column::TotalCpu).map(|text| cpu_ms(text).ok_or(Fault::Cell(Column::TotalCpu, text)));
    let limit = match job.filled(Column::TimeLimit) {
        None | Some("UNLIMITED" | "Partition_Limit" | "INVALID") => None,
        Some(text) => Some(Duration::from_slurm(text).ok_or(Fault::Cell(Column::TimeLimit, text))?),
    };
    let mut run = Run {
        id: job.id(),
        name: job.filled(Column::Name),
        user: job.filled(Column::User),
        partition: job.filled(Column::Partition),
        state: job.state_name().unwrap_or_default(),
        elapsed: job.elapsed,
        price: None,
        account: job.filled(Column::Account),
        qos: job.filled(Column::Qos),
        outcome: job.state(),
        reserved,
        limit,
        used: Used { cpu_ms: cpu.transpose()?.filter(|ms| *ms > 0 || tally.used.memory.is_some()), ..tally.used },
    };
    // Each step's time is rounded to a second.
    if tally.launched > 1 && tally.seconds > job.elapsed.seconds().saturating_add(tally.launched) {
        run.used.node_memory = run.used.node_memory.max(tally.stacked);
        run.used.evidence = Evidence::StepsOverlap;
    } else if tally.widest < run.nodes() {
        run.used.evidence = Evidence::SomeNodes;
    }
    match run.outcome {
        State::Pending | State::Running => run.used = Used::default(),
        _ if tally.ran_out => run.outcome = State::OutOfMemory,
        _ => {}
    }
    run.used.memory = run.used.memory.filter(|_| !tally.is_damaged);
    Ok(run)
}

/// `[D-][HH:]MM:SS[.mmm]`, in milliseconds.
pub(super) fn cpu_ms(text: &str) -> Option<u64> {
    let (clock, fraction) = text.split_once('.').unwrap_or((text, "000"));
    let seconds = Duration::from_slurm(clock).filter(|_| clock.contains(':'))?.seconds();
    let ms = digits(fraction.get(..fraction.len().min(3))?)? * 10u64.pow(3u32.saturating_sub(fraction.len() as u32));
    seconds.checked_mul(1000)?.checked_add(ms)
}
