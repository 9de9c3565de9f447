//! `clusterbook pool`

use clusterbook_core::System;
use clusterbook_core::plan::Resource;
use clusterbook_core::plan::pool::{self, Grant, Share};
use clusterbook_core::units::Size;

use super::planning::{self, Pairs, Target, Text, one_of};
use super::{Failure, Outcome};

/// Divide a pool among projects, or see a project's storage when an allocation expires
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clusterbook pool zaratan --pool 100kSU --share name=A,limit=75k,used=75k --share name=B,limit=75k
  clusterbook pool zaratan --stored 2.9TB --allocation aac=1TB --allocation pool=1TB --allocation paid=1TB \\
      --expires aac")]
#[command(group = clap::ArgGroup::new("question").required(true).args(["pool", "stored"]))]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// The pool's size: compute for one period between refills, or storage
    #[arg(long, value_name = "AMOUNT")]
    pool: Option<String>,
    /// What the pool holds: a currency or a storage tier. The first currency by default
    #[arg(long, value_name = "NAME", conflicts_with = "stored")]
    resource: Option<String>,
    /// A project's share, with the keys limit, used and name. Repeat it for each
    #[arg(long, value_name = "KEY=VALUE,...", conflicts_with = "stored")]
    share: Vec<String>,
    /// What one project stores on a tier, such as 2.9TB
    #[arg(long, value_name = "SIZE", requires = "allocation")]
    stored: Option<Size>,
    /// What one of the project's allocations gives on that tier. Repeat it for each
    #[arg(long, value_name = "NAME=SIZE", value_parser = grant, conflicts_with = "pool")]
    allocation: Vec<Grant>,
    /// The allocation that expires. It can be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "pool")]
    expires: Vec<String>,
}

fn grant(text: &str) -> Result<Grant, String> {
    let (name, size) = text.rsplit_once('=').ok_or("give a name and a size, as in aac=1TB")?;
    Ok(Grant { name: name.into(), bytes: size.parse::<Size>().map_err(|error| error.0)?.bytes(), expires: false })
}

pub fn run(args: Args) -> Outcome {
    let cluster = args.target.load()?;
    if cluster.funding.pools.is_none() {
        return Err(planning::unpublished(&cluster, "pools", "[funding.pools]"));
    }
    let ok = match args.stored {
        Some(stored) => expiry(&cluster, stored, &args)?,
        None => shares(&cluster, &args)?,
    };
    Ok(super::status(ok))
}

fn shares(cluster: &System, args: &Args) -> Result<bool, Failure> {
    let resources = Resource::all(cluster);
    let key = match &args.resource {
        Some(typed) => one_of("resource", typed, &resources.iter().map(|resource| resource.key()).collect::<Vec<_>>())?,
        None => planning::currency(cluster, None)?,
    };
    let resource = resources.into_iter().find(|resource| resource.key() == key).unwrap_or(Resource::Compute(key));
    let share = |(text, number): (&String, u64)| {
        let pairs = Pairs::read("--share", text, &["name", "limit", "used"])?;
        let amount = |key| pairs.with(key, |text| pool::read(cluster, resource, text));
        let name = pairs.text("name").map_or_else(|| format!("Project {number}"), String::from);
        Ok(Share { name, limit: pairs.needs("limit", amount("limit")?)?, used: amount("used")?.unwrap_or_default() })
    };
    let shares = args.share.iter().zip(1..).map(share).collect::<Result<_, Failure>>()?;
    let size = pool::read(cluster, resource, args.pool.as_deref().unwrap_or_default());
    let size = size.map_err(|error| planning::bad_value("--pool", error))?;
    let division = pool::divide(cluster, resource, size, shares);
    let text = Text::new(division.ok, &division.headline).lines("", &division.working);
    args.target.print(&division, || text.sheets([division.sheet(cluster, resource)]))?;
    Ok(division.ok)
}

fn expiry(cluster: &System, stored: Size, args: &Args) -> Result<bool, Failure> {
    let names: Vec<&str> = args.allocation.iter().map(|grant| grant.name.as_str()).collect();
    let expiring = args.expires.iter().map(|name| one_of("allocation", name, &names)).collect::<Result<Vec<_>, _>>()?;
    if let Some(name) = expiring.iter().find(|name| names.iter().filter(|other| other == name).count() > 1) {
        return Err(planning::misuse(format!("several allocations are named `{name}`"), "give each its own name"));
    }
    let mark = |grant: &Grant| Grant { expires: expiring.contains(&grant.name.as_str()), ..grant.clone() };
    let quota = pool::attribute(cluster, stored, args.allocation.iter().map(mark).collect());
    let within = quota.over_bytes == 0;
    args.target
        .print(&quota, || Text::new(within, &quota.headline).lines("", &quota.working).sheets([quota.sheet()]))?;
    Ok(within)
}
