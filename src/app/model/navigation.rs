//! How the user moves the camera, and where it first points.

use std::fmt;
use std::str::FromStr;

use crate::sim::Start;
use crate::view::{Camera, Point};
use crate::world::{Area, Offset, Size, Spec};

/// Points a cell at which single cells are comfortable to watch.
const COMFORTABLE_ZOOM: f64 = 3.0;
/// And at which they are easy to point at.
pub const CLOSE_ZOOM: f64 = 12.0;
/// How far from its extent the camera can look at the plane, and still tell pixels apart.
const FURTHEST: u64 = 1 << 40;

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
    Frame(Area),
    LookAt(Point),
    /// Comes close enough to see the cell.
    GoTo(Offset),
}

impl Movement {
    pub fn apply(self, camera: &mut Camera, pixels_per_point: f64) {
        match self {
            Self::Drag(pixels) => camera.drag(pixels),
            Self::Zoom { factor, about } => camera
                .zoom_about(about.unwrap_or(Point::centre_of(camera.viewport().region())), factor),
            Self::Fit => camera.fit(camera.extent()),
            Self::Frame(cells) => {
                camera.fit(cells);
                let zoom = (0.8 * camera.pixels_per_cell()).min(CLOSE_ZOOM * pixels_per_point);
                camera.set_zoom(if zoom >= 1.0 { zoom.floor() } else { zoom });
            }
            Self::LookAt(place) => camera.look_at(place),
            Self::GoTo(corner) => {
                camera.set_zoom(
                    camera.pixels_per_cell().max((CLOSE_ZOOM * pixels_per_point).round()),
                );
                camera.centre_on(Area { corner, size: Size::new(1, 1) });
            }
        }
    }
}

/// Whether the camera can look at a place of a world whose top left cell is at `corner`.
pub fn can_look_at(place: Offset, spec: Spec, corner: Offset) -> bool {
    let is_near = place.x.abs_diff(corner.x).max(place.y.abs_diff(corner.y)) < FURTHEST;
    is_near && spec.nearest_place(place, corner) == place
}

/// A whole layout, a pattern with room around it, or as much of a soup as shows single cells.
pub fn first_view(start: &Start, viewport: Size, pixels_per_point: f64) -> Camera {
    let extent = Area { corner: start.origin(), size: start.spec.size };
    let mut whole_world = Camera::on(start.spec, viewport).with_extent(extent);
    whole_world.fit(extent);
    let mut camera = whole_world;
    let zoom = match start.pattern_bounds() {
        Some(_) if start.spec.has_floor => return whole_world,
        Some(bounds) => {
            camera.fit(Area::from(bounds).moved(extent.corner));
            (camera.pixels_per_cell() / 2.0).min(CLOSE_ZOOM * pixels_per_point)
        }
        None => COMFORTABLE_ZOOM * pixels_per_point,
    };
    camera.set_zoom(if zoom >= 1.0 { zoom.floor() } else { zoom });
    if camera.pixels_per_cell() > whole_world.pixels_per_cell() { camera } else { whole_world }
}

/// Where the camera looks: the cell in the middle, and the pixels that a cell takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub middle: Offset,
    pub zoom: f64,
}

impl Viewpoint {
    pub fn of(camera: &Camera) -> Self {
        Self { middle: camera.middle(), zoom: camera.pixels_per_cell() }
    }

    /// Shows `area` with plenty of room around it, and from no closer than is comfortable.
    pub fn around(area: Area, camera: &Camera, pixels_per_point: f64) -> Self {
        let Size { width, height } = camera.viewport();
        let zoom =
            f64::from(width.min(height)) / 2.0 / f64::from(area.size.width.max(area.size.height));
        Self {
            middle: area.centre(),
            zoom: zoom.min(CLOSE_ZOOM * pixels_per_point).floor().max(1.0),
        }
    }

    pub fn apply(self, camera: &mut Camera) {
        camera.set_zoom(self.zoom);
        camera.centre_on(Area { corner: self.middle, size: Size::new(1, 1) });
    }
}

impl FromStr for Viewpoint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts: Vec<&str> = text.split(',').map(str::trim).collect();
        let parsed = |[x, y, zoom]: [&str; 3]| {
            let zoom = zoom.parse().ok().filter(|&zoom| zoom > 0.0 && zoom <= Camera::CLOSEST)?;
            Some(Self { middle: Offset { x: x.parse().ok()?, y: y.parse().ok()? }, zoom })
        };
        parts.try_into().ok().and_then(parsed).ok_or(format!(
            "a view is a cell's x and y and then the pixels a cell, up to {}, as in 100,200,8",
            Camera::CLOSEST
        ))
    }
}

impl fmt::Display for Viewpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = 10f64.powf(3.0 - self.zoom.log10().floor());
        write!(f, "{},{},{}", self.middle.x, self.middle.y, (self.zoom * scale).round() / scale)
    }
}

/// The camera on its way to a viewpoint. It pulls back far enough to show how the two places lie.
#[derive(Clone, Copy)]
pub struct Flight {
    from: Camera,
    to: Viewpoint,
    /// From 0 to 1.
    progress: f64,
}

impl Flight {
    const SECONDS: f64 = 0.6;

    pub fn new(from: Camera, to: Viewpoint) -> Self {
        Self { from, to, progress: 0.0 }
    }

    /// Moves the camera on by so many `seconds`. Returns what is left of the flight.
    pub fn advance(mut self, camera: &mut Camera, seconds: f64) -> Option<Self> {
        self.progress += seconds / Self::SECONDS;
        self.to.apply(camera);
        if self.progress >= 1.0 {
            return None;
        }
        self.from = self.from.with_extent(camera.extent());
        let way =
            camera.edges().around(camera.world()).shortest_way(self.from.middle(), camera.middle());
        let ease = |share: f64| share * share * (3.0 - 2.0 * share);
        let (start, end) = (self.from.pixels_per_cell().ln(), camera.pixels_per_cell().ln());
        let showing_both =
            (f64::from(camera.viewport().height) / way.x.abs().max(way.y.abs()).max(1) as f64).ln();
        let retreat =
            (start.min(end) - showing_both).max(0.0) * (std::f64::consts::PI * self.progress).sin();
        camera.set_zoom((start + (end - start) * ease(self.progress) - retreat).exp());
        let (from, share) = (self.from.centre(), ease(ease(self.progress)));
        camera
            .look_at(Point { x: from.x + way.x as f64 * share, y: from.y + way.y as f64 * share });
        Some(self)
    }
}
