//! Readers against the ways people save files, and writers against the readers.

use proptest::prelude::*;

use super::*;
use crate::engine::Backend;
use crate::sim::{Simulation, Start, Unwatched, WorldOptions};
use crate::testing::{any_edges, any_rule, rule, seeded};
use crate::world::{Density, Fingerprint};

const LAYOUT: &str = "L.LL\n#L.L\n.LL#\n";
const RLE: &str = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n";
const CELLS: &str = "!Name: two rows\n.O.\n\nOOO\n";

fn world_of(bytes: &[u8], options: WorldOptions) -> Result<Simulation, String> {
    let document = read(bytes, options.rule).map_err(|error| error.to_string())?;
    Start::from_document(&document, options)
        .and_then(|start| Simulation::new(&Backend::Reference, &start))
        .map_err(|error| error.to_string())
}

fn fingerprint(simulation: &mut Simulation) -> Fingerprint {
    Fingerprint::of(&mut simulation.reader(&mut Unwatched)).unwrap()
}

fn meaning(text: impl AsRef<[u8]>) -> Result<Fingerprint, String> {
    world_of(text.as_ref(), WorldOptions::default()).map(|mut world| fingerprint(&mut world))
}

fn written(format: Format, simulation: &mut Simulation) -> Vec<u8> {
    let mut bytes = Vec::new();
    format.write(&mut simulation.reader(&mut Unwatched), &mut bytes).unwrap();
    bytes
}

#[test]
fn every_way_of_saving_a_text_means_the_same() {
    for clean in [LAYOUT, RLE, CELLS] {
        let utf16 = |unit: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{clean}").encode_utf16().flat_map(unit).collect()
        };
        let texts = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            format!("\u{feff}{clean}\u{1a}"),
            format!("\n \n{clean}\n\n"),
            clean.trim_end().to_owned(),
            format!("\t{}", clean.replace('\n', " \u{a0}\n\t")),
            format!("```text\n{clean}```\n"),
        ];
        for variant in texts
            .map(String::into_bytes)
            .into_iter()
            .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        {
            assert_eq!(
                meaning(&variant),
                Ok(meaning(clean).unwrap()),
                "{:?}",
                String::from_utf8_lossy(&variant)
            );
        }
    }
}

#[test]
fn every_way_of_writing_an_rle_means_the_same() {
    for variant in [
        &b"bo$2bo$3o"[..],
        b"#C caf\xe9\nX=3,Y=3\n.A$2.A$3A! and what follows is ignored",
        b"x = 1, y = 1\nbo$\n#C inside\n2bo $ 3\no!",
        b"#r 23/3\nx = 3, y = 3, rule = life:T0,0\nbob$2bo$3o$$!",
        b"#CXRLE Pos = -1, -1\nx = 3, y = 3\nbo$2bo$3o!",
    ] {
        assert_eq!(
            meaning(variant),
            Ok(meaning(RLE).unwrap()),
            "{}",
            String::from_utf8_lossy(variant)
        );
    }
}

#[test]
fn the_header_overrides_a_rule_comment() {
    let rule_of = |text: &str| read(text.as_bytes(), None).unwrap().rule;
    assert_eq!(rule_of("#r 23/36\nx = 1, y = 1\no!"), Some(rule("highlife")));
    assert_eq!(rule_of("#r 23/36\nx = 1, y = 1, rule = seeds\no!"), Some(rule("seeds")));
}

#[test]
fn a_title_is_skipped_with_a_warning() {
    let text = format!("# Day 11 input\n\n{LAYOUT}The end.\n");
    assert_eq!(meaning(&text), meaning(LAYOUT));
    let warnings = read(text.as_bytes(), None).unwrap().warnings;
    assert!(
        warnings.len() == 2
            && warnings[0].starts_with("line 1:")
            && warnings[1].starts_with("line 6:")
    );
}

#[test]
fn the_rule_decides_what_hashes_and_dots_are() {
    let has_floor = |text| {
        world_of(b"#.\n##\n", WorldOptions { rule: Some(rule(text)), ..Default::default() })
            .unwrap()
            .spec()
            .has_floor
    };
    assert!(has_floor("seats") && !has_floor("life"));
}

#[test]
fn mistakes_name_their_place_and_cause() {
    for (text, expected) in [
        ("LKLL\nLLLL\n", "line 1, column 2: unexpected 'K'"),
        ("LLLL\nllll\n", "line 2, column 1: unexpected 'l'"),
        ("LLLL\n  L LL\n", "line 2, column 4: unexpected ' '"),
        ("LLLL\nLLLL\nLL\n", "line 3: this row has 2 cells, but the row on line 1 has 4"),
        ("LLLL\n\nLLLL\n", "line 2: a blank line inside"),
        (".O.\n.X.\nOOO\n", "line 2, column 2: unexpected 'X'"),
        (" O\n  O\nOOO\n", "line 2: this row is indented"),
        ("Dear reader\n", "line 1, column 1: unexpected 'D'"),
        ("x = 3, y = 3\nbo$2bk!", "line 2, column 6: unexpected 'k'"),
        ("x = 3, y = 3\nbo$2B!", "line 2, column 5: 'B' stands for a state"),
        ("x = 3, y = 3\nbo$2", "line 2: the file ends in the middle of a run"),
        ("x = 3, y = 3\n16777216$o!", "limit of 16777216"),
        ("x = 99999999999, y = 3\no!", "line 1: the pattern is larger"),
        ("x = three\no!", "line 1: the header's form"),
        ("#CXRLE Gen=-4\no!", "line 1: Gen must be"),
        ("x = 1, y = 1, rule = LifeHistory\no!", "line 1: History rules"),
        ("x = 1, y = 1, rule = B3/S23:K10*,8\no!", "Klein bottle"),
        ("x = 1, y = 1, rule = B3/S23:T30+2,20\no!", "shifted"),
        ("x = 1, y = 1, rule = B3/S23:T0,20\no!", "one infinite side"),
        ("#Life 1.06\n0 0\n", "Life 1.05 and 1.06"),
    ] {
        let message = meaning(text).unwrap_err();
        assert!(message.contains(expected), "{text:?}: {message}");
    }
}

#[test]
fn rle_is_written_as_golly_writes_it() {
    let options = WorldOptions { size: Some(Size::new(10, 8)), ..Default::default() };
    let text = written(Format::Rle, &mut world_of(RLE.as_bytes(), options).unwrap());
    assert_eq!(text, b"#CXRLE Pos=-1,-1 Gen=0\nx = 3, y = 3, rule = B3/S23:T10,8\nbo$2bo$3o!\n");
}

fn small_snapshot() -> Vec<u8> {
    written(Format::Snapshot, &mut world_of(LAYOUT.as_bytes(), WorldOptions::default()).unwrap())
}

#[test]
fn a_snapshot_cut_short_anywhere_is_called_truncated() {
    let whole = small_snapshot();
    for length in 1..whole.len() {
        assert_eq!(
            meaning(&whole[..length]),
            Err("this .world snapshot is truncated".to_owned()),
            "{length}"
        );
    }
}

#[test]
fn no_flipped_bit_in_a_snapshot_changes_the_world_unnoticed() {
    let whole = small_snapshot();
    for bit in 0..8 * whole.len() {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(meaning(&damaged).ok().is_none_or(|world| Ok(world) == meaning(&whole)), "{bit}");
    }
    let with_byte = |at: usize, value| {
        meaning([&whole[..at], &[value], &whole[at + 1..]].concat()).unwrap_err()
    };
    assert!(with_byte(8, 2).contains("newer cellscope"));
    assert!(
        with_byte(20, 0).contains("damaged")
            && with_byte(whole.len() - 1, !whole[whole.len() - 1]).contains("damaged")
    );
}

#[test]
fn a_snapshot_can_be_put_in_a_larger_world() {
    let options = WorldOptions { size: Some(Size::new(200, 9)), ..Default::default() };
    let [from_snapshot, from_text] = [&small_snapshot(), LAYOUT.as_bytes()]
        .map(|bytes| fingerprint(&mut world_of(bytes, options).unwrap()));
    assert_eq!(from_snapshot, from_text);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_writer_round_trips(
        rule in any_rule(),
        edges in any_edges(),
        sides in [1..200u32, 1..20],
        share in prop::sample::select(vec![0.0, 0.02, 0.5, 1.0]),
        steps in 0..3u64,
    ) {
        let same = WorldOptions { rule: Some(rule), size: Some(Size::new(sides[0], sides[1])), edges: Some(edges), ..Default::default() };
        let mut world = Simulation::new(&Backend::Reference, &Start::soup(WorldOptions { density: Density::new(share), ..same })).unwrap();
        world.advance_to(steps, &mut Unwatched).unwrap();
        let spec = world.spec();
        for format in Format::ALL.into_iter().filter(|format| format.admit(spec).is_ok()) {
            let bytes = written(format, &mut world);
            let keeps_everything = matches!(format, Format::Snapshot | Format::Rle);
            let mut again = world_of(&bytes, if keeps_everything { WorldOptions::default() } else { same }).unwrap();
            prop_assert_eq!(fingerprint(&mut again), fingerprint(&mut world), "{:?}", format);
            prop_assert!(!keeps_everything || (again.spec(), again.generation()) == (spec, steps));
            prop_assert!(format != Format::Rle || bytes.split(|&byte| byte == b'\n').skip(2).all(|line| line.len() <= 70));
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_mutated_text_is_read_whole_or_refused_in_one_line(
        text in prop::sample::select(vec![LAYOUT, RLE, CELLS, "#CXRLE Pos=-2,1 Gen=7\nx = 2, y = 1, rule = B3/S23:T9,9\n2o!"]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, "[0-9 \n#!$.,:=LOboxT\u{e9}-]{0,3}"), 1..4),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + removed).min(bytes.len()), inserted.bytes());
        }
        match world_of(&bytes, WorldOptions { size: Some(Size::new(64, 64)), ..Default::default() }) {
            Ok(mut world) => {
                let marks = bytes.iter().filter(|byte| b"#Oo".contains(byte)).count() as u64;
                prop_assert!(world.population().unwrap() <= 64 * marks);
            }
            Err(message) => prop_assert_eq!(message.lines().count(), 1),
        }
    }
}
