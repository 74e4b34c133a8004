//! The modal dialogs. Each returns an action when it should close, which is applied after closing.

mod atlas;
mod benchmark;
mod browser;
mod card_grid;
mod comments;
mod common;
mod folder_tree;
mod gallery;
mod label_layout;
mod library;
mod record;
mod scenes;
mod soup_search;
mod sweep;
mod sweep_controls;

use std::path::Path;
use std::sync::Arc;

use egui::{Grid, Id, Modal, ProgressBar, Ui};

use self::common::{close_button, footer, heading, prompt, typed_text_id};
use super::widgets::button;
use super::{keys, theme};
use crate::app::controller::{Change, ShownPane, WorldOrigin, WorldSetup};
use crate::app::model::action::Action;
use crate::app::model::editing::EditAction;
use crate::app::model::navigation::{CameraMove, can_centre_on};
use crate::app::model::state::{ChartFile, Dialog, FileTask, State};
use crate::app::recovery::AbandonedDrawing;
use crate::format::Format;
use crate::record::Container;
use crate::rule::Rule;
use crate::wording::{short_name, truncated};
use crate::world::{Clip, Offset, Size};

const GESTURES: [[&str; 2]; 6] = [
    ["Ctrl+C  X  V", "Copy, cut, paste"],
    ["Tab", "Move the focus to the next control"],
    ["Drag a selection", "Move its cells"],
    ["Drag, two fingers", "Pan (right button with any tool)"],
    ["Wheel, pinch", "Zoom about the pointer"],
    ["Drop a file or folder", "Open it, or browse it"],
];

pub(crate) fn show(ui: &Ui, state: &State, actions: &mut Vec<Action>) {
    let Some(dialog) = &state.dialog else { return };
    let frame = theme::overlay_frame().inner_margin(18);
    let modal =
        Modal::new(Id::unique(std::mem::discriminant(dialog))).frame(frame).show(ui.ctx(), |ui| {
            ui.set_width(400.0);
            match dialog {
                Dialog::Help => help(ui),
                Dialog::Comments => comments::show(ui, state),
                Dialog::Benchmark => benchmark::show(ui, &state.benchmark, actions),
                Dialog::Gallery => gallery::show(ui, state, actions),
                Dialog::Sweep => sweep::show(ui, state, actions),
                Dialog::SoupSearch => soup_search::show(ui, state, actions),
                Dialog::Atlas => atlas::show(ui, state, actions),
                Dialog::Scenes => scenes::show(ui, state),
                Dialog::Library => library::show(ui, state),
                Dialog::Browser => browser::show(ui, state, actions),
                Dialog::Record => record::show(ui, state, actions),
                Dialog::UnsavedDrawing => unsaved_drawing(ui, state),
                Dialog::Recovered(file) => recovered(ui, file),
                Dialog::MissingTable(name) => missing_table(ui, name),
                Dialog::Closing => closing(ui, state),
                Dialog::Replace(task, path) => replace(ui, *task, path),
                Dialog::GoTo => go_to(ui, state.focused()?),
                &Dialog::TypePath(task) => type_path(ui, task, state),
                Dialog::PastedRule { rule, cells, converted } => {
                    pasted_rule(ui, state, *rule, cells, converted.as_ref())
                }
                Dialog::CellsOrSeats { as_cells, as_seats } => {
                    cells_or_seats(ui, as_cells, as_seats)
                }
            }
        });
    if modal.inner.is_some() || modal.should_close() {
        ui.data_mut(|data| data.remove::<String>(typed_text_id()));
        actions.push(Action::SetDialog(None));
        actions.extend(modal.inner);
    }
}

fn help(ui: &mut Ui) -> Option<Action> {
    let columns = if ui.content_rect().width() > 900.0 { 2 } else { 1 };
    ui.set_width(400.0 * columns as f32);
    heading(ui, "Keys and gestures");
    let entries: Vec<_> = keys::BINDINGS
        .iter()
        .filter(|binding| binding.applies(ui.ctx()))
        .map(|binding| [binding.label, binding.description])
        .chain(GESTURES)
        .collect();
    let rows = entries.len().div_ceil(columns);
    egui::ScrollArea::vertical().max_height(ui.content_rect().height() - 140.0).show(ui, |ui| {
        Grid::new("keys").min_row_height(18.0).spacing([28.0, 4.0]).show(ui, |ui| {
            for row in 0..rows {
                for &[input, description] in entries.iter().skip(row).step_by(rows) {
                    ui.label(theme::bright(keys::localised(ui.ctx(), input)));
                    ui.label(theme::muted(description));
                }
                ui.end_row();
            }
        });
    });
    ui.add_space(4.0);
    close_button(ui, "Close")
}

fn type_path(ui: &mut Ui, task: FileTask, state: &State) -> Option<Action> {
    let (title, verb) = match task {
        FileTask::Open => ("Open a file", "Open"),
        FileTask::OpenRule => ("Open a rule table", "Open"),
        FileTask::LocateTable => ("Locate the rule table", "Open"),
        FileTask::OpenFolder => ("Browse a folder", "Browse"),
        FileTask::Save => ("Save the world", "Save"),
        FileTask::SaveSelection => ("Save the selection", "Save"),
        FileTask::ExportCensus => ("Export the census", "Save"),
        FileTask::Record(_) => ("Record to a file", "Record"),
        FileTask::SaveChart(..) => ("Save the chart", "Save"),
        FileTask::SaveObject => ("Save the object", "Save"),
    };
    let extensions =
        task.suggestion().map(|(_, extensions)| format!(", ending in .{}", extensions.join(" .")));
    let label = &format!("Path{}", extensions.unwrap_or_default());
    heading(ui, title);
    let folder = std::env::current_dir().unwrap_or_default();
    let note = format!("No file dialog is available. Paths are relative to {}", folder.display());
    ui.label(theme::caption(note));
    prompt(ui, label, verb, |text| {
        let path = Path::new(text);
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        if let Some(missing) = folder.filter(|folder| !folder.is_dir()) {
            return Err(format!("there is no folder {}", missing.display()));
        }
        match (task, state.focused()) {
            (FileTask::Save, _) if Container::of(path) == Some(Container::Png) => {}
            (FileTask::Record(container), _) if Container::of(path).is_none() => {
                return Err(format!("add .{}", container.extension()));
            }
            (FileTask::Save | FileTask::SaveSelection, Some(pane)) => Format::of(path)
                .and_then(|format| format.check_can_hold(pane.spec))
                .map_err(|error| error.to_string())?,
            (FileTask::SaveChart(..), _) => _ = ChartFile::of(path)?,
            (FileTask::ExportCensus, _) => {
                crate::format::csv::check_target(path).map_err(|error| error.to_string())?
            }
            (FileTask::OpenFolder, _) if !path.is_dir() => {
                return Err("there is no such folder".to_owned());
            }
            (FileTask::Open | FileTask::OpenRule | FileTask::LocateTable, _) if !path.exists() => {
                return Err("there is no such file".to_owned());
            }
            _ => {}
        }
        Ok(if task.suggestion().is_some() && path.exists() {
            Action::SetDialog(Some(Dialog::Replace(task, path.to_owned())))
        } else {
            Action::UseFile(task, path.to_owned())
        })
    })
}

fn replace(ui: &mut Ui, task: FileTask, path: &Path) -> Option<Action> {
    heading(ui, &format!("Replace {}?", short_name(path)));
    ui.label("The file already exists, and its contents will be lost.");
    let replace = button("Replace", "Overwrite the file", Action::UseFile(task, path.to_owned()));
    footer(ui, [replace], "Cancel")
}

fn missing_table(ui: &mut Ui, name: &str) -> Option<Action> {
    heading(ui, "Locate the rule table?");
    ui.label(format!("This pattern needs {name}.rule, which was not found."));
    ui.label(theme::muted("The folder that contains it will be searched for other tables too."));
    let choose = Action::ChooseFile(FileTask::LocateTable);
    footer(ui, [button("Locate…", "Choose the table's file", choose).primary()], "Cancel")
}

fn closing(ui: &mut Ui, state: &State) -> Option<Action> {
    heading(ui, "Saving before closing");
    ui.label(format!("Waiting to save {}.", state.status.pending_files.join(", ")));
    if let Some(job) = &state.status.job {
        ui.label(theme::caption(&job.text));
        ui.add(ProgressBar::new(job.fraction.unwrap_or(0.0)).desired_height(8.0));
    }
    let close = button("Close without saving", "Abandon the remaining files", Action::CloseAnyway);
    footer(ui, [close], "Stay open")
}

fn recovered(ui: &mut Ui, AbandonedDrawing { path, age }: &AbandonedDrawing) -> Option<Action> {
    heading(ui, "Recover a drawing?");
    ui.label(format!("A drawing from {} was not saved before cellscope closed.", time_ago(*age)));
    let recover = button("Recover", "Open the drawing", Action::OpenRecovered(path.clone()));
    let discard = button("Discard", "Delete the drawing", Action::DiscardRecovered(path.clone()));
    footer(ui, [recover.primary(), discard], "Later")
}

fn time_ago(age: std::time::Duration) -> String {
    match age.as_secs() / 60 {
        ..2 => "a moment ago".to_owned(),
        minutes @ ..120 => format!("{minutes} minutes ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

fn unsaved_drawing(ui: &mut Ui, state: &State) -> Option<Action> {
    heading(ui, "Close without saving?");
    let drawings = &state.status.drawings;
    let is_shown =
        |origin: &WorldOrigin| state.shown().is_some_and(|it| it.origin.drawing == origin.drawing);
    match drawings.last().map(|drawing| drawing.origin()).filter(|origin| !is_shown(origin)) {
        Some(origin) => ui.label(format!(
            "Your earlier edits to {} have not been saved. Save restores them first.",
            origin.file.as_ref().map_or("a soup", |file| &file.name)
        )),
        None => ui.label("Your drawing has not been saved."),
    };
    if drawings.len() > 1 {
        ui.label(theme::muted(format!("There are {} unsaved drawings in all.", drawings.len())));
    }
    let save = button("Save…", "Save the drawing to a file", Action::SaveDrawing);
    let close = button("Close anyway", "Discard the drawing", Action::CloseAnyway);
    footer(ui, [save.primary(), close], "Cancel")
}

fn pasted_rule(
    ui: &mut Ui,
    state: &State,
    rule: Rule,
    cells: &Arc<Clip>,
    converted: Option<&Arc<Clip>>,
) -> Option<Action> {
    heading(ui, "Use the pattern's rule?");
    let [pattern_rule, world_rule] = [rule, state.rule()].map(|rule| truncated(&rule.title()));
    ui.label(format!("The pattern is for {pattern_rule}, and this world runs {world_rule}."));
    if converted.is_none() {
        ui.label(theme::muted("The world's rule lacks some of the pattern's states."));
    }
    let tooltip = "Switch the whole world to the pattern's rule, and paste";
    let change = button("Change the rule", tooltip, Action::PasteWithRule(rule, cells.clone()));
    let keep = converted.map(|cells| {
        let paste = Action::Edit(EditAction::BeginPaste(cells.clone()));
        button("Keep the rule", "Paste only the cells", paste)
    });
    footer(ui, [change.primary()].into_iter().chain(keep), "Cancel")
}

fn cells_or_seats(ui: &mut Ui, as_cells: &WorldSetup, as_seats: &WorldSetup) -> Option<Action> {
    heading(ui, "Life cells or seats?");
    let name = as_cells.file.as_ref().map_or("This file", |file| &file.name);
    ui.label(format!("{name} contains only # and ., so it can be read either way."));
    let load = |text, recipe: &WorldSetup| {
        button(text, "How to read # and .", Action::Change(Change::Load(recipe.clone())))
    };
    let cells = load("Live and dead cells", as_cells);
    footer(ui, [cells, load("Occupied seats and floor", as_seats)], "Cancel")
}

fn go_to(ui: &mut Ui, pane: &ShownPane) -> Option<Action> {
    heading(ui, "Go to a cell");
    let label = if pane.spec.is_on_plane() { "x,y" } else { "x,y from the top left" };
    prompt(ui, label, "Go", |text| {
        parse_position(text, pane).map(CameraMove::GoTo).map(Action::Move)
    })
}

fn parse_position(text: &str, pane: &ShownPane) -> Result<Offset, String> {
    let numbers: Result<Vec<i64>, _> =
        text.split([',', ' ']).filter(|part| !part.is_empty()).map(str::parse).collect();
    let is_valid = |position| {
        can_centre_on(position, pane.spec, pane.corner) && pane.resolve(position) == Some(position)
    };
    let Size { width, height } = pane.spec.size;
    match numbers.as_deref() {
        Ok(&[x, y]) if is_valid(Offset { x, y }) => Ok(Offset { x, y }),
        Ok([_, _]) if pane.spec.is_on_plane() => {
            Err("that position is beyond an edge, or too far from the cells".to_owned())
        }
        _ if pane.spec.is_on_plane() => Err("enter two whole numbers, such as -20,35".to_owned()),
        _ => Err(format!("enter two numbers, from 0,0 to {},{}", width - 1, height - 1)),
    }
}
