//! The small parts that the panels are made of.

pub mod field;
mod icon;
mod offer;
pub mod specimen;

use egui::{
    Button, Color32, ComboBox, DragValue, Key, Layout, Rect, Response, RichText, Sense, Slider,
    Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2,
};

use egui_plot::{GridInput, GridMark, Plot};

pub use icon::Icon;
pub use offer::{buttons, offer, symbol};

use super::theme;
use crate::app::model::thumbnail::colour32;

use crate::view::Colour;

const LABEL_WIDTH: f32 = 63.0;

/// A label in the left column, and whatever `control` adds beside it.
pub fn row<R>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui, &Response) -> R) -> R {
    ui.horizontal(|ui| {
        let label = ui.label(theme::muted(label));
        ui.add_space((LABEL_WIDTH - label.rect.width() - ui.spacing().item_spacing.x).max(0.0));
        control(ui, &label)
    })
    .inner
}

/// The title of a group of controls.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(
        RichText::new(title.to_uppercase())
            .size(10.5)
            .extra_letter_spacing(1.2)
            .color(theme::MUTED),
    );
}

/// A list that drops down and fills its row. Returns the value of the entry that is clicked.
pub fn pick<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    shown: &str,
    current: &T,
    choices: impl IntoIterator<Item = Choice<T>>,
) -> Option<T> {
    row(ui, label, |ui, named_by| {
        let list = ComboBox::from_id_salt(label)
            .width(ui.available_width())
            .height(520.0)
            .truncate()
            .selected_text(shown);
        let list = list.show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let clicked = choices.into_iter().filter(|choice| {
                let entry = ui.selectable_label(choice.value == *current, choice.title);
                if choice.tooltip.is_empty() { entry } else { entry.on_hover_text(choice.tooltip) }
                    .clicked()
            });
            // A click closes the list by itself, but a key does not.
            clicked.last().map(|choice| choice.value).inspect(|_| ui.close())
        });
        refocus(&list);
        list.response.labelled_by(named_by.id);
        list.inner.flatten().filter(|value| value != current)
    })
}

/// A slider that leaves room on its right for a readout.
pub fn slider(ui: &mut Ui, label: &Response, slider: Slider<'_>) -> Response {
    ui.spacing_mut().slider_width = ui.available_width() - 60.0;
    // The handle is as large as the slider is high.
    let height = std::mem::replace(&mut ui.spacing_mut().interact_size.y, 16.0);
    let response = ui.add(slider.show_value(false)).labelled_by(label.id);
    ui.spacing_mut().interact_size.y = height;
    response
}

/// A space of its own within `rect`, which nothing spills out of.
pub fn strip(ui: &mut Ui, rect: Rect, layout: Layout) -> Ui {
    let mut strip = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    strip.set_clip_rect(rect.expand(2.0).intersect(ui.clip_rect()));
    strip
}

pub fn rule_above(ui: &Ui, rect: Rect) {
    ui.painter().hline(
        rect.x_range(),
        rect.top() + 0.5,
        ui.visuals().widgets.noninteractive.bg_stroke,
    );
}

/// An entry of a legend.
pub fn swatch(ui: &mut Ui, colour: Colour, name: impl Into<String>) {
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

pub fn pane_colour(index: usize) -> Color32 {
    colour32(Colour::of_pane(index))
}

/// Buttons of which one is lit, in equal parts of the row. Returns the value of the one that is clicked.
pub fn choose<T: PartialEq, const N: usize>(
    ui: &mut Ui,
    label: &str,
    current: T,
    choices: [Choice<T>; N],
) -> Option<T> {
    row(ui, label, |ui, _| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let size = vec2(((ui.available_width() - 3.0 * (N - 1) as f32) / N as f32).floor(), 24.0);
        let picks = choices.map(|Choice { value, title, tooltip }| {
            let response = ui
                .add_sized(size, Button::new(title).selected(value == current))
                .on_hover_text(tooltip);
            (response.clicked() && value != current).then_some(value)
        });
        picks.into_iter().flatten().next()
    })
}

pub struct Choice<T> {
    pub value: T,
    pub title: &'static str,
    tooltip: &'static str,
}

pub fn choice<T>(value: T, title: &'static str, tooltip: &'static str) -> Choice<T> {
    Choice { value, title, tooltip }
}

/// A whole number that a drag changes slowly, and an arrow key by one.
pub fn number<'a, N: egui::emath::Numeric>(
    ui: &Ui,
    value: &'a mut N,
    range: std::ops::RangeInclusive<N>,
) -> DragValue<'a> {
    let is_by_key =
        ui.input(|input| input.key_pressed(Key::ArrowUp) || input.key_pressed(Key::ArrowDown));
    DragValue::new(value).range(range).speed(if is_by_key { 1.0 } else { 0.1 })
}

/// Controls for a value that is costly to change, so that a drag counts only when it ends.
pub fn on_release<T: Copy + PartialEq + Send + Sync + 'static>(
    ui: &mut Ui,
    name: &str,
    current: T,
    controls: impl FnOnce(&mut Ui, &mut T) -> Response,
) -> Option<T> {
    let id = ui.make_persistent_id(name);
    let mut value = ui.data(|data| data.get_temp(id)).unwrap_or(current);
    let is_held = controls(ui, &mut value).is_pointer_button_down_on();
    ui.data_mut(
        |data| if is_held { _ = data.insert_temp(id, value) } else { data.remove::<T>(id) },
    );
    (!is_held && value != current).then_some(value)
}

/// A plot that fits its lines, and cannot be moved about.
pub fn still_plot<'a>(name: &str) -> Plot<'a> {
    Plot::new(name)
        .grid_color(theme::BORDER)
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
}

/// Gives the focus back to a list's button after a choice by keyboard, so that Tab goes on from there.
pub fn refocus<T>(list: &egui::InnerResponse<Option<Option<T>>>) {
    if matches!(list.inner, Some(Some(_)))
        && !list.response.ctx.input(|input| input.pointer.any_click())
    {
        list.response.request_focus();
    }
}

/// How far a card keeps from the edge of the world.
pub const CARD_MARGIN: f32 = 8.0;

/// A card in a corner of `within`, or in the middle of a side. It is measured anew for each `id`.
pub fn card(id: egui::Id, within: Rect, anchor: egui::Align2) -> egui::Area {
    let place = anchor.pos_in_rect(&within.shrink(CARD_MARGIN));
    egui::Area::new(id).pivot(anchor).fixed_pos(place).fade_in(false).order(egui::Order::Middle)
}

/// At most about `count` marks, at round multiples of `finest`.
pub fn round_marks(input: GridInput, count: f64, finest: f64) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let steps =
        (0..19).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| finest * digit * 10f64.powi(power)));
    let step = steps.into_iter().find(|step| step * count >= high - low).unwrap_or(high);
    let values = (0..=count as u32 + 1)
        .map(|index| ((low.max(0.0) / step).ceil() + f64::from(index)) * step);
    // A step this large is what makes the plot draw a mark at full strength.
    values
        .filter(|&value| value <= high)
        .map(|value| GridMark { value, step_size: high - low })
        .collect()
}

/// A row of squares, for a legend.
pub fn ramp(ui: &mut Ui, colours: impl ExactSizeIterator<Item = Color32>) {
    let (rect, _) = ui.allocate_exact_size(vec2(12.0 * colours.len() as f32, 12.0), Sense::hover());
    for (index, colour) in colours.enumerate() {
        let square =
            Rect::from_min_size(rect.min + vec2(12.0 * index as f32, 0.0), vec2(12.0, 12.0));
        ui.painter().rect_filled(square, 0, colour);
    }
    ui.painter().rect_stroke(rect, 2, Stroke::new(1.0, theme::MUTED), StrokeKind::Inside);
}
