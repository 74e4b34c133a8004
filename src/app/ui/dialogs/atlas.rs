//! The atlas of Life-like rules.

use egui::{
    Align, Align2, FontId, Id, Layout, Pos2, ProgressBar, Rect, Response, Role, Sense, Stroke,
    StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};

use super::common::{class_tooltip, title_bar};
use super::label_layout::{LabelRequest, place_labels};
use crate::app::model::action::{Action, RulesAction};
use crate::app::model::atlas::{
    self, Atlas, AtlasColouring, SIDE, colour_of, counts_at, position_of_rule, rule_at,
};
use crate::app::model::state::{ChartKind, State};
use crate::app::model::thumbnail::colour32;
use crate::app::ui::widgets::{button, clipped_ui, colour_squares, paint_texture, pane_colour};
use crate::app::ui::{chart, theme};
use crate::rule::{NAMED_RULES, Rule};
use crate::sim::MAX_PANES;
use crate::sim::class::Class;
use crate::sim::sweep::LifeLikeIndex;
use crate::view::{Colour, Palette};
use crate::wording::pane_title;
use crate::world::Cell;

const SIDE_PANEL_WIDTH: f32 = 220.0;
/// The space reserved for the axis labels.
const AXIS_SPACE: Vec2 = vec2(74.0, 20.0);
/// The width of the title bar's contents.
const MIN_WIDTH: f32 = 700.0;
const MAX_ZOOM: f32 = 48.0;
/// The pointer snaps to a named rule within this distance, in points.
const SNAP_DISTANCE: f32 = 5.0;

/// The visible part of the map.
#[derive(Clone, Copy)]
struct MapViewport {
    rect: Rect,
    /// The map coordinates of the top left corner.
    corner: Vec2,
    /// The scale, in points a rule.
    zoom: f32,
}

impl MapViewport {
    fn to_screen(self, position: Vec2) -> Pos2 {
        self.rect.min + (position - self.corner) * self.zoom
    }

    fn to_map(self, pos: Pos2) -> Vec2 {
        self.corner + (pos - self.rect.min) / self.zoom
    }

    fn centre_of(self, rule: Rule) -> Option<Pos2> {
        let Cell { x, y } = position_of_rule(LifeLikeIndex::of(rule)?);
        Some(self.to_screen(vec2(x as f32 + 0.5, y as f32 + 0.5)))
    }

    /// Loads the previous frame's viewport, applies this frame's drag and zoom, and stores the
    /// result.
    fn update(ui: &Ui, response: &Response) -> Self {
        let (id, rect) = (Id::unique("atlas viewport"), response.rect);
        let min_zoom = rect.width() / SIDE as f32;
        let last = ui.data(|data| data.get_temp(id)).unwrap_or(Self {
            rect,
            corner: Vec2::ZERO,
            zoom: min_zoom,
        });
        let (last, anchor) = (Self { rect, ..last }, response.hover_pos().unwrap_or(rect.center()));
        let wheel =
            ui.input(|input| (input.smooth_scroll_delta.y / 160.0).exp2() * input.zoom_delta());
        let zoom = (last.zoom * if response.hovered() { wheel } else { 1.0 })
            .clamp(min_zoom, MAX_ZOOM.max(min_zoom));
        let corner = last.to_map(anchor) - (anchor - rect.min + response.drag_delta()) / zoom;
        let max_corner = (Vec2::splat(SIDE as f32) - rect.size() / zoom).max(Vec2::ZERO);
        let viewport = Self { rect, corner: corner.clamp(Vec2::ZERO, max_corner), zoom };
        ui.data_mut(|data| data.insert_temp(id, viewport));
        viewport
    }
}

/// Shows the dialog, and returns an action if it should close.
pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Action> {
    let space = ui.content_rect().size() - vec2(SIDE_PANEL_WIDTH + 100.0, 130.0) - AXIS_SPACE;
    let side = space.min_elem().clamp(160.0, 1024.0).floor();
    ui.set_width(
        (AXIS_SPACE.x + side + 16.0 + SIDE_PANEL_WIDTH)
            .max(MIN_WIDTH.min(ui.content_rect().width() - 40.0)),
    );
    let tabs = |ui: &mut Ui| {
        for (colouring, title, tooltip) in [
            (AtlasColouring::Density, "Density", "The fraction of cells that are alive at the end"),
            (
                AtlasColouring::Activity,
                "Activity",
                "The fraction of cells that are still changing at the end",
            ),
            (AtlasColouring::Class, "Class", "Whether soups die, settle, stay chaotic or explode"),
        ] {
            let tab = button(title, tooltip, Action::Rules(RulesAction::ShowAtlas(colouring)));
            tab.selected(colouring == state.atlas.colouring).show(ui, actions);
        }
    };
    let mut clicked = Vec::new();
    let close = title_bar(ui, "Atlas of Life-like rules", tabs, |ui| {
        ui.add_space(8.0);
        chart::save_buttons(ui, ChartKind::Atlas, &mut clicked);
    });
    actions.append(&mut clicked);
    let (all, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), side + AXIS_SPACE.y), Sense::hover());
    let rect = Rect::from_min_size((all.min + AXIS_SPACE).round(), Vec2::splat(side));
    let response = ui.interact(rect, Id::unique("atlas map"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Map of rules"));
    let viewport = MapViewport::update(ui, &response);
    map(ui, viewport, state);
    axes(ui, viewport);

    let previewed = state.atlas.preview.as_ref().map(|preview| preview.rule());
    let hovered = response.hover_pos().map(|pointer| rule_near(viewport, pointer));
    let rule_to_preview = hovered.or(previewed).unwrap_or(
        Some(state.rule()).filter(|&it| LifeLikeIndex::of(it).is_some()).unwrap_or(Rule::LIFE),
    );
    actions.extend(
        (Some(rule_to_preview) != previewed)
            .then_some(Action::Rules(RulesAction::Preview(rule_to_preview))),
    );
    if response.clicked() && state.panes().len() < MAX_PANES {
        actions.push(Action::AddPane(rule_to_preview, None));
    }
    if let Some(middle) = viewport.centre_of(rule_to_preview) {
        let frame = Rect::from_center_size(middle, Vec2::splat(viewport.zoom.max(9.0)));
        ui.painter_at(rect).rect_stroke(
            frame,
            0,
            Stroke::new(1.5, theme::BRIGHT),
            StrokeKind::Outside,
        );
    }
    let beside = Rect::from_min_max(rect.right_top() + vec2(16.0, 0.0), all.max);
    details(&mut clipped_ui(ui, beside, Layout::top_down(Align::Min)), state);
    close
}

fn rule_near(viewport: MapViewport, pointer: Pos2) -> Rule {
    let distance =
        |rule: Rule| viewport.centre_of(rule).map_or(f32::MAX, |it| it.distance(pointer));
    let named = NAMED_RULES
        .iter()
        .map(|named| named.rule())
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    let position = viewport.to_map(pointer).clamp(Vec2::ZERO, Vec2::splat(SIDE as f32 - 1.0));
    let under = || rule_at(Cell { x: position.x as u32, y: position.y as u32 }).rule();
    named.filter(|&rule| distance(rule) < SNAP_DISTANCE).unwrap_or_else(under)
}

fn map(ui: &Ui, viewport: MapViewport, state: &State) {
    let painter = ui.painter_at(viewport.rect);
    painter.rect_filled(viewport.rect, 0, ui.visuals().extreme_bg_color);
    if let Some(texture) = &state.atlas.texture {
        let whole = Rect::from_min_size(
            viewport.to_screen(Vec2::ZERO),
            Vec2::splat(SIDE as f32 * viewport.zoom),
        );
        paint_texture(&painter, texture, whole);
    }
    let panes = state.panes().iter().enumerate().map(|(index, pane)| {
        (pane.spec.rule, pane_title(index, pane.spec.rule), Some(pane_colour(index)))
    });
    let named = NAMED_RULES.iter().map(|named| (named.rule(), named.title.to_owned(), None));
    let (mut requests, mut texts) = (Vec::<LabelRequest>::new(), Vec::new());
    for (rule, title, pane_colour) in panes.chain(named) {
        let is_new = |marker: &Pos2| requests.iter().all(|other| other.marker != *marker);
        if let Some(marker) =
            viewport.centre_of(rule).filter(|&it| viewport.rect.contains(it)).filter(is_new)
        {
            let colour = pane_colour.unwrap_or(theme::BRIGHT);
            let galley = painter.layout_no_wrap(title, FontId::proportional(11.5), colour);
            let size = galley.size() + vec2(8.0, 3.0);
            requests.push(LabelRequest { marker, size, is_essential: pane_colour.is_some() });
            texts.push((galley, colour));
        }
    }

    let labels = place_labels(&requests, viewport.rect);
    // The panes come first, so they are drawn last.
    for ((request, (galley, colour)), label) in requests.iter().zip(texts).zip(labels).rev() {
        if let Some(label) = label {
            painter.line_segment([request.marker, label.clamp(request.marker)], (1.0, colour));
            painter.rect_filled(label, 3, theme::PANEL.gamma_multiply(0.92));
            painter.galley(label.center() - galley.size() / 2.0, galley, colour);
        }
        let radius = if label.is_some() { 3.0 } else { 2.0 };
        painter.circle(request.marker, radius, colour, Stroke::new(1.0, theme::PANEL));
    }
}

/// Labels each band of the map with the low neighbour counts that all its rules share.
fn axes(ui: &Ui, viewport: MapViewport) {
    let font = FontId::proportional(11.5);
    for (axis, letter, space) in [(0, 'S', 58.0), (1, 'B', 22.0)] {
        let band = ((space / viewport.zoom).ceil() as u32).next_power_of_two().min(SIDE);
        for start in (0..SIDE).step_by(band as usize) {
            let [from, to] =
                [start, start + band].map(|at| viewport.to_screen(Vec2::splat(at as f32))[axis]);
            let (from, to) = (from.max(viewport.rect.min[axis]), to.min(viewport.rect.max[axis]));
            if to - from < space * 0.7 {
                continue;
            }
            let counts = counts_at(start);
            let text = format!("{letter}{counts}{}", if band > 1 { "…" } else { "" });
            let (mut tick, mut label) =
                ([viewport.rect.min; 2], viewport.rect.min - Vec2::splat(4.0));
            (tick[0][axis], tick[1][axis], label[axis]) = (from, from, from.midpoint(to));
            tick[0][1 - axis] -= 5.0;
            ui.painter().line_segment(tick, Stroke::new(1.0, theme::MUTED));
            ui.painter().text(
                label,
                [Align2::CENTER_BOTTOM, Align2::RIGHT_CENTER][axis],
                text,
                font.clone(),
                theme::MUTED,
            );
        }
    }
}

fn details(ui: &mut Ui, state: &State) {
    let Atlas { preview, colouring, .. } = &state.atlas;
    let (picture, _) =
        ui.allocate_exact_size(Vec2::splat(2.0 * atlas::PREVIEW_SIZE.width as f32), Sense::hover());
    ui.painter().rect_filled(picture, 0, colour32(state.preferences.palette().dead));
    ui.spacing_mut().interact_size.y = 16.0;
    if let Some(preview) = preview {
        if let Some(texture) = &preview.texture {
            paint_texture(ui.painter(), texture, picture);
        }
        let rule = preview.rule();
        ui.label(theme::bright(rule.title()).size(15.0));
        let notation = Some(rule.to_string()).filter(|notation| *notation != rule.title());
        ui.label(theme::muted(notation.unwrap_or_default()));
        let outcomes = LifeLikeIndex::of(rule).and_then(|index| state.atlas.outcomes_of(index));
        let summary = outcomes.and_then(|it| {
            let [density, activity] =
                [it.density(), it.activity()].map(|fraction| 100.0 * fraction);
            Some(format!("{}: {density:.0}% alive, {activity:.0}% changing", it.class()?))
        });
        ui.label(summary.as_deref().unwrap_or("Not measured yet"));
    }
    ui.separator();
    if *colouring == AtlasColouring::Class {
        for class in Class::ALL {
            ui.horizontal(|ui| {
                colour_squares(ui, [colour_of(class)].into_iter());
                ui.label(class.to_string()).on_hover_text(class_tooltip(Some(class)));
            });
        }
    } else {
        ui.horizontal(|ui| {
            ui.label(theme::muted("0%"));
            colour_squares(
                ui,
                (0..11).map(|step| colour32(Colour::from_ramp(Palette::HEAT, step as f32 / 10.0))),
            );
            ui.label(theme::muted("100%"));
        });
    }
    ui.separator();
    let click = if state.panes().len() < MAX_PANES {
        "Click a rule to add its pane."
    } else {
        "No more panes can be added."
    };
    ui.label(theme::caption(format!(
        "Birth varies by row and survival by column, lowest counts first. Scroll to zoom, and drag \
         to pan. {click}"
    )));
    if state.atlas.progress() < 1.0 {
        let seed = state.atlas.finished_trials / LifeLikeIndex::RULES + 1;
        ui.label(theme::caption(format!("Running seed {seed} of {}", atlas::SEEDS)));
        ui.add(ProgressBar::new(state.atlas.progress()).desired_height(8.0));
    }
}
