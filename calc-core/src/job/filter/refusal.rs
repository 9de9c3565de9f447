//! What a refusal is about, so that it can be shown at its option and a smaller job be offered.

use super::amounts;
use super::draft::Draft;
use crate::job::{Refusal, RuleRef};
use crate::model::rules::{Clause, Formula, Label, Quantity, Question, Relation, Rule, Test};

/// A rule's last condition is taken for its point, and those before it for saying which jobs it is for.
pub(super) fn explain(source: RuleRef, message: &str, rule: &Rule, clause: &Clause, draft: &Draft) -> Refusal {
    let tests = || clause.tests.iter().rev();
    let exemptions = || rule.unless.iter().filter_map(|clause| clause.tests.last());
    let missed = |test: &&Test| draft.answer(&test.question) == Some(test.is_negated);
    let breach = exemptions()
        .filter(missed)
        .find_map(|test| breach(test, !test.is_negated, draft))
        .or_else(|| tests().find_map(|test| breach(test, test.is_negated, draft)));
    let (mut option, mut quantity, mut label) = (None, breach.map(|(_, quantity)| quantity), None);
    let asks_for_option = |test: &&Test| matches!(test.question, Question::Gives(_));
    let point = exemptions().chain(tests()).find(asks_for_option).or(tests().chain(exemptions()).next());
    match point.filter(|_| breach.is_none()).map(|test| &test.question) {
        Some(Question::Gives(names)) => {
            option = names.iter().find(|name| draft.value_of(name).is_some()).or(names.first()).cloned();
        }
        Some(Question::Text(name, _)) => option = Some(name.clone()),
        Some(Question::Name(own, _)) => label = Some(*own),
        Some(Question::Amount(left, ..)) => quantity = left.times.first().map(|measure| measure.quantity),
        None => {}
    }
    Refusal {
        rule: source,
        message: message.into(),
        option,
        quantity,
        label,
        amounts: breach.map(|(amounts, _)| amounts),
        is_final: rule.unless.is_empty() && !rule.otherwise && tests().all(|test| stays_true(test, draft)),
        is_certain: true,
    }
}

/// What is asked, and the nearest whole amount that would pass a comparison.
fn breach(test: &Test, is_negated: bool, draft: &Draft) -> Option<((u64, u64), Quantity)> {
    let Question::Amount(left, relation, right) = &test.question else { return None };
    let asked = amounts::value(left, &draft.request).unwrap_or_default();
    let bound = amounts::value(right.first()?, &draft.request)?;
    let (asked, allowed) = match (relation, is_negated) {
        (Relation::Above, false) | (Relation::AtMost, true) => (asked.ceil(), bound.floor()),
        (Relation::AtLeast, false) | (Relation::Below, true) => (asked.ceil(), bound.ceil().saturating_sub(1)),
        (Relation::Below, false) | (Relation::AtLeast, true) | (Relation::Equal, true) => (asked.floor(), bound.ceil()),
        (Relation::AtMost, false) | (Relation::Above, true) => (asked.floor(), bound.floor().saturating_add(1)),
        (Relation::Equal, false) if asked.ceil() == 0 => (0, 1),
        _ => return None,
    };
    // `gpus > 0` says which jobs the rule is for: it is no amount to scale down to.
    (allowed > 0).then_some(((asked, allowed), left.times.first()?.quantity))
}

/// Whether a test that holds still does when the job gives more options.
fn stays_true(test: &Test, draft: &Draft) -> bool {
    let only_grows = |formula: &Formula| {
        use Quantity::*;
        let is_total = |quantity| {
            matches!(quantity, Time | Nodes | Tasks | Cpus | Mem | Gpus | Disk | ArrayTasks | Gres | Licence)
        };
        formula.over.is_empty() && formula.times.iter().all(|measure| measure.is_option || is_total(measure.quantity))
    };
    !test.is_negated
        && match &test.question {
            Question::Name(Label::Partition, _) => draft.value_of("partition").is_some(),
            Question::Name(Label::Qos, _) => draft.request.qos.is_some(),
            Question::Name(Label::Account, _) => draft.request.account.is_some(),
            Question::Amount(left, Relation::Above | Relation::AtLeast, right) => {
                only_grows(left) && right.iter().all(|bound| bound.as_constant().is_some())
            }
            Question::Amount(..) => false,
            _ => true,
        }
}
