//! Worlds that are worth a look, and open with one click.

use crate::app::controller::{File, Recipe, Source, Speed};
use crate::library::{self, PATTERNS};
use crate::rule::{NamedRule, Rule};
use crate::sim::WorldOptions;
use crate::world::{Density, Size};

#[derive(Debug)]
pub struct ReadyScene {
    pub title: &'static str,
    pub description: &'static str,
    /// One for each pane, by name.
    rules: &'static [&'static str],
    pub contents: Contents,
    generations_per_second: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub enum Contents {
    /// At the density that suits the first rule, and seen at so many points a cell or else whole.
    Soup { side: u32, zoom: Option<f64> },
    /// From the library, on the plane.
    Pattern(&'static str),
}

pub const SCENES: &[ReadyScene] = &[
    ReadyScene {
        title: "A billion cells",
        description: "Life on a 32768x32768 torus. Zoom out to see it all",
        rules: &["life"],
        contents: Contents::Soup { side: 32768, zoom: Some(1.0) },
        generations_per_second: None,
    },
    ReadyScene {
        title: "An acorn",
        description: "Seven cells that grow for 5,206 generations, on the plane",
        rules: &["life"],
        contents: Contents::Pattern("Acorn"),
        generations_per_second: Some(60),
    },
    ReadyScene {
        title: "Bosco's bugs",
        description: "Larger than Life: each cell counts 121, and round bugs glide",
        rules: &["bosco"],
        contents: Contents::Soup { side: 1024, zoom: Some(2.0) },
        generations_per_second: Some(30),
    },
    ReadyScene {
        title: "Four rules, one soup",
        description: "Brian's Brain, Star Wars, Life and HighLife, side by side",
        rules: &["brians-brain", "star-wars", "life", "highlife"],
        contents: Contents::Soup { side: 1024, zoom: Some(3.0) },
        generations_per_second: Some(20),
    },
    ReadyScene {
        title: "The two seat rules",
        description: "One hall fills under both parts of Advent of Code 2020 day 11",
        rules: &["seats", "seats-visible"],
        contents: Contents::Soup { side: 96, zoom: None },
        generations_per_second: Some(10),
    },
    ReadyScene {
        title: "Spirals",
        description: "Fourteen states chase each other, until spirals take over",
        rules: &["cyclic"],
        contents: Contents::Soup { side: 768, zoom: Some(2.0) },
        generations_per_second: Some(30),
    },
];

impl ReadyScene {
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        self.rules.iter().map(|name| name.parse().expect("a test opens every scene"))
    }

    /// The first rule, and the density that suits it.
    pub fn soup(&self) -> (Rule, Density) {
        let rule = self.rules().next().unwrap_or(Rule::LIFE);
        let density = NamedRule::of(rule).and_then(|named| Density::new(named.density));
        (rule, density.unwrap_or(Density::FOR_LIFE))
    }

    pub fn pattern(&self) -> Option<&'static library::Entry> {
        PATTERNS
            .iter()
            .find(|entry| matches!(self.contents, Contents::Pattern(name) if name == entry.name))
    }

    pub fn speed(&self) -> Speed {
        Speed::nearest(self.generations_per_second)
    }

    pub fn recipe(&self) -> Recipe {
        let file = self.pattern().map(|entry| File {
            name: entry.name.to_owned(),
            source: Source::Library,
            document: entry.document().into(),
        });
        let size = match self.contents {
            Contents::Soup { side, .. } => Some(Size::new(side, side)),
            Contents::Pattern(_) => None,
        };
        let density = size.map(|_| self.soup().1);
        let options =
            |rule| WorldOptions { rule: Some(rule), size, density, ..WorldOptions::default() };
        Recipe { file, panes: self.rules().map(options).collect() }
    }
}
