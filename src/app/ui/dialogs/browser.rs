//! The folder browser.

use std::collections::HashMap;
use std::path::PathBuf;

use egui::{
    Align, Color32, ColorImage, Id, Label, Layout, TextureHandle, TextureOptions, Ui, UiBuilder,
};

use super::card_grid::{
    COLUMN_WIDTH, Card, MAX_COLUMNS, card_grid, grid_height, plain_footnote, set_grid_width,
};
use super::common::{search_field, title_bar};
use super::folder_tree;
use crate::app::model::action::Action;
use crate::app::model::browser::{BrowserEntry, FileSummary, PatternThumbnail};
use crate::app::model::state::{FileTask, State};
use crate::app::model::thumbnail::colour32;
use crate::app::ui::theme;
use crate::app::ui::widgets::{button, clipped_ui};
use crate::format::READABLE_EXTENSIONS;
use crate::view::Palette;
use crate::wording::{short_name, truncated};
use crate::words::{grouped, sentence};

/// The maximum number of comment lines in a file's tooltip.
const MAX_TOOLTIP_LINES: usize = 12;

/// The textures of the visible cards. The others are released.
type Textures = HashMap<PathBuf, TextureHandle>;

/// Shows the dialog, and returns an action if it should close.
pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Action> {
    set_grid_width(ui, MAX_COLUMNS);
    let (browser, palette) = (&state.browser, state.preferences.palette());
    let (mut query, matches) = (browser.query.clone(), browser.matches());
    let (mut is_entered, mut clicked) = (false, Vec::new());
    let title = truncated(&browser.folder.as_deref().map(short_name).unwrap_or_default());
    let choose_folder = Action::ChooseFile(FileTask::OpenFolder);
    let choose_folder = button("Another folder…", "Browse a different folder", choose_folder);
    let close = title_bar(
        ui,
        &title,
        |ui| is_entered = search_field(ui, &mut query, "name, author, comment or rule"),
        |ui| _ = choose_folder.show(ui, &mut clicked),
    );
    actions.extend((query != browser.query).then_some(Action::SearchFolder(query)));
    ui.add(Label::new(theme::muted(status_text(browser.entries(), matches.len()))).truncate());

    // The tree takes the place of one column of cards.
    let mut cards = ui.available_rect_before_wrap();
    cards.set_height(grid_height(ui));
    if browser.visible_folders().len() > 1 && cards.width() > 2.0 * COLUMN_WIDTH {
        let tree = cards.with_max_x(cards.left() + COLUMN_WIDTH - 10.0);
        folder_tree::show(
            &mut clipped_ui(ui, tree, Layout::top_down(Align::Min)),
            browser,
            actions,
        );
        cards.min.x += COLUMN_WIDTH;
    }
    ui.advance_cursor_after_rect(cards);
    // Each subfolder has its own scroll position.
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(cards).id_salt(&browser.subfolder));

    let id = Id::unique(("thumbnails", palette.name));
    let cached = ui.data(|data| data.get_temp::<Textures>(id)).unwrap_or_default();
    let mut visible = Textures::new();
    let picked = card_grid(ui, palette, &matches, |ui, entry| {
        let thumbnail = match &entry.summary {
            Some(FileSummary::Pattern { thumbnail, .. }) => thumbnail.as_ref(),
            _ => None,
        };
        let texture = thumbnail.map(|it| {
            cached.get(&entry.path).cloned().unwrap_or_else(|| texture_of(ui, it, palette))
        });
        visible.extend(texture.clone().map(|texture| (entry.path.clone(), texture)));
        Card {
            texture,
            is_highlighted: browser.current.as_ref() == Some(&entry.path),
            ..card_of(ui, entry)
        }
    });
    ui.data_mut(|data| data.insert_temp(id, visible));
    let picked = picked.or(matches.first().copied().filter(|_| is_entered));
    let open = picked.map(|entry| Action::UseFile(FileTask::Open, entry.path.clone()));
    open.or(clicked.pop()).or(close)
}

fn status_text(entries: Option<&[BrowserEntry]>, matches: usize) -> String {
    let Some(all) = entries else { return "Listing the folder…".to_owned() };
    let [matches, total, unread] =
        [matches, all.len(), all.iter().filter(|it| it.summary.is_none()).count()]
            .map(|it| it as u64);
    let files = if matches == total {
        grouped(total)
    } else {
        format!("{} of {}", grouped(matches), grouped(total))
    };
    match (total, unread) {
        (0, _) => format!("No files end in .{}", READABLE_EXTENSIONS.join(" .")),
        (_, 0) => {
            format!("{files} files. Once one is open, Page Down and Page Up step through them.")
        }
        _ => format!("{files} files, {} still to be read…", grouped(unread)),
    }
}

fn card_of<'a>(ui: &Ui, entry: &'a BrowserEntry) -> Card<'a> {
    let mut title = entry.name.rsplit(std::path::is_separator).next().unwrap_or_default();
    let mut lines = vec![entry.name.clone()];
    let (description, footnote) = match &entry.summary {
        None => Default::default(),
        Some(FileSummary::TooLarge) => ("Too large for a preview.".to_owned(), String::new()),
        Some(FileSummary::MissingTable(name)) => {
            (format!("The rule table {name} was not found."), "click to locate it".to_owned())
        }
        Some(FileSummary::Unreadable(reason)) => {
            lines.push(sentence(reason));
            (sentence(reason), "cannot be opened".to_owned())
        }
        Some(FileSummary::Pattern { credits, rule, size, .. }) => {
            title = credits.name.as_deref().unwrap_or(title);
            lines.extend(
                credits
                    .author
                    .iter()
                    .chain(credits.comments.iter().take(MAX_TOOLTIP_LINES))
                    .cloned(),
            );
            let rule = rule.map(|rule| format!(", {}", rule.title()));
            (lines[1..].join(" "), format!("{size}{}", rule.unwrap_or_default()))
        }
    };
    Card {
        title,
        description,
        footnote: Some(plain_footnote(ui, footnote)),
        is_highlighted: false,
        tooltip: lines.join("\n"),
        texture: None,
    }
}

fn texture_of(
    ui: &Ui,
    PatternThumbnail { pixels, .. }: &PatternThumbnail,
    palette: &Palette,
) -> TextureHandle {
    let colour =
        |cell| if pixels.get(cell) { colour32(palette.alive) } else { Color32::TRANSPARENT };
    let size = [pixels.size().width as usize, pixels.size().height as usize];
    let image = ColorImage::new(size, pixels.size().region().cells().map(colour).collect());
    ui.ctx().load_texture("thumbnail", image, TextureOptions::NEAREST)
}
