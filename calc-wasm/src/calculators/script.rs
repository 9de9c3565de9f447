//! What Slurm will do with a job script, line by line.

use clusterbook_core::job::{Request, Shape};
use clusterbook_core::model::RequiredOption;
use clusterbook_core::report::Report;
use clusterbook_core::sbatch::{self, Audit, Correction, Fault, Line, Problem, Severity};
use clusterbook_core::text::listed;
use clusterbook_core::units::{Duration, Memory};
use clusterbook_core::{System, fit, modules};

use super::answer::{self, Item};
use super::job_form;
use crate::parts::{self, Tone};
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
    let cluster = form.system();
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

    let audit = sbatch::audit(cluster, &script, NO_ARGUMENTS, role.as_deref(), None);
    if !audit.is_script {
        let headline = "This is not a job script";
        let detail = "A job script starts with `#!/bin/bash` and asks for resources in `#SBATCH` lines.";
        let button = parts::set_button("Clear it", &[("script", "")]);
        let body = html!("{}{}", parts::banner(Tone::Bad, headline, detail), button);
        return Some(View { summary: headline.into(), body });
    }
    let mut report = Report::of_script(cluster, &audit.assessment);
    let review = modules::review(cluster, &script);
    review.amend(&mut report);
    let mut working = lines(&audit);
    working.push(module_notes(&script, &review));
    if audit.assessment.faults.iter().any(|fault| fault.problem == Problem::DosLineBreaks) {
        let caution = "On Windows, copying can itself add carriage returns. Use “Open a file” to be sure.";
        working.push(parts::notes(Tone::Info, [caution]));
    }
    let mut view = answer::whole(&report, None, working);
    view.body.push(audit.correction.as_ref().map(|correction| corrected(cluster, correction)).unwrap_or_default());
    view.body.push(alternatives(context, cluster, &audit));
    if !audit.advice.offers.is_empty() {
        view.body.push(parts::heading("No queue takes it, but these changes would do"));
        view.body.push(parts::notes(Tone::Info, audit.advice.offers.iter().map(ToString::to_string)));
    }
    Some(view)
}

fn corrected(cluster: &System, correction: &Correction) -> Html {
    let mut report = Report::of_options(cluster, &correction.assessment);
    modules::review(cluster, &correction.script).amend(&mut report);
    report.headline.insert_str(0, "Once corrected: ");
    let outcome = answer::whole(&report, None, Html::default());
    html!("{}{}", parts::copyable("Corrected script", &correction.script), outcome.body)
}

/// A script for one of the cluster's queues, with two slips that Slurm passes in silence.
fn example(cluster: &System) -> String {
    let gpus = cluster.scheduler.required.contains(&RequiredOption::Gpus).into();
    let (cpus, mem, time) = (Some(2), Some(Memory::from_mib(4096)), Some(Duration::from_minutes(60)));
    let job = Request::from(Shape { cpus, mem, gpus, time, ..Shape::default() });
    let best = fit::advise(cluster, &job, None, &fit::queues(cluster), 0)
        .candidates
        .into_iter()
        .next()
        .map_or(job, |best| best.request);
    let has_python = !modules::review(cluster, "module load python").fails();
    let first = if has_python { "module load python" } else { "hostname" };
    let script = sbatch::write::script(&best, &format!("{first}\n#SBATCH --job-name=example\npython train.py"));
    script.replace("--time=01:00:00", "--time=1:00")
}

fn lines(audit: &Audit) -> Html {
    let shown = &audit.lines[..audit.lines.len().min(MAX_LINES)];
    let items: Html = shown.iter().map(|line| line_item(audit, line)).collect();
    let mut list = html!("{}<ol class=cb-script>{}</ol>", parts::heading("Line by line"), items);
    if shown.len() < audit.lines.len() {
        list.push(parts::paragraph(format!("Only the first {MAX_LINES} directives are listed.")));
    }
    for (index, fault) in audit.assessment.faults.iter().enumerate() {
        if !shown.iter().any(|line| line.findings.contains(&index)) {
            list.push(fault_note(fault));
        }
    }
    list
}

fn line_item(audit: &Audit, line: &Line) -> Html {
    let faults = || line.findings.iter().filter_map(|index| audit.assessment.faults.get(*index));
    html!(
        "<li class=\"{}\"><span class=cb-number>{}</span> <code>{}</code> <span class=cb-meaning>{}</span>{}</li>",
        faults().map(|fault| fault.severity).max().map_or("", |severity| tone(severity).class()),
        line.number,
        line.text,
        parts::prose(line.meaning.as_deref().unwrap_or_default()),
        faults().map(fault_note).collect::<Html>()
    )
}

fn fault_note(fault: &Fault) -> Html {
    let finding = fault.finding();
    let fix = finding.fix.as_deref().map(parts::sentence).unwrap_or_default();
    let text = format!("{} {fix}", parts::full_sentence(&finding.reason.message));
    parts::notes(tone(finding.severity), [text.trim_end()])
}

fn module_notes(script: &str, review: &modules::Review) -> Html {
    let note = |(load, fault): (&modules::Load, &modules::Fault)| {
        let line = script[..load.span.start].matches('\n').count() + 1;
        let fix = fault.fix().as_deref().map(parts::sentence).unwrap_or_default();
        let text = format!("Line {line}: {fault}. {fix}");
        parts::notes(if fault.doubt.is_some() { Tone::Warn } else { Tone::Bad }, [text.trim_end()])
    };
    let notes: Html = review.faults().take(MAX_LINES).map(note).collect();
    if notes.is_empty() { notes } else { html!("{}{}", parts::heading("Modules"), notes) }
}

fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Note => Tone::Info,
        Severity::Warning => Tone::Warn,
        Severity::Error => Tone::Bad,
    }
}

fn alternatives(context: &Context, cluster: &System, audit: &Audit) -> Html {
    let mut items = Html::default();
    for candidate in audit.alternatives().take(MAX_ALTERNATIVES) {
        let (options, dropped) = audit.changes_for(candidate);
        let directives: Vec<String> = options.iter().map(|option| format!("#SBATCH {option}")).collect();
        let removal = (!dropped.is_empty()).then(|| format!("Take {} out of the script.", listed(&dropped, "and")));
        let mut more = parts::notes(Tone::Info, removal);
        if !directives.is_empty() {
            more.push(parts::copyable(format!("To use {}", candidate.label), directives.join("\n")));
        }
        let id = format!("{}-in-{}", context.id, candidate.label);
        let report = &Report::of(cluster, &candidate.judgement);
        items.push(Item { id, title: html!("{}", candidate.label), candidate, report, above: None, more }.html());
    }
    if items.is_empty() {
        items
    } else {
        html!("{}<ol class=cb-queues>{}</ol>", parts::heading("Queues that fit"), items)
    }
}
