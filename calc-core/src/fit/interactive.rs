//! A job as srun or salloc would submit it, which a centre's rules may treat otherwise than a batch job.

use crate::job::filter::{self, Submitter};
use crate::job::{self, Judgement, Request, Verdict};
use crate::model::System;

/// What becomes of a job that is submitted with another command than sbatch.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Interactive {
    Alike,
    /// The rules change the job, or warn of it, and it still runs.
    Changed(Box<Judgement>),
    /// It does not start, or gets less than it asks for.
    Refused(Box<Judgement>),
}

impl Interactive {
    /// `command` is `srun` or `salloc`.
    pub fn of(cluster: &System, request: &Request, role: Option<&str>, command: &str) -> Self {
        if cluster.extras.rules.is_empty() {
            return Self::Alike;
        }
        let request = &Request { array: None, ..request.clone() };
        let batch = Submitter { role, ..Submitter::default() };
        let own = Submitter { command: Some(command), ..batch };
        let [as_batch, as_own] = [batch, own].map(|by| filter::apply(cluster, request, by));
        if (as_batch.actions, as_batch.refusal) == (as_own.actions, as_own.refusal) {
            return Self::Alike;
        }
        let judgement = Box::new(job::decide_typed(cluster, request, own, None));
        if judgement.verdict > Verdict::Depends || judgement.cut().is_some() {
            Self::Refused(judgement)
        } else {
            Self::Changed(judgement)
        }
    }

    pub fn is_refused(&self) -> bool {
        matches!(self, Self::Refused(_))
    }
}
