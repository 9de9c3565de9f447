//! The limits of one tier, less what a user holds already.

use super::{Ask, bytes};
use crate::job::Reason;
use crate::model::{Cluster, Limit, StorageTier};
use crate::text::counted;
use crate::units::{Exact, Size};

pub struct Room<'a> {
    key: &'a str,
    tier: &'a StorageTier,
    /// The cap on one allocation, and the key that sets it.
    cap: (Limit<Size>, &'static str),
    /// The part of the budget that other allocations take.
    pub spent: Exact,
    /// What the sponsor has active already.
    pub sponsored: Size,
}

impl<'a> Room<'a> {
    pub fn new(cluster: &Cluster, key: &'a str, tier: &'a StorageTier, ask: &Ask) -> Self {
        let (mut spent, mut sponsored) = (Exact::ZERO, ask.sponsored.bytes());
        for (size, days) in &ask.others {
            spent = spent + tier.budget.map_or(Exact::ZERO, |budget| budget.units_in(*size, *days));
            sponsored = sponsored.saturating_add(size.bytes());
        }
        let grows = tier.max_size.is_published() || super::is_negotiable(cluster, key, tier);
        let cap = if grows { (tier.max_size, "max_size") } else { (tier.quota, "quota") };
        Self { key, tier, cap, spent, sponsored: Size::from_bytes(sponsored) }
    }

    /// The largest size, however short the time.
    pub fn largest(&self) -> Limit<Size> {
        let left = |cap: Size| Size::from_bytes(cap.bytes().saturating_sub(self.sponsored.bytes()));
        least(self.cap.0, self.tier.sponsor_cap.map(left))
    }

    /// Whole days, rounded down.
    pub fn days_for(&self, size: Size) -> Limit<u64> {
        let budget = self.tier.budget.filter(|_| size.bytes() > 0);
        let days = budget.map(|budget| ((budget.count() - self.spent) / budget.units_in(size, 1)).floor());
        least(self.tier.max_days, days)
    }

    /// Rounded down to a thousandth of the budget's unit, so that the size as shown can be asked for.
    pub fn size_for(&self, days: u64) -> Limit<Size> {
        let size = self.tier.budget.map(|budget| {
            let thousandths = ((budget.count() - self.spent) / budget.times_in(days) * 1000.into()).floor();
            Size::from_bytes((Exact::ratio(thousandths, 1000) * bytes(budget.size_unit())).floor())
        });
        least(self.largest(), size)
    }

    pub(super) fn broken_by(&self, size: Size, days: Option<u64>) -> Vec<Reason> {
        let mut reasons = Vec::new();
        let mut add = |code, message: String, key: &str, asked: Exact, allowed: Exact, unit| {
            let limit = format!("storage.{}.{key}", self.key);
            reasons.push(Reason::new(code, message).breaking(limit, asked, allowed, unit));
        };
        let over = |size: Size, cap: Size| Size::from_bytes(size.bytes() - cap.bytes());
        if let Some(cap) = self.cap.0.value().filter(|cap| size > *cap) {
            let message = format!("{size} is {} over the limit of {cap}.", over(size, cap));
            add("storage-size", message, self.cap.1, bytes(size), bytes(cap), "bytes");
        }
        let active = Size::from_bytes(size.bytes().saturating_add(self.sponsored.bytes()));
        if let Some(cap) = self.tier.sponsor_cap.filter(|cap| active > *cap) {
            let message =
                format!("Your sponsor would have {active} active, {} over the cap of {cap}.", over(active, cap));
            add("storage-sponsor-cap", message, "sponsor_cap", bytes(active), bytes(cap), "bytes");
        }
        let days = days.unwrap_or(1);
        if let Some(most) = self.tier.max_days.value().filter(|most| days > *most) {
            let message =
                format!("This is {} over the limit of {}.", counted(days - most, "day"), counted(most, "day"));
            add("storage-days", message, "max_days", days.into(), most.into(), "days");
        }
        if let Some(budget) = self.tier.budget {
            let total = self.spent + budget.units_in(size, days);
            if total > budget.count() {
                let excess = budget.show(total - budget.count());
                let message = format!("{size} for {} is {excess} over the budget of {budget}.", counted(days, "day"));
                add("storage-budget", message, "budget", total, budget.count(), "size x time");
            }
        }
        reasons
    }

    pub(super) fn working(&self, size: Size, days: Option<u64>) -> Vec<String> {
        let mut sentences = Vec::new();
        if let Some((budget, days)) = self.tier.budget.zip(days.map(|days| days.max(1))) {
            let own = budget.units_in(size, days);
            let mut text = format!("{size} × {} = {}", counted(days, "day"), budget.show(own));
            if self.spent > Exact::ZERO {
                text += &format!("; your other projects take {}", self.spent);
            }
            if self.spent + own <= budget.count() {
                text += &format!(". That leaves {} of {budget}", budget.count() - self.spent - own);
            }
            sentences.push(text + ".");
        } else if self.cap.0.is_published() || days.is_some() && self.tier.max_days.is_published() {
            let apart = self.cap.0.value().is_some() && self.tier.max_days.value().is_some();
            let note = if apart { " These are two separate caps: less space does not buy more time." } else { "" };
            sentences.push(format!("The allowance is {}.{note}", self.tier.allowance()));
        }
        sentences
    }
}

fn least<T: Ord + Copy>(limit: Limit<T>, other: Option<T>) -> Limit<T> {
    other.map_or(limit, |other| limit.min(Limit::Value(other)))
}
