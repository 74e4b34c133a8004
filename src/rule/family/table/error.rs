//! Rule table errors and size limits.

use crate::rule::family::{Tree, excerpt};

pub(crate) const MAX_BYTES: usize = 1 << 23;
/// The maximum number of transitions after bound variables are expanded.
pub(crate) const MAX_TRANSITIONS: usize = 1 << 18;
/// The step budget for compiling a table. Unlike a timeout, it is the same on every machine.
pub(crate) const MAX_STEPS: usize = 200_000_000;

/// An error in parsing or compiling a rule table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct TableError {
    /// The 1-based line number. An error in a whole section is reported at its heading.
    pub line: usize,
    pub(crate) cause: TableErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TableErrorKind {
    #[error("the rule has no @TABLE or @TREE section")]
    NoDefinition,
    #[error("the rule has no name; begin it with @RULE and a name")]
    NoName,
    #[error("{0} is missing, and must come before the lines that depend on it")]
    Missing(&'static str),
    #[error("{0} is set again to another value; it cannot change within a rule")]
    Changed(&'static str),
    #[error("{key} must be {allowed}, not {found:?}")]
    Setting { key: &'static str, allowed: String, found: String },
    #[error("a variable declaration must have the form var a={{0,1,2}}, with at least one state")]
    Variable,
    #[error("{0:?} is neither a state nor a variable declared above")]
    Unknown(String),
    #[error("there is no state {state}; the rule has {states} states, numbered from 0")]
    State { state: u32, states: u32 },
    #[error("the line needs {needed} entries but has {found}")]
    Entries { needed: usize, found: usize },
    #[error(
        "the new state {0:?} is a variable with several values, so it must also appear among the inputs"
    )]
    Unbound(String),
    #[error("{0:?} is not a whole number")]
    Number(String),
    #[error("a node's level must be from 1 to {most}, not {level}")]
    Level { level: u32, most: usize },
    #[error("node {0} is not an earlier node of the level below")]
    Child(u32),
    #[error("num_nodes is {declared} but the tree has {found} nodes")]
    NodeCount { declared: u32, found: usize },
    #[error("the last node is the root, so its level must be {0}")]
    Root(usize),
    #[error(
        "a colour must be a state and three numbers up to 255, or six such numbers for a gradient"
    )]
    Colour,
    #[error("the rule is longer than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLong,
    #[error("the table expands to more than the limit of {MAX_TRANSITIONS} transitions")]
    TooManyTransitions,
    #[error("the table has more than the limit of {} different sets of states", 1 << u16::BITS)]
    TooManySets,
    #[error("the rule's decision tree has more than the limit of {} entries", Tree::MAX_ENTRIES)]
    TreeTooLarge,
    #[error(
        "compiling the table to a decision tree takes more than the limit of {MAX_STEPS} steps"
    )]
    TooManySteps,
}

impl TableErrorKind {
    pub(super) fn at(self, line: usize) -> TableError {
        TableError { line, cause: self }
    }

    pub(super) fn setting(key: &'static str, allowed: &str, found: &str) -> Self {
        Self::Setting { key, allowed: allowed.to_owned(), found: excerpt(found) }
    }
}
