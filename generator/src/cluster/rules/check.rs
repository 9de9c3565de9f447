//! Rules that name something unknown, or that can never apply.

use clusterbook_core::System;
use clusterbook_core::model::rules::{Clause, Edit, Label, Measure, Quantity, Question, Rule, Target, Verb, matches};
use clusterbook_core::sbatch::Program;
use clusterbook_core::text::name_hint;

use super::{KEY, logic};
use crate::cluster::Findings;
use crate::diagnostic::Diagnostic;

pub fn check(cluster: &System, findings: &mut Findings) {
    let rules = &cluster.extras.rules;
    for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| !rule.when.is_empty()) {
        let place = index.to_string();
        for (key, warning) in unknown_names(cluster, rule, &rules[..index]) {
            findings.add(&[KEY, &place, key], warning);
        }
        if let Some(why) = why_never(rule, &rules[..index]) {
            let never = Diagnostic::warning("unused-rule", format!("rule {} can never apply: {why}", index + 1));
            findings.add(&[KEY, &place, "when"], never.hint("change its conditions, move it up, or remove it"));
        }
    }
    let filters: Vec<&str> = cluster.scheduler.submit_filters.iter().map(String::as_str).collect();
    for name in cluster.extras.scheduler.rules_cover.iter().filter(|name| !filters.contains(&name.as_str())) {
        let unknown = Diagnostic::warning("unknown-name", format!("`submit_filters` has no filter named `{name}`"));
        findings.add(&["scheduler", "rules_cover"], unknown.hint(name_hint(name, &filters)));
    }
}

/// What a kind of name is called, and all such names. `None` if the file does not list them.
fn known(cluster: &System, label: Label) -> Option<(&'static str, Vec<&str>)> {
    let groups = || cluster.nodes.values();
    let listed = |kind, names: Vec<_>| (!names.is_empty()).then_some((kind, names));
    match label {
        Label::Partition => listed("partition", cluster.partitions.names()),
        Label::Qos => listed("QoS", cluster.qos.names()),
        Label::Account => listed("account", cluster.accounts.names()),
        Label::Role => Some(("role", cluster.roles.names())),
        Label::GpuType if cluster.partitions.values().all(|each| cluster.gpus_of(each).is_some()) => {
            Some(("GPU type", cluster.gpu_types()))
        }
        Label::Feature if !cluster.nodes.is_empty() && groups().all(|group| group.features.is_some()) => {
            Some(("feature", groups().flat_map(|group| group.features.iter().flatten()).map(String::as_str).collect()))
        }
        Label::Command => Some(("command", Program::ALL.map(Program::name).into())),
        _ => None,
    }
}

fn label_of(target: Target) -> Option<Label> {
    Some(match target {
        Target::Partition => Label::Partition,
        Target::Qos => Label::Qos,
        Target::Account => Label::Account,
        Target::Constraint => Label::Feature,
        Target::GpuType => Label::GpuType,
        _ => return None,
    })
}

/// The kind of name that a question is about, and the names that it gives.
fn named(question: &Question) -> Option<(Label, &[String])> {
    match question {
        Question::Name(label, names) => Some((*label, names)),
        Question::Text(option, names) => {
            let labels = [("partition", Label::Partition), ("qos", Label::Qos), ("account", Label::Account)];
            labels.iter().find(|(name, _)| name == option).map(|(_, label)| (*label, &names[..]))
        }
        _ => None,
    }
}

fn unknown_names(cluster: &System, rule: &Rule, earlier: &[Rule]) -> Vec<(&'static str, Diagnostic)> {
    let mut found = Vec::new();
    let mut look_up = |key, known: Option<(&str, Vec<&str>)>, pattern: &str| {
        let is_meant = |name: &&str| matches(&pattern.to_ascii_lowercase(), &name.to_ascii_lowercase());
        let is_exact =
            |name: &&str| matches(pattern, name) || cluster.partition(pattern).is_some_and(|(key, _)| key == *name);
        let Some((kind, names)) = known else { return };
        let ignores_case = matches!(kind, "QoS" | "account");
        if !pattern.contains('{')
            && !names.iter().any(|name| if ignores_case { is_meant(name) } else { is_exact(name) })
        {
            let unknown = Diagnostic::warning("unknown-name", format!("there is no {kind} named `{pattern}`"));
            found.push((key, unknown.hint(name_hint(pattern, &names))));
        }
    };
    // A rule may replace a name that Slurm does not have, such as that of a former partition.
    let replaces = |label| {
        rule.edits
            .iter()
            .any(|edit| matches!(edit.verb, Verb::Set | Verb::Remove) && label_of(edit.target) == Some(label))
    };
    let is_made = |name: &str| earlier.iter().flat_map(|rule| &rule.edits).any(|edit| edit.text == name);
    for (key, clauses) in [("when", &rule.when), ("unless", &rule.unless)] {
        for test in clauses.iter().flat_map(|clause| &clause.tests) {
            if let Some((label, names)) = named(&test.question) {
                let is_alias = |name: &str| {
                    replaces(label)
                        && known(cluster, label)
                            .is_some_and(|(_, all)| clusterbook_core::text::slip_for(name, &all).is_none())
                };
                let names = names
                    .iter()
                    .filter(|name| !name.contains(',') && *name != "*" && !is_made(name) && !is_alias(name));
                names.for_each(|name| look_up(key, known(cluster, label), name));
            } else if let Question::Amount(left, ..) = &test.question {
                left.times.iter().for_each(|measure| look_up(key, counted(cluster, measure), &measure.name));
            }
        }
    }
    for edit in rule.edits.iter().filter(|edit| edit.verb != Verb::Remove) {
        let key = match edit.verb {
            Verb::Default => "default",
            Verb::Add => "add",
            _ => "set",
        };
        look_up(key, counted(cluster, &edit.measure), &edit.measure.name);
        let label = if edit.target == Target::Amount { Some(Label::GpuType) } else { label_of(edit.target) };
        let names = edit.text.split([',', '&', '|', '(', ')', '[', ']']).filter(|name| !name.is_empty());
        names.for_each(|name| look_up(key, label.and_then(|label| known(cluster, label)), name));
    }
    found
}

/// As [`known`], for a generic resource or a licence.
fn counted<'a>(cluster: &'a System, measure: &Measure) -> Option<(&'static str, Vec<&'a str>)> {
    match measure.quantity {
        Quantity::Gres if !cluster.nodes.is_empty() => {
            Some(("generic resource", cluster.nodes.values().flat_map(|group| group.gres.names()).collect()))
        }
        Quantity::Licence if !cluster.scheduler.licenses.is_empty() => {
            Some(("licence", cluster.scheduler.licenses.names()))
        }
        _ => None,
    }
}

fn why_never(rule: &Rule, earlier: &[Rule]) -> Option<String> {
    let why = |clause: &Clause| {
        if logic::is_impossible(clause) {
            return Some("no job meets its conditions".into());
        }
        if rule.unless.iter().any(|exempt| logic::includes(exempt, clause)) {
            return Some("`unless` exempts every job that meets `when`".into());
        }
        (0..earlier.len())
            .find_map(|index| shadow(rule, clause, &earlier[index..]).map(|does| format!("rule {} {does}", index + 1)))
    };
    rule.when.iter().map(why).collect::<Option<Vec<String>>>()?.into_iter().next()
}

/// How the first of `before`, which are the rules up to `rule`, takes every job that meets `clause`.
fn shadow(rule: &Rule, clause: &Clause, before: &[Rule]) -> Option<&'static str> {
    let (first, between) = before.split_first()?;
    let is_in_chain = rule.otherwise && between.iter().all(|rule| rule.otherwise);
    let edits = || before.iter().flat_map(|rule| &rule.edits);
    let is_steady = |wide: &Clause| {
        is_in_chain || !wide.tests.iter().any(|test| edits().any(|edit| may_alter(edit, &test.question)))
    };
    let takes_all =
        first.unless.is_empty() && first.when.iter().any(|wide| logic::includes(wide, clause) && is_steady(wide));
    let fills = |edit: &Edit| {
        let same = |other: &&Edit| other.option == edit.option && other.measure == edit.measure;
        let is_certain =
            |other: &Edit| !other.text.contains('{') && other.amount.times.is_empty() && other.amount.over.is_empty();
        edit.verb == Verb::Default
            && first.edits.iter().filter(same).any(is_certain)
            && !edits().filter(same).any(|other| other.verb == Verb::Remove)
    };
    let only_fills = !rule.edits.is_empty() && rule.warn.is_none() && !rule.stop && rule.edits.iter().all(fills);
    match first {
        _ if !takes_all => None,
        _ if is_in_chain => Some("comes first for every such job"),
        Rule { otherwise: true, .. } => None,
        Rule { refuse: Some(_), .. } => Some("refuses every such job"),
        Rule { stop: true, .. } => Some("stops at every such job"),
        _ => only_fills.then_some("has already filled that in for every such job"),
    }
}

fn may_alter(edit: &Edit, question: &Question) -> bool {
    match question {
        Question::Amount(..) => matches!(edit.target, Target::Amount | Target::AllGres | Target::AllLicences),
        Question::Name(Label::Qos, _) => matches!(edit.target, Target::Qos | Target::Account),
        Question::Name(Label::GpuType, _) => matches!(edit.target, Target::GpuType | Target::Amount | Target::AllGres),
        Question::Name(label, _) => label_of(edit.target) == Some(*label),
        Question::Gives(options) => edit.target == Target::Amount || options.contains(&edit.option),
        Question::Text(option, _) => *option == edit.option,
        _ => true,
    }
}
