//! The playback bar: the run and step buttons, the speed slider and the timeline.

use egui::{Align, DragValue, Label, Layout, Rect, Slider, Stroke, Ui, vec2};

use crate::app::controller::{Change, ShownWorlds, Speed, Timeline};
use crate::app::model::action::Action;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{Icon, button, clipped_ui, icon_button, top_border};
use crate::format::MAX_GENERATION;
use crate::words::grouped;

pub(crate) const HEIGHT: f32 = 46.0;

pub(crate) fn show(ui: &mut Ui, rect: Rect, state: &State, actions: &mut Vec<Action>) {
    let Some(shown) = state.shown() else { return };
    top_border(ui, rect);
    let rect = rect.shrink2(vec2(12.0, 7.0));
    let left = &mut clipped_ui(ui, rect, Layout::left_to_right(Align::Center));
    buttons(left, state, shown, actions);
    // A narrow window omits some controls. Their keys still work.
    if rect.width() > 620.0 {
        speed(left, state, actions);
    }
    let right = &mut clipped_ui(
        ui,
        rect.with_min_x(left.min_rect().right() + 10.0),
        Layout::right_to_left(Align::Center),
    );
    right.spacing_mut().interact_size.y = 28.0;
    if right.available_width() > 240.0 {
        let tooltip = "Find the first generation that repeats, and its period (U)";
        button("Run until stable", tooltip, Action::RunUntilStable).show(right, actions);
    }
    timeline(right, state, shown, actions);
}

fn buttons(ui: &mut Ui, state: &State, shown: &ShownWorlds, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let (icon, name) =
        if state.status.is_running { (Icon::Pause, "Pause") } else { (Icon::Run, "Run") };
    for button in [
        icon_button(
            Icon::Reset,
            "Reset",
            "Return to the first generation, keeping the current rule (Ctrl+R)",
            Action::Change(Change::Reset),
        ),
        icon_button(Icon::Back, "Back", "Go back one generation (Backspace)", Action::StepBack)
            .enabled(shown.generation > shown.timeline.first),
        icon_button(icon, name, "Run or pause (Enter)", Action::ToggleRun)
            .primary()
            .min_size(vec2(52.0, 32.0)),
        icon_button(Icon::Step, "Step", "Advance one generation (Space)", Action::Step),
    ] {
        button.show(ui, actions);
    }
}

/// Sets the slider width, and reduces the row height, which determines the size of the handle.
fn set_slider_size(ui: &mut Ui, width: f32) {
    let spacing = ui.spacing_mut();
    (spacing.slider_width, spacing.interact_size.y) = (width, 16.0);
}

fn speed(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.add_space(10.0);
    ui.spacing_mut().item_spacing.x = 8.0;
    set_slider_size(ui, 84.0);
    let mut setting = state.speed().setting();
    let slider =
        ui.add(Slider::new(&mut setting, 0..=state.highest_speed().setting()).show_value(false));
    slider.widget_info(|| egui::WidgetInfo::slider(true, setting as f64, "Speed"));
    if slider.on_hover_text("Speed, in generations a second (+ and -)").changed() {
        actions.push(Action::SetSpeed(Speed::at_setting(setting)));
    }
    ui.allocate_ui_with_layout(vec2(80.0, 20.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(80.0);
        ui.add(Label::new(theme::muted(state.speed().to_string())).extend());
    });
}

/// Adds the generation field and the timeline slider to a right-to-left layout.
fn timeline(ui: &mut Ui, state: &State, shown: &ShownWorlds, actions: &mut Vec<Action>) {
    let &Timeline { first, furthest, ref events } = &shown.timeline;
    let current = state.pending_generation.unwrap_or(shown.generation);
    // Values are relative to the first generation, so that they are exact in floating point.
    let (mut steps, span) = (current.saturating_sub(first), furthest.saturating_sub(first));

    ui.add_space(6.0);
    let number = DragValue::new(&mut steps)
        .range(0..=(MAX_GENERATION - first).min(1 << 53))
        .speed(1.0)
        .update_while_editing(false)
        .custom_formatter(|steps, _| grouped(first + steps as u64))
        .custom_parser(|text| {
            Some(text.replace([',', ' '], "").parse::<u64>().ok()?.saturating_sub(first) as f64)
        });
    let field = ui.scope(|ui| {
        let widget = &mut ui.visuals_mut().widgets.inactive;
        (widget.weak_bg_fill, widget.fg_stroke.color) = (theme::INSET, theme::BRIGHT);
        ui.add_sized(vec2(92.0, 28.0), number)
    });
    let label = ui.label(theme::muted("Generation"));
    let mut has_changed = field
        .inner
        .labelled_by(label.id)
        .on_hover_text("Click to type a generation to go to, earlier or later")
        .changed();

    ui.add_space(10.0);
    if ui.available_width() > 50.0 {
        set_slider_size(ui, ui.available_width());
        let slider = Slider::new(&mut steps, 0..=span.max(1))
            .show_value(false)
            .smart_aim(false)
            .clamping(egui::SliderClamping::Edits);
        let track = ui.add_enabled(span > 0, slider).labelled_by(label.id);
        // The centre of the handle stays one radius away from each end of the slider.
        let rail = track.rect.x_range().shrink(track.rect.height() / 2.5);
        for &event in events.iter().filter(|&&event| event > first) {
            let x = egui::lerp(rail, (event - first) as f32 / span.max(1) as f32);
            ui.painter().vline(
                x,
                track.rect.y_range().shrink(2.0),
                Stroke::new(2.0, theme::HIGHLIGHT),
            );
        }
        let tooltip = "Drag to any generation so far. Ticks mark edits and rule changes";
        has_changed |= track.on_hover_text(tooltip).on_disabled_hover_text(tooltip).changed();
    }
    if has_changed && first + steps != current {
        actions.push(Action::GoToGeneration(first + steps));
    }
}
