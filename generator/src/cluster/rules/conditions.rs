//! Reads a rule's `when` and `unless`.

use clusterbook_core::model::rules::{Clause, Formula, Label, Question, Relation, Test};
use toml::de::DeValue;

use super::formula::{self, Unit};
use super::vocabulary::{self, LABELS, Mistake, scalars};

const TABLE: &str = "a table of conditions, such as { gpus = \"> 0\" }, or a list of such tables";
const COMPARISON: &str = "a comparison in quotes, such as \"> 16\"";

/// A longer sign comes before its own start.
const RELATIONS: [(&str, Relation, bool); 8] = [
    (">=", Relation::AtLeast, false),
    ("<=", Relation::AtMost, false),
    ("==", Relation::Equal, false),
    ("!=", Relation::Equal, true),
    (">", Relation::Above, false),
    ("<", Relation::Below, false),
    ("=", Relation::Equal, false),
    ("multiple of", Relation::MultipleOf, false),
];

fn word_keys() -> Vec<&'static str> {
    LABELS.iter().map(|(key, _)| *key).chain(["given", "not_given"]).collect()
}

pub fn is_key(key: &str) -> bool {
    word_keys().contains(&key) || vocabulary::measure(key).is_some() || vocabulary::option(key).is_some()
}

/// A table is one clause, and a list of tables several.
pub fn read(value: &DeValue, mistakes: &mut Vec<Mistake>) -> Vec<Clause> {
    let Some(tables) = value.as_array().filter(|tables| !tables.is_empty()) else {
        return vec![clause(value, mistakes)];
    };
    let numbered = |(index, table): (usize, &toml::Spanned<DeValue>)| {
        let mut found = Vec::new();
        let clause = clause(table.get_ref(), &mut found);
        mistakes.extend(found.into_iter().map(|mistake| mistake.within(index)));
        clause
    };
    tables.iter().enumerate().map(numbered).collect()
}

fn clause(table: &DeValue, mistakes: &mut Vec<Mistake>) -> Clause {
    let mut clause = Clause::default();
    match table.as_table() {
        None => mistakes.push(Mistake::unexpected(table, TABLE)),
        Some(entries) if entries.is_empty() => {
            mistakes.push(Mistake::new("the table has no condition", "add one, or remove the key"))
        }
        Some(entries) => {
            for (key, value) in entries {
                match tests(key.get_ref().trim(), value.get_ref()) {
                    Ok(tests) => clause.tests.extend(tests),
                    Err(mistake) => mistakes.push(mistake.within(key.get_ref())),
                }
            }
        }
    }
    clause
}

fn tests(key: &str, value: &DeValue) -> Result<Vec<Test>, Mistake> {
    if let Some(entries) = value.as_table() {
        let inner = entries.get("not").filter(|_| entries.len() == 1);
        let inner = inner
            .ok_or_else(|| Mistake::new("a table here can only say `not`", "write a value, or { not = VALUE }"))?;
        return match &tests(key, inner.get_ref())?[..] {
            [test] => Ok(vec![Test::new(test.question.clone(), !test.is_negated)]),
            _ => Err(Mistake::new("`not` takes one comparison", "put the range under `unless`")),
        };
    }
    let one = |question, is_negated| Ok(vec![Test::new(question, is_negated)]);
    if matches!(key, "given" | "not_given") {
        let options = scalars(value, "an option in quotes, such as \"--time\", or a list of them")?;
        let options: Result<Vec<_>, _> = options.iter().map(|name| vocabulary::bare_option(name)).collect();
        return one(
            Question::Gives(options?.into_iter().flat_map(vocabulary::spellings).collect()),
            key == "not_given",
        );
    }
    if let Some((_, label)) = LABELS.iter().find(|(name, _)| *name == key) {
        let ignores_case = matches!(label, Label::Qos | Label::Account);
        let names = names(value)?.into_iter().map(|name| if ignores_case { name.to_ascii_lowercase() } else { name });
        return one(Question::Name(*label, names.collect()), false);
    }
    match (vocabulary::option(key), value.as_bool()) {
        (Some(option), Some(is_given)) => one(Question::Gives(vocabulary::spellings(option)), !is_given),
        (Some(option), None) if vocabulary::measure(key).is_none() && !matches!(option, "gres" | "licenses") => {
            one(Question::Text(option.into(), names(value)?), false)
        }
        (Some("licenses"), None) => {
            Err(Mistake::new("`--licenses` is a list", "count one licence: \"license:NAME\" = \"> 0\""))
        }
        _ => comparisons(formula::read_key(key, &word_keys())?, value),
    }
}

fn names(value: &DeValue) -> Result<Vec<String>, Mistake> {
    let names = scalars(value, "a name in quotes, or a list of names; `given` asks whether an option is there")?;
    match names.iter().find(|name| name.starts_with(['!', '=', '~'])) {
        Some(name) => {
            Err(Mistake::new(format!("`{name}` is not a name"), "write the name alone, or { not = \"NAME\" }"))
        }
        None => Ok(names),
    }
}

fn comparisons(left: Formula, value: &DeValue) -> Result<Vec<Test>, Mistake> {
    let (texts, unit) = (scalars(value, COMPARISON)?, Unit::of(&left));
    let sign_of = |text: &str| RELATIONS.into_iter().find(|(sign, ..)| text.starts_with(sign));
    if let [text] = &texts[..] {
        let compare = |part: &str| {
            let (sign, relation, is_negated) = sign_of(part).unwrap_or(("", Relation::Equal, false));
            let right = formula::read(part[sign.len()..].trim(), unit)?;
            Ok(Test::new(Question::Amount(left.clone(), relation, vec![right]), is_negated))
        };
        return text.split(" and ").map(str::trim).map(compare).collect();
    }
    if texts.iter().any(|text| sign_of(text).is_some()) {
        let hint = "for a range write \"> 4 and <= 8\"; for either of two comparisons, make `when` a list of tables";
        return Err(Mistake::new("a list can only hold amounts, of which the job must have one", hint));
    }
    let amounts: Result<_, _> = texts.iter().map(|text| formula::read(text, unit)).collect();
    Ok(vec![Test::new(Question::Amount(left, Relation::Equal, amounts?), false)])
}
