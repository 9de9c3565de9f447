//! The errors with which sbatch, srun and salloc refuse a job.

use super::facts::Fact;
use super::{Entry, Outlook};

pub(super) struct Refusal {
    /// In lower case: a part of each message that means this.
    pub phrases: &'static [&'static str],
    /// True if a line above it usually tells more.
    pub is_general: bool,
    pub entry: Entry,
}

pub(super) const OTHER: Entry = Entry {
    outlook: Outlook::Refused,
    fact: Fact::Required,
    meaning: "This is not one of Slurm's usual errors. It may come from the centre's submit filter, which has rules of \
              its own.",
    remedy: "Do as the message says, or ask the administrators.",
};

/// What is left of a line of sbatch's without its prefixes. `None` for any other line.
pub(super) fn message(line: &str) -> Option<&str> {
    let said = ["sbatch: ", "srun: ", "salloc: "].iter().find_map(|program| Some(line.split_once(program)?.1))?;
    let prefixes = [
        "error: ",
        "fatal: ",
        "Batch job submission failed: ",
        "Unable to allocate resources: ",
        "Job submit/allocate failed: ",
    ];
    let message = prefixes.iter().fold(said, |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
    // Other lines, such as "job 7 queued and waiting for resources", report progress.
    (message.len() < said.len() || find(message).is_some()).then_some(message.trim())
}

pub(super) fn find(message: &str) -> Option<&'static Refusal> {
    let message = message.to_ascii_lowercase();
    REFUSALS.iter().find(|refusal| refusal.phrases.iter().any(|phrase| message.contains(phrase)))
}

/// The second or third line of a message.
pub(super) fn is_filler(message: &str) -> bool {
    ["line must start with #!", "For instance: #!", "instead of expected UNIX"].iter().any(|it| message.starts_with(it))
}

const fn refusal(phrases: &'static [&'static str], fact: Fact, meaning: &'static str, remedy: &'static str) -> Refusal {
    Refusal { phrases, is_general: false, entry: Entry { outlook: Outlook::Refused, fact, meaning, remedy } }
}

const fn general(phrases: &'static [&'static str], fact: Fact, meaning: &'static str, remedy: &'static str) -> Refusal {
    Refusal { is_general: true, ..refusal(phrases, fact, meaning, remedy) }
}

#[rustfmt::skip]
const REFUSALS: &[Refusal] = &[
    Refusal { phrases: &["unable to create step"], is_general: false, entry: Entry {
        outlook: Outlook::NotWaiting, fact: Fact::None,
        meaning: "The job has started, but one of its `srun` lines asks for what the job does not have.",
        remedy: "Compare that line's tasks, CPUs, memory and GPUs with the job's `#SBATCH` lines.",
    } },
    general(&["violates accounting/qos policy"], Fact::None,
        "The job is over a limit of its QoS or account, or you have too many jobs submitted.",
        "Paste the line above this one too: it usually names the limit."),
    general(&["unspecified error"], Fact::Required,
        "The centre's submit filter has refused the job.",
        "Read the lines above this one, which are the centre's own."),
    refusal(&["invalid qos specification"], Fact::Qos,
        "The QoS does not exist, is not open to your account, or is not allowed in the partition.",
        "Give a `--qos` and a `--partition` that go together. Slurm does not pick one to suit the other."),
    refusal(&["invalid partition", "no partition specified"], Fact::Partitions,
        "No partition has that name, or the job names none and there is no default. Capital letters matter.",
        "Give one of the cluster's partitions in `--partition`."),
    refusal(&["required partition not available", "partition in down state"], Fact::Partitions,
        "The partition takes no jobs at present.",
        "Use another partition, or wait until it is opened."),
    refusal(&["not permitted to use this partition", "access/permission denied"], Fact::Partitions,
        "The partition, or something else that the job asks for, is not open to you.",
        "Use another partition, or ask for access."),
    refusal(&["invalid account"], Fact::Accounts,
        "You do not belong to the account, or it may not use the partition.",
        "Give an `--account` that `sacctmgr show associations user=$USER` lists."),
    refusal(&["time limit is invalid"], Fact::Time,
        "The time limit is longer than the partition allows, or there is none where one is needed.",
        "Give a shorter `--time`, or use a longer partition."),
    refusal(&["time-min specification"], Fact::Time,
        "`--time-min` is longer than `--time`, or than the queue allows.",
        "Lower `--time-min`."),
    refusal(&["invalid --time"], Fact::None,
        "The time is not in a form that sbatch reads.",
        "Write minutes, `HH:MM:SS` or `D-HH:MM:SS`, with no unit."),
    refusal(&["invalid --mem"], Fact::None,
        "The amount of memory is not in a form that sbatch reads.",
        "Write a whole number and `M`, `G` or `T` with no space, as in `1500M`."),
    refusal(&["memory specification can not", "memory required by task"], Fact::NodeSizes,
        "The job asks for more memory than a node of the partition has, or than the partition allows.",
        "Ask for less, or use a partition with larger nodes. `--mem` is for each node."),
    refusal(&["cpu count per node can not", "more processors requested", "cpu count specification"], Fact::NodeSizes,
        "The job asks for more CPUs than the nodes have, or than the partition allows.",
        "Ask for fewer, or spread the tasks over more nodes. One task cannot span two nodes."),
    refusal(&["temporary disk specification"], Fact::None,
        "No node of the partition has as much local disk as `--tmp` asks for.",
        "Lower `--tmp`, or leave it out."),
    refusal(&["node count specification"], Fact::NodeCount,
        "The job needs more or fewer nodes than the partition has or allows.",
        "Change `--nodes` or the number of tasks, or use another partition."),
    refusal(&["less than minimum node count"], Fact::None,
        "The range in `--nodes` is the wrong way round.",
        "Write the smaller number first."),
    general(&["requested node configuration is not"], Fact::NodeSizes,
        "No node in the partition has the CPUs, memory, GPUs and features that the job wants, all together.",
        "Ask for less on each node, or use another partition."),
    refusal(&["requested partition configuration"], Fact::NodeCount,
        "The job is outside its partition's limits, or the partition is not up.",
        "Check the job's nodes and time against the partition, and its state with `sinfo`."),
    refusal(&["nodes not in this partition", "invalid node name"], Fact::Partitions,
        "`--nodelist` or `--exclude` names a node that does not exist, or is not in the partition.",
        "`sinfo -N` lists each partition's nodes."),
    refusal(&["required node not available"], Fact::None,
        "A node that the job needs is down, drained or reserved.",
        "Check `sinfo -R`. Before maintenance, a shorter `--time` may help."),
    refusal(&["invalid feature specification", "preferred feature"], Fact::Features,
        "`--constraint` or `--prefer` names a feature that no node has.",
        "Correct it. `sinfo -o %f` lists the features."),
    refusal(&["invalid license"], Fact::Licenses,
        "`--licenses` names a licence that does not exist, or more of one than there are.",
        "Correct it. `scontrol show licenses` lists them."),
    refusal(&["job array specification"], Fact::ArraySize,
        "`--array` is miswritten, or has an index that is too large.",
        "Write it as `0-99`, `1,3,5` or `0-99%10`, and split a long array."),
    refusal(&["mutually exclusive"], Fact::None,
        "The job gives options that cannot go together. One may come from the command line or the environment.",
        "Keep one of the options that the message names."),
    refusal(&["did not request any gpu"], Fact::GpuTypes,
        "The job sets an amount per GPU, and asks for no GPU.",
        "Add `--gres=gpu:1`, or use `--mem` and `--cpus-per-task`."),
    refusal(&["failed to validate job spec", "failed to ensure --gpus", "failed to add generated gres"], Fact::None,
        "The job's numbers of GPUs, tasks and nodes do not agree, or one that is needed is missing.",
        "Ask for GPUs in one way only, with at least one on each node. `--gpus-per-task` needs `--ntasks`."),
    refusal(&["generic resource (gres)", "(tres) specification", "invalid gres specification"], Fact::GpuTypes,
        "`--gres` or `--gpus` names something that the cluster does not have, or is miswritten.",
        "Write `--gres=gpu:COUNT` or `--gres=gpu:TYPE:COUNT`, once."),
    refusal(&["can not be bigger than --threads-per-core"], Fact::None,
        "The job puts more tasks on a core than it uses threads of it.",
        "Lower `--ntasks-per-core`, or raise `--threads-per-core`."),
    refusal(&["invalid --distribution", "task distribution spec"], Fact::None,
        "`--distribution` has a value that sbatch does not know.",
        "Write `block` or `cyclic`, or leave it out."),
    refusal(&["invalid numeric value", "task count specification"], Fact::None,
        "An option that takes a count has something else.",
        "Give a whole number of 1 or more, with no unit. A short option takes no `=`."),
    refusal(&["job dependency"], Fact::None,
        "`--dependency` is miswritten, or names a job that Slurm has forgotten.",
        "Write `afterok:JOBID`, for a job that is still queued or running."),
    refusal(&["requested reservation"], Fact::None,
        "The reservation does not exist, has ended, or is not open to you.",
        "`scontrol show reservation` lists them."),
    refusal(
        &["maxjobcount", "temporarily unable", "unable to contact slurm controller", "socket timed out", "submissions disabled"],
        Fact::Help,
        "Slurm is too busy, is down, or takes no jobs at present. Nothing is wrong with the job.",
        "See with `squeue` whether it got in after all, and try again later."),
    refusal(&["invalid entry for --cluster", "known by database"], Fact::None,
        "`--cluster` names a cluster that does not exist or cannot be reached.",
        "`sacctmgr list clusters` lists them."),
    refusal(&["dos line breaks"], Fact::None,
        "The script was saved with Windows line breaks.",
        "Run `dos2unix` on it."),
    refusal(&["script is empty", "only whitespace"], Fact::None,
        "The script has nothing in it.",
        "Check the file's name, and that it was saved."),
    refusal(&["does not look like a batch script"], Fact::None,
        "The script does not begin with `#!`. A blank line or an invisible byte order mark may be in the way.",
        "Make `#!/bin/bash` its very first line."),
    refusal(&["invalid directive found", "unexpected `:`"], Fact::None,
        "An `#SBATCH` line has a word that is not an option.",
        "Look for a space in a value, a missing `--`, or a dash from a word processor."),
    refusal(&["unmatched `"], Fact::None,
        "An `#SBATCH` line has a quote that is never closed.",
        "Close the quote, or remove it."),
    refusal(&["unable to open file"], Fact::None,
        "sbatch took this word for the script's name, and there is no such file.",
        "Check the path. If the word was meant as an option, type its dashes again."),
    refusal(&["unrecognized option", "invalid option"], Fact::None,
        "sbatch has no such option. It may be misspelled, or have a dash from a word processor.",
        "Correct it: `man sbatch` lists the options."),
    refusal(&["is ambiguous"], Fact::None,
        "The option is cut so short that it could be several.",
        "Write it in full, as one of those that the message lists."),
    refusal(&["requires an argument"], Fact::None,
        "The option has no value.",
        "Give one after `=`, with no space."),
];
