//! What becomes of one module that a script asks for.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Load {
    /// Of the module's name in the script.
    pub span: Range<usize>,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    Loads,
    Fails(Fault),
    Skipped(Skip),
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    pub typed: String,
    pub problem: Problem,
    /// What could still make it work. Such a fault is never more than a warning.
    pub doubt: Option<Doubt>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    UnknownName {
        nearest: Option<String>,
    },
    Extension {
        of: String,
    },
    /// `others` are full names, the nearest first.
    UnknownVersion {
        others: Vec<String>,
    },
    /// `first` are the modules to load before it. They unload those in `replaced`.
    Unavailable {
        first: Vec<String>,
        replaced: Vec<String>,
    },
    NothingToSwap,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// The modulefile of this loaded module was not read.
    Unread(String),
    /// The site has not said what it loads at login.
    Login,
    Branch,
}

/// Why a load was not judged.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skip {
    ModulePath,
    Collection,
    Sourced,
    /// A variable, a placeholder or a form of name that is not followed.
    Unread(String),
    Ignored(String),
    /// The script goes on if it fails.
    Guarded,
    EarlierLines,
    /// This module may load others, or make them available.
    After(String),
    Hidden,
}

impl Skip {
    /// Whether modules that the data does not list may be available from then on.
    pub fn changes_path(&self) -> bool {
        matches!(self, Self::ModulePath | Self::Collection | Self::Sourced)
    }
}

impl Load {
    pub fn fault(&self) -> Option<&Fault> {
        if let Outcome::Fails(fault) = &self.outcome { Some(fault) } else { None }
    }

    pub fn skip(&self) -> Option<&Skip> {
        if let Outcome::Skipped(skip) = &self.outcome { Some(skip) } else { None }
    }
}
