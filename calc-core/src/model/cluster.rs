use super::{
    Account, AllocationUnit, Funding, GpuType, Named, NodeGroup, Partition, Qos, Scheduler, StorageTier, Tariff,
};
use crate::units::Date;

/// The version of the cluster file that this release writes.
pub const SCHEMA: u32 = 1;

table! {
    /// One Slurm cluster: the contents of its `cluster.toml`.
    pub struct Cluster {
        /// The version of this format: 1.
        pub schema: u32,
        /// The name used in addresses and commands. It defaults to the folder's name.
        pub id: String,
        /// The name that readers see. It defaults to the id.
        pub name: String,
        /// Who runs the cluster, and is the authority on it.
        pub centre: Option<String>,
        /// One sentence on what the cluster is for.
        pub summary: Option<String>,
        /// Host names to log in to.
        pub login: Vec<String>,
        /// Where users write for help.
        pub email: Option<String>,
        /// True if the file lists every limit, as an import does. An omitted limit is then unlimited
        /// instead of not published.
        pub complete: bool,
        pub default_partition: Option<String>,
        pub default_qos: Option<String>,
        pub default_account: Option<String>,
        pub source: Provenance,
        pub scheduler: Scheduler,
        /// Kinds of user that some partitions or QoS are kept for.
        pub roles: Named<Role>,
        /// Labels for GPU types, by their names in Slurm.
        pub gpus: Named<GpuType>,
        /// Groups of like nodes. No node belongs to two groups.
        pub nodes: Named<NodeGroup>,
        /// A name such as `pi_<name>` stands for a family of partitions.
        pub partitions: Named<Partition>,
        pub qos: Named<Qos>,
        /// The accounts of a typical user. With none listed, any account is taken on trust.
        pub accounts: Named<Account>,
        pub tariffs: Named<Tariff>,
        pub storage: Named<StorageTier>,
        pub funding: Funding,
        /// Figures that pages quote and no calculator uses.
        pub facts: Named<String>,
        /// The keys whose values the source does not state, by path, each with the reason for assuming it.
        pub assumed: Named<String>,
    }
}

table! {
    /// Where the data comes from.
    pub struct Provenance {
        pub title: Option<String>,
        pub url: Option<String>,
        /// The day on which the data was known to be right.
        pub as_of: Option<Date>,
    }
}

table! {
    pub struct Role {
        /// Who has the role, in the plural: "contributors".
        pub name: Option<String>,
        pub description: Option<String>,
        /// The answer to a user who is not known to have the role.
        pub otherwise: WithoutRole,
    }
}

choice! {
    #[derive(Default)]
    pub enum WithoutRole {
        /// The job is judged as if the user had the role, with a warning.
        #[default]
        Warning,
        /// The verdict depends on who the user is.
        Depends,
        /// No ordinary user has the role.
        Rejected,
    }
}

impl Cluster {
    /// The name that readers see for a key of `[storage]`.
    pub fn storage_name<'a>(&'a self, key: &'a str) -> &'a str {
        self.storage.get(key).and_then(|tier| tier.name.as_deref()).unwrap_or(key)
    }

    /// What jobs and metered storage spend from an allocation, in the order of the file.
    pub fn currencies(&self) -> Vec<&str> {
        let metered = self.storage.values().filter_map(|tier| tier.charge.as_ref());
        let metered = metered.filter(|charge| self.funding.money.as_ref() != Some(&charge.currency));
        let jobs = self.tariffs.values().map(|tariff| tariff.currency.as_str());
        distinct(jobs.chain(metered.map(|charge| charge.currency.as_str())))
    }

    /// Finds a partition by its name or by its family's, and gives its key in the data.
    pub fn partition(&self, name: &str) -> Option<(&str, &Partition)> {
        let named = || self.partitions.iter().find(|(key, _)| *key == name);
        let in_family = |key: &str| {
            super::family(key).is_some_and(|(prefix, _, suffix)| {
                name.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix)).is_some_and(|own| !own.is_empty())
            })
        };
        named().or_else(|| self.partitions.iter().find(|(key, _)| in_family(key)))
    }

    /// The partition of a job that names none: the default, or the only one.
    pub fn implied_partition(&self) -> Option<&str> {
        let only = || self.partitions.iter().next().filter(|_| self.partitions.len() == 1).map(|(name, _)| name);
        self.default_partition.as_deref().or_else(only)
    }

    pub fn nodes_of<'a>(&'a self, partition: &'a Partition) -> impl Iterator<Item = (&'a str, &'a NodeGroup)> {
        // An import lists them in the cluster's order, so that a long list needs no search.
        let mut rest = partition.nodes.iter().peekable();
        for (name, _) in self.nodes.iter() {
            rest.next_if(|listed| *listed == name);
        }
        let (is_in_order, mut listed) = (rest.peek().is_none(), partition.nodes.iter().peekable());
        self.nodes.iter().filter(move |(name, _)| match is_in_order {
            true => listed.next_if(|listed| listed == name).is_some(),
            false => partition.nodes.iter().any(|listed| listed == name),
        })
    }

    /// The GPU types of a partition: empty if it has no GPUs, `None` if that is not published.
    pub fn gpus_of<'a>(&'a self, partition: &'a Partition) -> Option<Vec<&'a str>> {
        if let Some(types) = &partition.gpus {
            return Some(types.iter().map(String::as_str).collect());
        }
        let types = self.nodes_of(partition).flat_map(|(_, group)| group.gpus.names());
        (!partition.nodes.is_empty()).then(|| distinct(types))
    }

    /// Every GPU type that the data names.
    pub fn gpu_types(&self) -> Vec<&str> {
        let in_partitions = self.partitions.values().filter_map(|partition| self.gpus_of(partition)).flatten();
        distinct(self.gpus.names().into_iter().chain(in_partitions).filter(|name| *name != super::UNTYPED_GPU))
    }

    /// Whether the data names this GPU type. Quicker than looking in [`Self::gpu_types`].
    pub fn has_gpu_type(&self, kind: &str) -> bool {
        let lists = |partition: &Partition| partition.gpus.iter().flatten().any(|listed| listed == kind);
        kind != super::UNTYPED_GPU
            && (self.gpus.get(kind).is_some()
                || self.nodes.values().any(|group| group.gpus.get(kind).is_some())
                || self.partitions.values().any(lists))
    }

    /// False only if every partition is known to have no GPUs.
    pub fn may_have_gpus(&self) -> bool {
        self.partitions.values().any(|partition| self.gpus_of(partition).is_none_or(|types| !types.is_empty()))
    }

    pub fn allocation_unit(&self, partition: &Partition) -> AllocationUnit {
        partition.allocates.unwrap_or(self.scheduler.allocates)
    }

    pub fn tariff_of(&self, partition: &Partition) -> Option<&Tariff> {
        self.tariffs.get(partition.tariff.as_deref()?)
    }

    /// Who has one of `roles`, in words: "contributors or staff".
    pub fn holders_of(&self, roles: &[String]) -> String {
        let label = |key| self.roles.get(key).and_then(|role| role.name.as_deref()).unwrap_or(key);
        crate::text::listed(&roles.iter().map(|key| label(key)).collect::<Vec<_>>(), "or")
    }

    /// Fills in what a file may leave out. `id` is the name of its folder.
    pub fn apply_defaults(&mut self, id: &str) {
        if self.id.is_empty() {
            self.id = id.into();
        }
        if self.name.is_empty() {
            self.name.clone_from(&self.id);
        }
        if self.complete {
            self.partitions.values_mut().for_each(Partition::lift_omitted_limits);
            self.qos.values_mut().for_each(Qos::lift_omitted_limits);
            for account in self.accounts.values_mut() {
                account.lift_omitted_limits();
                account.partitions.values_mut().for_each(Account::lift_omitted_limits);
            }
        }
    }
}

pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
