//! Saving the window's charts, and the colours of panes in them.

use super::*;
use crate::app::model::curves::SweepSettings;
use crate::chart::series_colour;
use crate::sim::class::Outcomes;

fn save(window: &mut TestWindow, chart: ChartKind, extension: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chart").with_extension(extension);
    window.apply(Action::UseFile(FileTask::SaveChart(chart, ChartFile::Csv), path.clone()));
    std::fs::read(path).unwrap()
}

fn save_text(window: &mut TestWindow, chart: ChartKind, extension: &str) -> String {
    String::from_utf8(save(window, chart, extension)).unwrap()
}

#[test]
fn every_chart_is_saved_and_a_rule_keeps_its_panes_colour() {
    let mut window = TestWindow::unstarted(EngineKind::Cpu, 32);
    // Pane B repeats pane A's rule, so the sweep has no curve for it.
    for name in ["life", "seeds"] {
        window.apply(Action::AddPane(rule(name), None));
    }
    window.click("Plots");
    window.click("Step");
    window.wait_until_idle();
    let settings = SweepSettings { side: 16, generations: 10, seeds: 2, ..Default::default() };
    window.apply(Action::Rules(RulesAction::ShowCurves(settings)));
    window.wait("the sweep ends", |harness| harness.state().state.curves.progress() >= 1.0);

    let hex = |pane| String::from_iter(series_colour(pane).rgb().map(|it| format!("{it:02X}")));
    for (chart, has_second_pane) in [(ChartKind::Plots, true), (ChartKind::Sweep, false)] {
        let svg = save_text(&mut window, chart, "svg");
        assert!(svg.contains("C  Seeds") && svg.contains(&hex(2)), "{chart:?}");
        assert_eq!(svg.contains(&hex(1)), has_second_pane, "{chart:?}");
    }
    assert!(save(&mut window, ChartKind::Plots, "PNG").starts_with(b"\x89PNG"));
    let csv = save_text(&mut window, ChartKind::Sweep, "csv");
    assert!(
        csv.lines().count() == 1 + 2 * 39 * 2 && csv.contains("\nC,B2/S,torus,16,16,0.5,2,10,")
    );

    let outcomes = Outcomes::of(&window.state().curves.rows[0][..2]);
    window.harness.state_mut().state.atlas.add(vec![outcomes; 2]);
    let csv = save_text(&mut window, ChartKind::Atlas, "csv");
    assert_eq!(
        Vec::from_iter(csv.lines().map(|it| it.split(',').next().unwrap())),
        ["rule", "B/S", "B/S8"]
    );
    assert!(save_text(&mut window, ChartKind::Atlas, "svg").contains("data:image/png"));
    assert!(save_text(&mut window, ChartKind::Benchmark, "csv").starts_with("engine,rule,"));
}
