//! What space costs, whether it is metered or sold in units.

use serde::Serialize;

use super::bytes;
use crate::calendar::{Periods, days_after};
use crate::model::{Cluster, Product, StorageCharge, StorageTier, money, unit_price};
use crate::text::counted;
use crate::units::{Date, Exact, Size};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Price {
    /// For the days asked; with none, for one period of sale or one day of metering.
    pub amount: Exact,
    pub unit: String,
    pub per_year: Exact,
    /// `amount` in words: "$24.84 a quarter".
    pub text: String,
}

impl StorageCharge {
    pub fn cost(&self, size: Size, days: u64) -> Exact {
        self.rate * self.per.units_in(self.charged(size), days) / self.per.count()
    }

    fn charged(&self, size: Size) -> Size {
        Size::from_bytes(size.bytes().saturating_sub(self.free.bytes()))
    }
}

/// The size of one unit of a product that gives space on this tier and nothing else.
pub(super) fn unit_of(product: &Product, key: &str) -> Option<Size> {
    product.storage.get(key).copied().filter(|_| product.compute.is_empty() && product.storage.len() == 1)
}

pub(super) fn of(
    cluster: &Cluster,
    key: &str,
    tier: &StorageTier,
    size: Size,
    days: Option<u64>,
    start: Date,
    working: &mut Vec<String>,
) -> Option<Price> {
    let price = match &tier.charge {
        Some(charge) => Some(metered(charge, size, days, working)),
        None => {
            let extra = size.bytes().saturating_sub(tier.quota.value().unwrap_or_default().bytes());
            bought(cluster, key, Size::from_bytes(extra), days, start, working)
        }
    };
    let mut awards = cluster.funding.tiers.iter().filter_map(|(name, award)| {
        let most = award.storage.get(key).filter(|most| size <= **most)?;
        Some(format!("The {} allocation gives up to {most} free of charge.", award.name.as_deref().unwrap_or(name)))
    });
    working.extend(awards.next());
    price
}

fn metered(charge: &StorageCharge, size: Size, days: Option<u64>, working: &mut Vec<String>) -> Price {
    let amount = charge.cost(size, days.unwrap_or(1));
    let text = money(amount, &charge.currency);
    if charge.free.bytes() > 0 {
        working.push(format!("The first {} is free.", charge.free));
    }
    working.push(format!(
        "{} for {} is {}, at {} per {}: {text}.",
        charge.charged(size),
        counted(days.unwrap_or(1), "day"),
        charge.per.show(charge.per.units_in(charge.charged(size), days.unwrap_or(1))),
        unit_price(charge.rate, &charge.currency),
        charge.per.as_divisor(),
    ));
    let text = if days.is_some() { text } else { text + " a day" };
    Price { amount, unit: charge.currency.clone(), per_year: charge.cost(size, 365), text }
}

fn bought(
    cluster: &Cluster,
    key: &str,
    size: Size,
    days: Option<u64>,
    start: Date,
    working: &mut Vec<String>,
) -> Option<Price> {
    let funding = &cluster.funding;
    let offers = funding.products.values().filter_map(|product| {
        let unit = unit_of(product, key)?;
        let units = Exact::from((bytes(size) / bytes(unit) / product.step()).ceil()) * product.step();
        Some((units * product.price, units, unit, product.price))
    });
    let (each, units, unit, price) = offers.min_by_key(|offer| offer.0)?;
    let period = funding.sale_period();
    let (name, total) = (period.name(), funding.price(each));
    working.push(format!("It is sold in units of {unit}: {units} × {} = {total} a {name}.", funding.price(price)));
    let periods = days.map(|days| {
        let periods = Periods::new(funding, period);
        let touched = |start| Some(periods.number(days_after(start, days.max(1) - 1)?) - periods.number(start) + 1);
        // Past the end of the calendar, whole years are near enough.
        let count = touched(start).unwrap_or(days.div_ceil(365) * period.in_a_year());
        working.push(format!("From {start}, the days touch {}, and each is paid whole.", counted(count, name)));
        let later = periods.next(start).and_then(|next| Some((next, touched(next).filter(|fewer| *fewer < count)?)));
        working.extend(later.map(|(next, fewer)| format!("From {next} it would be {}.", counted(fewer, name))));
        count
    });
    let amount = each * periods.unwrap_or(1).into();
    Some(Price {
        amount,
        unit: funding.money.clone().unwrap_or_default(),
        per_year: each * period.in_a_year().into(),
        text: if periods.is_some() { funding.price(amount) } else { format!("{total} a {name}") },
    })
}
