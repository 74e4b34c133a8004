//! The demonstration worlds that the Scenes dialog lists.

use crate::app::controller::{FileSource, LoadedFile, Speed, WorldSetup};
use crate::library::{self, PATTERNS};
use crate::rule::{NamedRule, Rule};
use crate::sim::WorldOptions;
use crate::world::{Density, Size};

/// A demonstration world that opens with one click.
#[derive(Debug)]
pub(crate) struct DemoScene {
    pub title: &'static str,
    pub description: &'static str,
    /// The name of each pane's rule.
    rules: &'static [&'static str],
    pub source: SceneSource,
    generations_per_second: Option<u64>,
}

/// The initial cells of a scene.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SceneSource {
    /// A square soup at the first rule's recommended density. `zoom` is in points a cell, and
    /// `None` selects the default view.
    Soup { side: u32, zoom: Option<f64> },
    /// The library pattern with this name, on the plane.
    Pattern(&'static str),
}

pub(crate) const SCENES: &[DemoScene] = &[
    DemoScene {
        title: "A billion cells",
        description: "Life on a 32768x32768 torus. Zoom out to see it all",
        rules: &["life"],
        source: SceneSource::Soup { side: 32768, zoom: Some(1.0) },
        generations_per_second: None,
    },
    DemoScene {
        title: "An acorn",
        description: "Seven cells that grow for 5,206 generations, on the plane",
        rules: &["life"],
        source: SceneSource::Pattern("Acorn"),
        generations_per_second: Some(60),
    },
    DemoScene {
        title: "Bosco's bugs",
        description: "Round spaceships under a Larger than Life rule",
        rules: &["bosco"],
        source: SceneSource::Soup { side: 1024, zoom: Some(2.0) },
        generations_per_second: Some(30),
    },
    DemoScene {
        title: "Four rules, one soup",
        description: "Brian's Brain, Star Wars, Life and HighLife, side by side",
        rules: &["brians-brain", "star-wars", "life", "highlife"],
        source: SceneSource::Soup { side: 1024, zoom: Some(3.0) },
        generations_per_second: Some(20),
    },
    DemoScene {
        title: "The two seat rules",
        description: "One layout under both parts of Advent of Code 2020 day 11",
        rules: &["seats", "seats-visible"],
        source: SceneSource::Soup { side: 96, zoom: None },
        generations_per_second: Some(10),
    },
    DemoScene {
        title: "Spirals",
        description: "A cyclic rule with fourteen states, which forms spirals",
        rules: &["cyclic"],
        source: SceneSource::Soup { side: 768, zoom: Some(2.0) },
        generations_per_second: Some(30),
    },
];

impl DemoScene {
    pub(crate) fn rules(&self) -> impl Iterator<Item = Rule> {
        self.rules.iter().map(|name| name.parse().expect("a test opens every scene"))
    }

    /// The first pane's rule and its recommended density.
    pub(crate) fn soup(&self) -> (Rule, Density) {
        let rule = self.rules().next().unwrap_or(Rule::LIFE);
        let density = NamedRule::of(rule).and_then(|named| Density::new(named.density));
        (rule, density.unwrap_or(Density::FOR_LIFE))
    }

    pub(crate) fn pattern(&self) -> Option<&'static library::Entry> {
        PATTERNS
            .iter()
            .find(|entry| matches!(self.source, SceneSource::Pattern(name) if name == entry.name))
    }

    pub(crate) fn speed(&self) -> Speed {
        Speed::nearest(self.generations_per_second)
    }

    pub(crate) fn recipe(&self) -> WorldSetup {
        let file = self.pattern().map(|entry| LoadedFile {
            name: entry.name.to_owned(),
            source: FileSource::Library,
            document: entry.document().into(),
        });
        let size = match self.source {
            SceneSource::Soup { side, .. } => Some(Size::square(side)),
            SceneSource::Pattern(_) => None,
        };
        let density = size.map(|_| self.soup().1);
        let options =
            |rule| WorldOptions { rule: Some(rule), size, density, ..WorldOptions::default() };
        WorldSetup { file, panes: self.rules().map(options).collect() }
    }
}
