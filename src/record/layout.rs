//! Where things go in a frame. Everything is in pixels.

use crate::world::{Region, Size};

/// The lengths below are for a frame of about this size, and grow and shrink with it.
const USUAL_FRAME: Size = Size::new(800, 720);
const MARGIN: u32 = 24;
const GAP: u32 = 20;
const TITLE: u32 = 44;
const CAPTION: u32 = 28;
const FOOTER: u32 = 34;
/// Room for the words, however narrow the world is.
const NARROWEST_PANE: u32 = 280;
const NARROWEST_LONE_PANE: u32 = 360;

/// A frame that is smaller than this has no room for words.
const SMALLEST_LETTERED: Size = Size::new(200, 150);
/// A tiny world is not blown up further than this, unless a resolution asks for it.
const LARGEST_USUAL_CELL: f64 = 48.0;

#[derive(Clone, Debug)]
pub struct Layout {
    pub size: Size,
    pub pixels_per_cell: f64,
    /// Where each pane's cells go.
    pub views: Vec<Region>,
    pub labels: Option<Labels>,
}

/// Where the words go.
#[derive(Clone, Debug)]
pub struct Labels {
    /// How large they are, compared with the usual.
    pub scale: f32,
    pub title: Region,
    pub captions: Vec<Region>,
    pub footer: Region,
}

/// What there is to show.
#[derive(Clone, Copy)]
pub struct Subject {
    pub cells: Size,
    pub panes: u32,
    pub has_title: bool,
}

impl Layout {
    /// One world and nothing else, with a pixel or more for each cell if that is within reason.
    pub fn bare(cells: Size) -> Self {
        let side = f64::from(cells.width.max(cells.height));
        let zoom = (1024.0 / side).floor().clamp(1.0, LARGEST_USUAL_CELL).min(4096.0 / side);
        let size = zoomed(cells, zoom);
        Self { size, pixels_per_cell: zoom, views: vec![size.region()], labels: None }
    }

    /// With no `resolution`, the frame is cut to fit cells of a whole number of pixels.
    pub fn new(subject: Subject, resolution: Option<Size>) -> Self {
        let room =
            resolution.unwrap_or(Size::new(if subject.panes > 1 { 1600 } else { 1280 }, 960));
        let share = |side: u32, usual: u32| side as f32 / usual as f32;
        let scale = match resolution {
            None => 1.0,
            Some(size) if !size.holds(SMALLEST_LETTERED) => 0.0,
            Some(Size { width, height }) => {
                share(width, USUAL_FRAME.width).min(share(height, USUAL_FRAME.height)).max(0.6)
            }
        };
        let scaled = |length: u32| (length as f32 * scale).round() as u32;
        let [margin, caption, footer] = [MARGIN, CAPTION, FOOTER].map(scaled);
        let title = if subject.has_title { scaled(TITLE) } else { 0 };
        let gap = scaled(GAP).max(1);
        let free = Size::new(room.width - 2 * margin, room.height - 2 * margin - title - footer);

        let grids =
            (1..=subject.panes).map(|columns| Grid::new(subject, columns, free, gap, caption));
        let grid = grids.max_by(|a, b| a.merit().total_cmp(&b.merit())).expect("there is a pane");
        let zoom = match (grid.zoom.floor(), resolution) {
            (whole @ 1.0.., None) => whole.min(LARGEST_USUAL_CELL),
            // Whole pixels keep cells crisp and equal, which is worth some empty space.
            (whole, Some(_)) if whole >= 0.75 * grid.zoom => {
                whole.min(crate::view::Camera::CLOSEST)
            }
            _ => grid.zoom,
        };
        let view = zoomed(subject.cells, zoom);
        let narrowest =
            scaled(if grid.columns == 1 { NARROWEST_LONE_PANE } else { NARROWEST_PANE });
        let pane = Size::new(view.width.max(narrowest.min(grid.slot_width)), caption + view.height);
        let span = |count: u32, length: u32| count * (length + gap) - gap;
        let page = Size::new(
            span(grid.columns, pane.width),
            title + span(grid.rows, pane.height) + footer,
        );

        let snug = |side: u32| (side + 2 * margin).next_multiple_of(2);
        let size = resolution.unwrap_or(Size::new(snug(page.width), snug(page.height)));
        let (left, top) = ((size.width - page.width) / 2, (size.height - page.height) / 2);
        let band = |x, y, width, height| Region { x, y, size: Size::new(width, height) };
        let captions = (0..subject.panes).map(|index| {
            let x = left + index % grid.columns * (pane.width + gap);
            band(x, top + title + index / grid.columns * (pane.height + gap), pane.width, caption)
        });
        let views = captions.clone().map(|caption| Region {
            x: caption.x + (pane.width - view.width) / 2,
            y: caption.bottom(),
            size: view,
        });
        let labels = (scale > 0.0).then(|| Labels {
            scale,
            title: band(left, top, page.width, title),
            captions: captions.collect(),
            footer: band(left, top + page.height - footer, page.width, footer),
        });
        Self { size, pixels_per_cell: zoom, views: views.collect(), labels }
    }
}

fn zoomed(cells: Size, zoom: f64) -> Size {
    let along = |cells: u32| ((f64::from(cells) * zoom).round() as u32).max(1);
    Size::new(along(cells.width), along(cells.height))
}

/// One way for the panes to share the room.
struct Grid {
    columns: u32,
    rows: u32,
    slot_width: u32,
    /// The most pixels a cell that fit.
    zoom: f64,
}

impl Grid {
    fn new(subject: Subject, columns: u32, free: Size, gap: u32, caption: u32) -> Self {
        let rows = subject.panes.div_ceil(columns);
        let slot = |length: u32, count: u32| ((length + gap) / count).saturating_sub(gap);
        let (width, height) =
            (slot(free.width, columns), slot(free.height, rows).saturating_sub(caption));
        let along = |pixels: u32, cells: u32| f64::from(pixels) / f64::from(cells);
        let zoom = along(width, subject.cells.width).min(along(height, subject.cells.height));
        Self { columns, rows, slot_width: width, zoom }
    }

    /// Large cells matter most, but a slightly smaller grid is better than one with holes.
    fn merit(&self) -> f64 {
        self.zoom / f64::from(self.columns * self.rows).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::record::Plan;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn panes_stay_inside_the_frame_and_apart(
            cells in prop::array::uniform2(prop_oneof![1..50u32, 1..3000u32, 1..=Size::MAX_SIDE]),
            resolution in prop::option::of(prop::array::uniform2(prop_oneof![Plan::SHORTEST_SIDE..300, 300..=Plan::LONGEST_SIDE])),
            panes in 1..=9u32,
            has_title: bool,
        ) {
            let [cells, resolution] = [Some(cells), resolution].map(|sides| sides.map(|[w, h]| Size::new(w, h)));
            let layout = Layout::new(Subject { cells: cells.unwrap(), panes, has_title }, resolution);
            prop_assert!(resolution.is_none_or(|size| size == layout.size) && layout.pixels_per_cell > 0.0);
            for (index, view) in layout.views.iter().enumerate() {
                prop_assert_eq!(view.union(layout.size.region()), layout.size.region());
                let is_apart = |earlier: &Region| earlier.right() < view.x || earlier.bottom() < view.y;
                prop_assert!(layout.views[..index].iter().all(is_apart));
            }
        }
    }
}
