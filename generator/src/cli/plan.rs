//! `clusterbook plan`

use clusterbook_core::System;
use clusterbook_core::job::Shape;
use clusterbook_core::model::Named;
use clusterbook_core::plan::Resource;
use clusterbook_core::plan::year::{self, Apply, ClassVerdict, Held, JobType, Unpriced, Work};
use clusterbook_core::units::{Exact, ParseError, Period, Size, parse_count};

use super::planning::{self, Pairs, Target, Text, misuse, one_of, positive};
use super::{Failure, Outcome};
use crate::diagnostic::Diagnostic;

/// Work out a year's need, what to apply for, and the cheapest way to buy the rest
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clusterbook plan zaratan --need 450kSU --held kind=departmental,compute=100kSU,per=quarter
  clusterbook plan zaratan --job name=training,count=800,time=10h,cpus=24,mem=360G,gpus=2,gpu=a100 \\
      --storage scratch=12TB,shell=20TB --markdown
  clusterbook plan zaratan --students 40 --job count=25,time=2h,cpus=8,mem=32G")]
#[command(group = clap::ArgGroup::new("work").required(true).multiple(true).args(["job", "need", "storage"]))]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// A type of job: count (a year) and time, with name, partition, nodes, gpu, and cpus, mem and gpus per node.
    /// when=2 puts them all in the second quarter. Repeat it for each type
    #[arg(long, value_name = "KEY=VALUE,...")]
    job: Vec<String>,
    /// Compute needed in the year besides the jobs, such as 450k
    #[arg(long, value_name = "AMOUNT")]
    need: Option<String>,
    /// Storage to hold all year, such as scratch=2TB,shell=10TB
    #[arg(long, value_name = "TIER=SIZE,...")]
    storage: Vec<String>,
    /// An allocation that you hold: kind, compute, per (year by default), and a size for any storage tier
    #[arg(long, value_name = "KEY=VALUE,...")]
    held: Vec<String>,
    /// The highest tier that you can apply for, or `none`
    #[arg(long, value_name = "NAME")]
    tier: Option<String>,
    /// The currency of --need and of `compute`, on a cluster that has several
    #[arg(long, value_name = "NAME")]
    currency: Option<String>,
    /// Plan a class of this size. Jobs and storage are then one student's
    #[arg(long, value_name = "N", value_parser = positive, conflicts_with_all = ["held", "tier"])]
    students: Option<u64>,
    /// Print the justification as Markdown
    #[arg(long, conflicts_with_all = ["json", "csv"])]
    markdown: bool,
    /// Print the figures as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

fn unpriced(Unpriced(message): Unpriced) -> Diagnostic {
    Diagnostic::error("unpriced", message)
}

pub fn run(args: Args) -> Outcome {
    let cluster = &*args.target.load()?;
    let tiers = Work::storage_tiers(cluster);
    let work = Work {
        jobs: args.job.iter().map(|text| job(cluster, text)).collect::<Result<_, _>>()?,
        compute: args.compute(cluster, "--need", args.need.as_deref(), Period::Year)?,
        storage: sizes(&Pairs::read("--storage", &args.storage.join(","), &tiers)?, &tiers)?,
    };
    if let Some(students) = args.students {
        let award = cluster.funding.class.as_ref();
        let award = award.ok_or_else(|| planning::unpublished(cluster, "award for classes", "[funding.class]"))?;
        let class = year::class_on(cluster, award, students, &work).map_err(unpriced)?;
        let likely = class.verdict != ClassVerdict::Beyond;
        let text = Text::new(likely, &class.headline).lines("", &class.working).lines("Note: ", &class.warnings);
        let text = text.sheets(class.sheets(cluster)).section("The application needs", &class.requires);
        args.print(&class, text, class.markdown(cluster), class.csv(cluster))?;
        return Ok(super::status(likely));
    }
    let held = args.held.iter().map(|text| args.held(cluster, text)).collect::<Result<Vec<_>, _>>()?;
    let apply = match args.tier.as_deref() {
        None => Apply::Any,
        Some("none") => Apply::Nothing,
        Some(typed) => Apply::UpTo(one_of("tier", typed, &cluster.funding.tiers.names())?.into()),
    };
    let plan = year::plan_on(cluster, &work, &held, &apply).map_err(unpriced)?;
    let text = Text::new(plan.is_covered(), &plan.headline).lines("", &plan.working).lines("Note: ", &plan.warnings);
    let text = text.sheets(plan.sheets(cluster)).sheets(plan.period_sheets(cluster));
    args.print(
        &plan,
        text.section("The application needs", &plan.requires),
        plan.markdown(cluster),
        plan.csv(cluster),
    )?;
    Ok(super::status(plan.is_covered()))
}

impl Args {
    fn print(&self, answer: &impl serde::Serialize, text: Text, markdown: String, csv: String) -> Result<(), Failure> {
        match self.markdown.then_some(markdown).or(self.csv.then_some(csv)) {
            Some(export) => super::print(export.trim_end_matches('\n')),
            None => self.target.print(answer, || text)?,
        }
        Ok(())
    }

    fn compute(
        &self,
        cluster: &System,
        option: &str,
        text: Option<&str>,
        per: Period,
    ) -> Result<Named<Exact>, Failure> {
        let Some(text) = text else { return Ok(Named::default()) };
        let currency = planning::currency(cluster, self.currency.as_deref())?;
        Ok(Named::from_iter([(
            currency,
            planning::amount_for(cluster, Resource::Compute(currency), option, text, per)?,
        )]))
    }

    fn held(&self, cluster: &System, text: &str) -> Result<Held, Failure> {
        let tiers = Work::storage_tiers(cluster);
        let pairs = Pairs::read("--held", text, &[&["kind", "compute", "per"], &tiers[..]].concat())?;
        let periods = [Period::Month, Period::Quarter, Period::HalfYear, Period::Year];
        let name = one_of("period", pairs.text("per").unwrap_or("year"), &periods.map(Period::name))?;
        let per = periods.into_iter().find(|period| period.name() == name).unwrap_or(Period::Year);
        let kind = planning::kind(cluster, pairs.text("kind"))?;
        Ok(Held {
            // Whether it rolls over hangs on the kind, so that is not left to a default.
            kind: if cluster.funding.kinds.is_empty() { None } else { Some(pairs.needs("kind", kind)?) },
            compute: self.compute(cluster, "--held compute", pairs.text("compute"), per)?,
            per,
            storage: sizes(&pairs, &tiers)?,
        })
    }
}

fn sizes(pairs: &Pairs, tiers: &[&str]) -> Result<Named<Size>, Failure> {
    tiers.iter().filter_map(|tier| pairs.get(tier).map(|size| Some((*tier, size?))).transpose()).collect()
}

fn job(cluster: &System, text: &str) -> Result<JobType, Failure> {
    let keys = ["name", "count", "time", "partition", "nodes", "cpus", "mem", "gpus", "gpu", "when"];
    let pairs = Pairs::read("--job", text, &keys)?;
    let some = |key| pairs.with(key, |text| positive(text).map_err(ParseError).and(parse_count(text)));
    let slots = year::slot_labels(cluster).len();
    let slot = some("when")?.map(|number| number as usize - 1);
    if slot.is_some_and(|slot| slot >= slots) {
        let period = year::slot_period(cluster).name();
        return Err(misuse(format!("--job when: the year has no such {period}"), format!("give 1 to {slots}")));
    }
    let gpu_type = pairs.text("gpu").map(String::from);
    let (time, mem) = (pairs.needs("time", pairs.get("time")?)?, pairs.get("mem")?);
    planning::warn_of_minutes("--job time", pairs.text("time").unwrap_or_default(), time);
    if let Some((typed, amount)) = pairs.text("mem").zip(mem) {
        planning::warn_of_megabytes("--job mem", typed, amount);
    }
    Ok(JobType {
        name: pairs.text("name").map(String::from),
        count: pairs.needs("count", pairs.with("count", parse_count)?)?.into(),
        partition: pairs.text("partition").map(String::from),
        shape: Shape {
            nodes: some("nodes")?,
            cpus: some("cpus")?,
            mem,
            gpus: pairs.with("gpus", parse_count)?.unwrap_or(gpu_type.is_some().into()),
            gpu_type,
            time: Some(time),
        },
        slot,
    })
}
