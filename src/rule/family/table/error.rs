//! What can be wrong with a rule table, and the limits on its size.

use crate::rule::family::Tree;

pub const MAX_BYTES: usize = 1 << 23;
/// The transitions that a table may have once its bound variables have taken every value.
pub const MAX_TRANSITIONS: usize = 1 << 18;
/// The steps that making a tree may take. Counting steps gives every machine the same limit.
pub const MAX_STEPS: usize = 40_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct TableError {
    /// The first line is 1. A fault of a whole section is put on the line that opens it.
    pub line: usize,
    pub cause: TableFault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableFault {
    #[error("the rule has no @TABLE or @TREE section")]
    NoDefinition,
    #[error("the rule has no name; begin it with @RULE and a name")]
    NoName,
    #[error("{0} is missing, and must come before the lines that depend on it")]
    Missing(&'static str),
    #[error("{0} is set again to another value, but it holds for the whole rule")]
    Changed(&'static str),
    #[error("{key} must be {allowed}, not {found:?}")]
    Setting { key: &'static str, allowed: String, found: String },
    #[error("a variable is declared as in var a={{0,1,2}}, with at least one state")]
    Variable,
    #[error("{0:?} is neither a state nor a variable declared above")]
    Unknown(String),
    #[error("there is no state {state}, as the rule has {states} states counted from 0")]
    State { state: u32, states: u32 },
    #[error("the line needs {needed} entries but has {found}")]
    Entries { needed: usize, found: usize },
    #[error("the new state {0:?} is a variable of several states that is not among the inputs")]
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
    #[error("a colour is a state and three numbers up to 255, or six such numbers for a gradient")]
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
        "turning the table into a decision tree takes more than the limit of {MAX_STEPS} steps"
    )]
    TooManySteps,
}

impl TableFault {
    pub(super) fn at(self, line: usize) -> TableError {
        TableError { line, cause: self }
    }

    pub(super) fn setting(key: &'static str, allowed: &str, found: &str) -> Self {
        Self::Setting { key, allowed: allowed.to_owned(), found: excerpt(found) }
    }
}

/// The start of `text`, so that an error stays short whatever it quotes.
pub fn excerpt(text: &str) -> String {
    text.chars().take(32).collect()
}
