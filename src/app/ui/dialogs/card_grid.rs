//! The grid of cards that the gallery, the library, the scenes and the folder browser use.

use egui::text::LayoutJob;
use egui::{
    Align, Color32, Label, Layout, Rect, Role, ScrollArea, Sense, StrokeKind, TextureHandle, Ui,
    Vec2, WidgetInfo, vec2,
};

use crate::app::controller::Severity;
use crate::app::model::gallery::THUMBNAIL_SIZE;
use crate::app::model::thumbnail::colour32;
use crate::app::ui::theme;
use crate::app::ui::widgets::{clipped_ui, paint_texture, truncated_galley, with_tooltip};
use crate::view::Palette;

const PICTURE_SIZE: Vec2 =
    vec2(2.0 * THUMBNAIL_SIZE.width as f32, 2.0 * THUMBNAIL_SIZE.height as f32);
const CARD_SIZE: Vec2 = vec2(PICTURE_SIZE.x + 12.0, PICTURE_SIZE.y + 68.0 + FOOTNOTE_HEIGHT);
const FOOTNOTE_HEIGHT: f32 = 17.0;
const GAP: f32 = 6.0;

pub(crate) struct Card<'a> {
    pub title: &'a str,
    pub description: String,
    /// An extra line below the description.
    pub footnote: Option<LayoutJob>,
    /// Whether the card has the border that marks an item as being in use.
    pub is_highlighted: bool,
    pub tooltip: String,
    pub texture: Option<TextureHandle>,
}

pub(crate) const COLUMN_WIDTH: f32 = CARD_SIZE.x + GAP;
pub(crate) const MAX_COLUMNS: usize = 6;

fn columns_that_fit(ui: &Ui, max_columns: usize) -> usize {
    (((ui.content_rect().width() - 90.0) / COLUMN_WIDTH) as usize).clamp(1, max_columns)
}

/// Sets the dialog's width to fit a whole number of cards and a scroll bar.
pub(crate) fn set_grid_width(ui: &mut Ui, max_columns: usize) {
    ui.set_width(columns_that_fit(ui, max_columns) as f32 * COLUMN_WIDTH + 12.0);
}

/// As [`set_grid_width`] for a fixed number of `cards`, which may need no scroll bar.
pub(crate) fn set_fixed_grid_width(ui: &mut Ui, max_columns: usize, cards: usize) {
    let columns = columns_that_fit(ui, max_columns);
    if cards.div_ceil(columns) as f32 * (CARD_SIZE.y + GAP) > grid_height(ui) {
        set_grid_width(ui, max_columns);
    } else {
        ui.set_width(columns as f32 * COLUMN_WIDTH - GAP);
    }
}

pub(crate) fn grid_height(ui: &Ui) -> f32 {
    (ui.content_rect().height() - 190.0).clamp(120.0, 720.0)
}

/// Shows a card for each item, and returns the item that was clicked. Only visible rows are built.
pub(crate) fn card_grid<'a, T: Copy>(
    ui: &mut Ui,
    palette: &Palette,
    items: &[T],
    mut card_of: impl FnMut(&Ui, T) -> Card<'a>,
) -> Option<T> {
    let height = grid_height(ui);
    let columns = (((ui.available_width().round() + GAP) / COLUMN_WIDTH) as usize).max(1);
    // A grid without footnotes has a few fixed items. Any other grid can be filtered, so its height
    // must not depend on the number of items.
    let has_footnotes = items.first().is_none_or(|&item| card_of(ui, item).footnote.is_some());
    let size = if has_footnotes { CARD_SIZE } else { CARD_SIZE - vec2(0.0, FOOTNOTE_HEIGHT) };
    let area = ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, !has_footnotes]);
    let mut picked = None;
    ui.spacing_mut().item_spacing = Vec2::splat(GAP);
    area.show_rows(ui, size.y, items.len().div_ceil(columns), |ui, rows| {
        for row in items.chunks(columns).take(rows.end).skip(rows.start) {
            ui.horizontal(|ui| {
                for &item in row {
                    if card(ui, size, colour32(palette.dead), &card_of(ui, item)) {
                        picked = Some(item);
                    }
                }
            });
        }
    });
    picked
}

fn card(ui: &mut Ui, size: Vec2, background: Color32, card: &Card<'_>) -> bool {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, card.title));
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if ui.is_rect_visible(rect) {
        let visuals = ui.style().interact(&response);
        let highlight = egui::Stroke::new(2.0, theme::colour_of(Severity::Success));
        let border = if card.is_highlighted { highlight } else { visuals.bg_stroke };
        ui.painter().rect(rect, 6, visuals.weak_bg_fill, border, StrokeKind::Inside);
        let frame = Rect::from_min_size((rect.min + Vec2::splat(6.0)).round(), PICTURE_SIZE);
        ui.painter().rect_filled(frame, 0, background);
        if let Some(texture) = &card.texture {
            let scale = (PICTURE_SIZE / texture.resolution_vec2()).min_elem();
            let scale = if scale >= 3.0 {
                (0.8 * scale).floor().min(12.0)
            } else if scale >= 1.0 {
                scale.floor()
            } else {
                scale
            };
            let size = scale * texture.resolution_vec2();
            let image_rect = Rect::from_min_size((frame.center() - size / 2.0).round(), size);
            paint_texture(ui.painter(), texture, image_rect);
        }
        let text_rect =
            Rect::from_min_max(frame.left_bottom() + vec2(2.0, 5.0), rect.max - Vec2::splat(6.0));
        let painter = ui.painter_at(text_rect);
        let title = truncated_galley(ui, card.title, text_rect.width(), egui::TextStyle::Body);
        painter.galley(text_rect.min, title, theme::BRIGHT);
        let below = text_rect.with_min_y(text_rect.top() + 19.0);
        let mut job = LayoutJob::simple(
            card.description.clone(),
            egui::TextStyle::Small.resolve(ui.style()),
            theme::MUTED,
            below.width(),
        );
        job.wrap.max_rows = 2;
        let description = painter.layout_job(job);
        clipped_ui(ui, below, Layout::top_down(Align::Min))
            .add(Label::new(description).sense(Sense::empty()));
        if let Some(footnote) = &card.footnote {
            clipped_ui(
                ui,
                text_rect.with_min_y(text_rect.bottom() - FOOTNOTE_HEIGHT + 3.0),
                Layout::top_down(Align::Min),
            )
            .add(Label::new(footnote.clone()).truncate().sense(Sense::empty()));
        }
    }
    with_tooltip(response, &card.tooltip).clicked()
}

/// Lays out a footnote in the default text colour.
pub(crate) fn plain_footnote(ui: &Ui, text: String) -> LayoutJob {
    LayoutJob::simple_singleline(
        text,
        egui::TextStyle::Small.resolve(ui.style()),
        ui.visuals().text_color(),
    )
}
