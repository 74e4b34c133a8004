//! The parts of a Larger than Life rule.

use egui::{RichText, Slider, Ui};

use crate::app::controller::Tone;
use crate::app::ui::theme;
use crate::app::ui::widgets::field::Field;
use crate::app::ui::widgets::{choice, number, on_release, pick, row, slider};
use crate::rule::{LargerParts, Notation, Rule, Shape};
use crate::words::sentence;

/// Parts that make no rule yet, such as counts that are too high for a smaller range.
#[derive(Clone)]
struct Draft {
    parts: LargerParts,
    replaces: Rule,
    fault: String,
}

pub fn show(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let id = ui.make_persistent_id("larger");
    let draft = ui.data(|data| data.get_temp::<Draft>(id)).filter(|draft| draft.replaces == rule);
    let before = draft.as_ref().map(|draft| draft.parts.clone()).or(rule.larger_parts())?;
    let mut parts = before.clone();
    fields(ui, &mut parts);
    if let Some(Draft { fault, .. }) = &draft {
        ui.label(RichText::new(sentence(fault)).small().color(theme::colour_of(Tone::Bad)));
    }
    if parts == before {
        return None;
    }
    let made = parts.rule();
    ui.data_mut(|data| match &made {
        Ok(_) => data.remove::<Draft>(id),
        Err(fault) => {
            _ = data.insert_temp(id, Draft { parts, replaces: rule, fault: fault.to_string() })
        }
    });
    made.ok()
}

fn fields(
    ui: &mut Ui,
    LargerParts { range, counts_centre, shape, birth, survival, notation, .. }: &mut LargerParts,
) {
    // A custom shape is spelt cell by cell, for one range.
    ui.add_enabled_ui(Shape::NAMED.contains(shape), |ui| {
        row(ui, "Range", |ui, label| {
            let (tooltip, ranges) = ("How far a cell's neighbours reach", 1..=shape.max_range());
            let dragged = on_release(ui, "range", *range, |ui, range| {
                let track = Slider::new(range, ranges.clone())
                    .logarithmic(true)
                    .step_by(1.0)
                    .clamping(egui::SliderClamping::Edits);
                let track = slider(ui, label, track).on_hover_text(tooltip);
                let field = number(ui, range, ranges)
                    .update_while_editing(false)
                    .clamp_existing_to_range(false);
                track | ui.add(field).labelled_by(label.id).on_hover_text(tooltip)
            });
            *range = dragged.unwrap_or(*range);
        });
    });
    let shapes = Shape::NAMED.map(|shape| choice(shape.clone(), shape.title(), ""));
    if let Some(chosen) = pick(ui, "Shape", shape.title(), shape, shapes) {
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
            Field { label, value: counts.clone(), width: ui.available_width(), tooltip }
                .show(ui, str::parse::<String>)
        });
        typed.committed.into_iter().for_each(|typed| *counts = typed);
    }
    if *notation == Notation::Ranges {
        row(ui, "", |ui, _| {
            ui.checkbox(counts_centre, "A cell counts itself")
                .on_hover_text("As one of its own live neighbours")
        });
    }
}
