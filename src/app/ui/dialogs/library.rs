//! The library of patterns.

use egui::{Align, Id, Key, Layout, TextEdit, TextureHandle, TextureOptions, Ui};

use super::cards::{Card, cards, widen};
use super::parts::{answer_id, close_button, heading};
use crate::app::model::action::Action;
use crate::app::model::editing::EditAction;
use crate::app::model::state::State;
use crate::app::model::thumbnail::{colour32, image_of};
use crate::app::ui::theme;
use crate::library::{self, Entry};
use crate::rule::Rule;
use crate::view::Palette;
use crate::world::{Edges, Spec};

/// Returns an action only when the dialog is to close.
pub fn show(ui: &mut Ui, state: &State) -> Option<Action> {
    widen(ui);
    let mut query: String = ui.data(|data| data.get_temp(answer_id())).unwrap_or_default();
    let top = ui.horizontal(|ui| {
        heading(ui, "Patterns");
        ui.add_space(10.0);
        let label = ui.label(theme::muted("Search"));
        let field = TextEdit::singleline(&mut query)
            .margin(egui::vec2(6.0, 4.0))
            .desired_width(200.0)
            .hint_text("gun, period 3, spaceship…");
        let field = ui
            .add(field)
            .labelled_by(label.id)
            .on_hover_text("Enter picks the first that is found");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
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
    let textures: Vec<TextureHandle> =
        found.iter().map(|entry| texture_of(ui, entry, palette)).collect();
    let entries = found.iter().zip(&textures).map(|(entry, texture)| Card {
        title: entry.name,
        description: entry.description,
        footnote: None,
        is_picked: false,
        tooltip: format!(
            "{} ({}). Click it, and then click the world\n{}",
            entry.name, entry.kind, entry.description
        ),
        texture: Some(texture),
    });
    let picked = cards(ui, colour32(palette.dead), entries)
        .or(is_entered.then_some(0))
        .and_then(|index| found.get(index));
    picked.map(|entry| Action::Edit(EditAction::Hold(entry.clip().into()))).or(closed)
}

fn texture_of(ui: &Ui, entry: &Entry, palette: &Palette) -> TextureHandle {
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
