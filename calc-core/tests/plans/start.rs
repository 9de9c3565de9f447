use clusterbook_core::model::Limit;
use clusterbook_core::plan::start::{Account, Answer, Question, Verdict, judge};
use clusterbook_core::plan::{Lifetime, Resource};
use clusterbook_core::units::{Duration, Exact, Period};
use proptest::prelude::*;

use crate::{LAB, cluster, date, exact, seeded};

fn account(name: &str, balance: u64, granted: Option<&str>) -> Account {
    let lifetime = Lifetime { granted: granted.map(date), ..Lifetime::default() };
    Account { name: Some(name.into()), balance: balance.into(), running: Exact::ZERO, lifetime }
}

/// A job of 100 credits.
fn ask(file: &str, accounts: &[Account], today: &str) -> Answer {
    let (account, others) = (accounts[0].clone(), accounts[1..].to_vec());
    let question = Question { currency: "credits", rate: exact("10"), time: "10h".parse().unwrap(), account, others };
    judge(&cluster(file), &question, date(today))
}

#[test]
fn the_account_whose_balance_vanishes_first_is_recommended() {
    let accounts = [account("a-grant", 500, Some("2024-05-20")), account("a-q", 500, None)];
    let recommended = |today| ask(LAB, &accounts, today).recommended.unwrap();
    assert_eq!(recommended("2025-03-31"), "a-q");
    assert_eq!(recommended("2025-04-01"), "a-grant");
    assert_eq!(recommended("2025-05-19"), "a-grant");
    assert_eq!(recommended("2025-05-20"), "a-q");
    assert_eq!(ask(LAB, &accounts, "2025-05-20").test.verdict, Verdict::Expired);
}

#[test]
fn an_account_that_cannot_or_may_not_pay_is_not_recommended() {
    let busy = Account { running: exact("401"), ..account("b-q", 500, None) };
    let accounts = [account("a-q", 99, None), busy, account("a-course", 500, None), account("a-grant", 100, None)];
    assert_eq!(ask(LAB, &accounts, "2025-01-01").recommended.as_deref(), Some("a-grant"));
    assert_eq!(ask(LAB, &accounts[..3], "2025-01-01").recommended, None);
}

#[test]
fn no_account_is_recommended_over_one_that_may_vanish_sooner() {
    // Two kinds have no suffix, so a name with none tells nothing.
    let file = format!("{LAB}\nkinds.gift = {{}}");
    let dated = account("a-grant", 500, Some("2024-12-01"));
    for (other, granted) in [("a-physics", None), ("a-physics", Some("2024-06-01")), ("b-grant", None)] {
        let answer = ask(&file, &[dated.clone(), account(other, 500, granted)], "2025-01-01");
        assert_eq!(answer.recommended, None);
        assert!(answer.advice.unwrap().starts_with(&format!("When does the balance of {other} vanish?")));
    }
    let answer = ask(&file, &[account("b-grant", 500, None), account("A-Q", 500, None)], "2025-01-01");
    assert!(answer.advice.unwrap().ends_with("on 2025-04-01, unless b-grant ends sooner."));
}

#[test]
fn an_amount_may_name_its_time() {
    let (lab, su) = (cluster(LAB), Resource::Compute("SU"));
    for text in ["50", "50 SU/h", "50SU/hr", "50 su / H", "50 SU per hour", "50 an hour", "50/hour"] {
        assert_eq!(su.read_rate(&lab, text), Ok(exact("50")), "{text}");
    }
    assert!(su.read_rate(&lab, "50 SU/day").is_err());
    for text in ["200k", "200 kSU/year", "50 kSU a quarter", "100k per half-year"] {
        assert_eq!(su.read_for(&lab, text, Period::Year), Ok(exact("200000")), "{text}");
    }
    assert_eq!(Resource::Compute("CPU-hours").read(&lab, "1 CPU-hour"), Ok(Exact::ONE));
}

#[test]
fn the_rule_for_starting_is_data() {
    let verdict = |rule: &str, balance| {
        let account = Account { running: exact("50"), ..account("a", balance, None) };
        ask(&format!("{LAB}\nstart_rule = \"{rule}\""), &[account], "2025-01-01").test.verdict
    };
    for (rule, enough) in [("all-jobs", 150), ("new-job", 100), ("any-balance", 1)] {
        assert_eq!([verdict(rule, enough), verdict(rule, enough - 1)], [Verdict::Starts, Verdict::Waits], "{rule}");
    }
    assert_eq!(ask(LAB, &[account("a", 1, None)], "2025-01-01").unchecked.len(), 1);
}

#[test]
fn amounts_are_read_as_people_type_them() {
    let read = |text| Resource::Compute("SU").read(&cluster(LAB), text);
    for text in ["5000", "5,000", "5 000 SU", "5k", "5 kSU", "5KSU", "5k su", "0.005M", "5000 SUs"] {
        assert_eq!(read(text), Ok(exact("5000")), "{text}");
    }
    for text in ["", "k", "-5", "5 TB", "5e3", "5,5k"] {
        assert!(read(text).is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_longest_time_starts_and_a_minute_more_waits(spare in 0..100_000u64, running in 0..5000u64, quarters in 1..4000u64) {
        let account = Account { running: running.into(), ..account("a", running + spare, None) };
        let test = |minutes| {
            let (rate, time) = (Exact::ratio(quarters, 4), Duration::from_minutes(minutes));
            let question = Question { currency: "credits", rate, time, account: account.clone(), others: Vec::new() };
            judge(&Default::default(), &question, date("2025-01-01")).test
        };
        let Limit::Value(longest) = test(1).longest_time_min else { panic!("no longest time") };
        prop_assert_eq!([test(longest).verdict, test(longest + 1).verdict], [Verdict::Starts, Verdict::Waits]);
    }
}
