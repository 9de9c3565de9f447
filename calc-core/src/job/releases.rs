//! The answer on a cluster whose release of Slurm is not published, or is not one that the engine knows.

use super::{Cause, Caution, Judgement, Verdict};
use crate::model::Release;

/// With no release, the answer is that of the newest recorded one that starts the job, if any does.
pub(super) fn judge(release: Option<Release>, is_terse: bool, mut by: impl FnMut(Release) -> Judgement) -> Judgement {
    if let Some(release) = release {
        let mut judgement = by(release);
        let note =
            release.stand_in().filter(|_| !is_terse).map(|judged_as| Caution::OtherRelease { release, judged_as });
        judgement.warnings.extend(note);
        return judgement;
    }
    let [newest, older @ ..] = Release::RECORDED;
    let mut best = by(newest);
    if is_terse && best.verdict == Verdict::Fits {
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

/// Of two answers that do not start the job, one that names a limit says more than a snag of the scheduler.
fn rank(judgement: &Judgement) -> (Verdict, bool) {
    let is_stuck = judgement.reasons.iter().any(|cause| matches!(cause, Cause::Stuck { is_certain: true, .. }));
    (judgement.verdict.min(Verdict::NeverStarts), is_stuck)
}
