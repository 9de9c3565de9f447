//! Spellings that only some releases of Slurm take. The reader takes them all, and they are held to a release here.

use super::table::Program::{Salloc, Sbatch, Srun};
use super::{Fault, Given, Problem, Remedy, Severity, Submitted, gres};
use crate::model::{Change, Release};

/// The options that each release added, from slurm_opt.c.
const ADDED: [(Change, &str); 7] = [
    (Change::Options2302, "container-id extra tres-per-task"),
    (Change::Options2311, "external-launcher treewidth tres-bind"),
    (Change::Options2405, "segment stepmgr"),
    (Change::Options2411, "oom-kill-step"),
    (Change::Options2505, "external wait-for-children"),
    (Change::Options2511, "consolidate-segments resources spread-segments"),
    (Change::Options2605, "async container-type ignore-signals mem-update"),
];

/// When a spelling holds, and what of the option it is.
struct Dated {
    change: Change,
    is_new: bool,
    with: Option<&'static str>,
}

fn date(given: &Given, all: &Submitted) -> Option<Dated> {
    let from = |change| Some(Dated { change, is_new: true, with: None });
    let until = |change| Some(Dated { change, is_new: false, with: None });
    let apart = |change, other| all.given(other).map(|_| Dated { change, is_new: false, with: Some(other) });
    if let Some((change, _)) = ADDED.iter().find(|(_, names)| names.split(' ').any(|name| name == given.name)) {
        return from(*change);
    }
    let (text, has_value) = (given.text(), given.value.is_some());
    let items = || text.split(',');
    match (given.name, given.program) {
        _ if given.has_escaped_space => from(Change::EscapedSpaces),
        _ if given.is_placeholder => None,
        ("pty", _) if has_value => from(Change::Options2302),
        ("nodes", _) if text.contains([',', ':']) => from(Change::NodeCountLists),
        ("oversubscribe", _) => apart(Change::ExclusiveOrOversubscribe, "exclusive"),
        ("uid" | "gid", Srun | Salloc) => until(Change::Options2311),
        ("gres", _) if items().any(|item| item.starts_with("gres:")) => until(Change::GresWithSlash),
        ("gres", _) if items().any(|item| item.contains(['/', '='])) => from(Change::GresWithSlash),
        ("gpus-per-node", _) if all.given("gres").is_some_and(gres::names_gpus) => {
            apart(Change::GresOrGpusPerNode, "gres")
        }
        ("power", _) => until(Change::Options2405),
        ("resv-ports", Sbatch | Salloc) => from(Change::Options2405),
        ("exclusive", _) if text.eq_ignore_ascii_case("topo") => from(Change::Options2405),
        ("get-user-env", Salloc) => until(Change::Options2411),
        ("cpu-bind" | "cpu_bind", _) if items().any(|item| item == "rank") => until(Change::Options2411),
        ("qos", _) if text.contains(',') => from(Change::QosLists),
        ("get-user-env", _) if has_value => until(Change::Options2505),
        ("licenses", _) if text.contains('|') => from(Change::LicenceChoices),
        ("requeue", _) if has_value => from(Change::Options2511),
        ("exclusive", _) if text.eq_ignore_ascii_case("allocation") => from(Change::Options2605),
        ("partition", _) if text.is_empty() => from(Change::Options2605),
        ("parsable", Srun) => from(Change::Options2605),
        _ => None,
    }
}

impl Submitted {
    /// What `release` refuses. With no release, a warning of each spelling that some refuse.
    pub fn dated_faults(&self, release: Option<Release>) -> Vec<Fault> {
        let fault = |given: &Given| {
            let Dated { change, is_new, with } = date(given, self)?;
            if release.is_some_and(|release| release.has(change) == is_new) {
                return None;
            }
            let problem =
                Problem::OtherRelease { typed: given.typed_alone(), with, since: change.since(), is_new, release };
            let severity = if release.is_some() { Severity::Error } else { Severity::Warning };
            let fault = Fault::new(severity, problem, Some(given.place.clone()));
            let plain = gres::meant_gpus(given.text(), "gpu:").filter(|_| given.name == "gres");
            Some(match plain.map(|value| given.with_value(&value)) {
                Some(option) if release.is_some() => fault.rewrite(&option),
                Some(option) => fault.remedy(Remedy::Write(option)),
                None => fault,
            })
        };
        self.options.iter().filter_map(fault).take(super::submitted::MOST_FAULTS).collect()
    }
}
