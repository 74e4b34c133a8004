//! The basic controls and messages, including at a low frame rate.

use egui::{Event, PointerButton, Pos2};

use super::*;
use crate::app::model::gallery::RuleCollection;

fn click_events(pos: Pos2) -> [Event; 3] {
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    let button = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
    [Event::PointerMoved(pos), button(true), button(false)]
}

impl TestWindow {
    /// Draws a frame that begins `seconds` after the last one.
    fn slow_frame(&mut self, seconds: f64) {
        let now = self.harness.ctx.input(|input| input.time);
        self.harness.input_mut().time = Some(now + seconds);
        self.harness.step();
    }

    fn count_labels(&self, text: &str) -> usize {
        self.harness.query_all_by_label_contains(text).count()
    }
}

#[test]
fn every_click_counts_when_frames_take_two_seconds() {
    let mut window = TestWindow::unstarted(EngineKind::Cpu, 32);
    window.apply(Action::Rules(RulesAction::ShowGallery(RuleCollection::OneToggleAway)));
    window.harness.run_steps(3);
    let entries = &window.state().gallery.entries[..7];
    let rules = Vec::from_iter(entries.iter().map(|entry| entry.rule));
    let centre = |title: &str| window.harness.get_by_label(title).rect().center();
    let events = Vec::from_iter(entries.iter().flat_map(|it| click_events(centre(&it.title))));
    // All the clicks arrive during one frame, and then the pointer moves away.
    window.harness.input_mut().events.extend(events);
    window.harness.input_mut().events.push(Event::PointerMoved(Pos2::new(1.0, 1.0)));
    (0..15).for_each(|_| window.slow_frame(2.0));
    window.wait_until_idle();
    assert_eq!(Vec::from_iter(window.shown().panes[1..].iter().map(|it| it.spec.rule)), rules);
}

#[test]
fn a_click_counts_although_a_message_disappears_during_it() {
    let mut window = TestWindow::blank(32);
    let [hover, press, release] = click_events(window.harness.get_by_label("Step").rect().center());
    [hover, press].into_iter().for_each(|event| window.harness.event(event));
    window.harness.step();
    window.apply(Action::Edit(EditAction::SetTool(Tool::Select)));
    window.harness.step();
    assert_eq!(window.count_labels("The world is empty"), 0);
    window.harness.event(release);
    window.harness.step();
    window.wait_until_idle();
    assert_eq!(window.shown().generation, 1);
}

#[test]
fn no_picture_is_painted_until_it_has_real_cells() {
    let options = WorldOptions { size: Some(Size::square(1024)), ..Default::default() };
    let launch = Launch { generation: Some(0), ..launch_of(options) };
    let store = PreferencesStore::open(None);
    let explorer = Explorer::new(Engines::new(gpu()), launch, store, Arc::new(|| ())).unwrap();
    let frame = |ui: &mut egui::Ui, (explorer, levels): &mut (Explorer, Vec<Option<u32>>)| {
        levels.push(explorer.frame(ui).first().map(|scene| scene.images[0].grid.level()));
    };
    let builder = Harness::builder().renderer(NullRenderer).with_max_steps(u64::MAX);
    let mut harness = builder.build_ui_state(frame, (explorer, Vec::new()));
    let deadline = Instant::now() + TIMEOUT;
    while harness.state().1.last() == Some(&None) {
        assert!(Instant::now() < deadline);
        harness.get_by_label("Preparing the world…");
        std::thread::sleep(MIN_ANIMATION_INTERVAL);
        harness.step();
    }
    assert!(harness.state().1.iter().flatten().all(|&level| level == 0));
}

#[test]
fn a_density_or_a_seed_replaces_an_open_pattern_and_undo_restores_it() {
    let mut window = TestWindow::with_file("inputs/acorn.rle");
    // These are the defaults, so that neither differs from the last soup's.
    for (field, value) in [("Density", "20"), ("Seed", "42")] {
        window.wait_for_populations(&[7]);
        window.type_into(field, value);
        window.wait_for_text("A soup has replaced the pattern. Undo restores it.");
        window.wait_until_idle();
        assert!(window.pane().start.as_soup().is_some() && window.pane().population > 1000);
        window.apply(Action::Undo);
    }
    window.wait_for_populations(&[7]);
}

#[test]
fn a_result_gives_the_header_back_and_stays_in_the_panel() {
    let mut window = TestWindow::unstarted(EngineKind::Cpu, 32);
    for checks in 1..=2 {
        window.click("Check against CPU");
        window.wait("it has been checked", |it| it.state().state.status.verdict_count == checks);
        assert_eq!((window.count_labels("CPU agrees"), window.count_labels("seed 42")), (2, 0));
        window.slow_frame(9.0);
        assert_eq!((window.count_labels("CPU agrees"), window.count_labels("seed 42")), (1, 1));
    }
}

#[test]
fn the_comments_are_shown_in_full_in_a_dialog() {
    let (mut window, folder) =
        (TestWindow::unstarted(EngineKind::Cpu, 32), tempfile::tempdir().unwrap());
    let comments = String::from_iter((1..=400).map(|line| format!("#C Line {line}\n")));
    std::fs::write(folder.path().join("a.rle"), comments + "x = 1, y = 1\no!").unwrap();
    open(&mut window, &folder.path().join("a.rle"));
    window.wait_for_text("Line 1 Line 2");
    window.click("All comments…");
    window.wait_for_text("Line 399\nLine 400");
}

#[test]
fn a_preset_that_needs_one_cell_starts_from_it_and_the_next_preset_gets_a_soup() {
    let mut window = TestWindow::unstarted(EngineKind::Cpu, 32);
    for title in ["Langton's ant", "Rule 110", "Rule 30"] {
        window.pick_preset(title);
        window.wait_for_populations(&[1]);
        assert!(window.pane().spec.rule.title() == title && window.shown().is_on_plane());
    }
    // The first rows of rule 30 are 1, 111 and 11001.
    window.go_to(2);
    window.wait_for_populations(&[7]);
    window.pick_preset("HighLife");
    window.wait_for_worlds("it is a soup", |shown| shown.panes[0].start.as_soup().is_some());
}
