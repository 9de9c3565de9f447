//! A pool that a manager divides among projects, and a project's storage when an allocation ends.

use serde::Serialize;

use super::{Resource, Sheet, percent};
use crate::model::Cluster;
use crate::text::counted;
use crate::units::{Exact, ParseError, Period, Size};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Share {
    pub name: String,
    pub limit: Exact,
    pub used: Exact,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Standing {
    #[serde(flatten)]
    pub share: Share,
    /// The lesser of what is left of the share and of the pool.
    pub can_use: Exact,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Division {
    /// False if the pool is overdrawn, or oversubscribed where that is forbidden.
    pub ok: bool,
    pub unit: String,
    pub pool: Exact,
    pub allocated: Exact,
    /// By how much the shares exceed the pool.
    pub oversubscribed: Exact,
    pub used: Exact,
    pub left: Exact,
    pub shares: Vec<Standing>,
    pub headline: String,
    pub working: Vec<String>,
}

/// How often a pool's compute is refilled.
pub fn period(cluster: &Cluster) -> Option<Period> {
    cluster.funding.kinds.get(cluster.funding.pools.as_ref()?.kind.as_deref()?)?.refill
}

/// Reads a pool or a share, which may name its period: `100 kSU a quarter`.
pub fn read(cluster: &Cluster, resource: Resource, text: &str) -> Result<Exact, ParseError> {
    period(cluster).map_or_else(|| resource.read(cluster, text), |period| resource.read_for(cluster, text, period))
}

pub fn divide(cluster: &Cluster, resource: Resource, pool: Exact, shares: Vec<Share>) -> Division {
    let show = |amount| resource.show(cluster, amount);
    let allocated: Exact = shares.iter().map(|share| share.limit).sum();
    let used: Exact = shares.iter().map(|share| share.used).sum();
    let (left, oversubscribed) = (pool - used, allocated - pool);
    let mut working = vec![format!(
        "The shares add up to {} of a pool of {}. With {} used, {} is left for all of them together.",
        show(allocated),
        show(pool),
        show(used),
        show(left)
    )];
    for share in shares.iter().filter(|share| share.used > share.limit) {
        working.push(format!("{} is {} over its share.", share.name, show(share.used - share.limit)));
    }
    let allowed = cluster.funding.pools.as_ref().and_then(|pools| pools.oversubscribe);
    if oversubscribed > Exact::ZERO {
        working.push(String::from(match (allowed, resource) {
            (Some(false), _) => "Shares may not add up to more than the pool.",
            (None, _) => "Whether a pool may be oversubscribed is not published.",
            (_, Resource::Compute(_)) => "Oversubscribing is allowed, but total use stops at the size of the pool.",
            (_, Resource::Storage(_)) => "Oversubscribing is allowed, but files stay until someone deletes them.",
        }));
    }
    // What one project uses beyond its share is no longer there for the others.
    let taken: Exact = shares.iter().map(|share| share.limit.max(share.used)).sum();
    let standing = |share: Share| Standing { can_use: (share.limit - share.used).min(left), share };
    let shares: Vec<Standing> = shares.into_iter().map(standing).collect();
    let unspent: Vec<&Standing> = shares.iter().filter(|each| each.share.used < each.share.limit).collect();
    Division {
        ok: used <= pool && (oversubscribed == Exact::ZERO || allowed != Some(false)),
        unit: resource.unit().into(),
        headline: if used > pool {
            format!("The pool is overdrawn by {}", show(used - pool))
        } else if oversubscribed > Exact::ZERO && pool == Exact::ZERO {
            format!("Oversubscribed by {}: the pool is empty", show(oversubscribed))
        } else if oversubscribed > Exact::ZERO {
            format!(
                "Oversubscribed by {} ({} of the pool is given out)",
                show(oversubscribed),
                percent(allocated, pool)
            )
        } else if taken > pool {
            match unspent[..] {
                [only] => format!("{} is limited to {}: the pool has no more", only.share.name, show(left)),
                _ => format!("The pool is {} short of what is left of the shares", show(taken - pool)),
            }
        } else {
            format!("Every share is covered, with {} still to give out", show(pool - taken))
        },
        shares,
        pool,
        allocated,
        oversubscribed,
        used,
        left,
        working,
    }
}

impl Division {
    /// True if every project can use the rest of its share, whatever the others do within theirs.
    pub fn covers_every_share(&self) -> bool {
        self.shares.iter().map(|each| each.share.limit.max(each.share.used)).sum::<Exact>() <= self.pool
    }

    pub fn sheet(&self, cluster: &Cluster, resource: Resource) -> Sheet {
        let show = |amount| resource.show(cluster, amount);
        let row = |Standing { share, can_use }: &Standing| {
            let bound = if *can_use < share.limit - share.used { "the pool" } else { "its share" };
            vec![share.name.clone(), show(share.limit), show(share.used), show(*can_use), bound.into()]
        };
        let columns = ["Project", ">Share", ">Used", ">Can still use", "Limited by"];
        Sheet::new("What each can still use", &columns, self.shares.iter().map(row))
    }
}

/// One allocation's part of a project's storage quota.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Grant {
    pub name: String,
    pub bytes: u64,
    pub expires: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Attributed {
    #[serde(flatten)]
    pub grant: Grant,
    /// What is counted against it while every allocation lasts.
    pub counted_before_bytes: u64,
    pub counted_bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Quota {
    pub used_bytes: u64,
    pub quota_before_bytes: u64,
    /// The quota without the allocations that expire.
    pub quota_bytes: u64,
    pub over_bytes: u64,
    pub allocations: Vec<Attributed>,
    pub headline: String,
    pub working: Vec<String>,
}

/// A project's quota is the sum of its allocations, and its use is counted against each in proportion.
pub fn attribute(cluster: &Cluster, used: Size, grants: Vec<Grant>) -> Quota {
    let lasting = |grant: &Grant| if grant.expires { 0 } else { grant.bytes };
    let before = grants.iter().map(|grant| grant.bytes).fold(0, u64::saturating_add);
    let quota = grants.iter().map(lasting).fold(0, u64::saturating_add);
    let over = used.bytes().saturating_sub(quota);
    let size = |bytes| beside(bytes, before);
    let mut working = vec![match quota {
        0 => format!("No allocation is left to hold the {used} in use."),
        _ => format!(
            "The allocations that last add up to {}. The {used} in use is {} of that, so each is counted as that full.",
            size(quota),
            percent(used.bytes().into(), quota.into())
        ),
    }];
    if let Some(days) = cluster.funding.over_quota_days.filter(|_| over > 0) {
        working.push(format!("The project has {} to free space or get more.", counted(days, "day")));
    }
    let part = |bytes, whole| (Exact::ratio(bytes, whole) * used.bytes().into()).floor();
    let attributed = |grant: Grant| Attributed {
        counted_before_bytes: part(grant.bytes, before),
        counted_bytes: part(lasting(&grant), quota),
        grant,
    };
    Quota {
        used_bytes: used.bytes(),
        quota_before_bytes: before,
        quota_bytes: quota,
        over_bytes: over,
        allocations: grants.into_iter().map(attributed).collect(),
        headline: match over {
            0 => format!("The project stays within its quota, with {} to spare", size(quota - used.bytes())),
            _ => format!("The project is {} over its quota", size(over)),
        },
        working,
    }
}

/// Parts of a quota of terabytes are in terabytes too: "0.9 TB".
fn beside(bytes: u64, quota: u64) -> String {
    let (size, shown) = (Size::from_bytes(bytes), Size::from_bytes(quota).to_string());
    let terabytes = size.per(Size::TB);
    if shown.ends_with(" TB") && terabytes >= Exact::ratio(1, 100) {
        terabytes.rounded(3) + " TB"
    } else {
        size.to_string()
    }
}

impl Quota {
    pub fn sheet(&self) -> Sheet {
        let size = |bytes| beside(bytes, self.quota_before_bytes);
        let row = |each: &Attributed| {
            let after = if each.grant.expires { "expired".into() } else { size(each.counted_bytes) };
            vec![each.grant.name.clone(), size(each.grant.bytes), size(each.counted_before_bytes), after]
        };
        let columns = ["Allocation", ">Gives", ">Before", ">After"];
        Sheet::new("Storage counted against each allocation", &columns, self.allocations.iter().map(row))
    }
}
