//! Why a job waits or was refused, from what Slurm said of it.

use clusterbook_core::pending::{self, Explanation, Outlook};
use clusterbook_core::text::{grouped, listed};

use crate::parts::{self, Tone};
use crate::{Calculator, Context, Form, Html, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "pending",
    title: "Why is my job pending?",
    all_clusters: false,
    applies: |cluster| !cluster.partitions.is_empty(),
    tables: &["limits", "partitions"],
    run,
};

const MAX_REASONS: usize = 20;
const MAX_LISTED: usize = 12;

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let field =
        form.field("said", "What Slurm said").placeholder("A row of squeue, scontrol show job, or an error of sbatch");
    let text = field.hint("A reason by itself will do. It stays in your browser.").private().textarea();
    let explained = pending::explain(form.system(), &text);
    let Some(first) = explained.first() else {
        let (tone, headline) =
            if text.trim().is_empty() { (Tone::Info, "Nothing pasted yet") } else { (Tone::Warn, "No reason found") };
        let mut body = parts::banner(tone, headline, "Run this with your job's number, and paste all that it prints.");
        body.push(parts::copyable("The command to run", pending::command(context.cluster())));
        return Some(View { summary: headline.into(), body });
    };
    let mut body: Html = explained.iter().take(MAX_REASONS).map(card).collect();
    if explained.len() > MAX_REASONS {
        body.push(parts::paragraph(format!("Only the first {MAX_REASONS} reasons are shown.")));
    }
    Some(View { summary: format!("{}. {}", first.outlook.headline(), first.meaning), body })
}

fn card(explanation: &Explanation) -> Html {
    let tone = match explanation.outlook {
        Outlook::Clears => Tone::Ok,
        Outlook::NeedsChange | Outlook::Refused => Tone::Bad,
        Outlook::NotWaiting => Tone::Info,
        _ => Tone::Warn,
    };
    let jobs = match &explanation.jobs[..] {
        [] => String::new(),
        [only] => format!("Job {only}: "),
        several => format!("Jobs {}: ", listed(&first_few(several), "and")),
    };
    let here: Html = first_few(&explanation.here).iter().map(|line| html!("<dd>{}</dd>", parts::prose(line))).collect();
    html!(
        "<div class=cb-case><p class=cb-heading>{}<code>{}</code></p>{}<dl class=cb-terms>{}{}\
         <dt>What to do</dt><dd>{}</dd></dl></div>",
        jobs,
        explanation.title.chars().take(200).collect::<String>(),
        parts::banner(tone, explanation.outlook.headline(), &explanation.meaning),
        if here.is_empty() { Html::default() } else { html!("<dt>On this cluster</dt>") },
        here,
        parts::prose(&explanation.remedy)
    )
}

fn first_few(items: &[String]) -> Vec<String> {
    let more =
        items.len().checked_sub(MAX_LISTED).filter(|more| *more > 0).map(|more| format!("{} more", grouped(more)));
    items.iter().take(MAX_LISTED).cloned().chain(more).collect()
}
