//! `scontrol show config`.

use clusterbook_core::System;
use clusterbook_core::model::{AllocationUnit, Defaults, EnforcePartitionLimits, Enforced, Named};
use clusterbook_core::units::Memory;

use super::records::{Field, Record};
use crate::diagnostic::Diagnostic;

const SELECTION: &str = "SelectTypeParameters";

pub fn update(cluster: &mut System, config: &Record, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
    let text = |key| config.get(key).map(|field| field.text.to_owned());
    let extras = &mut cluster.extras.scheduler;
    let parameters = config.get("SchedulerParameters");
    let listed = parameters.and_then(|all| {
        all.items().find_map(|item| item.strip_prefix("max_array_tasks=")).map(|count| all.part(count))
    });
    let bounds = [listed.map(Field::count).transpose()?, config.count("MaxJobCount")?];
    let size = config.count("MaxArraySize")?.unwrap_or(u64::MAX);
    extras.max_array_tasks = bounds.into_iter().flatten().min().filter(|tasks| *tasks < size);
    extras.only_gpus_per_node = ["linear", "cons_res"].iter().any(|kind| config.text("SelectType").ends_with(kind));
    extras.shards_span_gpus = config.lists(SELECTION, "MULTIPLE_SHARING_GRES_PJ");
    extras.takes_any_preference = config.lists("SchedulerParameters", "ignore_prefer_validation");
    let lists_all_licenses = extras.lists_all_licenses;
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
    if config.raw("Licenses").is_some() && !lists_all_licenses {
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
        warnings.push(
            field.place(unseen.hint("write them as `[[rules]]` in the cluster file, then try `clusterbook verify`")),
        );
    }
    scheduler.submit_filters = filters;
    Ok(())
}

/// `scontrol show licenses`, which has those of the database too.
pub fn set_licenses(cluster: &mut System, records: &[Record]) -> Result<(), Diagnostic> {
    let license = |record: &Record| Ok((record.head().text.to_owned(), record.count("Total")?.unwrap_or(0)));
    cluster.scheduler.licenses = records.iter().map(license).collect::<Result<_, Diagnostic>>()?;
    cluster.extras.scheduler.lists_all_licenses = true;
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
