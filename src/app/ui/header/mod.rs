//! The header bar: the tabs, the menus, the summary and the tools.

mod menus;
mod summary;

use egui::{Align, Frame, Layout, Panel, Rect, Ui, vec2};

use super::theme;
use super::widgets::{Icon, button, clipped_ui, icon_button};
use crate::app::controller::DisplayOptions;
use crate::app::model::action::Action;
use crate::app::model::census::CensusAction;
use crate::app::model::editing::{EditAction, Tool};
use crate::app::model::preferences::Tab;
use crate::app::model::state::State;
use crate::sim::Brush;

const HEIGHT: f32 = 50.0;
/// In a narrower window, the summary moves to a second row.
const MIN_WIDTH_FOR_ONE_ROW: f32 = 1000.0;
const MAX_SUMMARY_WIDTH: f32 = 620.0;

pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let has_one_row = ui.available_width() >= MIN_WIDTH_FOR_ONE_ROW;
    let height = if has_one_row { HEIGHT } else { 2.0 * HEIGHT - 8.0 };
    // The frame has no fill, because the window is already cleared to the panel colour.
    Panel::top("header").resizable(false).exact_size(height).frame(Frame::new()).show(ui, |ui| {
        let all = ui.max_rect().shrink2(vec2(10.0, 0.0));
        let first_row = all.with_max_y(all.top() + HEIGHT).shrink2(vec2(0.0, 11.0));
        let left = &mut clipped_ui(ui, first_row, Layout::left_to_right(Align::Center));
        left.spacing_mut().item_spacing.x = 2.0;
        left.spacing_mut().interact_size.y = 28.0;
        left.spacing_mut().button_padding.x = if has_one_row { 12.0 } else { 6.0 };
        tabs(left, state, actions);
        divider(left);
        left.spacing_mut().button_padding.x = 7.0;
        menus::show(left, state, actions);

        let rest = first_row.with_min_x(left.min_rect().right());
        let right = &mut clipped_ui(ui, rest, Layout::right_to_left(Align::Center));
        right.spacing_mut().item_spacing.x = 2.0;
        right.spacing_mut().interact_size.y = 28.0;
        analysis_buttons(right, state, actions);
        divider(right);
        tools(right, state, actions);

        let between = Rect::from_x_y_ranges(
            rest.left() + 14.0..=right.min_rect().left() - 14.0,
            all.y_range(),
        );
        let space = if has_one_row { between } else { all.with_min_y(all.bottom() - HEIGHT) };
        let size = vec2(space.width().min(MAX_SUMMARY_WIDTH), HEIGHT - 10.0);
        let middle =
            all.center().x.min(space.right() - size.x / 2.0).max(space.left() + size.x / 2.0);
        summary::show(
            ui,
            Rect::from_center_size(egui::pos2(middle, space.center().y), size),
            state,
            actions,
        );
    });
}

fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(13.0, 16.0), egui::Sense::hover());
    ui.painter().vline(rect.center().x, rect.y_range(), (1.0, theme::BORDER));
}

/// Adds the tab buttons. Clicking the open tab closes the side panel.
fn tabs(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    for (tab, title, tooltip) in [
        (Tab::Explore, "Explore", "Choose the rule and the world (1)"),
        (Tab::Compare, "Compare", "Run several rules side by side (2)"),
        (Tab::Benchmark, "Benchmark", "Measure and check the GPU against the CPU (3)"),
    ] {
        button(theme::bright(title), tooltip, Action::ToggleTab(tab))
            .frameless()
            .selected(state.preferences.tab == Some(tab))
            .show(ui, actions);
    }
}

/// Adds the Census and Plots buttons to a right-to-left layout.
fn analysis_buttons(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (options, is_open) = (state.preferences.display_options(), state.census.is_open);
    let census = Action::Census(CensusAction::ShowPanel(!is_open));
    button("Census", "List and locate the objects in the world (C)", census)
        .frameless()
        .selected(is_open)
        .show(ui, actions);
    let plots = Action::SetDisplayOptions(DisplayOptions { plots: !options.plots, ..options });
    button("Plots", "Plot the population and the cells that change", plots)
        .frameless()
        .selected(options.plots)
        .show(ui, actions);
}

/// Adds the tool buttons to a right-to-left layout.
fn tools(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    // The Draw button is selected for every brush except the eraser.
    let current = match state.editing.tool {
        Tool::Draw(brush) if brush != Brush::Dead => Tool::Draw(Brush::ALIVE),
        other => other,
    };
    for (tool, icon, name, tooltip) in [
        (
            Tool::Select,
            Icon::Select,
            "Select",
            "Select a rectangle to move, copy, rotate, clear or fill (S)",
        ),
        (Tool::Draw(Brush::Dead), Icon::Erase, "Erase", "Erase cells, in every pane (E)"),
        (
            Tool::Draw(Brush::ALIVE),
            Icon::Draw,
            "Draw",
            "Draw cells, in every pane. A stroke that starts on a live cell erases (D)",
        ),
        (Tool::Move, Icon::Move, "Move", "Drag to pan (M). The right button pans with any tool"),
    ] {
        icon_button(icon, name, tooltip, Action::Edit(EditAction::SetTool(tool)))
            .selected(current == tool)
            .show(ui, actions);
    }
}
