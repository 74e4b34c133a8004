//! What dialogs are made of.

use egui::{Button, Id, Key, RichText, TextEdit, Ui};

use crate::app::controller::Tone;
use crate::app::model::action::Action;
use crate::app::ui::theme;
use crate::sim::class::Class;

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).heading().color(theme::BRIGHT));
}

pub fn close_button(ui: &mut Ui, text: &str) -> Option<Action> {
    ui.button(text).on_hover_text("Close this (Esc)").clicked().then_some(Action::Show(None))
}

pub fn answer_id() -> Id {
    Id::unique("answer")
}

/// One line of text, which is accepted only once `interpret` understands it.
pub fn ask(
    ui: &mut Ui,
    prompt: &str,
    verb: &str,
    interpret: impl Fn(&str) -> Result<Action, String>,
) -> Option<Action> {
    let label = ui.label(theme::muted(prompt));
    let mut text: String = ui.data(|data| data.get_temp(answer_id())).unwrap_or_default();
    let field = ui
        .add(
            TextEdit::singleline(&mut text)
                .margin(egui::vec2(6.0, 4.0))
                .desired_width(f32::INFINITY),
        )
        .labelled_by(label.id)
        .on_hover_text("Enter accepts it");
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let answer = Some(text.trim()).filter(|text| !text.is_empty()).map(interpret);
    ui.data_mut(|data| data.insert_temp(answer_id(), text));
    let problem = answer
        .as_ref()
        .and_then(|answer| answer.as_ref().err())
        .map(|problem| crate::words::sentence(problem));
    ui.label(RichText::new(problem.unwrap_or_default()).small().color(theme::colour_of(Tone::Bad)));

    let action = answer.and_then(Result::ok);
    let buttons = ui.horizontal(|ui| {
        let clicked = ui
            .add_enabled(action.is_some(), Button::new(verb).fill(theme::ACCENT))
            .on_hover_text("Go ahead (Enter)")
            .clicked();
        close_button(ui, "Cancel").or(action.filter(|_| clicked || entered))
    });
    buttons.inner
}

/// A tooltip for a class of rules, or for them all.
pub fn meaning_of(class: Option<Class>) -> &'static str {
    match class {
        None => "Whatever their soups do",
        Some(Class::Dies) => "Most soups die out",
        Some(Class::Settles) => "Most soups come to rest, or nearly",
        Some(Class::Chaotic) => {
            "Most soups stay restless, but a sparse one does not fill the world"
        }
        Some(Class::Explodes) => "A sparse soup grows to more than twice its density",
    }
}

/// A field that keeps the focus. Returns whether Enter was pressed in it.
pub fn search_field(ui: &mut Ui, query: &mut String, hint: &str) -> bool {
    let label = ui.label(theme::muted("Search"));
    let field = TextEdit::singleline(query)
        .margin(egui::vec2(6.0, 4.0))
        .desired_width(200.0)
        .hint_text(hint);
    let field =
        ui.add(field).labelled_by(label.id).on_hover_text("Enter picks the first that is found");
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    is_entered
}
