//! Applies a centre's own submit rules, as its `job_submit.lua` does before Slurm's checks.

mod amounts;
mod cuts;
mod draft;
mod edits;
mod refusal;

pub(crate) use amounts::amount;

use self::cuts::Cuts;
use self::draft::Draft;
pub(crate) use self::draft::Submitter;
use super::{Action, Cause, Caution, Deed, Gap, Judgement, Refusal, Request, RuleRef, Verdict};
use crate::model::System;
use crate::model::rules::{Clause, Rule, Target};

/// A job after the rules.
pub(crate) struct Filtered {
    pub request: Request,
    pub actions: Vec<Action>,
    pub refusal: Option<Refusal>,
    /// The rules that might act otherwise if the job's account were known.
    undecided: Vec<usize>,
    cuts: Option<Cuts>,
}

pub(crate) fn apply(cluster: &System, request: &Request, submitter: Submitter) -> Filtered {
    let mut draft = Draft::new(cluster, request, submitter);
    let (mut actions, mut refusal, mut undecided) = (Vec::new(), None, Vec::new());
    let (mut is_chain_done, mut cuts) = (false, None);
    for (rule, number) in cluster.extras.rules.iter().zip(1..) {
        is_chain_done &= rule.otherwise;
        if is_chain_done {
            continue;
        }
        let met = clause_met(rule, &draft, false);
        if draft.account().is_none() && met.is_some() != clause_met(rule, &draft, true).is_some() {
            undecided.push(number);
        }
        let Some(clause) = met else { continue };
        is_chain_done = true;
        let source = || RuleRef { number, because: clause.because.clone() };
        if let Some(message) = &rule.refuse {
            refusal = Some(refusal::explain(source(), message, rule, clause, &draft));
            // A job that may not be refused after all must still be placed.
            if undecided.last() != Some(&number) {
                break;
            }
        }
        let deeds: Vec<Deed> = rule.edits.iter().filter_map(|edit| draft.edit(edit)).collect();
        if !deeds.is_empty() {
            cuts.get_or_insert_with(|| Cuts::of(request)).after_rule(number, &draft.request);
        }
        if !deeds.is_empty() || rule.warn.is_some() {
            actions.push(Action { rule: source(), deeds, warning: rule.warn.clone() });
        }
        if rule.stop {
            break;
        }
    }
    Filtered { request: draft.request, actions, refusal, undecided, cuts }
}

/// `guess` is the answer to every question about an account that is not known.
fn clause_met<'r>(rule: &'r Rule, draft: &Draft, guess: bool) -> Option<&'r Clause> {
    let holds = |clause: &&Clause| {
        clause.tests.iter().all(|test| draft.answer(&test.question).unwrap_or(guess) != test.is_negated)
    };
    rule.when.iter().find(holds).filter(|_| !rule.unless.iter().any(|clause| holds(&clause)))
}

impl Filtered {
    /// The last rule that changed this part of the job.
    pub fn chooser_of(&self, target: Target) -> Option<&Action> {
        self.actions.iter().rfind(|action| action.deeds.iter().any(|deed| deed.target == target))
    }

    /// Slurm's judgement of the job as the rules left it, with what they did.
    pub(super) fn judge(self, by_slurm: impl FnOnce(&Request) -> Judgement) -> Judgement {
        let mut judgement = match self.refusal {
            None => by_slurm(&self.request),
            Some(refusal) if self.undecided.contains(&refusal.rule.number) => {
                let mut judgement = by_slurm(&self.request);
                judgement.verdict = judgement.verdict.max(Verdict::Depends);
                judgement
                    .reasons
                    .push(Cause::Refused(Refusal { is_certain: false, is_final: false, ..refusal }.into()));
                judgement
            }
            // A later rule might have chosen the partition, and the default's limits and price would mislead.
            Some(refusal) if self.request.partitions.is_empty() => {
                Judgement::stopped(Cause::Refused(refusal.into()), &self.request)
            }
            Some(refusal) => Judgement {
                verdict: Verdict::Rejected,
                reasons: vec![Cause::Refused(refusal.into())],
                warnings: Vec::new(),
                concurrency: None,
                ..by_slurm(&self.request)
            },
        };
        if let Some(cut) = self.cuts.and_then(|cuts| cuts.first_in(judgement.allocation.as_ref()?)) {
            judgement.warnings.insert(0, Caution::Cut(cut));
        }
        for (index, action) in self.actions.into_iter().enumerate() {
            judgement.warnings.insert(index, Caution::Rule(action.into()));
        }
        judgement.unchecked.extend(self.undecided.into_iter().map(Gap::RuleOnAccount));
        judgement
    }
}
