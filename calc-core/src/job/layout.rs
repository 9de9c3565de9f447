//! The options that [`Request`] has no field for. It carries them as typed, and they get their meaning here.

use super::findings::Findings;
use super::{Cause, Conflict, Gap, Gpus, Request, Verdict};
use crate::model::{Change, Cluster, Release, System, hostlist};
use crate::units::digits;

/// Slurm refuses a list of node counts that reaches this (`MAX_JOB_SIZE_BITMAP`).
const MOST_LISTED_NODES: u64 = 16_384;

/// Options that add to what a job gets by an amount that the engine cannot work out.
const HIDING_SIZE: [&str; 6] =
    ["core-spec", "nodefile", "resources", "thread-spec", "tres-per-task", "gpus-per-socket"];

/// What stands in [`Request::unmodelled`] for all that follows `hetjob`.
pub(crate) const LATER_PARTS: &str = "the later parts of a heterogeneous job";

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Layout {
    /// `--nodelist`, sorted and without repeats.
    pub named: Vec<String>,
    pub excluded: Vec<String>,
    /// `--nodes=1,2,4`, the least first.
    pub node_counts: Vec<u64>,
    pub sockets: Option<u64>,
    pub cores_per_socket: Option<u64>,
    pub threads: Option<u64>,
    pub tasks_per_socket: Option<u64>,
    /// `-B`, which counts tasks as `--nodes` does.
    pub has_node_shape: bool,
    /// `--hint=multithread`, which lifts CR_ONE_TASK_PER_CORE.
    pub shares_cores: bool,
    pub overcommits: bool,
    pub spreads: bool,
    pub takes_fewest_nodes: bool,
    pub binds_gpus: bool,
    pub is_contiguous: bool,
    /// `--prefer`, where sbatch tests it as it would `--constraint` (`job_allocate`).
    pub preferred: Option<String>,
    pub gpus_per_socket: Option<Gpus>,
    /// `--licenses='a|b'`.
    pub licence_choices: Vec<(String, u64)>,
    /// True if the job gets more than the engine can count.
    pub hides_size: bool,
}

impl Layout {
    pub fn read(cluster: &System, request: &Request, release: Release, findings: &mut Findings) -> Self {
        let mut layout = Self { threads: request.threads_per_core.map(u64::from), ..Self::default() };
        let mut hint = None;
        for option in &request.unmodelled {
            let bare = option.strip_prefix("--").unwrap_or_default();
            let (name, value) = bare.split_once('=').unwrap_or((bare, ""));
            if name == "hint" {
                hint = Some(value);
                continue;
            }
            if name == "prefer" && cluster.complete && !cluster.extras.scheduler.takes_any_preference {
                layout.preferred = Some(value.into());
                continue;
            }
            let is_read = layout.take(name, value).is_some();
            if is_often_refused(name, value) {
                findings.add(Verdict::Depends, Cause::MayBeRefused(option.clone()));
            }
            let is_checked = match name {
                "nodelist" | "exclude" => names_every_node(cluster),
                // Which sockets the GPUs hang on is not in the data, nor which nodes are neighbours.
                "gres-flags" | "contiguous" => false,
                _ => true,
            };
            if !is_read || !is_checked {
                findings.skip(Gap::Unmodelled(option.clone()));
            }
            layout.hides_size |=
                option == LATER_PARTS || !is_read && (name == "nodelist" || HIDING_SIZE.contains(&name));
        }
        hint.into_iter().for_each(|hint| layout.follow_hint(hint, request, release));
        // sbatch's `_opt_verify`.
        if request.ntasks_per_core.zip(layout.threads).is_some_and(|(tasks, threads)| u64::from(tasks) > threads)
            && release.has(Change::TasksWithinThreads)
        {
            findings.reject(Cause::Conflict(Conflict::TasksOverThreads));
        }
        if request.nodes.is_some_and(|nodes| layout.named.len() as u64 > nodes.max.into())
            && !release.has(Change::NodeListIsChoice)
        {
            findings.reject(Cause::Conflict(Conflict::MoreNamedThanNodes));
        }
        // Slurm drops a list of counts that goes beyond the tasks, and keeps its range (`_copy_job_desc_to_job_record`).
        if request.ntasks.zip(layout.node_counts.last()).is_some_and(|(tasks, most)| u64::from(tasks) < *most) {
            layout.node_counts.clear();
        }
        layout
    }

    /// `None` for an option that is not modelled.
    fn take(&mut self, name: &str, value: &str) -> Option<()> {
        let count = || digits(value).filter(|count| *count > 0);
        match name {
            "nodelist" => self.named = node_names(value)?,
            "exclude" => self.excluded = node_names(value)?,
            "nodes" => self.node_counts = node_counts(value)?,
            "sockets-per-node" => self.sockets = Some(count()?),
            "cores-per-socket" => self.cores_per_socket = Some(count()?),
            "ntasks-per-socket" => self.tasks_per_socket = Some(count()?),
            "extra-node-info" => {
                let [sockets, cores, threads] = node_shape(value)?;
                (self.sockets, self.cores_per_socket, self.has_node_shape) = (sockets, cores, true);
                self.threads = self.threads.or(threads);
            }
            "contiguous" => self.is_contiguous = true,
            "overcommit" => self.overcommits = true,
            "spread-job" => self.spreads = true,
            "use-min-nodes" => self.takes_fewest_nodes = true,
            "gres-flags" => self.binds_gpus = value.contains("enforce-binding"),
            "gpus-per-socket" => {
                let (kind, count) = value.split_once(':').map_or((None, value), |(kind, count)| (Some(kind), count));
                self.gpus_per_socket = Some(Gpus { kind: kind.map(String::from), count: count.parse().ok()? });
            }
            "licenses" => self.licence_choices = licence_choices(value)?,
            _ => return None,
        }
        Some(())
    }

    /// `verify_hint`. An option that says the same more exactly cancels the hint (`validate_hint_option`).
    fn follow_hint(&mut self, hints: &str, request: &Request, release: Release) {
        let has_sockets = self.sockets.or(self.cores_per_socket).is_some();
        if self.threads.is_some()
            || self.has_node_shape
            || request.ntasks_per_core.is_some()
            || has_sockets && release.has(Change::SocketsCancelHint)
        {
            return;
        }
        for hint in hints.to_ascii_lowercase().split(',') {
            self.shares_cores |= hint == "multithread";
            self.threads = (hint != "multithread").then_some(1);
            match hint {
                "compute_bound" => (self.sockets, self.cores_per_socket) = (None, None),
                "memory_bound" => self.cores_per_socket = Some(1),
                _ => {}
            }
        }
    }
}

/// Options that need a privilege or a setting which the data does not show, or a rule which the engine lacks. The
/// recordings of `options` have one refused for each.
fn is_often_refused(name: &str, value: &str) -> bool {
    match name {
        "batch" | "reboot" | "resv-ports" | "tres-per-task" | "uid" => true,
        "nice" => value.starts_with('-'),
        "distribution" => value.starts_with("arbitrary"),
        "gres-flags" => value.contains("one-task-per-sharing"),
        _ => false,
    }
}

pub(super) fn names_every_node(cluster: &Cluster) -> bool {
    cluster.nodes.values().all(|group| group.names.is_some())
        && cluster.partitions.values().all(|partition| !partition.nodes.is_empty() || !partition.takes_jobs())
}

/// `None` for a file of names, or for text that the reader must fill in.
fn node_names(list: &str) -> Option<Vec<String>> {
    let is_plain = list.chars().all(|c| c.is_ascii_alphanumeric() || "[],-_.".contains(c));
    let mut names = hostlist::expand(list).filter(|_| is_plain)?;
    names.sort_unstable();
    names.dedup();
    Some(names)
}

/// Reads `1,2,4-6` or `2-8:2`. A range with a step stops short of its end (`bitfmt2int`).
pub(crate) fn node_counts(list: &str) -> Option<Vec<u64>> {
    let count = |text| digits(text).filter(|count| *count < MOST_LISTED_NODES);
    if let Some((range, step)) = list.split_once(':') {
        let ((first, end), step) = (range.split_once('-')?, count(step).filter(|step| *step > 0)?);
        let counts: Vec<u64> = (count(first)?..count(end)?).step_by(step as usize).filter(|count| *count > 0).collect();
        return (!counts.is_empty()).then_some(counts);
    }
    let range = |item| {
        let (first, last) = str::split_once(item, '-').unwrap_or((item, item));
        Some(count(first)?..=count(last)?)
    };
    let ranges: Vec<_> = list.split(',').map(range).collect::<Option<_>>()?;
    let most = ranges.iter().map(|range| *range.end()).max()?;
    let counts: Vec<u64> = (1..=most).filter(|count| ranges.iter().any(|range| range.contains(count))).collect();
    (!counts.is_empty()).then_some(counts)
}

/// Reads `sockets[:cores[:threads]]`, where `*` is any number (`verify_socket_core_thread_count`).
pub(crate) fn node_shape(text: &str) -> Option<[Option<u64>; 3]> {
    let mut shape = [None; 3];
    for (slot, part) in shape.iter_mut().zip(text.split(':')).filter(|(_, part)| !matches!(*part, "" | "*")) {
        *slot = Some(digits(part.split('-').next()?).filter(|count| *count > 0)?);
    }
    Some(shape)
}

/// Reads `matlab:2|octave`. Slurm takes no commas beside the bars (`_build_license_list`).
pub(crate) fn licence_choices(text: &str) -> Option<Vec<(String, u64)>> {
    let choice = |item| {
        let (name, count) = str::split_once(item, [':', '=']).unwrap_or((item, "1"));
        Some((name.into(), digits(count)?)).filter(|_| !name.contains([',', ';']))
    };
    text.split('|').filter(|item| !item.is_empty()).map(choice).collect()
}
