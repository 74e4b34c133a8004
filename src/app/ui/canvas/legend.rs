//! What the colours of a world mean, in one line.

use egui::{Mesh, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::app::model::state::State;
use crate::app::model::thumbnail::colour32;
use crate::app::ui::theme;
use crate::app::ui::widgets::swatch;
use crate::view::{self, Colour, FADING_GENERATIONS, Palette, Style};
use crate::world::Spec;

const BAR: Vec2 = vec2(56.0, 10.0);
/// A rule with more states has their names in a tooltip.
const MOST_NAMED_STATES: usize = 3;
const MOST_LISTED_STATES: usize = 28;

pub fn show(ui: &mut Ui, state: &State, spec: Spec) {
    let (palette, look) = (state.preferences.palette(), state.preferences.look());
    let is_afar = state.camera.is_some_and(|camera| camera.shows_densities());
    let style = Style::of(spec, look.colouring(), look.neighbour_count);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        match style {
            Style::Neighbours => {
                let most = spec.rule.neighbourhood().size().to_string();
                scale(ui, "neighbours 0", &Palette::HEAT, &most);
            }
            Style::OwnColours => own_colours(ui, palette, spec),
            Style::History if is_afar => {
                let history = &palette.history;
                scale(ui, "quiet", &history.quiet, "")
                    .on_hover_ui(|ui| densities(ui, &history.quiet));
                scale(ui, "active", &history.active, "")
                    .on_hover_ui(|ui| densities(ui, &history.active));
                ui.label(theme::muted("0 to 100% alive"));
            }
            Style::History => {
                let [mut live, mut dead] = [palette.history.live, palette.history.dead];
                [&mut live, &mut dead].into_iter().for_each(|ramp| ramp.reverse());
                scale(ui, "newborn", &live, "settled").on_hover_text(format!(
                    "A cell settles in {FADING_GENERATIONS} generations. Blinking counts as settled"
                ));
                ui.add_space(6.0);
                scale(ui, "lately dead", &dead, "");
            }
            _ if is_afar => {
                let ramp = view::density_ramp(palette, spec);
                let counted = if spec.shows_seats() { "100% occupied" } else { "100% alive" };
                scale(ui, "0", &ramp, counted).on_hover_ui(|ui| densities(ui, &ramp));
            }
            Style::Seats => {
                swatch(ui, palette.dead, "floor");
                swatch(ui, palette.empty_seat, "empty");
                swatch(ui, palette.occupied_seat, "occupied");
            }
            Style::Dying => {
                swatch(ui, palette.alive, "alive");
                scale(ui, "", &palette.of_states(spec)[2..], "dying");
            }
            Style::Plain | Style::Difference => swatch(ui, palette.alive, "alive"),
        }
    });
}

fn own_colours(ui: &mut Ui, palette: &Palette, spec: Spec) {
    let colours = palette.of_states(spec);
    let name = |state: usize| spec.rule.state_name(state as u8);
    let states = || colours.iter().copied().enumerate().skip(1);
    if states().len() <= MOST_NAMED_STATES {
        return states().for_each(|(state, colour)| swatch(ui, colour, name(state)));
    }
    let width = (12.0 * states().len() as f32).min(2.0 * BAR.x);
    let (rect, response) = ui.allocate_exact_size(vec2(width, BAR.y), Sense::hover());
    let step = width / states().len() as f32;
    for (state, colour) in states() {
        let corner = rect.min + vec2(step * (state - 1) as f32, 0.0);
        ui.painter().rect_filled(
            Rect::from_min_size(corner, vec2(step, BAR.y)),
            0,
            colour32(colour),
        );
    }
    (response | ui.label(theme::muted(format!("{} states", colours.len())))).on_hover_ui(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        for (state, colour) in states().take(MOST_LISTED_STATES) {
            ui.horizontal(|ui| swatch(ui, colour, name(state)));
        }
        if let Some(more @ 1..) = states().len().checked_sub(MOST_LISTED_STATES) {
            ui.label(theme::muted(format!("and {more} more")));
        }
    });
}

/// A bar that runs through `stops`, with words before and after it.
fn scale(ui: &mut Ui, before: &str, stops: &[Colour], after: &str) -> Response {
    let words = |ui: &mut Ui, text: &str| (!text.is_empty()).then(|| ui.label(theme::muted(text)));
    let first = words(ui, before);
    let (rect, response) = ui.allocate_exact_size(BAR, Sense::hover());
    bar(ui, rect, stops);
    first.into_iter().chain(words(ui, after)).fold(response, |all, one| all | one)
}

fn bar(ui: &Ui, rect: Rect, stops: &[Colour]) {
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

/// A ramp with the densities marked, which lie along it by their square roots.
fn densities(ui: &mut Ui, stops: &[Colour]) {
    ui.label("The share of cells that are alive");
    let (all, _) = ui.allocate_exact_size(vec2(300.0, 32.0), Sense::hover());
    let rect = all.shrink2(vec2(14.0, 0.0)).with_max_y(all.top() + 14.0);
    bar(ui, rect, stops);
    for percent in [0u8, 3, 10, 25, 50, 100] {
        let place = rect.lerp_inside([(f32::from(percent) / 100.0).sqrt(), 1.2]);
        let font = egui::TextStyle::Small.resolve(ui.style());
        ui.painter().text(
            place,
            egui::Align2::CENTER_TOP,
            format!("{percent}%"),
            font,
            theme::MUTED,
        );
    }
}
