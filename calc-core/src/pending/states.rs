//! The reason codes that name no limit of a QoS or an association. Slurm's `job_reason_codes` page lists them.

use super::facts::Fact;
use super::{Entry, Outlook};

pub(super) struct State {
    pub names: &'static [&'static str],
    /// In lower case: parts of the sentences that Slurm shows in place of the code. `*` stands for a name.
    phrases: &'static [&'static str],
    pub entry: Entry,
}

/// The state that a sentence stands for. scontrol writes `_` for each space.
pub(super) fn worded(text: &str) -> Option<&'static State> {
    let text = text.to_ascii_lowercase().replace('_', " ");
    let is_said = |phrase: &&str| phrase.split('*').all(|part| text.contains(part));
    STATES.iter().find(|state| state.phrases.iter().any(is_said))
}

const fn state(
    names: &'static [&'static str],
    phrases: &'static [&'static str],
    (outlook, fact): (Outlook, Fact),
    meaning: &'static str,
    remedy: &'static str,
) -> State {
    State { names, phrases, entry: Entry { outlook, fact, meaning, remedy } }
}

#[rustfmt::skip]
pub(super) const STATES: &[State] = &[
    state(&["Priority"], &[], (Outlook::Clears, Fact::None),
        "Other jobs are ahead of this one in the queue. Nothing is wrong with it.",
        "Wait: `squeue --start -j NUMBER` shows Slurm's estimate. A shorter time limit or a smaller job fits into \
         more gaps."),
    state(&["Resources"], &[], (Outlook::Clears, Fact::None),
        "The job is next in line, and waits for nodes to come free.",
        "Wait: `squeue --start -j NUMBER` shows Slurm's estimate. If it stays while its nodes are idle, they may \
         be too small for it."),
    state(&["None", "SchedDefer"], &[], (Outlook::Clears, Fact::None),
        "The scheduler has not looked at the job yet.",
        "Look again in a minute."),
    state(&["Prolog", "Cleaning"], &[], (Outlook::Clears, Fact::None),
        "Slurm is preparing the job's nodes, or clearing up after its last run.",
        "Look again in a few minutes."),
    state(&["Dependency"], &[], (Outlook::Clears, Fact::None),
        "The job waits for another job, as its `--dependency` asks.",
        "See why that job waits. `scontrol show job NUMBER` names it."),
    state(&["BeginTime"], &[], (Outlook::Clears, Fact::None),
        "The job's earliest start has not come. `--begin` sets that, and a requeue puts it off for about two \
         minutes.",
        "Wait, or run `scontrol update JobId=NUMBER StartTime=now`."),
    state(&["JobArrayTaskLimit"], &[], (Outlook::Clears, Fact::None),
        "As many of the array's tasks are running as the `%` in its `--array` allows.",
        "Wait, or raise it with `scontrol update JobId=NUMBER ArrayTaskThrottle=COUNT`."),
    state(&["Licenses"], &[], (Outlook::Clears, Fact::Licenses),
        "Other jobs hold the licences that this one asks for.",
        "Wait. `scontrol show licenses` shows how many are free."),
    state(&["Reservation"], &[], (Outlook::Clears, Fact::None),
        "The job's reservation has not begun, or has no room for it now.",
        "`scontrol show reservation` shows its times. The job's time limit must fit in it."),
    state(&["Constraints"], &[], (Outlook::Clears, Fact::Features),
        "No free node has the features that the job asks for just now.",
        "Wait, or loosen `--constraint`."),
    state(&["BurstBufferResources", "BurstBufferStageIn"], &[], (Outlook::Clears, Fact::None),
        "The job waits for space in the burst buffer, or for its files to be copied there.",
        "Wait. `scontrol show burst` shows the progress."),
    state(&["FedJobLock"], &[], (Outlook::Clears, Fact::None),
        "The clusters of a federation are agreeing which of them runs the job.",
        "Look again in a few minutes."),
    state(&["MaxPoweredUpNodes", "PowerNotAvail", "PowerReserved"], &[], (Outlook::Clears, Fact::None),
        "The cluster limits its power, and cannot switch on more nodes now.",
        "Nothing. `squeue --start -j NUMBER` shows Slurm's estimate."),
    state(&["MpiPortsBusy", "NvidiaImexChannels"], &[], (Outlook::Clears, Fact::None),
        "Other jobs hold the network ports or GPU channels that this one needs.",
        "Nothing. `squeue --start -j NUMBER` shows Slurm's estimate."),
    state(&["ReqNodeNotAvail"], &["reqnodenotavail"], (Outlook::Uncertain, Fact::None),
        "A node that the job needs is down, drained or reserved. Before maintenance, a job waits if its time \
         limit would run into the outage.",
        "Check `scontrol show reservation` and `sinfo -R`. A shorter `--time`, or leaving out `--nodelist`, may \
         let it start now."),
    state(&["Nodes required for job are DOWN, DRAINED or reserved"],
        &["nodes required for job"], (Outlook::Uncertain, Fact::None),
        "The nodes that could run the job are out of service, or are kept for jobs of a partition with a higher \
         priority.",
        "This usually clears. `sinfo -R` lists the nodes that are out of service."),
    state(&["AssociationJobLimit", "QOSJobLimit"], &[], (Outlook::Uncertain, Fact::None),
        "The job's account or QoS has reached a limit on its jobs. Slurm does not say which.",
        "`sacctmgr show associations` and `sacctmgr show qos` list the limits. One that jobs share clears when \
         some end."),
    state(&["AssociationResourceLimit", "QOSResourceLimit", "AssociationTimeLimit", "QOSTimeLimit", "AccountingPolicy"],
        &[], (Outlook::Uncertain, Fact::None),
        "The job meets a limit of its account or QoS on resources or time. Slurm does not say which.",
        "`sacctmgr show associations` and `sacctmgr show qos` list the limits. If the job is over one by itself, \
         submit a smaller one."),
    state(&["QOSUsageThreshold"], &[], (Outlook::Uncertain, Fact::Qos),
        "Your account has used too much of late to run jobs in this QoS.",
        "Wait for its recent use to decay, which `sshare` shows, or use another QoS."),
    state(&["PartitionTimeLimit"], &[], (Outlook::NeedsChange, Fact::Time),
        "The job's time limit is longer than its partition allows.",
        "Lower it with `scontrol update JobId=NUMBER TimeLimit=TIME`, or submit it in a longer partition."),
    state(&["PartitionNodeLimit"], &[], (Outlook::NeedsChange, Fact::NodeCount),
        "The job asks for more or fewer nodes than its partition allows. It can also mean that too many of the \
         nodes are down.",
        "Submit it again with another `--nodes`, or in another partition. If the number is within the limits, see \
         `sinfo -R`."),
    state(&["PartitionConfig"], &[], (Outlook::NeedsChange, Fact::NodeSizes),
        "The job asks for more than its partition has or allows: too many CPUs, too much memory, or nodes of \
         another kind.",
        "Submit it again with less, or in another partition."),
    state(&["BadConstraints"], &[], (Outlook::NeedsChange, Fact::NodeSizes),
        "No set of nodes can give the job its tasks, CPUs, memory, GPUs and features all together.",
        "Submit it again with a request that fits the nodes. Check `--constraint`, `--nodes` and \
         `--ntasks-per-node` first."),
    state(&["MaxMemPerLimit"], &[], (Outlook::NeedsChange, Fact::MemoryCaps),
        "The job asks for more memory per CPU or per node than its partition allows.",
        "Submit it again with less memory or more CPUs, or in a partition for large memory."),
    state(&["QOSNotAllowed"], &["job's qos not permitted"], (Outlook::NeedsChange, Fact::Qos),
        "The job's QoS may not be used in its partition.",
        "Submit it again with a `--qos` and a `--partition` that go together."),
    state(&["InvalidQOS"], &[], (Outlook::NeedsChange, Fact::Qos),
        "The job's QoS no longer exists, or is not open to its account.",
        "Submit it again with another `--qos`."),
    state(&["AccountNotAllowed"],
        &["job's account not permitted", "not in group permitted"], (Outlook::NeedsChange, Fact::Partitions),
        "The partition is not open to the job's account, or to your group.",
        "Submit it again with another `--account` or `--partition`."),
    state(&["InvalidAccount"], &[], (Outlook::NeedsChange, Fact::Accounts),
        "The job's account does not exist, or you no longer belong to it. Just after a submission this can show \
         for a moment.",
        "If it stays, submit the job again with an account that `sacctmgr show associations user=$USER` lists."),
    state(&["DependencyNeverSatisfied"], &[], (Outlook::NeedsChange, Fact::None),
        "The job that this one waits for did not end in the way that `--dependency` asked.",
        "Cancel it with `scancel NUMBER`, put the other job right, and submit both again."),
    state(&["JobHeldUser"], &[], (Outlook::NeedsChange, Fact::None),
        "You or your account's coordinator have held the job.",
        "Run `scontrol release NUMBER`."),
    state(&["JobHoldMaxRequeue"],
        &["requeued held", "requeued in held state", "requeued in special exit"], (Outlook::NeedsChange, Fact::None),
        "The job was requeued and is now held: it failed to launch, was requeued too often, or was told to hold.",
        "Look at its output, and check that its folder exists. Then run `scontrol release NUMBER`."),
    state(&["ReservationDeleted", "ReservationInvalid"],
        &["reservation * was deleted", "was running under", "reservation * is invalid"], (Outlook::NeedsChange, Fact::None),
        "The job's reservation has ended, was deleted or is not valid.",
        "Submit the job again without `--reservation`, or with another."),
    state(&["DeadLine"], &[], (Outlook::NeedsChange, Fact::None),
        "The job can no longer end before its `--deadline`.",
        "Submit it again with a later deadline or a shorter `--time`."),
    state(&["BurstBufferOperation"], &[], (Outlook::NeedsChange, Fact::None),
        "An operation on the job's burst buffer failed.",
        "`scontrol show job NUMBER` gives the cause. Put that right, and submit the job again."),
    state(&["JobHeldAdmin"], &[], (Outlook::NeedsAdministrator, Fact::Help),
        "An administrator has held the job, or Slurm has because it could not run as it is.",
        "Ask the administrators, with the job's number."),
    state(&["PartitionDown", "PartitionInactive"], &[], (Outlook::NeedsAdministrator, Fact::Partitions),
        "The job's partition has been stopped from starting jobs, often for maintenance.",
        "Wait until it is opened again, or submit the job in another partition."),
    state(&["FrontEndDown"], &[], (Outlook::NeedsAdministrator, Fact::Help),
        "The node that launches jobs is down.",
        "Ask the administrators, with the job's number."),
    state(&["NodeDown", "SystemFailure"], &["due to node failure"], (Outlook::NotWaiting, Fact::Help),
        "A node, a file system or Slurm itself failed under the job.",
        "Submit it again, unless it was requeued. If it happens again, tell the administrators."),
    state(&["JobLaunchFailure"], &[], (Outlook::NotWaiting, Fact::None),
        "The job could not be launched.",
        "Check that its folder and the folder of its `--output` exist and can be written to."),
    state(&["NonZeroExitCode", "RaisedSignal"],
        &["exited with exit code", "task*: killed", "task*: segmentation fault"], (Outlook::NotWaiting, Fact::None),
        "The job's script ended with an error, or was killed by a signal.",
        "Read the job's output file."),
    state(&["TimeLimit"], &["due to time limit"], (Outlook::NotWaiting, Fact::Time),
        "The job was stopped at its time limit.",
        "Submit it again with a longer `--time`."),
    state(&["Job is at or exceeds"], &["job is at or exceeds"], (Outlook::NotWaiting, Fact::None),
        "The job was stopped because it used up the minutes that its account or QoS allows.",
        "Have the account topped up, or submit a smaller job."),
    state(&["OutOfMemory"], &["oom-kill", "oom kill", "task*: out of memory"], (Outlook::NotWaiting, Fact::None),
        "The job was killed for using more memory than it asked for.",
        "Submit it again with more memory."),
    state(&["InactiveLimit"], &[], (Outlook::NotWaiting, Fact::None),
        "The job was ended because its `srun` or `salloc` stopped answering.",
        "Use `sbatch`, or keep the session open with `tmux`."),
];
