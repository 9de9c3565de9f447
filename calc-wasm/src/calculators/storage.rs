//! How much space can be had, for how long and at what price, with the e-mail that asks for it.

use clusterbook_core::Cluster;
use clusterbook_core::model::{Named, StorageTier, money};
use clusterbook_core::storage::{self, Answer, Ask, Room};
use clusterbook_core::text::counted;
use clusterbook_core::units::Size;

use super::planning::{self, Days};
use super::{answer, trade_off};
use crate::parts::{self, Figure, Tone};
use crate::{Calculator, Context, Form, Html, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "storage",
    title: "How much storage can I have?",
    all_clusters: false,
    applies: |cluster| cluster.storage.iter().any(|(key, tier)| is_offered(cluster, key, tier)),
    tables: &["storage", "prices"],
    run,
};

fn is_offered(cluster: &Cluster, key: &str, tier: &StorageTier) -> bool {
    storage::is_negotiable(cluster, key, tier) || tier.max_size.is_published() || tier.quota.is_published()
}

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let cluster = context.cluster();
    let mut tiers = Vec::new();
    for (key, tier) in cluster.storage.iter() {
        tiers.extend(is_offered(cluster, key, tier).then(|| (key, cluster.storage_name(key))));
    }
    let key = form.field("tier", "Storage").initial(storage::usual_tier(cluster)?).choice(&tiers);
    let tier = cluster.storage.get(&key)?;
    let ask = read(cluster, &key, tier, form);
    let answer = storage::assess(cluster, &key, &ask, context.today);

    let tone = answer::tone(answer.verdict.into());
    let mut body = parts::banner(tone, &answer.headline, answer.working.join(" "));
    body.push(parts::notes(tone, answer.reasons.iter().map(|reason| &reason.message)));
    body.push(parts::figures(&figures(&answer, &ask)));
    if storage::is_timed(tier) {
        body.push(trade_off::picture(tier, &Room::new(cluster, &key, tier, &ask), &answer));
    }
    body.push(email(cluster, tier, &ask, &answer, form));
    body.push(parts::notes(Tone::Info, &answer.unchecked));
    Some(View { summary: answer.headline, body })
}

fn read(cluster: &Cluster, key: &str, tier: &StorageTier, form: &mut Form) -> Ask {
    let (timed, priced) = (storage::is_timed(tier), storage::is_priced(cluster, key, tier));
    // A link that gives only days asks for the size.
    let from_days = timed && form.given("days").is_some() && form.given("size").is_none();
    let usual = tier.quota.value().or(tier.max_size.value()).unwrap_or(Size::TB).to_string();
    let size = form.field("size", "Size").initial(if from_days { "" } else { &usual });
    let mut ask =
        Ask { size: if timed { size.placeholder("largest") } else { size.needed() }.optional(), ..Ask::default() };
    if timed || priced {
        let days = form.field("days", "Days").placeholder(if timed { "longest" } else { "any" });
        ask.days = days.optional().map(|Days(days)| days);
        ask.start = form.field("start", "First day").hint("Today, if empty").optional();
    }
    if ask.size == Some(Size::default()) {
        form.reject("size", "Enter more than 0");
    }
    if tier.sponsor_cap.is_some() {
        let field = form.field("sponsored", "Sponsor has").placeholder("0 TB").hint("Active for others");
        ask.sponsored = field.optional().unwrap_or_default();
    }
    if tier.budget.is_some() {
        ask.others = form.rows("others", "Your other projects", "project", "", |row| {
            let size = row.field("other_size", "Its size").initial("1 TB").required();
            size.zip(row.field("other_days", "Its days").initial("30").required().map(|Days(days)| days))
        });
    }
    ask
}

fn figures(answer: &Answer, ask: &Ask) -> Vec<Figure> {
    let mut figures = Vec::new();
    if let Some(cost) = &answer.cost {
        figures.push(Figure::new("Cost", &cost.text));
        figures.push(Figure::new("For a year", money(cost.per_year, &cost.unit)));
    }
    if let Some((days, size)) = answer.max_days.value().filter(|days| *days > 0).zip(ask.size) {
        figures.push(Figure::new("Longest time", counted(days, "day")).note(format!("for {size}")));
    }
    if let Some(bytes) = answer.max_bytes.value().filter(|bytes| *bytes > 0) {
        let short = answer.days.map(|_| "however short the time".into());
        let time = ask.days.map(|days| format!("for {}", counted(days, "day"))).or(short);
        figures.push(Figure::new("Largest size", Size::from_bytes(bytes)).note(time.unwrap_or_default()));
    }
    if let Some(end) = answer.end {
        figures.push(Figure::new("Ends on", end).note(format!("if it starts on {}", answer.start)));
    }
    figures
}

/// Declares the fields of the request, and drafts it if the answer is yes.
fn email(cluster: &Cluster, tier: &StorageTier, ask: &Ask, answer: &Answer, form: &mut Form) -> Html {
    let Some(request) = &tier.request else { return Html::default() };
    form.heading("For the request");
    let mut given = Named::default();
    for (key, label) in storage::asked_fields(request) {
        let field = form.field(&planning::input_name("request_", key), label);
        let text = if storage::is_paragraph(key) { Some(field.textarea()) } else { field.optional() };
        if let Some(text) = text.filter(|text| !text.trim().is_empty()) {
            given.insert(key, text);
        }
    }
    let cc = request.cc.as_ref().and_then(|who| {
        form.field("cc", "Copy to").placeholder("e-mail").hint(&parts::sentence(who)).optional::<String>()
    });
    let Some(draft) = storage::draft_from(cluster, answer, ask.start, &given) else { return Html::default() };
    html!(
        "{}<p class=cb-offer><span>{}</span> {}</p>",
        parts::copyable(format!("The request, to {}", draft.to), &draft.body),
        draft.reminders.join(" "),
        parts::mailto("Open as an e-mail", &draft.to, &cc.unwrap_or_default(), &draft.subject, &draft.body)
    )
}
