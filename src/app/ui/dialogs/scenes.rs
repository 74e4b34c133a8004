//! The scenes that a first start offers.

use egui::{Align, Layout, Ui};

use super::cards::{Card, cards, widen};
use super::library::texture_of;
use super::parts::{close_button, heading};
use crate::app::model::action::Action;
use crate::app::model::scenes::SCENES;
use crate::app::model::state::State;
use crate::app::ui::theme;

const COLUMNS: usize = 3;

/// Returns an action only when the dialog is to close.
pub fn show(ui: &mut Ui, state: &State) -> Option<Action> {
    widen(ui, COLUMNS);
    let top = ui.horizontal(|ui| {
        heading(ui, "Start with a scene");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| close_button(ui, "Close")).inner
    });
    let (palette, scenes) =
        (state.preferences.palette(), Vec::from_iter(SCENES.iter().zip(&state.scene_previews)));
    let picked = cards(ui, palette, &scenes, |ui, (scene, preview)| Card {
        title: scene.title,
        description: scene.description.to_owned(),
        footnote: None,
        is_picked: false,
        tooltip: String::new(),
        texture: scene
            .pattern()
            .map(|entry| texture_of(ui, entry, palette))
            .or(preview.texture.clone()),
    });
    ui.label(
        theme::muted(
            "Or drop a pattern file on the window. These stay under File, and F1 lists the keys.",
        )
        .small(),
    );
    picked.map(|(scene, _)| Action::OpenScene(scene)).or(top.inner)
}
