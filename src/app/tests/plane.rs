//! The camera, the selection and the census on the plane, whose extent moves.

use super::*;
use crate::app::model::census::CensusAction;
use crate::app::model::navigation::CameraMove;
use crate::sim::Brush;
use crate::world::Area;

/// Opens a glider that moves down and to the right, with its bounding box at 0,0.
fn glider() -> TestWindow {
    let (mut window, folder) =
        (TestWindow::unstarted(EngineKind::Cpu, 64), tempfile::tempdir().unwrap());
    let path = folder.path().join("glider.rle");
    std::fs::write(&path, "#CXRLE Pos=0,0\nx = 3, y = 3\nbo$2bo$3o!").unwrap();
    open(&mut window, &path);
    window
}

impl TestWindow {
    fn middle(&self) -> Offset {
        self.state().camera.unwrap().middle()
    }
}

#[test]
fn a_pattern_opens_on_the_plane_and_is_kept_in_view() {
    let mut window = glider();
    assert_eq!((window.pane().spec.edges, window.middle()), (Edges::Plane, Offset { x: 1, y: 1 }));
    window.go_to(800);
    let Offset { x, y } = window.middle();
    assert!(x == y && x.abs_diff(201) < 26, "{x},{y}");
    window.apply(Action::Move(CameraMove::GoTo(Offset { x: 201, y: -7 })));
    window.apply(Action::CopyAsCommand);
    assert!(window.clipboard().ends_with("B3/S23 --edges plane --generation 800 --view 201,-7,12"));
    window.click("Run until stable");
    window.wait_for_text("moving by 1,1");

    window.go_to(0);
    assert_eq!(window.middle(), Offset { x: 201, y: -7 });
    window.press(Key::K);
    window.wait("it is back", |harness| {
        harness.state().state.camera.unwrap().middle() == Offset { x: 1, y: 1 }
    });
}

#[test]
fn coordinates_are_preserved_when_the_extent_moves() {
    let mut window = glider();
    window.go_to(400);
    window.apply(Action::Census(CensusAction::ShowPanel(true)));
    window.wait_for_text("1 object of 1 kind");
    window.click("glider");
    window.click("Follow");
    let extent = window.pane().extent();
    window.go_to(2000);
    assert_ne!(window.pane().extent(), extent);
    assert_eq!(window.middle(), Offset { x: 501, y: 501 });
    assert!(window.state().census.is_following);

    let place = Offset { x: 0, y: 700 };
    for action in [
        EditAction::SetTool(Tool::Draw(Brush::ALIVE)),
        EditAction::Tap { pane: 0, position: place },
        EditAction::SelectAll,
    ] {
        window.apply(Action::Edit(action));
    }
    window.wait_for_populations(&[6]);
    let all = Area { corner: Offset { x: 0, y: 500 }, size: Size::new(503, 201) };
    assert_eq!(window.state().editing.selection, Some(all));
    window.apply(Action::Undo);
    window.wait_for_populations(&[5]);
}

#[test]
fn every_pane_leaves_the_plane_together_and_the_camera_stays_on_the_cells() {
    let mut window = glider();
    window.apply(Action::AddPane(rule("highlife"), None));
    window.go_to(400);
    window.press(Key::L);
    window.wait_until_idle();
    window.apply(Action::SetRule(Rule::SEATS));
    window.wait_for_text("cannot be on the plane");
    for edges in [Edges::Torus, Edges::Plane] {
        window.apply(Action::SetEdges(edges));
        window.wait_until_idle();
        assert!(window.shown().panes.iter().all(|pane| pane.spec.edges == edges));
        window.apply(Action::Edit(EditAction::SelectAll));
        window.wait_until_idle();
        assert_eq!(window.state().editing.selection.map(Area::centre), Some(window.middle()));
    }
    window.apply(Action::NewSoup);
    window.wait_for_worlds("the soup is on a torus", |shown| !shown.is_on_plane());
}

#[test]
fn a_selection_moves_beyond_the_extent_on_either_kind_of_engine() {
    for engine in [EngineKind::Cpu, EngineKind::HashLife] {
        let mut window = glider();
        window.apply(Action::SetEngine(EngineSetting::Fixed(engine)));
        window.apply(Action::Edit(EditAction::SelectAll));
        window.wait_until_idle();
        for by in [Offset { x: -700, y: 0 }, Offset { x: 0, y: 300 }] {
            window.apply(Action::Edit(EditAction::MoveSelection(by)));
            window.wait_for_populations(&[5]);
        }
        let contents = window.contents();
        assert!(contents[0].corner == Offset { x: -700, y: 300 } && contents == window.replayed());
    }
}
