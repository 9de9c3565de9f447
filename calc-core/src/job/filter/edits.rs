//! Fills in, replaces and removes a job's options.

use super::amounts;
use super::draft::Draft;
use crate::job::{Array, Deed, Gpus, MemoryRequest, NodeRange, Request, TimeRequest};
use crate::model::Named;
use crate::model::rules::{Edit, Label, Measure, Quantity, Target, Verb};
use crate::units::{Duration, Memory};

/// Options of which a job can give only one.
const RIVALS: [&[&str]; 3] = [
    &["mem", "mem-per-cpu", "mem-per-gpu"],
    &["cpus-per-task", "cpus-per-gpu"],
    &["gpus", "gpus-per-node", "gpus-per-task"],
];

const PLACEHOLDERS: [(&str, Label); 4] = [
    ("{partition}", Label::Partition),
    ("{qos}", Label::Qos),
    ("{account}", Label::Account),
    ("{gpu_type}", Label::GpuType),
];

impl Draft<'_> {
    /// `None` if the job stays as it is.
    pub fn edit(&mut self, edit: &Edit) -> Option<Deed> {
        let (before, old_value) = (self.request.clone(), self.value_of(&edit.option).map(String::from));
        let own = [edit.option.as_str()];
        let rivals = RIVALS.into_iter().find(|rivals| rivals.contains(&own[0])).unwrap_or(&own);
        if edit.verb == Verb::Default && self.has(edit, rivals) {
            return None;
        }
        let value = match (edit.verb, edit.target) {
            (Verb::Remove, Target::Amount) => put_amount(&mut self.request, edit, None),
            (Verb::Remove, _) => put_text(&mut self.request, edit, None),
            (_, Target::Amount) => {
                let (quantity, amount) = (edit.measure.quantity, amounts::value(&edit.amount, &self.request)?);
                let amount = if quantity.is_memory() || quantity.is_time() { amount.floor() } else { amount.ceil() };
                put_amount(&mut self.request, edit, Some(amount))
            }
            _ => {
                let text = self.filled(&edit.text)?;
                put_text(&mut self.request, edit, Some(text))
            }
        };
        if edit.target != Target::GpuType {
            let replaced = if value.is_some() { rivals } else { &own };
            self.options.retain(|(name, _)| !replaced.contains(&name.as_str()));
            self.options.extend(value.clone().map(|value| (edit.option.clone(), value)));
        }
        let is_changed =
            self.request != before || (matches!(edit.target, Target::Other | Target::Unmodelled) && value != old_value);
        is_changed.then(|| Deed { target: edit.target, option: edit.option.clone(), value })
    }

    fn has(&self, edit: &Edit, rivals: &[&str]) -> bool {
        let Measure { quantity, name, .. } = &edit.measure;
        match (edit.target, quantity) {
            (Target::GpuType, _) => false,
            (Target::Amount, Quantity::Gpus | Quantity::GpusPerNode | Quantity::GpusPerTask) => {
                self.request.wants_gpus()
            }
            (Target::Amount, Quantity::Gres | Quantity::Licence | Quantity::ThreadsPerCore) => {
                amounts::given(*quantity, name, &self.request).is_some()
            }
            _ => rivals.iter().any(|option| self.value_of(option).is_some()),
        }
    }

    /// `None` if the job has no name for a placeholder.
    fn filled(&self, text: &str) -> Option<String> {
        let mut text = String::from(text);
        for (placeholder, label) in PLACEHOLDERS {
            if let Some((before, after)) = text.split_once(placeholder) {
                text = [before, self.names(label).first()?, after].concat();
            }
        }
        Some(text)
    }
}

/// Gives the option's new value.
fn put_text(request: &mut Request, edit: &Edit, mut text: Option<String>) -> Option<String> {
    match edit.target {
        Target::Partition => {
            if edit.verb != Verb::Add {
                request.partitions.clear();
            }
            for name in text?.split(',') {
                if !request.partitions.iter().any(|listed| listed == name) {
                    request.partitions.push(name.into());
                }
            }
            return Some(request.partitions.join(","));
        }
        Target::Constraint => {
            if let (Verb::Add, Some(old), Some(new)) = (edit.verb, &request.constraint, &text) {
                text = Some([old, "&", new].concat());
            }
            request.constraint.clone_from(&text);
        }
        Target::Qos => request.qos.clone_from(&text),
        Target::Account => request.account.clone_from(&text),
        Target::Exclusive => request.exclusive = text.is_some(),
        Target::GpuType => {
            let all =
                request.gpus_per_node.iter_mut().chain(&mut request.gpus_per_job).chain(&mut request.gpus_per_task);
            all.filter(|gpus| edit.verb != Verb::Default || gpus.kind.is_none())
                .for_each(|gpus| gpus.kind.clone_from(&text));
        }
        Target::AllGres => (request.gres, request.gpus_per_node) = Default::default(),
        Target::AllLicences => request.licenses = Named::default(),
        Target::Unmodelled => {
            let name = ["--", &edit.option].concat();
            request.unmodelled.retain(|typed| typed.split('=').next() != Some(&name));
            let joined = |value: &String| [name.as_str(), if value.is_empty() { "" } else { "=" }, value].concat();
            request.unmodelled.extend(text.as_ref().map(joined));
        }
        Target::Amount | Target::Other => {}
    }
    text
}

/// Gives the option's new value.
fn put_amount(request: &mut Request, edit: &Edit, amount: Option<u64>) -> Option<String> {
    let Measure { quantity, name, .. } = &edit.measure;
    if amount.is_none() {
        amounts::given(*quantity, name, request)?;
    }
    let count = amount.map(|amount| u32::try_from(amount).unwrap_or(u32::MAX));
    let positive = count.map(|count| count.max(1));
    let memory = amount.map(Memory::from_mib);
    let time = amount.filter(|minutes| (1..=Duration::MAX.minutes()).contains(minutes)).map(Duration::from_minutes);
    match quantity {
        Quantity::Time => request.time = amount.map(|_| time.map_or(TimeRequest::Unlimited, TimeRequest::Limited)),
        Quantity::TimeMin => request.time_min = time,
        Quantity::Nodes => request.nodes = positive.map(NodeRange::exactly),
        Quantity::Tasks => request.ntasks = positive,
        Quantity::TasksPerNode => request.ntasks_per_node = positive,
        Quantity::TasksPerCore => request.ntasks_per_core = positive,
        Quantity::TasksPerGpu => request.ntasks_per_gpu = positive,
        Quantity::CpusPerNode => request.min_cpus_per_node = positive,
        Quantity::CpusPerTask => (request.cpus_per_task, request.cpus_per_gpu) = (positive, None),
        Quantity::CpusPerGpu => (request.cpus_per_task, request.cpus_per_gpu) = (None, positive),
        Quantity::ThreadsPerCore => request.threads_per_core = positive,
        Quantity::MemPerNode => request.memory = memory.map(MemoryRequest::PerNode),
        Quantity::MemPerCpu => request.memory = memory.map(MemoryRequest::PerCpu),
        Quantity::MemPerGpu => request.memory = memory.map(MemoryRequest::PerGpu),
        Quantity::Disk => request.tmp_disk = memory,
        Quantity::ArrayTasks => (request.array, request.array_indices) = (amount.map(Array::of), None),
        Quantity::Gpus | Quantity::GpusPerNode | Quantity::GpusPerTask => {
            put_gpus(request, *quantity, count, &edit.text)
        }
        Quantity::Gres | Quantity::Licence => {
            let counts = if *quantity == Quantity::Gres { &mut request.gres } else { &mut request.licenses };
            counts.insert(name, amount?);
            return Some(format!("{name}:{}", amount?));
        }
        Quantity::MaxNodes | Quantity::Cpus | Quantity::Mem => {}
    }
    Some(match quantity {
        _ if quantity.is_memory() => memory?.spelled(),
        _ if quantity.is_time() => time.map_or(amount.map(|_| "UNLIMITED".into()), |time| Some(time.spelled()))?,
        _ => amount?.to_string(),
    })
}

/// A new count replaces the other ways to count GPUs, and keeps their type unless `kind` names one.
fn put_gpus(request: &mut Request, quantity: Quantity, count: Option<u32>, kind: &str) {
    let kind = if kind.is_empty() { request.gpus().find_map(|gpus| gpus.kind.clone()) } else { Some(kind.into()) };
    for (own, gpus) in [
        (Quantity::Gpus, &mut request.gpus_per_job),
        (Quantity::GpusPerNode, &mut request.gpus_per_node),
        (Quantity::GpusPerTask, &mut request.gpus_per_task),
    ] {
        if own == quantity || count.is_some() {
            gpus.clear();
            gpus.extend(count.filter(|_| own == quantity).map(|count| Gpus { kind: kind.clone(), count }));
        }
    }
}
