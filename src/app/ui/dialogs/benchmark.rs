//! The benchmark's dialog, with a plot that fills in as results arrive.

use egui::{Align, Button, Color32, Layout, ProgressBar, RichText, Ui};
use egui_plot::{Corner, Legend, Line, Points, uniform_grid_spacer};

use super::parts::heading;
use crate::app::benchmark::{BenchmarkStatus, COMMAND};
use crate::app::controller::Tone;
use crate::app::model::action::Action;
use crate::app::model::state::FileTask;
use crate::app::ui::theme;
use crate::app::ui::widgets::still_plot;
use crate::bench::{Report, colour_of};
use crate::words;

/// Returns an action only when the dialog is to close.
pub fn show(ui: &mut Ui, status: &BenchmarkStatus, actions: &mut Vec<Action>) -> Option<Action> {
    let BenchmarkStatus { report, progress, outcome } = status;
    ui.set_width((ui.content_rect().width() - 80.0).clamp(400.0, 820.0));
    heading(ui, "GPU against CPU");
    if report.rows.is_empty() {
        ui.label(theme::muted("Times every engine on soups from 64x64 to 16384x16384, and checks each result against another engine."));
        ui.label(theme::muted("It takes a minute or two. The world is paused meanwhile."));
    } else {
        ui.label(RichText::new(report.headline()).size(17.0).color(theme::BRIGHT));
        if let Some(warning) = report.warning() {
            ui.label(RichText::new(warning).color(theme::colour_of(Tone::Bad)));
        }
        report.hardware().into_iter().for_each(|line| drop(ui.label(theme::muted(line))));
        ui.label(theme::muted("cpu-1 has one thread; textbook is a shader with one cell to a texel; reference visits cells one by one."));
    }

    let (picked_id, rules) = (ui.make_persistent_id("plotted rule"), report.rules());
    let picked =
        ui.data(|data| data.get_temp::<usize>(picked_id)).and_then(|index| rules.get(index));
    let rule = picked.or(rules.first()).copied().unwrap_or_default();
    ui.horizontal(|ui| {
        for (index, &name) in rules.iter().enumerate() {
            if ui
                .add(Button::new(Report::title_of(name)).selected(name == rule))
                .on_hover_text("Plot this rule")
                .clicked()
            {
                ui.data_mut(|data| data.insert_temp(picked_id, index));
            }
        }
        ui.add_space(6.0);
        ui.label(theme::muted(report.verdict(rule).unwrap_or_default()));
    });
    plot(ui, report, rule);

    let footer = ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 26.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            let closes =
                ui.button("Close").on_hover_text("Close this, and stop measuring").clicked();
            if let Some(progress) = progress {
                actions.extend(
                    ui.button("Cancel")
                        .on_hover_text("Stop measuring")
                        .clicked()
                        .then_some(Action::CancelBenchmark),
                );
                ui.add(ProgressBar::new(progress.share.unwrap_or(0.0)).text(&progress.text));
            } else {
                let start = ui.add(
                    Button::new(RichText::new("Start").color(theme::BRIGHT)).fill(theme::ACCENT),
                );
                actions.extend(
                    start
                        .on_hover_text("Measure every engine")
                        .clicked()
                        .then_some(Action::StartBenchmark),
                );
                if !report.rows.is_empty() {
                    let copy = ui.button("Copy report");
                    if copy
                        .on_hover_text("Put a short report on the clipboard, as Markdown")
                        .clicked()
                    {
                        ui.copy_text(report.markdown(COMMAND));
                    }
                    let save = ui.button("Save chart…").on_hover_text("As PNG or SVG");
                    actions
                        .extend(save.clicked().then_some(Action::ChooseFile(FileTask::SaveChart)));
                }
                outcome.iter().for_each(|note| {
                    drop(ui.label(RichText::new(&note.text).color(theme::colour_of(note.tone))))
                });
            }
            closes
        },
    );
    footer.inner.then_some(Action::Show(None))
}

/// Both axes hold logarithms: to base 2 across, and to base 10 up.
fn plot(ui: &mut Ui, report: &Report, rule: &str) {
    let plot = still_plot("rates")
        .height((ui.content_rect().height() - 330.0).clamp(140.0, 400.0))
        .legend(Legend::default().position(Corner::RightBottom).background_alpha(1.0))
        .include_x(5.6)
        .include_x(14.4)
        .include_y(6.0)
        .include_y(12.0)
        .x_axis_label("cells a side")
        .y_axis_label("cell updates a second")
        .x_grid_spacer(uniform_grid_spacer(|_| [2.0; 3]))
        .y_grid_spacer(uniform_grid_spacer(|_| [1.0; 3]))
        .x_axis_formatter(|mark, _| format!("{:.0}", mark.value.exp2()))
        .y_axis_formatter(|mark, _| words::axis_label(10f64.powf(mark.value)));
    plot.show(ui, |plot| {
        for (index, engine) in report.engines().into_iter().enumerate() {
            let points: Vec<[f64; 2]> = report
                .series(rule, engine)
                .map(|row| [row.side().log2(), row.rate.log10()])
                .collect();
            let [red, green, blue] = colour_of(index);
            let colour = Color32::from_rgb(red, green, blue);
            plot.line(Line::new(engine, points.clone()).color(colour).width(2.0));
            plot.points(Points::new(engine, points).color(colour).radius(3.5));
        }
    });
}
