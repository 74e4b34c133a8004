//! The overlays on the worlds: notices, job results and explanations.

use egui::{Align2, FontId, Id, Label, Order, Rect, RichText, Ui, vec2};

use super::gestures::Pointer;
use super::view::CanvasView;
use super::{highlights, objects};
use crate::app::controller::{FileSource, Notice, Severity, ShownDifference, ViewTile};
use crate::app::model::action::Action;
use crate::app::model::state::{Dialog, State};
use crate::app::model::thumbnail::colour32;
use crate::app::ui::theme;
use crate::app::ui::widgets::{OVERLAY_MARGIN as MARGIN, button, clipped_ui, overlay, swatch};
use crate::chart::series_colour;
use crate::sim::can_count_neighbours;
use crate::wording::{
    describe_behaviour, describe_cell, describe_empty_start, describe_extent, pane_letter,
    species_title,
};
use crate::words::{grouped, sentence};

pub(crate) fn notice(ui: &Ui, canvas: Rect, state: &State, actions: &mut Vec<Action>) {
    let Some(notice) = &state.notice else { return };
    let mut area = overlay(Id::unique(&notice.text), canvas, Align2::CENTER_TOP);
    if state.dialog.as_ref().is_some_and(Dialog::shows_notices) {
        area = area.order(Order::Tooltip);
    }
    area.show(ui.ctx(), |ui| {
        theme::overlay_frame().inner_margin(12).show(ui, |ui| {
            ui.set_max_width((canvas.width() - 60.0).clamp(120.0, 560.0));
            ui.add(
                Label::new(RichText::new(&notice.text).color(theme::colour_of(notice.severity)))
                    .wrap(),
            );
            button("Dismiss", "Hide this message", Action::DismissNotice).show(ui, actions);
        });
    });
}

/// Covers the views while the cells of a new world cannot be drawn yet. The cover fades in, so that
/// a world that opens quickly does not flicker.
pub(crate) fn preparing(ui: &mut Ui, canvas: Rect, state: &State, is_preparing: bool) {
    const FADE_SECONDS: f32 = 0.6;
    let seconds = if is_preparing { FADE_SECONDS } else { 0.0 };
    let fade = ui.ctx().animate_bool_with_time(Id::unique("preparing"), is_preparing, seconds);
    if is_preparing {
        let palette = state.preferences.palette();
        let centred = egui::Layout::centered_and_justified(egui::Direction::TopDown);
        let mut layer = clipped_ui(ui, canvas, centred);
        layer.set_opacity((2.0 * fade - 1.0).max(0.0));
        layer.painter().rect_filled(canvas, 0, colour32(palette.dead));
        let colour = colour32(palette.dead.lerp(palette.contrast_colour(), 0.64));
        let text = RichText::new("Preparing the world…").size(16.0).color(colour);
        layer.add(Label::new(text).sense(egui::Sense::empty()));
    }
}

/// Shows the messages for one view in its bottom left corner.
pub(crate) fn view_messages(
    ui: &mut Ui,
    view: &CanvasView,
    state: &State,
    pointer: Option<Pointer>,
) {
    let (Some(shown), Some(pane)) = (state.shown(), view.pane(state)) else { return };
    if view.rect.width() < 170.0 || view.rect.height() < 70.0 {
        return;
    }
    let ViewTile::Pane(index) = view.tile else {
        return shown
            .difference
            .iter()
            .for_each(|difference| difference_legend(ui, view, state, difference));
    };
    let is_blank = shown.origin.file.as_ref().is_some_and(|file| file.source == FileSource::Blank);
    let lacks_neighbour_count =
        state.preferences.display_options().neighbour_count && !can_count_neighbours(pane.spec);
    let hint = match () {
        () if lacks_neighbour_count => Some(if pane.spec.looks_across_floor() {
            "lines of sight are counted only in worlds of up to 8192x8192"
        } else {
            "this rule has no neighbour count to show"
        }),
        () if pane.spec.fills_from_nothing() && shown.generation > shown.timeline.first => None,
        () if !pane.is_always_empty || state.editing.can_escape() => None,
        () if is_blank => Some("the world is empty. Draw, paste, or choose Edit > Patterns"),
        () => Some(describe_empty_start(pane.spec)).filter(|_| !pane.spec.rule.is_seats()),
    };
    let explanation = highlights::probe_in(view, state, pointer)
        .map(|probe| Notice::new(Severity::Info, describe_cell(probe)));
    let font = FontId::proportional(if view.rect.height() < 300.0 { 12.0 } else { 13.0 });
    let width = (view.rect.width() - 2.0 * MARGIN - 16.0).clamp(40.0, 520.0);
    // The header shows the result for a single pane. With several panes, each shows its own, in the
    // short form if the full text needs more than one line.
    let verdict =
        state.status.pane_verdicts.get(index).filter(|_| shown.panes.len() > 1).map(|verdict| {
            let galley =
                ui.painter().layout_no_wrap(verdict.notice.text.clone(), font.clone(), theme::TEXT);
            if galley.size().x <= width {
                verdict.notice.clone()
            } else {
                Notice { text: verdict.summary.clone(), ..verdict.notice }
            }
        });
    let object = objects::hovered(view, state, pointer).map(|find| {
        let (species, extent) = (&find.species, describe_extent(find));
        let text = format!(
            "{}  ·  {}  ·  {extent}. Click for details",
            species_title(species),
            describe_behaviour(species)
        );
        Notice { severity: Severity::Success, text }
    });
    let hover_messages: Vec<Notice> = explanation.into_iter().chain(object).collect();
    let persistent_message = match verdict {
        Some(verdict) => hover_messages.is_empty().then_some(verdict),
        None => hint.map(|hint| Notice::new(Severity::Info, hint)),
    };
    // The labels sense no input, so that the pointer still reaches the world beneath them.
    let mut bottom = view.rect.bottom() - MARGIN;
    for Notice { severity, text } in persistent_message.into_iter().chain(hover_messages) {
        let galley = ui.painter().layout(text, font.clone(), theme::colour_of(severity), width);
        let rect = Align2::LEFT_BOTTOM.anchor_size(
            egui::pos2(view.rect.left() + MARGIN, bottom),
            galley.size() + vec2(16.0, 6.0),
        );
        let mut layer =
            clipped_ui(ui, rect.shrink2(vec2(8.0, 3.0)), egui::Layout::top_down(egui::Align::Min));
        layer.set_clip_rect(view.rect);
        layer.painter().rect_filled(rect, 6, theme::PANEL.gamma_multiply(0.92));
        layer.add(Label::new(galley).sense(egui::Sense::empty()));
        bottom = rect.top() - 4.0;
    }
}

fn difference_legend(ui: &Ui, view: &CanvasView, state: &State, difference: &ShownDifference) {
    let ([first, second], palette) =
        (difference.panes.map(pane_letter), state.preferences.palette());
    let summary = match (difference.divergence, difference.cells) {
        (None, _) => "identical in every generation so far".to_owned(),
        (Some(at), 0) => {
            format!("identical again.\nThey diverged at generation {}", grouped(at))
        }
        (Some(at), 1) => format!("1 cell differs.\nThey diverged at generation {}", grouped(at)),
        (Some(at), cells) => {
            format!("{} cells differ.\nThey diverged at generation {}", grouped(cells), grouped(at))
        }
    };
    overlay(Id::unique(("legend", view.rect.width() as u32)), view.rect, Align2::LEFT_BOTTOM)
        .interactable(false)
        .show(ui.ctx(), |ui| {
            theme::overlay_frame().inner_margin(vec2(8.0, 5.0)).show(ui, |ui| {
                ui.set_max_width((view.rect.width() - 2.0 * MARGIN - 16.0).clamp(40.0, 360.0));
                ui.spacing_mut().interact_size.y = 16.0;
                ui.add(Label::new(theme::bright(sentence(&summary))).wrap());
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 4.0;
                    let [only_first, only_second] = difference.panes.map(series_colour);
                    let only = if view.rect.width() > 210.0 { "only " } else { "" };
                    swatch(ui, only_first, format!("{only}{first}"));
                    swatch(ui, only_second, format!("{only}{second}"));
                    swatch(ui, palette.in_both, "both");
                });
            });
        });
}
