use clusterbook_core::job::Verdict;
use clusterbook_core::model::Limit;
use clusterbook_core::storage::{Answer, Ask, assess};
use clusterbook_core::units::{Size, SizeTime, parse_days};
use proptest::prelude::*;

use crate::{LAB, cluster, date, exact, seeded};

fn ask(file: &str, tier: &str, size: &str, days: u64, start: Option<&str>) -> Answer {
    let ask = Ask { size: Some(size.parse().unwrap()), days: Some(days), start: start.map(date), ..Ask::default() };
    assess(&cluster(file), tier, &ask, date("2024-01-01"))
}

fn cost(file: &str, tier: &str, size: &str, days: u64) -> String {
    ask(file, tier, size, days, None).cost.unwrap().text
}

#[test]
fn metered_storage_costs_what_lumi_and_csc_publish() {
    let lumi = include_str!("../fixtures/charging/lumi.toml");
    assert_eq!(cost(lumi, "main", "1.2 TB", 4), "115.2 TB-hours");
    assert_eq!(cost(lumi, "flash", "1.2 TB", 4), "1,152 TB-hours");
    assert_eq!(cost(lumi, "object", "1.2 TB", 4), "57.6 TB-hours");
    assert_eq!(cost(include_str!("../fixtures/charging/roihu.toml"), "scratch", "1 TiB", 180), "25,920 storage BU");
}

#[test]
fn the_free_allowance_is_not_charged() {
    assert_eq!(cost(LAB, "tape", "400 GB", 365), "0.00 EUR");
    // 1,000 GB for 12 months at 0.002.
    assert_eq!(cost(LAB, "tape", "1.5 TB", 365), "24.00 EUR");
    assert!(ask(LAB, "tape", "1.5 TB", 365, None).working.concat().contains("0.002 EUR per GB-month"));
}

#[test]
fn space_beyond_the_quota_is_bought_in_steps_for_each_period_touched() {
    // 1.2 TB over the quota is three steps of half a unit.
    assert_eq!(cost(LAB, "work", "2.2 TB", 30), "60.00 EUR");
    assert_eq!(cost(LAB, "work", "2.2 TB", 366), "120.00 EUR");
    let from = |start, days| ask(LAB, "work", "2.2 TB", days, Some(start)).cost.unwrap().amount;
    assert_eq!([from("2025-06-01", 30), from("2025-06-01", 31)], [exact("60"), exact("120")]);
}

#[test]
fn with_no_first_day_the_price_is_that_from_today() {
    let sold_by = |period| LAB.replace("half-year", period);
    for (period, days, periods) in [("half-year", 183, 2), ("quarter", 91, 1), ("quarter", 92, 2), ("month", 365, 12)] {
        let [unsaid, today] =
            [None, Some("2024-01-01")].map(|start| ask(&sold_by(period), "work", "2 TB", days, start));
        assert_eq!(unsaid, today);
        assert_eq!(today.cost.unwrap().text, format!("{}.00 EUR", 40 * periods), "{days}");
    }
}

#[test]
fn days_may_have_a_unit() {
    for (text, days) in [("180", 180), ("180days", 180), ("180 Days", 180), ("1 day", 1), ("90d", 90), ("6 weeks", 42)]
    {
        assert_eq!(parse_days(text), Ok(days), "{text}");
    }
    for (text, cause) in [("6 months", "months differ"), ("1.5", "whole"), ("12 h", "whole"), ("5s", "whole")] {
        assert!(parse_days(text).unwrap_err().0.contains(cause), "{text}");
    }
}

#[test]
fn the_end_date_counts_a_leap_day() {
    let end = |start| ask(LAB, "work", "1 TB", 90, Some(start)).end.unwrap().to_string();
    assert_eq!([end("2024-01-01"), end("2025-01-01")], ["2024-03-31", "2025-04-01"]);
}

#[test]
fn a_size_and_a_time_read_back_as_written() {
    for (typed, shown) in [("270 TB-days", "270 TB-days"), ("270 TB days", "270 TB-days"), ("tib-hour", "1 TiB-hour")] {
        assert_eq!(typed.parse::<SizeTime>().unwrap().to_string(), shown);
    }
    for wrong in ["270", "270 TB", "TB-fortnights", "0 TB-days", "-days"] {
        assert!(wrong.parse::<SizeTime>().is_err(), "{wrong}");
    }
}

#[test]
fn the_working_of_a_refusal_offers_nothing() {
    let cluster = cluster("storage.project = { budget = \"270 TB-days\", sponsor_cap = \"20 TB\" }");
    let judge = |size: &str, others| {
        assess(&cluster, "project", &Ask { size: size.parse().ok(), others, ..Ask::default() }, date("2025-01-01"))
    };
    let too_large = judge("21 TB", Vec::new());
    assert_eq!((too_large.verdict, too_large.working), (Verdict::Rejected, Vec::new()));
    let spent = judge("1 TB", vec![("3 TB".parse().unwrap(), 100)]);
    assert!(spent.working[0].starts_with("1 TB × 1 day") && spent.working[0].ends_with("take 300."), "{spent:?}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_most_that_is_offered_is_granted_and_a_little_more_is_not(
        gigabytes in 1..15_000u64, days in 1..400u64, other in (0..3000u64, 0..60u64),
    ) {
        let cluster = cluster("storage.project = { budget = \"270 TB-days\", sponsor_cap = \"20 TB\" }");
        let gb = |count: u64| Size::from_bytes(count * 1_000_000_000);
        let judge = |size, days| {
            let ask = Ask { size, days, others: vec![(gb(other.0), other.1)], ..Ask::default() };
            assess(&cluster, "project", &ask, date("2025-01-01"))
        };
        let size = Some(gb(gigabytes));
        let Limit::Value(most) = judge(size, None).max_days else { panic!("no limit on days") };
        prop_assert_eq!(judge(size, Some(most)).verdict, Verdict::Fits);
        prop_assert_eq!(judge(size, Some(most + 1)).verdict, Verdict::Rejected);

        let shown: Size = judge(None, Some(days)).size().unwrap().to_string().parse().unwrap();
        prop_assert_eq!(judge(Some(shown), Some(days)).verdict, Verdict::Fits);
        let more = Size::from_bytes(shown.bytes() + gb(1).bytes());
        prop_assert_eq!(judge(Some(more), Some(days)).verdict, Verdict::Rejected);
    }
}
