//! Names the objects that the user points at.

use super::{Identified, Pointing};
use crate::engine::Cpu;
use crate::sim::census::{Course, Find};
use crate::sim::{self, PaneId, Simulation};
use crate::world::{Area, Offset, Size};

/// A larger selection is left to the census.
const LARGEST_SELECTION: Size = Size::new(400, 400);
/// A quick look is sure to recognise an object within these bounds, so only those are ever given up.
const LARGEST_WATCHED: Size = Size::new(24, 24);
const LONGEST_WATCHED_PERIOD: u32 = 16;

impl Identified {
    /// Answers whatever is asked anew, or everything if the cells `have_changed`.
    pub(super) fn update(
        &mut self,
        asked: Pointing,
        have_changed: bool,
        pane: PaneId,
        simulation: &mut Simulation,
        cpu: &Cpu,
    ) -> sim::Result<()> {
        let (before, Pointing { cursor, hovered_pane, selection, pinned }) = (self.asked, asked);
        if have_changed || (cursor, hovered_pane) != (before.cursor, before.hovered_pane) {
            let cursor = cursor.filter(|_| hovered_pane == Some(pane));
            let finds = cursor.map(|place| objects_at(place, simulation, cpu)).transpose()?;
            self.hovered = finds.into_iter().flatten().next();
        }
        if have_changed || selection != before.selection {
            let is_small = |area: &Area| LARGEST_SELECTION.holds(area.size);
            let census = selection.filter(is_small).map(|area| simulation.census_of(area, cpu));
            self.selected = census.transpose()?.flatten().map(Into::into);
        }
        if have_changed || pinned != before.pinned {
            let own = pinned.filter(|pinned| pinned.pane == pane);
            self.has_lost_pinned =
                own.map_or(Ok(false), |it| is_lost(it.course, simulation, cpu))?;
        }
        self.asked = asked;
        Ok(())
    }
}

fn is_lost(course: Course, simulation: &mut Simulation, cpu: &Cpu) -> sim::Result<bool> {
    if !LARGEST_WATCHED.holds(course.area.size) || course.period > LONGEST_WATCHED_PERIOD {
        return Ok(false);
    }
    let expected = course.area_at(simulation.generation()).centre();

    let is_it = |find: &Find| {
        (find.course.period, find.course.displacement) == (course.period, course.displacement)
    };
    Ok(!objects_at(expected, simulation, cpu)?.iter().any(is_it))
}

fn objects_at(place: Offset, simulation: &mut Simulation, cpu: &Cpu) -> sim::Result<Vec<Find>> {
    let corner = simulation.origin();
    let Some(cell) = simulation.spec().topology().resolve(place - corner) else {
        return Ok(Vec::new());
    };
    Ok(simulation.objects_at(cell, cpu)?.into_iter().map(|find| find.moved(corner)).collect())
}
