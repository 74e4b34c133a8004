//! The state of the rule gallery: the rules that it lists, and their measured behaviour.

use std::collections::HashMap;
use std::sync::Arc;

use super::preview::Preview;
use crate::engine::Cpu;
use crate::rule::{NAMED_RULES, NamedRule, Rule};
use crate::sim;
use crate::sim::census::Species;
use crate::sim::class::Class;
use crate::world::{Density, Size};

pub(crate) const THUMBNAIL_SIZE: Size = Size::new(88, 52);

/// The `CENSUS_` constants describe the soup that is searched for spaceships.
pub(crate) const CENSUS_SIDE: u32 = 512;
pub(crate) const CENSUS_GENERATIONS: [u64; 3] = [20, 100, 500];

/// The set of rules that the gallery lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RuleCollection {
    #[default]
    Named,
    /// The rules that differ from the current one in a single birth or survival count.
    OneToggleAway,
}

/// The cyclic rule's spirals have filled a thumbnail by this generation.
const SPIRAL_GENERATION: u64 = 500;

/// Creates an animated thumbnail. A rule with large structures gets a world with sides twice as long.
pub(crate) fn thumbnail(rule: Rule, density: Density, cpu: &Cpu) -> sim::Result<Preview> {
    let forms_spirals = NamedRule::of(rule).is_some_and(|named| named.name == "cyclic");
    let scale = if forms_spirals { 2 } else { rule.range().min(2) };
    let size = Size::new(scale * THUMBNAIL_SIZE.width, scale * THUMBNAIL_SIZE.height);
    let preview = Preview::new(rule, size, density, cpu)?;
    Ok(if forms_spirals { preview.warmed_up_to(SPIRAL_GENERATION) } else { preview })
}

/// The measured behaviour of a rule's soups.
pub(crate) struct RuleProfile {
    pub class: Class,
    /// The spaceships that were found, with the commonest first.
    pub spaceships: Vec<Arc<Species>>,
}

/// The conditions that a rule's profile must meet for the rule to be listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GalleryFilter {
    pub class: Option<Class>,
    pub needs_spaceships: bool,
}

/// One rule in the gallery.
pub(crate) struct GalleryEntry {
    pub rule: Rule,
    pub title: String,
    pub description: String,
    /// The recommended density of a named rule.
    pub recommended_density: Option<Density>,
    /// The density of the thumbnail, and of the soups that classify the rule.
    pub density: Density,
    pub preview: Preview,
}

/// The gallery. Closing the dialog clears `entries`, and keeps the other fields.
#[derive(Default)]
pub(crate) struct Gallery {
    pub collection: RuleCollection,
    pub filter: GalleryFilter,
    pub entries: Vec<GalleryEntry>,
    /// The cached profiles, each with the density at which it was measured.
    profiles: HashMap<Rule, (Density, RuleProfile)>,
}

impl Gallery {
    /// Fills the gallery with a collection. `current` and `density` are the focused pane's rule and
    /// density. The density is used for rules that have no recommended one.
    pub(crate) fn open(
        &mut self,
        collection: RuleCollection,
        current: Rule,
        density: Density,
        cpu: &Cpu,
    ) -> sim::Result<()> {
        let entry = |rule: Rule,
                     title: String,
                     description: String,
                     recommended_density: Option<Density>| {
            let density = recommended_density.unwrap_or(density);
            let preview = thumbnail(rule, density, cpu)?;
            Ok(GalleryEntry { rule, title, description, recommended_density, density, preview })
        };
        let named = |named: &NamedRule| {
            entry(
                named.rule(),
                named.title.to_owned(),
                named.description.to_owned(),
                Density::new(named.density),
            )
        };
        let toggled = |rule: Rule| {
            let known = NamedRule::of(rule).map(|named| format!("; known as {}", named.title));
            entry(
                rule,
                rule.to_string(),
                current.describe_change_to(rule) + &known.unwrap_or_default(),
                None,
            )
        };
        self.entries = match collection {
            RuleCollection::Named => NAMED_RULES.iter().map(named).collect::<sim::Result<_>>()?,
            RuleCollection::OneToggleAway => {
                current.one_toggle_away().into_iter().map(toggled).collect::<sim::Result<_>>()?
            }
        };
        self.collection = collection;
        Ok(())
    }

    pub(crate) fn profile_of(&self, entry: &GalleryEntry) -> Option<&RuleProfile> {
        let known = self.profiles.get(&entry.rule).filter(|(density, _)| *density == entry.density);
        known.map(|(_, profile)| profile)
    }

    pub(crate) fn set_profile(&mut self, rule: Rule, profile: RuleProfile) {
        if let Some(entry) = self.entries.iter().find(|entry| entry.rule == rule) {
            self.profiles.insert(rule, (entry.density, profile));
        }
    }

    /// The entries whose profile has not been measured yet.
    pub(crate) fn unmeasured(&self) -> impl Iterator<Item = &GalleryEntry> {
        self.entries.iter().filter(|entry| self.profile_of(entry).is_none())
    }

    pub(crate) fn filtered(&self) -> impl Iterator<Item = &GalleryEntry> {
        let GalleryFilter { class, needs_spaceships } = self.filter;
        let passes = move |it: &RuleProfile| {
            class.is_none_or(|class| class == it.class)
                && !(needs_spaceships && it.spaceships.is_empty())
        };
        self.entries.iter().filter(move |entry| {
            self.filter == GalleryFilter::default() || self.profile_of(entry).is_some_and(passes)
        })
    }
}
