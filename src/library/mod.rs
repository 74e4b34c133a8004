//! Classic patterns of Conway's Life, built into the program.

mod catalogue;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use catalogue::PATTERNS;

use crate::format;
use crate::rule::{NamedRule, Rule};
use crate::world::Clip;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PatternKind {
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Puffer,
    Methuselah,
}

impl fmt::Display for PatternKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Methuselah => "methuselah",
        })
    }
}

/// A built-in pattern.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub name: &'static str,
    pub kind: PatternKind,
    /// One sentence, with the period, speed or lifespan.
    pub description: &'static str,
    rle: &'static str,
}

impl Entry {
    pub(crate) fn document(&self) -> format::Document {
        format::read(self.rle.as_bytes(), None).expect("the tests read every entry")
    }

    pub(crate) fn clip(&self) -> Clip {
        format::clip_from_text(self.rle, Rule::LIFE).expect("the tests read every entry")
    }
}

/// The single cell that a named rule is usually started from, or `None` if it starts from a soup.
pub(crate) fn start_for(rule: Rule) -> Option<format::Document> {
    let letter = char::from(b'A' + NamedRule::of(rule)?.start_state? - 1);
    let rle = format!("x = 1, y = 1, rule = {rule}\n{letter}!");
    Some(format::read(rle.as_bytes(), None).expect("the tests read every start"))
}

/// The apgcode and common name of each object that has a name.
pub(crate) fn named_objects() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("../../patterns/names.txt").lines();
    lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

pub(crate) fn name_of(apgcode: &str) -> Option<&'static str> {
    named_objects().find(|&(code, _)| code == apgcode).map(|(_, name)| name)
}

/// The entries that contain every word of `query`, ignoring case. Name matches come first.
pub(crate) fn search(query: &str) -> impl Iterator<Item = &'static Entry> + use<> {
    let query = query.to_lowercase();
    let matches = |text: &str| {
        let text = text.to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let mut found: Vec<_> = PATTERNS
        .iter()
        .filter(|entry| matches(&format!("{} {} {}", entry.name, entry.kind, entry.description)))
        .collect();
    found.sort_by_key(|entry| !matches(entry.name));
    found.into_iter()
}
