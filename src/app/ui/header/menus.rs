//! The File, Edit and View menus.

use egui::containers::menu::MenuButton;
use egui::{Button, Ui, ViewportCommand};

use crate::app::controller::{Change, DisplayOptions};
use crate::app::model::action::Action;
use crate::app::model::editing::EditAction;
use crate::app::model::navigation::CameraMove;
use crate::app::model::state::{Dialog, FileTask, State};
use crate::app::ui::keys;
use crate::app::ui::widgets::{ActionButton, button, section};
use crate::view::PALETTES;
use crate::wording::short_name;

type Entries = fn(&mut Menu<'_>, &State);

struct Menu<'a> {
    ui: &'a mut Ui,
    actions: &'a mut Vec<Action>,
}

impl Menu<'_> {
    fn entry(&mut self, title: &str, key: &str, tooltip: &str, action: Action) {
        menu_entry(title, key, tooltip, action).show(self.ui, self.actions);
    }

    fn separator(&mut self) {
        self.ui.separator();
    }
}

fn menu_entry<'a>(
    title: &'a str,
    key: &'a str,
    tooltip: &'a str,
    action: Action,
) -> ActionButton<'a> {
    button(title, tooltip, action).shortcut(key).accessible_name(title)
}

pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let menus: [(&str, Entries); 3] = [("File", file), ("Edit", edit), ("View", view)];
    for (title, entries) in menus {
        MenuButton::from_button(Button::new(title).frame_when_inactive(false)).ui(ui, |ui| {
            ui.set_min_width(250.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().button_padding.x = 8.0;
            ui.spacing_mut().interact_size.y = 24.0;
            let before = actions.len();
            let area = egui::ScrollArea::vertical().max_height(ui.content_rect().height() - 70.0);
            area.min_scrolled_height(ui.content_rect().height() - 70.0)
                .show(ui, |ui| entries(&mut Menu { ui, actions }, state));
            // egui closes the menu after a click, but not after a key press.
            if actions.len() > before {
                ui.close();
            }
        });
    }
}

fn file(menu: &mut Menu<'_>, state: &State) {
    menu.entry("Scenes…", "", "Open a demonstration world", Action::ShowScenes);
    menu.entry(
        "Open…",
        "Ctrl+O",
        "A pattern, a zip archive, an image, a seat layout, a saved world or a rule table",
        Action::ChooseFile(FileTask::Open),
    );
    menu.entry(
        "Open from clipboard",
        "Ctrl+Shift+O",
        "Open copied text as a pattern",
        Action::OpenClipboard,
    );
    menu.entry("Browse a folder…", "B", "View and search a folder's patterns", Action::Browse);
    let has_comments = state.focused().is_some_and(|it| !it.start.credits().comments.is_empty());
    let comments = Action::SetDialog(Some(Dialog::Comments));
    let comments = menu_entry("Comments…", "", "Read the file's comments", comments);
    comments.enabled(has_comments).show(menu.ui, menu.actions);
    let file = state.shown().and_then(|shown| shown.origin.file.as_ref());
    if file.is_some_and(|file| file.document.inverted().is_some()) {
        menu.entry("Invert image", "", "Swap the live and the dead pixels", Action::InvertImage);
    }
    menu.separator();
    menu.entry(
        "Save…",
        "Ctrl+S",
        "Save the current generation",
        Action::ChooseFile(FileTask::Save),
    );
    menu.entry("Record…", "", "Make a video", Action::SetDialog(Some(Dialog::Record)));
    menu.entry("Copy as command", "", "Copy a command that opens this view", Action::CopyAsCommand);
    if !state.preferences.recent_files.is_empty() {
        menu.separator();
    }
    for path in &state.preferences.recent_files {
        menu.entry(
            &short_name(path),
            "",
            &path.to_string_lossy(),
            Action::UseFile(FileTask::Open, path.clone()),
        );
    }
}

fn edit(menu: &mut Menu<'_>, state: &State) {
    let undo = menu_entry("Undo", "Ctrl+Z", "Undo the last run, edit or change", Action::Undo);
    undo.enabled(state.status.can_undo).show(menu.ui, menu.actions);
    let redo = menu_entry("Redo", "Ctrl+Y", "Redo the last undone change", Action::Redo);
    redo.enabled(state.status.can_redo).show(menu.ui, menu.actions);
    menu.separator();
    menu.entry(
        "Patterns…",
        "P",
        "Choose a classic pattern to paste",
        Action::SetDialog(Some(Dialog::Library)),
    );
    let paste =
        menu.ui.add(Button::new("Paste").shortcut_text(keys::localised(menu.ui.ctx(), "Ctrl+V")));
    if paste.on_hover_text("Paste an RLE, a seat layout or an apgcode").clicked() {
        menu.ui.send_viewport_cmd(ViewportCommand::RequestPaste);
    }
    menu.entry(
        "Select all",
        "Ctrl+A",
        "Select the bounding box of the live cells",
        Action::Edit(EditAction::SelectAll),
    );
    menu.separator();
    menu.entry(
        "Empty world",
        "Ctrl+N",
        "Start a world with no live cells",
        Action::Change(Change::Blank),
    );
}

fn view(menu: &mut Menu<'_>, state: &State) {
    let zoom = |factor| Action::Move(CameraMove::Zoom { factor, about: None });
    menu.entry("Zoom in", "]", "The mouse wheel also zooms", zoom(2.0));
    menu.entry("Zoom out", "[", "The mouse wheel also zooms", zoom(0.5));
    menu.entry("Fit pattern", "L", "Fit the live cells into the view", Action::FindLife);
    menu.entry("Go to…", "G", "Jump to a cell", Action::SetDialog(Some(Dialog::GoTo)));
    let key = keys::full_screen_key(menu.ui.ctx());
    menu.entry("Full screen", key, "Enter or leave full screen", Action::ToggleFullScreen);
    menu.separator();

    let (mut options, mut keeps_in_view) =
        (state.preferences.display_options(), state.keeps_life_in_view);
    let DisplayOptions { history, neighbour_count, tints_awake, reduce_flashing, .. } =
        &mut options;
    for (is_on, title, tooltip) in [
        (&mut keeps_in_view, "Auto fit", "Move and zoom to follow the live cells (K)"),
        (
            history,
            "History colours",
            "Colour newborn, settled and recently dead cells differently (T)",
        ),
        (
            neighbour_count,
            "Neighbour count",
            "Colour each cell by its number of live neighbours (H)",
        ),
        (
            tints_awake,
            "Show active tiles",
            "Highlight the tiles that are being computed. Inactive tiles are skipped",
        ),
        (
            reduce_flashing,
            "Reduce flashing",
            "Seat rules, B0 rules and a few others can flash the whole screen. While they run, show only every other generation",
        ),
    ] {
        menu.ui.horizontal(|ui| {
            ui.add_space(8.0);
            ui.checkbox(is_on, title).on_hover_text(tooltip)
        });
    }
    menu.actions.extend(
        (options != state.preferences.display_options())
            .then_some(Action::SetDisplayOptions(options)),
    );
    menu.actions.extend(
        (keeps_in_view != state.keeps_life_in_view)
            .then_some(Action::KeepLifeInView(keeps_in_view)),
    );

    menu.separator();
    menu.ui.horizontal(|ui| section(ui, "Palette"));
    for palette in PALETTES {
        menu.ui.horizontal(|ui| {
            ui.add_space(8.0);
            let entry = ui.radio(palette == state.preferences.palette(), palette.title);
            let is_clicked = entry.on_hover_text(format!("--palette {}", palette.name)).clicked();
            menu.actions.extend(is_clicked.then_some(Action::SetPalette(palette)));
        });
    }
    menu.separator();
    menu.entry(
        "Keys and gestures",
        "F1",
        "List the keys and gestures",
        Action::SetDialog(Some(Dialog::Help)),
    );
}
