//! The strip above each of several tiles.

use egui::{Align, Button, ComboBox, Label, Layout, RichText, Role, Stroke, Ui, WidgetInfo, vec2};

use super::view::View;
use crate::app::controller::{Change, ShownPane, Tile};
use crate::app::model::action::Action;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{offer, pane_colour, strip};
use crate::app::wording::pane_letter;
use crate::sim::MOST_PANES;
use crate::words::grouped;

pub const HEIGHT: f32 = 28.0;

pub fn show(ui: &mut Ui, view: &View, state: &State, actions: &mut Vec<Action>) {
    let Some(header) = view.header else { return };
    ui.painter().rect_stroke(
        view.rect,
        0,
        Stroke::new(1.0, theme::BORDER),
        egui::StrokeKind::Outside,
    );
    let rect = header.shrink2(vec2(4.0, 3.0));
    let name = match view.tile {
        Tile::Pane(index) => pane_letter(index).to_string(),
        Tile::Difference => "the difference".to_owned(),
    };
    let right = &mut strip(ui, rect, Layout::right_to_left(Align::Center));
    right.spacing_mut().interact_size.y = 20.0;
    right.spacing_mut().item_spacing.x = 2.0;
    right.spacing_mut().button_padding = vec2(5.0, 1.0);
    let Some(pane) = view.pane(state).map(|pane| pane.id) else { return };
    let close = match view.tile {
        Tile::Pane(_) => Action::Change(Change::Remove { pane }),
        Tile::Difference => Action::ShowDifference(None),
    };
    // A narrow tile keeps its name, and has the rest once it is enlarged.
    if rect.width() > 170.0 {
        offer("🗙", "Remove this pane", close).show_named(right, &format!("Remove {name}"), actions);
    }
    let is_enlarged = state.enlarged.is_some();
    offer(
        "⛶",
        "Show this pane alone, or all of them again",
        Action::Enlarge((!is_enlarged).then_some(view.tile)),
    )
    .lit(is_enlarged)
    .show_named(right, &format!("Enlarge {name}"), actions);
    if view.tile != Tile::Difference && rect.width() > 270.0 {
        offer(
            "🗐",
            "Duplicate this pane as it is now",
            Action::Change(Change::Duplicate { pane, flipped: None }),
        )
        .enabled(state.panes().len() < MOST_PANES)
        .show_named(right, &format!("Duplicate {name}"), actions);
    }

    let left = &mut strip(
        ui,
        rect.with_max_x(right.min_rect().left() - 6.0),
        Layout::left_to_right(Align::Center),
    );
    left.spacing_mut().interact_size.y = 20.0;
    left.spacing_mut().button_padding = vec2(4.0, 1.0);
    match view.tile {
        Tile::Pane(index) => title(left, index, state, actions),
        Tile::Difference => pair(left, state, actions),
    }
    if view.tile == Tile::Pane(state.focus) {
        ui.painter().hline(
            header.x_range(),
            header.bottom() - 1.0,
            Stroke::new(2.0, pane_colour(state.focus)),
        );
    }
}

fn title(ui: &mut Ui, index: usize, state: &State, actions: &mut Vec<Action>) {
    let Some(pane) = state.panes().get(index) else { return };
    ui.label(RichText::new(pane_letter(index)).strong().color(pane_colour(index)));
    ui.spacing_mut().item_spacing.x = 8.0;
    let rule = pane.spec.rule;
    let title =
        Button::new(RichText::new(rule.title()).color(theme::BRIGHT)).frame(false).truncate();
    let tooltip =
        format!("{rule}, {}. Click to set this pane's rule in the panel", pane.spec.edges);
    actions.extend(ui.add(title).on_hover_text(tooltip).clicked().then_some(Action::Focus(index)));
    // Panes that look comparable must say so when their soups are not.
    let density = |pane: &ShownPane| pane.start.as_soup().map(|soup| soup.density);
    if let Some(own) =
        density(pane).filter(|&own| state.panes().iter().any(|other| density(other) != Some(own)))
    {
        ui.label(RichText::new(format!("from {own}")).color(theme::MARK))
            .on_hover_text("The density of this pane's soup, which is not every pane's");
    }
    let seed = |pane: &ShownPane| pane.start.as_soup().map(|soup| soup.seed);
    if let Some(own) =
        seed(pane).filter(|&own| state.panes().iter().any(|other| seed(other) != Some(own)))
    {
        ui.add(Label::new(RichText::new(format!("seed {own}")).color(theme::MARK)).truncate())
            .on_hover_text("The seed of this pane's soup, which is not every pane's");
    }
    if ui.available_width() > 56.0 {
        ui.add(Label::new(theme::muted(grouped(pane.population))).truncate())
            .on_hover_text("Population");
    }
}

fn pair(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let Some(pair) = state.difference else { return };
    if ui.available_width() > 170.0 {
        ui.label(RichText::new("Difference").color(theme::BRIGHT));
    }
    for side in 0..2 {
        let list = ComboBox::from_id_salt(("difference", side))
            .width(0.0)
            .selected_text(pane_letter(pair[side]).to_string());
        let list = list.show_ui(ui, |ui| {
            for (index, pane) in state.panes().iter().enumerate() {
                let entry = format!("{}  {}", pane_letter(index), pane.spec.rule.title());
                if ui.selectable_label(index == pair[side], entry).clicked() {
                    let mut chosen =
                        if index == pair[1 - side] { [pair[1], pair[0]] } else { pair };
                    chosen[side] = index;
                    actions.push(Action::ShowDifference(Some(chosen)));
                    ui.close();
                }
            }
        });
        list.response.widget_info(|| {
            WidgetInfo::labeled(Role::ComboBox, true, ["First pane", "Second pane"][side])
        });
        list.response.on_hover_text("One of the two panes to compare");
    }
}
