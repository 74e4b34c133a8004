//! The Benchmark tab: the engine, its measured speed, and the check against the reference engine.

use egui::Ui;

use crate::app::controller::Speed;
use crate::app::engines::{EngineKind, EngineSetting};
use crate::app::model::action::Action;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{button, button_row, choice, section, segmented};
use crate::words;

pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    section(ui, "This world");
    let mut engines = vec![
        choice(
            EngineSetting::BySize,
            "Auto",
            "Run a small or unbounded world on the fastest engine, and a large one on the GPU",
        ),
        choice(EngineSetting::Fixed(EngineKind::Gpu), "GPU", "Run the world in compute shaders"),
        choice(EngineSetting::Fixed(EngineKind::Cpu), "CPU", "Run the world with SIMD and threads"),
    ];
    let hashlife = EngineSetting::Fixed(EngineKind::HashLife);
    if state.shown().is_some_and(|it| it.is_on_plane()) || state.status.engine_setting == hashlife {
        engines.push(choice(
            hashlife,
            "HashLife",
            "Run an unbounded world on HashLife, which caches repeated regions",
        ));
    }
    let setting = match state.status.engine_setting {
        EngineSetting::Fastest => EngineSetting::BySize,
        setting => setting,
    };
    actions.extend(segmented(ui, "Engine", setting, &engines).map(Action::SetEngine));
    ui.label(theme::caption(&state.hardware));
    rate(ui, state);
    if !state.status.is_running || state.speed() != Speed::UNLIMITED {
        let run = button("Run at full speed", "Run with no speed limit", Action::RunAtFullSpeed);
        button_row(ui, actions, [run]);
    }

    section(ui, "GPU against CPU");
    let tooltip = "Time the GPU and the CPU on Life soups of several sizes, in about 20 seconds";
    let benchmark = button(theme::bright("Benchmark…"), tooltip, Action::ShowBenchmark);
    button_row(ui, actions, [benchmark.primary()]);

    super::check::show(ui, state, actions);

    if let [Some(median), Some(p95)] = [50, 95].map(|percent| state.frame_times.percentile(percent))
    {
        let [median, p95] = [median, p95].map(|time| time.as_secs_f64() * 1e3);
        section(ui, "Frame time");
        ui.label(theme::caption(format!(
            "A frame takes {median:.1} ms, and 95% take under {p95:.1} ms."
        )));
    }
}

fn rate(ui: &mut Ui, state: &State) {
    let Some(shown) = state.shown() else { return };
    // HashLife does not update cells one by one, so its rate is given in generations.
    let is_sparse = shown.panes.iter().any(|pane| pane.is_sparse);
    let cells = if is_sparse { 1.0 } else { shown.size().area() as f64 * shown.panes.len() as f64 };
    let rate = state.status.generations_per_second.map(|rate| words::scaled(rate * cells));
    egui::Frame::new().fill(theme::INSET).corner_radius(8).inner_margin(10).show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.label(theme::bright(rate.as_deref().unwrap_or("–")).size(28.0));
            ui.label(theme::caption(if is_sparse {
                "generations a second"
            } else {
                "cell updates a second, including skipped cells"
            }));
            if state.has_software_adapter && state.status.engine == EngineKind::Gpu {
                let warning = theme::caption("on a software adapter, which is not a GPU");
                ui.label(warning.color(theme::HIGHLIGHT));
            }
        });
    });
}
