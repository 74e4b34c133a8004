//! The bar above the worlds: files, tools, undo, and ways of looking.

use egui::{Frame, Margin, Ui, ViewportCommand};

use super::widgets::{offer, rule_above};
use crate::app::controller::Look;
use crate::app::model::action::Action;
use crate::app::model::census::CensusAction;
use crate::app::model::editing::{EditAction, Tool};
use crate::app::model::state::{Dialog, FileTask, State};
use crate::app::wording::short_name;
use crate::sim::Brush;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let frame = Frame::new().inner_margin(Margin::symmetric(10, 7));
    // Not a panel, which would take a frame to learn that its buttons have wrapped.
    ui.spacing_mut().item_spacing.y = 0.0;
    frame.show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(3.0, 4.0);
            ui.spacing_mut().button_padding.x = 6.0;
            let groups: [fn(&mut Ui, &State, &mut Vec<Action>); 4] = [files, tools, edits, lenses];
            for group in groups {
                group(ui, state, actions);
                ui.add_space(10.0);
            }
        });
    });
    rule_above(ui, ui.available_rect_before_wrap());
    ui.add_space(1.0);
    ui.reset_style();
}

fn files(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let choose = |text, tooltip, task| offer(text, tooltip, Action::ChooseFile(task));
    let menu = ui.menu_button("File", |ui| {
        let before = actions.len();
        choose("Open…", "Open a pattern, a seat layout or a saved world (Ctrl+O)", FileTask::Open)
            .show(ui, actions);
        offer("Browse a folder…", "See a folder's patterns, and search them (B)", Action::Browse)
            .show(ui, actions);
        choose("Save…", "Save the world as it is now (Ctrl+S)", FileTask::Save).show(ui, actions);
        offer(
            "Copy as command",
            "Put the cellscope line that opens this very view on the clipboard",
            Action::CopyAsCommand,
        )
        .show(ui, actions);
        if !state.preferences.recent_files.is_empty() {
            ui.separator();
        }
        for path in &state.preferences.recent_files {
            let open = Action::UseFile(FileTask::Open, path.clone());
            offer(short_name(path), &path.to_string_lossy(), open).show(ui, actions);
        }
        if actions.len() > before {
            ui.close();
        }
    });
    menu.response.on_hover_text("Open, save, and recent files");
    offer("Record…", "Make a video of what happens next", Action::Show(Some(Dialog::Record)))
        .show(ui, actions);
}

fn tools(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let has_seats = state.focused().is_some_and(|pane| pane.spec.shows_seats());
    let seat_tools = [
        (Tool::Draw(Brush::EmptySeat), "Seat", "Draw empty seats"),
        (Tool::Draw(Brush::Floor), "Floor", "Draw floor, on which nothing lives"),
    ];
    let tools = [
        (Tool::Move, "Move", "Drag to look around (M). The right button does that with any tool"),
        (Tool::Draw(Brush::ALIVE), "Draw", "Draw live cells or occupied seats, in every pane (D)"),
        (Tool::Draw(Brush::Dead), "Erase", "Kill cells or empty seats, in every pane (E)"),
    ];
    let select = (Tool::Select, "Select", "Drag out a rectangle to copy, turn, clear or fill (S)");
    for (tool, title, tooltip) in
        tools.into_iter().chain(seat_tools.into_iter().filter(|_| has_seats)).chain([select])
    {
        offer(title, tooltip, Action::Edit(EditAction::SetTool(tool)))
            .lit(state.editing.tool == tool)
            .show(ui, actions);
    }
}

fn edits(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    offer(
        "Patterns…",
        "Classic patterns to stamp into the world (P)",
        Action::Show(Some(Dialog::Library)),
    )
    .show(ui, actions);
    if ui
        .button("Paste")
        .on_hover_text("Paste an RLE, a seat layout or an apgcode (Ctrl+V)")
        .clicked()
    {
        ui.send_viewport_cmd(ViewportCommand::RequestPaste);
    }
    offer("Undo", "Take back the last edit or change (Ctrl+Z)", Action::Undo)
        .enabled(state.status.can_undo)
        .show(ui, actions);
    offer("Redo", "Make it again (Ctrl+Y)", Action::Redo)
        .enabled(state.status.can_redo)
        .show(ui, actions);
}

fn lenses(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let is_open = state.census.is_open;
    offer(
        "Census",
        "List the objects in the world, and fly to them (C)",
        Action::Census(CensusAction::ShowPanel(!is_open)),
    )
    .lit(is_open)
    .show(ui, actions);
    let look = state.preferences.look();
    let toggled = Action::SetLook(Look { heat_map: !look.heat_map, ..look });
    offer("Heat map", "Colour each cell by its number of live neighbours (H)", toggled)
        .lit(look.heat_map)
        .show(ui, actions);
    let toggled = Action::SetLook(Look { plots: !look.plots, ..look });
    offer("Plots", "Plot the population and the cells that change", toggled)
        .lit(look.plots)
        .show(ui, actions);
    let pair = state.difference.is_none().then_some([0, state.focus.max(1)]);
    offer(
        "Difference",
        "Show where two panes differ. It needs two: add a pane first",
        Action::ShowDifference(pair),
    )
    .lit(state.difference.is_some())
    .enabled(state.panes().len() > 1)
    .show(ui, actions);
    let tooltip =
        "Click a cell to duplicate the pane with that one changed, and watch the damage spread";
    offer("Flip one cell", tooltip, Action::Edit(EditAction::SetTool(Tool::FlipOneCell)))
        .lit(state.editing.tool == Tool::FlipOneCell)
        .show(ui, actions);
}
