//! Widgets that several dialogs share.

use egui::{Align, Button, Id, Layout, Response, Ui};

use crate::app::model::action::Action;
use crate::app::ui::theme;
use crate::app::ui::widgets::{ActionButton, is_submitted, text_edit};
use crate::sim::class::Class;

pub(crate) fn heading(ui: &mut Ui, text: &str) {
    ui.label(theme::bright(text).heading());
    ui.add_space(4.0);
}

pub(crate) fn close_button(ui: &mut Ui, text: &str) -> Option<Action> {
    ui.button(text)
        .on_hover_text("Close the dialog (Esc)")
        .clicked()
        .then_some(Action::SetDialog(None))
}

/// Shows a dialog's first row: the title followed by the `left` widgets, and the `right` widgets
/// followed by a Close button. Returns an action if that button was clicked.
pub(crate) fn title_bar(
    ui: &mut Ui,
    title: &str,
    left: impl FnOnce(&mut Ui),
    right: impl FnOnce(&mut Ui),
) -> Option<Action> {
    let bar = ui.horizontal(|ui| {
        heading(ui, title);
        ui.add_space(6.0);
        left(ui);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let close = close_button(ui, "Close");
            right(ui);
            close
        })
    });
    bar.inner.inner
}

/// Shows a dialog's last row: the `buttons`, and then one labelled `dismiss` that only closes the
/// dialog. Returns the action of the button that was clicked.
pub(crate) fn footer<'a>(
    ui: &mut Ui,
    buttons: impl IntoIterator<Item = ActionButton<'a>>,
    dismiss: &str,
) -> Option<Action> {
    ui.add_space(6.0);
    let row = ui.horizontal(|ui| {
        let mut clicked = Vec::new();
        for button in buttons {
            button.show(ui, &mut clicked);
        }
        close_button(ui, dismiss).or(clicked.pop())
    });
    row.inner
}

/// Gives the keyboard focus to `field` whenever no other widget has it.
fn focus_by_default(field: &Response) {
    if field.ctx.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
}

/// The key under which the open dialog's typed text is stored. Closing the dialog clears it.
pub(crate) fn typed_text_id() -> Id {
    Id::unique("answer")
}

/// Shows a one-line text field with buttons to accept and to cancel. The text can be accepted only
/// if `parse` succeeds, and otherwise the error is displayed.
pub(crate) fn prompt(
    ui: &mut Ui,
    label: &str,
    verb: &str,
    parse: impl Fn(&str) -> Result<Action, String>,
) -> Option<Action> {
    let label = ui.label(theme::muted(label));
    let mut text: String = ui.data(|data| data.get_temp(typed_text_id())).unwrap_or_default();
    let field = ui.add(text_edit(&mut text, f32::INFINITY));
    let field = field.labelled_by(label.id).on_hover_text("Press Enter to accept");
    let entered = is_submitted(&field);
    focus_by_default(&field);
    let answer = Some(text.trim()).filter(|text| !text.is_empty()).map(parse);
    ui.data_mut(|data| data.insert_temp(typed_text_id(), text));
    let error = answer.as_ref().and_then(|answer| answer.as_ref().err());
    // The line is always present, so that the buttons do not move.
    ui.label(error.map_or_else(|| theme::caption(""), |error| theme::error(error).small()));

    let action = answer.and_then(Result::ok);
    let buttons = ui.horizontal(|ui| {
        let clicked = ui
            .add_enabled(action.is_some(), Button::new(verb).fill(theme::ACCENT))
            .on_hover_text("Accept (Enter)")
            .clicked();
        close_button(ui, "Cancel").or(action.filter(|_| clicked || entered))
    });
    buttons.inner
}

/// The tooltip for a class of rules, or for the filter that accepts any class.
pub(crate) fn class_tooltip(class: Option<Class>) -> &'static str {
    match class {
        None => "Rules of every class",
        Some(Class::Dies) => "Most soups die out",
        Some(Class::Settles) => "Most soups become stable, or nearly so",
        Some(Class::Chaotic) => "Most soups stay active, but a sparse one does not fill the world",
        Some(Class::Explodes) => "A sparse soup grows to more than twice its density",
    }
}

/// Shows a search field, and returns whether Enter was pressed in it.
pub(crate) fn search_field(ui: &mut Ui, query: &mut String, hint: &str) -> bool {
    let label = ui.label(theme::muted("Search"));
    let field = ui.add(text_edit(query, 200.0).hint_text(hint));
    let field = field.labelled_by(label.id).on_hover_text("Press Enter to choose the first match");
    let is_entered = is_submitted(&field);
    focus_by_default(&field);
    is_entered
}
