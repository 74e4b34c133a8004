//! The Sweep view's Objects page: the kinds of object that many soups leave.

use egui::{Align2, FontId, Rect, Role, ScrollArea, Sense, TextStyle, Ui, Vec2, WidgetInfo, vec2};

use super::sweep_controls::{buttons, top_bar};
use crate::app::model::action::{Action, RulesAction};
use crate::app::model::census::SortOrder;
use crate::app::model::soup_search::SoupSearchSettings;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{object_preview, pane_colour, truncated_galley};
use crate::sim::sweep::SweepCensusEntry;
use crate::wording::{
    describe_behaviour, describe_sweep_census, pane_title, quantity, species_title,
};
use crate::words::{grouped, sentence};
use crate::world::Edges;

const ROW_HEIGHT: f32 = 50.0;

/// The width of each of the three columns of numbers, as a fraction of a row's.
const COLUMN_WIDTH: f32 = 0.15;

/// Returns an action only when the dialog is to close.
pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Action> {
    let search = &state.soup_search;
    let closed = top_bar(ui, state, search.progress(), actions);
    let settings = controls(ui, search.settings);
    actions.extend(
        (settings != search.settings)
            .then_some(Action::Rules(RulesAction::ShowSoupSearch(settings))),
    );
    ui.label(match search.rules.len() {
        0 => "Objects can be counted only under Life-like, Hensel, MAP and Generations rules."
            .to_owned(),
        _ => sentence(&describe_sweep_census(&search.census)),
    });

    let (entries, height) =
        (search.entries(), (ui.content_rect().height() - 240.0).clamp(140.0, 560.0));
    let area =
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
    let clicked = ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let shown = area.show_rows(ui, ROW_HEIGHT, entries.len(), |ui, visible| {
            entries[visible].iter().filter(|entry| row(ui, entry, state)).last().copied()
        });
        shown.inner
    });
    ui.label(theme::muted(match settings.edges {
        Edges::Plane => "Click a kind to open its first soup at that object. If a rule's soups grow for ever, use the torus.",
        _ => "Click a kind to open its first soup at that object.",
    }));
    closed
        .or(clicked.inner.map(|entry| Action::Rules(RulesAction::OpenObject(entry.clone().into()))))
}

fn controls(ui: &mut Ui, mut settings: SoupSearchSettings) -> SoupSearchSettings {
    let SoupSearchSettings { edges, side, soups, order } = &mut settings;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        buttons(
            ui,
            "World",
            "Where each soup runs",
            edges,
            &[(Edges::Plane, "Plane"), (Edges::Torus, "Torus")],
        );
        let tooltip = "The width and height of each soup, of which half the cells are alive";
        buttons(ui, "Side", tooltip, side, &[(16, "16"), (32, "32"), (64, "64")]);
        let counts =
            [(1000, "1,000"), (10_000, "10,000"), (100_000, "100,000"), (1_000_000, "1,000,000")];
        buttons(ui, "Soups", "The number of soups for each rule", soups, &counts);
        let orders = [(SortOrder::RarestFirst, "Rarest"), (SortOrder::CommonestFirst, "Commonest")];
        buttons(ui, "Sort", "The order of the list", order, &orders);
    });
    settings
}

/// Returns whether the row was clicked.
fn row(ui: &mut Ui, entry: &SweepCensusEntry, state: &State) -> bool {
    let SweepCensusEntry { species, count, worlds, first_world, .. } = entry;
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let (title, search) = (species_title(species), &state.soup_search);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &title));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 5, ui.visuals().widgets.inactive.bg_fill);
    }
    let picture = Rect::from_min_size(rect.min + Vec2::splat(3.0), Vec2::splat(ROW_HEIGHT - 6.0));
    object_preview::show(ui, picture, species, first_world.spec, state.preferences.palette());

    let column = COLUMN_WIDTH * rect.width();
    let text = rect.with_min_x(picture.right() + 8.0).with_max_x(rect.right() - 3.0 * column);
    let write = |line: &str, style, colour, offset: Vec2| {
        let galley = truncated_galley(ui, line, text.width() - offset.x, style);
        ui.painter().galley(text.min + offset, galley, colour);
    };
    write(&title, TextStyle::Body, theme::BRIGHT, vec2(0.0, 8.0));
    write(&describe_behaviour(species), TextStyle::Small, theme::MUTED, vec2(0.0, 26.0));
    if search.rules.len() > 1 {
        let (rule, pane) = (first_world.rule(), search.pane_of(first_world.rule()));
        let label = pane_title(pane, rule);
        write(&label, TextStyle::Small, pane_colour(pane), vec2(0.65 * text.width(), 17.0));
    }
    let numbers = [
        (format!("seed {}", first_world.seed()), theme::MUTED),
        (format!("in {}", quantity(*worlds, "soup")), theme::MUTED),
        (grouped(*count), theme::BRIGHT),
    ];
    for (index, (number, colour)) in numbers.into_iter().enumerate() {
        let position = rect.right_center() - vec2(16.0 + column * index as f32, 0.0);
        ui.painter().text(
            position,
            Align2::RIGHT_CENTER,
            number,
            FontId::proportional(13.5),
            colour,
        );
    }
    response.clicked()
}
