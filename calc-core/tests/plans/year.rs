use clusterbook_core::job::Shape;
use clusterbook_core::model::Named;
use clusterbook_core::plan::year::{Apply, Held, JobType, Plan, Work, plan};
use clusterbook_core::units::{Exact, Period};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{LAB, cluster, exact, seeded};

/// Jobs of one credit each, in one month of the year or all through it.
fn jobs(count: u64, slot: Option<usize>) -> JobType {
    JobType {
        count,
        slot,
        shape: Shape { cpus: Some(1), time: "1h".parse().ok(), ..Shape::default() },
        ..JobType::default()
    }
}

fn held(kind: &str, yearly: u64) -> Held {
    let compute = Named::from_iter([("credits", yearly.into())]);
    Held { kind: Some(kind.into()), compute, per: Period::Year, storage: Named::default() }
}

fn plan_of(file: &str, jobs: Vec<JobType>, held: &[Held], apply: Apply) -> Plan {
    plan(&cluster(file), &Work { jobs, ..Work::default() }, held, &apply).unwrap()
}

#[test]
fn what_does_not_roll_over_is_lost() {
    let covered = |kind| plan_of(LAB, vec![jobs(1200, Some(6))], &[held(kind, 1200)], Apply::Nothing).resources[0].held;
    assert_eq!(["monthly", "quarterly", "saver", "grant"].map(covered), ["100", "300", "900", "1200"].map(exact));
}

#[test]
fn what_vanishes_first_is_spent_first() {
    let both = [held("grant", 600), held("monthly", 1200)];
    let plan = plan_of(LAB, vec![jobs(1200, None), jobs(600, Some(11))], &both, Apply::Any);
    assert_eq!((plan.resources[0].held, plan.tier), (exact("1800"), None));
}

#[test]
fn the_smallest_tier_that_covers_the_rest_is_chosen_and_an_earlier_grant_counts_towards_it() {
    let asked = |count, held: &[Held], apply| {
        let plan = plan_of(LAB, vec![jobs(count, None)], held, apply);
        (plan.tier.unwrap_or_default(), plan.resources[0].apply.floor(), plan.resources[0].buy.floor())
    };
    assert_eq!(asked(1000, &[], Apply::Any), ("small".into(), 1000, 0));
    assert_eq!(asked(1001, &[], Apply::Any), ("large".into(), 1001, 0));
    assert_eq!(asked(1500, &[held("grant", 1000)], Apply::Any), ("large".into(), 500, 0));
    assert_eq!(asked(600, &[held("grant", 200)], Apply::Any), ("large".into(), 400, 0));
    assert_eq!(asked(600, &[held("grant", 200)], Apply::UpTo("small".into())), (String::new(), 0, 400));
    assert_eq!(asked(7000, &[held("grant", 1000)], Apply::Any), ("large".into(), 5000, 1000));
    assert_eq!(asked(7000, &[], Apply::UpTo("small".into())), ("small".into(), 1000, 6000));
}

#[test]
fn a_small_remainder_is_bought_once_and_in_a_whole_step() {
    let plan = plan_of(LAB, vec![jobs(6001, None)], &[], Apply::Any);
    let bought: Vec<_> = plan.purchases.iter().map(|it| (it.months.as_str(), it.items[0].units, it.price)).collect();
    assert_eq!(bought, [("Jul–Dec", exact("5"), exact("5"))]);
}

#[test]
fn a_remainder_that_is_sold_by_the_half_year_is_not_split_needlessly() {
    // Two steps of 500 cover 1,000, however the months fall.
    assert_eq!(plan_of(LAB, vec![jobs(7000, None)], &[], Apply::Any).price, exact("10"));
}

#[test]
fn storage_is_covered_by_its_quota_then_the_award_then_purchases_or_the_meter() {
    let storage = Named::from_iter([("work", "3.2 TB".parse().unwrap()), ("tape", "1.5 TB".parse().unwrap())]);
    let plan = plan(&cluster(LAB), &Work { storage, ..Work::default() }, &[], &Apply::Any).unwrap();
    // Half a unit of disk in each half-year, and 24 for the tape.
    assert_eq!(plan.headline, "Apply for 2 TB of work, and pay 64.00 EUR a year");
}

#[test]
fn what_is_neither_granted_nor_sold_is_said_to_be_uncovered() {
    let plan = plan_of(&LAB.replace("products.credits", "# "), vec![jobs(7000, None)], &[], Apply::Any);
    assert_eq!((plan.is_covered(), plan.resources[0].uncovered, plan.price), (false, exact("1000"), Exact::ZERO));
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_in_markdown() {
    let export = |name: &str| {
        let plan = plan_of(LAB, vec![JobType { name: Some(name.into()), ..jobs(1500, None) }], &[], Apply::Any);
        (plan.csv(&cluster(LAB)).lines().nth(1).unwrap().to_owned(), plan.markdown(&cluster(LAB)))
    };
    for name in ["=1+1", "+x", "-x", "@SUM(A1)", " =A1", "007", "1e5", "1-2", "MARCH1", "TRUE", "3 pm", "#REF!"] {
        assert!(export(name).0.starts_with(&format!("\"Jobs\",\"'{name}\",")), "{name}");
    }
    for name in ["Decoder 2", "Marker 3", "T4", "E2", "AM 1", "#1", "1_2", "Junction-7", "'quoted'"] {
        assert!(export(name).0.starts_with(&format!("\"Jobs\",\"{name}\",")), "{name}");
    }
    let (row, markdown) = export("3D \"a\", b|<img>\nc");
    assert_eq!(
        row,
        "\"Jobs\",\"3D \"\"a\"\", b|<img> c\",\"1 node, 1 CPU for 1 hour, in cpu\",1500,1,1500,\"credits\""
    );
    assert!(markdown.contains("| 3D \"a\", b\\|\\<img\\> c | 1,500 |"), "{markdown}");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_period_is_covered_exactly_and_the_purchases_suffice(
        work in vec((0..9000u64, proptest::option::of(0..12usize)), 1..4),
        holdings in vec((select(&["monthly", "saver", "quarterly", "grant"][..]), 0..4000u64), 0..3),
    ) {
        let holdings: Vec<Held> = holdings.into_iter().map(|(kind, yearly)| held(kind, yearly)).collect();
        let plan = plan_of(LAB, work.iter().map(|(count, slot)| jobs(*count, *slot)).collect(), &holdings, Apply::Any);
        let compute = &plan.resources[0];
        prop_assert_eq!(compute.need, work.iter().map(|(count, _)| count).sum::<u64>().into());
        prop_assert_eq!(compute.held + compute.apply + compute.buy, compute.need);
        prop_assert!(compute.apply <= exact("6000"));
        for (months, half) in ["Jul–Dec", "Jan–Jun"].iter().zip(compute.periods.chunks(6)) {
            prop_assert!(half.iter().all(|slot| slot.held + slot.apply + slot.rest == slot.need));
            let bought = plan.purchases.iter().filter(|it| it.months == *months).map(|it| it.items[0].units * exact("100"));
            prop_assert!(bought.sum::<Exact>() >= half.iter().map(|slot| slot.rest).sum());
        }
        // The award is spread so that no step is bought for nothing.
        let fewest_steps = (compute.buy / exact("500")).ceil();
        prop_assert!(plan.price <= ((fewest_steps + 1) * 5).into());
    }
}
