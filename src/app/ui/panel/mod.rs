//! The side panel, which shows one tab or is closed.

mod benchmark;
mod check;
mod compare;
mod edges;
mod explore;
mod presets;
mod rule_editor;

use egui::{Frame, Margin, Panel, ScrollArea, Ui};

use crate::app::model::action::Action;
use crate::app::model::preferences::Tab;
use crate::app::model::state::State;

const WIDTH: f32 = 310.0;

pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let Some(tab) = state.preferences.tab else { return };
    let frame = Frame::new().inner_margin(Margin { left: 14, right: 12, top: 4, bottom: 8 });
    Panel::left("controls").resizable(false).exact_size(WIDTH).frame(frame).show(ui, |ui| {
        ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, |ui| match tab {
            Tab::Explore => explore::show(ui, state, actions),
            Tab::Compare => compare::show(ui, state, actions),
            Tab::Benchmark => benchmark::show(ui, state, actions),
        });
    });
}
