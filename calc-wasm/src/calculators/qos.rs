//! Every partition and QoS pair for a job, best first.

use clusterbook_core::fit::{self, Choice, Fit};
use clusterbook_core::job::{Request, Verdict};
use clusterbook_core::sbatch::write;
use clusterbook_core::text::grouped;

use super::{job_form, verdict};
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

/// A large cluster has hundreds of pairs. The rest are a click away.
const SHOWN_AT_FIRST: usize = 12;

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let cluster = context.cluster();
    let request = job_form::job(context.clusters, form);
    let role = job_form::role(context.clusters, form);
    let account = job_form::account(cluster, form);
    let job_name = form.field("job_name", "Job name").placeholder("optional").optional();
    let queues = fit::queues(cluster);
    let shown = if form.given("_all").is_some() { queues.len() } else { SHOWN_AT_FIRST };
    let fit = fit::best_among(cluster, &Request { account, job_name, ..request }, role.as_deref(), &queues, shown);

    let first = fit.options.first();
    let mut view = match first.filter(|best| best.open && best.answer.verdict <= Verdict::Depends) {
        Some(best) => recommendation(best),
        None => smallest_changes(&fit),
    };
    let item = |(index, choice): (usize, &Choice)| {
        let offered = index > 0 && choice.open && choice.answer.verdict <= Verdict::Depends;
        let more = if offered { parts::details("Commands", commands(&choice.request)) } else { Html::default() };
        verdict::queue(&format!("{}-in-{}", context.id, choice.label), &html!("{}", choice.label), choice, &more)
    };
    let items: Html = fit.options.iter().enumerate().map(item).collect();
    put!(view.body, "{}<ol class=cb-queues>{}</ol>", parts::heading("Every queue, best first"), items);
    if queues.len() > shown {
        view.body.push(parts::set_button(format!("Show all {}", grouped(queues.len())), &[("_all", "1")]));
    }
    if let Some(first) = first {
        view.body.push(verdict::small_print(cluster, &first.answer));
    }
    Some(view)
}

fn recommendation(best: &Choice) -> View {
    let answer = &best.answer;
    let headline = format!("{} {}", if best.usable() { "Use" } else { "Try" }, best.label);
    let caution = if answer.preemptible { " The job may be preempted." } else { "" };
    let detail = format!("{}: {}{caution}", answer.headline(), verdict::allocation(answer));
    let tone = if answer.preemptible { Tone::Warn } else { verdict::tone(answer.verdict) };
    let body = html!("{}{}", parts::banner(tone, &headline, &detail), commands(&best.request));
    View { summary: format!("{headline}. {detail}"), body }
}

fn smallest_changes(fit: &Fit) -> View {
    let detail = if fit.suggestions.is_empty() {
        "Each queue below says why."
    } else {
        "These are the smallest changes that would."
    };
    let mut view = View { summary: "Nothing fits.".into(), body: parts::banner(Tone::Bad, "Nothing fits", detail) };
    for suggestion in &fit.suggestions {
        let message = parts::sentence(&suggestion.message);
        let changes = job_form::inputs_of(&suggestion.choice.request);
        let button = parts::set_button("Apply", &changes.iter().collect::<Vec<_>>());
        put!(view.body, "<p class=cb-offer><span>{}</span> {}</p>", parts::prose(&message), button);
        view.summary += &format!(" {message}");
    }
    view
}

fn commands(request: &Request) -> Html {
    let interactive = parts::copyable("Interactive shell", write::srun(request));
    html!("{}{}", interactive, parts::copyable("Script for sbatch", write::script(request, "# Your commands go here.")))
}
