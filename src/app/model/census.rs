//! The state of the Census panel, and of the object that the user has pinned.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::app::controller::{CensusResults, PaneCensus};
use crate::format::Selection;
use crate::sim::PaneId;
use crate::sim::census::{CensusEntry, FoundObject, ObjectKind, Species};
use crate::world::{Bitmap, Cell, Clip, Layer, Offset, Spec};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SortOrder {
    #[default]
    CommonestFirst,
    RarestFirst,
}

/// The direction in which to step through a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepDirection {
    Next,
    Previous,
}

#[derive(Clone, Debug)]
pub(crate) enum CensusAction {
    /// Opens or closes the panel. Opening it takes a census unless the last one is still current.
    ShowPanel(bool),
    Take,
    Sort(SortOrder),
    Filter(Option<ObjectKind>),
    /// Chooses a species, and moves the camera to its first object in a pane.
    Choose {
        apgcode: String,
        pane: PaneId,
    },
    /// Moves the camera to the next or previous object of the chosen species.
    Visit(StepDirection),
    /// Moves the camera to the next area that has a spaceship or unsettled cells.
    VisitActiveArea,
    Pin(Option<PinnedObject>),
    /// Sets whether the camera follows the pinned object.
    Follow(bool),
    /// Copies one phase of an object as RLE.
    CopyObject(PinnedObject),
    /// Asks for a file, and saves one phase of an object in it.
    SaveObject(PinnedObject),
}

/// One row of the panel: a species and its count in each pane.
pub(crate) struct CensusRow {
    pub species: Arc<Species>,
    /// The count in each pane of the census.
    pub counts: Vec<u64>,
    /// The first pane that contains the species, if the species occurs under only one rule and at
    /// least one other rule was counted.
    pub only_in: Option<usize>,
}

/// The species that is highlighted, and the object of that species that was last visited.
#[derive(Clone, Debug)]
pub(crate) struct ChosenSpecies {
    pub apgcode: String,
    pub pane: PaneId,
    /// The index of the current object in the species' list of positions.
    pub index: usize,
}

/// An object whose details are displayed in an overlay.
#[derive(Clone, Debug)]
pub(crate) struct PinnedObject {
    pub pane: PaneId,
    pub find: FoundObject,
}

impl PinnedObject {
    /// The first phase of the object's species, without any cells that are near the object.
    pub(crate) fn pattern(&self, spec: Spec) -> Option<Selection> {
        let phase = self.find.species.phases().into_iter().next()?;
        let bitmap = |layer: Layer| {
            let mut bitmap = Bitmap::new(phase.size);
            for &(Offset { x, y }, state) in &phase.cells {
                bitmap.set(Cell { x: x as u32, y: y as u32 }, layer.bit_of(state));
            }
            (layer, bitmap)
        };
        let clip = Clip::new(phase.size, spec.state_layers().iter().copied().map(bitmap));
        Some(Selection::new(clip, spec.rule, 0))
    }
}

/// The state of the Census panel.
#[derive(Default)]
pub(crate) struct CensusView {
    pub is_open: bool,
    pub order: SortOrder,
    pub filter: Option<ObjectKind>,
    pub censuses: Option<Arc<CensusResults>>,
    /// The rows after filtering and sorting.
    pub rows: Vec<CensusRow>,
    pub chosen: Option<ChosenSpecies>,
    pub pinned: Option<PinnedObject>,
    pub is_following: bool,
}

impl CensusView {
    /// Replaces the displayed censuses. If they differ from the current ones, this clears the
    /// chosen species and rebuilds the rows.
    pub(crate) fn set_censuses(&mut self, censuses: Option<Arc<CensusResults>>) {
        if self.censuses.as_ref().map(Arc::as_ptr) != censuses.as_ref().map(Arc::as_ptr) {
            (self.censuses, self.chosen) = (censuses, None);
            self.rebuild_rows();
        }
    }

    /// Rebuilds the rows from the censuses, the filter and the sort order.
    pub(crate) fn rebuild_rows(&mut self) {
        let panes = self.censuses.as_ref().map_or(&[][..], |censuses| &censuses.panes);
        let successful = || {
            panes
                .iter()
                .enumerate()
                .filter_map(|(index, pane)| Some((index, pane.census.as_ref().ok()?)))
        };
        let mut rows = BTreeMap::new();
        for (index, census) in successful() {
            for CensusEntry { species, count, .. } in &census.entries {
                let blank = || CensusRow {
                    species: species.clone(),
                    counts: vec![0; panes.len()],
                    only_in: None,
                };
                rows.entry(&species.apgcode).or_insert_with(blank).counts[index] = *count;
            }
        }
        self.rows = rows.into_values().collect();
        self.rows.retain(|row| self.filter.is_none_or(|kind| kind == row.species.kind()));
        for CensusRow { counts, only_in, .. } in &mut self.rows {
            *only_in = counts.iter().position(|&count| count > 0).filter(|&first| {
                let mut others = successful()
                    .filter(|&(index, _)| panes[index].spec.rule != panes[first].spec.rule)
                    .peekable();
                others.peek().is_some() && others.all(|(index, _)| counts[index] == 0)
            });
        }
        // Among species with equal counts, a longer period or apgcode sorts as rarer.
        self.rows.sort_by_key(|CensusRow { counts, species, .. }| {
            (std::cmp::Reverse(counts.iter().sum::<u64>()), species.period, species.apgcode.len())
        });
        if self.order == SortOrder::RarestFirst {
            self.rows.reverse();
        }
    }

    pub(crate) fn of_pane(&self, pane: PaneId) -> Option<&PaneCensus> {
        self.censuses.as_ref()?.panes.iter().find(|it| it.id == pane)
    }

    /// The census entry of the chosen species in a pane, if the pane contains that species.
    pub(crate) fn chosen_in(&self, pane: PaneId) -> Option<&CensusEntry> {
        self.of_pane(pane)?.census.as_ref().ok()?.entry(&self.chosen.as_ref()?.apgcode)
    }

    pub(crate) fn chosen_object(&self) -> Option<PinnedObject> {
        let &ChosenSpecies { pane, index, .. } = self.chosen.as_ref()?;
        let (entry, census) = (self.chosen_in(pane)?, self.of_pane(pane)?.census.as_ref().ok()?);
        let location = *entry.locations.get(index)?;
        let find = entry.find(location, self.censuses.as_ref()?.generation);
        Some(PinnedObject { pane, find: find.moved(census.shift_of(location)) })
    }

    /// Steps to the next or previous object of the chosen species, wrapping round.
    pub(crate) fn step_to_object(&mut self, direction: StepDirection) {
        let count = self
            .chosen
            .as_ref()
            .and_then(|it| self.chosen_in(it.pane))
            .map(|it| it.locations.len());
        if let Some((choice, count)) = self.chosen.as_mut().zip(count) {
            choice.index = (choice.index
                + if direction == StepDirection::Next { 1 } else { count - 1 })
                % count;
        }
    }
}
