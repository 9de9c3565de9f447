//! What Slurm will do with a job script, line by line.

use clusterbook_core::job::{Answer, Request, Shape, Verdict};
use clusterbook_core::model::RequiredOption;
use clusterbook_core::sbatch::{self, Finding, Line, Review, Severity};
use clusterbook_core::text::counted;
use clusterbook_core::units::{Duration, Memory};
use clusterbook_core::{Cluster, fit};

use super::{job_form, verdict};
use crate::parts::{self, Figure, Tone};
use crate::{Calculator, Context, Form, Html, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "script",
    title: "Check my job script",
    all_clusters: false,
    applies: |cluster| !cluster.partitions.is_empty(),
    tables: &["qos", "partitions"],
    run,
};

const MAX_LINES: usize = 200;
const MAX_SHARED_BYTES: usize = 50_000;
const MAX_ALTERNATIVES: usize = 5;
const NO_ARGUMENTS: &[&str] = &[];

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let cluster = context.cluster();
    let is_short = form.given("script").is_none_or(|script| script.len() <= MAX_SHARED_BYTES);
    let share = is_short && form.is_checked("share");
    let field = form.field("script", "Job script").placeholder("#!/bin/bash\n#SBATCH --time=1:00:00");
    let field = field.hint("It is checked in this browser and sent nowhere.");
    let script = if share { field } else { field.private() }.textarea();
    let note = if is_short { "" } else { "This one is too long for an address, and is left out." };
    form.field("share", "Put the script in this page's address, to share it").hint(note).wide().checkbox();
    let role = job_form::role(context.clusters, form);
    if script.trim().is_empty() {
        let detail = "You will see what Slurm makes of each line, and what the job costs.";
        let button = parts::set_button("Try an example", &[("script", &example(cluster))]);
        let body = html!("{}{}", parts::banner(Tone::Info, "Paste a script", detail), button);
        return Some(View { summary: String::new(), body });
    }

    let review = sbatch::review(cluster, &script, NO_ARGUMENTS, role.as_deref());
    if !review.is_script {
        let headline = "This is not a job script";
        let detail = "A job script starts with `#!/bin/bash` and asks for resources in `#SBATCH` lines.";
        let button = parts::set_button("Clear it", &[("script", "")]);
        let body = html!("{}{}", parts::banner(Tone::Bad, headline, detail), button);
        return Some(View { summary: headline.into(), body });
    }
    let answer = &review.answer;
    let to_check = review.findings.iter().filter(|finding| finding.severity != Severity::Note).count() as u64;
    let headline = match to_check {
        0 => answer.headline().into(),
        count => format!("{}, with {} to check", answer.headline(), counted(count, "thing")),
    };
    let tone = if answer.verdict == Verdict::Fits && to_check > 0 { Tone::Warn } else { verdict::tone(answer.verdict) };
    let mut body = parts::banner(tone, &headline, verdict::allocation(answer));
    body.push(figures(answer));
    body.push(lines(&review));
    if script.contains("\r\n") {
        let caution = "On Windows, copying can itself add carriage returns. Use “Open a file” to be sure.";
        body.push(parts::notes(Tone::Info, [caution]));
    }
    if let Some(corrected) = &review.corrected {
        body.push(parts::copyable("Corrected script", &corrected.script));
        let outcome =
            format!("Once corrected: {}. {}", corrected.answer.headline(), verdict::allocation(&corrected.answer));
        body.push(parts::notes(verdict::tone(corrected.answer.verdict), [outcome]));
        body.push(verdict::messages(Tone::Bad, &corrected.answer.reasons));
    }
    body.push(alternatives(context, &review));
    if !review.suggestions.is_empty() {
        body.push(parts::heading("No queue takes it, but these changes would do"));
        body.push(parts::notes(Tone::Info, review.suggestions.iter().map(|suggestion| &suggestion.message)));
    }
    body.push(verdict::small_print(cluster, answer));
    Some(View { summary: format!("{headline}. {}", verdict::allocation(answer)), body })
}

/// A script for one of the cluster's queues, with two slips that Slurm passes in silence.
fn example(cluster: &Cluster) -> String {
    let gpus = cluster.scheduler.required.contains(&RequiredOption::Gpus).into();
    let (cpus, mem, time) = (Some(2), Some(Memory::from_mib(4096)), Some(Duration::from_minutes(60)));
    let job = Request::from(Shape { cpus, mem, gpus, time, ..Shape::default() });
    let best = fit::fit(cluster, &job, None).options.into_iter().next().map_or(job, |best| best.request);
    let script = sbatch::write::script(&best, "module load python\n#SBATCH --job-name=example\npython train.py");
    script.replace("--time=01:00:00", "--time=1:00")
}

fn figures(answer: &Answer) -> Html {
    let mut figures = Vec::new();
    for (label, name) in [("Partition", &answer.partition), ("QoS", &answer.qos)] {
        figures.extend(name.as_ref().map(|name| Figure::new(label, name)));
    }
    figures.extend(answer.cost.as_ref().map(|cost| Figure::new("Cost", cost).note("for the whole time limit")));
    parts::figures(&figures)
}

fn lines(review: &Review) -> Html {
    let shown = &review.lines[..review.lines.len().min(MAX_LINES)];
    let items: Html = shown.iter().map(|line| line_item(review, line)).collect();
    let mut list = html!("{}<ol class=cb-script>{}</ol>", parts::heading("Line by line"), items);
    if shown.len() < review.lines.len() {
        list.push(parts::paragraph(format!("Only the first {MAX_LINES} directives are listed.")));
    }
    for (index, finding) in review.findings.iter().enumerate() {
        if !shown.iter().any(|line| line.findings.contains(&index)) {
            list.push(finding_note(finding));
        }
    }
    list
}

fn line_item(review: &Review, line: &Line) -> Html {
    let findings = || line.findings.iter().filter_map(|index| review.findings.get(*index));
    html!(
        "<li class=\"{}\"><span class=cb-number>{}</span> <code>{}</code> <span class=cb-meaning>{}</span>{}</li>",
        findings().map(|finding| finding.severity).max().map_or("", |severity| tone(severity).class()),
        line.number,
        line.text,
        parts::prose(line.meaning.as_deref().unwrap_or_default()),
        findings().map(finding_note).collect::<Html>()
    )
}

fn finding_note(finding: &Finding) -> Html {
    let fix = finding.fix.as_deref().map(parts::sentence).unwrap_or_default();
    let text = format!("{} {fix}", parts::full_sentence(&finding.reason.message));
    parts::notes(tone(finding.severity), [text.trim_end()])
}

fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Note => Tone::Info,
        Severity::Warning => Tone::Warn,
        Severity::Error => Tone::Bad,
    }
}

fn alternatives(context: &Context, review: &Review) -> Html {
    let mut items = Html::default();
    for choice in review.alternatives.iter().take(MAX_ALTERNATIVES) {
        let mut options = sbatch::write::options(&choice.request);
        options.retain(|option| option.starts_with("--partition=") || option.starts_with("--qos="));
        let directives: Vec<String> = options.iter().map(|option| format!("#SBATCH {option}")).collect();
        let more = parts::copyable(format!("To use {}", choice.label), directives.join("\n"));
        let id = format!("{}-in-{}", context.id, choice.label);
        items.push(verdict::queue(&id, &html!("{}", choice.label), choice, &more));
    }
    if items.is_empty() {
        items
    } else {
        html!("{}<ol class=cb-queues>{}</ol>", parts::heading("Queues that fit"), items)
    }
}
