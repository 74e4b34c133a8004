//! The Sweep view's Densities page: an outcome against the starting density, with a curve for each pane's rule.

use egui::{RichText, Ui};
use egui_plot::{PlotPoint, PlotUi, Points};

use super::sweep_controls::{buttons, top_bar};
use crate::app::model::action::{Action, RulesAction};
use crate::app::model::curves::{Curves, SweepSettings};
use crate::app::model::state::State;
use crate::app::ui::widgets::pane_colour;
use crate::app::ui::{chart, theme};
use crate::sim::sweep::{Quantity, SweepRow};
use crate::wording::pane_title;
use crate::words::grouped;

/// The largest distance, in points, at which the pointer selects a dot.
const HOVER_RADIUS: f32 = 24.0;

/// Returns an action only when the dialog is to close.
pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Action> {
    let curves = &state.curves;
    let closed = top_bar(ui, state, curves.progress(), actions);
    let settings = controls(ui, curves.request.settings);
    actions.extend(
        (settings != curves.request.settings)
            .then_some(Action::Rules(RulesAction::ShowCurves(settings))),
    );
    ui.horizontal_wrapped(|ui| {
        for worlds in &curves.request.worlds {
            let title = pane_title(worlds.pane, worlds.rule);
            ui.label(RichText::new(title).color(pane_colour(worlds.pane)));
            ui.add_space(8.0);
        }
    });
    let (hovered, is_clicked) = plot(ui, curves);
    let Some((pane, row)) = hovered else {
        ui.label(theme::muted("Each dot is a world; click one to open it. The band is one standard deviation either side of the mean."));
        return closed;
    };
    let end = match row.stable {
        Some(stable) => format!(
            "repeats from generation {} with period {}",
            grouped(stable.generation),
            grouped(stable.period)
        ),
        None => format!(
            "{} cells changing in generation {}",
            grouped(row.changed),
            grouped(row.generation)
        ),
    };
    let start =
        format!("{}, density {}, seed {}", row.spec.rule.title(), row.soup.density, row.soup.seed);
    ui.label(format!("{start}: population {}, {end}. Click to open it.", grouped(row.population)));
    closed.or(is_clicked.then(|| Action::Rules(RulesAction::OpenWorld { pane, row: row.into() })))
}

fn controls(ui: &mut Ui, mut settings: SweepSettings) -> SweepSettings {
    let SweepSettings { quantity, side, generations, seeds } = &mut settings;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let quantities = [
            (Quantity::Density, "Final density"),
            (Quantity::Activity, "Activity"),
            (Quantity::Lifespan, "Lifespan"),
        ];
        buttons(
            ui,
            "Plot",
            "The quantity that is measured when each world ends",
            quantity,
            &quantities,
        );
        buttons(
            ui,
            "Side",
            "The width and height of each world, in cells",
            side,
            &[(16, "16"), (32, "32"), (64, "64"), (128, "128")],
        );
        let tooltip = "How long each world runs; for lifespans, this is the limit";
        buttons(
            ui,
            "Generations",
            tooltip,
            generations,
            &[(100, "100"), (1000, "1,000"), (10_000, "10,000")],
        );
        buttons(
            ui,
            "Seeds",
            "The number of worlds at each density",
            seeds,
            &[(8, "8"), (32, "32"), (100, "100")],
        );
    });
    settings
}

/// Returns the pane and the world that the pointer is near, and whether there was a click.
fn plot(ui: &mut Ui, curves: &Curves) -> (Option<(usize, SweepRow)>, bool) {
    let quantity = curves.request.settings.quantity;
    let height = (ui.content_rect().height() - 240.0).clamp(140.0, 560.0);
    let (model, size) = (curves.chart(), egui::vec2(ui.available_width(), height));
    let shown = chart::show(ui, &model, size, false, |plot| {
        let hovered = nearest(plot, curves);
        if let Some((_, row)) = &hovered {
            plot.points(
                Points::new("", [row.soup.density.fraction(), quantity.of(row)])
                    .radius(4.5)
                    .color(theme::BRIGHT),
            );
        }
        hovered
    });
    (shown.inner, shown.response.clicked())
}

/// The world whose dot is nearest to the pointer, with its pane, if one is within reach.
fn nearest(plot: &PlotUi<'_>, curves: &Curves) -> Option<(usize, SweepRow)> {
    let (pointer, quantity) = (plot.response().hover_pos()?, curves.request.settings.quantity);
    let rows = curves.request.worlds.iter().zip(&curves.rows);
    let distances = rows.flat_map(|(worlds, rows)| {
        rows.iter().map(move |row| {
            let dot = plot
                .screen_from_plot(PlotPoint::new(row.soup.density.fraction(), quantity.of(row)));
            (dot.distance(pointer), worlds.pane, row)
        })
    });
    let (distance, pane, row) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (distance < HOVER_RADIUS).then_some((pane, *row))
}
