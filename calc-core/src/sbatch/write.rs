//! Commands and scripts for a request. Nothing here needs the reader, so a bundle can leave that out.

use std::borrow::Cow;

use crate::job::{Array, Gpus, MemoryRequest, NodeRange, Request, TimeRequest};
use crate::units::{Duration, Memory};

/// The request as arguments for sbatch, unquoted: `--mem=4G`.
pub fn options(request: &Request) -> Vec<String> {
    let count = |count: Option<u32>| count.map(|count| count.to_string());
    let (memory_option, memory) = match request.memory {
        Some(MemoryRequest::PerNode(amount)) => ("mem", Some(amount)),
        Some(MemoryRequest::PerCpu(amount)) => ("mem-per-cpu", Some(amount)),
        Some(MemoryRequest::PerGpu(amount)) => ("mem-per-gpu", Some(amount)),
        None => ("mem", None),
    };
    let counted = |(name, count): (&str, &u64)| format!("{name}:{count}");
    let node_gpus = request.gpus_per_node.iter().map(|each| format!("gpu:{}", gpus(each)));
    let lists_nodes = request.unmodelled.iter().any(|option| option.starts_with("--nodes="));
    let valued = [
        ("job-name", request.job_name.clone()),
        ("cluster", request.cluster.clone()),
        ("account", request.account.clone()),
        ("partition", list(request.partitions.clone())),
        ("qos", request.qos.clone()),
        ("nodes", request.nodes.filter(|_| !lists_nodes).map(nodes)),
        ("ntasks", count(request.ntasks)),
        ("ntasks-per-node", count(request.ntasks_per_node)),
        ("ntasks-per-core", count(request.ntasks_per_core)),
        ("ntasks-per-gpu", count(request.ntasks_per_gpu)),
        ("cpus-per-task", count(request.cpus_per_task)),
        ("cpus-per-gpu", count(request.cpus_per_gpu)),
        ("mincpus", count(request.min_cpus_per_node)),
        ("threads-per-core", count(request.threads_per_core)),
        (memory_option, memory.map(Memory::spelled)),
        ("gres", list(node_gpus.chain(request.gres.iter().map(counted)).collect())),
        ("gpus", list(request.gpus_per_job.iter().map(gpus).collect())),
        ("gpus-per-task", list(request.gpus_per_task.iter().map(gpus).collect())),
        ("tmp", request.tmp_disk.map(Memory::spelled)),
        ("licenses", list(request.licenses.iter().map(counted).collect())),
        ("constraint", request.constraint.clone()),
        ("time", request.time.map(time)),
        ("time-min", request.time_min.map(Duration::spelled)),
        ("array", request.array.map(|array| request.array_indices.clone().unwrap_or_else(|| indices(array)))),
    ];
    let valued = valued.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
    let unmodelled = request.unmodelled.iter().filter(|option| option.starts_with("--")).cloned();
    let words = valued.chain(unmodelled).chain(request.exclusive.then(|| "--exclusive".into()));
    // A line break in a job's name would end its directive and begin a command.
    words.map(|word| word.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()).collect()
}

/// A command that opens a shell in such a job. srun has no arrays.
pub fn srun(request: &Request) -> String {
    command("srun --pty", &Request { array: None, ..request.clone() }, "bash")
}

pub(super) fn salloc(request: &Request) -> String {
    with_options("salloc", &Request { array: None, ..request.clone() })
}

/// A command that submits `file` as such a job.
pub fn sbatch(request: &Request, file: &str) -> String {
    command("sbatch", request, file)
}

/// A job script that runs `body`.
pub fn script(request: &Request, body: &str) -> String {
    let mut script = String::from("#!/bin/bash\n");
    for option in options(request) {
        script.extend(["#SBATCH ", &quote_value(&option, quoted_in_directive), "\n"]);
    }
    if !body.is_empty() {
        script.extend(["\n", body.trim_end_matches('\n'), "\n"]);
    }
    script
}

/// One word for a POSIX shell.
pub fn quoted(word: &str) -> Cow<'_, str> {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"%+,-./:=@_".contains(&byte);
    if !word.is_empty() && word.bytes().all(plain) {
        return word.into();
    }
    format!("'{}'", escaped(word, &['\''], "'\\", "'")).into()
}

/// One word for a directive, where sbatch expands nothing and a backslash works inside quotes too.
pub(super) fn quoted_in_directive(word: &str) -> Cow<'_, str> {
    if !word.contains([' ', '\t', '#', '"', '\'', '\\']) {
        return word.into();
    }
    format!("\"{}\"", escaped(word, &['"', '\\'], "\\", "")).into()
}

fn escaped(word: &str, special: &[char], before: &str, after: &str) -> String {
    let mut text = String::new();
    for character in word.chars() {
        let (before, after) = if special.contains(&character) { (before, after) } else { ("", "") };
        text.push_str(before);
        text.push(character);
        text.push_str(after);
    }
    text
}

fn quote_value(option: &str, quote: fn(&str) -> Cow<'_, str>) -> String {
    match option.split_once('=') {
        Some((name, value)) => format!("{}={}", quote(name), quote(value)),
        None => quote(option).into(),
    }
}

fn command(program: &str, request: &Request, operand: &str) -> String {
    with_options(program, request) + " " + &quoted(operand)
}

fn with_options(program: &str, request: &Request) -> String {
    let mut line = String::from(program);
    for option in options(request) {
        line.extend([" ", &quote_value(&option, quoted)]);
    }
    line
}

fn list(items: Vec<String>) -> Option<String> {
    (!items.is_empty()).then(|| items.join(","))
}

fn nodes(NodeRange { min, max }: NodeRange) -> String {
    if min == max { min.to_string() } else { format!("{min}-{max}") }
}

fn gpus(Gpus { kind, count }: &Gpus) -> String {
    kind.as_ref().map_or_else(|| count.to_string(), |kind| format!("{kind}:{count}"))
}

fn time(time: TimeRequest) -> String {
    match time {
        TimeRequest::Limited(limit) => limit.spelled(),
        TimeRequest::Unlimited => "UNLIMITED".into(),
    }
}

fn indices(Array { tasks, max_index, at_once }: Array) -> String {
    let range = format!("{}-{max_index}", max_index.saturating_sub(tasks.saturating_sub(1)));
    at_once.map_or_else(|| range.clone(), |at_once| format!("{range}%{at_once}"))
}
