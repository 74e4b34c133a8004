//! The benchmark's dialog, with a plot that fills in as results arrive.

use egui::{Align, Button, CollapsingHeader, Layout, ProgressBar, RichText, Ui, vec2};

use super::common::title_bar;
use crate::app::benchmark::{BenchmarkScope, BenchmarkStatus};
use crate::app::model::action::Action;
use crate::app::model::state::ChartKind;
use crate::app::ui::widgets::button;
use crate::app::ui::{chart, theme};
use crate::bench::BenchReport;
use crate::words::sentence;

/// The height of the result and of the progress that precedes it, so that the chart does not move.
const SUMMARY_HEIGHT: f32 = 82.0;

/// Returns an action only when the dialog is to close.
pub(crate) fn show(
    ui: &mut Ui,
    status: &BenchmarkStatus,
    actions: &mut Vec<Action>,
) -> Option<Action> {
    ui.set_width((ui.content_rect().width() - 80.0).clamp(400.0, 820.0));
    // Timed runs block drawing, so they must not start until the dialog has faded in.
    if status.is_requested && ui.opacity() >= 1.0 && !ui.is_sizing_pass() {
        actions.push(Action::StartBenchmark(BenchmarkScope::Quick));
    }
    let save = |ui: &mut Ui| {
        ui.add_space(8.0);
        ui.add_enabled_ui(!status.report.rows.is_empty(), |ui| {
            chart::save_buttons(ui, ChartKind::Benchmark, actions)
        });
    };
    let close = title_bar(ui, "GPU against CPU", |_| {}, save);
    egui::Frame::new().fill(theme::INSET).corner_radius(8).inner_margin(12).show(ui, |ui| {
        ui.set_min_size(vec2(ui.available_width(), SUMMARY_HEIGHT));
        summary(ui, status, actions);
    });
    if status.report.software_adapter {
        let warning =
            "This computer's adapter is a software renderer. Its figures are not a GPU's.";
        ui.label(RichText::new(warning).color(theme::HIGHLIGHT));
    }
    plot(ui, &status.report);
    CollapsingHeader::new("Details").show_unindented(ui, |ui| details(ui, status, actions));
    close
}

fn summary(ui: &mut Ui, status: &BenchmarkStatus, actions: &mut Vec<Action>) {
    let result = status.report.shareable_sentence().filter(|_| status.is_complete);
    let text = match (&result, status.progress.is_some() || status.is_requested, status.scope) {
        (Some(result), ..) => theme::bright(result),
        (_, true, BenchmarkScope::Quick) => {
            RichText::new("Timing Life on the GPU and on the CPU. This takes about 20 seconds.")
        }
        (_, true, BenchmarkScope::Full) => {
            RichText::new("Timing every engine under three rules. This takes a minute or two.")
        }
        (_, false, _) => RichText::new("The benchmark has not finished."),
    };
    ui.allocate_ui(vec2(ui.available_width(), 44.0), |ui| {
        ui.set_min_height(44.0);
        ui.label(text.size(17.0));
    });

    let row = vec2(ui.available_width(), 28.0);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        if let Some(progress) = &status.progress {
            button("Cancel", "Stop measuring", Action::CancelBenchmark).show(ui, actions);
            ui.visuals_mut().extreme_bg_color = theme::BORDER;
            ui.add(ProgressBar::new(progress.fraction.unwrap_or(0.0)).text(&progress.text));
            return;
        }
        if status.is_requested {
            return;
        }
        if let Some(result) = result {
            let (text, tooltip) = (theme::bright("Copy result"), "Copy this sentence");
            button(text, tooltip, Action::CopyText(result)).primary().show(ui, actions);
        }
        let start = Action::StartBenchmark(BenchmarkScope::Quick);
        button("Run again", "Repeat the quick run", start).show(ui, actions);
        if let Some(outcome) = &status.outcome {
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let text = RichText::new(&outcome.text).color(theme::colour_of(outcome.severity));
                ui.add(egui::Label::new(text).truncate());
            });
        }
    });
}

fn plot(ui: &mut Ui, report: &BenchReport) {
    let (picked_id, rules) = (ui.make_persistent_id("plotted rule"), report.rules());
    let picked = ui.data(|data| data.get_temp::<usize>(picked_id)).and_then(|at| rules.get(at));
    let rule = picked.or(rules.first()).copied().unwrap_or_default();
    ui.horizontal(|ui| {
        for (index, &name) in rules.iter().enumerate().filter(|_| rules.len() > 1) {
            let tab = Button::new(BenchReport::title_of(name)).selected(name == rule);
            if ui.add(tab).on_hover_text("Plot this rule").clicked() {
                ui.data_mut(|data| data.insert_temp(picked_id, index));
            }
        }
        let adapter = if report.software_adapter { "the software adapter" } else { "the GPU" };
        let verdict = report.verdict_between(rule, adapter, "the CPU");
        ui.label(theme::muted(verdict.as_deref().map(sentence).unwrap_or_default()));
    });

    // The axes span the usual results from the start, so that they do not move as results arrive.
    let mut rates = report.chart(rule);
    rates.x.included.extend([48.0, 21_600.0]);
    rates.y.included.extend([1e8, 1e12]);
    let height = (ui.content_rect().height() - 450.0).clamp(120.0, 400.0);
    chart::show(ui, &rates, vec2(ui.available_width(), height), true, |_| ());
}

fn details(ui: &mut Ui, status: &BenchmarkStatus, actions: &mut Vec<Action>) {
    let BenchmarkStatus { report, scope, progress, .. } = status;
    let baselines = "The full benchmark adds the seat rules and three baselines: cpu-1 is one \
                     thread, textbook is a shader with one cell per texel, and reference updates \
                     cells one by one.";
    let hardware = report.hardware().into_iter().filter(|_| !report.rows.is_empty());
    let lines = Vec::from_iter(hardware.chain(report.warning()).chain([baselines.to_owned()]));
    ui.label(theme::caption(lines.join("\n")));
    ui.horizontal(|ui| {
        let start = Action::StartBenchmark(BenchmarkScope::Full);
        button("Run the full benchmark", "This takes a minute or two", start)
            .enabled(progress.is_none())
            .show(ui, actions);
        if !report.rows.is_empty() {
            let copy = Action::CopyText(report.markdown(scope.command()));
            button("Copy report", "Copy every figure, as Markdown", copy).show(ui, actions);
        }
    });
}
