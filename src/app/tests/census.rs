//! The census, and identifying and following objects.

use super::*;
use crate::app::Viewpoint;
use crate::app::model::census::CensusAction;
use crate::app::model::navigation::CameraMove;

fn zoo() -> TestWindow {
    let mut window = TestWindow::with_file("tests/data/cases/census/zoo.rle");
    window.wait_for_worlds("it is open", |shown| shown.origin.file.is_some());
    window.wait_until_idle();
    window
}

impl TestWindow {
    fn names(&self) -> Vec<&str> {
        self.state().census.rows.iter().filter_map(|row| row.species.name).collect()
    }

    #[track_caller]
    fn wait_for_camera_on_pinned_object(&mut self) -> Offset {
        self.wait("the camera has arrived", |harness| {
            let State { census, camera, .. } = &harness.state().state;
            let centre = census.pinned.as_ref().map(|it| it.find.trajectory.area.centre());
            camera.is_some_and(|it| it.pixels_per_cell() == 12.0 && Some(it.middle()) == centre)
        });
        self.state().camera.unwrap().middle()
    }
}

#[test]
fn the_panel_lists_sorts_filters_exports_and_moves_the_camera() {
    let mut window = zoo();
    window.click("Census");
    window.wait_for_text("21 objects of 15 kinds, and nothing unsettled");
    assert_eq!(window.names()[..2], ["blinker", "block"]);
    window.click("block");
    let first = window.wait_for_camera_on_pinned_object();
    window.press(Key::N);
    window.wait_for_text("2 of 3");
    assert_ne!(window.wait_for_camera_on_pinned_object(), first);
    window.click("Previous");
    assert_eq!(window.wait_for_camera_on_pinned_object(), first);

    window.click("Rarest");
    assert_eq!(window.names()[0], "pentadecathlon");
    window.click("Moving");
    assert!(window.names().len() == 4 && window.names().contains(&"glider"));
    let folder = tempfile::tempdir().unwrap();
    window.apply(Action::UseFile(FileTask::ExportCensus, folder.path().join("all.csv")));
    assert_eq!(std::fs::read_to_string(folder.path().join("all.csv")).unwrap().lines().count(), 16);
    window.click("Step");
    window.wait_for_text("the world has changed since");
}

#[test]
fn the_camera_follows_a_spaceship_until_it_is_gone() {
    let mut window = TestWindow::blank(128);
    let glider = crate::format::clip_from_text("xq4_153", Rule::LIFE).unwrap();
    window.apply(Action::Edit(EditAction::BeginPaste(glider.into())));
    window.apply(Action::Edit(EditAction::Place {
        at: Offset { x: 20, y: 30 },
        keeps_pending: false,
    }));
    window.press(Key::A);
    window.wait("it flies to the glider", |harness| {
        harness.state().state.camera.is_some_and(|it| it.middle() == Offset { x: 19, y: 29 })
    });
    window.harness.run_steps(20);
    window.harness.hover_at(window.position_of(20, 30));
    window.wait_for_text("c/4 diagonal");
    window.drag_through(&[[20, 30]]);
    window.click("Follow");
    let step = window.state().census.pinned.as_ref().unwrap().find.trajectory.displacement;
    window.apply(Action::GoToGeneration(40));
    window.wait_until_idle();
    assert_eq!(window.state().camera.unwrap().middle(), Offset { x: 20, y: 30 } + step * 10);

    let everything = Size::square(128).region().into();
    window.apply(Action::Change(Change::Edit(crate::sim::Edit::Clear(everything))));
    window.wait_for_text("The glider no longer exists at generation 40");
    assert!(!window.state().census.is_following);
}

#[test]
fn a_selected_object_is_named_and_saved() {
    let mut window = zoo();
    window.apply(Action::Edit(EditAction::SetTool(Tool::Select)));
    for place in [Offset { x: 45, y: 5 }, Offset { x: 55, y: 15 }] {
        window.apply(Action::Edit(EditAction::Tap { pane: 0, position: place }));
    }
    window.wait_for_text("6 cells in 4x4 at 48,8");
    window.harness.get_by_label("Copy apgcode").click();
    assert_eq!(window.clipboard(), "xp2_7e");
    let folder = tempfile::tempdir().unwrap();
    window.apply(Action::UseFile(FileTask::SaveSelection, folder.path().join("part.cells")));
    window.wait_for_text("Saved part.cells");
    let saved = std::fs::read_to_string(folder.path().join("part.cells")).unwrap();
    assert_eq!(saved.matches('O').count(), 6);
}

#[test]
fn an_object_found_in_only_one_pane_is_marked() {
    let mut window = zoo();
    window.apply(Action::AddPane(rule("highlife"), None));
    window.apply(Action::Census(CensusAction::ShowPanel(true)));
    window.wait_for_text("Counted at generation 0");
    let row = |name| {
        window.state().census.rows.iter().find(|row| row.species.name == Some(name)).unwrap()
    };
    assert_eq!((&row("glider").counts, row("glider").only_in), (&vec![1, 1], None));
    assert_eq!((&row("pulsar").counts, row("pulsar").only_in), (&vec![1, 0], Some(0)));
}

#[test]
fn the_copied_command_opens_the_same_generation_and_view() {
    let options = WorldOptions { size: Some(Size::square(128)), ..Default::default() };
    let view = Some("100,7,12".parse::<Viewpoint>().unwrap());
    let launch = Launch { generation: Some(57), view, ..launch_of(options) };
    let mut window = TestWindow::launched(Engines::new(gpu()), launch, None);
    window.wait_until_idle();
    assert!(!window.state().status.is_running);
    window.apply(Action::CopyAsCommand);
    assert!(window.clipboard().ends_with("--seed 42 --generation 57 --view 100,7,12"));
    window.apply(Action::Move(CameraMove::Zoom { factor: 1.0 / 3.0, about: None }));
    window.apply(Action::CopyAsCommand);
    assert!(window.clipboard().ends_with("--view 100,7,4"));
}

#[test]
fn an_objects_card_copies_and_saves_it() {
    let (mut window, folder) = (zoo(), tempfile::tempdir().unwrap());
    window.click("Census");
    window.wait_for_text("21 objects");
    window.click("block");
    window.wait_for_text("Copy RLE");
    window.harness.get_by_label("Copy RLE").click_accesskit();
    assert_eq!(window.clipboard(), "x = 2, y = 2, rule = B3/S23\n2o$2o!\n");

    window.click("Save…");
    window.wait_for_text("Save the object");
    window.apply(Action::UseFile(FileTask::SaveObject, folder.path().join("block.rle")));
    assert!(
        std::fs::read_to_string(folder.path().join("block.rle")).unwrap().ends_with("2o$2o!\n")
    );
}
