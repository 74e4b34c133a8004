//! The cards that the gallery of rules and the lists of patterns are made of.

use egui::text::LayoutJob;
use egui::{
    Align, Color32, Label, Layout, Rect, Role, ScrollArea, Sense, StrokeKind, TextureHandle, Ui,
    Vec2, WidgetInfo, pos2, vec2,
};

use crate::app::controller::Tone;
use crate::app::model::gallery::THUMBNAIL;
use crate::app::model::thumbnail::colour32;
use crate::app::ui::theme;
use crate::app::ui::widgets::strip;
use crate::view::Palette;

const PICTURE: Vec2 = vec2(2.0 * THUMBNAIL.width as f32, 2.0 * THUMBNAIL.height as f32);
const CARD: Vec2 = vec2(PICTURE.x + 12.0, PICTURE.y + 68.0 + FOOTNOTE);
const FOOTNOTE: f32 = 17.0;
const GAP: f32 = 6.0;

pub struct Card<'a> {
    pub title: &'a str,
    pub description: String,
    /// A line of its own, below the description.
    pub footnote: Option<LayoutJob>,
    /// Whether it has been picked already.
    pub is_picked: bool,
    pub tooltip: String,
    pub texture: Option<TextureHandle>,
}

pub const MOST_COLUMNS: usize = 6;

/// Makes the dialog as wide as a whole number of cards.
pub fn widen(ui: &mut Ui, most_columns: usize) {
    let columns =
        (((ui.content_rect().width() - 90.0) / (CARD.x + GAP)) as usize).clamp(1, most_columns);
    ui.set_width(columns as f32 * (CARD.x + GAP) + 12.0);
}

/// Shows a card for each item, and returns the one that is clicked. Only those in sight are made.
pub fn cards<'a, T: Copy>(
    ui: &mut Ui,
    palette: &Palette,
    items: &[T],
    card_of: impl Fn(&Ui, T) -> Card<'a>,
) -> Option<T> {
    let height = (ui.content_rect().height() - 190.0).clamp(120.0, 720.0);
    let columns = ((ui.available_width() / (CARD.x + GAP)) as usize).max(1);
    // Cards without footnotes are a fixed few. The others are searched, which must not resize the dialog.
    let has_footnotes = items.first().is_none_or(|&item| card_of(ui, item).footnote.is_some());
    let size = if has_footnotes { CARD } else { CARD - vec2(0.0, FOOTNOTE) };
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
        let look = ui.style().interact(&response);
        ui.painter().rect(
            rect,
            6,
            look.weak_bg_fill,
            if card.is_picked {
                egui::Stroke::new(2.0, theme::colour_of(Tone::Good))
            } else {
                look.bg_stroke
            },
            StrokeKind::Inside,
        );
        let frame = Rect::from_min_size((rect.min + Vec2::splat(6.0)).round(), PICTURE);
        ui.painter().rect_filled(frame, 0, background);
        if let Some(texture) = &card.texture {
            let scale = (PICTURE / texture.resolution_vec2()).min_elem();
            let scale = if scale >= 3.0 {
                (0.8 * scale).floor().min(12.0)
            } else if scale >= 1.0 {
                scale.floor()
            } else {
                scale
            };
            let size = scale * texture.resolution_vec2();
            let place = Rect::from_min_size((frame.center() - size / 2.0).round(), size);
            ui.painter().image(
                texture.id(),
                place,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        let words =
            Rect::from_min_max(frame.left_bottom() + vec2(2.0, 5.0), rect.max - Vec2::splat(6.0));
        let painter = ui.painter_at(words);
        let title = egui::WidgetText::from(card.title).into_galley(
            ui,
            Some(egui::TextWrapMode::Truncate),
            words.width(),
            egui::TextStyle::Body,
        );
        painter.galley(words.min, title, theme::BRIGHT);
        let below = words.with_min_y(words.top() + 19.0);
        let mut job = LayoutJob::simple(
            card.description.clone(),
            egui::TextStyle::Small.resolve(ui.style()),
            theme::MUTED,
            below.width(),
        );
        job.wrap.max_rows = 2;
        let description = painter.layout_job(job);
        strip(ui, below, Layout::top_down(Align::Min))
            .add(Label::new(description).sense(Sense::empty()));
        if let Some(footnote) = &card.footnote {
            strip(
                ui,
                words.with_min_y(words.bottom() - FOOTNOTE + 3.0),
                Layout::top_down(Align::Min),
            )
            .add(Label::new(footnote.clone()).truncate().sense(Sense::empty()));
        }
    }
    if card.tooltip.is_empty() { response } else { response.on_hover_text(&card.tooltip) }.clicked()
}

/// A footnote in the usual colour.
pub fn plain_footnote(ui: &Ui, text: String) -> LayoutJob {
    LayoutJob::simple_singleline(
        text,
        egui::TextStyle::Small.resolve(ui.style()),
        ui.visuals().text_color(),
    )
}
