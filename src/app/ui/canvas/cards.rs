//! The cards that float over the worlds: notices, verdicts, explanations and editing commands.

use egui::{Align2, Id, Label, Rect, RichText, Ui, vec2};

use super::gestures::{LEAST_ZOOM_TO_DRAW, Pointer};
use super::view::View;
use super::{marks, objects};
use crate::app::controller::{Note, ShownDifference, Source, Tile, Tone};
use crate::app::model::action::Action;
use crate::app::model::editing::{EditAction, Tool};
use crate::app::model::state::{FileTask, State};
use crate::app::ui::theme;
use crate::app::ui::widgets::{CARD_MARGIN as MARGIN, card, offer, swatch};
use crate::app::wording::{
    describe_behaviour, describe_census, describe_extent, explain, pane_letter, species_title,
    why_nothing_lives,
};
use crate::sim::{PasteMode, can_count_neighbours};
use crate::words::{grouped, sentence};
use crate::world::Turn;

const PASTE_MODES: [(PasteMode, &str, &str); 4] = [
    (PasteMode::Or, "Or", "Add its live cells to those that are there"),
    (PasteMode::Copy, "Copy", "Replace all that it covers"),
    (PasteMode::Xor, "Xor", "Add its live cells, but kill those that are in both"),
    (PasteMode::And, "And", "Keep only the cells that are in both"),
];

pub fn notice(ui: &Ui, canvas: Rect, state: &State, actions: &mut Vec<Action>) {
    let Some(notice) = &state.notice else { return };
    let below_commands =
        canvas.with_min_y(canvas.top() + if state.editing.is_engaged() { 48.0 } else { 4.0 });
    card(Id::unique(&notice.text), below_commands, Align2::CENTER_TOP).show(ui.ctx(), |ui| {
        theme::card().inner_margin(12).show(ui, |ui| {
            ui.set_max_width((canvas.width() - 60.0).clamp(120.0, 560.0));
            ui.add(
                Label::new(RichText::new(&notice.text).color(theme::colour_of(notice.tone))).wrap(),
            );
            offer("Dismiss", "Hide this message", Action::DismissNotice).show(ui, actions);
        });
    });
}

/// What there is to say of one tile, in its bottom left corner.
pub fn about_tile(ui: &mut Ui, view: &View, state: &State, pointer: Option<Pointer>) {
    let (Some(shown), Some(pane)) = (state.shown(), view.pane(state)) else { return };
    if view.rect.width() < 170.0 || view.rect.height() < 110.0 {
        return;
    }
    let Tile::Pane(index) = view.tile else {
        return shown.difference.iter().for_each(|difference| legend(ui, view, state, difference));
    };
    let is_blank = shown.origin.file.as_ref().is_some_and(|file| file.source == Source::Blank);
    let has_no_heat_map = state.preferences.look().heat_map && !can_count_neighbours(pane.spec);
    let remark = match () {
        () if has_no_heat_map => {
            Some("lines of sight have a heat map only in worlds of up to 8192x8192")
        }
        () if !pane.is_barren || state.editing.is_engaged() => None,
        () if is_blank => Some("nothing is alive yet. Draw, paste, or stamp one of the patterns"),
        () => Some(why_nothing_lives(pane.spec))
            .filter(|_| shown.panes.len() > 1 || !pane.spec.rule.is_seats()),
    };
    let explanation =
        marks::probe_in(view, state, pointer).map(|probe| Note::new(Tone::Neutral, explain(probe)));
    let verdict = state.status.pane_verdicts.get(index).cloned();
    let object = objects::hovered(view, state, pointer).map(|find| {
        let (species, extent) = (&find.species, describe_extent(find));
        let text = format!(
            "{}  ·  {}  ·  {extent}. Click for more",
            species_title(species),
            describe_behaviour(species)
        );
        Note { tone: Tone::Good, text }
    });
    let mut notes: Vec<Note> = explanation.into_iter().chain(object).collect();
    if notes.is_empty() {
        notes.extend(verdict.into_iter().chain(remark.map(|why| Note::new(Tone::Neutral, why))));
    }
    // These are painted, not laid out, so that they never take the pointer from the world.
    let mut bottom = view.rect.bottom() - MARGIN;
    for Note { tone, text } in notes {
        let text = RichText::new(text).color(theme::colour_of(tone));
        let width = (view.rect.width() - 2.0 * MARGIN - 16.0).clamp(40.0, 520.0);
        let galley = egui::WidgetText::from(text).into_galley(
            ui,
            Some(egui::TextWrapMode::Wrap),
            width,
            egui::TextStyle::Body,
        );
        let rect = Align2::LEFT_BOTTOM.anchor_size(
            egui::pos2(view.rect.left() + MARGIN, bottom),
            galley.size() + vec2(16.0, 10.0),
        );
        let mut layer = crate::app::ui::widgets::strip(
            ui,
            rect.shrink2(vec2(8.0, 5.0)),
            egui::Layout::top_down(egui::Align::Min),
        );
        layer.set_clip_rect(view.rect);
        layer.painter().add(theme::card().paint(rect.shrink(1.0)));
        layer.add(Label::new(galley).sense(egui::Sense::empty()));
        bottom = rect.top() - 4.0;
    }
}

fn legend(ui: &Ui, view: &View, state: &State, difference: &ShownDifference) {
    let ([first, second], palette) =
        (difference.panes.map(pane_letter), state.preferences.palette());
    let summary = match (difference.divergence, difference.cells) {
        (None, _) => "the same in every generation so far".to_owned(),
        (Some(at), 0) => {
            format!("the same again now.\nThey diverged at generation {}", grouped(at))
        }
        (Some(at), 1) => format!("1 cell differs.\nThey diverged at generation {}", grouped(at)),
        (Some(at), cells) => {
            format!("{} cells differ.\nThey diverged at generation {}", grouped(cells), grouped(at))
        }
    };
    card(Id::unique(("legend", view.rect.width() as u32)), view.rect, Align2::LEFT_BOTTOM)
        .interactable(false)
        .show(ui.ctx(), |ui| {
            theme::card().inner_margin(vec2(8.0, 5.0)).show(ui, |ui| {
                ui.set_max_width((view.rect.width() - 2.0 * MARGIN - 16.0).clamp(40.0, 360.0));
                ui.spacing_mut().interact_size.y = 16.0;
                ui.add(Label::new(RichText::new(sentence(&summary)).color(theme::BRIGHT)).wrap());
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 4.0;
                    let [only_first, only_second] = palette.sides;
                    let only = if view.rect.width() > 240.0 { "only " } else { "" };
                    swatch(ui, only_first, format!("{only}{first}"));
                    swatch(ui, only_second, format!("{only}{second}"));
                    swatch(ui, palette.in_both, "both");
                });
            });
        });
}

/// What can be done with the selection or with what is held, or how to use the tool.
pub fn editing(ui: &Ui, canvas: Rect, state: &State, actions: &mut Vec<Action>) {
    let editing = &state.editing;
    let is_too_far =
        state.camera.is_some_and(|camera| camera.pixels_per_cell() < LEAST_ZOOM_TO_DRAW);
    let hint = match (&editing.held, editing.selection, editing.tool) {
        (Some(clip), ..) => {
            format!("Click to place it ({}). Hold Shift to place several", clip.size())
        }
        (_, Some(area), _) => area.size.to_string(),
        (.., Tool::FlipOneCell) => {
            "Click a cell, to get a copy of the pane with that one flipped".to_owned()
        }
        (.., Tool::Draw(_)) if is_too_far => "Zoom in to draw".to_owned(),
        _ => return,
    };
    let (is_holding, has_selection) = (editing.held.is_some(), editing.selection.is_some());
    let on_selection = [
        ("Copy", "Put it on the clipboard as text (Ctrl+C)", EditAction::Copy),
        ("Cut", "Copy it, and clear it (Ctrl+X)", EditAction::Cut),
        ("Clear", "Kill every cell in it (Delete)", EditAction::Clear),
        ("Clear outside", "Kill every cell but these (Shift+Delete)", EditAction::ClearOutside),
        ("Shrink", "Make it the box of its live cells (Shift+S)", EditAction::Shrink),
        (
            "Advance",
            "Run it for one generation, and nothing else (Shift+Space)",
            EditAction::Advance,
        ),
        (
            "Random",
            "Fill it at random, at the panel's density",
            EditAction::FillAtRandom { seed: fastrand::u64(..) },
        ),
    ];
    let turns = [
        (
            "Rotate",
            "A quarter turn clockwise (R; with Shift, back)",
            EditAction::Turn(Turn::Clockwise),
        ),
        ("Flip ↔", "Swap left and right (X)", EditAction::Turn(Turn::FlipLeftRight)),
        ("Flip ↕", "Swap top and bottom (Y)", EditAction::Turn(Turn::FlipTopBottom)),
    ];
    let commands = (on_selection.into_iter().filter(|_| has_selection))
        .chain(turns.into_iter().filter(|_| is_holding || has_selection))
        .chain([(
            if has_selection { "Deselect" } else { "Cancel" },
            "Let go of it (Esc)",
            EditAction::Escape,
        )]);
    let below_headers =
        canvas.with_min_y(canvas.top() + if state.tiles().len() > 1 { 24.0 } else { 0.0 });
    card(Id::unique(("editing", is_holding, has_selection)), below_headers, Align2::CENTER_TOP)
        .show(ui.ctx(), |ui| {
            theme::card().inner_margin(vec2(10.0, 6.0)).show(ui, |ui| {
                ui.set_max_width(canvas.width() - 40.0);
                ui.horizontal_wrapped(|ui| {
                    ui.label(RichText::new(hint).color(theme::BRIGHT));
                    ui.spacing_mut().item_spacing.x = 3.0;
                    for (mode, title, tooltip) in PASTE_MODES.into_iter().filter(|_| is_holding) {
                        offer(title, tooltip, Action::Edit(EditAction::SetPasteMode(mode)))
                            .lit(mode == editing.paste_mode)
                            .show(ui, actions);
                    }
                    ui.add_space(if is_holding { 8.0 } else { 0.0 });
                    commands.for_each(|(title, tooltip, action)| {
                        _ = offer(title, tooltip, Action::Edit(action)).show(ui, actions)
                    });
                    if has_selection {
                        offer(
                            "Save…",
                            "Save it as a pattern file",
                            Action::ChooseFile(FileTask::SaveSelection),
                        )
                        .show(ui, actions);
                    }
                });
                let census = state.focused().and_then(|pane| pane.objects.selected.as_ref());
                if let Some(census) = census.filter(|it| has_selection && it.cells() > 0) {
                    ui.label(theme::muted(sentence(&describe_census(census))).small());
                }
            });
        });
}
