//! The one-line legend of a world's colours.

use egui::{Mesh, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::app::model::state::State;
use crate::app::model::thumbnail::colour32;
use crate::app::ui::theme;
use crate::app::ui::widgets::swatch;
use crate::view::{self, Colour, FADING_GENERATIONS, Palette, ShadingStyle};
use crate::world::Spec;

const GRADIENT_SIZE: Vec2 = vec2(56.0, 10.0);
/// If a rule has more non-zero states than this, their names are listed in a tooltip.
const MAX_NAMED_STATES: usize = 3;
const MAX_LISTED_STATES: usize = 28;

pub(crate) fn show(ui: &mut Ui, state: &State, spec: Spec) {
    let (palette, look) = (state.preferences.palette(), state.preferences.display_options());
    let shows_densities = state.camera.is_some_and(|camera| camera.shows_densities());
    let style = ShadingStyle::of(spec, look.colouring(), look.neighbour_count);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        match style {
            ShadingStyle::Neighbours => {
                let max_count = spec.rule.neighbourhood().size().to_string();
                labelled_gradient(ui, "neighbours 0", &Palette::HEAT, &max_count);
            }
            ShadingStyle::OwnColours => own_colours(ui, palette, spec),
            ShadingStyle::History if shows_densities => {
                let history = &palette.history;
                labelled_gradient(ui, "quiet", &history.quiet, "")
                    .on_hover_ui(|ui| density_scale(ui, &history.quiet));
                labelled_gradient(ui, "active", &history.active, "")
                    .on_hover_ui(|ui| density_scale(ui, &history.active));
                ui.label(theme::muted("0 to 100% alive"));
            }
            ShadingStyle::History => {
                let [mut live, mut dead] = [palette.history.live, palette.history.dead];
                [&mut live, &mut dead].into_iter().for_each(|ramp| ramp.reverse());
                labelled_gradient(ui, "newborn", &live, "settled").on_hover_text(format!(
                    "A cell counts as settled after {FADING_GENERATIONS} generations, even if it blinks"
                ));
                ui.add_space(6.0);
                labelled_gradient(ui, "recently dead", &dead, "");
            }
            _ if shows_densities => {
                let ramp = view::density_ramp(palette, spec);
                let end_label = if spec.shows_seats() { "100% occupied" } else { "100% alive" };
                labelled_gradient(ui, "0", &ramp, end_label).on_hover_ui(|ui| density_scale(ui, &ramp));
            }
            ShadingStyle::Seats => {
                swatch(ui, palette.dead, "floor");
                swatch(ui, palette.empty_seat, "empty");
                swatch(ui, palette.occupied_seat, "occupied");
            }
            ShadingStyle::Dying => {
                swatch(ui, palette.alive, "alive");
                labelled_gradient(ui, "", &palette.state_colours(spec)[2..], "dying");
            }
            ShadingStyle::Plain | ShadingStyle::Difference => swatch(ui, palette.alive, "alive"),
        }
    });
}

fn own_colours(ui: &mut Ui, palette: &Palette, spec: Spec) {
    let colours = palette.state_colours(spec);
    let name = |state: usize| spec.rule.state_name(state as u8);
    let states = || colours.iter().copied().enumerate().skip(1);
    if states().len() <= MAX_NAMED_STATES {
        return states().for_each(|(state, colour)| swatch(ui, colour, name(state)));
    }
    let width = (12.0 * states().len() as f32).min(2.0 * GRADIENT_SIZE.x);
    let (rect, response) = ui.allocate_exact_size(vec2(width, GRADIENT_SIZE.y), Sense::hover());
    let step = width / states().len() as f32;
    for (state, colour) in states() {
        let corner = rect.min + vec2(step * (state - 1) as f32, 0.0);
        ui.painter().rect_filled(
            Rect::from_min_size(corner, vec2(step, GRADIENT_SIZE.y)),
            0,
            colour32(colour),
        );
    }
    (response | ui.label(theme::muted(format!("{} states", colours.len())))).on_hover_ui(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        for (state, colour) in states().take(MAX_LISTED_STATES) {
            ui.horizontal(|ui| swatch(ui, colour, name(state)));
        }
        if let Some(more @ 1..) = states().len().checked_sub(MAX_LISTED_STATES) {
            ui.label(theme::muted(format!("and {more} more")));
        }
    });
}

/// Shows a gradient through `stops`, with a label before it and after it.
fn labelled_gradient(ui: &mut Ui, before: &str, stops: &[Colour], after: &str) -> Response {
    let label = |ui: &mut Ui, text: &str| (!text.is_empty()).then(|| ui.label(theme::muted(text)));
    let first = label(ui, before);
    let (rect, response) = ui.allocate_exact_size(GRADIENT_SIZE, Sense::hover());
    gradient(ui, rect, stops);
    first.into_iter().chain(label(ui, after)).fold(response, |all, one| all | one)
}

fn gradient(ui: &Ui, rect: Rect, stops: &[Colour]) {
    let (mut mesh, spans) = (Mesh::default(), (stops.len() - 1).max(1));
    for stop in 0..=spans {
        let colour = colour32(stops[stop.min(stops.len() - 1)]);
        let top = rect.lerp_inside([stop as f32 / spans as f32, 0.0]);
        mesh.colored_vertex(top, colour);
        mesh.colored_vertex(top + vec2(0.0, rect.height()), colour);
    }
    (0..2 * spans as u32).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(Shape::mesh(mesh));
    ui.painter().rect_stroke(rect, 0, Stroke::new(1.0, theme::BORDER), StrokeKind::Outside);
}

/// Shows a gradient with density labels. Position along it is the square root of the density.
fn density_scale(ui: &mut Ui, stops: &[Colour]) {
    ui.label("The percentage of cells that are alive");
    let (all, _) = ui.allocate_exact_size(vec2(300.0, 32.0), Sense::hover());
    let rect = all.shrink2(vec2(14.0, 0.0)).with_max_y(all.top() + 14.0);
    gradient(ui, rect, stops);
    for percent in [0u8, 3, 10, 25, 50, 100] {
        let position = rect.lerp_inside([(f32::from(percent) / 100.0).sqrt(), 1.2]);
        let font = egui::TextStyle::Small.resolve(ui.style());
        ui.painter().text(
            position,
            egui::Align2::CENTER_TOP,
            format!("{percent}%"),
            font,
            theme::MUTED,
        );
    }
}
