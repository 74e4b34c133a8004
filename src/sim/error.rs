//! The error type of worlds and simulations.

use std::io;

use crate::cancel::Cancelled;
use crate::device::GpuError;
use crate::engine::EngineError;
use crate::format::{ReadError, WriteError};
use crate::rule::{Rule, RuleError};
use crate::world::{Cell, DoesNotFit, Overflow, PlaneError, Size};

/// Why an operation failed. Every message is one line, written for the end user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    DoesNotFit(#[from] DoesNotFit),
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    #[error(transparent)]
    Plane(#[from] PlaneError),
    #[error(transparent)]
    NoCensus(#[from] NoCensus),
    #[error("this pattern is too large for {0}")]
    TooLargeFor(&'static str),
    #[error("{0}")]
    InvalidArgument(String),
    #[error("the plane cannot grow past generation {generation}: {cause}")]
    PlaneFull { generation: u64, cause: String },
    #[error("generation {0} seemed to repeat, but its cells did not; the engine may be faulty")]
    Unconfirmed(u64),
    #[error("there can be at most {0} panes; remove one first")]
    TooManyPanes(usize),
    #[error("this pattern needs a world of at least {needed}, and this one is {world}")]
    HugeClip { needed: Size, world: Size },
    #[error(
        "a selection larger than 8192x8192 cells can be cleared or filled, but not copied, moved or rotated"
    )]
    HugeSelection,
    #[error("the displayed world differs from its replay in {0} cells")]
    UnlikeReplay(u64),
    #[error("that pane has been removed")]
    NoSuchPane,
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<Overflow> for Error {
    fn from(overflow: Overflow) -> Self {
        Self::Engine(overflow.into())
    }
}

impl From<GpuError> for Error {
    fn from(error: GpuError) -> Self {
        Self::Engine(error.into())
    }
}

/// The result of an operation on a world or a simulation.
pub type Result<T> = std::result::Result<T, Error>;

/// The first cell in which an engine differs from the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the engine differs from the reference in generation {generation}, first at cell {cell}, which should be {}",
    match expected { 0 => "dead".to_owned(), 1 => "alive".to_owned(), state => format!("in state {state}") }
)]
#[non_exhaustive]
pub struct Mismatch {
    /// The first generation that differs.
    pub generation: u64,
    /// The first cell that differs, in row-major order.
    pub cell: Cell,
    /// The cell's state in the reference.
    pub expected: u8,
}

/// Why a census does not support a world.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoCensus {
    /// The world has a seat rule or a floor.
    #[error(
        "a census does not support seat rules or worlds with floor, which have no isolated objects"
    )]
    Seats,
    /// The rule has B0, and fills the background of a finite world permanently.
    #[error("a census does not support {0}, because its B0 fills the empty space around objects")]
    NoEmptySpace(Rule),
    /// The rule is not a rule on the 3x3 block or a Generations rule.
    #[error(
        "a census does not support {0}, or any Larger than Life rule, rule table, or History, Super or Investigator rule"
    )]
    Family(Rule),
}
