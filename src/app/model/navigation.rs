//! How the user moves the camera, and where it first points.

use crate::sim::Start;
use crate::view::{Camera, Point};
use crate::world::{Cell, Region, Size};

/// Points a cell at which single cells are comfortable to watch.
const COMFORTABLE_ZOOM: f64 = 3.0;
/// And at which they are easy to point at.
const CLOSE_ZOOM: f64 = 12.0;

#[derive(Clone, Copy, Debug)]
pub enum Movement {
    /// By pixels.
    Drag(Point),
    /// About a pixel, or else the middle.
    Zoom {
        factor: f64,
        about: Option<Point>,
    },
    Fit,
    /// Shows some cells with a little room around them.
    Frame(Region),
    LookAt(Point),
    /// Comes close enough to see the cell.
    GoTo(Cell),
}

impl Movement {
    pub fn apply(self, camera: &mut Camera, pixels_per_point: f64) {
        match self {
            Self::Drag(pixels) => camera.drag(pixels),
            Self::Zoom { factor, about } => camera
                .zoom_about(about.unwrap_or(Point::centre_of(camera.viewport().region())), factor),
            Self::Fit => camera.fit(camera.world().region()),
            Self::Frame(cells) => {
                camera.fit(cells);
                let zoom = (0.8 * camera.pixels_per_cell()).min(CLOSE_ZOOM * pixels_per_point);
                camera.set_zoom(if zoom >= 1.0 { zoom.floor() } else { zoom });
            }
            Self::LookAt(place) => camera.look_at(place),
            Self::GoTo(cell) => {
                camera.set_zoom(
                    camera.pixels_per_cell().max((CLOSE_ZOOM * pixels_per_point).round()),
                );
                camera.look_at(Point::centre_of(Region {
                    x: cell.x,
                    y: cell.y,
                    size: Size::new(1, 1),
                }));
            }
        }
    }
}

/// A whole layout, a pattern with room around it, or as much of a soup as shows single cells.
pub fn first_view(start: &Start, viewport: Size, pixels_per_point: f64) -> Camera {
    let whole_world = Camera::new(start.spec.size, start.spec.edges, viewport);
    let mut camera = whole_world;
    let zoom = match start.pattern_bounds() {
        Some(_) if start.spec.has_floor => return whole_world,
        Some(bounds) => {
            camera.fit(bounds);
            (camera.pixels_per_cell() / 2.0).min(CLOSE_ZOOM * pixels_per_point)
        }
        None => COMFORTABLE_ZOOM * pixels_per_point,
    };
    camera.set_zoom(if zoom >= 1.0 { zoom.floor() } else { zoom });
    if camera.pixels_per_cell() > whole_world.pixels_per_cell() { camera } else { whole_world }
}
