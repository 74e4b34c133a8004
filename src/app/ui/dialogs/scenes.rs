//! The Scenes dialog, which also opens on the first start.

use egui::Ui;

use super::card_grid::{Card, card_grid, set_fixed_grid_width};
use super::common::title_bar;
use super::library::texture_of;
use crate::app::model::action::Action;
use crate::app::model::scenes::SCENES;
use crate::app::model::state::State;
use crate::app::ui::theme;

const COLUMNS: usize = 3;

/// Shows the dialog, and returns an action if it should close.
pub(crate) fn show(ui: &mut Ui, state: &State) -> Option<Action> {
    set_fixed_grid_width(ui, COLUMNS, SCENES.len());
    let close = title_bar(ui, "Start with a scene", |_| {}, |_| {});
    let (palette, scenes) =
        (state.preferences.palette(), Vec::from_iter(SCENES.iter().zip(&state.scene_previews)));
    let picked = card_grid(ui, palette, &scenes, |ui, (scene, preview)| Card {
        title: scene.title,
        description: scene.description.to_owned(),
        footnote: None,
        is_highlighted: false,
        tooltip: String::new(),
        texture: scene
            .pattern()
            .map(|entry| texture_of(ui, entry, palette))
            .or(preview.texture.clone()),
    });
    let hint =
        "Or drop a pattern file on the window. Scenes are under File, and F1 lists the keys.";
    ui.label(theme::caption(hint));
    picked.map(|(scene, _)| Action::OpenScene(scene)).or(close)
}
