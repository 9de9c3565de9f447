//! Reads a rule's `set`, `default`, `add` and `remove`.

use clusterbook_core::job::Request;
use clusterbook_core::model::rules::{Edit, Formula, Measure, Quantity, Target, Verb};
use clusterbook_core::sbatch;
use clusterbook_core::units::Exact;
use toml::de::DeValue;

use super::formula::{self, Unit};
use super::vocabulary::{self, Mistake, scalar, scalars};

const GPU_TYPE: &str = "gpu_type";
const PLACEHOLDERS: [&str; 4] = ["{partition}", "{qos}", "{account}", "{gpu_type}"];

pub fn read(verb: Verb, table: &DeValue, mistakes: &mut Vec<Mistake>) -> Vec<Edit> {
    let Some(entries) = table.as_table() else {
        mistakes.push(Mistake::unexpected(table, "a table of options, such as { --partition = \"long\" }"));
        return Vec::new();
    };
    let mut all = Vec::new();
    for (key, value) in entries {
        match edits(verb, key.get_ref(), value.get_ref()) {
            Ok(edits) => all.extend(edits),
            Err(mistake) => mistakes.push(mistake.within(key.get_ref())),
        }
    }
    all
}

pub fn removals(value: &DeValue, mistakes: &mut Vec<Mistake>) -> Vec<Edit> {
    let names = scalars(value, "an option in quotes, such as \"--exclusive\", or a list of them");
    let edits = names.and_then(|names| names.iter().map(|name| blank(Verb::Remove, name)).collect());
    edits.map_err(|mistake| mistakes.push(mistake)).unwrap_or_default()
}

/// An edit of the option `key`, with no value yet.
fn blank(verb: Verb, key: &str) -> Result<Edit, Mistake> {
    let mut edit = Edit::default();
    edit.verb = verb;
    if key == GPU_TYPE {
        (edit.target, edit.option) = (Target::GpuType, key.into());
        return Ok(edit);
    }
    let option = vocabulary::bare_option(key)?;
    edit.option = option.into();
    edit.target = match (option, Quantity::of_option(option)) {
        ("array" | "cluster" | "hint", _) => {
            let hint = if option == "hint" { "change `--threads-per-core`" } else { "refuse the job, or warn of it" };
            return Err(Mistake::new(format!("a rule cannot change --{option}"), hint));
        }
        (_, Some(quantity)) => {
            edit.measure = Measure::new(quantity, true, "");
            Target::Amount
        }
        ("partition", _) => Target::Partition,
        ("qos", _) => Target::Qos,
        ("account", _) => Target::Account,
        ("constraint", _) => Target::Constraint,
        ("exclusive", _) => Target::Exclusive,
        ("gres", _) => Target::AllGres,
        ("licenses", _) => Target::AllLicences,
        // Taking out what a request does not hold does no harm.
        _ if verb == Verb::Remove => Target::Unmodelled,
        _ => Target::Other,
    };
    Ok(edit)
}

fn edits(verb: Verb, key: &str, value: &DeValue) -> Result<Vec<Edit>, Mistake> {
    let mut edit = blank(verb, key)?;
    if verb == Verb::Add
        && !matches!(edit.target, Target::Partition | Target::Constraint | Target::AllGres | Target::AllLicences)
    {
        let hint = "`add` takes --partition, --constraint, --gres and --licenses: use `set` or `default`";
        return Err(Mistake::new(format!("nothing can be added to `{key}`"), hint));
    }
    let is_flag = matches!(edit.target, Target::Exclusive | Target::Other);
    let text = match value.as_bool() {
        Some(true) if is_flag => String::new(),
        Some(false) => {
            return Err(Mistake::new("an option cannot be false", format!("write remove = \"--{}\"", edit.option)));
        }
        _ if edit.target == Target::Exclusive => return Err(Mistake::unexpected(value, "true, without quotes")),
        _ if edit.target == Target::Partition => scalars(value, "a partition in quotes, or a list of them")?.join(","),
        _ => scalar(value).ok_or_else(|| Mistake::unexpected(value, "the option's value, in quotes"))?,
    };
    match edit.target {
        Target::Amount => edit.amount = formula::read(&text, unit_of(edit.measure.quantity))?,
        Target::AllGres | Target::AllLicences => {
            return Ok(counted_resources(verb, &as_sbatch_reads(&edit.option, &text)?));
        }
        Target::Other if !as_sbatch_reads(&edit.option, &text)?.unmodelled.is_empty() => {
            edit.target = Target::Unmodelled
        }
        _ => {}
    }
    if edit.target != Target::Amount {
        if PLACEHOLDERS.iter().fold(text.clone(), |rest, known| rest.replacen(known, "", 1)).contains(['{', '}']) {
            let hint = format!("it can hold each of {} once", PLACEHOLDERS.join(", "));
            return Err(Mistake::new(format!("cannot fill in `{text}`"), hint));
        }
        edit.text = text;
    }
    Ok(vec![edit])
}

pub fn unit_of(quantity: Quantity) -> Unit {
    Unit { memory: quantity.is_memory().into(), time: quantity.is_time().into() }
}

fn as_sbatch_reads(option: &str, value: &str) -> Result<Request, Mistake> {
    let submitted = sbatch::parse(None, &[format!("--{option}{}{value}", if value.is_empty() { "" } else { "=" })]);
    match submitted.faults.iter().find(|fault| fault.is_error()) {
        Some(fault) => Err(Mistake::new(fault.finding().reason.message, "write the value as sbatch takes it")),
        None => Ok(submitted.request),
    }
}

/// `--gres=gpu:a100:1,nvme:10` is an edit for each count.
fn counted_resources(verb: Verb, request: &Request) -> Vec<Edit> {
    let edit = |target, option: &str| {
        let mut edit = Edit::default();
        (edit.verb, edit.target, edit.option) =
            (if verb == Verb::Add { Verb::Set } else { verb }, target, option.into());
        edit
    };
    let count = |option, quantity, name: &str, count: u64| {
        let mut edit = edit(Target::Amount, option);
        (edit.measure, edit.amount) = (Measure::new(quantity, true, name), Formula::constant(Exact::from(count)));
        edit
    };
    let mut edits = Vec::new();
    for gpus in &request.gpus_per_node {
        let mut counted = count("gpus-per-node", Quantity::GpusPerNode, "", gpus.count.into());
        counted.text = gpus.kind.clone().unwrap_or_default();
        edits.push(counted);
    }
    edits.extend(request.gres.iter().map(|(name, amount)| count("gres", Quantity::Gres, name, *amount)));
    edits.extend(request.licenses.iter().map(|(name, amount)| count("licenses", Quantity::Licence, name, *amount)));
    edits
}
