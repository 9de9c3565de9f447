use crate::units::{Duration, Exact};

table! {
    /// How jobs are charged. The hourly rate is the largest term of `largest_of` plus every term of `sum_of`;
    /// with no terms, jobs are free.
    pub struct Tariff {
        pub description: Option<String>,
        /// What is spent: "SU", "GPU-hours". Charges in different currencies never add up.
        pub currency: String,
        pub largest_of: Vec<Term>,
        pub sum_of: Vec<Term>,
        /// True if the rate is Slurm's `billing`: worked out in floating point, then cut to a whole number.
        pub truncate: bool,
        /// A shorter job is charged for this long.
        pub minimum_time: Option<Duration>,
        pub minimum_charge: Option<Exact>,
    }
}

/// `rate` an hour for every `per` of a resource that a job is allocated.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Term {
    /// `cpus`, `mem` (in GiB), `nodes`, `gpus`, `gpu:TYPE`, `tmp_disk` (in GiB), `license:NAME`,
    /// or the name of another generic resource.
    pub resource: String,
    pub rate: Exact,
    /// The size of a slice. It defaults to 1.
    #[serde(default)]
    pub per: Option<Exact>,
    /// True if a slice that is begun is charged whole.
    #[serde(default)]
    pub round_up: bool,
}

impl Tariff {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.largest_of.iter().chain(&self.sum_of)
    }

    pub fn is_free(&self) -> bool {
        self.terms().all(|term| term.rate == Exact::ZERO) && self.minimum_charge.is_none()
    }
}
