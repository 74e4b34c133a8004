//! Keeps the camera, the focus and the soup controls consistent with the open worlds.

use std::sync::Arc;

use super::Explorer;
use crate::app::controller::{FileSource, ShownWorlds, ViewTile};
use crate::sim::default_density;

impl Explorer {
    /// Updates the camera, the focus and the soup controls after the worlds change from `old` to
    /// `shown`.
    pub(super) fn sync_with_worlds(&mut self, old: Option<&ShownWorlds>, shown: &ShownWorlds) {
        let is_new = old.is_none_or(|old| !Arc::ptr_eq(&old.origin, &shown.origin));
        let crossed = old.filter(|old| old.endless_axes() != shown.endless_axes());
        let state = &mut self.state;
        state.is_loading &= !is_new;
        let space = |shown: &ShownWorlds| (shown.endless_axes(), shown.panes[0].start.spec.size);
        let is_same_space = old.is_some_and(|old| {
            space(old) == space(shown) && (shown.is_on_plane() || old.size() == shown.size())
        });
        let has_file = |shown: &ShownWorlds| {
            shown.origin.file.as_ref().is_some_and(|file| file.source != FileSource::Blank)
        };
        let involves_file = old.is_some_and(|old| has_file(old) || has_file(shown));
        // The camera stays in place for a new soup of the same size, to make comparison easy.
        self.needs_framing |=
            is_new && (!is_same_space || involves_file || self.first_view.is_some());
        if is_new || crossed.is_some() {
            state.editing.selection = None;
            (state.census.pinned, state.census.is_following, self.flight) = (None, false, None);
        }
        if let Some(old) = old {
            let index_of = |id| shown.panes.iter().position(|pane| pane.id == id);
            let moved = |index: usize| index_of(old.panes.get(index)?.id);
            state.focus = moved(state.focus).unwrap_or(state.focus);
            state.difference = state.difference.and_then(|[a, b]| Some([moved(a)?, moved(b)?]));
            if let Some(ViewTile::Pane(index)) = state.enlarged {
                state.enlarged = moved(index).map(ViewTile::Pane);
            }
            let added =
                shown.panes.iter().rposition(|pane| old.panes.iter().all(|it| it.id != pane.id));
            if let Some(added) = added.filter(|_| !is_new) {
                (state.focus, state.enlarged) = (added, None);
                let original = self.pending_duplicate_of.take().and_then(index_of);
                state.difference = original.map(|original| [original, added]).or(state.difference);
            }
        }
        state.clamp_pane_indices();
        let soup_of =
            |shown: &ShownWorlds| shown.panes.get(state.focus).map(|pane| pane.start.as_soup());
        if is_new || old.and_then(soup_of) != soup_of(shown) {
            self.sync_soup_controls();
        }
        if let Some(old) = crossed.filter(|_| !is_new) {
            self.rebase_camera(old.panes[0].extent());
        }
    }

    /// Sets the soup controls to the values of the focused pane.
    pub(super) fn sync_soup_controls(&mut self) {
        let Some(start) = self.state.focused().map(|pane| pane.start.clone()) else { return };
        let for_file =
            crate::world::Soup { density: default_density(start.spec.rule), ..self.state.soup };
        self.state.soup = start.as_soup().unwrap_or(for_file);
    }
}
