//! Questions, notices and the help, shown over everything else.

use std::path::Path;

use egui::{Align2, Area, Button, Grid, Id, Key, Label, Modal, Rect, RichText, TextEdit, Ui};

use super::{keys, theme};
use crate::app::action::Action;
use crate::app::navigation::Movement;
use crate::app::state::{Dialog, FileTask, State};
use crate::app::worker::{Recipe, Tone};
use crate::format::Format;
use crate::world::{Cell, Size};

const GESTURES: [[&str; 2]; 3] = [
    ["Drag, two-finger scroll", "Pan"],
    ["Wheel, pinch", "Zoom about the pointer"],
    ["Drop a file", "Open it"],
];

pub fn show(ui: &Ui, state: &State, actions: &mut Vec<Action>) {
    let Some(dialog) = &state.dialog else { return };
    let frame = theme::card().inner_margin(18);
    let modal =
        Modal::new(Id::unique(std::mem::discriminant(dialog))).frame(frame).show(ui.ctx(), |ui| {
            ui.set_width(400.0);
            match dialog {
                Dialog::Help => help(ui),
                Dialog::Benchmark => super::benchmark::show(ui, &state.benchmark, actions),
                Dialog::GoTo => {
                    let size = state.shown().map_or(Size::new(1, 1), |shown| shown.spec.size);
                    heading(ui, "Go to a cell");
                    ask(ui, "x,y from the top left", "Go", |text| {
                        parse_cell(text, size).map(|cell| Action::Move(Movement::GoTo(cell)))
                    })
                }
                &Dialog::TypePath(task) => type_path(ui, task, state),
                Dialog::CellsOrSeats { as_cells, as_seats } => {
                    cells_or_seats(ui, as_cells, as_seats)
                }
            }
        });
    if modal.inner.is_some() || modal.should_close() {
        ui.data_mut(|data| data.remove::<String>(answer_id()));
        actions.push(Action::Show(None));
        actions.extend(modal.inner);
    }
}

pub fn notice(ui: &Ui, canvas: Rect, state: &State, actions: &mut Vec<Action>) {
    let Some(notice) = &state.notice else { return };
    let place = canvas.center_top() + egui::vec2(0.0, 14.0);
    Area::new(Id::unique(&notice.text))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(place)
        .fade_in(false)
        .show(ui.ctx(), |ui| {
            theme::card().inner_margin(12).show(ui, |ui| {
                ui.set_max_width((canvas.width() - 60.0).clamp(120.0, 560.0));
                ui.add(
                    Label::new(RichText::new(&notice.text).color(theme::colour_of(notice.tone)))
                        .wrap(),
                );
                if ui.button("Dismiss").on_hover_text("Hide this message").clicked() {
                    actions.push(Action::DismissNotice);
                }
            });
        });
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).heading().color(theme::BRIGHT));
}

fn close_button(ui: &mut Ui, text: &str) -> Option<Action> {
    ui.button(text).clicked().then_some(Action::Show(None))
}

fn help(ui: &mut Ui) -> Option<Action> {
    heading(ui, "Keys and gestures");
    egui::ScrollArea::vertical().max_height(ui.content_rect().height() - 140.0).show(ui, |ui| {
        Grid::new("keys").min_row_height(18.0).spacing([28.0, 4.0]).show(ui, |ui| {
            for [input, meaning] in keys::BINDINGS
                .iter()
                .map(|binding| [binding.label, binding.meaning])
                .chain(GESTURES)
            {
                ui.label(RichText::new(input).color(theme::BRIGHT));
                ui.label(theme::muted(meaning));
                ui.end_row();
            }
        });
    });
    ui.add_space(4.0);
    close_button(ui, "Close")
}

fn type_path(ui: &mut Ui, task: FileTask, state: &State) -> Option<Action> {
    let typed = ui.data(|data| data.get_temp::<String>(answer_id())).unwrap_or_default();
    let (title, verb, prompt) = match task {
        FileTask::Open => ("Open a file", "Open", "Path"),
        FileTask::Save if Path::new(typed.trim()).exists() => (
            "Save over a file that exists",
            "Replace",
            "Path, ending in .world, .rle, .cells or .txt",
        ),
        FileTask::Save => {
            ("Save the world", "Save", "Path, ending in .world, .rle, .cells or .txt")
        }
    };
    heading(ui, title);
    let folder = std::env::current_dir().unwrap_or_default();
    ui.label(
        theme::muted(format!(
            "This desktop has no file dialog. Paths start from {}",
            folder.display()
        ))
        .small(),
    );
    ask(ui, prompt, verb, |text| {
        let path = Path::new(text);
        match (task, state.shown()) {
            (FileTask::Save, Some(shown)) => Format::of(path)
                .and_then(|format| format.admit(shown.spec))
                .map_err(|error| error.to_string())?,
            _ if !path.is_file() => return Err("there is no such file".to_owned()),
            _ => {}
        }
        Ok(Action::UseFile(task, path.to_owned()))
    })
}

fn cells_or_seats(ui: &mut Ui, as_cells: &Recipe, as_seats: &Recipe) -> Option<Action> {
    heading(ui, "Life cells or seats?");
    let name = as_cells.file.as_ref().map_or("This file", |file| &file.name);
    ui.label(format!("{name} has only # and . in it, so it can be read both ways."));
    let choices = ui.horizontal(|ui| {
        let [cells, seats] =
            [("Live and dead cells", as_cells), ("Occupied seats and floor", as_seats)].map(
                |(text, recipe)| {
                    ui.button(text).clicked().then(|| Action::OpenAs(recipe.clone().into()))
                },
            );
        cells.or(seats).or(close_button(ui, "Cancel"))
    });
    choices.inner
}

fn answer_id() -> Id {
    Id::unique("answer")
}

/// One line of text, which is accepted only once `interpret` understands it.
fn ask(
    ui: &mut Ui,
    prompt: &str,
    verb: &str,
    interpret: impl Fn(&str) -> Result<Action, String>,
) -> Option<Action> {
    let label = ui.label(theme::muted(prompt));
    let mut text: String = ui.data(|data| data.get_temp(answer_id())).unwrap_or_default();
    let field = ui
        .add(
            TextEdit::singleline(&mut text)
                .margin(egui::vec2(6.0, 4.0))
                .desired_width(f32::INFINITY),
        )
        .labelled_by(label.id);
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let answer = Some(text.trim()).filter(|text| !text.is_empty()).map(interpret);
    ui.data_mut(|data| data.insert_temp(answer_id(), text));
    let problem = answer
        .as_ref()
        .and_then(|answer| answer.as_ref().err())
        .map(|problem| crate::words::sentence(problem));
    ui.label(RichText::new(problem.unwrap_or_default()).small().color(theme::colour_of(Tone::Bad)));

    let action = answer.and_then(Result::ok);
    let buttons = ui.horizontal(|ui| {
        let clicked =
            ui.add_enabled(action.is_some(), Button::new(verb).fill(theme::ACCENT)).clicked();
        close_button(ui, "Cancel").or(action.filter(|_| clicked || entered))
    });
    buttons.inner
}

fn parse_cell(text: &str, world: Size) -> Result<Cell, String> {
    let numbers: Result<Vec<u32>, _> =
        text.split([',', ' ']).filter(|part| !part.is_empty()).map(str::parse).collect();
    match numbers.as_deref() {
        Ok(&[x, y]) if x < world.width && y < world.height => Ok(Cell { x, y }),
        _ => Err(format!("give two numbers, from 0,0 to {},{}", world.width - 1, world.height - 1)),
    }
}
