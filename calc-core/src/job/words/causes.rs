use std::fmt;

use crate::cost::Resource;
use crate::job::cause::{Cause, Conflict, JobCount, NameKind, Owner, Snag, Stage, TimeBound};
use crate::job::reason::Reason;
use crate::job::subject::Subject;
use crate::model::{Limit, PartitionState, RequiredOption, Scope};
use crate::text::{counted, grouped, listed, name_hint, nearest, slip_for};
use crate::units::{Duration, Exact, Memory};

impl Cause {
    pub fn reason(&self) -> Reason {
        let amount = |amount| if amount == u64::MAX { Limit::Unlimited } else { Limit::Value(Exact::from(amount)) };
        let breach = self.breach();
        Reason {
            code: self.code(),
            message: self.to_string(),
            limit: self.limit(),
            asked: breach.map(|breach| amount(breach.asked)),
            allowed: breach.map(|breach| Limit::Value(breach.allowed.into())),
            unit: self.unit(),
            option: self.subject().map(Subject::option),
        }
    }

    /// The name of its kind in JSON and in diagnostics.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Conflict(_) => "conflicting-options",
            Self::Refused(_) => "refused-by-rule",
            Self::Diverted(_) => "sent-elsewhere",
            Self::Cut(_) => "cut-by-rule",
            Self::MissingOption { .. } => "missing-option",
            Self::OtherCluster { .. } => "other-cluster",
            Self::UnknownName { kind, .. } => names(*kind).0,
            Self::GpuTypeAsGres(_) => "unknown-gres",
            Self::BadConstraint(_) => "bad-constraint",
            Self::NoDefaultPartition | Self::DefaultPartitionUnknown => "partition-unknown",
            Self::DefaultQosUnknown => "qos-unknown",
            Self::AccountNeeded { .. } => "account-unknown",
            Self::PartitionClosed { .. } => "partition-closed",
            Self::QosNotInPartition { .. } | Self::QosNotInAccount { .. } => "qos-not-allowed",
            Self::AccountNotInPartition { .. } | Self::NoAssociation { .. } => "account-not-allowed",
            Self::NeedsReservation => "needs-reservation",
            Self::Restricted(_) => "restricted",
            Self::OverCap { scope, .. } if scope.counts_minutes() => "over-budget",
            Self::OverCap { scope: Scope::Minimum, .. }
            | Self::UnequalMinimums { .. }
            | Self::TooFewGpusForNodes { .. } => "under-minimum",
            Self::OverCap { .. } | Self::TooManyLicences { .. } | Self::OverNodeMemory { .. } => "over-limit",
            Self::OverTime { .. } => "over-time-limit",
            Self::TooManyJobs { .. } | Self::NoJobRuns { .. } => "too-many-jobs",
            Self::ArrayTooLarge { .. } => "array-too-large",
            Self::PartitionTooSmall { .. } | Self::TooFewNodes { .. } | Self::TooFewSuitableNodes { .. } => {
                "too-few-nodes"
            }
            Self::NoNodeWithFeatures(_) | Self::NoSuitableNode(_) => "no-such-node",
            Self::NodeTooSmall { .. } => "node-too-small",
            Self::NeedsMoreNodes { .. } => "needs-more-nodes",
            Self::NodeSizeUnknown { .. } => "node-size-unknown",
            Self::UnknownNode { .. } => "unknown-node",
            Self::NodeNotInPartition { .. } | Self::AllNodesExcluded(_) | Self::NoNodeOfShape(_) => "no-such-node",
            Self::TooFewTasksForNodes { .. } => "under-minimum",
            Self::TooManyArrayTasks { .. } => "array-too-large",
            Self::QosOnlyForPartition(_) => "qos-not-allowed",
            Self::GpusOnlyPerNode => "unsupported-option",
            Self::Stuck { .. } => "cannot-be-laid-out",
            Self::RestsOn(_) | Self::MayBeRefused(_) => "not-checked",
        }
    }

    fn unit(&self) -> Option<&'static str> {
        Some(match self {
            Self::Refused(refusal) => refusal.unit()?,
            Self::Cut(cut) => cut.resource().map_or("minutes", Resource::unit),
            Self::OverCap { scope, .. } if scope.counts_minutes() => "resource-minutes",
            Self::OverCap { resource, .. } | Self::NodeTooSmall { resource, .. } => Resource(resource).unit(),
            Self::PartitionTooSmall { resource, .. } => Resource(resource).unit(),
            Self::OverTime { .. } => "minutes",
            Self::TooManyJobs { .. } | Self::NoJobRuns { .. } | Self::TooManyArrayTasks { .. } => "jobs",
            Self::TooManyLicences { .. } => "units",
            Self::ArrayTooLarge { .. } => "index",
            Self::OverNodeMemory { .. } => "MiB",
            Self::TooFewNodes { .. } => "nodes",
            _ => return None,
        })
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Conflict(conflict) => f.write_str(conflicting(*conflict)),
            Self::Refused(refusal) => refusal.fmt(f),
            Self::Diverted(action) => action.fmt(f),
            Self::Cut(cut) => cut.fmt(f),
            Self::MissingOption { option: RequiredOption::Cluster, cluster } => {
                write!(f, "The job must give --cluster={cluster}.")
            }
            Self::MissingOption { option: RequiredOption::Gpus, .. } => {
                f.write_str("The job must ask for at least one GPU, as with --gres=gpu:1.")
            }
            Self::MissingOption { option, .. } => write!(f, "The job must give --{}.", option.option()),
            Self::OtherCluster { asked, own } => write!(f, "The job is sent to cluster `{asked}`, and this is {own}."),
            Self::UnknownName { kind, typed, known } => unknown_name(f, *kind, typed, known),
            Self::GpuTypeAsGres(kind) => write!(f, "`{kind}` is a type of GPU: write `gpu:{kind}`."),
            Self::BadConstraint(text) => write!(f, "`{text}` is not a constraint: join features with & or |."),
            Self::NoDefaultPartition => f.write_str("There is no default partition: give --partition."),
            Self::DefaultPartitionUnknown => f.write_str("The default partition is not published: give --partition."),
            Self::DefaultQosUnknown => f.write_str("The default QoS is not published: give --qos."),
            Self::AccountNeeded { partition, allowed } => {
                write!(f, "{partition} is only for account {}: give --account.", listed(allowed, "or"))
            }
            Self::PartitionClosed { partition, state: PartitionState::Down } => {
                write!(f, "{partition} is down: it takes jobs and starts none.")
            }
            Self::PartitionClosed { partition, .. } => write!(f, "{partition} takes no jobs."),
            Self::QosNotInPartition { partition, qos, allowed } => {
                let advice = if allowed.is_empty() { "" } else { ": use " };
                write!(f, "{partition} does not allow QoS {qos}{advice}{}.", listed(allowed, "or"))
            }
            Self::QosNotInAccount { account, qos } => write!(f, "Account {account} may not use QoS {qos}."),
            Self::AccountNotInPartition { partition, account } => {
                write!(f, "{partition} does not allow account {account}.")
            }
            Self::NoAssociation { account, partition } => {
                write!(f, "Account {account} cannot use partition {partition}.")
            }
            Self::NeedsReservation => {
                f.write_str("This QoS is only for jobs in a reservation, which the data does not describe.")
            }
            Self::Restricted(restriction) => restriction.fmt(f),
            Self::OverCap { owner, scope, resource, whose, bound, amount, stage, .. } => {
                over_cap(f, owner, (*scope, *whose), Resource(resource), (*amount, *bound), *stage)
            }
            Self::OverTime { owner, bound, asked, allowed, may_shrink } => {
                over_time(f, owner, *bound, *asked, *allowed)?;
                f.write_str(if *may_shrink {
                    " It starts only if backfill shortens it towards --time-min."
                } else {
                    ""
                })
            }
            Self::TooManyJobs { owner, count, asked, allowed } => {
                write!(f, "{owner} allows {} {count}; this is {}.", counted(*allowed, "submitted job"), grouped(asked))
            }
            Self::NoJobRuns { owner, .. } => write!(f, "{owner} lets no job run."),
            Self::TooManyLicences { name, asked, count } => {
                write!(f, "There are {} in all; the job asks for {asked}.", counted(*count, &format!("{name} licence")))
            }
            Self::ArrayTooLarge { index, highest } => {
                write!(f, "Array indices go up to {}; the job asks for {}.", grouped(highest), grouped(index))
            }
            Self::OverNodeMemory { partition, asked, allowed, .. } => {
                let [bound, wants, over] = [*allowed, *asked, asked.saturating_sub(*allowed)].map(Memory::from_mib);
                write!(f, "{partition} allows {bound} of memory per node; ")?;
                write!(f, "the job asks for {wants}, which is {over} too much.")
            }
            Self::UnequalMinimums { partition, nodes } => {
                write!(f, "Partition {partition} needs at least {nodes} nodes: give --nodes.")
            }
            Self::TooFewGpusForNodes { partition, nodes } => {
                write!(f, "{partition} gives a job at least {nodes} nodes, and each needs a GPU.")
            }
            Self::PartitionTooSmall { partition, resource, asked, has } => {
                let has = Resource(resource).amount(*has);
                write!(f, "{partition} has {has} in all; the job asks for {}.", grouped(asked))
            }
            Self::NoNodeWithFeatures(partition) => write!(f, "{partition} has no node with the features asked for."),
            Self::TooFewNodes { partition, asked, has, counts_suitable } => {
                let which = if *counts_suitable { " that can hold this job" } else { "" };
                write!(f, "{partition} has {}{which}; the job asks for {asked}.", counted(*has, "node"))
            }
            Self::NodeTooSmall { partition, resource, needs, has, also_needs, .. } => {
                node_too_small(f, partition, Resource(resource), *needs, *has)?;
                also_needs.map_or(Ok(()), |each| {
                    write!(f, " A node must also have the default {each} for each CPU, unless the job gives --mem.")
                })
            }
            Self::NeedsMoreNodes { needs, most } => {
                write!(f, "The job needs {} here, and may have at most {most}.", counted(*needs, "node"))
            }
            Self::TooFewSuitableNodes { partition, asked } => {
                let amounts: Vec<_> = asked.iter().map(|(name, amount)| Resource(name).amount(*amount)).collect();
                write!(f, "{partition} has too few suitable nodes for {}.", listed(&amounts, "and"))
            }
            Self::NoSuitableNode(partition) => {
                write!(f, "{partition} has no node with all that the job needs together.")
            }
            Self::NodeSizeUnknown { owner, resource, bound } => {
                let bound = Resource(resource).amount(*bound);
                write!(f, "{owner} allows {bound}, and the job takes all that a node has, which is not published.")
            }
            Self::UnknownNode { name, .. } => write!(f, "There is no node `{name}`."),
            Self::NodeNotInPartition { partition, name } => write!(f, "{partition} does not have the node {name}."),
            Self::AllNodesExcluded(partition) => {
                write!(f, "{partition} has no node that the job's lists of nodes allow.")
            }
            Self::NoNodeOfShape(partition) => {
                write!(f, "{partition} offers no node with the sockets, cores and threads asked for.")
            }
            Self::TooFewTasksForNodes { partition, nodes } => {
                write!(f, "{partition} gives a job at least {nodes} nodes, and each needs a task.")
            }
            Self::TooManyArrayTasks { asked, allowed } => {
                write!(f, "An array may have {}; this one has {}.", counted(*allowed, "task"), grouped(asked))
            }
            Self::QosOnlyForPartition(qos) => write!(f, "QoS {qos} belongs to a partition, and no job may ask for it."),
            Self::GpusOnlyPerNode => {
                f.write_str("This cluster counts GPUs only on each node: use --gres, with --mem and --cpus-per-task.")
            }
            Self::Stuck { snag, is_certain } => {
                let lead = if *is_certain {
                    "Slurm takes the job, and then"
                } else {
                    "On some nodes that the job may get, Slurm"
                };
                write!(f, "{lead} {}", stuck(*snag))
            }
            Self::MayBeRefused(option) => write!(f, "Slurm may refuse {option}, which is not modelled."),
            Self::RestsOn(what) => write!(f, "Not checked: {what}."),
        }
    }
}

fn stuck(snag: Snag) -> &'static str {
    match snag {
        Snag::Tasks => {
            "finds too few CPUs for its tasks on the nodes that it chose. Give --nodes and --ntasks-per-node."
        }
        Snag::Cores => "sets aside too few cores for its CPUs. Give --ntasks-per-node and --cpus-per-task.",
        Snag::Memory => "finds too little memory for all the CPUs that it gets on a node. Give --mem, or less per CPU.",
        Snag::Shards => "finds no one GPU with all its shards. Ask for fewer, and not for whole nodes.",
        Snag::UnevenTasks => {
            "has GPUs for fewer tasks than it must place. Make --ntasks a multiple of --ntasks-per-node."
        }
        Snag::GpusPerSocket => "finds too few GPUs for the sockets that it uses. Give --gpus-per-node.",
        Snag::NamedNodes => {
            "keeps them waiting for the first queue, which does not start the job. Give one partition and one QoS."
        }
        Snag::Gpus => "finds no one node with all its GPUs. Ask for fewer, or allow more tasks and nodes.",
    }
}

/// The code and the noun.
fn names(kind: NameKind) -> (&'static str, &'static str) {
    match kind {
        NameKind::Partition => ("unknown-partition", "partition"),
        NameKind::Qos => ("unknown-qos", "QoS"),
        NameKind::Account => ("unknown-account", "account"),
        NameKind::GpuType => ("unknown-gpu", "GPU type"),
        NameKind::Feature => ("unknown-feature", "node feature"),
        NameKind::Licence => ("unknown-licence", "licence"),
    }
}

fn unknown_name(f: &mut fmt::Formatter, kind: NameKind, typed: &str, known: &[String]) -> fmt::Result {
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    write!(f, "There is no {} `{typed}`: ", names(kind).1)?;
    let hint = name_hint(typed, &known);
    write!(f, "{hint}{}", if hint.ends_with('?') { "" } else { "." })?;
    // One letter can part a cheap model from a dear one.
    let is_a_guess = nearest(typed, &known).is_some() && slip_for(typed, &known).is_none();
    if kind == NameKind::GpuType && is_a_guess && known.len() > 1 {
        write!(f, " The types are {}.", listed(&known, "and"))?;
    }
    Ok(())
}

fn conflicting(conflict: Conflict) -> &'static str {
    match conflict {
        Conflict::CpusPerGpuAndPerTask => "--cpus-per-gpu and --cpus-per-task cannot be used together.",
        Conflict::MemoryPerGpuWithoutGpus => "--mem-per-gpu is given, but the job asks for no GPU.",
        Conflict::CpusPerGpuWithoutGpus => "--cpus-per-gpu is given, but the job asks for no GPU.",
        Conflict::GpusAndGpusPerNode => "--gpus must be the GPUs per node times the number of nodes.",
        Conflict::FewerGpusThanNodes => "--gpus is less than --nodes: each node needs at least one GPU.",
        Conflict::TasksPerGpuAndOthers => "--ntasks-per-gpu cannot be used with --gpus-per-task or --ntasks-per-node.",
        Conflict::TasksOverTasksPerGpu => "--ntasks is more than the GPUs times --ntasks-per-gpu.",
        Conflict::TasksPerGpuWithoutCount => "--ntasks-per-gpu needs a number of GPUs, or an --ntasks that it divides.",
        Conflict::GpusAndGpusPerTask => "--gpus must be --gpus-per-task times the number of tasks.",
        Conflict::GpusPerTaskWithoutTasks => "--gpus-per-task needs --ntasks or --gpus.",
        Conflict::GpusPerNodeAndPerTask => "The GPUs per node must be --gpus-per-task times the tasks per node.",
        Conflict::TasksOverNodes => "--ntasks is more than --nodes times --ntasks-per-node.",
        Conflict::TimeMinOverLimit => "--time-min is longer than the job's time limit may be.",
        Conflict::TasksOverThreads => "--ntasks-per-core is more than --threads-per-core.",
        Conflict::NodeNamedAndExcluded => "A node is in both --nodelist and --exclude.",
        Conflict::MoreNamedThanNodes => "--nodelist has more nodes than --nodes allows.",
        Conflict::GpusPerSocketWithoutSockets => "--gpus-per-socket needs --sockets-per-node.",
        Conflict::TypedAndUntypedGpus => "GPUs are asked for both with a type and without one.",
        Conflict::ShardsAndGpus => "A job cannot have both whole GPUs and shards or MPS.",
    }
}

fn over_cap(
    f: &mut fmt::Formatter,
    owner: &Owner,
    (scope, whose): (Scope, JobCount),
    resource: Resource,
    (amount, bound): (u64, u64),
    stage: Stage,
) -> fmt::Result {
    let verb = match stage {
        Stage::Request => "asks for",
        Stage::EveryPlacement => "would get",
        Stage::SomePlacements => "may get, depending on its nodes,",
    };
    let gap = amount.abs_diff(bound);
    let label = match whose {
        JobCount::PerUser => "over one user's running jobs",
        JobCount::PerAccount => "over one account's running jobs",
        JobCount::Total => scope.label(),
    };
    if scope.counts_minutes() {
        let hours = |minutes| Exact::ratio(minutes, 60 * resource.charged_unit());
        let unit = if resource.is_in_mib() { "GiB" } else { resource.unit().trim_end_matches('s') };
        write!(f, "{owner} allows {} {unit}-hours {label}", hours(bound))?;
        return match amount {
            u64::MAX => f.write_str(", so the job must give a finite --time."),
            _ => write!(f, "; the job {verb} {}, which is {} too many.", hours(amount), hours(gap)),
        };
    }
    let (bound, asked, gap) = (resource.amount(bound), resource.quantity(amount), resource.quantity(gap));
    let (less, more) = if resource.is_in_mib() { ("little", "much") } else { ("few", "many") };
    match scope {
        Scope::Minimum => {
            write!(f, "{owner} needs at least {bound}; the job {verb} {asked}, which is {gap} too {less}.")
        }
        _ => write!(f, "{owner} allows {bound} {label}; the job {verb} {asked}, which is {gap} too {more}."),
    }
}

fn over_time(
    f: &mut fmt::Formatter,
    owner: &Owner,
    bound: TimeBound,
    asked: Limit<u64>,
    allowed: Duration,
) -> fmt::Result {
    let scope = match bound {
        TimeBound::MaxTime => "",
        TimeBound::BySize => " for a job of this size",
        TimeBound::Budget => " in its whole budget",
    };
    write!(f, "{owner} allows {allowed}{scope}; the job asks for ")?;
    let Limit::Value(minutes) = asked else { return f.write_str("unlimited time.") };
    let over = Duration::from_minutes(minutes.saturating_sub(allowed.minutes()));
    write!(f, "{}, which is {over} too long.", Duration::from_minutes(minutes))
}

fn node_too_small(f: &mut fmt::Formatter, partition: &Owner, resource: Resource, needs: u64, has: u64) -> fmt::Result {
    match resource.0.strip_prefix("gpu:") {
        Some(kind) if has == 0 => write!(f, "{partition} has no {kind} GPUs."),
        None if has == 0 && resource.is_gpu() => write!(f, "{partition} has no GPUs."),
        _ => write!(
            f,
            "{partition} offers at most {} on one node; the job needs {}, which is {} too {}.",
            resource.amount(has),
            resource.quantity(needs),
            resource.quantity(needs.saturating_sub(has)),
            if resource.is_in_mib() { "much" } else { "many" },
        ),
    }
}
