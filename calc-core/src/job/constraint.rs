//! `--constraint`: features joined by `&` and `|`, read left to right with no precedence
//! (`valid_feature_counts`; the recordings of `sumlab`).

/// Slurm allows one level of parentheses; this leaves room and bounds the recursion.
const MAX_DEPTH: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Constraint<'a> {
    /// Each operand, and whether `|` rather than `&` joins it to those before.
    operands: Vec<(bool, Operand<'a>)>,
}

#[derive(Debug, Clone, PartialEq)]
enum Operand<'a> {
    /// A feature, and how many nodes must have it if not all: `fat*2`.
    Feature(&'a str, Option<u64>),
    Group(Constraint<'a>),
    /// In square brackets: all of the job's nodes share one of the alternatives.
    Shared(Constraint<'a>),
}

impl<'a> Constraint<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (constraint, rest) = Self::sequence(text, 0)?;
        rest.is_empty().then_some(constraint)
    }

    fn sequence(mut text: &'a str, depth: usize) -> Option<(Self, &'a str)> {
        let mut operands = Vec::new();
        let mut or = false;
        loop {
            let (operand, rest) = Self::operand(text, depth)?;
            operands.push((or, operand));
            or = rest.starts_with('|');
            match rest.strip_prefix(['|', '&', ',']) {
                Some(next) => text = next,
                None => return Some((Self { operands }, rest)),
            }
        }
    }

    fn operand(text: &'a str, depth: usize) -> Option<(Operand<'a>, &'a str)> {
        if let Some(inner) = text.strip_prefix(['(', '[']).filter(|_| depth < MAX_DEPTH) {
            let (group, rest) = Self::sequence(inner, depth + 1)?;
            return match text.starts_with('(') {
                true => Some((Operand::Group(group), rest.strip_prefix(')')?)),
                false => Some((Operand::Shared(group), rest.strip_prefix(']')?)),
            };
        }
        let (word, rest) = text.split_at(text.find(['&', '|', ',', '(', ')', '[', ']']).unwrap_or(text.len()));
        let (name, count) = match word.split_once('*') {
            Some((name, count)) => (name, Some(crate::units::digits(count)?)),
            None => (word, None),
        };
        (!name.is_empty()).then_some((Operand::Feature(name, count), rest))
    }

    /// Every feature named, with its count if it has one.
    pub fn features(&self) -> Vec<(&'a str, Option<u64>)> {
        let mut features = Vec::new();
        for (_, operand) in &self.operands {
            match operand {
                Operand::Feature(name, count) => features.push((*name, *count)),
                Operand::Group(inner) | Operand::Shared(inner) => features.extend(inner.features()),
            }
        }
        features
    }

    /// How many ways there are to choose in square brackets: 1 if there are none.
    pub fn alternatives(&self) -> usize {
        let choices = |(_, operand): &(bool, Operand)| match operand {
            Operand::Shared(inner) if inner.is_choice() => Some(inner.operands.len()),
            _ => None,
        };
        self.operands.iter().find_map(choices).unwrap_or(1)
    }

    fn is_choice(&self) -> bool {
        self.operands.iter().skip(1).all(|(or, _)| *or)
    }

    /// Whether a node with these features can serve, given the choice made in square brackets.
    pub fn admits(&self, features: &[String], alternative: usize) -> bool {
        self.operands.iter().fold(true, |so_far, (or, operand)| {
            let holds = operand.admits(features, alternative);
            if *or { so_far || holds } else { so_far && holds }
        })
    }
}

impl Operand<'_> {
    fn admits(&self, features: &[String], alternative: usize) -> bool {
        match self {
            Self::Feature(name, count) => count.is_some() || features.iter().any(|feature| feature == name),
            Self::Shared(inner) if inner.is_choice() => {
                inner.operands.get(alternative).is_some_and(|(_, chosen)| chosen.admits(features, alternative))
            }
            Self::Group(inner) | Self::Shared(inner) => inner.admits(features, alternative),
        }
    }
}
