//! Which of a site's clusters can run a job.

use clusterbook_core::fit;
use clusterbook_core::text::{counted, listed};

use super::{job_form, verdict};
use crate::inputs::url_encoded;
use crate::parts::{self, Tone};
use crate::{Calculator, Context, Form, Html, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "clusters",
    title: "Which cluster can run my job?",
    all_clusters: true,
    applies: |cluster| !cluster.partitions.is_empty(),
    tables: &[],
    run,
};

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let request = job_form::job(context.clusters, form);
    let role = job_form::role(context.clusters, form);
    let (mut able, mut fitting, mut others) = (Vec::new(), Html::default(), Html::default());
    for cluster in context.clusters {
        let role = role.as_deref().filter(|role| cluster.roles.get(role).is_some());
        let fit = fit::fit(cluster, &request, role);
        let Some(best) = fit.options.first() else { continue };
        let mut inputs = job_form::inputs_of(&request);
        if let Some(role) = role {
            inputs.set("role", role);
        }
        let changes = fit.suggestions.iter().map(|suggestion| &suggestion.message);
        let more = html!(
            "{}<a target=_blank href=\"{}{}/qos.html#{}\">Commands and every queue on {}</a>",
            parts::notes(Tone::Info, changes),
            context.base,
            url_encoded(&cluster.id),
            inputs,
            cluster.name
        );
        let title =
            html!("{} <small>{}</small>", cluster.name, if best.label == cluster.name { "" } else { &best.label });
        let item = verdict::queue(&format!("{}-on-{}", context.id, cluster.id), &title, best, &more);
        if best.usable() {
            able.push(cluster.name.as_str());
            fitting.push(item);
        } else {
            others.push(item);
        }
    }
    let (tone, headline, detail) = match able.len() {
        0 => (Tone::Bad, "No cluster is known to run this job".into(), "Each says why below.".into()),
        count => (
            Tone::Ok,
            format!("{count} of {} can take this job", counted(context.clusters.len() as u64, "cluster")),
            format!("It breaks no published limit on {}.", listed(&able, "or")),
        ),
    };
    let body = html!("{}<ol class=cb-queues>{}{}</ol>", parts::banner(tone, &headline, &detail), fitting, others);
    Some(View { summary: format!("{headline}. {detail}"), body })
}
