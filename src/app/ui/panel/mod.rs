//! The side panel: its frame, running the world, and the figures.

mod rule_editor;
mod settings;

use egui::{
    Align, Frame, Label, Layout, Margin, Panel, ProgressBar, RichText, ScrollArea, Slider, Ui, vec2,
};

use super::theme;
use super::widgets::{buttons, offer, row, slider};
use crate::app::controller::{Change, Speed};
use crate::app::model::action::Action;
use crate::app::model::state::{Dialog, State};
use crate::app::wording::pane_letter;
use crate::format::Credits;
use crate::words;

const WIDTH: f32 = 296.0;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    // The window is cleared to the panel's colour, which is cheaper than painting it.
    let frame = Frame::new().inner_margin(Margin::symmetric(14, 10));
    Panel::left("controls").resizable(false).exact_size(WIDTH).frame(frame).show(ui, |ui| {
        Panel::bottom("machine")
            .frame(Frame::new())
            .show_separator_line(false)
            .show(ui, |ui| machine(ui, state));
        ui.horizontal(|ui| {
            ui.label(RichText::new("cellscope").heading().color(theme::BRIGHT));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                offer("Keys", "List the keys and gestures (F1)", Action::Show(Some(Dialog::Help)))
                    .show(ui, actions);
            });
        });
        transport(ui, state, actions);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            figures(ui, state);
            state.focused().into_iter().for_each(|pane| credits(ui, pane.start.credits()));
            jobs(ui, state, actions);
            settings::show(ui, state, actions);
        });
    });
}

fn transport(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let text =
        RichText::new(if state.status.is_running { "Pause" } else { "Run" }).color(theme::BRIGHT);
    let can_go_back = state.shown().is_some_and(|shown| shown.generation > shown.timeline.first);
    buttons(
        ui,
        actions,
        [
            offer(text, "Run or pause (Enter)", Action::ToggleRun).accented(),
            offer("Back", "Go back one generation (Backspace)", Action::StepBack)
                .enabled(can_go_back),
            offer("Step", "Advance one generation (Space)", Action::Step),
            offer(
                "Reset",
                "Go back to the first generation, under the present rule (Ctrl+R)",
                Action::Change(Change::Reset),
            ),
        ],
    );
    row(ui, "Speed", |ui, label| {
        let mut setting = state.preferences.speed().setting();
        let response = slider(ui, label, Slider::new(&mut setting, 0..=Speed::FLAT_OUT.setting()));
        if response.on_hover_text("Generations a second (+ and -)").changed() {
            actions.push(Action::SetSpeed(Speed::at_setting(setting)));
        }
        ui.label(state.preferences.speed().to_string());
    });
}

fn figures(ui: &mut Ui, state: &State) {
    let Some((shown, pane)) = state.shown().zip(state.focused()) else { return };
    let cells = shown.size().area() as f64 * shown.panes.len() as f64;
    let rate = state
        .status
        .generations_per_second
        .map_or(if state.status.is_running { "…" } else { "paused" }.to_owned(), |rate| {
            format!("{} gen/s  ·  {}", words::scaled(rate), words::cell_rate(rate * cells))
        });
    let counted = if pane.spec.rule.is_seats() { "Occupied seats" } else { "Population" };
    let counted = if shown.panes.len() > 1 {
        &format!("{counted}, {}", pane_letter(state.focus))
    } else {
        counted
    };
    Frame::new()
        .fill(ui.visuals().extreme_bg_color)
        .corner_radius(6)
        .inner_margin(Margin::symmetric(10, 8))
        .show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 16.0;
            for (name, value) in [
                ("Generation", words::grouped(shown.generation)),
                (counted, words::grouped(pane.population)),
                ("Rate", rate),
            ] {
                ui.horizontal(|ui| {
                    ui.label(theme::muted(name));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.label(RichText::new(value).color(theme::BRIGHT))
                    });
                });
            }
        });
}

/// What the file says of itself. It is only ever shown as plain text.
fn credits(ui: &mut Ui, credits: &Credits) {
    const MOST_HEIGHT: f32 = 92.0;
    /// All the lines are laid out, and some files have thousands.
    const MOST_LINES: usize = 300;
    let Credits { name, author, comments, .. } = credits;
    if credits.is_empty() {
        return;
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        name.iter().for_each(|name| {
            _ = ui.add(Label::new(RichText::new(name).color(theme::BRIGHT)).truncate())
        });
        author.iter().for_each(|author| _ = ui.add(Label::new(author).truncate()));
        if !comments.is_empty() {
            ScrollArea::vertical()
                .id_salt(("comments", name))
                .max_height(MOST_HEIGHT)
                .auto_shrink([false, true])
                .show(ui, |ui| {
                    let (shown, rest) = comments.split_at(comments.len().min(MOST_LINES));
                    ui.add(Label::new(theme::muted(shown.join("\n")).small()).selectable(true));
                    if !rest.is_empty() {
                        ui.label(
                            RichText::new(format!(
                                "and {} more lines",
                                words::grouped(rest.len() as u64)
                            ))
                            .small(),
                        );
                    }
                });
        }
    });
}

fn jobs(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let stable = offer(
        "Run until stable",
        "Find the first generation whose state comes back, and its period",
        Action::RunUntilStable,
    );
    let check = offer(
        "Check against CPU",
        "Compare the cells with those of the plain CPU reference",
        Action::Check,
    );
    buttons(ui, actions, [stable, check]);
    // The space is kept, so that the controls below stay put when a job starts or ends.
    let space = vec2(ui.available_width(), 46.0);
    ui.allocate_ui(space, |ui| {
        ui.set_min_size(space);
        if let Some(job) = &state.status.job {
            ui.label(RichText::new(&job.text).small());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if job.can_cancel && ui.button("Cancel").on_hover_text("Stop here (Esc)").clicked()
                {
                    actions.push(Action::Stop);
                }
                if let Some(share) = job.share {
                    ui.add(ProgressBar::new(share).desired_height(8.0));
                }
            });
        } else if let Some(verdict) = &state.status.verdict {
            ui.label(RichText::new(&verdict.text).color(theme::colour_of(verdict.tone)));
        } else {
            let hint = "Find where this world settles, or have the plain CPU engine check it. The verdict appears here.";
            ui.label(theme::muted(hint).small());
        }
    });
    if state.status.job.is_some() {
        for name in &state.status.unwritten[usize::from(state.status.is_writing)..] {
            ui.label(RichText::new(format!("Waiting to save {name}")).small().color(theme::MARK));
        }
    }
}

fn machine(ui: &mut Ui, state: &State) {
    ui.add_space(4.0);
    ui.add(egui::Label::new(theme::muted(&state.hardware).small()).truncate());
}
