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
pub mod modules;
mod nodes;
mod not_checked;
mod part;
mod partitions;
mod preemption;
mod qos;
mod records;
mod relative;
mod scheduler;
mod tariffs;
mod toml_value;

use std::sync::Arc;

use clusterbook_core::System;
use clusterbook_core::model::hostlist;

use crate::diagnostic::{Diagnostic, Source};
use crate::toml_file::TomlFile;
pub use changes::Change;
pub use dump::Dump;
use not_checked::LeftOut;
use part::Part;
pub use part::save_command;

const NEW_FILE: &str = "\
# Written by `clusterbook import slurm`. Add descriptions and comments freely: the next import keeps them.
# Write a submit filter's rules as [[rules]] at the end of the file.
# To replace a value that comes from Slurm, repeat its key under `overrides`:
#
#   [overrides.partitions.NAME]
#   max_time = \"24:00:00\"

schema = 1
";

pub struct Import {
    /// The cluster file as it should now be.
    pub text: String,
    pub cluster: System,
    pub changes: Vec<Change>,
    /// Comments that went with what Slurm no longer has.
    pub lost_comments: Vec<String>,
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

    let mut left_out = LeftOut::default();
    let config = dump.config()?;
    let hardware = dump.records(Part::Nodes, "NodeName")?;
    let partitions = dump.records(Part::Partitions, "PartitionName")?.unwrap_or_default();
    let qos = dump.table(Part::Qos, &["Name"])?;
    if let Some(config) = &config {
        scheduler::update(&mut cluster, config, &mut warnings)?;
        left_out.read_config(config);
    }
    if let Some(licenses) = dump.licenses()? {
        scheduler::set_licenses(&mut cluster, &licenses)?;
    }
    partitions.iter().for_each(|record| left_out.read_partition(record));
    hardware.iter().flatten().for_each(|record| left_out.read_node(record));
    if let Some(rows) = &qos {
        qos::update(&mut cluster, rows, &partitions, hardware.as_deref(), &mut left_out)?;
    }
    let associations = accounts::Associations::read(dump, &cluster, id)?;
    let mut people = associations.people();
    people.extend(user.filter(|user| *user != "root"));
    partitions::update(&mut cluster, &partitions, &people)?;
    if qos.is_some() {
        qos::drop_deleted(&mut cluster, &mut warnings);
    }
    associations.update(&mut cluster, user, &mut warnings, &mut left_out)?;
    let has_all_nodes = match &hardware {
        Some(hardware) => nodes::update(&mut cluster, hardware, &partitions, &mut warnings)?,
        None => false,
    };
    tariffs::update(&mut cluster, &partitions, config.as_ref(), &mut warnings)?;
    preemption::update(&mut cluster, &partitions, qos.as_deref(), config.as_ref())?;
    qos::add_missing(&mut cluster);
    warnings.extend(accounts::named_after_people(&cluster, &people));

    let has_all_limits = qos.as_ref().is_some_and(|rows| qos::has_every_limit(rows, &mut warnings, &mut left_out));
    warnings.extend(left_out.write(&mut cluster, dump.gaps.is_empty()));
    let needs_no_accounting = cluster.scheduler.enforce.as_ref().is_some_and(Vec::is_empty);
    cluster.complete |= config.is_some() && has_all_nodes && (has_all_limits || needs_no_accounting);
    if !cluster.complete {
        tariffs::list_gpu_types(&mut cluster);
    }

    let changes = changes::between(&before, &cluster);
    warnings.extend(changes.iter().filter_map(|change| change.orphaned_override(&overrides)));
    let text = edit::apply(&source, &changes, dump.date)?;
    let lost_comments = edit::lost_comments(&source.text, &text).into_iter().map(String::from).collect();
    Ok(Import { text, cluster, changes, lost_comments, warnings })
}

/// The cluster as the last import left it, and the author's overrides apart.
fn without_overrides(source: &Arc<Source>) -> Result<(System, toml::Table), Vec<Diagnostic>> {
    let mut file = TomlFile::parse(source)?;
    file.split_off(|key| key == "overrides");
    let mut errors = Vec::new();
    let cluster = crate::cluster::read(&file, &mut errors).filter(|_| errors.is_empty()).ok_or(errors)?;
    let overrides =
        source.text.parse::<toml::Table>().ok().and_then(|mut all| all.remove("overrides")?.try_into().ok());
    Ok((cluster, overrides.unwrap_or_default()))
}
