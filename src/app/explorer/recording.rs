//! Turns the Record dialog's settings into a plan.

use std::path::PathBuf;

use crate::app::model::recording::{Extent, RecordSettings};
use crate::app::model::state::State;
use crate::record::{Framing, Length, Plan};
use crate::sim::DEFAULT_MAX_STEPS;
use crate::view::Point;
use crate::world::{Area, Edges, Offset, Region};

impl State {
    pub fn recording_plan(&self, output: PathBuf) -> Plan {
        let RecordSettings { frames, until_stable, every, fps, ref title, extent, .. } =
            self.recording;
        let length = if until_stable {
            Length::UntilStable { max_steps: DEFAULT_MAX_STEPS }
        } else {
            Length::Frames(frames)
        };
        let framing = self.region_of(extent).map_or(Framing::World, Framing::Region);
        let (title, palette) = (title.clone(), self.preferences.palette());
        Plan { output, length, every, fps, title, palette, resolution: None, framing }
    }

    fn region_of(&self, extent: Extent) -> Option<Region> {
        let camera = self.camera.filter(|_| extent != Extent::World)?;
        let (world, viewport) = (camera.world(), camera.viewport());
        let far = Point { x: f64::from(viewport.width) - 0.5, y: f64::from(viewport.height) - 0.5 };
        let [near, far] = match self.editing.selection.filter(|_| extent == Extent::Selection) {
            Some(Area { corner, size }) => [
                corner,
                Offset {
                    x: corner.x + i64::from(size.width) - 1,
                    y: corner.y + i64::from(size.height) - 1,
                },
            ],
            None => [Point::default(), far].map(|pixel| camera.offset_from_pixel(pixel)),
        };
        // On the plane, whatever is recorded lies within the present extent.
        let [near, far] = [near, far].map(|place| place - camera.extent().corner);
        let wraps = self.panes().iter().all(|pane| pane.spec.edges.repeats());
        let edges = if wraps { Edges::Torus } else { Edges::Bounded };
        let area = Area::between(
            edges.around(world).nearest(near),
            edges.around(world).nearest(far),
            world,
        );
        let corner = edges.around(world).resolve(area.corner)?;
        // A side that is in view all the way round is best shown from the world's own edge.
        let start = |at: u32, length: u32, whole: u32| if length == whole { 0 } else { at };
        let (x, y) = (
            start(corner.x, area.size.width, world.width),
            start(corner.y, area.size.height, world.height),
        );
        Some(Region { x, y, size: area.size })
    }
}
