//! `scontrol show config`.

use clusterbook_core::Cluster;
use clusterbook_core::model::{AllocationUnit, Defaults, EnforcePartitionLimits, Enforced, Named};
use clusterbook_core::units::Memory;

use super::records::{Field, Record};
use crate::diagnostic::Diagnostic;

const SELECTION: &str = "SelectTypeParameters";

pub fn update(cluster: &mut Cluster, config: &Record, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
    let text = |key| config.get(key).map(|field| field.text.to_owned());
    let scheduler = &mut cluster.scheduler;
    scheduler.version = text("SLURM_VERSION");
    scheduler.cluster_name = text("ClusterName");
    scheduler.defaults = Defaults { time: scheduler.defaults.time, ..defaults(config)? };
    if scheduler.defaults.mem_per_cpu.is_none() && config.raw("DefMemPerNode").is_some() {
        scheduler.defaults.mem_per_node.get_or_insert(Memory::from_mib(0));
    }
    scheduler.max_mem_per_cpu = config.memory("MaxMemPerCPU")?;
    scheduler.max_mem_per_node = config.memory("MaxMemPerNode")?;
    scheduler.max_array_size = config.count("MaxArraySize")?;
    scheduler.max_tasks_per_node = config.count("MaxTasksPerNode")?;
    scheduler.allocates = match config.text("SelectType").ends_with("linear") {
        true => AllocationUnit::Nodes,
        false => allocation_unit(config).unwrap_or(AllocationUnit::Cpus),
    };
    scheduler.ignores_memory = !config.text(SELECTION).to_ascii_uppercase().contains("MEMORY");
    scheduler.one_task_per_core = config.lists(SELECTION, "CR_ONE_TASK_PER_CORE");
    if config.raw("Licenses").is_some() {
        scheduler.licenses = config.get("Licenses").map(licenses).transpose()?.unwrap_or_default();
    }
    scheduler.enforce_partition_limits = config.get("EnforcePartLimits").map(|field| match field.text {
        "ALL" => EnforcePartitionLimits::All,
        "NO" => EnforcePartitionLimits::No,
        _ => EnforcePartitionLimits::Any,
    });
    let levels = [
        ("associations", Enforced::Associations),
        ("limits", Enforced::Limits),
        ("qos", Enforced::Qos),
        ("safe", Enforced::Safe),
    ];
    scheduler.enforce = config.raw("AccountingStorageEnforce").map(|field| {
        let holds = |word| config.lists(field.key, word) || config.lists(field.key, "all");
        levels.into_iter().filter(|(word, _)| holds(word)).map(|(_, level)| level).collect()
    });
    let filters: Vec<String> = config.list("JobSubmitPlugins").into_iter().map(String::from).collect();
    if let Some(field) = config.get("JobSubmitPlugins").filter(|_| filters != scheduler.submit_filters) {
        let unseen = Diagnostic::warning("not-imported", "a submit filter may have rules that Slurm does not show");
        warnings.push(field.place(unseen.hint("write its limits under `[overrides]` in the cluster file")));
    }
    scheduler.submit_filters = filters;
    Ok(())
}

/// The defaults of the cluster or of a partition.
pub fn defaults(record: &Record) -> Result<Defaults, Diagnostic> {
    let per_gpu = record.pairs("JobDefaults")?;
    let find = |key: &str| {
        let listed = per_gpu.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        listed.map(|(_, value)| *value).or_else(|| record.get(key))
    };
    Ok(Defaults {
        time: record.time("DefaultTime")?,
        mem_per_cpu: record.memory("DefMemPerCPU")?,
        mem_per_node: record.memory("DefMemPerNode")?,
        mem_per_gpu: find("DefMemPerGPU").map(|field| field.memory()).transpose()?,
        cpus_per_gpu: find("DefCpuPerGPU").map(|field| field.count()).transpose()?,
    })
}

/// The unit in which the cluster or a partition hands out CPUs, if it names one.
pub fn allocation_unit(record: &Record) -> Option<AllocationUnit> {
    let units = [("SOCKET", AllocationUnit::Sockets), ("CORE", AllocationUnit::Cores), ("CPU", AllocationUnit::Cpus)];
    let names = |unit| [format!("CR_{unit}"), format!("CR_{unit}_MEMORY")];
    let found =
        units.into_iter().find(|(unit, _)| names(unit.to_owned()).iter().any(|name| record.lists(SELECTION, name)));
    found.map(|(_, unit)| unit)
}

/// Reads `matlab:10,ansys`.
fn licenses(field: Field) -> Result<Named<u64>, Diagnostic> {
    let license = |item| match str::split_once(item, [':', '*']) {
        Some((name, count)) => Ok((name, field.part(count).count()?)),
        None => Ok((item, 1)),
    };
    field.items().map(license).collect()
}
