//! The Comments dialog, which shows the open file's comments at their original line width.

use egui::{FontId, Label, RichText, ScrollArea, Ui};

use super::common::title_bar;
use crate::app::model::action::Action;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::wording::quantity;

/// The text is laid out in one piece so that it can be selected, which limits its length.
const MAX_BYTES: usize = 100_000;

/// Shows the dialog, and returns an action if it should close.
pub(crate) fn show(ui: &mut Ui, state: &State) -> Option<Action> {
    ui.set_width((ui.content_rect().width() - 80.0).clamp(400.0, 720.0));
    let close = title_bar(ui, "Comments", |_| {}, |_| {});
    let Some(credits) = state.focused().map(|pane| pane.start.credits()) else { return close };
    credits.name.iter().for_each(|name| _ = ui.add(Label::new(theme::bright(name)).truncate()));
    credits.author.iter().for_each(|it| _ = ui.add(Label::new(theme::muted(it)).truncate()));
    ui.separator();

    let (mut text, mut lines) = (String::new(), credits.comments.iter());
    while text.len() < MAX_BYTES
        && let Some(line) = lines.next()
    {
        text.extend([&line[..line.floor_char_boundary(MAX_BYTES)], "\n"]);
    }
    let height = ui.content_rect().height() - 220.0;
    let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    area.auto_shrink([false, true]).show(ui, |ui| {
        // Comments often have tables and diagrams, which need a fixed pitch.
        let text = RichText::new(text.trim_end()).font(FontId::monospace(13.0));
        ui.add(Label::new(text.line_height(Some(19.0))).selectable(true));
        if lines.len() > 0 {
            ui.label(theme::muted(format!("and {}", quantity(lines.len() as u64, "more line"))));
        }
    });
    close
}
