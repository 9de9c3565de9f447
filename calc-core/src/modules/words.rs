//! Faults and skips in English.

use std::fmt;

use super::outcome::{Doubt, Fault, Problem, Skip};
use crate::text::listed;

const MOST_VERSIONS: usize = 5;

fn names(names: &[String], conjunction: &str) -> String {
    listed(&names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>(), conjunction)
}

impl Fault {
    pub fn code(&self) -> &'static str {
        match self.problem {
            Problem::UnknownName { .. } | Problem::Extension { .. } => "unknown-module",
            Problem::UnknownVersion { .. } => "unknown-module-version",
            Problem::Unavailable { .. } => "module-prerequisite",
            Problem::NothingToSwap => "module-not-loaded",
        }
    }

    /// What to do about it.
    pub fn fix(&self) -> Option<String> {
        Some(match &self.problem {
            Problem::UnknownName { nearest } => format!("did you mean `{}`?", nearest.as_ref()?),
            Problem::Extension { of } => format!("load `{of}`, which has it"),
            Problem::UnknownVersion { others } => match others.split_first()? {
                (only, []) => format!("the only one is `{only}`"),
                (nearest, rest) => {
                    let rest = &rest[..rest.len().min(MOST_VERSIONS)];
                    format!("the nearest is `{nearest}`; you can also load {}", names(rest, "or"))
                }
            },
            Problem::Unavailable { first, replaced } => {
                let instead = (!replaced.is_empty()).then(|| format!(", in place of {}", names(replaced, "and")));
                format!("add `module load {}` before it{}", first.join(" "), instead.unwrap_or_default())
            }
            Problem::NothingToSwap => "use `module load` for the new module".into(),
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let typed = &self.typed;
        match &self.problem {
            Problem::UnknownName { .. } | Problem::UnknownVersion { .. } => write!(f, "there is no module `{typed}`"),
            Problem::Extension { .. } => write!(f, "`{typed}` is part of another module, and cannot be loaded itself"),
            Problem::Unavailable { first, .. } => {
                write!(f, "the module `{typed}` needs {} to be loaded first", names(first, "and"))
            }
            Problem::NothingToSwap => write!(f, "the module `{typed}` is not loaded, so it cannot be swapped"),
        }?;
        match &self.doubt {
            Some(Doubt::Unread(module)) => write!(f, ", unless `{module}` provides for that"),
            Some(Doubt::Login) => f.write_str(", unless it is loaded at login"),
            Some(Doubt::Branch) => f.write_str(", which matters if this branch is taken"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ModulePath => f.write_str("`module use` or `MODULEPATH` has changed which modules there are"),
            Self::Collection => f.write_str("`module restore` has loaded a user's own collection"),
            Self::Sourced => f.write_str("a sourced file may have changed which modules there are"),
            Self::Unread(word) => write!(f, "`{word}` may stand for any module"),
            Self::Ignored(name) => write!(f, "the site has `{name}` passed over"),
            Self::Guarded => f.write_str("the script allows for its failure"),
            Self::EarlierLines => f.write_str("it exists, and earlier lines may have loaded what it needs"),
            Self::After(module) => write!(f, "`{module}` may load other modules, or make them available"),
            Self::Hidden => f.write_str("`module avail` does not list hidden modules"),
        }
    }
}
