//! The library of patterns.

use egui::{Align, Id, Layout, TextureHandle, TextureOptions, Ui};

use super::cards::{Card, MOST_COLUMNS, cards, plain_footnote, widen};
use super::parts::{answer_id, close_button, heading, search_field};
use crate::app::model::action::Action;
use crate::app::model::editing::EditAction;
use crate::app::model::state::State;
use crate::app::model::thumbnail::image_of;
use crate::app::ui::theme;
use crate::library::{self, Entry};
use crate::rule::Rule;
use crate::view::Palette;
use crate::world::{Edges, Spec};

/// Returns an action only when the dialog is to close.
pub fn show(ui: &mut Ui, state: &State) -> Option<Action> {
    widen(ui, MOST_COLUMNS);
    let mut query: String = ui.data(|data| data.get_temp(answer_id())).unwrap_or_default();
    let top = ui.horizontal(|ui| {
        heading(ui, "Patterns");
        ui.add_space(10.0);
        let is_entered = search_field(ui, &mut query, "gun, period 3, spaceship…");
        (
            is_entered,
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| close_button(ui, "Close"))
                .inner,
        )
    });
    let (is_entered, closed) = top.inner;
    let (found, palette) =
        (library::search(&query).collect::<Vec<_>>(), state.preferences.palette());
    ui.data_mut(|data| data.insert_temp(answer_id(), query));
    if found.is_empty() {
        ui.label(theme::muted(
            "No pattern has those words. You can also paste an RLE or an apgcode.",
        ));
    } else if state.rule() != Rule::LIFE {
        ui.label(theme::muted(format!(
            "These are Life's patterns, and may do something else under {}.",
            state.rule().title()
        )));
    }
    let picked = cards(ui, palette, &found, |ui, entry| Card {
        title: entry.name,
        description: entry.description.to_owned(),
        footnote: Some(plain_footnote(ui, entry.kind.to_string())),
        is_picked: false,
        tooltip: format!("{}\nClick it, and then click the world", entry.description),
        texture: Some(texture_of(ui, entry, palette)),
    });
    let picked = picked.or(found.first().copied().filter(|_| is_entered));
    picked.map(|entry| Action::Edit(EditAction::Hold(entry.clip().into()))).or(closed)
}

pub fn texture_of(ui: &Ui, entry: &Entry, palette: &Palette) -> TextureHandle {
    let id = Id::unique((entry.name, palette.name));
    ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let clip = entry.clip();
        let spec =
            Spec { rule: Rule::LIFE, size: clip.size(), edges: Edges::Torus, has_floor: false };
        let texture = ui.ctx().load_texture(
            entry.name,
            image_of(&clip, spec, palette),
            TextureOptions::NEAREST,
        );
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}
