//! The minimap: an overview of the whole world, with the visible part outlined.

use std::sync::Arc;

use egui::{Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use super::objects::MarkerGrid;
use super::view::pixels_of;
use crate::app::controller::{Pictures, ShownPane};
use crate::app::model::action::Action;
use crate::app::model::navigation::CameraMove;
use crate::app::model::thumbnail::colour32;
use crate::app::ui::theme;
use crate::view::{BeyondEdge, Camera, Point, Scene, SceneColours};
use crate::world::{Area, BlockGrid, BlockGridKind, Edges};

const MARGIN: f32 = 14.0;
const MAX_SIDE: f32 = 160.0;
/// The minimum length of a side, which keeps the map of a thin world large enough to click.
const MIN_SIDE: f32 = 18.0;
const MIN_OUTLINE_SIDE: f32 = 7.0;

/// Shows the minimap and returns its scene, or returns `None` if the whole world is visible.
pub(crate) fn show(
    ui: &mut Ui,
    canvas: Rect,
    main: &Scene,
    pane: &ShownPane,
    pictures: &Pictures,
    marked: impl Iterator<Item = Area>,
    actions: &mut Vec<Action>,
) -> Option<Scene> {
    // The map is measured in the units of the overview, which are cells unless the world is very wide.
    let overview = pictures.overview.as_deref()?;
    let (camera, size, unit) =
        (main.camera, overview.grid.extent.size, 2f64.powi(overview.grid.scale as i32));
    let corner = camera.point_at(overview.grid.extent.corner);
    let to_units = |Point { x, y }| Point { x: (x - corner.x) / unit, y: (y - corner.y) / unit };
    let (shape, middle) = (camera.shape(), Point::centre_of(size.region()));
    let vector = |Point { x, y }| vec2(x as f32, y as f32);
    let world = vector(shape.bounds(size));
    let in_view = vec2(camera.viewport().width as f32, camera.viewport().height as f32)
        / (camera.pixels_per_cell() * unit) as f32
        / world;
    let from_middle = Point {
        x: to_units(camera.centre()).x - middle.x,
        y: to_units(camera.centre()).y - middle.y,
    };
    let is_aside = overview.grid.kind != BlockGridKind::Extent
        && (2.0 * vector(shape.project(from_middle)).abs() / world - in_view).max_elem() > 1.0;
    if in_view.min_elem() >= 0.999 && !is_aside {
        return None;
    }
    let extent = (world * (MAX_SIDE / world.max_elem())).max(Vec2::splat(MIN_SIDE)).round();
    let rect = Rect::from_min_size((canvas.max - extent - Vec2::splat(MARGIN)).round(), extent);
    // Converts a displacement in the world to a displacement on the map.
    let to_map = |x, y| vector(shape.project(Point { x, y })) / world * extent;
    let position = |Point { x, y }| rect.center() + to_map(x - middle.x, y - middle.y);

    let response = ui.interact(rect, ui.make_persistent_id("minimap"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Minimap"));
    if let Some(pointer) = response.interact_pointer_pos() {
        let projected = (rect.clamp(pointer) - rect.center()) / extent * world;
        let delta = shape.unproject(Point { x: projected.x.into(), y: projected.y.into() });
        let centre = Point {
            x: corner.x + (middle.x + delta.x) * unit,
            y: corner.y + (middle.y + delta.y) * unit,
        };
        actions.extend(
            (centre != camera.centre()).then_some(Action::Move(CameraMove::LookAt(centre))),
        );
    }
    response.on_hover_text("The whole world. Click or drag to go there");

    ui.painter().rect_stroke(rect, 0, Stroke::new(4.0, theme::PANEL), StrokeKind::Outside);
    ui.painter().rect_stroke(
        rect.expand(4.0),
        2,
        Stroke::new(1.0, theme::BORDER),
        StrokeKind::Outside,
    );
    let outline = Rect::from_center_size(
        position(to_units(camera.centre())),
        (in_view.min(Vec2::splat(1.0)) * extent).max(Vec2::splat(MIN_OUTLINE_SIDE)),
    );
    let [across, down] = BeyondEdge::of_axes(camera.edges())
        .map(|beyond| if beyond == BeyondEdge::Copies { -1..=1 } else { 0..=0 });
    let painter = ui.painter_at(rect);
    // Dim the map, so that the outline and the markers stay visible on a dense world.
    painter.rect_filled(rect, 0, colour32(main.palette.dead).gamma_multiply(0.35));
    let (topology, mut grid) = (main.spec.topology(), MarkerGrid::new(rect, 5.0));
    let points = marked.filter_map(|area| match main.spec.is_on_plane() {
        true => Some(camera.point_at(area.corner)),
        false => topology.resolve(area.corner).map(|cell| camera.point_at(cell.into())),
    });
    let points = points.map(|point| position(to_units(point)));
    for point in points.filter(|&point| grid.try_insert(point)) {
        painter.circle(point, 1.8, theme::SPECIES_MARKER, Stroke::new(1.0, theme::PANEL));
    }
    for (x, y) in across.flat_map(|x| down.clone().map(move |y| (x, y))) {
        let shift = to_map(f64::from(x) * 2.0 * middle.x, f64::from(y) * 2.0 * middle.y);
        for stroke in [Stroke::new(3.5, theme::PANEL), Stroke::new(1.5, theme::BRIGHT)] {
            painter.rect_stroke(outline.translate(shift), 0, stroke, StrokeKind::Middle);
        }
    }

    let viewport = pixels_of(rect, ui.pixels_per_point());
    let mut camera = Camera::new(size, Edges::Bounded, shape, viewport.size);
    camera.set_zoom(((extent / world).min_elem() * ui.pixels_per_point()).into());
    let grid = BlockGrid::in_extent(overview.grid.extent, overview.grid.blocks);
    let mut in_units = overview.clone();
    in_units.grid = grid;
    let mean_density = (!pane.spec.is_on_plane())
        .then(|| (pane.population as f64 / pane.spec.size.area() as f64) as f32);
    Some(Scene {
        colours: match main.colours {
            SceneColours::Standard => SceneColours::Map { mean_density },
            other => other,
        },
        corner: viewport.corner(),
        camera,
        images: vec![Arc::new(in_units)],
        ..main.clone()
    })
}
