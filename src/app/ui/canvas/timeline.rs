//! The generations that have been, to scrub through.

use egui::{Align, DragValue, Layout, Rect, Slider, Stroke, Ui, vec2};

use crate::app::controller::Timeline;
use crate::app::model::action::Action;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{rule_above, strip};
use crate::format::MAX_GENERATION;
use crate::words::grouped;

pub const HEIGHT: f32 = 34.0;

pub fn show(ui: &mut Ui, rect: Rect, state: &State, actions: &mut Vec<Action>) {
    let Some(shown) = state.shown() else { return };
    let &Timeline { first, furthest, ref events } = &shown.timeline;
    rule_above(ui, rect);
    let ui = &mut strip(ui, rect.shrink2(vec2(12.0, 5.0)), Layout::left_to_right(Align::Center));
    let label = ui.label(theme::muted("Timeline"));
    let now = state.awaited_generation.unwrap_or(shown.generation);
    // Counted from the first generation, these stay exact as floating-point numbers.
    let (mut steps, span) = (now.saturating_sub(first), furthest.saturating_sub(first));

    ui.spacing_mut().slider_width = (ui.available_width() - 96.0).max(40.0);
    let slider = Slider::new(&mut steps, 0..=span.max(1))
        .show_value(false)
        .smart_aim(false)
        .clamping(egui::SliderClamping::Edits);
    let track = ui.add_enabled(span > 0, slider).labelled_by(label.id);
    // The handle's centre keeps its own radius from the ends.
    let rail = track.rect.x_range().shrink(track.rect.height() / 2.5);
    for &event in events.iter().filter(|&&event| event > first) {
        let x = egui::lerp(rail, (event - first) as f32 / span.max(1) as f32);
        ui.painter().vline(x, track.rect.y_range().shrink(5.0), Stroke::new(2.0, theme::MARK));
    }
    let tooltip = "Drag to any generation so far. The ticks are edits and changes of rule";
    let is_scrubbed = track.on_hover_text(tooltip).on_disabled_hover_text(tooltip).changed();

    let number = DragValue::new(&mut steps)
        .range(0..=(MAX_GENERATION - first).min(1 << 53))
        .speed(1.0)
        .update_while_editing(false)
        .custom_formatter(|steps, _| grouped(first + steps as u64))
        .custom_parser(|text| {
            Some(text.replace([',', ' '], "").parse::<u64>().ok()?.saturating_sub(first) as f64)
        });
    let field = ui.add_sized(vec2(ui.available_width(), 22.0), number).labelled_by(label.id);
    let is_typed =
        field.on_hover_text("Click to type a generation to go to, earlier or later").changed();
    if (is_scrubbed || is_typed) && first + steps != now {
        actions.push(Action::GoToGeneration(first + steps));
    }
}
