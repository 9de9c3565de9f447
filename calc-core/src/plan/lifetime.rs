//! When what is left of an allocation vanishes.

use serde::Serialize;

use crate::calendar::{Periods, days_after};
use crate::model::{AllocationKind, Funding};
use crate::units::Date;

/// What the holder knows of an allocation.
#[derive(Debug, Clone, Default)]
pub struct Lifetime {
    /// A key of `[funding.kinds]`.
    pub kind: Option<String>,
    pub granted: Option<Date>,
    /// The first day without it. This overrides the kind's term.
    pub ends: Option<Date>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Dates {
    /// The first day without the allocation.
    pub ends: Option<Date>,
    /// The next refill, if one comes before the end.
    pub refills: Option<Date>,
    /// The first day without today's balance.
    pub vanishes: Option<Date>,
}

impl Lifetime {
    pub fn kind<'a>(&self, funding: &'a Funding) -> Option<&'a AllocationKind> {
        funding.kinds.get(self.kind.as_deref()?)
    }

    /// Takes the kind from the end of an account's name, unless it is known.
    #[must_use]
    pub fn for_account(mut self, funding: &Funding, account: &str) -> Self {
        let named = |kind: &AllocationKind| kind.suffix.as_ref().is_some_and(|suffix| account.ends_with(suffix));
        self.kind = self.kind.or_else(|| funding.kinds.iter().find(|(_, kind)| named(kind)).map(|(key, _)| key.into()));
        self
    }

    pub fn dates(&self, funding: &Funding, today: Date) -> Dates {
        let kind = self.kind(funding);
        let ends = self.ends.or_else(|| days_after(self.granted?, kind?.term_days?));
        let refills = kind.and_then(|kind| Periods::new(funding, kind.refill?).next(today));
        let refills = refills.filter(|refill| ends.is_none_or(|end| *refill < end));
        let wiped = refills.filter(|_| kind.is_some_and(|kind| !kind.rolls_over));
        Dates { ends, refills, vanishes: wiped.or(ends) }
    }
}
