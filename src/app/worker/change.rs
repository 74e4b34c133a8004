//! Changes to a world's settings. They are worked out against the world that is loaded when their
//! turn comes, which need not be the one that the window was showing when they were asked for.

use super::{Recipe, World};
use crate::rule::Rule;
use crate::sim::{WorldOptions, default_density, default_edges};
use crate::world::{Edges, Size, Soup, Spec};

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Rule(Rule),
    /// As `Rule`, but a soup of the wrong kind for it is replaced.
    Preset(Rule),
    Edges(Edges),
    Size(Size),
    Soup(Soup),
}

pub enum Effect {
    /// The cells stay.
    Laws(Rule, Edges),
    NewWorld(Box<Recipe>),
}

impl Change {
    pub fn effect_on(self, world: &World, Spec { rule, size, edges, has_floor }: Spec) -> Effect {
        let soup = world.start.as_soup();
        let same = WorldOptions {
            rule: Some(rule),
            size: Some(size),
            edges: Some(edges),
            density: soup.map(|soup| soup.density),
            seed: soup.map(|soup| soup.seed),
        };
        let (file, options) = match self {
            Self::Preset(rule) if soup.is_some() && has_floor != rule.is_seats() => {
                let (edges, density) = (Some(default_edges(rule)), Some(default_density(rule)));
                (None, WorldOptions { rule: Some(rule), edges, density, ..same })
            }
            Self::Rule(rule) | Self::Preset(rule) => return Effect::Laws(rule, edges),
            Self::Edges(edges) => return Effect::Laws(rule, edges),
            Self::Size(size) => (world.file.clone(), WorldOptions { size: Some(size), ..same }),
            Self::Soup(soup) => {
                (None, WorldOptions { density: Some(soup.density), seed: Some(soup.seed), ..same })
            }
        };
        Effect::NewWorld(Recipe { file, options }.into())
    }
}
