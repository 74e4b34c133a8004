//! Widgets that the panels and dialogs share.

mod action_button;
pub(crate) mod field;
mod icon;
pub(crate) mod object_preview;

use std::ops::RangeInclusive;
use std::sync::Arc;

use egui::{
    Button, Color32, ComboBox, DragValue, Galley, InnerResponse, Key, Layout, Painter, Rect,
    Response, RichText, Sense, Slider, Stroke, StrokeKind, TextEdit, TextStyle, TextWrapMode,
    TextureHandle, Ui, UiBuilder, Vec2, WidgetText, pos2, vec2,
};

pub(crate) use action_button::{ActionButton, button, button_row, icon_button};
pub(crate) use icon::Icon;

use super::theme;
use crate::app::model::thumbnail::colour32;
use crate::view::Colour;

const LABEL_WIDTH: f32 = 78.0;

/// Shows a label in the left column, followed by the widgets that `control` adds.
pub(crate) fn row<R>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui, &Response) -> R) -> R {
    ui.horizontal(|ui| {
        let label = ui.label(theme::muted(label));
        ui.add_space((LABEL_WIDTH - label.rect.width() - ui.spacing().item_spacing.x).max(0.0));
        control(ui, &label)
    })
    .inner
}

/// Shows the title of a group of controls.
pub(crate) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(
        RichText::new(title.to_uppercase())
            .size(10.5)
            .extra_letter_spacing(1.2)
            .color(theme::MUTED),
    );
}

/// Shows a labelled drop-down list. Returns the value that was clicked, unless it is `current`.
pub(crate) fn dropdown<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    selected_text: &str,
    current: &T,
    choices: impl IntoIterator<Item = Choice<T>>,
) -> Option<T> {
    row(ui, label, |ui, label_response| {
        let combo_box = ComboBox::from_id_salt(label).truncate().selected_text(selected_text);
        let list = show_combo_box(ui, combo_box, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let clicked = choices.into_iter().filter(|choice| {
                let entry = ui.selectable_label(choice.value == *current, choice.title);
                with_tooltip(entry, choice.tooltip).clicked()
            });
            clicked.last().map(|choice| choice.value)
        });
        list.response.labelled_by(label_response.id);
        list.inner.filter(|value| value != current)
    })
}

/// Shows a combo box that fills the available width. `entries` adds the list, and returns the value
/// that was chosen from it.
pub(crate) fn show_combo_box<T>(
    ui: &mut Ui,
    combo_box: ComboBox,
    entries: impl FnOnce(&mut Ui) -> Option<T>,
) -> InnerResponse<Option<T>> {
    let combo_box = combo_box.width(ui.available_width()).height(520.0);
    // egui closes the list after a click, but not after a key press.
    let list = combo_box.show_ui(ui, |ui| entries(ui).inspect(|_| ui.close()));
    let chosen = list.inner.flatten();
    // After a choice by keyboard, Tab should continue from the combo box.
    if chosen.is_some() && !ui.input(|input| input.pointer.any_click()) {
        list.response.request_focus();
    }
    InnerResponse::new(chosen, list.response)
}

/// Adds a tooltip, unless the text is empty.
pub(crate) fn with_tooltip(response: Response, tooltip: &str) -> Response {
    if tooltip.is_empty() { response } else { response.on_hover_text(tooltip) }
}

/// A one-line text field with the standard margin.
pub(crate) fn text_edit(text: &mut String, width: f32) -> TextEdit<'_> {
    TextEdit::singleline(text).margin(vec2(6.0, 4.0)).desired_width(width)
}

/// Whether Enter was pressed in the text field that gave this response.
pub(crate) fn is_submitted(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// Lays out one line of text, truncated to `width`.
pub(crate) fn truncated_galley(ui: &Ui, text: &str, width: f32, style: TextStyle) -> Arc<Galley> {
    WidgetText::from(text).into_galley(ui, Some(TextWrapMode::Truncate), width, style)
}

/// Paints a whole texture into `rect`.
pub(crate) fn paint_texture(painter: &Painter, texture: &TextureHandle, rect: Rect) {
    let uv = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    painter.image(texture.id(), rect, uv, Color32::WHITE);
}

/// Shows a slider that leaves space on its right for the value.
pub(crate) fn slider(ui: &mut Ui, label: &Response, slider: Slider<'_>) -> Response {
    ui.spacing_mut().slider_width = ui.available_width() - 60.0;
    // The size of the handle follows the height of the slider.
    let height = std::mem::replace(&mut ui.spacing_mut().interact_size.y, 16.0);
    let response = ui.add(slider.show_value(false)).labelled_by(label.id);
    ui.spacing_mut().interact_size.y = height;
    response
}

/// Creates a child `Ui` that is laid out in `rect` and clipped to it.
pub(crate) fn clipped_ui(ui: &mut Ui, rect: Rect, layout: Layout) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    child.set_clip_rect(rect.expand(2.0).intersect(ui.clip_rect()));
    child
}

/// Draws a separator line along the top of `rect`.
pub(crate) fn top_border(ui: &Ui, rect: Rect) {
    ui.painter().hline(
        rect.x_range(),
        rect.top() + 0.5,
        ui.visuals().widgets.noninteractive.bg_stroke,
    );
}

/// Shows a legend entry: a coloured square and its name.
pub(crate) fn swatch(ui: &mut Ui, colour: Colour, name: impl Into<String>) {
    let (square, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
    ui.painter().rect(
        square,
        2,
        colour32(colour),
        Stroke::new(1.0, theme::MUTED),
        StrokeKind::Inside,
    );
    ui.label(theme::muted(name));
}

pub(crate) fn pane_colour(index: usize) -> Color32 {
    colour32(crate::chart::series_colour(index))
}

/// Shows a labelled row of equally padded buttons, with `current` selected. Returns the value that
/// was clicked, unless it is `current`.
pub(crate) fn segmented<T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    current: T,
    choices: &[Choice<T>],
) -> Option<T> {
    row(ui, label, |ui, _| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let font = TextStyle::Button.resolve(ui.style());
        let text_width = |ui: &Ui, title: &str| {
            ui.painter().layout_no_wrap(title.to_owned(), font.clone(), theme::TEXT).size().x
        };
        let taken: f32 = choices.iter().map(|choice| text_width(ui, choice.title) + 3.0).sum();
        let padding = (ui.available_width() + 3.0 - taken) / choices.len() as f32;
        let mut clicked = None;
        for &Choice { value, title, tooltip } in choices {
            let size = vec2((text_width(ui, title) + padding).floor(), 24.0);
            let response = ui.add_sized(size, Button::new(title).selected(value == current));
            if response.on_hover_text(tooltip).clicked() && value != current {
                clicked = Some(value);
            }
        }
        clicked
    })
}

/// One option of a [`dropdown`] or a [`segmented`] control.
pub(crate) struct Choice<T> {
    pub value: T,
    pub title: &'static str,
    tooltip: &'static str,
}

pub(crate) fn choice<T>(value: T, title: &'static str, tooltip: &'static str) -> Choice<T> {
    Choice { value, title, tooltip }
}

/// An integer field that changes slowly when dragged, and by one for each arrow key press.
pub(crate) fn integer_field<'a, N: egui::emath::Numeric>(
    ui: &Ui,
    value: &'a mut N,
    range: RangeInclusive<N>,
) -> DragValue<'a> {
    let is_by_key =
        ui.input(|input| input.key_pressed(Key::ArrowUp) || input.key_pressed(Key::ArrowDown));
    DragValue::new(value).range(range).speed(if is_by_key { 1.0 } else { 0.1 })
}

/// Shows controls for a value that is expensive to change. Returns the new value only once the
/// pointer button has been released.
pub(crate) fn commit_on_release<T: Copy + PartialEq + Send + Sync + 'static>(
    ui: &mut Ui,
    name: &str,
    current: T,
    controls: impl FnOnce(&mut Ui, &mut T) -> Response,
) -> Option<T> {
    let id = ui.make_persistent_id(name);
    let mut value = ui.data(|data| data.get_temp(id)).unwrap_or(current);
    let is_dragging = controls(ui, &mut value).is_pointer_button_down_on();
    ui.data_mut(
        |data| if is_dragging { _ = data.insert_temp(id, value) } else { data.remove::<T>(id) },
    );
    (!is_dragging && value != current).then_some(value)
}

/// Shows a labelled logarithmic slider and an integer field for the same value. Returns the new value
/// once the pointer button has been released.
pub(crate) fn log_slider(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    current: u32,
    range: RangeInclusive<u32>,
) -> Option<u32> {
    row(ui, label, |ui, label_response| {
        commit_on_release(ui, label, current, |ui, value| {
            let track = Slider::new(value, range.clone())
                .logarithmic(true)
                .step_by(1.0)
                .clamping(egui::SliderClamping::Edits);
            let track = slider(ui, label_response, track).on_hover_text(tooltip);
            let field = integer_field(ui, value, range)
                .update_while_editing(false)
                .clamp_existing_to_range(false);
            track | ui.add(field).labelled_by(label_response.id).on_hover_text(tooltip)
        })
    })
}

/// The distance between an overlay and the edge of the view.
pub(crate) const OVERLAY_MARGIN: f32 = 8.0;

/// An overlay at the `anchor` position of `within`. egui remembers its size by `id`, so contents of
/// a different size need a different `id`.
pub(crate) fn overlay(id: egui::Id, within: Rect, anchor: egui::Align2) -> egui::Area {
    let position = anchor.pos_in_rect(&within.shrink(OVERLAY_MARGIN));
    egui::Area::new(id).pivot(anchor).fixed_pos(position).fade_in(false).order(egui::Order::Middle)
}

/// Shows a row of coloured squares, for a legend.
pub(crate) fn colour_squares(ui: &mut Ui, colours: impl ExactSizeIterator<Item = Color32>) {
    let (rect, _) = ui.allocate_exact_size(vec2(12.0 * colours.len() as f32, 12.0), Sense::hover());
    for (index, colour) in colours.enumerate() {
        let square =
            Rect::from_min_size(rect.min + vec2(12.0 * index as f32, 0.0), vec2(12.0, 12.0));
        ui.painter().rect_filled(square, 0, colour);
    }
    ui.painter().rect_stroke(rect, 2, Stroke::new(1.0, theme::MUTED), StrokeKind::Inside);
}
