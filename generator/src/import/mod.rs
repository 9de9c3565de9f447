//! Makes a cluster file from what Slurm says of itself.
//!
//! An import updates the cluster that the file already describes, setting only what Slurm knows. The differences
//! between the two are at once the drift report and the edits to the file, so all else in it stays as typed.

#[macro_use]
mod limits;

mod accounts;
mod changes;
mod dump;
mod edit;
mod hostlist;
mod nodes;
mod partitions;
mod preemption;
mod qos;
mod records;
mod scheduler;
mod tariffs;

use std::sync::Arc;

use clusterbook_core::Cluster;

use crate::diagnostic::{Diagnostic, Source};
use crate::toml_file::TomlFile;
pub use changes::Change;
pub use dump::Dump;
use dump::Part;

const NEW_FILE: &str = "\
# Written by `clusterbook import slurm`. Add descriptions and comments freely: the next import keeps them.
# To replace a value that comes from Slurm, as for a submit filter's rule, repeat its key under `overrides`:
#
#   [overrides.partitions.NAME]
#   max_time = \"24:00:00\"

schema = 1
";

pub struct Import {
    /// The cluster file as it should now be.
    pub text: String,
    pub cluster: Cluster,
    pub changes: Vec<Change>,
    /// What is missing from the file, and why.
    pub warnings: Vec<Diagnostic>,
}

/// Brings `existing`, or a new cluster file, up to date with `dump`. `user` stands for the typical user.
pub fn import(
    dump: &Dump,
    existing: Option<&Arc<Source>>,
    id: &str,
    user: Option<&str>,
) -> Result<Import, Vec<Diagnostic>> {
    let source = existing.cloned().unwrap_or_else(|| Source::new("cluster.toml", NEW_FILE));
    let (before, overrides) = without_overrides(&source)?;
    let mut cluster = before.clone();
    let mut warnings = dump.gaps.clone();

    let config = dump.config()?;
    let partitions = dump.records(Part::Partitions, "PartitionName")?.unwrap_or_default();
    let qos = dump.table(Part::Qos, &["Name"])?;
    if let Some(config) = &config {
        scheduler::update(&mut cluster, config, &mut warnings)?;
    }
    if let Some(rows) = &qos {
        qos::update(&mut cluster, rows, &mut warnings)?;
    }
    let associations = accounts::Associations::read(dump, &cluster, id)?;
    let mut people = associations.people();
    people.extend(user.filter(|user| *user != "root"));
    partitions::update(&mut cluster, &partitions, &people, &mut warnings)?;
    if qos.is_some() {
        qos::drop_deleted(&mut cluster, &mut warnings);
    }
    associations.update(&mut cluster, user, &mut warnings)?;
    let hardware = dump.records(Part::Nodes, "NodeName")?;
    let has_all_nodes = match &hardware {
        Some(hardware) => nodes::update(&mut cluster, hardware, &partitions, &mut warnings)?,
        None => false,
    };
    tariffs::update(&mut cluster, &partitions, config.as_ref(), &mut warnings)?;
    preemption::update(&mut cluster, &partitions, qos.as_deref(), config.as_ref())?;
    qos::add_missing(&mut cluster);
    warnings.extend(accounts::named_after_people(&cluster, &people));

    let has_all_limits = qos.as_ref().is_some_and(|rows| qos::has_every_limit(rows, &mut warnings));
    let needs_no_accounting = cluster.scheduler.enforce.as_ref().is_some_and(Vec::is_empty);
    cluster.complete |= config.is_some() && has_all_nodes && (has_all_limits || needs_no_accounting);

    let changes = changes::between(&before, &cluster);
    warnings.extend(changes.iter().filter_map(|change| change.orphaned_override(&overrides)));
    let text = edit::apply(&source, &changes, dump.date)?;
    Ok(Import { text, cluster, changes, warnings })
}

/// The cluster as the last import left it, and the author's overrides apart.
fn without_overrides(source: &Arc<Source>) -> Result<(Cluster, toml::Table), Vec<Diagnostic>> {
    let mut file = TomlFile::parse(source)?;
    file.split_off(|key| key == "overrides");
    let mut errors = Vec::new();
    let cluster = file.deserialize(&mut errors).filter(|_| errors.is_empty()).ok_or(errors)?;
    let overrides =
        source.text.parse::<toml::Table>().ok().and_then(|mut all| all.remove("overrides")?.try_into().ok());
    Ok((cluster, overrides.unwrap_or_default()))
}

/// Warns of a setting that the cluster file has no key for.
fn not_modelled(field: records::Field, owner: &str) -> Diagnostic {
    let message = format!("`{}` of {owner} is not imported: verdicts and costs do not take it into account", field.key);
    field.place(Diagnostic::warning("not-imported", message))
}
