use super::Named;
use crate::units::{Exact, Period, Size, with_unit};

table! {
    /// How allocations are granted and sold.
    pub struct Funding {
        pub description: Option<String>,
        /// The symbol or code in which prices are given: "$", "EUR".
        pub money: Option<String>,
        /// What a thousand of a currency is called: `{ SU = "kSU" }`.
        pub thousands: Named<String>,
        /// The month, from 1 to 12, in which the first period of the year starts. It defaults to January.
        pub first_month: Option<u8>,
        /// What the balance must cover before a job starts. Omitted, it is not published.
        pub start_rule: Option<StartRule>,
        /// The reason that `squeue` gives for a job that waits for funds.
        pub pending_reason: Option<String>,
        /// The command that shows an account's balance.
        pub balance_command: Option<String>,
        /// True if the `billing` that Slurm records for a job is its hourly rate, even where no tariff has `truncate`.
        pub recorded_billing: bool,
        /// The time that a project has to get back under a quota that has shrunk.
        pub over_quota_days: Option<u64>,
        /// The kinds of allocation that an account can be.
        pub kinds: Named<AllocationKind>,
        /// What can be applied for each year, smallest first. Each tier's amounts include those of the one before.
        pub tiers: Named<Award>,
        /// What a class is given.
        pub class: Option<Award>,
        /// What can be bought.
        pub products: Named<Product>,
        /// The time that a product's price pays for. It defaults to a year.
        pub sold_by: Option<Period>,
        /// Set if units share out pools of their own.
        pub pools: Option<Pools>,
    }
}

choice! {
    pub enum StartRule {
        /// The new job and all running jobs, each to its time limit: Slurm's `AccountingStorageEnforce=safe`.
        AllJobs,
        /// The new job alone, to its time limit.
        NewJob,
        /// Any balance above zero.
        AnyBalance,
    }
}

table! {
    pub struct AllocationKind {
        pub name: Option<String>,
        pub description: Option<String>,
        /// How its accounts' names end: "-aac".
        pub suffix: Option<String>,
        /// How often it is refilled. Omitted, it is granted once.
        pub refill: Option<Period>,
        /// True if what is unused is kept at a refill.
        pub rolls_over: bool,
        /// How long it lasts from the day of the grant.
        pub term_days: Option<u64>,
        /// True if it may pay only for the work that it was granted for, so that it is never recommended.
        pub restricted: bool,
    }
}

table! {
    /// An allocation that is granted free of charge.
    pub struct Award {
        pub name: Option<String>,
        pub description: Option<String>,
        /// A key of `[funding.kinds]`.
        pub kind: Option<String>,
        /// Who grants it: "the allocations committee".
        pub granted_by: Option<String>,
        /// The most that it gives, by currency.
        pub compute: Named<Exact>,
        /// The most that it gives, by key of `[storage]`.
        pub storage: Named<Size>,
        /// With a good case, up to about so many times these amounts are granted.
        pub stretch: Option<Exact>,
        /// What an application must show.
        pub requires: Vec<String>,
    }
}

/// Something on sale. One unit gives `compute` and `storage` for one period.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Product {
    pub name: Option<String>,
    pub price: Exact,
    /// By currency.
    #[serde(default)]
    pub compute: Named<Exact>,
    /// By key of `[storage]`.
    #[serde(default)]
    pub storage: Named<Size>,
    /// It is bought in multiples of so many units. It defaults to 1.
    pub step: Option<Exact>,
}

table! {
    /// Shares of the cluster that a manager divides among projects.
    pub struct Pools {
        pub description: Option<String>,
        /// A key of `[funding.kinds]`: what a share of a pool is, and so how often it is refilled.
        pub kind: Option<String>,
        /// Whether the shares may add up to more than the pool. Omitted, it is not published.
        pub oversubscribe: Option<bool>,
    }
}

impl Funding {
    pub fn sale_period(&self) -> Period {
        self.sold_by.unwrap_or(Period::Year)
    }

    /// A price in words: "$2.32".
    pub fn price(&self, amount: Exact) -> String {
        money(amount, self.money.as_deref().unwrap_or_default())
    }

    /// An amount of compute as the centre quotes it: "550 kSU".
    pub fn quote(&self, amount: Exact, currency: &str) -> String {
        let thousand = Exact::from(1000);
        match self.thousands.get(currency).filter(|_| amount >= thousand) {
            Some(name) => format!("{} {name}", (amount / thousand).rounded(3)),
            None => with_unit(amount, currency),
        }
    }

    /// The name and size of the smallest tier that covers an amount of compute, or else of the largest.
    pub fn tier_for(&self, amount: Exact, currency: &str) -> Option<(&str, Exact)> {
        let sizes = || {
            self.tiers.iter().filter_map(|(key, tier)| {
                let size = tier.compute.get(currency).filter(|size| **size > Exact::ZERO)?;
                Some((tier.name.as_deref().unwrap_or(key), *size))
            })
        };
        sizes().find(|(_, size)| *size >= amount).or_else(|| sizes().next_back())
    }

    /// The lowest price of one unit of a currency, bought with nothing else.
    pub fn price_of(&self, currency: &str) -> Option<Exact> {
        let alone = self.products.values().filter(|product| product.storage.is_empty() && product.compute.len() == 1);
        alone.filter_map(|product| Some(product.price / *product.compute.get(currency)?)).min()
    }
}

impl Product {
    pub fn step(&self) -> Exact {
        self.step.unwrap_or(Exact::ONE)
    }
}

/// A symbol stands before its amount, with cents; a word stands after it: "$2.30", "2.30 EUR", "115.2 TB-hours".
pub fn money(amount: Exact, currency: &str) -> String {
    let is_code = currency.len() == 3 && currency.bytes().all(|byte| byte.is_ascii_uppercase());
    let number = if is_code || is_symbol(currency) { amount.fixed(2) } else { amount.to_string() };
    with_currency(&number, currency)
}

/// As [`money`], for a unit price, which may be a fraction of a cent: "$0.0042".
pub fn unit_price(amount: Exact, currency: &str) -> String {
    if (amount * 100.into()).is_whole() { money(amount, currency) } else { with_currency(&amount.rounded(6), currency) }
}

fn is_symbol(currency: &str) -> bool {
    !currency.ends_with(|last: char| last.is_ascii_alphabetic())
}

fn with_currency(number: &str, currency: &str) -> String {
    if is_symbol(currency) { [currency, number].concat() } else { with_unit(number, currency) }
}
