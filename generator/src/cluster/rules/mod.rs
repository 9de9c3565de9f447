//! Reads `[[rules]]`, a centre's own submit rules, into the form that the engine applies.

mod check;
mod conditions;
mod effects;
mod formula;
mod logic;
mod schema;
mod vocabulary;
pub mod words;

use clusterbook_core::Cluster;
use clusterbook_core::model::rules::{Clause, Rule, Verb};
use clusterbook_core::text::name_hint;
use toml::de::DeValue;

pub(super) use self::check::check;
pub(super) use self::schema::schema;
use self::vocabulary::Mistake;
use super::Findings;
use crate::diagnostic::Diagnostic;

pub const KEY: &str = "rules";

const KEYS: [&str; 11] =
    ["when", "unless", "otherwise", "because", "remove", "set", "default", "add", "warn", "refuse", "stop"];

/// Reads the file's rules, and reports every mistake. A faulty rule keeps its place, and never applies.
pub(super) fn read(cluster: &Cluster, findings: &mut Findings) -> Vec<Rule> {
    let Some(value) = findings.file.get(&[KEY]) else { return Vec::new() };
    let Some(tables) = value.get_ref().as_array() else {
        let mistake = Mistake::new("`rules` is a list of tables", "start each rule with a line `[[rules]]`");
        findings.add(&[KEY], mistake.into());
        return Vec::new();
    };
    let mut rules: Vec<Rule> = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        let mut mistakes = Vec::new();
        let rule = read_rule(cluster, table.get_ref(), &rules, &mut mistakes);
        rules.push(if mistakes.is_empty() { rule } else { Rule::default() });
        for mistake in mistakes {
            let (index, inner) = (index.to_string(), mistake.path.clone());
            let path: Vec<&str> = [KEY, &index].into_iter().chain(inner.iter().map(String::as_str)).collect();
            findings.add(&path, mistake.into());
        }
    }
    rules
}

fn read_rule(cluster: &Cluster, table: &DeValue, earlier: &[Rule], mistakes: &mut Vec<Mistake>) -> Rule {
    let mut rule = Rule::default();
    rule.when.push(Clause::default());
    let Some(entries) = table.as_table() else {
        mistakes.push(Mistake::new("a rule is a table", "start each rule with a line `[[rules]]`"));
        return rule;
    };
    let mut because = None;
    for (key, value) in entries {
        let (key, value, mut found) = (key.get_ref().as_ref(), value.get_ref(), Vec::new());
        match key {
            "when" => rule.when = conditions::read(value, &mut found),
            "unless" => rule.unless = conditions::read(value, &mut found),
            "otherwise" => rule.otherwise = flag(value, &mut found),
            "stop" => rule.stop = flag(value, &mut found),
            "because" => because = sentence(value, &mut found),
            "warn" => rule.warn = sentence(value, &mut found),
            "refuse" => rule.refuse = sentence(value, &mut found),
            "remove" => rule.edits.extend(effects::removals(value, &mut found)),
            "set" => rule.edits.extend(effects::read(Verb::Set, value, &mut found)),
            "default" => rule.edits.extend(effects::read(Verb::Default, value, &mut found)),
            "add" => rule.edits.extend(effects::read(Verb::Add, value, &mut found)),
            _ => found.push(unknown_key(key)),
        }
        mistakes.extend(found.into_iter().map(|mistake| mistake.within(key)));
    }
    if mistakes.is_empty() {
        mistakes.extend(misshapen(&rule, earlier));
    }
    for index in 0..rule.when.len() {
        rule.when[index].because =
            because.clone().unwrap_or_else(|| words::because(cluster, &rule, &rule.when[index], earlier));
    }
    rule
}

fn unknown_key(key: &str) -> Mistake {
    let hint = match key {
        _ if conditions::is_key(key) => {
            format!("a condition goes inside `when = {{ {key} = … }}`, and a change inside `set`")
        }
        _ => name_hint(key, &KEYS),
    };
    Mistake { code: "unknown-key", ..Mistake::new(format!("unknown key `{key}`"), hint) }
}

fn misshapen(rule: &Rule, earlier: &[Rule]) -> Option<Mistake> {
    let does_more = !rule.edits.is_empty() || rule.warn.is_some() || rule.stop;
    Some(match rule.refuse {
        _ if rule.otherwise && earlier.is_empty() => {
            Mistake::new("the first rule has no rule before it", "remove `otherwise`").within("otherwise")
        }
        Some(_) if does_more => {
            Mistake::new("a rule that refuses a job can do nothing else", "make two rules of it").within("refuse")
        }
        None if !does_more => {
            Mistake::new("this rule does nothing", "add `set`, `default`, `add`, `remove`, `warn`, `refuse` or `stop`")
        }
        _ => return None,
    })
}

fn flag(value: &DeValue, mistakes: &mut Vec<Mistake>) -> bool {
    let flag = value.as_bool();
    mistakes.extend(flag.is_none().then(|| Mistake::unexpected(value, "true or false, without quotes")));
    flag.unwrap_or_default()
}

/// On one line, as answers show it.
fn sentence(value: &DeValue, mistakes: &mut Vec<Mistake>) -> Option<String> {
    let text = value.as_str().map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let text = text.filter(|text| !text.is_empty());
    mistakes.extend(text.is_none().then(|| Mistake::unexpected(value, "the words that users see, in quotes")));
    text
}

impl From<Mistake> for Diagnostic {
    fn from(mistake: Mistake) -> Self {
        Self::error(mistake.code, mistake.message).hint(mistake.hint)
    }
}
