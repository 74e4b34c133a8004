//! The gallery, the Sweep view, the atlas, and soups that differ between panes.

use super::*;
use crate::app::model::atlas::{position_of_rule, rule_at};
use crate::app::model::census::SortOrder;
use crate::app::model::curves::SweepSettings;
use crate::app::model::gallery::RuleCollection;
use crate::app::model::soup_search::SoupSearchSettings;
use crate::sim::class::Class;
use crate::sim::sweep::{LifeLikeIndex, Quantity};

#[test]
fn the_gallery_stays_open_for_several_picks_and_remembers_its_tab() {
    let mut window = TestWindow::unstarted(EngineKind::Cpu, 128);
    window.click("Gallery…");
    assert!(window.state().gallery.entries.len() >= 30);
    window.pick("HighLife");
    window.pick("Day & Night");
    window.wait_for_worlds("they are panes", |shown| shown.panes.len() == 3);
    assert_eq!(window.shown().panes[2].start.as_soup().unwrap().density.fraction(), 0.5);

    window.pick("Similar");
    assert!(window.state().gallery.entries.iter().all(|entry| entry.preview.texture.is_some()));
    window.pick("B367/S34678");
    window.wait_for_worlds("it is a fourth", |shown| shown.panes.len() == 4);
    assert_eq!(window.shown().panes[3].population, window.shown().panes[2].population);
    window.click("Close");
    assert!(window.state().gallery.entries.is_empty());
    window.click("Gallery…");
    assert_eq!(window.state().gallery.collection, RuleCollection::OneToggleAway);
}

#[test]
fn the_gallery_says_what_each_rule_does_and_filters_by_it() {
    let mut window = TestWindow::unstarted(EngineKind::Cpu, 64);
    window.click("Gallery…");
    window.wait("the first rules are measured", |harness| {
        harness.state().state.gallery.unmeasured().all(|entry| entry.title != "Maze")
    });
    let gallery = &window.state().gallery;
    let character = |title| {
        gallery.profile_of(gallery.entries.iter().find(|it| it.title == title).unwrap()).unwrap()
    };
    let classes = ["Conway's Life", "Seeds", "Maze"].map(|title| character(title).class);
    assert_eq!(classes, [Class::Settles, Class::Explodes, Class::Explodes]);
    assert_eq!(character("Conway's Life").spaceships[0].name, Some("glider"));
    assert!(character("Maze").spaceships.is_empty());

    window.click("Explodes");
    let titles = |window: &TestWindow| {
        Vec::from_iter(window.state().gallery.filtered().map(|it| it.title.clone()))
    };
    assert!(
        titles(&window).contains(&"Maze".to_owned())
            && !titles(&window).contains(&"HighLife".to_owned())
    );
    window.click("With spaceships");
    assert!(!titles(&window).contains(&"Maze".to_owned()));
}

#[test]
fn a_world_of_the_sweep_opens_at_its_final_generation() {
    let mut window = TestWindow::new(64);
    window.apply(Action::AddPane(rule("day-and-night"), None));
    window.wait_until_idle();
    let settings =
        SweepSettings { quantity: Quantity::Lifespan, side: 16, generations: 100, seeds: 8 };
    window.apply(Action::Rules(RulesAction::ShowCurves(settings)));
    window.wait("the sweep is done", |harness| harness.state().state.curves.progress() == 1.0);
    let curves = &window.state().curves;
    assert!(
        curves.columns(1).len() == 39 && curves.columns(1).iter().all(|it| it.spread.count() == 8)
    );
    let row =
        *curves.rows[1].iter().max_by_key(|row| (row.stable.is_some(), row.generation)).unwrap();
    window.apply(Action::Rules(RulesAction::CopySweepCommand));
    assert_eq!(
        window.clipboard(),
        "cellscope sweep --rule B3/S23 --rule B3678/S34678 --edges torus --size 16 \
         --density 0.025..0.975:0.025 --seed 1..8 --until-stable --max-steps 100"
    );

    window.apply(Action::SetDialog(None));
    window.apply(Action::Rules(RulesAction::OpenWorld { pane: 1, row: row.into() }));
    window.wait_until_idle();
    let ShownWorlds { generation, panes, .. } = window.shown();
    assert!(row.generation > 10);
    assert_eq!(
        (generation, panes[1].spec, panes[1].population),
        (row.generation, row.spec, row.population)
    );
}

#[test]
fn an_object_of_the_soup_search_opens_in_its_soup() {
    let mut window = TestWindow::new(64);
    let settings =
        SoupSearchSettings { soups: 60, order: SortOrder::CommonestFirst, ..Default::default() };
    window.apply(Action::Rules(RulesAction::ShowSoupSearch(settings)));
    window.wait_for_text("in 60 worlds");
    let entry = window.state().soup_search.entries()[2].clone();
    assert_eq!(entry.species.name, Some("beehive"));
    window.click("beehive");
    window.wait("the object is pinned", |harness| harness.state().state.census.pinned.is_some());
    window.wait_until_idle();
    let (row, trajectory) = (entry.first_world, entry.first_object.trajectory);
    assert_eq!(
        (window.shown().generation, window.pane().population),
        (row.generation, row.population)
    );
    // An object that is not in the world would have been unpinned.
    assert_eq!(
        window.state().census.pinned.as_ref().map(|it| it.find.trajectory),
        Some(trajectory)
    );
}

#[test]
fn the_atlas_fills_in_and_a_click_adds_the_rule_under_the_pointer() {
    let life = LifeLikeIndex::of(Rule::LIFE).unwrap();
    assert_eq!(
        (position_of_rule(life), rule_at(position_of_rule(life))),
        (Cell { x: 0b0_0110_0000, y: 0b0_0010_0000 }, life)
    );
    let mut window = TestWindow::unstarted(EngineKind::Cpu, 64);
    window.click("Atlas…");
    window.wait("the first rules are measured", |harness| {
        harness.state().state.atlas.finished_trials > 0
    });
    let no_births = window.state().atlas.outcomes_of(LifeLikeIndex::at(0)).unwrap();
    assert_eq!(no_births.class(), Some(Class::Dies));

    window.harness.get_by_label("Map of rules").hover();
    window.harness.run_steps(3);
    window.click("Map of rules");
    window.wait_for_worlds("it is a pane", |shown| shown.panes.len() == 2);
    let added = window.shown().panes[1].spec.rule;
    let Cell { x, y } = position_of_rule(LifeLikeIndex::of(added).unwrap());
    assert!(x.abs_diff(256) <= 1 && y.abs_diff(256) <= 1);
    assert_eq!(window.state().atlas.preview.as_ref().unwrap().rule(), added);
}

#[test]
fn a_pane_can_have_a_density_and_a_seed_of_its_own() {
    let mut window = TestWindow::new(64);
    window.apply(Action::AddPane(Rule::LIFE, None));
    window.wait_until_idle();
    window.reveal("This pane");
    window.harness.get_by_label("This pane").click_accesskit();
    window.harness.run_steps(2);
    window.apply(Action::SetSeed(7));
    window.wait_until_idle();
    window.apply(Action::SetDensity(Density::new(0.6).unwrap()));
    window.wait_until_idle();
    let soups = Vec::from_iter(window.shown().panes.iter().filter_map(|pane| pane.start.as_soup()));
    assert_eq!(soups, [crate::testing::soup(42, 0.2), crate::testing::soup(7, 0.6)]);
    window.wait_for_text("seed 7");
    assert!(window.contents() == window.replayed());
}

impl TestWindow {
    #[track_caller]
    fn wait_for_rule(&mut self, spelling: &str) {
        self.wait_for_worlds(spelling, |shown| shown.panes[0].spec.rule == rule(spelling));
    }
}

/// A paused soup on the CPU engine, which compiles no kernels, with the rule editor open.
fn editor() -> TestWindow {
    let mut window = TestWindow::unstarted(EngineKind::Cpu, 48);
    window.expand("Rule editor");
    window
}

#[test]
fn hensel_letters_and_suffixes_are_edited() {
    let mut window = editor();
    window.pick_from("Isotropic", "Survival on 2");
    window.click("Survival on 2i");
    window.wait_for_rule("B3/S2-i3");
    window.pick_from("Suffix", "History");
    window.wait_for_rule("B3/S2-i3History");
    window.pick_from("Isotropic", "Birth on 6");
    window.click("Birth on 6n");
    window.wait_for_rule("B36n/S2-i3History");
    window.pick_from("Suffix", "None");
    window.wait_for_rule("B36n/S2-i3");
}

#[test]
fn larger_than_life_gets_its_own_soup_is_edited_and_is_quoted_in_csv() {
    let (mut window, folder) = (editor(), tempfile::tempdir().unwrap());
    window.pick_preset("Bosco's rule");
    window.wait_for_rule("bosco");
    assert_eq!(window.pane().start.as_soup().unwrap().density.fraction(), 0.5);
    window.type_into("Birth", "34-oops");
    window.type_into("Survival", "30-58");
    assert_eq!(window.state().rule(), rule("bosco"), "the parts make no rule yet");
    window.type_into("Birth", "34-44");
    window.wait_for_rule("R5,C0,M1,S30..58,B34..44,NM");
    window.pick_from("Shape", "Circular");
    window.wait_for_rule("R5,C0,M1,S30..58,B34..44,NC");

    window.click("Plots");
    window.click("Step");
    window.wait_until_idle();
    let path = folder.path().join("plots.csv");
    window.apply(Action::UseFile(SAVE_PLOTS, path.clone()));
    assert!(
        std::fs::read_to_string(path).unwrap().contains("\nA,\"R5,C0,M1,S30..58,B34..44,NC\",1,")
    );
}

#[test]
fn a_table_is_opened_and_each_of_its_states_has_a_brush() {
    let (mut window, folder) = (TestWindow::blank(20), tempfile::tempdir().unwrap());
    let (path, table) = (
        folder.path().join("Ripen.rule"),
        "@RULE Ripen\n@NAMES\n1 green\n2 ripe\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n",
    );
    std::fs::write(&path, format!("{table}1,0,0,0,0,7\n")).unwrap();
    window.apply(Action::UseFile(FileTask::Open, path.clone()));
    window.wait_for_text("ine 9: there is no state 7");
    std::fs::write(&path, format!("{table}1,0,0,0,0,2\n2,0,0,0,0,0\n")).unwrap();
    window.apply(Action::UseFile(FileTask::Open, path));
    window.wait_for_worlds("it has the table", |shown| shown.panes[0].spec.rule.states() == 3);

    window.click("Draw");
    window.drag_through(&[[5, 10]]);
    window.click("Brush: ripe");
    window.drag_through(&[[9, 10], [10, 10], [9, 10]]);
    window.click("Erase");
    window.drag_through(&[[10, 10]]);
    window.harness.hover_at(window.position_of(5, 10));
    window.wait_for_text("Green: becomes ripe.");
    window.click("Step");
    window.wait_for_populations(&[1]);
    assert_eq!(window.contents()[0].cells.state(Cell { x: 5, y: 10 }), 2);
}

#[test]
fn every_kind_of_edge_can_be_chosen() {
    let mut window = editor();
    for (title, name) in [
        ("Klein bottle", "klein"),
        ("Cross-surface", "cross-surface"),
        ("Sphere", "sphere"),
        ("Tube", "tube:x"),
        ("Strip", "strip:x"),
        ("Plane", "plane"),
        ("Shifted torus", "torus:x+1"),
    ] {
        window.pick_from("Edges", title);
        window.wait_for_worlds(name, |shown| shown.panes[0].spec.edges.to_string() == name);
    }
    window.harness.get_by_label("Left, right").click_accesskit();
    window.wait_for_worlds("it slides down", |shown| {
        shown.panes[0].spec.edges.to_string() == "torus:y+1"
    });
}
