//! How much space can be had, for how long, and at what price.

mod price;
mod request;
mod room;

use serde::Serialize;

pub use price::Price;
pub use request::{Draft, asked_fields, draft, draft_from, is_paragraph};
pub use room::Room;

use crate::job::{Reason, Verdict};
use crate::model::{Cluster, Limit, StorageTier};
use crate::text::counted;
use crate::units::{Date, Exact, Size};

/// A size, a length of time, or both.
#[derive(Debug, Clone, Default)]
pub struct Ask {
    pub size: Option<Size>,
    pub days: Option<u64>,
    /// The first day, if it is not today.
    pub start: Option<Date>,
    /// The size and days of the user's other allocations, which share the budget and the sponsor.
    pub others: Vec<(Size, u64)>,
    /// What the sponsor has active for other people.
    pub sponsored: Size,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Answer {
    pub verdict: Verdict,
    pub reasons: Vec<Reason>,
    /// The longest that this size can be held.
    pub max_days: Limit<u64>,
    /// The most that can be held for this long.
    pub max_bytes: Limit<u64>,
    pub tier: String,
    /// As asked, or else the most that is allowed.
    pub bytes: Option<u64>,
    /// As asked, or else the most that are allowed.
    pub days: Option<u64>,
    pub start: Date,
    /// The first day without the space.
    pub end: Option<Date>,
    pub cost: Option<Price>,
    pub headline: String,
    /// How the figures come about, in sentences.
    pub working: Vec<String>,
    pub unchecked: Vec<String>,
}

impl Answer {
    pub fn size(&self) -> Option<Size> {
        self.bytes.map(Size::from_bytes)
    }
}

/// Whether there is more to a tier than a fixed quota.
pub fn is_negotiable(cluster: &Cluster, key: &str, tier: &StorageTier) -> bool {
    is_timed(tier) || tier.request.is_some() || is_priced(cluster, key, tier)
}

pub fn is_priced(cluster: &Cluster, key: &str, tier: &StorageTier) -> bool {
    tier.charge.is_some() || cluster.funding.products.values().any(|product| price::unit_of(product, key).is_some())
}

pub fn is_timed(tier: &StorageTier) -> bool {
    tier.budget.is_some() || tier.max_days.value().is_some()
}

/// The tier that someone who names none most likely means: the first that is applied for or bought, or the roomiest.
pub fn usual_tier(cluster: &Cluster) -> Option<&str> {
    let rank = |(key, tier): &(&str, &StorageTier)| match is_negotiable(cluster, key, tier) {
        true => (true, None),
        false => (false, tier.max_size.value().or(tier.quota.value())),
    };
    cluster.storage.iter().rev().max_by_key(rank).map(|(key, _)| key)
}

/// Judges a request for space on the tier `key`. Nothing is known of a tier that the cluster lacks.
pub fn assess(cluster: &Cluster, key: &str, ask: &Ask, today: Date) -> Answer {
    let unknown = StorageTier::default();
    let tier = cluster.storage.get(key).unwrap_or(&unknown);
    let room = Room::new(cluster, key, tier, ask);
    let max_size = room.size_for(ask.days.unwrap_or(1));
    let size = ask.size.or(max_size.value());
    let max_days = room.days_for(size.unwrap_or_default());
    let too_large = size.is_some_and(|size| Limit::Value(size) > room.largest());
    let days = ask.days.or(max_days.value());
    let start = ask.start.unwrap_or(today);
    let mut answer = Answer {
        verdict: Verdict::Fits,
        reasons: room.broken_by(size.unwrap_or_default(), ask.days),
        max_days,
        max_bytes: max_size.map(Size::bytes),
        tier: key.into(),
        bytes: size.map(Size::bytes),
        days,
        start,
        end: None,
        cost: None,
        headline: String::new(),
        working: room.working(size.unwrap_or_default(), if too_large { ask.days } else { days }),
        unchecked: Vec::new(),
    };
    if let Some(size) = size {
        answer.cost = price::of(cluster, key, tier, size, days, start, &mut answer.working);
    }
    if !max_size.is_published() {
        answer.unchecked.push("the largest size is not published".into());
    }
    if !max_days.is_published() && answer.cost.is_none() {
        answer.unchecked.push("a time limit is not published".into());
    }
    if size == Some(Size::default()) && answer.reasons.is_empty() {
        answer.reasons.push(Reason::new("storage-no-room", "There is no room for another allocation."));
    }
    if !answer.reasons.is_empty() {
        answer.verdict = Verdict::Rejected;
        // No time is short enough for a size over its cap, and no size small enough for a time over its own.
        if too_large {
            answer.max_days = Limit::Value(0);
        }
        if ask.days.is_some_and(|days| Limit::Value(days) > tier.max_days) {
            answer.max_bytes = Limit::Value(0);
        }
    } else if !max_size.is_published() && !max_days.is_published() && answer.cost.is_none() {
        answer.verdict = Verdict::Depends;
        answer.reasons.push(Reason::new("not-published", "No quota, time limit or price is published."));
    } else {
        answer.end = days.and_then(|days| crate::calendar::days_after(start, days));
    }
    answer.headline = headline(&answer, ask);
    answer
}

fn headline(answer: &Answer, ask: &Ask) -> String {
    let up_to = |asked: bool| if asked { "" } else { "up to " };
    let size = answer.size().map_or("space".into(), |size| format!("{}{size}", up_to(ask.size.is_some())));
    let time = answer.days.map(|days| format!(" for {}{}", up_to(ask.days.is_some()), counted(days, "day")));
    let time = time.unwrap_or_default();
    match (answer.verdict, &answer.cost) {
        (Verdict::Fits, Some(cost)) => format!("{size}{time} costs {}", cost.text),
        (Verdict::Fits, None) => format!("You can have {size}{time}"),
        (Verdict::Depends, _) => "The centre does not say".into(),
        _ => "This is more than is allowed".into(),
    }
}

fn bytes(size: Size) -> Exact {
    size.bytes().into()
}
