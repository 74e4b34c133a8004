//! A text field for a value that has to be parsed.

use std::fmt::Display;

use egui::{Response, RichText, TextEdit, Ui};

use crate::app::controller::Tone;
use crate::app::ui::theme;

/// Shows `value` until the user types. What they type is checked at every key and handed over on
/// Enter or on leaving the field; a mistake stays in the field, with its reason.
pub struct Field<'a> {
    pub label: &'a Response,
    pub value: String,
    pub width: f32,
    pub tooltip: &'a str,
}

pub struct Edited<T> {
    pub committed: Option<T>,
    error: Option<String>,
}

/// What has been typed, and the value that it is to replace.
#[derive(Clone)]
struct Draft {
    text: String,
    replaces: String,
}

impl Field<'_> {
    pub fn show<T, E: Display>(
        self,
        ui: &mut Ui,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Edited<T> {
        let id = ui.make_persistent_id(self.tooltip);
        let draft =
            ui.data(|data| data.get_temp::<Draft>(id)).filter(|draft| draft.replaces == self.value);
        let mut text = draft.map_or_else(|| self.value.clone(), |draft| draft.text);
        let edit = TextEdit::singleline(&mut text)
            .id(id.with("text"))
            .margin(egui::vec2(6.0, 4.0))
            .desired_width(self.width);
        let response = ui.add(edit).labelled_by(self.label.id).on_hover_text(self.tooltip);

        let is_abandoned =
            response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape));
        let mut edited = Edited { committed: None, error: None };
        let mut keeps_draft = text != self.value && !is_abandoned;
        match keeps_draft.then(|| parse(&text)) {
            Some(Err(error)) => {
                edited.error = Some(crate::words::sentence(&error.to_string()));
                // Or the correction would be taken for commands.
                if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
                    response.request_focus();
                }
            }
            Some(Ok(value)) if !ui.memory(|memory| memory.has_focus(response.id)) => {
                (edited.committed, keeps_draft) = (Some(value), false)
            }
            Some(Ok(_)) | None => {}
        }
        ui.data_mut(|data| match keeps_draft {
            true => drop(data.insert_temp(id, Draft { text, replaces: self.value })),
            false => data.remove::<Draft>(id),
        });
        edited
    }
}

impl<T> Edited<T> {
    /// Shows what is wrong, if anything, and gives the value that was entered, if any.
    pub fn explain(self, ui: &mut Ui) -> Option<T> {
        if let Some(error) = self.error {
            ui.label(RichText::new(error).small().color(theme::colour_of(Tone::Bad)));
        }
        self.committed
    }
}
