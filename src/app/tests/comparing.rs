//! Panes, the difference, the plots and the rule editor.

use super::*;
use crate::app::controller::ViewTile;

fn add_pane(window: &mut TestWindow, title: &str) {
    window.click("Add pane");
    window.pick(title);
    window.wait_until_idle();
}

#[test]
fn three_rules_share_a_layout_and_each_gets_a_verdict() {
    let mut window = TestWindow::with_file("inputs/seats-example.txt");
    window.wait_for_worlds("the layout is open", |shown| shown.panes[0].spec.rule == Rule::SEATS);
    add_pane(&mut window, "Seats, line of sight");
    add_pane(&mut window, "Conway's Life");
    window.wait_for_text("Only occupied seats count as live cells, and this layout has none.");
    window.click("Run until stable");
    for verdict in [
        "5 (period 1), with 37 occupied",
        "6 (period 1), with 26 occupied",
        "dies out at generation 0",
    ] {
        window.wait_for_text(verdict);
    }
    window.wait_for_populations(&[37, 26, 0]);

    window.click("Pane B");
    window.click("Difference");
    window.wait_for_text("They diverged at generation 2.");
    window.harness.get_by_label("B, Seats, line of sight").hover();
    window.harness.run_steps(2);
    window.click("Enlarge B");
    assert_eq!(window.state().enlarged, Some(ViewTile::Pane(1)));
    window.click("Duplicate B");
    window.wait_for_populations(&[37, 26, 0, 26]);
    window.click("Remove A");
    window.wait_for_populations(&[26, 0, 26]);
    assert_eq!((window.state().difference, window.state().focus), (None, 2));
    window.click("Undo");
    window.wait_for_populations(&[37, 26, 0, 26]);
}

#[test]
fn the_seat_answers_survive_a_recording_but_not_opening_a_file() {
    let (mut window, folder) =
        (TestWindow::with_file("inputs/seats-example.txt"), tempfile::tempdir().unwrap());
    window.wait_for_worlds("the layout is open", |shown| shown.panes[0].spec.rule == Rule::SEATS);
    window.apply(Action::SolvePuzzle);
    window.wait_for_populations(&[37, 26]);
    let settings = crate::app::model::recording::RecordSettings {
        starts_over: true,
        frames: 6,
        ..Default::default()
    };
    window.apply(Action::SetRecording(settings));
    window.apply(Action::UseFile(
        FileTask::Record(crate::record::Container::Gif),
        folder.path().join("a.gif"),
    ));
    window.wait_for_text("2 generations apart so that it does not strobe");
    let answers = window.state().status.pane_verdicts.iter().map(|verdict| verdict.answer);
    assert_eq!(Vec::from_iter(answers), [Some(37), Some(26)]);

    window.apply(Action::UseFile(SAVE_PLOTS, folder.path().join("pop.jpg")));
    window.wait_for_text("must end in .png, .svg or .csv");
    assert!(!folder.path().join("pop.jpg").exists());

    open(&mut window, &Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs/acorn.rle"));
    let worlds = window.shown().panes.into_iter().map(|pane| (pane.spec.rule, pane.spec.edges));
    assert_eq!(Vec::from_iter(worlds), [(Rule::LIFE, Edges::Plane)]);
}

#[test]
fn one_flipped_cell_opens_a_difference_that_spreads() {
    let mut window = TestWindow::new(64);
    window.type_into("Rule", "replicator");
    window.wait_until_idle();
    let now = window.shown().generation;
    window.click("Flip one cell");
    window.drag_through(&[[30, 30]]);
    window.wait_for_text(&format!("1 cell differs.\nThey diverged at generation {now}."));
    window.click("Step");
    window.wait_for_text("8 cells differ");
}

#[test]
fn the_plots_have_a_line_for_each_pane_and_are_exported() {
    let (mut window, folder) =
        (TestWindow::with_file("inputs/pulsar.cells"), tempfile::tempdir().unwrap());
    window.wait_for_populations(&[48]);
    add_pane(&mut window, "Life without Death");
    window.click("Plots");
    (0..2).for_each(|_| window.click("Step"));
    window.wait_until_idle();
    window.apply(Action::UseFile(SAVE_PLOTS, folder.path().join("plots.csv")));
    let csv = std::fs::read_to_string(folder.path().join("plots.csv")).unwrap();
    let rows: Vec<&str> = csv.lines().collect();
    assert_eq!(
        (rows.len(), &rows[1..4]),
        (7, &["A,B3/S23,0,48,", "A,B3/S23,1,56,56", "A,B3/S23,2,72,32"][..])
    );
    assert_eq!(rows[5], "B,B3/S012345678,1,80,32");
}

#[test]
fn the_editor_and_the_text_field_stay_in_step_while_the_world_runs() {
    let mut window = TestWindow::new(128);
    window.expand("Rule editor");
    window.click("Run");
    // The second click comes before the first has reached the world.
    window.click("Birth 6");
    window.click("Survival 2");
    window.click("Hex");
    window
        .wait_for_worlds("the rule is there", |shown| shown.panes[0].spec.rule == rule("B36/S3H"));
    assert_eq!(
        window.harness.get_by_role_and_label(Role::TextInput, "Rule").value().unwrap(),
        "B36/S3H"
    );
    assert!(window.state().status.is_running);

    window.click("Pause");
    window.type_into("Rule", "dsro:2,3,3,4");
    window.harness.get_by_role_and_label(Role::SpinButton, "Min. survival").focus();
    window.harness.step();
    window.press(Key::ArrowDown);
    window.wait_for_worlds("it survives with one less", |shown| {
        shown.panes[0].spec.rule == rule("B34/S1234")
    });
    window.harness.get_by_role_and_label(Role::Slider, "States").focus();
    window.harness.step();
    window.press(Key::ArrowRight);
    window.wait_for_worlds("there is a dying state", |shown| {
        shown.panes[0].spec.rule == rule("1234/34/3")
    });

    window.type_into("Rule", "seats:3");
    window.click("Line of sight");
    window.wait_for_worlds("it looks further", |shown| {
        shown.panes[0].spec.rule == rule("seats-visible:3")
    });
}

#[test]
fn hovering_says_what_a_cell_will_become_and_why() {
    let mut window = TestWindow::with_file("inputs/seats-example.txt");
    window.wait_for_worlds("the layout is open", |shown| shown.panes[0].spec.rule == Rule::SEATS);
    window.pick_preset("Seats, line of sight");
    window.click("Step");
    window.wait_for_populations(&[71]);
    window.harness.hover_at(window.position_of(0, 0));
    window
        .wait_for_text("Occupied, 3 occupied neighbours: stays occupied, as that is fewer than 5.");
    assert_eq!(
        window.pane().probe.unwrap().sightings.iter().map(|look| look.distance).max(),
        Some(2)
    );

    window.type_into("Rule", "B2-a/S12");
    window.wait_until_idle();
    window.harness.hover_at(window.position_of(0, 0));
    window.wait_for_text("Alive, 2 live neighbours: survives, by S2a.");
    window.harness.hover_at(window.position_of(1, 0));
    window.wait_for_text("Floor, which never changes.");
}

#[test]
fn the_copied_command_names_every_pane_and_what_it_leaves_out() {
    let mut window = TestWindow::new(128);
    add_pane(&mut window, "Seats, adjacent");
    window.apply(Action::CopyAsCommand);
    assert_eq!(
        window.clipboard().split(" --generation").next(),
        Some("cellscope --rule B3/S23 --compare seats:4 --size 128x128 --seed 42")
    );
    window.click("Remove B");
    window.wait_until_idle();
    window.type_into("Density", "35");
    window.pick_from("Edges", "Bounded");
    window.wait_until_idle();
    window.apply(Action::Edit(EditAction::SelectAll));
    window.apply(Action::Edit(EditAction::Clear));
    window.wait_until_idle();
    window.apply(Action::CopyAsCommand);
    assert_eq!(
        window.clipboard().split(" --generation").next(),
        Some("cellscope --rule B3/S23 --size 128x128 --edges bounded --density 0.35 --seed 42")
    );
    window.wait_for_text("It does not reproduce edits");
}
