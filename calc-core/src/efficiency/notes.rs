//! The words that go with a suggestion.

use super::amount::MEMORY_HEADROOM;
use super::need::{CPU_HEADROOM, Need, about_one_cpu, shows_cpus};
use super::run::{Evidence, Run, SHORTEST};
use crate::fit::Candidate;
use crate::job::{Caution, Gap};
use crate::text::{counted, listed};
use crate::units::Exact;

/// `memory_is_cut` and `time_is_cut` tell that no queue gives all that was wanted.
pub(super) fn headroom(need: &Need, memory_is_cut: bool, time_is_cut: bool) -> String {
    let memory = match need {
        _ if memory_is_cut => "as much memory as the queue allows".into(),
        Need { ran_out_of_memory: true, .. } => "at least twice the memory that ran out".into(),
        Need { memory: Some(memory), .. } if memory.is_kept => "the same memory".into(),
        _ => format!("{MEMORY_HEADROOM}% more memory than the peak"),
    };
    let time = match need {
        _ if time_is_cut => "as much time as the queue allows".into(),
        Need { timed_out: true, .. } => "at least twice the time that ran out".into(),
        Need { time: Some(time), .. } if time.is_kept => "the same time".into(),
        _ => format!("{}% more time than the longest run", need.time_headroom),
    };
    let cpus = match need.busy {
        None => "the same CPUs".into(),
        Some(busy) if busy <= need.tasks.into() => "one CPU for each task".into(),
        Some(_) => format!("up to {CPU_HEADROOM}% more CPUs than were busy"),
    };
    let parts: Vec<String> =
        [need.memory.map(|_| memory), need.time.map(|_| time), Some(cpus)].into_iter().flatten().collect();
    format!("This asks for {}, rounded up.", listed(&parts, "and"))
}

pub(super) fn about(need: &Need, runs: &[&Run], like: &Run, choice: &Candidate, has_script: bool) -> Vec<String> {
    let mut notes =
        Vec::from_iter(parallelism(runs, like).filter(|_| need.busy.is_none_or(|it| it <= about_one_cpu())));
    let cpus = need.tasks.saturating_mul(need.cpus_per_task);
    if need.busy.is_some() && need.cpus_per_task > 1 && cpus < like.cpus() {
        notes.push("Tell the program of its fewer CPUs: give it `$SLURM_CPUS_PER_TASK` threads.".into());
    }
    if !has_script && cpus > need.nodes && like.used.tasks <= like.nodes() {
        notes.push(
            "The records do not show how the CPUs were divided among tasks. For MPI, ask for them as tasks; for \
             threads, with `--cpus-per-task`. Give the script, and its own form is kept."
                .into(),
        );
    }
    if let Some(others) = Some(like.other_resources()).filter(|others| !has_script && !others.is_empty()) {
        notes.push(format!("The job also held {}. Keep your options for that.", listed(&others, "and")));
    }
    if let Some(share) = runs.iter().filter_map(|run| run.gpu_efficiency()).reduce(f64::max).filter(|it| *it < 0.5) {
        let percent = (share * 100.0).round() as u64;
        notes.push(format!("The GPUs were at most {percent}% busy. They are kept, but fewer or smaller ones may do."));
    }
    if need.time.is_none() {
        notes.push("The job's time limit is not known. Keep your own `--time`.".into());
    }
    if let Some(old) = like.partition.filter(|old| choice.judgement.partition.as_deref().is_some_and(|new| new != *old))
    {
        notes.push(format!(
            "This moves the job from {old} to {}, whose nodes may run it at another speed.",
            choice.label
        ));
    } else if let Some(old) = like.qos.filter(|old| choice.judgement.qos.as_deref().is_some_and(|new| new != *old)) {
        notes.push(format!("This moves the job from QoS {old} to {}, which suits its size.", choice.label));
    }
    notes.extend(doubts(choice));
    if runs.iter().any(|run| run.reserved != like.reserved) {
        notes.push("These runs reserved different amounts. If they are different work, give each its own name.".into());
    }
    notes.extend(runs.iter().filter(|run| run.used.memory.is_some()).map(|run| run.used.evidence).max().map(certainty));
    notes
}

/// What may yet keep the job from running in its new queue.
fn doubts(choice: &Candidate) -> Vec<String> {
    let judgement = &choice.judgement;
    let is_preemption = |caution: &&Caution| matches!(caution, Caution::Preemptible(_));
    let mut doubts: Vec<String> = judgement.reasons.iter().map(|cause| cause.reason().message).collect();
    doubts.extend(judgement.warnings.iter().filter(is_preemption).map(|caution| caution.reason().message));
    let unchecked: Vec<String> = judgement.unchecked.iter().map(Gap::to_string).collect();
    doubts.extend((!unchecked.is_empty()).then(|| format!("Not checked: {}.", unchecked.join("; "))));
    doubts
}

fn parallelism(runs: &[&Run], like: &Run) -> Option<String> {
    let busy = runs.iter().filter(|run| run.elapsed >= SHORTEST).map(|run| run.busy()).max();
    let busy = busy.filter(|_| like.cpus() > 1)?;
    let cpus = counted(like.cpus(), "CPU");
    // The CPU time of a job that was killed, or of nodes that Slurm did not watch, may be missing.
    if busy < Exact::ratio(1, 4) && like.gpus() == 0 && runs.iter().all(|run| shows_cpus(run)) {
        return Some(format!(
            "Its {cpus} were nearly idle. The job may spend its time waiting for files or the network."
        ));
    }
    (Exact::ratio(1, 4) <= busy && busy <= about_one_cpu()).then(|| {
        format!(
            "About one of its {cpus} was busy, so the program may not run in parallel. If it should, check its \
             thread count or its `srun` line before you take this advice."
        )
    })
}

fn certainty(evidence: Evidence) -> String {
    let particular = match evidence {
        Evidence::OneTask => "",
        Evidence::AllTasks => " It is the sum of the tasks' peaks, which need not have come at once.",
        Evidence::LargestTask => {
            " It is the largest task's peak times the number of tasks, which is too high if the tasks differ."
        }
        Evidence::Seff => " seff does not show how it was spread, so one node is sized to hold it all.",
        Evidence::StepsOverlap => {
            " Steps ran side by side: the picture shows the largest, and the request has room for them all."
        }
        Evidence::SomeNodes => {
            " No step ran on every node, so the memory and CPUs are kept. Either some nodes did nothing, or Slurm did \
             not see their work."
        }
    };
    format!("The memory figure is sampled, often every 30 seconds, so a short peak can be missed.{particular}")
}
