//! What an option asks for, in words.

use super::{Given, Origin, Submitted, gres, values};
use crate::job::{Gpus, TimeRequest};
use crate::text::{counted, listed};

/// Options that count something: the name, what is counted, and the words that follow.
const COUNTS: [(&str, &str, &str); 9] = [
    ("ntasks", "task", " in all"),
    ("ntasks-per-node", "task", " on each node"),
    ("tasks-per-node", "task", " on each node"),
    ("ntasks-per-core", "task", " on each core"),
    ("ntasks-per-gpu", "task", " for each GPU"),
    ("cpus-per-task", "CPU", " for each task"),
    ("cpus-per-gpu", "CPU", " for each GPU"),
    ("mincpus", "CPU", " or more on each node"),
    ("threads-per-core", "thread", " of each core"),
];

/// Options whose value is shown as typed, after these words.
const NAMES: [(&str, &str); 16] = [
    ("partition", "in partition"),
    ("qos", "with QoS"),
    ("account", "charged to"),
    ("cluster", "on cluster"),
    ("clusters", "on cluster"),
    ("job-name", "named"),
    ("constraint", "only on nodes with"),
    ("nodelist", "on the nodes"),
    ("exclude", "not on the nodes"),
    ("output", "output goes to"),
    ("error", "errors go to"),
    ("chdir", "starts in"),
    ("mail-user", "mail goes to"),
    ("mail-type", "mail is sent on"),
    ("reservation", "in reservation"),
    ("dependency", "waits for"),
];

pub(super) fn of(given: &Given, submitted: &Submitted) -> Option<String> {
    match submitted.given(given.name).filter(|last| last.place != given.place).map(|last| last.place.origin) {
        Some(Origin::Script) => return Some(format!("replaced by another `--{}`", given.name)),
        Some(Origin::CommandLine) => return Some("replaced on the command line".into()),
        None if given.is_placeholder => return None,
        None => {}
    }
    if let Some((_, noun, rest)) = COUNTS.iter().find(|(name, ..)| *name == given.name) {
        return Some(counted(values::count(given).ok()?.into(), noun) + rest);
    }
    if let Some((_, words)) = NAMES.iter().find(|(name, _)| *name == given.name) {
        return Some(format!("{words} {}", super::finding::shown(given.text())));
    }
    let memory = |each: &str| match values::memory(given).ok()? {
        all if all.mib() == 0 => Some("all the memory of each node".into()),
        amount => Some(format!("{amount} of memory {each}")),
    };
    let ignored = &mut Vec::new();
    match given.name {
        "mem" => memory("on each node"),
        "mem-per-cpu" => memory("for each CPU"),
        "mem-per-gpu" => memory("for each GPU"),
        "gres" => gpus(&gres::resources(given, ignored).ok()?.gpus, " on each node"),
        "gpus-per-node" => gpus(&gres::gpus(given, ignored).ok()?, " on each node"),
        "gpus-per-task" => gpus(&gres::gpus(given, ignored).ok()?, " for each task"),
        "gpus" => gpus(&gres::gpus(given, ignored).ok()?, " in all"),
        "nodes" if given.text().contains([',', ':']) => Some("the most nodes of this list that it can have".into()),
        "nodes" => values::nodes(given).ok().map(|nodes| match counted(nodes.max.into(), "node") {
            exactly if nodes.min == nodes.max => exactly,
            most => format!("{} to {most}", nodes.min),
        }),
        "time" => Some(match values::time(given, ignored).ok()? {
            TimeRequest::Limited(time) => format!("stopped after {time}"),
            TimeRequest::Unlimited => "no time limit".into(),
        }),
        "array" => values::array(given).ok().map(|array| {
            let at_once = array.at_once.map(|at_once| format!(", {at_once} at a time"));
            format!("an array of {}{}", counted(array.tasks, "job"), at_once.unwrap_or_default())
        }),
        "exclusive" if given.value.is_none() => Some("every CPU and GPU of each node".into()),
        _ => None,
    }
}

fn gpus(gpus: &[Gpus], each: &str) -> Option<String> {
    let noun = |gpus: &Gpus| gpus.kind.as_ref().map_or("GPU".into(), |kind| format!("{kind} GPU"));
    let counts: Vec<String> = gpus.iter().map(|gpus| counted(gpus.count.into(), &noun(gpus))).collect();
    (!counts.is_empty()).then(|| listed(&counts, "and") + each)
}
