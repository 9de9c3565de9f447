//! Rules in plain words, for answers and for the guide's table. "It" is the job.

use clusterbook_core::model::rules::{
    Clause, Edit, Formula, Label, Measure, Quantity, Question, Relation, Rule, Target, Test, Verb,
};
use clusterbook_core::text::listed;
use clusterbook_core::units::{Duration, Exact, Memory};
use clusterbook_core::{Cluster, System};

use super::effects::unit_of;
use super::formula::Unit;
use super::vocabulary::is_synonym;

/// One of the centre's submit rules, in words.
#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Described {
    pub number: usize,
    /// The jobs that it applies to.
    pub when: String,
    /// What happens to them.
    pub then: String,
}

pub fn described(cluster: &System) -> Vec<Described> {
    let rules = &cluster.extras.rules;
    let describe = |(index, rule): (usize, &Rule)| {
        let either =
            |clauses: &[Clause]| clauses.iter().map(|each| all_of(cluster, each)).collect::<Vec<_>>().join("; or ");
        let mut when = match (either(&rule.when), rule.otherwise) {
            (conditions, false) if conditions.is_empty() => "Always".into(),
            (conditions, false) => format!("If {conditions}"),
            (conditions, true) if conditions.is_empty() => format!("If {}", unmet_before(&rules[..index])),
            (conditions, true) => format!("If {}, and {conditions}", unmet_before(&rules[..index])),
        };
        when.extend((!rule.unless.is_empty()).then(|| format!(", unless {}", either(&rule.unless))));
        let mut then: Vec<String> = rule.edits.iter().map(|each| edit(each) + ".").collect();
        then.extend(rule.refuse.iter().map(|message| format!("It is refused: “{message}”")));
        then.extend(rule.warn.iter().map(|message| format!("It gets a warning: “{message}”")));
        then.extend(rule.stop.then(|| "No later rule applies.".into()));
        Described { number: index + 1, when, then: then.join(" ") }
    };
    rules.iter().enumerate().map(describe).collect()
}

/// Why `rule` applies to a job that meets `clause`. `earlier` are the rules before it.
pub fn because(cluster: &Cluster, rule: &Rule, clause: &Clause, earlier: &[Rule]) -> String {
    let exemption = |exempt: &Clause| match &exempt.tests[..] {
        [only] => test(cluster, &Test::new(only.question.clone(), !only.is_negated)),
        _ => format!("it is not the case that {}", all_of(cluster, exempt)),
    };
    let mut parts: Vec<String> = clause.tests.iter().map(|each| test(cluster, each)).collect();
    parts.extend(rule.unless.iter().map(exemption));
    let fills = |edit: &&Edit| edit.verb == Verb::Default && edit.target != Target::GpuType;
    match rule.edits.first().filter(fills) {
        _ if !parts.is_empty() => listed(&parts, "and"),
        _ if rule.otherwise => unmet_before(earlier),
        Some(edit) if rule.edits.len() == 1 => format!("it gives no --{}", edit.option),
        _ => String::new(),
    }
}

/// "rules 3 to 5 do not apply", for the rule that follows `earlier` with `otherwise`.
fn unmet_before(earlier: &[Rule]) -> String {
    let (first, last) = (earlier.iter().rposition(|rule| !rule.otherwise).unwrap_or(0) + 1, earlier.len());
    match last.saturating_sub(first) {
        0 => format!("rule {last} does not apply"),
        1 => format!("rules {first} and {last} do not apply"),
        _ => format!("rules {first} to {last} do not apply"),
    }
}

fn all_of(cluster: &Cluster, clause: &Clause) -> String {
    listed(&clause.tests.iter().map(|each| test(cluster, each)).collect::<Vec<_>>(), "and")
}

fn test(cluster: &Cluster, test: &Test) -> String {
    let pick = |yes, no| if test.is_negated { no } else { yes };
    let (is, asks) = (pick("is", "is not"), pick("it asks for", "it does not ask for"));
    let is_like = |patterns: &[String]| match patterns.iter().any(|pattern| pattern.contains('*')) {
        true => format!("{} {}", pick("matches", "does not match"), listed(patterns, "or")),
        false => format!("{is} {}", listed(patterns, "or")),
    };
    match &test.question {
        Question::Gives(options) => {
            let options: Vec<_> =
                options.iter().filter(|name| !is_synonym(name)).map(|name| format!("--{name}")).collect();
            format!("it gives {}{}", pick("", "no "), listed(&options, "or"))
        }
        Question::Text(option, patterns) => format!("its --{option} {}", is_like(patterns)),
        Question::Name(Label::Partition, names) => format!("its partition {}", is_like(names)),
        Question::Name(Label::Qos, names) => format!("its QoS {}", is_like(names)),
        Question::Name(Label::Account, names) => format!("its account {}", is_like(names)),
        Question::Name(Label::Role, roles) => format!("its user {is} among {}", cluster.holders_of(roles)),
        Question::Name(Label::Feature, names) if names == &["*"] => format!("{asks} a feature"),
        Question::Name(Label::Feature, names) => format!("{asks} the feature {}", listed(names, "or")),
        Question::Name(Label::GpuType, names) if names == &["*"] => format!("{asks} a type of GPU"),
        Question::Name(Label::GpuType, names) => format!("{asks} GPUs of type {}", listed(names, "or")),
        Question::Name(_, commands) => format!("it {is} submitted with {}", listed(commands, "or")),
        Question::Amount(left, relation, right) => comparison(left, *relation, right, test.is_negated),
        _ => String::new(),
    }
}

fn comparison(left: &Formula, relation: Relation, right: &[Formula], is_negated: bool) -> String {
    let bound = listed(&right.iter().map(|each| formula(each, Unit::of(left))).collect::<Vec<_>>(), "or");
    let how = match relation {
        Relation::Below => "less than ",
        Relation::AtMost => "at most ",
        Relation::AtLeast => "at least ",
        Relation::Above => "more than ",
        Relation::MultipleOf => "a multiple of ",
        _ => "",
    };
    let constants: Option<Vec<Exact>> = right.iter().map(Formula::as_constant).collect();
    let is_derived = |measure: &&Measure| !measure.is_option || !measure.name.is_empty();
    let Some((measure, constants)) = left.as_measure().filter(is_derived).zip(constants) else {
        let is = if is_negated { "is not" } else { "is" };
        return match left.as_measure() {
            Some(measure) if measure.is_option => format!("its {} {is} {how}{bound}", name(measure)),
            _ => format!("{} {is} {how}{bound}", formula(left, Unit::of(left))),
        };
    };
    let (noun, per) = noun(measure);
    let is_count = Unit::of(left) == Unit::default();
    let asks = if is_negated { "it does not ask for" } else { "it asks for" };
    match (relation, &constants[..]) {
        (Relation::Above | Relation::Equal, [only]) if is_count && *only == Exact::ZERO => {
            let has_some = (relation == Relation::Above) != is_negated;
            format!("it asks for {}{noun}s", if has_some { "" } else { "no " })
        }
        (Relation::Equal, [most]) if measure.quantity == Quantity::Time && most.floor() == u64::MAX => {
            format!("{asks} unlimited time")
        }
        (_, [only]) if is_count && *only == Exact::ONE => format!("{asks} {how}1 {noun}{per}"),
        (Relation::Below, _) if is_count => format!("{asks} fewer than {bound} {noun}s{per}"),
        _ if is_count => format!("{asks} {how}{bound} {noun}s{per}"),
        _ if measure.quantity.is_time() => format!("{asks} {how}{bound}"),
        _ => format!("{asks} {how}{bound} of {noun}{per}"),
    }
}

/// What is counted, in the singular, and for each of what.
fn noun(measure: &Measure) -> (String, &'static str) {
    use Quantity::*;
    let noun = match measure.quantity {
        Time | TimeMin => "time",
        Nodes | MaxNodes => "node",
        Tasks | TasksPerNode | TasksPerCore | TasksPerGpu => "task",
        Mem | MemPerNode | MemPerCpu | MemPerGpu => "memory",
        Gpus | GpusPerNode | GpusPerTask => "GPU",
        Disk => "local disk",
        ArrayTasks => "array task",
        Gres => return (format!("{} unit", measure.name), " per node"),
        Licence => return (format!("{} licence", measure.name), ""),
        _ => "CPU",
    };
    let per = match measure.quantity {
        TasksPerNode | CpusPerNode | MemPerNode | GpusPerNode => " per node",
        CpusPerTask | GpusPerTask => " per task",
        TasksPerGpu | CpusPerGpu | MemPerGpu => " per GPU",
        MemPerCpu => " per CPU",
        MaxNodes => " at the top of its range",
        Mem => " in all",
        _ => "",
    };
    (noun.into(), per)
}

fn name(measure: &Measure) -> String {
    let (noun, per) = noun(measure);
    match measure.quantity.option() {
        Some(option) if measure.is_option => format!("--{option}"),
        _ if unit_of(measure.quantity) == Unit::default() => format!("the number of {noun}s{per}"),
        _ => format!("the {noun}{per}"),
    }
}

/// "90,000 MiB × the number of GPUs". The whole is in `unit`.
fn formula(formula: &Formula, unit: Unit) -> String {
    let number = |amount: Exact, Unit { memory, time }| match amount.floor() {
        u64::MAX if time != 0 => "unlimited".into(),
        mib if memory != 0 && amount.is_whole() => Memory::from_mib(mib).to_string(),
        minutes if time != 0 && amount.is_whole() => Duration::from_minutes(minutes).to_string(),
        _ => format!(
            "{amount}{}",
            [(memory, " MiB"), (time, " minutes")].iter().find(|each| each.0 != 0).map_or("", |each| each.1)
        ),
    };
    let unit = unit.of_factor(formula);
    let inverse = Exact::ONE / formula.factor;
    let is_divisor = !formula.times.is_empty()
        && (unit.memory + unit.time < 0 || (unit == Unit::default() && inverse > Exact::ONE && inverse.is_whole()));
    let is_plain = formula.factor == Exact::ONE && unit == Unit::default() && !formula.times.is_empty();
    let lead = (!is_divisor && !is_plain).then(|| number(formula.factor, unit));
    let times: Vec<String> = lead.into_iter().chain(formula.times.iter().map(name)).collect();
    let over = formula.over.iter().map(name).chain(is_divisor.then(|| number(inverse, unit)));
    [times.join(" × ")].into_iter().chain(over).collect::<Vec<_>>().join(" ÷ ")
}

/// What an edit does, as a sentence without its full stop.
fn edit(edit: &Edit) -> String {
    let option = &edit.option;
    let text = edit.text.replace("{gpu_type}", "(its type of GPU)").replace("{qos}", "(its QoS)");
    let text = text.replace("{partition}", "(its partition)").replace("{account}", "(its account)");
    let amount = || formula(&edit.amount, unit_of(edit.measure.quantity));
    let outcome = match (edit.verb, edit.target) {
        (Verb::Remove, Target::GpuType) => return "Its type of GPU is dropped".into(),
        (Verb::Remove, _) => return format!("Its --{option} is dropped"),
        (Verb::Add, _) => return format!("{text} is added to its --{option}"),
        (Verb::Default, Target::GpuType) => return format!("If it names no type of GPU, it gets {text}"),
        (_, Target::GpuType) => format!("gets GPUs of type {text}"),
        (_, Target::Partition) => format!("goes to {}", listed(&text.split(',').collect::<Vec<_>>(), "or")),
        (_, Target::Qos) => format!("gets QoS {text}"),
        (_, Target::Amount) if !edit.measure.name.is_empty() => {
            format!("gets --{option}={}:{}", edit.measure.name, amount())
        }
        (_, Target::Amount) if !text.is_empty() => format!("gets --{option}={text}:{}", amount()),
        (_, Target::Amount) => format!("gets --{option} of {}", amount()),
        _ => format!("gets --{option}{}{text}", if text.is_empty() { "" } else { "=" }),
    };
    let lacks = match edit.measure.quantity {
        _ if edit.verb != Verb::Default => return format!("It {outcome}"),
        Quantity::MemPerNode | Quantity::MemPerCpu | Quantity::MemPerGpu => "asks for no memory".into(),
        Quantity::CpusPerTask | Quantity::CpusPerGpu => "asks for no CPUs".into(),
        Quantity::Gpus | Quantity::GpusPerNode | Quantity::GpusPerTask => "asks for no GPUs".into(),
        Quantity::Gres | Quantity::Licence => format!("asks for no {}", edit.measure.name),
        _ => format!("gives no --{option}"),
    };
    format!("If it {lacks}, it {outcome}")
}
