//! The cheapest whole numbers of offers that cover a need: branch and bound, in exact arithmetic.

use crate::units::Exact;

/// Keeps a form responsive when many mixes cost almost the same.
const MAX_TRIALS: u32 = 50_000;

/// The smallest purchase of a product.
#[derive(Debug, Clone)]
pub struct Offer {
    pub price: Exact,
    /// One amount for each entry of the need.
    pub gives: Vec<Exact>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mix {
    /// How many of each offer.
    pub counts: Vec<u64>,
    pub price: Exact,
    /// False if the search was cut short, so that a slightly cheaper mix may exist.
    pub proven: bool,
}

/// A need that no offer meets is left out.
pub fn cheapest(offers: &[Offer], need: &[Exact]) -> Mix {
    // With bundles first, the last offer of each resource has only one sensible count.
    let mut order: Vec<usize> = (0..offers.len()).collect();
    order.sort_unstable_by_key(|&at| (offers[at].gives.iter().filter(|amount| **amount == Exact::ZERO).count(), at));
    let ordered: Vec<&Offer> = order.iter().map(|&at| &offers[at]).collect();
    let floors: Vec<_> = (0..=offers.len()).map(|from| unit_floors(&ordered[from..], need.len())).collect();
    let need: Vec<Exact> =
        need.iter().zip(&floors[0]).map(|(need, floor)| floor.map_or(Exact::ZERO, |_| *need)).collect();
    let mut search = Search { offers: ordered, floors, counts: vec![0; offers.len()], best: None, trials: 0 };
    search.descend(0, &need, Exact::ZERO);
    let (price, found) = search.best.unwrap_or_default();
    let mut counts = vec![0; offers.len()];
    order.iter().zip(found).for_each(|(&at, count)| counts[at] = count);
    Mix { counts, price, proven: search.trials <= MAX_TRIALS }
}

/// For each resource that `offers` give, a unit price such that no offer costs less than what it gives is worth.
fn unit_floors(offers: &[&Offer], resources: usize) -> Vec<Option<Exact>> {
    let lowest = |at: usize| {
        offers.iter().filter(|offer| offer.gives[at] > Exact::ZERO).map(|offer| offer.price / offer.gives[at]).min()
    };
    let floors: Vec<_> = (0..resources).map(lowest).collect();
    let discounts = offers.iter().map(|offer| (offer.price, worth(&offer.gives, &floors)));
    let discount = discounts.filter(|(price, worth)| price < worth).map(|(price, worth)| price / worth).min();
    floors.into_iter().map(|floor| Some(floor? * discount.unwrap_or(Exact::ONE))).collect()
}

fn worth(amounts: &[Exact], floors: &[Option<Exact>]) -> Exact {
    amounts.iter().zip(floors).filter_map(|(amount, floor)| Some(*amount * (*floor)?)).sum()
}

struct Search<'a> {
    offers: Vec<&'a Offer>,
    /// The unit floors of the offers from each depth on.
    floors: Vec<Vec<Option<Exact>>>,
    counts: Vec<u64>,
    best: Option<(Exact, Vec<u64>)>,
    trials: u32,
}

impl Search<'_> {
    fn descend(&mut self, depth: usize, need: &[Exact], spent: Exact) {
        let Some(offer) = self.offers.get(depth) else {
            self.best = Some((spent, self.counts.clone()));
            return;
        };
        let (mut fewest, mut most) = (0, 0);
        for (at, amount) in need.iter().enumerate() {
            let covering = (*amount / offer.gives[at]).ceil();
            most = most.max(covering);
            if self.floors[depth + 1][at].is_none() {
                fewest = fewest.max(covering);
            }
        }
        // The bound is convex in the count: start at its lowest, and go outwards while it can beat the best.
        let (mut low, mut high) = (fewest, most);
        while low < high {
            let middle = low + (high - low) / 2;
            match self.bound(depth, need, middle).0 <= self.bound(depth, need, middle + 1).0 {
                true => high = middle,
                false => low = middle + 1,
            }
        }
        let _ = (low..=most).all(|count| self.try_count(depth, need, spent, count));
        let _ = (fewest..low).rev().all(|count| self.try_count(depth, need, spent, count));
    }

    /// The least that the need can cost with so many of this offer, and what they leave of it.
    fn bound(&self, depth: usize, need: &[Exact], count: u64) -> (Exact, Vec<Exact>) {
        let (offer, count) = (self.offers[depth], Exact::from(count));
        let left: Vec<Exact> = need.iter().zip(&offer.gives).map(|(need, gives)| *need - *gives * count).collect();
        (offer.price * count + worth(&left, &self.floors[depth + 1]), left)
    }

    /// False if neither this count nor any further out can do better.
    fn try_count(&mut self, depth: usize, need: &[Exact], spent: Exact, count: u64) -> bool {
        let (bound, left) = self.bound(depth, need, count);
        self.trials += 1;
        if self.best.as_ref().is_some_and(|(best, _)| spent + bound >= *best || self.trials > MAX_TRIALS) {
            return false;
        }
        self.counts[depth] = count;
        self.descend(depth + 1, &left, spent + self.offers[depth].price * count.into());
        true
    }
}
