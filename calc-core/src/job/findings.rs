use super::{Reason, Verdict};

/// What the checks have found so far. The worst finding is the verdict.
#[derive(Debug, Clone)]
pub(super) struct Findings {
    pub verdict: Verdict,
    pub reasons: Vec<Reason>,
    pub warnings: Vec<Reason>,
    pub unchecked: Vec<String>,
    /// True if the answer is only ranked and never shown, so that the commonest messages may be left empty.
    pub is_terse: bool,
}

impl Default for Findings {
    fn default() -> Self {
        Self {
            verdict: Verdict::Fits,
            reasons: Vec::new(),
            warnings: Vec::new(),
            unchecked: Vec::new(),
            is_terse: false,
        }
    }
}

impl Findings {
    /// A limit that the request and the allocation both break is named once.
    pub fn add(&mut self, verdict: Verdict, reason: Reason) {
        self.verdict = self.verdict.max(verdict);
        if reason.limit.as_ref().is_none_or(|limit| !self.names(limit)) {
            self.reasons.push(reason);
        }
    }

    pub fn names(&self, limit: &str) -> bool {
        self.reasons.iter().any(|known| known.limit.as_deref() == Some(limit))
    }

    pub fn reject(&mut self, reason: Reason) {
        self.add(Verdict::Rejected, reason);
    }

    /// Records a broken limit. `refused` is whether sbatch refuses such a job, where that is published.
    pub fn over_limit(&mut self, refused: Option<bool>, reason: Reason) {
        self.add(if refused == Some(false) { Verdict::NeverStarts } else { Verdict::Rejected }, reason);
        if refused.is_none() && !self.is_terse {
            let message = "Slurm may accept this job and leave it pending for ever instead of refusing it.";
            self.warn(Reason::new("may-pend", message));
        }
    }

    pub fn warn(&mut self, warning: Reason) {
        if !self.is_terse && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn skip(&mut self, what: impl Into<String>) {
        let what = what.into();
        if !self.unchecked.contains(&what) {
            self.unchecked.push(what);
        }
    }

    /// Takes over what `other` found, with a verdict no worse than `worst`.
    pub fn absorb(&mut self, other: &Self, worst: Verdict) {
        other.reasons.iter().for_each(|reason| self.add(other.verdict.min(worst), reason.clone()));
        other.warnings.iter().for_each(|warning| self.warn(warning.clone()));
        other.unchecked.iter().for_each(|what| self.skip(what));
    }
}
