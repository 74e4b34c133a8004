//! Writers against the readers, and the clipboard.

use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::testing::{any_edges, any_general_edges, any_rule, seeded};
use crate::world::{Along, Density, Layer};

#[test]
fn rle_is_written_as_golly_writes_it() {
    let options = WorldOptions { size: Some(Size::new(10, 8)), ..Default::default() };
    let text = written(Format::Rle, &mut world_of(RLE.as_bytes(), options).unwrap());
    assert_eq!(
        text,
        b"#CXRLE Pos=-1,-1 Gen=0\n#N Glider\nx = 3, y = 3, rule = B3/S23:T10,8\nbo$2bo$3o!\n"
    );
}

#[test]
fn a_format_that_would_lose_something_names_those_that_would_not() {
    let refusal = |text: &str, rule: &str, name: &str| {
        let spec = world_of(text.as_bytes(), with_rule(rule)).unwrap().spec();
        Format::of(Path::new(name)).unwrap().check_can_hold(spec).unwrap_err().to_string()
    };
    assert_eq!(
        refusal(RLE, "/2/3", "a.cells"),
        "a .cells file cannot hold dying states; .rle or .world can"
    );
    assert_eq!(
        refusal(LAYOUT, "/2/3", "a.txt"),
        "a .txt file cannot hold dying states; .world can"
    );
    assert_eq!(
        refusal(LAYOUT, "life", "A.RLE.GZ"),
        "a .rle.gz file cannot hold floor; .txt or .world can"
    );
}

#[test]
fn the_clipboard_keeps_margins_states_and_floor() {
    for (text, spelling) in [
        ("x = 5, y = 4, rule = B3/S23\n$bo$2b2o!\n", "life"),
        ("x = 2, y = 2, rule = B3/S23\n!\n", "life"),
        ("x = 4, y = 1, rule = /2/256\n.A2yO!\n", "/2/256"),
        (LAYOUT, "life"),
        ("..\n..\n", "seats"),
    ] {
        let clip = clip_from_text(text, rule(spelling)).unwrap();
        assert_eq!(clip.layer(Layer::Seats).is_some(), !text.starts_with('x'));
        assert_eq!(Selection::new(clip, rule(spelling), 0).into_text(), text);
    }
    let glider = clip_from_text(APGCODE, Rule::SEATS).unwrap();
    assert_eq!(Selection::new(glider, Rule::SEATS, 0).into_text(), "L#L\nLL#\n###\n");
}

#[test]
fn a_selection_is_saved_with_no_grid() {
    let mut selection = Selection::new(clip_from_text(RLE, Rule::LIFE).unwrap(), Rule::LIFE, 0);
    let mut text = Vec::new();
    Format::Rle.write(&mut selection, &mut text).unwrap();
    assert_eq!(text, b"#CXRLE Pos=0,0 Gen=0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
}

#[test]
fn plaintext_has_the_rule_and_on_the_plane_only_the_live_box() {
    let text =
        written(Format::Cells, &mut world_of(RLE.as_bytes(), with_rule("highlife")).unwrap());
    assert_eq!(text, b"!Name: Glider\n!Rule: B36/S23\n!Position: -1,-1\n.O.\n..O\nOOO\n");
}

#[test]
fn a_paste_tells_of_another_rule() {
    let other_rule = |text: &str, world: &str| match Tables::default().read_paste(text, rule(world))
    {
        Ok(Paste::OtherRule { rule, converted, .. }) => Some((rule, converted.is_some())),
        paste => paste.map(|_| None).unwrap(),
    };
    assert_eq!(other_rule(RLE, "highlife"), Some((Rule::LIFE, true)));
    assert_eq!(other_rule(STAR_WARS, "life"), Some((rule("star-wars"), false)));
    for (text, world) in [
        (RLE, "life"),
        (CELLS, "highlife"),
        (LAYOUT, "seats-visible"),
        ("#.\n.#", "life"),
        (".ABC$2CA!", "star-wars"),
        ("0,3\n2,1", "star-wars"),
        ("xq1_114_228", "brians-brain"),
        ("x = 1, y = 1, rule = WireWorld\nC!", "wireworld"),
    ] {
        assert_eq!(other_rule(text, world), None, "{text}");
    }
}

#[test]
fn what_cannot_be_pasted_says_why() {
    for (text, expected) in [
        (STAR_WARS, "'B' is not a state"),
        ("o9000$9000bo!", "a 9001x9001 pattern exceeds the limit"),
        ("x = 0, y = 0\n!", "no cells"),
    ] {
        let message = clip_from_text(text, Rule::LIFE).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let roomy = clip_from_text("x = 99999, y = 99999\n5$3b2o!", Rule::LIFE).unwrap();
    assert_eq!(roomy.size(), Size::new(2, 1));
}

/// Rules of the other families, and tables whose names also spell other rules.
fn any_general_rule() -> impl Strategy<Value = Rule> {
    let table = |name: &str, states: u32| {
        let last = states - 1;
        let text = format!(
            "@RULE {name}\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:rotate4\n\n\
             # a comment\n0,1,0,0,0,{last}\n{last},0,0,0,0,0\n"
        );
        Rule::from_table_text(&text, name).unwrap()
    };
    let names = ["Own", "Maze", "WireWorld", "LifeHistory", "B3_S23", "B9", "+A1"];
    let tables = names.into_iter().flat_map(|name| [table(name, 2), table(name, 9)]);
    let others =
        ["WireWorld", "LifeHistory", "R2,C0,S5-9,B7-8", "R2,C0,S5-9,B0-3", "R1,C0,S2-4,B4,NL"];
    prop::sample::select(Vec::from_iter(tables.chain(others.map(rule))))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_format_that_names_the_rule_reopens_with_no_options_and_runs_on_alike(
        rule in prop_oneof![any_rule(), any_general_rule()],
        edges in prop_oneof![any_edges(), any_general_edges(), Just(Edges::Plane), Just(Edges::Strip(Along::Y))],
        sides in [1..12u32, 1..12],
        share in prop::sample::select(vec![0.0, 0.1, 0.5]),
        steps in 0..4u64,
    ) {
        let size = Size::new(sides[0], sides[usize::from(edges != Edges::Sphere)]);
        let options = WorldOptions { rule: Some(rule), size: Some(size), edges: Some(edges), density: Density::new(share), seed: None };
        let cpu = Backend::Cpu(crate::engine::Cpu::new(crate::engine::SimdLevel::best(), Some(1), crate::device::Urgency::Batch));
        let Ok(mut world) = Simulation::with_backend(&cpu, &World::soup_with(options)) else { return Ok(()) };
        world.advance_to(steps, &mut NoObserver).unwrap();
        let spec = world.spec();
        let formats = [Format::Snapshot, Format::Rle, Format::GzipRle, Format::Cells];
        let admitted = formats.into_iter().filter(|format| format.check_can_hold(spec).is_ok());
        let files: Vec<_> = admitted.map(|format| (format, written(format, &mut world))).collect();
        world.advance_to(steps + 3, &mut NoObserver).unwrap();
        for (format, bytes) in files {
            let start = World::from_document(&read(&bytes[..], None).unwrap(), WorldOptions::default());
            let mut again = Simulation::with_backend(&cpu, &start.unwrap()).unwrap();
            again.advance_to(again.generation() + 3, &mut NoObserver).unwrap();
            prop_assert_eq!(again.spec().rule.to_string(), rule.to_string());
            prop_assert_eq!(fingerprint(&mut again), fingerprint(&mut world), "{:?}", format);
        }
    }

    #[test]
    fn every_writer_round_trips(
        rule in any_rule(),
        edges in any_edges(),
        sides in [1..200u32, 1..20],
        share in prop::sample::select(vec![0.0, 0.02, 0.5, 1.0]),
        steps in prop_oneof![0..3u64, 20..40u64],
    ) {
        let same = WorldOptions { rule: Some(rule), size: Some(Size::new(sides[0], sides[1])), edges: Some(edges), ..Default::default() };
        let mut world = Simulation::with_backend(&Backend::Reference, &World::soup_with(WorldOptions { density: Density::new(share), ..same })).unwrap();
        world.advance_to(steps, &mut NoObserver).unwrap();
        let spec = world.spec();
        for format in Format::ALL.into_iter().filter(|format| format.check_can_hold(spec).is_ok()) {
            let bytes = written(format, &mut world);
            let keeps_everything = matches!(format, Format::Snapshot | Format::Rle | Format::GzipRle);
            let mut again = world_of(&bytes, if keeps_everything { WorldOptions::default() } else { same }).unwrap();
            prop_assert_eq!(fingerprint(&mut again), fingerprint(&mut world), "{:?}", format);
            prop_assert!(!keeps_everything || (again.spec(), again.generation()) == (spec, steps));
            prop_assert!(format != Format::Rle || bytes.split(|&byte| byte == b'\n').skip(2).all(|line| line.len() <= 70));
        }
    }
}
