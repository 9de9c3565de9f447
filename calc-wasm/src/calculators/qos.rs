//! Every partition and QoS pair for a job, best first.

use clusterbook_core::System;
use clusterbook_core::fit::{self, Advice, Candidate, Interactive};
use clusterbook_core::job::Request;
use clusterbook_core::report::Report;
use clusterbook_core::sbatch::Parallelism;
use clusterbook_core::text::{counted, grouped};

use super::answer::{self, Item};
use super::job_form;
use crate::parts::{self, Tone};
use crate::{Calculator, Context, Form, Html, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "qos",
    title: "Which queue fits my job?",
    all_clusters: false,
    applies: |cluster| !cluster.partitions.is_empty(),
    tables: &["qos", "partitions"],
    run,
};

/// With more partitions than this, the rest are a click away.
const SHOWN_AT_FIRST: usize = 12;

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let cluster = form.system();
    let job = job_form::job(context.clusters, form);
    let role = job_form::role(context.clusters, form);
    let account = job_form::account(cluster, form);
    let job_name = form.field("job_name", "Job name").placeholder("optional").optional();
    let (request, parallelism) = job?;
    let queues = fit::queues(cluster);
    let shows_all = form.given("_all").is_some() || queues.len() <= fit::LISTED_IN_FULL;
    let shown = if shows_all { queues.len() } else { SHOWN_AT_FIRST };
    let advice = fit::advise(cluster, &Request { account, job_name, ..request }, role.as_deref(), &queues, shown);

    let best = advice.best().filter(|best| best.is_worth_trying());
    let above = best.map(|best| Report::of(cluster, &best.judgement));
    let list = List { id: context.id, cluster, role: role.as_deref(), above: above.as_ref(), parallelism };
    let mut view = match best.zip(above.as_ref()) {
        Some((best, report)) => recommendation(best, report, &advice, list.commands(best)),
        None => offers(&advice, parallelism),
    };
    let (title, items) = match shows_all {
        true => {
            ("Every queue, best first", advice.candidates.iter().map(|each| list.item(each, Html::default())).collect())
        }
        false => ("Each partition with its best QoS", list.by_partition(&advice)),
    };
    put!(view.body, "{}<ol class=cb-queues>{}</ol>", parts::heading(title), items);
    if !shows_all {
        view.body.push(parts::set_button(format!("Show all {}", grouped(queues.len())), &[("_all", "1")]));
    }
    Some(view)
}

fn recommendation(best: &Candidate, report: &Report, advice: &Advice, commands: Html) -> View {
    let headline = format!("{} {}", if best.judgement.is_confirmed() { "Use" } else { "Try" }, best.label);
    let passed_over = parts::notes(Tone::Info, advice.passed_over.iter().map(ToString::to_string));
    let mut view = answer::whole(report, Some(&headline), html!("{}{}", passed_over, commands));
    if best.judgement.exposure.is_preemptible() {
        view.summary += " The job may be preempted.";
    }
    view
}

fn offers(advice: &Advice, parallelism: Parallelism) -> View {
    let detail = if advice.offers.is_empty() {
        "Each queue below says why."
    } else {
        "These are the smallest changes that would."
    };
    let mut view = View { summary: "Nothing fits.".into(), body: parts::banner(Tone::Bad, "Nothing fits", detail) };
    for offer in &advice.offers {
        let changes = job_form::inputs_of(&offer.candidate.request, parallelism);
        let button = parts::set_button("Apply", &changes.iter().collect::<Vec<_>>());
        let caution =
            if offer.candidate.judgement.exposure.is_preemptible() { " It may be preempted there." } else { "" };
        put!(view.body, "<p class=cb-offer><span>{}{}</span> {}</p>", offer, caution, button);
        view.summary += &format!(" {offer}");
    }
    view
}

struct List<'a> {
    id: &'a str,
    cluster: &'a System,
    role: Option<&'a str>,
    above: Option<&'a Report>,
    parallelism: Parallelism,
}

impl List<'_> {
    fn commands(&self, Candidate { request, judgement, .. }: &Candidate) -> Html {
        let interactive =
            Interactive::of(self.cluster, request, self.role, self.parallelism.interactive_program().name());
        let mut commands = parts::notes(Tone::Info, interactive.notes(judgement));
        if !interactive.is_refused() {
            commands.push(parts::copyable("Interactive shell", self.parallelism.interactive(request)));
        }
        commands.push(parts::copyable("Script for sbatch", self.parallelism.script(request)));
        commands
    }

    fn item(&self, candidate: &Candidate, mut more: Html) -> Html {
        let report = &Report::of(self.cluster, &candidate.judgement);
        if candidate.is_worth_trying() && self.above != Some(report) {
            more.push(parts::details("Commands", self.commands(candidate)));
        }
        let (id, title) = (format!("{}-in-{}", self.id, candidate.label), html!("{}", candidate.label));
        Item { id, title, candidate, report, above: self.above, more }.html()
    }

    fn by_partition(&self, advice: &Advice) -> Html {
        let item = |group: &Vec<usize>| {
            let (best, others) = group.split_first()?;
            let others = advice.other_qos(others);
            Some(self.item(&advice.candidates[*best], parts::notes(Tone::Info, others)))
        };
        let mut items: Html = advice.by_partition.iter().take(SHOWN_AT_FIRST).filter_map(item).collect();
        if let hidden @ 1.. = advice.by_partition.len().saturating_sub(SHOWN_AT_FIRST) {
            put!(items, "<li><p>And {}.</p></li>", counted(hidden as u64, "more partition"));
        }
        items
    }
}
