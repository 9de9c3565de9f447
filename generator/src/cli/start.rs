//! `clusterbook start`

use clusterbook_core::System;
use clusterbook_core::plan::start::{self, Account, Question, Running, Verdict};
use clusterbook_core::plan::{Lifetime, Resource};
use clusterbook_core::units::{Duration, ParseError, parse_count};

use super::planning::{self, Allocation, Pairs, Target, Text, Today};
use super::{Failure, Outcome};

/// Say whether an account's balance lets a job start, and which account to charge
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clusterbook start zaratan --balance 5kSU --rate 96 --time 50h --running 5x50x3h
  clusterbook start zaratan --balance 40k --account lab-aac --granted 2026-09-01 --rate 96 --time 50h \\
      --other name=lab-paid,balance=9k,running=750")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// What is left in the account, such as 5000 or 5k
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    balance: String,
    /// The new job's hourly rate, which `clusterbook job` gives
    #[arg(long, value_name = "AMOUNT")]
    rate: String,
    /// The new job's time limit, such as 50h or 2-02:00:00
    #[arg(long, value_parser = time_limit)]
    time: (Duration, String),
    /// Jobs running on the account: how many, the rate of each, and the time left. Repeat it for each kind
    #[arg(long, value_name = "JOBSxRATExTIME", value_delimiter = ',')]
    running: Vec<String>,
    /// The account's name, whose ending may tell its kind
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    #[command(flatten)]
    allocation: Allocation,
    /// Another account, with the keys balance, name, running (what its jobs need), kind, granted and ends
    #[arg(long, value_name = "KEY=VALUE,...")]
    other: Vec<String>,
    #[command(flatten)]
    today: Today,
}

/// With the text as it was typed.
fn time_limit(text: &str) -> Result<(Duration, String), ParseError> {
    let limited = Some(text.parse()?).filter(|time| *time > Duration::default());
    limited.map(|time| (time, text.into())).ok_or_else(|| ParseError("to Slurm, 0 is no limit: give a time".into()))
}

fn running(cluster: &System, resource: Resource, text: &str) -> Result<Running, ParseError> {
    let [jobs, rate, time_left] = text.split(['x', '×']).collect::<Vec<_>>()[..] else {
        return Err(ParseError(format!("`{text}` is not jobs, rate and time left, as in 5x50x3h")));
    };
    let rate = resource.read_rate(cluster, rate)?;
    let running = Running { jobs: parse_count(jobs)?.into(), rate, time_left: time_left.parse()? };
    planning::warn_of_minutes("--running", time_left, running.time_left);
    Ok(running)
}

fn other(cluster: &System, resource: Resource, text: &str) -> Result<Account, Failure> {
    let pairs = Pairs::read("--other", text, &["name", "balance", "running", "kind", "granted", "ends"])?;
    let amount = |key| pairs.with(key, |text| resource.read(cluster, text));
    let kind = planning::kind(cluster, pairs.text("kind"))?;
    Ok(Account {
        name: pairs.text("name").map(String::from),
        balance: pairs.needs("balance", amount("balance")?)?,
        running: amount("running")?.unwrap_or_default(),
        lifetime: Lifetime { kind, granted: pairs.get("granted")?, ends: pairs.get("ends")? },
    })
}

pub fn run(args: Args) -> Outcome {
    let cluster = args.target.load()?;
    let currency = args.allocation.currency(&cluster)?;
    let resource = Resource::Compute(currency);
    let running = args.running.iter().map(|text| running(&cluster, resource, text)).collect::<Result<Vec<_>, _>>();
    let account = Account {
        name: args.account,
        balance: planning::amount(&cluster, resource, "--balance", &args.balance)?,
        running: Running::total(&running.map_err(|error| planning::bad_value("--running", error))?),
        lifetime: args.allocation.lifetime(&cluster)?,
    };
    let others = args.other.iter().map(|text| other(&cluster, resource, text)).collect::<Result<_, _>>()?;
    let rate = resource.read_rate(&cluster, &args.rate).map_err(|error| planning::bad_value("--rate", error))?;
    let (time, typed) = args.time;
    planning::warn_of_minutes("--time", &typed, time);
    let question = Question { currency, rate, time, account, others };
    let answer = start::judge(&cluster, &question, args.today.date());
    let starts = answer.test.verdict == Verdict::Starts;
    args.target.print(&answer, || {
        Text::new(starts, &answer.headline)
            .lines("", &answer.working)
            .lines("Longest time limit that would start now: ", [answer.test.longest_time()])
            .lines("", &answer.advice)
            .lines("Not checked: ", &answer.unchecked)
            .sheets(answer.sheet())
    })?;
    Ok(super::status(starts))
}
