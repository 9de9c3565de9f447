//! What follows from a rule's conditions. Each answer of true is certain, and false may only mean "not shown".

use clusterbook_core::model::rules::{Clause, Formula, Label, Quantity, Question, Relation, Test, matches};
use clusterbook_core::units::Exact;

/// Whether no job meets the clause.
pub fn is_impossible(clause: &Clause) -> bool {
    let opposite = |test: &Test| Test::new(test.question.clone(), !test.is_negated);
    clause
        .tests
        .iter()
        .any(|test| is_below_least(test) || clause.tests.iter().any(|other| implies(other, &opposite(test))))
}

/// Whether every job that meets `narrow` meets `wide`.
pub fn includes(wide: &Clause, narrow: &Clause) -> bool {
    wide.tests.iter().all(|needed| narrow.tests.iter().any(|known| implies(known, needed)))
}

/// A job has at least one node, task and CPU, and no amount is below 0.
fn is_below_least(test: &Test) -> bool {
    let Some((left, relation, bound)) = simple(test).filter(|_| !test.is_negated) else { return false };
    let is_counted =
        |quantity| matches!(quantity, Quantity::Nodes | Quantity::Tasks | Quantity::Cpus | Quantity::ArrayTasks);
    let least = u64::from(left.as_measure().is_some_and(|measure| is_counted(measure.quantity))).into();
    !samples(&[bound, least]).into_iter().any(|amount| amount >= least && relation.holds(amount, bound))
}

fn implies(known: &Test, needed: &Test) -> bool {
    match (known.is_negated, needed.is_negated) {
        (false, false) => follows(&known.question, &needed.question),
        (true, true) => follows(&needed.question, &known.question),
        (false, true) => excludes(known, needed),
        (true, false) => false,
    }
}

fn follows(known: &Question, needed: &Question) -> bool {
    let within =
        |own: &[String], others: &[String]| own.iter().all(|name| others.iter().any(|other| matches(other, name)));
    let test = |question: &Question| Test::new(question.clone(), false);
    match (known, needed) {
        _ if known == needed => true,
        (Question::Gives(own), Question::Gives(others)) => within(own, others),
        (Question::Text(option, _), Question::Gives(others)) => others.contains(option),
        (Question::Text(option, own), Question::Text(other, others)) => option == other && within(own, others),
        (Question::Name(label, own), Question::Name(other, others)) => label == other && within(own, others),
        _ => compare(&test(known), &test(needed), |known, needed| !known || needed),
    }
}

/// Whether the two questions cannot both be answered with yes.
fn excludes(one: &Test, other: &Test) -> bool {
    let apart = |own: &[String], others: &[String]| {
        own.iter().all(|name| !name.contains('*') && !others.iter().any(|other| matches(other, name)))
    };
    match (&one.question, &other.question) {
        (Question::Text(option, own), Question::Text(second, others)) => option == second && apart(own, others),
        // A job can have several partitions, features and types of GPU.
        (
            Question::Name(label @ (Label::Account | Label::Role | Label::Command), own),
            Question::Name(second, others),
        ) => label == second && apart(own, others),
        _ => compare(one, other, |one, other| !(one && other)),
    }
}

/// Whether `holds` is true of the answers to two comparisons of one amount with numbers, whatever that amount is.
fn compare(one: &Test, other: &Test, holds: fn(bool, bool) -> bool) -> bool {
    simple(one).zip(simple(other)).is_some_and(|((left, relation, bound), (same, second, limit))| {
        let answers = |amount| holds(relation.holds(amount, bound), second.holds(amount, limit));
        left == same && samples(&[bound, limit]).into_iter().all(answers)
    })
}

fn simple(test: &Test) -> Option<(&Formula, Relation, Exact)> {
    match &test.question {
        Question::Amount(left, relation, right) if right.len() == 1 && *relation != Relation::MultipleOf => {
            Some((left, *relation, right[0].as_constant()?))
        }
        _ => None,
    }
}

/// An amount at, between, below and above two bounds.
fn samples(&[one, other]: &[Exact; 2]) -> [Exact; 5] {
    [Exact::ZERO, one, other, (one + other) / 2.into(), one + other + Exact::ONE]
}
