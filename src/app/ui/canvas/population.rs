//! The label that shows a pane's population.

use egui::{RichText, Ui};

use crate::app::controller::{ShownPane, ShownWorlds};
use crate::app::ui::theme;
use crate::wording::population_noun;
use crate::words::grouped;

/// Adds the population to a right-to-left layout, with its noun if `has_room` is set. A stale count
/// is dimmed, and is marked with `~` or with the generation in which it was made.
pub(crate) fn show(ui: &mut Ui, shown: &ShownWorlds, pane: &ShownPane, has_room: bool) {
    let is_stale = shown.are_populations_stale;
    let counted_at = pane.pictures.overview.as_ref().map(|overview| overview.generation);
    let when = counted_at
        .filter(|&generation| is_stale && has_room && generation != shown.generation)
        .map(|generation| format!(" at generation {}", grouped(generation)));
    let mark = if is_stale && when.is_none() { "~" } else { "" };
    let number = RichText::new(format!("{mark}{}", grouped(pane.population))).size(12.0);

    ui.spacing_mut().item_spacing.x = 4.0;
    if has_room {
        let noun = population_noun(pane.spec.rule, pane.population);
        ui.label(theme::muted(format!("{noun}{}", when.unwrap_or_default())).size(12.0));
    }
    let label = ui.label(number.color(if is_stale { theme::MUTED } else { theme::BRIGHT }));
    if is_stale {
        label.on_hover_text("This count is out of date. It is exact once the world is paused");
    }
}
