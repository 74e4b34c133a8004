//! What to record, and whether that can be done.

use std::path::PathBuf;

use super::{Container, RecordError};
use crate::format;
use crate::view::Palette;
use crate::world::{Edges, Region, Size, Spec};

#[derive(Clone, Debug)]
pub struct Plan {
    /// Its extension names the [`Container`].
    pub output: PathBuf,
    pub length: Length,
    /// Generations from one frame to the next.
    pub every: u64,
    pub fps: u16,
    /// Empty for none.
    pub title: String,
    pub palette: &'static Palette,
    /// With none, the frame is cut to fit the cells.
    pub resolution: Option<Size>,
    pub framing: Framing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Frames(u32),
    /// Up to where every pane has been through its cycle once, or else for `max_steps`.
    UntilStable {
        max_steps: u64,
    },
}

/// The part of the world that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// On the plane, which cannot be shown whole, this is [`Self::Life`].
    World,
    /// It starts inside the world, and may run on over the edges of a torus. On the plane it is
    /// counted from the extent at which the recording starts, and may go anywhere.
    Region(Region),
    /// Wherever there is life during the recording, which takes a lookahead to find.
    Life,
}

impl Plan {
    pub const DEFAULT_FRAMES: u32 = 60;
    pub const DEFAULT_FPS: u16 = 10;
    pub const SHORTEST_SIDE: u32 = 32;
    /// Every adapter has textures of this size.
    pub const LONGEST_SIDE: u32 = 8192;

    /// Finds whatever can be found wrong before simulating, a missing ffmpeg included.
    pub fn check(&self, panes: &[Spec]) -> Result<Container, RecordError> {
        let wrong = |problem: String| Err(RecordError::Plan(problem));
        let Some(container) = Container::of(&self.output) else {
            return wrong("the output's extension must be .mp4, .gif, .apng or .png".to_owned());
        };
        let (extension, highest) = (container.extension(), container.highest_fps());
        if container != Container::Png && !(1..=highest).contains(&self.fps) {
            return wrong(format!("a .{extension} file plays at 1 to {highest} frames a second"));
        }
        if self.every == 0 || self.length == Length::Frames(0) {
            return wrong("a recording needs a frame, and a generation between frames".to_owned());
        }
        let (shortest, longest) = (Self::SHORTEST_SIDE, Self::LONGEST_SIDE);
        let mut sides = self.resolution.into_iter().flat_map(|size| [size.width, size.height]);
        if sides.any(|side| !(shortest..=longest).contains(&side)) {
            return wrong(format!(
                "each side of the resolution must be from {shortest} to {longest}"
            ));
        }
        if let Framing::Region(region) = self.framing
            && let Some(world) = panes.iter().find(|&&world| !lies_in(region, world))
        {
            let Region { x, y, size } = region;
            return wrong(format!(
                "a {size} region at {x},{y} does not lie in the {} world",
                world.size
            ));
        }
        format::check_writable(&self.output)?;
        container.check_available().map(|()| container)
    }
}

fn lies_in(region: Region, world: Spec) -> bool {
    let covered = match world.edges {
        Edges::Torus => Size::new(region.x.saturating_add(1), region.y.saturating_add(1)),
        Edges::Plane => return region.size.area() > 0 && world.largest_size().holds(region.size),
        _ => Size::new(
            region.x.saturating_add(region.size.width),
            region.y.saturating_add(region.size.height),
        ),
    };
    region.size.area() > 0 && world.size.holds(region.size) && world.size.holds(covered)
}
