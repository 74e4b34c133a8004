//! The Census panel, which lists each species and its count in each pane.

use egui::{
    Align, Align2, FontId, Frame, Layout, Margin, Panel, Rect, RichText, Role, ScrollArea, Sense,
    Ui, Vec2, WidgetInfo, vec2,
};

use super::theme;
use super::widgets::{
    Icon, button, choice, icon_button, object_preview, pane_colour, segmented, truncated_galley,
};
use crate::app::controller::{CensusResults, PaneCensus};
use crate::app::model::action::Action;
use crate::app::model::census::{CensusAction, CensusRow, SortOrder, StepDirection};
use crate::app::model::state::{FileTask, State};
use crate::sim::census::ObjectKind;
use crate::wording::{
    CENSUS_INCOMPLETE, describe_behaviour, describe_census, pane_letter, species_title,
};
use crate::words::{self, grouped, sentence};
use crate::world::Spec;

const MIN_WIDTH: f32 = 320.0;
const ROW_HEIGHT: f32 = 50.0;

/// The width of each pane's column of counts.
fn column_width(panes: usize) -> f32 {
    match panes {
        ..=2 => 66.0,
        _ => 42.0,
    }
}

pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    if !state.census.is_open {
        return;
    }
    let panes = state.census.censuses.as_ref().map_or(1, |censuses| censuses.panes.len());
    let width =
        (MIN_WIDTH + column_width(panes) * (panes - 1) as f32).min(ui.available_width() * 0.6);
    let frame = Frame::new().inner_margin(Margin::symmetric(12, 8));
    Panel::right("census").resizable(false).exact_size(width).frame(frame).show(ui, |ui| {
        heading(ui, state, actions);
        let Some(censuses) = &state.census.censuses else { return };
        summary(ui, censuses, state);
        Panel::bottom("visits")
            .frame(Frame::new().inner_margin(Margin { top: 8, ..Margin::ZERO }))
            .show(ui, |ui| navigation(ui, state, actions));
        if censuses.panes.iter().any(|pane| pane.census.is_ok()) {
            sort_and_filter(ui, state, actions);
            list(ui, censuses, state, actions);
        }
    });
}

fn heading(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.label(theme::bright("Census").heading());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            icon_button(
                Icon::Close,
                "Close the census",
                "Close the census (C)",
                Action::Census(CensusAction::ShowPanel(false)),
            )
            .show(ui, actions);
            button("Export…", "Save the list as CSV", Action::ChooseFile(FileTask::ExportCensus))
                .enabled(state.census.censuses.is_some())
                .show(ui, actions);
            let count = button(
                "Count",
                "Count the objects in the current generation",
                Action::Census(CensusAction::Take),
            );
            if state.status.is_census_current { count } else { count.primary() }.show(ui, actions);
        });
    });
    if state.status.is_taking_census {
        ui.label(theme::muted("Counting…"));
    } else if state.census.censuses.is_none() {
        ui.label(theme::muted(
            "Click Count to list every still life, oscillator and spaceship in the world.",
        ));
    }
}

fn summary(ui: &mut Ui, censuses: &CensusResults, state: &State) {
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 2.0);
    for (index, PaneCensus { census, .. }) in censuses.panes.iter().enumerate() {
        let text = sentence(&census.as_ref().map_or_else(ToString::to_string, describe_census));
        if censuses.panes.len() == 1 {
            ui.label(text);
        } else {
            let text = RichText::new(format!("{}  {text}", pane_letter(index)));
            ui.label(text.small().color(pane_colour(index)));
        }
    }
    if censuses.panes.iter().any(|pane| pane.census.as_ref().is_ok_and(|it| it.is_cut_short)) {
        ui.label(theme::caption(sentence(CENSUS_INCOMPLETE)));
    }
    ui.spacing_mut().item_spacing.y = spacing;
    let when = format!("Counted at generation {}", grouped(censuses.generation));
    ui.label(match state.status.is_census_current {
        true => theme::caption(format!("{when}.")),
        false => RichText::new(format!("{when}; the world has changed since."))
            .small()
            .color(theme::HIGHLIGHT),
    });
}

fn sort_and_filter(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let orders = [
        choice(SortOrder::CommonestFirst, "Commonest", "The highest count first"),
        choice(SortOrder::RarestFirst, "Rarest", "The lowest count first"),
    ];
    let order = segmented(ui, "Sort", state.census.order, &orders).map(CensusAction::Sort);
    let kinds = [
        choice(None, "All", "Every kind of object"),
        choice(Some(ObjectKind::Still), "Still", "Still lifes only"),
        choice(Some(ObjectKind::Oscillator), "Periodic", "Oscillators only"),
        choice(Some(ObjectKind::Spaceship), "Moving", "Spaceships only"),
    ];
    let filter = segmented(ui, "Show", state.census.filter, &kinds).map(CensusAction::Filter);
    actions.extend(order.or(filter).map(Action::Census));
}

fn navigation(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let view = &state.census;
    ui.horizontal(|ui| {
        if let Some((choice, entry)) =
            view.chosen.as_ref().and_then(|it| Some((it, view.chosen_in(it.pane)?)))
        {
            for (icon, name, tooltip, direction) in [
                (
                    Icon::Back,
                    "Previous",
                    "The previous object of this kind (Shift+N)",
                    StepDirection::Previous,
                ),
                (Icon::Step, "Next", "The next object of this kind (N)", StepDirection::Next),
            ] {
                icon_button(icon, name, tooltip, Action::Census(CensusAction::Visit(direction)))
                    .enabled(entry.locations.len() > 1)
                    .show(ui, actions);
            }
            ui.label(format!("{} of {}", grouped(choice.index as u64 + 1), grouped(entry.count)));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let tooltip = "Go to the next region with a spaceship or unsettled cells (A)";
            button("Next active region", tooltip, Action::Census(CensusAction::VisitActiveArea))
                .show(ui, actions);
        });
    });
}

fn list(ui: &mut Ui, censuses: &CensusResults, state: &State, actions: &mut Vec<Action>) {
    let (rows, panes) = (&state.census.rows, censuses.panes.len());
    if rows.is_empty() {
        ui.label(theme::muted("No objects match."));
        return;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .auto_shrink(false)
        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysVisible);
    if panes > 1 {
        let width = ui.available_width() - ui.spacing().scroll.allocated_width();
        let (rect, _) = ui.allocate_exact_size(vec2(width, 20.0), Sense::hover());
        for index in 0..panes {
            let position = count_cell(rect, index, panes).right_center();
            ui.painter().text(
                position,
                Align2::RIGHT_CENTER,
                pane_letter(index),
                FontId::proportional(13.5),
                pane_colour(index),
            );
        }
    }
    area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
        actions.extend(
            rows[visible]
                .iter()
                .filter_map(|entry| row(ui, entry, censuses, state))
                .map(Action::Census),
        );
    });
}

fn count_cell(row: Rect, pane: usize, panes: usize) -> Rect {
    let right = row.right() - 6.0 - column_width(panes) * (panes - 1 - pane) as f32;
    row.with_min_x(right - column_width(panes)).with_max_x(right)
}

fn row(
    ui: &mut Ui,
    CensusRow { species, counts, only_in }: &CensusRow,
    censuses: &CensusResults,
    state: &State,
) -> Option<CensusAction> {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let (title, panes) = (species_title(species), counts.len());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &title));
    if state.census.chosen.as_ref().is_some_and(|choice| choice.apgcode == species.apgcode) {
        ui.painter().rect_filled(rect, 5, theme::ACCENT.gamma_multiply(0.55));
    } else if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 5, ui.visuals().widgets.inactive.bg_fill);
    }
    let contains_species = |&index: &usize| counts[index] > 0;
    let first = (0..panes).find(contains_species)?;
    let picture = Rect::from_min_size(rect.min + Vec2::splat(3.0), Vec2::splat(ROW_HEIGHT - 6.0));
    let spec =
        Spec { rule: censuses.panes[first].spec.rule, has_floor: false, ..state.focused()?.spec };
    object_preview::show(ui, picture, species, spec, state.preferences.palette());

    let text_rect =
        rect.with_min_x(picture.right() + 8.0).with_max_x(count_cell(rect, 0, panes).left());
    let write = |text: String, style, colour, y: f32| {
        let galley = truncated_galley(ui, &text, text_rect.width(), style);
        ui.painter().galley(text_rect.min + vec2(0.0, y), galley, colour);
    };
    let top = if only_in.is_some() { 1.0 } else { 8.0 };
    write(title.clone(), egui::TextStyle::Body, theme::BRIGHT, top);
    write(describe_behaviour(species), egui::TextStyle::Small, theme::MUTED, top + 18.0);
    if let &Some(pane) = only_in {
        write(
            format!("only {}", censuses.panes[pane].spec.rule.title()),
            egui::TextStyle::Small,
            pane_colour(pane),
            top + 32.0,
        );
    }
    for (index, &count) in counts.iter().enumerate() {
        let text = match count {
            0 => "–".to_owned(),
            10_000.. if panes > 2 || count >= 10_000_000 => words::scaled(count as f64),
            _ => grouped(count),
        };
        let colour = if count == 0 { theme::MUTED } else { theme::BRIGHT };
        let font = FontId::proportional(if panes > 2 { 12.0 } else { 13.5 });
        ui.painter().text(
            count_cell(rect, index, panes).right_center(),
            Align2::RIGHT_CENTER,
            text,
            font,
            colour,
        );
    }

    let pointer = response.interact_pointer_pos();
    let clicked = (0..panes)
        .find(|&index| pointer.is_some_and(|it| count_cell(rect, index, panes).contains(it)));
    let focused =
        censuses.panes.iter().position(|pane| Some(pane.id) == state.focused().map(|it| it.id));
    let pane = clicked.into_iter().chain(focused).find(contains_species).unwrap_or(first);
    let response = response.on_hover_text(format!(
        "{}\nClick to go to one and highlight them all",
        crate::wording::truncated(&species.apgcode)
    ));
    response.clicked().then(|| CensusAction::Choose {
        apgcode: species.apgcode.clone(),
        pane: censuses.panes[pane].id,
    })
}
