//! Advice with every answer in words, as JSON has it.

use serde::Serialize;

use super::advice::{Advice, advise, best_of};
use super::candidate::Candidate;
use super::offer::Offer;
use super::queues::queues;
use crate::job::{Answer, Request, Verdict};
use crate::model::{Cluster, System};

/// Every queue's answer to a job.
#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    /// Best first: fits, open to this user, not preemptible, meant for such a job, cheapest, smallest.
    pub options: Vec<Choice>,
    /// The smallest changes that would make the job fit. Empty if it already does.
    pub suggestions: Vec<Suggestion>,
}

/// One partition and QoS pair.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Choice {
    #[serde(flatten)]
    pub answer: Answer,
    /// The job as it must be submitted to this queue, with every mandatory option.
    #[serde(skip)]
    pub request: Request,
    /// "dpart / medium".
    pub label: String,
    /// False if the queue is kept for a role that the user lacks.
    pub open: bool,
    /// Who the queue is kept for: "contributors".
    pub restricted_to: Option<String>,
    /// False if the job may run here but belongs elsewhere, as a small job does on large-memory nodes.
    pub meant_for_job: bool,
}

impl Choice {
    pub fn usable(&self) -> bool {
        self.answer.verdict == Verdict::Fits && self.open
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    /// "Ask for 1 GPU on dpart / default."
    pub message: String,
    pub choice: Choice,
}

impl From<&Candidate> for Choice {
    fn from(candidate: &Candidate) -> Self {
        Self {
            answer: candidate.judgement.answer(),
            request: candidate.request.clone(),
            label: candidate.label.clone(),
            open: candidate.open,
            restricted_to: candidate.restricted_to.clone(),
            meant_for_job: candidate.meant_for_job,
        }
    }
}

impl From<&Offer> for Suggestion {
    fn from(offer: &Offer) -> Self {
        Self { message: offer.to_string(), choice: (&offer.candidate).into() }
    }
}

/// Judges a job in every queue, whichever it names. `role` is a key of the cluster's roles.
pub fn fit(cluster: &Cluster, request: &Request, role: Option<&str>) -> Fit {
    fit_among(cluster, request, role, queues(cluster))
}

/// As [`fit`], in only some of the [`queues`].
pub fn fit_among(cluster: &Cluster, request: &Request, role: Option<&str>, pairs: Vec<(&str, Option<&str>)>) -> Fit {
    best_among(cluster, request, role, &pairs, usize::MAX)
}

/// As [`fit_among`], with only the first `count` options. Every queue is judged, but only these are put into words.
pub fn best_among(
    cluster: &Cluster,
    request: &Request,
    role: Option<&str>,
    pairs: &[(&str, Option<&str>)],
    count: usize,
) -> Fit {
    Fit::of(&advise(&cluster.into(), request, role, pairs, count), count)
}

impl Fit {
    /// The first `count` candidates of some advice, in words.
    pub fn of(advice: &Advice, count: usize) -> Self {
        Self {
            options: advice.candidates.iter().take(count).map(Choice::from).collect(),
            suggestions: advice.offers.iter().map(Suggestion::from).collect(),
        }
    }

    /// As [`fit`], with all that the cluster's file says.
    pub fn on(system: &System, request: &Request, role: Option<&str>) -> Self {
        Self::of(&advise(system, request, role, &queues(system), usize::MAX), usize::MAX)
    }
}

/// The first usable option of [`fit_among`], without the cost of sorting the rest or of seeking suggestions.
pub fn best_usable(
    cluster: &Cluster,
    request: &Request,
    role: Option<&str>,
    pairs: &[(&str, Option<&str>)],
) -> Option<Choice> {
    best_of(&cluster.into(), request, role, pairs).as_ref().map(Choice::from)
}
