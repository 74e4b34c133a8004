//! The census as the panel lists it, and the object that is being looked at.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::app::controller::{Censuses, PaneCensus};
use crate::sim::PaneId;
use crate::sim::census::{Entry, Find, Kind, Species};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    CommonestFirst,
    RarestFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Onward {
    Next,
    Previous,
}

#[derive(Clone, Debug)]
pub enum CensusAction {
    /// Opening it takes a census, unless the last one still holds.
    ShowPanel(bool),
    Take,
    Sort(Order),
    Filter(Option<Kind>),
    /// Flies to the first object of a species in a pane.
    Choose {
        apgcode: String,
        pane: PaneId,
    },
    /// Flies to another object of the chosen species.
    Visit(Onward),
    VisitActivePlace,
    Pin(Option<Pinned>),
    Follow(bool),
}

/// One species, across the panes.
pub struct Row {
    pub species: Arc<Species>,
    /// For each pane of the census.
    pub counts: Vec<u64>,
    /// The first of the panes that have it, if they all have one rule and another rule was counted too.
    pub only_in: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub apgcode: String,
    pub pane: PaneId,
    /// Among the species' places.
    pub index: usize,
}

/// An object that has a card of its own.
#[derive(Clone, Debug)]
pub struct Pinned {
    pub pane: PaneId,
    pub find: Find,
}

#[derive(Default)]
pub struct CensusView {
    pub is_open: bool,
    pub order: Order,
    pub filter: Option<Kind>,
    pub censuses: Option<Arc<Censuses>>,
    /// In order, and filtered.
    pub rows: Vec<Row>,
    pub chosen: Option<Choice>,
    pub pinned: Option<Pinned>,
    pub is_following: bool,
}

impl CensusView {
    /// Takes up another census, or none.
    pub fn show(&mut self, censuses: Option<Arc<Censuses>>) {
        if self.censuses.as_ref().map(Arc::as_ptr) != censuses.as_ref().map(Arc::as_ptr) {
            (self.censuses, self.chosen) = (censuses, None);
            self.list();
        }
    }

    /// Makes the rows again.
    pub fn list(&mut self) {
        let panes = self.censuses.as_ref().map_or(&[][..], |censuses| &censuses.panes);
        let counted = || {
            panes
                .iter()
                .enumerate()
                .filter_map(|(index, pane)| Some((index, pane.census.as_ref().ok()?)))
        };
        let mut rows = BTreeMap::new();
        for (index, census) in counted() {
            for Entry { species, count, .. } in &census.entries {
                let blank = || Row {
                    species: species.clone(),
                    counts: vec![0; panes.len()],
                    only_in: None,
                };
                rows.entry(&species.apgcode).or_insert_with(blank).counts[index] = *count;
            }
        }
        self.rows = rows.into_values().collect();
        self.rows.retain(|row| self.filter.is_none_or(|kind| kind == row.species.kind()));
        for Row { counts, only_in, .. } in &mut self.rows {
            *only_in = counts.iter().position(|&count| count > 0).filter(|&first| {
                let mut others = counted()
                    .filter(|&(index, _)| panes[index].spec.rule != panes[first].spec.rule)
                    .peekable();
                others.peek().is_some() && others.all(|(index, _)| counts[index] == 0)
            });
        }
        // Among equally rare ones, the longer period or the longer code is the more remarkable.
        self.rows.sort_by_key(|Row { counts, species, .. }| {
            (std::cmp::Reverse(counts.iter().sum::<u64>()), species.period, species.apgcode.len())
        });
        if self.order == Order::RarestFirst {
            self.rows.reverse();
        }
    }

    pub fn of_pane(&self, pane: PaneId) -> Option<&PaneCensus> {
        self.censuses.as_ref()?.panes.iter().find(|own| own.id == pane)
    }

    /// The chosen species in a pane, if it has any.
    pub fn chosen_in(&self, pane: PaneId) -> Option<&Entry> {
        self.of_pane(pane)?.census.as_ref().ok()?.entry(&self.chosen.as_ref()?.apgcode)
    }

    pub fn chosen_object(&self) -> Option<Pinned> {
        let &Choice { pane, index, .. } = self.chosen.as_ref()?;
        let entry = self.chosen_in(pane)?;
        Some(Pinned {
            pane,
            find: entry
                .find(*entry.places.get(index)?, self.censuses.as_ref()?.generation)
                .moved(self.of_pane(pane)?.corner),
        })
    }

    pub fn choose_another(&mut self, onward: Onward) {
        let places =
            self.chosen.as_ref().and_then(|it| self.chosen_in(it.pane)).map(|it| it.places.len());
        if let Some((choice, count)) = self.chosen.as_mut().zip(places) {
            choice.index =
                (choice.index + if onward == Onward::Next { 1 } else { count - 1 }) % count;
        }
    }
}
