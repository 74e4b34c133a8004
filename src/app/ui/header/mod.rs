//! The bar along the top: the three tabs, the menus, the summary and the tools.

mod menus;
mod summary;

use egui::{Align, Frame, Layout, Panel, Rect, RichText, Ui, vec2};

use super::theme;
use super::widgets::{Icon, offer, strip, symbol};
use crate::app::controller::Look;
use crate::app::model::action::Action;
use crate::app::model::census::CensusAction;
use crate::app::model::editing::{EditAction, Tool};
use crate::app::model::preferences::Tab;
use crate::app::model::state::State;
use crate::sim::Brush;

const HEIGHT: f32 = 50.0;
/// In a narrower window, the summary has a row of its own.
const LEAST_WIDTH_OF_ONE_ROW: f32 = 1000.0;
const WIDEST_SUMMARY: f32 = 620.0;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let has_one_row = ui.available_width() >= LEAST_WIDTH_OF_ONE_ROW;
    let height = if has_one_row { HEIGHT } else { 2.0 * HEIGHT - 8.0 };
    // The window is cleared to the panel's colour, which is cheaper than painting it.
    Panel::top("header").resizable(false).exact_size(height).frame(Frame::new()).show(ui, |ui| {
        let all = ui.max_rect().shrink2(vec2(10.0, 0.0));
        let first_row = all.with_max_y(all.top() + HEIGHT).shrink2(vec2(0.0, 11.0));
        let left = &mut strip(ui, first_row, Layout::left_to_right(Align::Center));
        left.spacing_mut().item_spacing.x = 2.0;
        left.spacing_mut().interact_size.y = 28.0;
        left.spacing_mut().button_padding.x = if has_one_row { 12.0 } else { 6.0 };
        tabs(left, state, actions);
        divider(left);
        left.spacing_mut().button_padding.x = 7.0;
        menus::show(left, state, actions);

        let rest = first_row.with_min_x(left.min_rect().right());
        let right = &mut strip(ui, rest, Layout::right_to_left(Align::Center));
        right.spacing_mut().item_spacing.x = 2.0;
        right.spacing_mut().interact_size.y = 28.0;
        analyses(right, state, actions);
        divider(right);
        tools(right, state, actions);

        let between = Rect::from_x_y_ranges(
            rest.left() + 14.0..=right.min_rect().left() - 14.0,
            all.y_range(),
        );
        let room = if has_one_row { between } else { all.with_min_y(all.bottom() - HEIGHT) };
        let size = vec2(room.width().min(WIDEST_SUMMARY), HEIGHT - 10.0);
        let middle =
            all.center().x.min(room.right() - size.x / 2.0).max(room.left() + size.x / 2.0);
        summary::show(
            ui,
            Rect::from_center_size(egui::pos2(middle, room.center().y), size),
            state,
            actions,
        );
    });
}

fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(13.0, 16.0), egui::Sense::hover());
    ui.painter().vline(rect.center().x, rect.y_range(), (1.0, theme::BORDER));
}

/// A click on the open one closes the side panel.
fn tabs(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    for (tab, title, tooltip) in [
        (Tab::Explore, "Explore", "Choose the rule and the world (1)"),
        (Tab::Compare, "Compare", "Run several rules side by side (2)"),
        (Tab::Benchmark, "Benchmark", "Measure and check the GPU against the CPU (3)"),
    ] {
        offer(RichText::new(title).color(theme::BRIGHT), tooltip, Action::ToggleTab(tab))
            .quiet()
            .lit(state.preferences.tab == Some(tab))
            .show(ui, actions);
    }
}

/// From right to left.
fn analyses(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (look, is_open) = (state.preferences.look(), state.census.is_open);
    let census = Action::Census(CensusAction::ShowPanel(!is_open));
    offer("Census", "List the objects in the world, and fly to them (C)", census)
        .quiet()
        .lit(is_open)
        .show(ui, actions);
    let plots = Action::SetLook(Look { plots: !look.plots, ..look });
    offer("Plots", "Plot the population and the cells that change", plots)
        .quiet()
        .lit(look.plots)
        .show(ui, actions);
}

/// From right to left.
fn tools(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    // Every brush but the eraser is one of Draw's.
    let current = match state.editing.tool {
        Tool::Draw(brush) if brush != Brush::Dead => Tool::Draw(Brush::ALIVE),
        other => other,
    };
    for (tool, icon, name, tooltip) in [
        (
            Tool::Select,
            Icon::Select,
            "Select",
            "Select a rectangle to copy, turn, clear or fill (S)",
        ),
        (Tool::Draw(Brush::Dead), Icon::Erase, "Erase", "Erase cells, in every pane (E)"),
        (
            Tool::Draw(Brush::ALIVE),
            Icon::Draw,
            "Draw",
            "Draw cells, in every pane. Starting on a live one erases (D)",
        ),
        (
            Tool::Move,
            Icon::Move,
            "Move",
            "Drag to look around (M). The right button does that with any tool",
        ),
    ] {
        symbol(icon, name, tooltip, Action::Edit(EditAction::SetTool(tool)))
            .lit(current == tool)
            .show(ui, actions);
    }
}
