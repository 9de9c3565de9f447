//! Where an allocation went, from pasted `sacct` output.

use clusterbook_core::plan::usage::{self, Group, Question, Usage};
use clusterbook_core::plan::{Resource, percent};
use clusterbook_core::text::counted;
use clusterbook_core::{efficiency, embed};

use super::planning::{self, Days};
use crate::parts::{self, Bar, Figure, Tone};
use crate::{Calculator, Context, Form, Html, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "usage",
    title: "Where did my allocation go?",
    all_clusters: false,
    applies: |cluster| cluster.tariffs.values().any(|tariff| !tariff.is_free()),
    tables: &["rates"],
    run,
};

/// Longer lists are slow to draw, and nobody reads them.
const MAX_JOBS: usize = 25;
const MAX_GROUPS: usize = 50;

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let cluster = context.cluster();
    let field = form.field("sacct", "Output of sacct -P").placeholder("JobID|User|State|AllocTRES|Elapsed");
    let text = field.hint("It stays in your browser, and is left out of links.").private().textarea();
    let currency = planning::currency(cluster, form);
    let label = format!("Balance ({currency})");
    let balance = form.field("balance", &label).hint("For a forecast");
    let balance = planning::amount(balance, cluster, Resource::Compute(&currency));
    let days = form.field("days", "Days covered").placeholder("from the text").optional().map(|Days(days)| days);
    let question = Question { currency: &currency, balance, days, lifetime: planning::lifetime(cluster, form, None) };

    let (tone, headline, detail) = match usage::report_on(form.system(), &text, &question, context.today) {
        Ok(usage) => {
            if let Some(found) = usage.days.filter(|_| days.is_none()) {
                form.annotate("days", format!("{}, from the text", counted(found, "day")));
            }
            let mut view = view(&usage);
            if efficiency::has_columns(&text) {
                let address = embed::url(context.base, &cluster.id, "efficiency", &[]);
                put!(
                    view.body,
                    "<p>This output also shows what the jobs used. Paste it into \
                     <a href=\"{}\" target=_blank>What should I ask for next time?</a></p>",
                    address
                );
            }
            view.body.push(parts::set_button("Clear the jobs", &[("sacct", "")]));
            return Some(view);
        }
        Err(_) if text.trim().is_empty() => {
            (Tone::Info, "No jobs yet", "Run the command below on the cluster, and paste its output above.".into())
        }
        Err(problem) => {
            let place = problem.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
            (Tone::Bad, "This cannot be priced", parts::sentence(&format!("{place}{}.", problem.message)))
        }
    };
    let mut body = parts::banner(tone, headline, &detail);
    body.push(parts::copyable("The command to run", usage::command(cluster, context.today)));
    if let Some(example) = usage::example_until(cluster, &currency, context.today).filter(|_| text.trim().is_empty()) {
        let changes = [("sacct", example.as_str()), ("balance", "2000")];
        let has_balance = form.given("balance").is_some_and(|typed| !typed.trim().is_empty());
        body.push(parts::set_button("Try made-up jobs", if has_balance { &changes[..1] } else { &changes }));
    }
    Some(View { summary: format!("{headline}. {detail}"), body })
}

fn view(usage: &Usage) -> View {
    let mut figures =
        vec![Figure::new("Total", usage.total).unit(usage.unit).note(counted(usage.jobs.len() as u64, "job"))];
    if let Some(failed) = &usage.failed {
        let note = format!("{}, {} of the total", counted(failed.jobs, "job"), percent(failed.cost, usage.total));
        figures.push(Figure::new("Failed or timed out", failed.cost).unit(usage.unit).note(note));
    }
    let mut body = Html::default();
    if let Some(forecast) = &usage.forecast {
        let tone = forecast.lasts.map_or(Tone::Info, |lasts| if lasts { Tone::Ok } else { Tone::Warn });
        body.push(parts::banner(tone, &forecast.headline, forecast.working.join(" ")));
        figures.push(Figure::new("A day", forecast.per_day).unit(usage.unit));
    }
    body.push(parts::figures(&figures));
    body.push(parts::notes(Tone::Warn, &usage.warnings));
    body.push(planning::working(&usage.working));
    for (title, groups) in usage.groupings() {
        let cut = if groups.len() > MAX_GROUPS { format!(": the {MAX_GROUPS} dearest") } else { String::new() };
        let bar = |group: &Group| Bar {
            label: format!("{} ({})", group.name, counted(group.jobs, "job")),
            value: group.cost,
            text: format!("{} {}", group.cost.fixed(2), usage.unit),
            strong: true,
        };
        body.push(parts::heading(format!("By {}{cut}", title.to_ascii_lowercase())));
        body.push(parts::bars(&groups.iter().take(MAX_GROUPS).map(bar).collect::<Vec<_>>()));
    }
    if !usage.jobs.is_empty() {
        body.push(planning::table(usage.job_sheet(MAX_JOBS)));
    }
    View { summary: usage.headline.clone(), body }
}
