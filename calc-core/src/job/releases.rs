//! The answer on a cluster whose release of Slurm is not published, or is not one that the engine knows.

use super::{Cause, Caution, Judgement, Request, Stage, TimeBound, Verdict};
use crate::cost::Resource;
use crate::model::{Release, Scope};

/// With no release, the answer is that of the newest recorded one that starts the job, if any does.
pub(super) fn judge(
    release: Option<Release>,
    request: &Request,
    is_terse: bool,
    mut by: impl FnMut(Release) -> Box<Judgement>,
) -> Box<Judgement> {
    if let Some(release) = release {
        let mut judgement = by(release);
        let note =
            release.stand_in().filter(|_| !is_terse).map(|judged_as| Caution::OtherRelease { release, judged_as });
        judgement.warnings.extend(note);
        return judgement;
    }
    let [newest, older @ ..] = Release::RECORDED;
    let mut best = by(newest);
    if is_terse && (best.verdict == Verdict::Fits || no_release_starts(request, &best)) {
        return best;
    }
    let mut seen = vec![(newest, best.verdict, best.rate)];
    for release in older {
        let judgement = by(release);
        seen.push((release, judgement.verdict, judgement.rate));
        if rank(&judgement) < rank(&best) {
            best = judgement;
        }
    }
    // One note for each other answer. A job that does not start has no price to differ in.
    seen.retain(|(_, verdict, rate)| *verdict != best.verdict || *verdict == Verdict::Fits && *rate != best.rate);
    for alike in seen.chunk_by(|a, b| a.1 == b.1 && (a.1 != Verdict::Fits || a.2 == b.2)).filter(|_| !is_terse) {
        let releases = alike.iter().rev().map(|(release, ..)| *release).collect();
        best.warnings.push(Caution::ReleasesDiffer { releases, verdict: alike[0].1, rate: alike[0].2 });
    }
    best
}

/// True if the job breaks a rule that has never changed, so that ranking its queue needs no older release.
fn no_release_starts(request: &Request, judgement: &Judgement) -> bool {
    let has_one_queue = request.partitions.len() <= 1 && request.qos.as_ref().is_none_or(|qos| !qos.contains(','));
    // Releases differ in how many tasks and nodes these leave a job.
    let has_plain_gpus = request.gpus_per_task.is_empty() && request.ntasks_per_node.is_none();
    let always_holds = |cause: &Cause| match cause {
        Cause::OverTime { bound: TimeBound::MaxTime, may_shrink: false, .. } => request.time.is_some(),
        Cause::OverCap { scope: Scope::PerJob | Scope::PerUser, stage: Stage::Request, resource, .. } => {
            has_plain_gpus && Resource(resource).is_gpu()
        }
        Cause::NodeTooSmall { resource, has: 0, .. } => Resource(resource).is_gpu(),
        Cause::PartitionClosed { .. } | Cause::QosNotInAccount { .. } => true,
        _ => false,
    };
    has_one_queue && rank(judgement) == (Verdict::NeverStarts, false) && judgement.reasons.iter().any(always_holds)
}

/// Of two answers that do not start the job, one that names a limit says more than a snag of the scheduler.
fn rank(judgement: &Judgement) -> (Verdict, bool) {
    let is_stuck = judgement.reasons.iter().any(|cause| matches!(cause, Cause::Stuck { is_certain: true, .. }));
    (judgement.verdict.min(Verdict::NeverStarts), is_stuck)
}
