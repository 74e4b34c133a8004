//! Converts the Record dialog's settings to a recording plan.

use std::path::PathBuf;

use crate::app::model::recording::{RecordSettings, RecordedArea};
use crate::app::model::state::State;
use crate::record::{Framing, RecordLength, RecordPlan};
use crate::sim::DEFAULT_MAX_STEPS;
use crate::view::Point;
use crate::world::{Area, Edges, Offset, Region};

impl State {
    pub(crate) fn recording_plan(&self, output: PathBuf) -> RecordPlan {
        let RecordSettings {
            starts_over, frames, until_stable, every, fps, ref title, extent, ..
        } = self.recording;
        let length = if until_stable {
            RecordLength::UntilStable { max_steps: DEFAULT_MAX_STEPS }
        } else {
            RecordLength::Frames(frames)
        };
        let framing = self.framing_of(extent).unwrap_or(Framing::World);
        let (title, palette) = (title.clone(), self.preferences.palette());
        let look = self.preferences.display_options();
        RecordPlan {
            output,
            starts_over,
            length,
            every,
            avoids_strobing: self.recording.avoids_strobing,
            fps,
            title,
            palette,
            colouring: look.colouring(),
            resolution: self.recording.resolution,
            framing,
        }
    }

    fn framing_of(&self, extent: RecordedArea) -> Option<Framing> {
        let camera = self.camera.filter(|_| extent != RecordedArea::World)?;
        let (world, viewport) = (camera.world(), camera.viewport());
        // On a hexagonal grid, these two corners of the view span the cells that just fit in it.
        let top_right = Point { x: f64::from(viewport.width) - 0.5, y: 0.5 };
        let bottom_left = Point { x: 0.5, y: f64::from(viewport.height) - 0.5 };
        let [near, far] = match self.editing.selection.filter(|_| extent == RecordedArea::Selection)
        {
            Some(Area { corner, size }) => [
                corner,
                Offset {
                    x: corner.x + i64::from(size.width) - 1,
                    y: corner.y + i64::from(size.height) - 1,
                },
            ],
            None => [top_right, bottom_left].map(|pixel| camera.offset_from_pixel(pixel)),
        };
        if camera.edges().is_endless() {
            return Some(Framing::PlaneArea(Area::between(
                near,
                far,
                self.focused()?.spec.largest_size(),
            )));
        }
        let [near, far] = [near, far].map(|position| position - camera.extent().corner);
        let wraps = self.panes().iter().all(|pane| pane.spec.edges.repeats());
        let edges = if wraps { Edges::Torus } else { Edges::Bounded };
        let area = Area::between(
            edges.around(world).nearest(near),
            edges.around(world).nearest(far),
            world,
        );
        let corner = edges.around(world).resolve(area.corner)?;
        // An axis that is visible in full starts at the world's edge.
        let start = |at: u32, length: u32, whole: u32| if length == whole { 0 } else { at };
        let (x, y) = (
            start(corner.x, area.size.width, world.width),
            start(corner.y, area.size.height, world.height),
        );
        Some(Framing::Region(Region { x, y, size: area.size }))
    }
}
