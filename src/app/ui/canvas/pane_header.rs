//! The header above each view, which is shown when there is more than one.

use egui::{
    Align, Button, ComboBox, Label, Layout, Rect, RichText, Role, Stroke, Ui, WidgetInfo, vec2,
};

use super::view::CanvasView;
use super::{population, puzzle};
use crate::app::controller::{Change, ShownPane, ViewTile};
use crate::app::model::action::Action;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{Icon, clipped_ui, icon_button, pane_colour};
use crate::sim::MAX_PANES;
use crate::wording::{PUZZLE_PARTS, pane_letter, pane_title};

pub(crate) const HEIGHT: f32 = 26.0;

pub(crate) fn show(ui: &mut Ui, view: &CanvasView, state: &State, actions: &mut Vec<Action>) {
    let Some((header, pane)) = view.header.zip(view.pane(state)) else { return };
    let rect = header.shrink2(vec2(6.0, 2.0));
    let right = &mut clipped_ui(ui, rect, Layout::right_to_left(Align::Center));
    right.spacing_mut().interact_size.y = 20.0;
    right.spacing_mut().item_spacing.x = 0.0;
    // The buttons replace the population while the header is hovered or has the keyboard focus.
    let has_focus = ui
        .memory(|memory| memory.focused())
        .and_then(|id| ui.ctx().read_response(id))
        .is_some_and(|it| header.contains_rect(it.rect));
    if ui.rect_contains_pointer(header)
        || has_focus
        || state.enlarged.is_some()
        || view.tile == ViewTile::Difference
    {
        buttons(right, view.tile, pane, state, actions);
    } else if let Some(shown) = state.shown().filter(|_| rect.width() > 170.0) {
        population::show(right, shown, pane, rect.width() > 400.0);
    }
    let left = &mut clipped_ui(
        ui,
        rect.with_max_x(right.min_rect().left() - 6.0),
        Layout::left_to_right(Align::Center),
    );
    left.spacing_mut().interact_size.y = 20.0;
    left.spacing_mut().button_padding = vec2(4.0, 1.0);
    match view.tile {
        ViewTile::Pane(index) => title(left, index, pane, state, actions),
        ViewTile::Difference => difference_selectors(left, state, actions),
    }
    let stroke = match view.tile {
        ViewTile::Pane(index) if index == state.focus => Stroke::new(3.0, pane_colour(index)),
        ViewTile::Pane(index) => Stroke::new(1.0, pane_colour(index)),
        ViewTile::Difference => Stroke::new(1.0, theme::BORDER),
    };
    underline(ui, header, stroke);
}

fn underline(ui: &Ui, header: Rect, stroke: Stroke) {
    ui.painter().hline(header.x_range(), header.bottom() - stroke.width / 2.0, stroke);
}

/// Adds the buttons to a right-to-left layout.
fn buttons(
    ui: &mut Ui,
    tile: ViewTile,
    pane: &ShownPane,
    state: &State,
    actions: &mut Vec<Action>,
) {
    let (name, close) = match tile {
        ViewTile::Pane(index) => {
            (pane_letter(index).to_string(), Action::Change(Change::Remove { pane: pane.id }))
        }
        ViewTile::Difference => ("the difference".to_owned(), Action::ShowDifference(None)),
    };
    let (size, is_enlarged) = (vec2(24.0, 20.0), state.enlarged.is_some());
    icon_button(Icon::Close, &format!("Close {name}"), "Remove this pane", close)
        .min_size(size)
        .show(ui, actions);
    let enlarge = Action::Enlarge((!is_enlarged).then_some(tile));
    icon_button(
        Icon::Enlarge,
        &format!("Enlarge {name}"),
        "Switch between this pane alone and all panes",
        enlarge,
    )
    .min_size(size)
    .selected(is_enlarged)
    .show(ui, actions);
    if tile != ViewTile::Difference && ui.available_width() > 120.0 {
        let duplicate = Action::Change(Change::Duplicate { pane: pane.id, flipped: None });
        icon_button(
            Icon::Duplicate,
            &format!("Copy {name}"),
            "Duplicate this pane as it is now",
            duplicate,
        )
        .min_size(size)
        .enabled(state.panes().len() < MAX_PANES)
        .show(ui, actions);
    }
}

fn title(ui: &mut Ui, index: usize, pane: &ShownPane, state: &State, actions: &mut Vec<Action>) {
    ui.label(RichText::new(pane_letter(index)).color(pane_colour(index)));
    let rule = pane.spec.rule;
    let part = PUZZLE_PARTS.iter().find(|part| part.rule == rule && puzzle::is_open(state));
    let text =
        part.map_or_else(|| rule.title(), |part| format!("{}: {}", part.title, part.neighbours));
    let title = ui.add(Button::new(theme::bright(text)).frame(false).truncate());
    title.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("{}, {}", pane_letter(index), rule.title()))
    });

    // State how the soups differ, because the panes would otherwise seem directly comparable.
    let mut differences = Vec::new();
    if let Some(soup) = pane.start.as_soup() {
        let others = || state.panes().iter().filter_map(|other| other.start.as_soup());
        differences.extend(
            others()
                .any(|it| it.density != soup.density)
                .then(|| format!("density {}", soup.density)),
        );
        differences
            .extend(others().any(|it| it.seed != soup.seed).then(|| format!("seed {}", soup.seed)));
    }
    let differences = differences.join(", ");
    let tooltip = format!(
        "{rule}, {}. Click to set this pane's rule under Explore\n{}",
        pane.spec.edges,
        crate::words::sentence(&differences)
    );
    actions.extend(
        title
            .on_hover_text(tooltip.trim_end_matches(['\n', '.']))
            .clicked()
            .then_some(Action::Focus(index)),
    );
    if !differences.is_empty() && ui.available_width() > 30.0 {
        ui.add(
            Label::new(RichText::new(differences).size(11.5).color(theme::HIGHLIGHT)).truncate(),
        );
    }
}

/// Shows the two drop-down lists that select the panes of the difference view.
fn difference_selectors(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let Some(compared) = state.difference else { return };
    if ui.available_width() > 170.0 {
        ui.label(theme::bright("Difference"));
    }
    for side in 0..2 {
        let list = ComboBox::from_id_salt(("difference", side)).width(0.0).selected_text(
            RichText::new(pane_letter(compared[side])).color(pane_colour(compared[side])),
        );
        let list = list.show_ui(ui, |ui| {
            for (index, pane) in state.panes().iter().enumerate() {
                let entry = pane_title(index, pane.spec.rule);
                if ui.selectable_label(index == compared[side], entry).clicked() {
                    let mut chosen = if index == compared[1 - side] {
                        [compared[1], compared[0]]
                    } else {
                        compared
                    };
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
