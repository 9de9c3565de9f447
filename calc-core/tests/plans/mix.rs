use clusterbook_core::plan::mix::{Offer, cheapest};
use clusterbook_core::units::Exact;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{exact, seeded};

/// A price in cents, and amounts of three resources.
type Plain = (u64, [u64; 3]);

/// Tries every count of every offer, up to the count that covers the need alone.
fn brute_force(offers: &[Plain], need: [u64; 3]) -> Option<u64> {
    let Some(((price, gives), others)) = offers.split_first() else { return (need == [0; 3]).then_some(0) };
    let most = (0..3).filter(|&at| gives[at] > 0).map(|at| need[at].div_ceil(gives[at])).max().unwrap_or(0);
    let with = |count: u64| brute_force(others, [0, 1, 2].map(|at| need[at].saturating_sub(count * gives[at])));
    (0..=most).filter_map(|count| Some(count * price + with(count)?)).min()
}

fn check(offers: &[Plain], need: [u64; 3], lowest: u64) -> Result<(), TestCaseError> {
    let offer =
        |(cents, gives): &Plain| Offer { price: Exact::ratio(*cents, 100), gives: gives.map(Exact::from).into() };
    let mix = cheapest(&offers.iter().map(offer).collect::<Vec<_>>(), &need.map(Exact::from));
    let total = |each: &dyn Fn(&Plain) -> u64| {
        offers.iter().zip(&mix.counts).map(|(offer, count)| each(offer) * count).sum::<u64>()
    };
    prop_assert!(mix.proven);
    prop_assert_eq!(mix.price, Exact::ratio(lowest, 100));
    prop_assert_eq!(total(&|offer| offer.0), lowest);
    prop_assert!((0..3).all(|at| total(&|offer| offer.1[at]) >= need[at]));
    Ok(())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_cheapest_mix_of_any_offers_equals_a_brute_force_search(
        offers in vec((0..900u64, [0..3u64, 0..3, 0..3], [1..9u64, 1..9, 1..9]), 1..6),
        need in [0..25u64, 0..25, 0..25],
    ) {
        let sparse = |(price, kept, gives): (u64, [u64; 3], [u64; 3])| (price, [0, 1, 2].map(|at| kept[at].min(1) * gives[at]));
        let offers: Vec<Plain> = offers.into_iter().map(sparse).collect();
        let need = [0, 1, 2].map(|at| if offers.iter().any(|offer| offer.1[at] > 0) { need[at] } else { 0 });
        check(&offers, need, brute_force(&offers, need).unwrap())?;
    }

    /// Zaratan's published prices, in SU and tenths of a GB.
    #[test]
    fn the_cheapest_mix_of_combos_and_singles_equals_a_brute_force_search(
        need in [0..400_000u64, 0..80_000, 0..300_000],
    ) {
        let singles = [(232, [1000, 0, 0]), (828, [0, 10_000, 0]), (557, [0, 0, 10_000])];
        let combo = (286, [1000, 158, 730]);
        let with = |combos: u64| {
            let rest = |at: usize| need[at].saturating_sub(combos * combo.1[at]).div_ceil(singles[at].1[at]) * singles[at].0;
            combos * combo.0 + (0..3).map(rest).sum::<u64>()
        };
        check(&[&singles[..], &[combo]].concat(), need, (0..=600).map(with).min().unwrap())?;
    }
}

#[test]
fn a_need_that_nothing_meets_is_left_out() {
    let mix =
        cheapest(&[Offer { price: exact("2"), gives: vec![exact("10"), exact("0")] }], &[exact("15"), exact("7")]);
    assert_eq!((mix.counts, mix.price), (vec![2], exact("4")));
}

#[test]
fn a_search_that_is_cut_short_says_so_and_still_covers_the_need() {
    let twin = Offer { price: exact("2"), gives: vec![exact("2")] };
    let mix = cheapest(&[twin.clone(), twin], &[exact("1000000001")]);
    assert_eq!((mix.proven, mix.counts.iter().sum::<u64>()), (false, 500_000_001));
}
