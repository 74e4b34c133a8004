//! The controls that the pages of the Sweep view share.

use egui::{Align, Button, Layout, ProgressBar, Ui};

use super::common::{close_button, heading};
use crate::app::model::action::{Action, RulesAction};
use crate::app::model::state::{ChartKind, Dialog, State};
use crate::app::ui::widgets::button;
use crate::app::ui::{chart, theme};

/// Sets the dialog's width, and shows its heading and the choice of page. Returns an action only when the
/// dialog is to close.
pub(super) fn top_bar(
    ui: &mut Ui,
    state: &State,
    progress: f32,
    actions: &mut Vec<Action>,
) -> Option<Action> {
    ui.set_width((ui.content_rect().width() - 80.0).clamp(400.0, 980.0));
    let shows_objects = matches!(state.dialog, Some(Dialog::SoupSearch));
    let pages = [
        (
            "Densities",
            "Plot the outcome against the starting density",
            RulesAction::ShowCurves(state.curves.request.settings),
        ),
        (
            "Objects",
            "List the objects that many soups leave",
            RulesAction::ShowSoupSearch(state.soup_search.settings),
        ),
    ];
    let top = ui.horizontal(|ui| {
        heading(ui, "Sweep");
        ui.add_space(12.0);
        for ((title, tooltip, action), is_open) in
            pages.into_iter().zip([!shows_objects, shows_objects])
        {
            button(title, tooltip, Action::Rules(action)).selected(is_open).show(ui, actions);
        }
        let right = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let closed = close_button(ui, "Close");
            let copy = Action::Rules(RulesAction::CopySweepCommand);
            button("Copy as command", "Copy the command line that runs this sweep", copy)
                .show(ui, actions);
            if !shows_objects {
                ui.add_space(8.0);
                chart::save_buttons(ui, ChartKind::Sweep, actions);
            }
            if progress < 1.0 {
                ui.add(ProgressBar::new(progress).desired_width(140.0).desired_height(8.0));
            }
            closed
        });
        right.inner
    });
    top.inner
}

/// A label, and a button for each choice of `value`.
pub(super) fn buttons<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    value: &mut T,
    choices: &[(T, &str)],
) {
    ui.label(theme::muted(label));
    for &(choice, title) in choices {
        if ui.add(Button::new(title).selected(*value == choice)).on_hover_text(tooltip).clicked() {
            *value = choice;
        }
    }
    ui.add_space(12.0);
}
