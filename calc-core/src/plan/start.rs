//! Whether an account's balance lets a job start, and which account to charge.

use serde::Serialize;

use super::payer::{self, Candidate};
use super::{Dates, Lifetime, Sheet};
use crate::model::{Cluster, Funding, Limit, StartRule};
use crate::text::counted;
use crate::units::{Date, Duration, Exact, with_unit};

/// Like jobs that are running now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Running {
    pub jobs: u64,
    pub rate: Exact,
    pub time_left: Duration,
}

impl Running {
    /// What some running jobs cost if each runs to its time limit.
    pub fn total(running: &[Self]) -> Exact {
        running.iter().map(|each| Exact::from(each.jobs) * each.rate * each.time_left.hours()).sum()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Account {
    pub name: Option<String>,
    pub balance: Exact,
    /// What its running jobs need to finish.
    pub running: Exact,
    pub lifetime: Lifetime,
}

#[derive(Debug, Clone)]
pub struct Question<'a> {
    pub currency: &'a str,
    /// The new job's hourly rate.
    pub rate: Exact,
    pub time: Duration,
    /// The account that the job is submitted to.
    pub account: Account,
    /// Those that could be charged instead.
    pub others: Vec<Account>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Starts,
    Waits,
    Expired,
}

/// The scheduler's test on one account.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Test {
    pub verdict: Verdict,
    pub account: String,
    pub balance: Exact,
    /// The part of `needed` that is for running jobs.
    pub running: Exact,
    pub needed: Exact,
    pub shortfall: Exact,
    pub spare: Exact,
    /// The longest time limit that would start now.
    pub longest_time_min: Limit<u64>,
    #[serde(flatten)]
    pub dates: Dates,
    /// True if the account may pay only for the work that it was granted for.
    pub restricted: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Answer {
    #[serde(flatten)]
    pub test: Test,
    /// The new job's cost at its time limit.
    pub job: Exact,
    pub unit: String,
    pub others: Vec<Test>,
    /// Of several accounts, the one that covers the job and whose balance vanishes first.
    pub recommended: Option<String>,
    pub advice: Option<String>,
    pub headline: String,
    pub working: Vec<String>,
    pub unchecked: Vec<String>,
}

pub fn judge(cluster: &Cluster, question: &Question, today: Date) -> Answer {
    let funding = &cluster.funding;
    // Slurm keeps a time limit in whole minutes.
    let time = Duration::from_minutes(question.time.seconds().div_ceil(60));
    let question = &Question { time, ..question.clone() };
    let run = |account: &Account, unnamed: String| test(funding, question, account, unnamed, today);
    let own = run(&question.account, "this account".into());
    let numbered = question.others.iter().zip(2..);
    let others: Vec<Test> = numbered.map(|(account, number)| run(account, format!("account {number}"))).collect();
    let accounts = std::iter::once((&question.account, &own)).chain(question.others.iter().zip(&others));
    let able = accounts.clone().filter(|(_, test)| test.verdict == Verdict::Starts && !test.restricted);
    let able =
        able.map(|(account, test)| Candidate::new(funding, &test.account, &account.inferred(funding), test.dates));
    let payer = (!others.is_empty()).then(|| payer::choose(able.collect()));
    let mut working = working(funding, question, &own);
    working.extend(accounts.flat_map(|(account, test)| account.assumptions(funding, &test.account)));
    let unpublished = "the rule for starting a job is not published: Slurm's strictest is assumed";
    Answer {
        job: question.rate * question.time.hours(),
        unit: question.currency.into(),
        recommended: payer.as_ref().and_then(|payer| payer.recommended()).map(String::from),
        advice: payer.map(|payer| payer.advice()),
        headline: match own.verdict {
            Verdict::Starts => "The balance lets it start".into(),
            Verdict::Waits if own.shortfall == Exact::ZERO => "It waits: the balance is spent".into(),
            Verdict::Waits => format!("It waits: {} short", with_unit(own.shortfall, question.currency)),
            Verdict::Expired => "The allocation has ended".into(),
        },
        working,
        unchecked: funding.start_rule.is_none().then(|| unpublished.into()).into_iter().collect(),
        test: own,
        others,
    }
}

fn test(funding: &Funding, question: &Question, account: &Account, unnamed: String, today: Date) -> Test {
    let name = account.name.clone().unwrap_or(unnamed);
    let lifetime = account.inferred(funding);
    let dates = lifetime.dates(funding, today);
    let rule = funding.start_rule.unwrap_or(StartRule::AllJobs);
    let running = if rule == StartRule::AllJobs { account.running } else { Exact::ZERO };
    let rate = if rule == StartRule::AnyBalance { Exact::ZERO } else { question.rate };
    let needed = running + rate * question.time.hours();
    let verdict = if dates.ends.is_some_and(|end| end <= today) {
        Verdict::Expired
    } else if needed > account.balance || rule == StartRule::AnyBalance && account.balance == Exact::ZERO {
        Verdict::Waits
    } else {
        Verdict::Starts
    };
    let longest_time_min = match verdict {
        Verdict::Expired => Limit::Value(0),
        Verdict::Starts if rate == Exact::ZERO => Limit::Unlimited,
        _ => Limit::Value(((account.balance - running) / rate * 60.into()).floor()),
    };
    Test {
        verdict,
        account: name,
        balance: account.balance,
        running,
        needed,
        shortfall: needed - account.balance,
        spare: account.balance - needed,
        longest_time_min,
        dates,
        restricted: lifetime.kind(funding).is_some_and(|kind| kind.restricted),
    }
}

impl Account {
    fn inferred(&self, funding: &Funding) -> Lifetime {
        self.lifetime.clone().for_account(funding, self.name.as_deref().unwrap_or_default())
    }

    /// What was supposed of the account, and what was given in vain.
    fn assumptions(&self, funding: &Funding, name: &str) -> Vec<String> {
        let lifetime = self.inferred(funding);
        let inferred = lifetime.kind_name(funding).filter(|_| self.lifetime.kind.is_none());
        let mut sentences =
            Vec::from_iter(inferred.map(|kind| format!("From its name, {name} is taken to be {kind}.")));
        let has_term = lifetime.kind(funding).is_some_and(|kind| kind.term_days.is_some());
        if lifetime.granted.is_some() && lifetime.ends.is_none() && !has_term {
            sentences.push(format!("The day of the grant does not tell when {name} ends: give its end."));
        }
        sentences
    }
}

fn working(funding: &Funding, question: &Question, test: &Test) -> Vec<String> {
    let (unit, hours) = (question.currency, question.time.hours());
    let show = |amount| with_unit(amount, unit);
    let job = format!("The job needs {}/h × {hours} h = {}", show(question.rate), show(question.rate * hours));
    let against = format!("against a balance of {}", show(test.balance));
    let mut sentences = vec![match funding.start_rule {
        Some(StartRule::AnyBalance) => format!("{job}, but any balance above zero lets a job start."),
        _ if test.running == Exact::ZERO => format!("{job}, {against}."),
        _ => format!("{job}, and running jobs {}: {} {against}.", show(test.running), show(test.needed)),
    }];
    match test.verdict {
        Verdict::Starts => sentences.push("It still has to wait its turn for nodes.".into()),
        Verdict::Expired => sentences.extend(test.dates.ends.map(|end| format!("The allocation ended on {end}."))),
        Verdict::Waits => {
            let pends = |reason| format!("It pends with the reason {reason} or a similar one.");
            sentences.extend(funding.pending_reason.as_ref().map(pends));
            sentences.extend(test.dates.refills.map(|date| format!("The account is refilled on {date}.")));
        }
    }
    sentences
}

impl Test {
    /// The longest time limit that would start now, in words.
    pub fn longest_time(&self) -> String {
        match self.longest_time_min {
            Limit::Value(0) => "none".into(),
            Limit::Value(minutes) if minutes > Duration::MAX.minutes() => "any".into(),
            Limit::Value(minutes) if minutes < 60 => counted(minutes, "minute"),
            Limit::Value(minutes) if minutes % 60 == 0 => counted(minutes / 60, "hour"),
            Limit::Value(minutes) => format!("{} h {} min", crate::text::grouped(minutes / 60), minutes % 60),
            _ => "any".into(),
        }
    }
}

impl Answer {
    /// The accounts side by side, if there are several.
    pub fn sheet(&self) -> Option<Sheet> {
        let row = |test: &Test| {
            let outcome = match test.verdict {
                Verdict::Starts if test.restricted => "starts, if it is for this allocation's work".into(),
                Verdict::Starts => "starts".into(),
                Verdict::Waits => format!("waits, {} short", test.shortfall),
                Verdict::Expired => "has ended".into(),
            };
            let vanishes = test.dates.vanishes.map_or("not known".into(), |date| date.to_string());
            vec![test.account.clone(), test.balance.to_string(), test.needed.to_string(), vanishes, outcome]
        };
        let columns = ["Account", ">Balance", ">Needed", "Vanishes on", "The job"];
        let rows = std::iter::once(&self.test).chain(&self.others).map(row);
        (!self.others.is_empty()).then(|| Sheet::new(format!("Your accounts, in {}", self.unit), &columns, rows))
    }
}
