//! Which of a site's clusters can run a job.

use clusterbook_core::fit::{self, Advice, Candidate};
use clusterbook_core::job::{Cause, NameKind};
use clusterbook_core::report::Report;
use clusterbook_core::text::{counted, listed};

use super::answer::Item;
use super::job_form;
use crate::inputs::url_encoded;
use crate::parts::{self, Tone};
use crate::{Calculator, Context, Form, Html, Inputs, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "clusters",
    title: "Which cluster can run my job?",
    all_clusters: true,
    applies: |cluster| !cluster.partitions.is_empty(),
    tables: &[],
    run,
};

/// How much is known of a job on one cluster, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Takes,
    /// It breaks no published limit, and some limits are not published.
    MayTake,
    /// The data cannot decide, or does not say that what the job names exists.
    Unknown,
    Refuses,
}

impl Standing {
    fn of(best: Option<&Candidate>) -> Self {
        match best.filter(|best| best.is_worth_trying()).map(|best| &best.judgement) {
            Some(judgement) if !judgement.is_confirmed() => Self::Unknown,
            Some(judgement) if judgement.unchecked.is_empty() => Self::Takes,
            Some(_) => Self::MayTake,
            None => Self::Refuses,
        }
    }
}

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let job = job_form::job(context.clusters, form);
    let role = job_form::role(context.clusters, form);
    let (request, parallelism) = job?;
    let mut rows = Vec::new();
    for cluster in form.systems() {
        let role = role.as_deref().filter(|role| cluster.roles.get(role).is_some());
        let advice = fit::advise(cluster, &request, role, &fit::queues(cluster), 1);
        let mut inputs = job_form::inputs_of(&request, parallelism);
        inputs.update(&role.map(|role| Inputs::of([("role", role)])).unwrap_or_default());
        let (id, link) = (format!("{}-on-{}", context.id, cluster.id), url_encoded(&cluster.id));
        let more = html!(
            "{}<a target=_blank href=\"{}{}/qos.html#{}\">Commands and every queue on {}</a>",
            parts::notes(Tone::Info, remarks(&advice)),
            context.base,
            link,
            without_unknown_type(inputs, advice.best()),
            cluster.name
        );
        let item = match advice.best() {
            Some(candidate) => {
                let queue = if candidate.label == cluster.name { "" } else { &candidate.label };
                let title = html!("{} <small>{}</small>", cluster.name, queue);
                Item { id, title, candidate, report: &Report::of(cluster, &candidate.judgement), above: None, more }
                    .html()
            }
            None => {
                let badge = parts::badge(Tone::Bad, "No queue is open to you");
                html!("<li class=cb-bad><p><b>{}</b> {}</p>{}</li>", cluster.name, badge, more)
            }
        };
        rows.push((Standing::of(advice.best()), cluster.name.as_str(), item));
    }
    let of = |wanted| rows.iter().filter(move |(standing, ..)| *standing == wanted);
    let standings = [Standing::Takes, Standing::MayTake, Standing::Unknown, Standing::Refuses];
    let names = standings.map(|standing| of(standing).map(|(_, name, _)| *name).collect::<Vec<_>>());
    let (tone, headline, detail) = overview(&names, rows.len());
    let items: Html = standings.into_iter().flat_map(of).map(|(.., item)| item.clone()).collect();
    let body = html!("{}<ol class=cb-queues>{}</ol>", parts::banner(tone, &headline, &detail), items);
    Some(View { summary: format!("{headline}. {detail}"), body })
}

fn remarks(advice: &Advice) -> Vec<String> {
    advice.passed_over.iter().map(ToString::to_string).chain(advice.offers.iter().map(ToString::to_string)).collect()
}

/// A cluster's own form would only refuse a type of GPU that the cluster is known to lack.
fn without_unknown_type(mut inputs: Inputs, best: Option<&Candidate>) -> Inputs {
    let is_type = |cause: &Cause| matches!(cause, Cause::UnknownName { kind: NameKind::GpuType, .. });
    if best.is_none_or(|best| best.judgement.reasons.iter().any(is_type)) {
        inputs.set("gpu", "");
    }
    inputs
}

/// Only a cluster on which everything was checked is said to take the job.
fn overview([takes, may_take, unknown, _]: &[Vec<&str>; 4], all: usize) -> (Tone, String, String) {
    let share = |names: &[&str]| format!("{} of {}", names.len(), counted(all as u64, "cluster"));
    let (tone, headline) = match (takes.is_empty(), may_take.is_empty()) {
        (false, _) => (Tone::Ok, format!("{} can take this job", share(takes))),
        (true, false) => (Tone::Warn, format!("No published limit is broken on {}", share(may_take))),
        (true, true) if unknown.is_empty() => (Tone::Bad, "No cluster is known to run this job".into()),
        (true, true) => (Tone::Warn, "No cluster is known to run this job".into()),
    };
    let sentences = [
        (takes, "Every limit is met on ", "."),
        (may_take, "Some limits could not be checked on ", ". They are named below."),
        (unknown, "The data cannot decide for ", "."),
    ];
    let said = sentences.into_iter().filter(|(names, ..)| !names.is_empty());
    let said: Vec<String> =
        said.map(|(names, before, after)| [before, &listed(names, "and"), after].concat()).collect();
    (tone, headline, if said.is_empty() { "Each says why below.".into() } else { said.join(" ") })
}
