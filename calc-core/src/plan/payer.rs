//! Which of several accounts should pay: the one whose balance vanishes first, if that can be told.

use super::{Dates, Lifetime};
use crate::model::Funding;
use crate::text::listed;
use crate::units::Date;

/// An account that covers the job and may pay for it.
pub(super) struct Candidate<'a> {
    name: &'a str,
    vanishes: Vanishes,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Vanishes {
    /// `refill` is false at the allocation's end.
    On {
        date: Date,
        refill: bool,
    },
    /// It is granted once, and its end was not given.
    AtItsEnd,
    /// It rolls over, and no end was given.
    Never,
    KindUnknown,
}

impl<'a> Candidate<'a> {
    pub fn new(funding: &Funding, name: &'a str, lifetime: &Lifetime, dates: Dates) -> Self {
        let vanishes = match (dates.vanishes, lifetime.kind(funding)) {
            (Some(date), _) => Vanishes::On { date, refill: dates.refills == Some(date) },
            (None, Some(kind)) if kind.refill.is_some() => Vanishes::Never,
            (None, None) if !funding.kinds.is_empty() => Vanishes::KindUnknown,
            (None, _) => Vanishes::AtItsEnd,
        };
        Self { name, vanishes }
    }
}

pub(super) enum Payer<'a> {
    Nobody,
    /// No other covers the job, or none of them vanishes.
    Covers(&'a str),
    /// Those in `unless` are granted once, and so seldom end before the next refill.
    First {
        name: &'a str,
        date: Date,
        unless: Vec<&'a str>,
    },
    /// It hangs on when these vanish.
    Unknown(Vec<&'a str>),
}

pub(super) fn choose(able: Vec<Candidate>) -> Payer {
    let Some(first) = able.iter().min_by_key(|each| each.vanishes) else { return Payer::Nobody };
    let is_undated = |each: &&Candidate| matches!(each.vanishes, Vanishes::AtItsEnd | Vanishes::KindUnknown);
    let undated: Vec<&str> = able.iter().filter(is_undated).map(|each| each.name).collect();
    let kinds_known = able.iter().all(|each| each.vanishes != Vanishes::KindUnknown);
    match first.vanishes {
        Vanishes::On { date, refill } if undated.is_empty() || refill && kinds_known => {
            Payer::First { name: first.name, date, unless: undated }
        }
        Vanishes::On { .. } => Payer::Unknown(undated),
        _ if able.len() == 1 || kinds_known && undated.len() <= 1 => Payer::Covers(first.name),
        _ => Payer::Unknown(undated),
    }
}

impl<'a> Payer<'a> {
    pub fn recommended(&self) -> Option<&'a str> {
        match self {
            Self::Covers(name) | Self::First { name, .. } => Some(name),
            Self::Nobody | Self::Unknown(_) => None,
        }
    }

    pub fn advice(&self) -> String {
        match self {
            Self::Nobody => "No account that may pay for this job covers it now.".into(),
            Self::Covers(name) => format!("Charge {name}: it covers the job."),
            Self::First { name, date, unless } => {
                let doubt = (!unless.is_empty()).then(|| format!(", unless {} ends sooner", listed(unless, "or")));
                let doubt = doubt.unwrap_or_default();
                format!("Charge {name}: of those that cover the job, its balance vanishes first, on {date}{doubt}.")
            }
            Self::Unknown(names) => format!(
                "When does the balance of {} vanish? Give the kind or the end, to see which account to charge first.",
                listed(names, "and of")
            ),
        }
    }
}
