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

    /// Takes the kind from the end of an account's name, unless it is known. If just one kind has no suffix, a name
    /// with none of the others' is of that kind.
    #[must_use]
    pub fn for_account(mut self, funding: &Funding, account: &str) -> Self {
        let account = account.trim().to_ascii_lowercase();
        let suffixes = funding.kinds.iter().filter_map(|(key, kind)| Some((key, kind.suffix.as_ref()?)));
        let endings = suffixes.filter(|(_, suffix)| account.ends_with(&suffix.to_ascii_lowercase()));
        let named = endings.max_by_key(|(_, suffix)| suffix.len()).map(|(key, _)| key);
        let mut plain = funding.kinds.iter().filter(|(_, kind)| kind.suffix.is_none()).map(|(key, _)| key);
        let remaining = plain.next().filter(|_| plain.next().is_none() && !account.is_empty());
        self.kind = self.kind.or_else(|| named.or(remaining).map(String::from));
        self
    }

    /// What readers call its kind.
    pub fn kind_name<'a>(&'a self, funding: &'a Funding) -> Option<&'a str> {
        self.kind(funding)?.name.as_deref().or(self.kind.as_deref())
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
