//! Counts the objects in a world: the groups of cells that, alone, come back to their own shape.

mod claims;
mod classifier;
mod cluster;
mod counter;
mod evolution;
mod find;
mod groups;
mod patch;
mod result;
mod seams;
mod separation;
mod species;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod tiles;
mod trace;

pub use find::{Course, Find};
pub use result::{Census, Entry, Scope};
pub use species::{Kind, Species};
pub use survey::{NoCensus, Survey};
pub use table::write_csv;
