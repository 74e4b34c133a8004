//! The words and lines around the panes.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Galley, Painter, Rect, Stroke, StrokeKind, pos2, vec2};

use super::layout::Labels;
use crate::rule::NamedRule;
use crate::view::Palette;
use crate::words;
use crate::world::{Region, Spec};

/// What one frame says.
pub struct Wording<'a> {
    pub title: &'a str,
    pub panes: Vec<Caption>,
    pub generation: u64,
    pub last_generation: u64,
    /// How much of the recording has gone by, unless it is a single picture.
    pub share: Option<f32>,
}

pub struct Caption {
    pub spec: Spec,
    pub population: u64,
}

/// Shades between a palette's background and whichever of black and white stands out from it.
#[derive(Clone, Copy)]
pub struct Inks {
    pub page: Color32,
    strong: Color32,
    muted: Color32,
    faint: Color32,
}

impl Inks {
    pub fn of(palette: &Palette) -> Self {
        let [red, green, blue] = palette.dead.rgb();
        let ground = Color32::from_rgb(red, green, blue);
        let is_light = ground.intensity() > 0.5;
        let shade = |share| {
            ground.lerp_to_gamma(if is_light { Color32::BLACK } else { Color32::WHITE }, share)
        };
        let page = if is_light { ground } else { shade(0.045) };
        Self { page, strong: shade(0.95), muted: shade(0.64), faint: shade(0.22) }
    }
}

pub struct Lettering<'a> {
    pub painter: &'a Painter,
    pub labels: &'a Labels,
    pub inks: Inks,
}

impl Lettering<'_> {
    pub fn draw(&self, wording: &Wording<'_>, views: &[Region]) {
        self.title(wording.title);
        for ((caption, &place), &view) in wording.panes.iter().zip(&self.labels.captions).zip(views)
        {
            self.caption(caption, rect(place));
            let border = Stroke::new(1.0, self.inks.faint);
            self.painter.rect_stroke(rect(view), 0, border, StrokeKind::Outside);
        }
        self.footer(wording);
    }

    /// A long title is set smaller, then on two lines, and only then cut short.
    fn title(&self, title: &str) {
        let place = rect(self.labels.title);
        let set = |(size, rows)| self.set(title, size, self.inks.strong, place.width(), rows);
        let whole =
            [(26.0, 1), (22.0, 1), (18.0, 1)].into_iter().map(set).find(|galley| !galley.elided);
        self.put(whole.unwrap_or_else(|| set((15.0, 2))), place.left_top());
    }

    fn caption(&self, Caption { spec, population }: &Caption, place: Rect) {
        let Inks { strong, muted, .. } = self.inks;
        let (top, space) = (place.top() + 2.0 * self.labels.scale, 9.0 * self.labels.scale);
        let spelling = spec.rule.to_string();
        let (name, spelling) = match NamedRule::of(spec.rule) {
            Some(named) if named.title != spelling => (named.title, spelling.as_str()),
            _ => (spelling.as_str(), ""),
        };
        let name = self.set(name, 15.0, strong, place.width(), 1);
        let mut left = place.left() + name.size().x + space;
        self.put(name, pos2(place.left(), top));

        // Room is kept for the largest count, so that nothing comes and goes between frames.
        let count = |number| {
            let noun = match number {
                _ if spec.rule.is_seats() => "occupied",
                1 => "cell",
                _ => "cells",
            };
            self.set(&format!("{} {noun}", words::grouped(number)), 15.0, muted, f32::MAX, 1)
        };
        let right = place.right() - count(spec.size.area()).size().x;
        if left <= right {
            let count = count(*population);
            self.put(count.clone(), pos2(place.right() - count.size().x, top));
        }
        let spelling = self.set(spelling, 15.0, muted, f32::MAX, 1);
        left += spelling.size().x;
        if left + space <= right {
            self.put(spelling.clone(), pos2(left - spelling.size().x, top));
        }
    }

    fn footer(&self, wording: &Wording<'_>) {
        let (place, scale) = (rect(self.labels.footer), self.labels.scale);
        let counter = |generation| {
            let text = format!("Generation {}", words::grouped(generation));
            self.set(&text, 16.0, self.inks.strong, place.width(), 1)
        };
        let widest = counter(wording.last_generation).size();
        self.put(counter(wording.generation), place.left_bottom() - vec2(0.0, widest.y));
        let corner = pos2(place.left() + widest.x + 16.0 * scale, place.bottom() - widest.y / 2.0);
        if let Some(share) = wording.share.filter(|_| corner.x < place.right()) {
            for (share, ink) in [(1.0, self.inks.faint), (share, self.inks.muted)] {
                let size = vec2(share * (place.right() - corner.x.round()), 2.0 * scale);
                self.painter.rect_filled(Rect::from_min_size(corner.round(), size.round()), 0, ink);
            }
        }
    }

    fn set(
        &self,
        text: &str,
        size: f32,
        ink: Color32,
        max_width: f32,
        max_rows: usize,
    ) -> Arc<Galley> {
        let font = FontId::proportional(size * self.labels.scale);
        let wrap = TextWrapping {
            max_width,
            max_rows,
            break_anywhere: max_rows == 1,
            ..Default::default()
        };
        self.painter.layout_job(LayoutJob {
            wrap,
            ..LayoutJob::simple(text.to_owned(), font, ink, max_width)
        })
    }

    fn put(&self, galley: Arc<Galley>, top_left: egui::Pos2) {
        self.painter.galley(top_left.round(), galley, self.inks.strong);
    }
}

fn rect(Region { x, y, size }: Region) -> Rect {
    Rect::from_min_size(pos2(x as f32, y as f32), vec2(size.width as f32, size.height as f32))
}
