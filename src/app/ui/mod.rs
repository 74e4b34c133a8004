//! The user interface. Panels read the state and return actions, and never modify the state.

mod canvas;
mod census;
mod chart;
mod dialogs;
mod header;
mod input;
mod keys;
mod panel;
mod theme;
mod widgets;

pub(crate) use theme::PANEL;

use crate::app::model::action::Action;
use crate::app::model::state::{FileTask, State};

/// Sets the style and the input handling of a new context.
pub(crate) fn set_up(context: &egui::Context) {
    theme::set_up(context);
    input::set_up(context);
}

/// Shows the panels and any dialog, and returns the layout of the remaining central area.
pub(crate) fn controls(
    ui: &mut egui::Ui,
    state: &State,
    actions: &mut Vec<Action>,
) -> canvas::Canvas {
    keys::read(ui, state, actions);
    let dropped =
        ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
    actions.extend(dropped.map(|path| Action::UseFile(FileTask::Open, path)));
    header::show(ui, state, actions);
    panel::show(ui, state, actions);
    census::show(ui, state, actions);
    dialogs::show(ui, state, actions);
    canvas::Canvas::new(ui, state)
}

/// The window's title. It includes the generation only while paused, so that the window manager
/// does not receive a new title in every frame.
pub(crate) fn title(state: &State) -> String {
    let Some(shown) = state.shown() else { return "cellscope".to_owned() };
    let name = shown.origin.file.as_ref().map_or("Soup", |file| &file.name);
    let progress = if state.status.job.is_some() {
        "working".to_owned()
    } else if state.status.is_running {
        "running".to_owned()
    } else {
        format!("generation {}", crate::words::grouped(shown.generation))
    };
    let rules = if let [only] = &shown.panes[..] {
        only.spec.rule.to_string()
    } else {
        format!("{} panes", shown.panes.len())
    };
    format!("{name}, {rules}, {progress} - cellscope")
}
