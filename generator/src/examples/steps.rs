//! The steps of a whole script that ask for more than their job has.

use clusterbook_core::System;
use clusterbook_core::cost::Amounts;
use clusterbook_core::job::Judgement;
use clusterbook_core::sbatch::{Fault, Problem, Submitted, oversized_step};

/// On any cluster, a job has no more nodes than it asks for.
pub fn with_too_many_nodes(script: &Submitted) -> Vec<Fault> {
    let mut anywhere = Judgement::unread();
    anywhere.largest = script.request.nodes.map(|_| Amounts::default());
    let faults = script.steps.iter().filter_map(|step| oversized_step(&script.request, &anywhere, step));
    faults.filter(|fault| resource(fault) == Some("nodes")).collect()
}

pub fn too_large(cluster: &System, script: &Submitted, judgement: &Judgement) -> Vec<Fault> {
    // A file that is not complete may not say that jobs get whole nodes. Then only a script at odds with itself fails.
    let is_known = cluster.complete || judgement.has_whole_nodes;
    let fault = |step| {
        oversized_step(&script.request, judgement, step).filter(|fault| is_known || job_states(script, step, fault))
    };
    script.steps.iter().filter_map(fault).collect()
}

fn resource(fault: &Fault) -> Option<&'static str> {
    match fault.problem {
        Problem::StepTooLarge { resource, .. } => Some(resource),
        _ => None,
    }
}

/// Whether the job itself gives the amount that the step exceeds.
fn job_states(script: &Submitted, step: &Submitted, fault: &Fault) -> bool {
    let job = &script.request;
    match resource(fault) {
        Some("cpus") => {
            job.ntasks.or(job.ntasks_per_node).is_some()
                && (job.cpus_per_task.is_some() || step.request.cpus_per_task.is_none())
        }
        Some("mem") => job.memory.is_some(),
        Some("gpus") => [&job.gpus_per_job, &job.gpus_per_node, &job.gpus_per_task].iter().any(|it| !it.is_empty()),
        _ => true,
    }
}
