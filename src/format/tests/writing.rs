//! Writers against the readers, and the clipboard.

use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::testing::{any_edges, any_rule, seeded};
use crate::world::{Density, Layer};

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
        Format::of(Path::new(name)).unwrap().admit(spec).unwrap_err().to_string()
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
        assert_eq!(clip_to_text(&clip, rule(spelling)), text);
    }
    let glider = clip_from_text(APGCODE, Rule::SEATS).unwrap();
    assert_eq!(clip_to_text(&glider, Rule::SEATS), "L#L\nLL#\n###\n");
}

#[test]
fn what_cannot_be_pasted_says_why() {
    for (text, expected) in [
        (STAR_WARS, "'B' stands for a state"),
        ("o9000$9000bo!", "a 9001x9001 pattern is past the limit"),
        ("x = 0, y = 0\n!", "no cells"),
    ] {
        let message = clip_from_text(text, Rule::LIFE).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let roomy = clip_from_text("x = 99999, y = 99999\n5$3b2o!", Rule::LIFE).unwrap();
    assert_eq!(roomy.size(), Size::new(2, 1));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_writer_round_trips(
        rule in any_rule(),
        edges in any_edges(),
        sides in [1..200u32, 1..20],
        share in prop::sample::select(vec![0.0, 0.02, 0.5, 1.0]),
        steps in prop_oneof![0..3u64, 20..40u64],
    ) {
        let same = WorldOptions { rule: Some(rule), size: Some(Size::new(sides[0], sides[1])), edges: Some(edges), ..Default::default() };
        let mut world = Simulation::new(&Backend::Reference, &Start::soup(WorldOptions { density: Density::new(share), ..same })).unwrap();
        world.advance_to(steps, &mut Unwatched).unwrap();
        let spec = world.spec();
        for format in Format::ALL.into_iter().filter(|format| format.admit(spec).is_ok()) {
            let bytes = written(format, &mut world);
            let keeps_everything = matches!(format, Format::Snapshot | Format::Rle | Format::PackedRle);
            let mut again = world_of(&bytes, if keeps_everything { WorldOptions::default() } else { same }).unwrap();
            prop_assert_eq!(fingerprint(&mut again), fingerprint(&mut world), "{:?}", format);
            prop_assert!(!keeps_everything || (again.spec(), again.generation()) == (spec, steps));
            prop_assert!(format != Format::Rle || bytes.split(|&byte| byte == b'\n').skip(2).all(|line| line.len() <= 70));
        }
    }
}
