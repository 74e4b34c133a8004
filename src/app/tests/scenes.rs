//! The scenes that are offered at the first start.

use super::*;
use crate::app::model::scenes::SCENES;

#[test]
fn every_scene_has_its_rules_and_its_contents() {
    for scene in SCENES {
        let starts = scene.recipe().starts().unwrap();
        assert!(starts.iter().map(|start| start.spec.rule).eq(scene.rules()), "{}", scene.title);
        assert_eq!(starts[0].spec.is_on_plane(), starts[0].as_soup().is_none(), "{}", scene.title);
    }
    assert!(SCENES[0].recipe().starts().unwrap()[0].spec.size.area() >= 1_000_000_000);
}

#[test]
fn only_the_first_plain_start_offers_scenes_and_a_click_runs_one() {
    let folder = tempfile::tempdir().unwrap();
    // Scenes are offered only over the default soup, which is slow on a software adapter.
    let engine = EngineSetting::Fixed(EngineKind::Cpu);
    let start = || {
        TestWindow::launched(
            Engines::new(gpu()),
            Launch { engine, ..launch_of(WorldOptions::default()) },
            Some(folder.path().join("settings.json")),
        )
    };
    let mut window = start();
    window.wait_until_idle();
    assert!(!window.state().status.is_running && window.shown().generation == 0);
    assert_eq!(window.state().preferences.tab, Some(Tab::Explore));
    window.click("The two seat rules");
    window.wait_for_worlds("both run", |shown| {
        shown.generation > 0
            && shown.panes.iter().map(|pane| pane.spec.rule).eq([Rule::SEATS, Rule::SEATS_VISIBLE])
    });
    assert!(window.state().dialog.is_none() && window.state().scene_previews.is_empty());
    drop(window);
    assert!(start().state().dialog.is_none());
}

#[test]
fn a_running_world_pauses_behind_the_dialog_whose_spirals_card_has_spirals() {
    let mut window = TestWindow::unstarted(EngineKind::Cpu, 32);
    window.click("Run");
    window.wait_for_worlds("it runs", |shown| shown.generation > 0);
    window.apply(Action::ShowScenes);
    window.wait("it pauses", |harness| !harness.state().state.status.is_running);

    // In a spiral wave, the state changes by one from each cell to the next.
    let index = SCENES.iter().position(|scene| scene.title == "Spirals").unwrap();
    let cells = window.harness.state_mut().state.scene_previews[index].cells();
    let step = |cell: Cell| cells.state(cell).abs_diff(cells.state(Cell { x: cell.x + 1, ..cell }));
    let inner = Size::new(cells.size().width - 1, cells.size().height);
    let in_waves = inner.region().cells().filter(|&cell| matches!(step(cell), 1 | 13)).count();
    assert!(in_waves as u64 > inner.area() * 9 / 10, "{in_waves}");

    window.press(Key::Escape);
    window.wait("it resumes", |harness| harness.state().state.status.is_running);
}
