use super::{Cause, Caution, Gap, Verdict};

/// What the checks have found so far. The worst finding is the verdict.
#[derive(Debug, Clone)]
pub(super) struct Findings {
    pub verdict: Verdict,
    pub reasons: Vec<Cause>,
    pub warnings: Vec<Caution>,
    pub unchecked: Vec<Gap>,
    /// True if the answer is only ranked and never shown, so that it needs no warnings.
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
    pub fn add(&mut self, verdict: Verdict, cause: Cause) {
        self.verdict = self.verdict.max(verdict);
        let limit = cause.limit_path();
        if limit.is_none() || self.reasons.iter().all(|named| named.limit_path() != limit) {
            self.reasons.push(cause);
        }
    }

    pub fn reject(&mut self, cause: Cause) {
        self.add(Verdict::Rejected, cause);
    }

    /// Records a broken limit. `refused` is whether sbatch refuses such a job, where that is published.
    pub fn over_limit(&mut self, refused: Option<bool>, cause: Cause) {
        self.add(if refused == Some(false) { Verdict::NeverStarts } else { Verdict::Rejected }, cause);
        if refused.is_none() {
            self.warn(Caution::MayPend);
        }
    }

    pub fn warn(&mut self, warning: Caution) {
        if !self.is_terse && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn skip(&mut self, gap: Gap) {
        if !self.unchecked.contains(&gap) {
            self.unchecked.push(gap);
        }
    }

    /// Takes over what `other` found, with a verdict no worse than `worst`.
    pub fn absorb(&mut self, other: &Self, worst: Verdict) {
        other.reasons.iter().for_each(|reason| self.add(other.verdict.min(worst), reason.clone()));
        other.warnings.iter().for_each(|warning| self.warn(warning.clone()));
        other.unchecked.iter().for_each(|gap| self.skip(gap.clone()));
    }
}
