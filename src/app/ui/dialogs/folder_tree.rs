//! The tree of folders beside the folder browser's cards.

use egui::{Align2, FontId, Role, ScrollArea, Sense, TextStyle, Ui, WidgetInfo, vec2};

use crate::app::model::action::Action;
use crate::app::model::browser::{Browser, Folder};
use crate::app::ui::theme;
use crate::app::ui::widgets::{Icon, truncated_galley};
use crate::wording::short_name;
use crate::words::grouped;

const ROW_HEIGHT: f32 = 24.0;
const INDENT: f32 = 12.0;
/// Deeper folders are not indented further, so that their names stay visible.
const MAX_INDENTS: usize = 6;

pub(super) fn show(ui: &mut Ui, browser: &Browser, actions: &mut Vec<Action>) {
    let folders = browser.visible_folders();
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().id_salt("folders").auto_shrink(false);
    area.show_rows(ui, ROW_HEIGHT, folders.len(), |ui, visible| {
        for folder in &folders[visible] {
            if row(ui, folder, browser) {
                actions.push(Action::ChooseSubfolder(folder.path.clone()));
            }
        }
    });
}

/// Returns whether the row was clicked.
fn row(ui: &mut Ui, folder: &Folder, browser: &Browser) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let (name, is_chosen) = (short_name(&folder.path), folder.path == browser.subfolder);
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, is_chosen, format!("Folder {name}"))
    });
    if is_chosen || response.hovered() || response.has_focus() {
        let fill = if is_chosen { theme::ACCENT } else { ui.visuals().widgets.inactive.bg_fill };
        ui.painter().rect_filled(rect, 5, fill);
    }

    let muted = if is_chosen { theme::BRIGHT } else { theme::MUTED };
    let start =
        rect.left_center() + vec2(10.0 + INDENT * folder.depth.min(MAX_INDENTS) as f32, 0.0);
    if folder.has_subfolders {
        let is_expanded = browser.subfolder.starts_with(&folder.path);
        if is_expanded { Icon::Expanded } else { Icon::Collapsed }.paint(
            ui.painter(),
            start,
            muted,
        );
    }
    let (end, font) = (rect.right_center() - vec2(6.0, 0.0), FontId::proportional(11.5));
    let count = grouped(folder.matches as u64);
    let count = ui.painter().text(end, Align2::RIGHT_CENTER, count, font, muted);
    let galley = truncated_galley(ui, &name, count.left() - start.x - 16.0, TextStyle::Body);
    let (corner, is_elided) = (start + vec2(10.0, -galley.size().y / 2.0), galley.elided);
    ui.painter().galley(corner, galley, if folder.matches > 0 { theme::BRIGHT } else { muted });
    if is_elided { response.on_hover_text(name) } else { response }.clicked()
}
