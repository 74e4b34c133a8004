//! The controls for Larger than Life rules.

use egui::Ui;

use crate::app::ui::theme;
use crate::app::ui::widgets::field::ParsedField;
use crate::app::ui::widgets::{choice, dropdown, log_slider, row};
use crate::rule::{LargerParts, LargerShape, Notation, Rule};

/// Edited values that do not form a valid rule, such as counts that are too high for the range.
#[derive(Clone)]
struct Draft {
    parts: LargerParts,
    original: Rule,
    error: String,
}

pub(crate) fn show(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let id = ui.make_persistent_id("larger");
    let draft = ui.data(|data| data.get_temp::<Draft>(id)).filter(|draft| draft.original == rule);
    let before = draft.as_ref().map(|draft| draft.parts.clone()).or(rule.larger_parts())?;
    let mut parts = before.clone();
    fields(ui, &mut parts);
    if let Some(Draft { error, .. }) = &draft {
        ui.label(theme::error(error).small());
    }
    if parts == before {
        return None;
    }
    let result = parts.rule();
    ui.data_mut(|data| match &result {
        Ok(_) => data.remove::<Draft>(id),
        Err(error) => {
            _ = data.insert_temp(id, Draft { parts, original: rule, error: error.to_string() })
        }
    });
    result.ok()
}

fn fields(
    ui: &mut Ui,
    LargerParts { range, counts_centre, shape, birth, survival, notation, .. }: &mut LargerParts,
) {
    // A custom neighbourhood lists its cells for one range, so the range cannot be changed.
    ui.add_enabled_ui(LargerShape::NAMED.contains(shape), |ui| {
        let tooltip = "The radius of the neighbourhood";
        *range = log_slider(ui, "Range", tooltip, *range, 1..=shape.max_range()).unwrap_or(*range);
    });
    let shapes = LargerShape::NAMED.map(|shape| choice(shape.clone(), shape.title(), ""));
    if let Some(chosen) = dropdown(ui, "Shape", shape.title(), shape, shapes) {
        *shape = chosen;
    }
    for (counts, title, tooltip) in [
        (
            birth,
            "Birth",
            "The numbers of live neighbours with which a cell is born, as in 34-45,50",
        ),
        (
            survival,
            "Survival",
            "The numbers of live neighbours with which a cell survives, as in 34-58,60",
        ),
    ] {
        let typed = row(ui, title, |ui, label| {
            ParsedField { label, value: counts.clone(), width: ui.available_width(), tooltip }
                .show(ui, str::parse::<String>)
        });
        typed.committed.into_iter().for_each(|typed| *counts = typed);
    }
    if *notation == Notation::Ranges {
        row(ui, "", |ui, _| {
            ui.checkbox(counts_centre, "Count the centre cell")
                .on_hover_text("Include the centre cell in the count of live neighbours")
        });
    }
}
