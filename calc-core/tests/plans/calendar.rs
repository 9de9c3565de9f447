use clusterbook_core::calendar::{Periods, days_after, days_between};
use clusterbook_core::model::Funding;
use clusterbook_core::plan::Lifetime;
use clusterbook_core::units::Period;

use crate::{LAB, cluster, date};

#[test]
fn a_quarter_ends_the_day_before_the_next_begins() {
    let quarters = Periods::new(&Funding::default(), Period::Quarter);
    for (today, next) in [
        ("2025-01-01", "2025-04-01"),
        ("2024-02-29", "2024-04-01"),
        ("2025-03-31", "2025-04-01"),
        ("2025-04-01", "2025-07-01"),
        ("2025-09-30", "2025-10-01"),
        ("2025-12-31", "2026-01-01"),
    ] {
        assert_eq!(quarters.next(date(today)), Some(date(next)), "{today}");
    }
    assert_eq!(quarters.next(date("9999-12-31")), None);
}

#[test]
fn a_year_may_start_in_any_month() {
    let halves = Periods::new(&Funding { first_month: Some(8), ..Funding::default() }, Period::HalfYear);
    assert_eq!(halves.next(date("2025-01-31")), Some(date("2025-02-01")));
    assert_eq!(halves.next(date("2025-08-01")), Some(date("2026-02-01")));
    assert_eq!([halves.label(0), halves.label(1)], ["Aug–Jan", "Feb–Jul"]);
}

#[test]
fn a_grant_of_365_days_is_a_day_short_of_a_leap_year() {
    let funding = cluster(LAB).funding;
    for (granted, ends) in [("2025-03-01", "2026-03-01"), ("2023-03-01", "2024-02-29"), ("2024-02-29", "2025-02-28")] {
        let grant = Lifetime { kind: Some("grant".into()), granted: Some(date(granted)), ends: None };
        let dates = grant.dates(&funding, date(granted));
        assert_eq!((dates.ends, dates.vanishes, dates.refills), (Some(date(ends)), Some(date(ends)), None));
        assert_eq!(days_between(date(granted), date(ends)), 365);
    }
}

#[test]
fn a_balance_vanishes_at_the_refill_unless_it_rolls_over_or_ends_first() {
    let funding = cluster(LAB).funding;
    let dates = |kind: &str, ends: Option<&str>| {
        let dates = Lifetime { kind: Some(kind.into()), granted: None, ends: ends.map(date) }
            .dates(&funding, date("2025-05-10"));
        [dates.refills, dates.vanishes].map(|date| date.map(|date| date.to_string()).unwrap_or_default())
    };
    assert_eq!(dates("quarterly", None), ["2025-07-01", "2025-07-01"]);
    assert_eq!(dates("quarterly", Some("2025-06-01")), ["", "2025-06-01"]);
    assert_eq!(dates("saver", None), ["2025-07-01", ""]);
}

#[test]
fn there_is_no_date_past_the_calendar() {
    assert_eq!(days_after(date("9999-01-01"), u64::MAX), None);
}
