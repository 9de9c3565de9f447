use super::{Limit, Named};
use crate::units::{Exact, Size, SizeTime};

table! {
    /// A place to keep data.
    pub struct StorageTier {
        /// The name that readers see. It defaults to the key.
        pub name: Option<String>,
        pub description: Option<String>,
        /// Where it is mounted, with placeholders as the centre writes them.
        pub paths: Vec<String>,
        /// Who has one: "user", "group", "project".
        pub per: Option<String>,
        /// The space that comes without asking.
        pub quota: Limit<Size>,
        /// The most that can be asked for.
        pub max_size: Limit<Size>,
        /// The longest that it can be held.
        pub max_days: Limit<u64>,
        /// Size times time, which all of one user's allocations share.
        pub budget: Option<SizeTime>,
        /// The most that may be active under one sponsor.
        pub sponsor_cap: Option<Size>,
        pub max_files: Option<u64>,
        /// Files are deleted when they have been unused for so many days.
        pub purge_days: Option<u64>,
        /// Omitted, it is not published.
        pub backed_up: Option<bool>,
        /// Omitted, it is not published.
        pub snapshots: Option<bool>,
        /// The command that shows the quota and its use.
        pub quota_command: Option<String>,
        /// Symbolic links that are made here for every user, each with its target.
        pub links: Named<String>,
        /// A metered charge. Space that is sold in units is a product of `[funding]` instead.
        pub charge: Option<StorageCharge>,
        pub request: Option<StorageRequest>,
    }
}

/// Storage costs `rate` x (size - `free`) x time.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct StorageCharge {
    pub rate: Exact,
    /// What is spent: "$", "storage BU".
    pub currency: String,
    /// What `rate` pays for: "TiB-hour".
    pub per: SizeTime,
    /// The size that costs nothing.
    #[serde(default)]
    pub free: Size,
}

table! {
    /// How to ask for space by e-mail.
    pub struct StorageRequest {
        /// It defaults to the cluster's `email`.
        pub email: Option<String>,
        /// Who must get a copy: "your account sponsor".
        pub cc: Option<String>,
        /// Who must agree: "a faculty member and the director".
        pub approval: Option<String>,
        /// What the message must give, each with its label. The calculator fills in `size`, `days`, `start` and `end`,
        /// and asks for the others.
        pub fields: Named<String>,
    }
}

impl StorageTier {
    /// What a user can have, in words: "200 GB, or up to 400 GB on request".
    pub fn allowance(&self) -> String {
        let mut parts = Vec::new();
        match (self.quota, self.max_size) {
            (Limit::Value(quota), Limit::Value(most)) if most <= quota => parts.push(format!("{quota}, fixed")),
            (Limit::Value(quota), Limit::Value(most)) => parts.push(format!("{quota}, or up to {most} on request")),
            (Limit::NotPublished, Limit::Value(most)) => parts.push(format!("up to {most}")),
            (Limit::NotPublished, Limit::NotPublished) => {}
            (Limit::NotPublished, most) => parts.push(most.to_string()),
            (quota, _) => parts.push(quota.to_string()),
        }
        parts.extend(self.budget.map(|budget| budget.to_string()));
        parts.extend(self.max_days.value().map(|days| format!("for up to {}", crate::text::counted(days, "day"))));
        if parts.is_empty() { Limit::<Size>::NotPublished.to_string() } else { parts.join(", ") }
    }
}
