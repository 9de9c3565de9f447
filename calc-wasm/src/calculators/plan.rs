//! What to apply for and what to buy for a year's work, or for a class.

use clusterbook_core::Cluster;
use clusterbook_core::job::Shape;
use clusterbook_core::model::{Award, Named};
use clusterbook_core::plan::Resource;
use clusterbook_core::plan::year::{self, Apply, ClassVerdict, Coverage, Held, JobType, Unpriced, Work};
use clusterbook_core::text::grouped;
use clusterbook_core::units::{Exact, Period, Size};

use super::job_form::choose;
use super::planning;
use crate::parts::{self, Figure, Tone};
use crate::{Calculator, Context, Form, Html, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "plan",
    title: "What should I apply for?",
    all_clusters: false,
    applies: |cluster| {
        let funding = &cluster.funding;
        !funding.tiers.is_empty() || !funding.products.is_empty() || funding.class.is_some()
    },
    tables: &["tiers", "prices"],
    run,
};

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let cluster = context.cluster();
    let purposes = [("research", "Research"), ("class", "A class")];
    let class =
        cluster.funding.class.as_ref().filter(|_| form.field("for", "Planning for").choice(&purposes) == "class");
    let view = match class {
        Some(award) => teaching(cluster, award, form),
        None => research(cluster, form),
    };
    Some(
        view.unwrap_or_else(|Unpriced(summary)| View {
            body: parts::banner(Tone::Bad, "No plan yet", &summary),
            summary,
        }),
    )
}

fn research(cluster: &Cluster, form: &mut Form) -> Result<View, Unpriced> {
    let apply = apply(cluster, form);
    let storage = storage(cluster, form, "storage_", "");
    let compute = compute(cluster, form, "need", "Other need", "A year, besides the jobs");
    let compute = amounts_for(cluster, form, compute, Period::Year);
    let jobs = form.rows("jobs", "Types of job", "job type", "~", |row| job(cluster, row, false));
    let held = form.rows("held", "Allocations that you hold", "allocation", "", |row| Some(held(cluster, row)));
    let plan = year::plan_on(form.system(), &Work { jobs, compute, storage }, &held, &apply)?;

    let tone = if plan.is_covered() && plan.warnings.is_empty() { Tone::Ok } else { Tone::Warn };
    let mut body = parts::banner(tone, &plan.headline, plan.working.first().map_or("", String::as_str));
    body.push(planning::working(plan.working.get(1..).unwrap_or_default()));
    body.push(parts::notes(Tone::Warn, &plan.warnings));
    let mut tables = plan.sheets(cluster).into_iter().map(planning::table);
    body.push(tables.next().unwrap_or_default());
    for (resource, coverage) in plan.by_resource(cluster).filter(|(_, coverage)| !coverage.periods.is_empty()) {
        body.push(chart(cluster, resource, coverage));
    }
    body.push(tables.collect());
    body.push(requirements(&plan.requires));
    body.push(exports(&plan.markdown(cluster), &plan.csv(cluster)));
    Ok(View { summary: plan.headline, body })
}

fn teaching(cluster: &Cluster, award: &Award, form: &mut Form) -> Result<View, Unpriced> {
    let students = form.field("students", "Students").initial("30").required().unwrap_or(0);
    let storage = storage(cluster, form, "student_", "For each student");
    let jobs = form.rows("coursework", "Each student's jobs", "job type", "~", |row| job(cluster, row, true));
    let class = year::class_on(form.system(), award, students, &Work { jobs, storage, ..Work::default() })?;

    let tone = match class.verdict {
        ClassVerdict::Usual => Tone::Ok,
        ClassVerdict::Justify => Tone::Warn,
        ClassVerdict::Beyond => Tone::Bad,
    };
    let need =
        class.by_resource(cluster).map(|(each, need)| Figure::new(each.name(cluster), each.show(cluster, need.need)));
    let room = class.max_students.map(|most| Figure::new("The usual award covers", grouped(most)).unit("students"));
    let mut body = parts::banner(tone, &class.headline, class.working.join(" "));
    body.push(parts::notes(Tone::Warn, &class.warnings));
    body.push(parts::figures(&need.chain(room).collect::<Vec<_>>()));
    body.push(class.sheets(cluster).into_iter().map(planning::table).collect());
    body.push(requirements(&class.requires));
    body.push(exports(&class.markdown(cluster), &class.csv(cluster)));
    Ok(View { summary: class.headline, body })
}

fn apply(cluster: &Cluster, form: &mut Form) -> Apply {
    let tiers = &cluster.funding.tiers;
    if tiers.is_empty() {
        return Apply::Nothing;
    }
    let lower = tiers.iter().take(tiers.len() - 1).map(|(key, tier)| (key, tier.name.as_deref().unwrap_or(key)));
    let options: Vec<_> = [("", "Any")].into_iter().chain(lower).chain([("none", "None")]).collect();
    match form.field("tier", "Highest tier").hint("That you can apply for").choice(&options).as_str() {
        "" => Apply::Any,
        "none" => Apply::Nothing,
        key => Apply::UpTo(key.into()),
    }
}

fn storage(cluster: &Cluster, form: &mut Form, prefix: &str, hint: &str) -> Named<Size> {
    let size = |key| {
        let field = form.field(&planning::input_name(prefix, key), cluster.storage_name(key));
        Some((key, field.placeholder("0 TB").hint(hint).optional()?))
    };
    Work::storage_tiers(cluster).into_iter().filter_map(size).collect()
}

/// What was typed in a field for compute. It may name a period, so it is read once the form's own is known.
struct Typed<'a> {
    field: String,
    currency: &'a str,
    text: String,
}

/// A field for each currency: `name`, then `name2` and so on.
fn compute<'a>(cluster: &'a Cluster, form: &mut Form, name: &str, label: &str, hint: &str) -> Vec<Typed<'a>> {
    let typed = |(currency, number): (_, u64)| {
        let field: String = if number == 1 { name.into() } else { format!("{name}{number}") };
        let text = form.field(&field, &format!("{label} ({currency})")).placeholder("0").hint(hint).optional()?;
        Some(Typed { field, currency, text })
    };
    cluster.currencies().into_iter().zip(1..).filter_map(typed).collect()
}

fn amounts_for(cluster: &Cluster, form: &mut Form, typed: Vec<Typed>, period: Period) -> Named<Exact> {
    let mut amounts = Named::default();
    for Typed { field, currency, text } in typed {
        match Resource::Compute(currency).read_for(cluster, &text, period) {
            Ok(amount) => amounts.insert(currency, amount),
            Err(error) => form.reject(&field, error.0),
        }
    }
    amounts
}

fn job(cluster: &Cluster, row: &mut Form, for_student: bool) -> Option<JobType> {
    let name = row.field("name", "Name").optional();
    let (label, usual) = if for_student { ("Jobs each", "20") } else { ("Jobs a year", "600") };
    let count = row.field("count", label).initial(usual).required();
    let time = row.field("time", "Run time").initial("4h").required();
    let nodes = row.field("nodes", "Nodes").initial("1").required();
    let cpus = row.field("cpus", "CPUs/node").initial("16").required();
    let mem = row.field("mem", "Memory/node").initial("64G").required();
    for (name, _) in [("nodes", nodes), ("cpus", cpus)].iter().filter(|(_, count)| *count == Some(0)) {
        row.reject(name, "Enter 1 or more");
    }
    let gpus = cluster.may_have_gpus().then(|| row.field("gpus", "GPUs/node").initial("0").optional()).flatten();
    let label = |key| cluster.gpus.get(key).and_then(|gpu| gpu.name.as_deref()).unwrap_or(key);
    let types: Vec<_> = cluster.gpu_types().into_iter().map(|key| (key, label(key))).collect();
    let gpu_type = choose(row, "gpu", "GPU type", "Any", &types);
    if gpu_type.is_some() && gpus.unwrap_or(0) == 0 {
        row.reject("gpus", "Enter 1 or more, or set GPU type to Any");
    }
    let named = cluster.partitions.iter().filter(|(_, partition)| !partition.unnamed && partition.takes_jobs());
    let partition =
        choose(row, "partition", "Partition", "Best fit", &named.map(|(name, _)| (name, name)).collect::<Vec<_>>());
    let slots: Vec<_> = (1..).map(|number: u64| number.to_string()).zip(year::slot_labels(cluster)).collect();
    let options = slots.iter().filter(|_| !for_student).map(|(number, months)| (number.as_str(), months.as_str()));
    let when = choose(row, "when", "When", "All year", &options.collect::<Vec<_>>());
    let slot = slots.iter().position(|(number, _)| Some(number) == when.as_ref());
    let shape = Shape { nodes, cpus, mem, gpus: gpus.unwrap_or(0), gpu_type, time };
    time.and(nodes).and(cpus).and(mem).and(Some(JobType { name, count: count?, partition, shape, slot }))
}

fn held(cluster: &Cluster, row: &mut Form) -> Held {
    let kind = planning::kind(cluster, row, None);
    let compute = compute(cluster, row, "gives", "Gives", "");
    let refills = cluster.funding.kinds.values().filter_map(|kind| kind.refill);
    let mut periods: Vec<Period> = refills.chain([Period::Year]).collect();
    periods.sort_unstable();
    periods.dedup();
    let options: Vec<_> = periods.iter().map(|period| (period.name(), period.name())).collect();
    let chosen = row.field("per", "In each").initial("year").choice(&options);
    let per = periods.into_iter().find(|period| period.name() == chosen).unwrap_or(Period::Year);
    Held { kind, compute: amounts_for(cluster, row, compute, per), per, storage: storage(cluster, row, "held_", "") }
}

/// A column for each part of the year, divided by what pays for it.
fn chart(cluster: &Cluster, resource: Resource, coverage: &Coverage) -> Html {
    let sheet = coverage.sheet(cluster, resource);
    let tallest = coverage.periods.iter().map(|slot| slot.need).max().unwrap_or_default();
    let percent = |amount: Exact| (amount / tallest * 100.into()).rounded(2);
    let mut columns = Html::default();
    for slot in &coverage.periods {
        let (mut stack, mut top) = (Html::default(), Exact::ZERO);
        for (amount, series) in [slot.held, slot.apply, slot.rest].into_iter().zip(SERIES) {
            top = top + amount;
            let (y, height) = (percent(tallest - top), percent(amount));
            put!(stack, "<rect class=\"cb-fill cb-series-{}\" y={}% height={}% width=100% />", series, y, height);
        }
        let need = resource.show(cluster, slot.need.ceil().into());
        put!(columns, "<div><svg>{}</svg><b>{}</b> {}</div>", stack, need, slot.months);
    }
    let key = |(title, series): (&String, u8)| {
        html!("<span><i class=cb-series-{}></i>{}</span>", series, title[1..].to_owned())
    };
    let legend: Html = sheet.columns.iter().skip(2).zip(SERIES).map(key).collect();
    html!(
        "{}<div aria-hidden=true><div class=cb-columns>{}</div><p class=cb-legend>{}</p></div>{}",
        parts::heading(&sheet.caption),
        columns,
        legend,
        parts::details("The chart as a table", planning::table(sheet.clone()))
    )
}

/// The colours of what is held, applied for and bought.
const SERIES: [u8; 3] = [2, 1, 4];

fn requirements(requires: &[String]) -> Html {
    if requires.is_empty() {
        return Html::default();
    }
    html!("{}{}", parts::heading("The application needs"), parts::notes(Tone::Info, requires))
}

fn exports(markdown: &str, csv: &str) -> Html {
    let text = html!(
        "{}{}",
        parts::copyable("Markdown", markdown),
        parts::copyable("CSV", csv.trim_start_matches('\u{feff}'))
    );
    html!(
        "<p class=cb-actions>{}{}</p>{}",
        parts::download("Save as Markdown", "justification.md", "text/markdown", markdown),
        parts::download("Save as CSV", "justification.csv", "text/csv", csv),
        parts::details("Copy the justification instead", text)
    )
}
