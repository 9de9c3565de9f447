//! The names that rules use for the parts of a job.

use clusterbook_core::model::rules::{Label, Measure, Quantity};
use clusterbook_core::sbatch::Program;
use clusterbook_core::text::nearest;
use toml::de::DeValue;

pub const LABELS: [(&str, Label); 7] = [
    ("partition", Label::Partition),
    ("qos", Label::Qos),
    ("account", Label::Account),
    ("role", Label::Role),
    ("feature", Label::Feature),
    ("gpu_type", Label::GpuType),
    ("command", Label::Command),
];

/// What all of a job's options come to.
pub const AMOUNTS: [(&str, Quantity); 19] = [
    ("time", Quantity::Time),
    ("nodes", Quantity::Nodes),
    ("max_nodes", Quantity::MaxNodes),
    ("tasks", Quantity::Tasks),
    ("tasks_per_node", Quantity::TasksPerNode),
    ("tasks_per_gpu", Quantity::TasksPerGpu),
    ("cpus", Quantity::Cpus),
    ("cpus_per_node", Quantity::CpusPerNode),
    ("cpus_per_task", Quantity::CpusPerTask),
    ("cpus_per_gpu", Quantity::CpusPerGpu),
    ("mem", Quantity::Mem),
    ("mem_per_node", Quantity::MemPerNode),
    ("mem_per_cpu", Quantity::MemPerCpu),
    ("mem_per_gpu", Quantity::MemPerGpu),
    ("gpus", Quantity::Gpus),
    ("gpus_per_node", Quantity::GpusPerNode),
    ("gpus_per_task", Quantity::GpusPerTask),
    ("tmp_disk", Quantity::Disk),
    ("array_tasks", Quantity::ArrayTasks),
];

/// Options that Slurm knows by two names.
const SYNONYMS: [[&str; 2]; 2] = [["cluster", "clusters"], ["ntasks-per-node", "tasks-per-node"]];

/// Something wrong in a rule, at a path of keys within it.
#[derive(Debug)]
pub struct Mistake {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
    pub path: Vec<String>,
}

impl Mistake {
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code: "bad-value", message: message.into(), hint: hint.into(), path: Vec::new() }
    }

    pub fn unexpected(value: &DeValue, expected: &str) -> Self {
        let found =
            if value.as_str().is_some_and(|text| text.trim().is_empty()) { "empty text" } else { value.type_str() };
        Self::new(format!("unexpected {found}"), format!("write {expected}"))
    }

    /// `others` are the keys that could stand there besides amounts and options.
    pub fn unknown(name: &str, others: &[&str]) -> Self {
        let options: Vec<String> = option_names().map(|option| format!("--{option}")).collect();
        let words = AMOUNTS.iter().map(|(word, _)| *word).chain(others.iter().copied());
        let known: Vec<&str> = words.chain(options.iter().map(String::as_str)).collect();
        let hint = match nearest(name, &known) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "name an amount such as `cpus_per_gpu`, or an option of sbatch in full, such as `--mem`".into(),
        };
        Self { code: "unknown-key", ..Self::new(format!("rules know nothing named `{name}`"), hint) }
    }

    #[must_use]
    pub fn within(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }
}

pub fn option_names() -> impl Iterator<Item = &'static str> {
    Program::ALL.into_iter().flat_map(Program::option_names)
}

/// The long name of the option that `--name` is.
pub fn option(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix("--")?;
    let name = SYNONYMS.iter().find(|names| names[1] == name).map_or(name, |names| names[0]);
    option_names().find(|known| *known == name)
}

/// As [`option`], where nothing but an option can stand, so that the dashes may be left out.
pub fn bare_option(name: &str) -> Result<&'static str, Mistake> {
    let dashed = format!("--{}", name.trim_start_matches("--").replace('_', "-"));
    option(&dashed).ok_or_else(|| {
        let hint = match nearest(&dashed[2..], &option_names().collect::<Vec<_>>()) {
            Some(meant) => format!("did you mean `--{meant}`?"),
            None => "write the option's long name, such as `--cpus-per-task`".into(),
        };
        Mistake {
            code: "unknown-key",
            ..Mistake::new(format!("`{name}` is not an option of sbatch, srun or salloc"), hint)
        }
    })
}

/// Every name under which a job can give this option.
pub fn spellings(option: &str) -> Vec<String> {
    let names = SYNONYMS.iter().find(|names| names[0] == option);
    names.map_or_else(|| vec![option.into()], |names| names.map(String::from).into())
}

pub fn is_synonym(option: &str) -> bool {
    SYNONYMS.iter().any(|names| names[1] == option)
}

pub fn measure(name: &str) -> Option<Measure> {
    match name.split_once(':') {
        Some(("gres", name)) if !matches!(name, "" | "gpu") && !name.contains(':') => {
            Some(Measure::new(Quantity::Gres, true, name))
        }
        Some(("license", name)) if !name.is_empty() => Some(Measure::new(Quantity::Licence, true, name)),
        _ => match AMOUNTS.iter().find(|(word, _)| *word == name) {
            Some((_, quantity)) => Some(Measure::new(*quantity, false, "")),
            None => Some(Measure::new(Quantity::of_option(option(name)?)?, true, "")),
        },
    }
}

/// A text or a number as text, since TOML lets `16` stand for `"16"`.
pub fn scalar(value: &DeValue) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        DeValue::Integer(number) => Some(number.to_string()),
        DeValue::Float(number) => Some(number.to_string()),
        _ => None,
    }
}

/// One value, or a list of at least one.
pub fn scalars(value: &DeValue, expected: &str) -> Result<Vec<String>, Mistake> {
    match value.as_array() {
        Some(items) if items.is_empty() => Err(Mistake::new("the list is empty", format!("write {expected}"))),
        Some(items) => items
            .iter()
            .map(|item| scalar(item.get_ref()).ok_or_else(|| Mistake::unexpected(item.get_ref(), expected)))
            .collect(),
        None => Ok(vec![scalar(value).ok_or_else(|| Mistake::unexpected(value, expected))?]),
    }
}
