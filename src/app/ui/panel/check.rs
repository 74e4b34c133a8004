//! The "Check against CPU" button, and the result of the last task.

use egui::{RichText, Ui};

use crate::app::model::action::Action;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{button, button_row, section};

pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    section(ui, "Correctness");
    let tooltip = "Compare this world with the result of the simple reference engine";
    button_row(ui, actions, [button("Check against CPU", tooltip, Action::Check)]);
    // The header shows a result only briefly.
    if let Some(verdict) = &state.status.verdict {
        section(ui, "Last result");
        ui.label(RichText::new(&verdict.text).color(theme::colour_of(verdict.severity)));
    }
}
