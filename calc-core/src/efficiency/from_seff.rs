//! Runs from the output of Slurm's `seff`, which shows neither the queue, nor the GPUs, nor the time limit.

use std::sync::Arc;

use super::from_sacct::cpu_ms;
use super::run::{Evidence, MIB, Run, Used};
use super::waste::Waste;
use super::{Problem, Report};
use crate::cost::Amounts;
use crate::job;
use crate::sacct::{self, Rate, State};
use crate::units::{Duration, Exact, digits};

pub(super) fn is_seff(text: &str) -> bool {
    // seff's first lines are near the top, and sacct's output can be long.
    let is_of_seff = |line: &str| ["Job ID:", "CPU Utilized:"].iter().any(|key| line.trim_start().starts_with(key));
    sacct::lines(text.trim_start_matches('\u{feff}')).take(200).any(is_of_seff)
}

/// The lines of one job: the number, the key and the value of each.
struct Block<'a>(Vec<(usize, &'a str, &'a str)>);

pub(super) fn read<'a>(text: &'a str, report: &mut Report<'a>) -> Result<(), Problem> {
    let mut blocks: Vec<Block> = Vec::new();
    for (line, number) in sacct::lines(text.trim_start_matches('\u{feff}')).zip(1..) {
        let Some((key, value)) = line.trim().split_once(": ") else { continue };
        blocks.extend((key == "Job ID").then(|| Block(Vec::new())));
        blocks.last_mut().into_iter().for_each(|block| block.0.push((number, key, value.trim())));
    }
    let cluster = report.cluster;
    let scripted = report.script.as_ref().map(|script| job::decide(cluster, script.request(), None, None));
    let partition = scripted.as_ref().and_then(|answer| cluster.partition(answer.partition.as_deref()?));
    let partition = partition.map(|(key, _)| key).or(cluster.implied_partition());
    let qos = scripted.as_ref().and_then(|answer| cluster.qos.get_ignoring_case(answer.qos.as_deref()?));
    let allocation = scripted.as_ref().and_then(|answer| answer.allocation.as_ref());
    let (mut waste, mut problems) = (Waste::default(), Vec::new());
    for block in &blocks {
        let Ok(mut run) = block.run().map_err(|problem| problems.push(problem)) else { continue };
        (run.partition, run.qos) = (partition, qos.map(|(name, _)| name));
        if let Some(allocation) = allocation {
            let reserved = Arc::make_mut(&mut run.reserved);
            allocation.gpu_types.iter().for_each(|(kind, count)| reserved.add_gpus(Some(kind), *count));
            reserved.add_gpus(None, allocation.gpus.saturating_sub(reserved.get("gpus")));
            run.limit = allocation.time_limit_min.value().map(Duration::from_minutes);
        }
        let rate = Rate::of(
            cluster,
            &cluster.extras,
            &run.reserved,
            partition,
            run.qos.or(cluster.default_qos.as_deref()).or(Some("")),
        );
        run.price = rate.ok().map(|rate| waste.price(&run, rate));
        report.runs.push(run);
    }
    if report.runs.is_empty() {
        let cut = || Problem { line: None, message: "the first line of seff, `Job ID:`, is missing".into() };
        return Err(problems.into_iter().next().unwrap_or_else(cut));
    }
    report.unread = problems.len() as u64;
    let left_out =
        |problem: Problem| format!("The job on line {} is left out: {}.", problem.line.unwrap_or(1), problem.message);
    report.warnings.extend(problems.into_iter().take(5).map(left_out));
    report.warnings.push(match scripted {
        Some(_) => {
            "`seff` does not show the partition, the GPUs or the time limit, so they are taken from the script.".into()
        }
        None => format!(
            "`seff` does not show the partition, the GPUs or the time limit. The price and the request are for a job \
             with no GPUs{}. If yours differs, give its script too, or use sacct.",
            partition.map(|name| format!(" in {name}")).unwrap_or_default()
        ),
    });
    Ok(())
}

impl<'a> Block<'a> {
    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(_, name, _)| *name == key).map(|(.., value)| *value)
    }

    fn read<T>(&self, key: &str, read: impl Fn(&'a str) -> Option<T>) -> Result<T, Problem> {
        let message = match self.get(key).map(|value| read(value).ok_or(value)) {
            Some(Ok(value)) => return Ok(value),
            Some(Err(value)) => format!("`{value}` is not what seff prints after `{key}:`"),
            None => format!("its line `{key}:` is missing"),
        };
        Err(Problem { line: Some(self.0[0].0), message })
    }

    fn run(&self) -> Result<Run<'a>, Problem> {
        let state = self.read("State", |value| value.split(' ').next())?;
        let mut run = Run {
            id: self.get("Array Job ID").unwrap_or(self.0[0].2),
            name: None,
            user: self.get("User/Group").and_then(|value| value.split('/').next()),
            partition: None,
            state,
            elapsed: Duration::default(),
            price: None,
            account: None,
            qos: None,
            outcome: State::named(state),
            reserved: Arc::default(),
            limit: None,
            used: Used::default(),
        };
        if run.outcome == State::Pending {
            return Ok(run);
        }
        run.elapsed = self.read("Job Wall-clock time", Duration::from_slurm)?;
        let nodes = self.get("Nodes").and_then(digits).unwrap_or(1).max(1);
        // "Cores per node" is rounded down, and the core-walltime is exact.
        let core_time = self.read("CPU Efficiency", |value| Duration::from_slurm(value.split(' ').nth(2)?))?;
        let listed = self.get("Cores per node").or(self.get("Cores")).and_then(digits).unwrap_or(1);
        let cpus = core_time.seconds().checked_div(run.elapsed.seconds()).unwrap_or(listed.saturating_mul(nodes));
        let reserved = self.read("Memory Efficiency", |value| bytes(value.split_once(" of ")?.1))?;
        let mut amounts = Amounts::default().with("cpus", cpus).with("nodes", nodes);
        if reserved > 0 {
            amounts.add("mem", reserved.div_ceil(MIB));
        }
        run.reserved = Arc::new(amounts);
        let (cpu, memory) = (self.read("CPU Utilized", cpu_ms)?, self.read("Memory Utilized", bytes)?);
        if run.outcome != State::Running && (cpu > 0 || memory > 0) {
            // Older releases say so when they multiply the largest task's peak.
            let is_estimate = self.get("Memory Utilized").is_some_and(|value| value.contains("estimated"));
            run.used = Used {
                cpu_ms: Some(cpu),
                memory: Some(memory).filter(|bytes| *bytes > 0),
                // All of it may have been on one node.
                node_memory: memory,
                sure_node_memory: if is_estimate { 0 } else { memory / nodes },
                evidence: Evidence::Seff,
                ..Used::default()
            };
        }
        Ok(run)
    }
}

/// `1.50 GB`, which to seff is binary.
fn bytes(text: &str) -> Option<u64> {
    let mut words = text.split(' ');
    let (number, unit) = (words.next()?.parse::<Exact>().ok()?, words.next()?);
    let power = ["B", "KB", "MB", "GB", "TB", "PB"].iter().position(|name| *name == unit)?;
    Some((number * (1 << (10 * power)).into()).ceil())
}
