//! Whether the balance lets a job start, and which account to charge.

use clusterbook_core::Cluster;
use clusterbook_core::plan::Resource;
use clusterbook_core::plan::start::{self, Account, Answer, Question, Running, Verdict};
use clusterbook_core::units::{Duration, Exact, with_unit};

use super::planning;
use crate::parts::{self, Bar, Figure, Tone};
use crate::{Calculator, Context, Form, Html, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "start",
    title: "Will my job start?",
    all_clusters: false,
    applies: |cluster| cluster.funding.start_rule.is_some() && !cluster.currencies().is_empty(),
    tables: &["allocations", "rates"],
    run,
};

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let cluster = context.cluster();
    let currency = planning::currency(cluster, form);
    let answer = start::judge(cluster, &read(cluster, &currency, form)?, context.today);
    let test = &answer.test;

    let tone = if test.verdict == Verdict::Starts { Tone::Ok } else { Tone::Bad };
    let mut body = parts::banner(tone, &answer.headline, answer.working.join(" "));
    let margin = match test.shortfall {
        none if none == Exact::ZERO => Figure::new("To spare", test.spare),
        shortfall => Figure::new("Shortfall", shortfall),
    };
    body.push(parts::figures(&[
        Figure::new("Needed", test.needed).unit(&currency),
        margin.unit(&currency),
        Figure::new("Longest time limit", test.longest_time()).note("that would start now"),
    ]));
    if let Some(minutes) =
        test.longest_time_min.value().filter(|minutes| *minutes > 0 && test.verdict == Verdict::Waits)
    {
        let time = Duration::from_minutes(minutes).spelled();
        let button = parts::set_button("Use this limit", &[("time", &time)]);
        put!(
            body,
            "<p class=cb-offer><span>With <code>--time={}</code> the balance is enough.</span> {}</p>",
            time,
            button
        );
    }
    body.push(bars(&answer));
    if let Some((advice, sheet)) = answer.advice.as_ref().zip(answer.sheet()) {
        put!(body, "<p class=cb-heading>{}</p>{}", advice, planning::table(sheet));
    }
    Some(View { summary: format!("{}. {} needed.", answer.headline, with_unit(test.needed, &currency)), body })
}

fn read<'a>(cluster: &Cluster, currency: &'a str, form: &mut Form) -> Option<Question<'a>> {
    let resource = Resource::Compute(currency);
    let (balance_label, rate_label) = (format!("Balance ({currency})"), format!("Rate ({currency}/h)"));
    let source = cluster.funding.balance_command.as_ref().map(|command| format!("From `{command}`"));
    let balance = form.field("balance", &balance_label).initial("5000").hint(&source.unwrap_or_default()).needed();
    let balance = planning::amount(balance, cluster, resource);
    let rate = form.field("rate", &rate_label).initial("96").hint("Of the new job").needed();
    let rate = planning::rate(rate, cluster, resource);
    let time = form.field("time", "Time limit").initial("24h").required::<Duration>();
    if time == Some(Duration::default()) {
        form.reject("time", "To Slurm, 0 is no limit: enter a time");
    }
    let running = form.rows("running", "Jobs running on this account", "running jobs", "", |row| {
        let jobs = row.field("jobs", "Jobs").initial("1").required();
        let rate = row.field("each_rate", &format!("{currency}/h each")).initial("50").needed();
        let rate = planning::rate(rate, cluster, resource);
        let time_left = row.field("left", "Time left").initial("3h").required();
        Some(Running { jobs: jobs?, rate: rate?, time_left: time_left? })
    });
    let others = form.rows("accounts", "Other accounts that you could charge", "account", "", |row| {
        let name: Option<String> = row.field("other", "Name").optional();
        let balance =
            planning::amount(row.field("other_balance", "Its balance").initial("10000").needed(), cluster, resource);
        let running = planning::amount(row.field("other_running", "Its jobs need").placeholder("0"), cluster, resource);
        let lifetime = planning::lifetime(cluster, row, name.as_deref());
        Some(Account { name, balance: balance?, running: running.unwrap_or_default(), lifetime })
    });
    let mut account = Account { running: Running::total(&running), ..Account::default() };
    if ["accounts", "account", "kind", "granted", "ends"]
        .iter()
        .any(|name| form.given(name).is_some_and(|value| !value.is_empty()))
    {
        form.heading("The account whose balance is at the top");
        account.name = form.field("account", "Account").optional();
        account.lifetime = planning::lifetime(cluster, form, account.name.as_deref());
    }
    Some(Question { currency, rate: rate?, time: time?, account: Account { balance: balance?, ..account }, others })
}

fn bars(answer: &Answer) -> Html {
    let bar =
        |label: &str, value, strong| Bar { label: label.into(), value, text: with_unit(value, &answer.unit), strong };
    let mut bars = vec![bar("The new job", answer.job, false)];
    if answer.test.running > Exact::ZERO {
        bars.extend([bar("Running jobs", answer.test.running, false), bar("Together", answer.test.needed, false)]);
    }
    bars.push(bar("Balance", answer.test.balance, true));
    parts::bars(&bars)
}
