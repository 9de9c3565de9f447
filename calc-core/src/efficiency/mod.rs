//! What finished jobs used of what they reserved, what the rest cost, and what to ask for next time.

mod advice;
mod amount;
mod from_sacct;
mod from_seff;
mod kind;
mod need;
mod notes;
mod price;
mod queue;
mod run;
mod script;
mod stale;
mod waste;

pub use advice::{Saving, Suggestion};
pub use kind::Kind;
pub use price::Price;
pub use run::{Gauge, NoAdvice, Run};

use crate::model::{Cluster, System};
pub use crate::sacct::Problem;
use crate::text::counted;
use crate::units::{Exact, with_unit};
use script::Script;

/// The columns of sacct that are used.
pub const COLUMNS: &str = "JobID,JobName,User,Account,Partition,QOS,State,AllocTRES,NNodes,NTasks,Timelimit,Elapsed,TotalCPU,MaxRSS,\
     TRESUsageInTot";

/// Its output has all that is needed: the steps, which hold the measurements, and every run of a requeued job.
pub fn command(cluster: &Cluster) -> String {
    format!("sacct{} -P -D -S now-7days -o {COLUMNS}", crate::job::clusters_option(cluster))
}

#[non_exhaustive]
pub struct Report<'a> {
    /// In the order of the text.
    pub runs: Vec<Run<'a>>,
    /// The most wasteful first.
    pub kinds: Vec<Kind<'a>>,
    /// Rows that could not be read.
    pub unread: u64,
    pub warnings: Vec<String>,
    cluster: &'a System,
    script: Option<Script<'a>>,
}

/// Whether output of sacct has the columns that [`report`] needs.
pub fn has_columns(text: &str) -> bool {
    crate::sacct::has_columns(text, from_sacct::NEEDED)
}

/// `text` is the output of `seff` or of [`command`]. `script` is that of one of its jobs.
pub fn report<'a>(cluster: &'a System, text: &'a str, script: Option<&'a str>) -> Result<Report<'a>, Problem> {
    let mut report =
        Report { runs: Vec::new(), kinds: Vec::new(), unread: 0, warnings: Vec::new(), cluster, script: None };
    match script.filter(|script| !script.trim().is_empty()).map(Script::read) {
        Some(Err(reason)) => {
            report.warnings.push(format!("The script is left out, since sbatch would refuse it: {reason}"))
        }
        script => report.script = script.and_then(Result::ok),
    }
    match from_seff::is_seff(text) {
        true => from_seff::read(text, &mut report)?,
        false => from_sacct::read(text, &mut report)?,
    }
    report.kinds = kind::gather(&report.runs);
    Ok(report)
}

impl<'a> Report<'a> {
    /// The kinds with this name, or with a job or an array of this ID. Empty text picks them all.
    pub fn matching(&self, wanted: &str) -> Vec<&Kind<'a>> {
        let is_wanted = |kind: &&Kind| kind.name == Some(wanted) || self.runs_of(kind).any(|run| run.has_id(wanted));
        self.kinds.iter().filter(|kind| wanted.is_empty() || is_wanted(kind)).collect()
    }

    pub fn runs_of<'r>(&'r self, kind: &'r Kind) -> impl Iterator<Item = &'r Run<'a>> + Clone {
        kind.runs.iter().map(|at| &self.runs[*at])
    }

    /// Of `kinds`, the one that the script is for: the only one, or the first with the script's job name.
    /// The error says why the script is not used.
    pub fn scripted<'r>(&self, kinds: &[&'r Kind<'a>]) -> Result<Option<&'r Kind<'a>>, &'static str> {
        let Some(script) = &self.script else { return Ok(None) };
        let named = kinds.iter().find(|kind| kind.name.is_some() && kind.name == script.request().job_name.as_deref());
        let found = named.or(kinds.first().filter(|_| kinds.len() == 1));
        found
            .map(|kind| Some(*kind))
            .ok_or("The script has the name of none of these jobs. Choose its job by name or ID.")
    }

    /// What to ask for next time. With `is_scripted`, the script's own request is changed, and so is its text.
    pub fn advise(&self, kind: &Kind, is_scripted: bool) -> Result<Suggestion, NoAdvice> {
        let runs: Vec<&Run> = self.runs_of(kind).collect();
        advice::for_runs(self.cluster, &runs, self.script.as_ref().filter(|_| is_scripted))
    }

    /// The cost of the measured jobs and of what they left unused, in each currency.
    pub fn totals(&self) -> Vec<Price<'a>> {
        let mut totals: Vec<Price> = Vec::new();
        for price in self.runs.iter().filter(|run| run.is_measured()).filter_map(|run| run.price) {
            match totals.iter_mut().find(|total| total.unit == price.unit) {
                Some(total) => *total = total.plus(price),
                None => totals.push(price),
            }
        }
        totals
    }

    pub fn headline(&self) -> String {
        let measured = self.runs.iter().filter(|run| run.is_measured()).count() as u64;
        let jobs = counted(measured, "measured job");
        let paid = self.totals().into_iter().filter(|total| total.cost > Exact::ZERO);
        let parts: Vec<_> = paid.map(|it| format!("{} of {}", it.unused, with_unit(it.cost, it.unit))).collect();
        match measured {
            0 if self.runs.is_empty() => "The text lists no jobs".into(),
            0 => "No job has measurements".into(),
            _ if parts.is_empty() => {
                let idle: Exact = self.kinds.iter().map(|kind| kind.idle_core_hours).sum();
                format!("{jobs} left {} idle", with_unit(idle.rounded(1), "core-hours"))
            }
            _ => format!("In {jobs}, {} paid for what was not used", crate::text::listed(&parts, "and")),
        }
    }
}
