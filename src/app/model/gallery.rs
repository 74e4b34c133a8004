//! Rules to choose from, and what is known of each.

use std::collections::HashMap;
use std::sync::Arc;

use super::preview::Preview;
use crate::engine::Cpu;
use crate::rule::{NAMED_RULES, NamedRule, Rule};
use crate::sim;
use crate::sim::census::Species;
use crate::sim::class::Class;
use crate::world::{Density, Size};

pub const THUMBNAIL: Size = Size::new(88, 52);

/// The soups that give a rule its class, and the one that is searched for spaceships.
pub const TRIAL_SIDE: u32 = 64;
pub const TRIAL_SEEDS: u64 = 16;
pub const TRIAL_GENERATIONS: u64 = 3000;
pub const CENSUS_SIDE: u32 = 512;
pub const CENSUS_GENERATIONS: [u64; 3] = [20, 100, 500];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Collection {
    #[default]
    Named,
    OneToggleAway,
}

/// A rule of a longer range needs more cells to show what it does.
pub fn thumbnail(rule: Rule, density: Density, cpu: &Cpu) -> sim::Result<Preview> {
    let scale = rule.range().min(2);
    Preview::new(rule, Size::new(scale * THUMBNAIL.width, scale * THUMBNAIL.height), density, cpu)
}

/// What a rule's soups do.
pub struct Character {
    pub class: Class,
    /// The commonest first.
    pub spaceships: Vec<Arc<Species>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub class: Option<Class>,
    pub needs_spaceships: bool,
}

pub struct Entry {
    pub rule: Rule,
    pub title: String,
    pub description: String,
    /// The density that suits the rule, if that is known.
    pub suited_density: Option<Density>,
    /// That of the thumbnail, and of the soups that the rule is judged by.
    pub density: Density,
    pub preview: Preview,
}

/// All but the entries outlasts the dialog.
#[derive(Default)]
pub struct Gallery {
    pub collection: Collection,
    pub filter: Filter,
    pub entries: Vec<Entry>,
    /// Each with the density at which it was measured.
    characters: HashMap<Rule, (Density, Character)>,
}

impl Gallery {
    /// Fills the gallery for someone whose own soup has the `current` rule and this `density`.
    pub fn open(
        &mut self,
        collection: Collection,
        current: Rule,
        density: Density,
        cpu: &Cpu,
    ) -> sim::Result<()> {
        let entry =
            |rule: Rule, title: String, description: String, suited_density: Option<Density>| {
                let density = suited_density.unwrap_or(density);
                let preview = thumbnail(rule, density, cpu)?;
                Ok(Entry { rule, title, description, suited_density, density, preview })
            };
        let named = |named: &NamedRule| {
            entry(
                named.rule(),
                named.title.to_owned(),
                named.description.to_owned(),
                Density::new(named.density),
            )
        };
        let near = |rule: Rule| {
            let known = NamedRule::of(rule).map(|named| format!("; known as {}", named.title));
            entry(
                rule,
                rule.to_string(),
                current.change_to(rule) + &known.unwrap_or_default(),
                None,
            )
        };
        self.entries = match collection {
            Collection::Named => NAMED_RULES.iter().map(named).collect::<sim::Result<_>>()?,
            Collection::OneToggleAway => {
                current.one_toggle_away().into_iter().map(near).collect::<sim::Result<_>>()?
            }
        };
        self.collection = collection;
        Ok(())
    }

    pub fn character_of(&self, entry: &Entry) -> Option<&Character> {
        let known =
            self.characters.get(&entry.rule).filter(|(density, _)| *density == entry.density);
        known.map(|(_, character)| character)
    }

    pub fn learn(&mut self, rule: Rule, character: Character) {
        if let Some(entry) = self.entries.iter().find(|entry| entry.rule == rule) {
            self.characters.insert(rule, (entry.density, character));
        }
    }

    /// The entries whose character is still to be measured.
    pub fn unmeasured(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| self.character_of(entry).is_none())
    }

    pub fn filtered(&self) -> impl Iterator<Item = &Entry> {
        let Filter { class, needs_spaceships } = self.filter;
        let passes = move |it: &Character| {
            class.is_none_or(|class| class == it.class)
                && !(needs_spaceships && it.spaceships.is_empty())
        };
        self.entries.iter().filter(move |entry| {
            self.filter == Filter::default() || self.character_of(entry).is_some_and(passes)
        })
    }
}
