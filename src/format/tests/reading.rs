//! What texts mean, however they were saved, and what is said about those that are wrong.

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;
use crate::world::{Clip, Edges};

#[test]
fn every_way_of_saving_a_text_means_the_same() {
    for clean in SAMPLES {
        let utf16 = |unit: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{clean}").encode_utf16().flat_map(unit).collect()
        };
        let texts = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\r\r\n"),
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
            .chain([gzipped(clean), [gzipped(&clean[..5]), gzipped(&clean[5..])].concat()])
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
fn utf_16_without_a_byte_order_mark_is_refused_by_name() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let message = meaning(Vec::from_iter(RLE.encode_utf16().flat_map(unit))).unwrap_err();
        assert!(message.contains("NUL bytes") && message.contains("UTF-16"), "{message}");
    }
}

#[test]
fn a_latin_1_comment_does_not_stop_a_file_from_loading() {
    for text in [&b"#C caf\xe9\nx = 1, y = 1\no!"[..], b"!caf\xe9\nO\n"] {
        assert_eq!(read(text, None).unwrap().credits.comments, ["caf\u{fffd}"]);
    }
}

#[test]
fn every_way_of_writing_an_rle_means_the_same() {
    for variant in [
        &b"bo$2bo$3o"[..],
        b"#C caf\xe9\nX=3,Y=3\n.A$2.A$3A! and what follows is ignored",
        b"x = 1, y = 1\nbo$\n#C inside\n2bo $ 3\no!",
        b"#r 23/3\nx = 3, y = 3, rule = life:T0,0\nbob$2bo$3o$$!",
        b"Code: Select all\nx = 3, y = 3\nbo$2bo$3o!",
        b"#r nonsense\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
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
    let has_floor = |text| world_of(b"#.\n##\n", with_rule(text)).unwrap().spec().has_floor;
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
        ("x = 3, y = 3\nbo$2b?!", "line 2, column 6: unexpected '?'"),
        ("x = 3, y = 3\nbo$2B!", "line 2, column 5: 'B' is not a state"),
        ("x = 3, y = 3\nbo$2", "line 2: the file ends in the middle of a run"),
        ("x = 3, y = 3\n16777216$o!", "limit of 16777216"),
        ("x = 99999999999, y = 3\no!", "line 1: the pattern is larger"),
        ("x = three\no!", "line 1: the header must have the form"),
        ("CXRLE Pos=1,1\nx = 1, y = 1\no!", "line 1, column 1: unexpected 'C'"),
        ("#CXRLE Gen=-4\no!", "line 1: Gen must be"),
        ("x = 1, y = 1, rule = Absent\no!", "line 1: unknown rule \"Absent\""),
        ("x = 1, y = 1, rule = B3/S23:K10*,8*\no!", "only one pair"),
        ("x = 1, y = 1, rule = B3/S23:P30+2,20\no!", "shifted"),
        ("x = 1, y = 1, rule = B3/S23:C0,20\no!", "an infinite side"),
        ("x = 1, y = 1, rule = /2/3\nABC!", "line 2, column 3: 'C' is not a state"),
        ("x = 1, y = 1, rule = /2/256\nyOyP!", "line 2, column 4: 'yP' is not a state"),
        ("x = 1, y = 1, rule = /2/99\np$A!", "column 2: unexpected '$'; 'p' must be followed"),
        ("x = 1, y = 1, rule = /2/99\nAp", "line 2: the file ends in the middle of a run"),
        ("#Life 1.05\n#P 1\n*\n", "line 2: #P takes two whole numbers"),
        ("#Life 1.05\n#R 9/3\n*\n", "line 2: a cell has only 8 neighbours"),
        ("#Life 1.05\n.*x\n", "line 2, column 3: unexpected 'x'"),
        ("#Life 1.06\n0 0\n1 2 3\n", "line 3: a Life 1.06 line must be two whole numbers"),
        ("#Life 1.06\n0 -1\n0 16777215\n", "line 3: the pattern is larger"),
        ("#Life 1.06\n9223372036854775807 0\n-9223372036854775808 0\n", "line 3: the pattern is"),
        ("[M2]\n*$\n4 0 0 2 1\n", "line 3: node 2 is used before it is defined"),
        ("[M2]\n*$\n5 0 0 0 1\n", "line 3: node 1 has level 3"),
        ("[M2]\n*$\n4 0 0 1\n", "line 3: a macrocell node must be five whole numbers"),
        ("[M2]\n9999999 0 0 0 0\n", "line 2: a node's level must be"),
        ("[M2]\n........*$\n", "line 2, column 9: this cell lies outside"),
        ("[M2]\n1 0 2 0 0\n", "line 2: '2' is not a state"),
        ("[M2]\n#G soon\n", "line 2: #G must be"),
        ("xq4_1?3", "line 1, column 6: unexpected '?'"),
        ("xs4_33y", "line 1: the apgcode ends in 'y'"),
        ("xs4_33\nxp2_7\n", "line 2: unexpected text after the apgcode"),
    ] {
        let message = meaning(text).unwrap_err();
        assert!(message.contains(expected), "{text:?}: {message}");
    }
}

/// The cells that are not dead, as `x,y` from the top left of a 10x8 world and any higher state.
fn cells_in(text: &str) -> String {
    let size = Size::new(10, 8);
    let options = WorldOptions { size: Some(size), ..Default::default() };
    let mut world = world_of(text.as_bytes(), options).unwrap();
    let layers = world.spec().state_layers().iter();
    let clip =
        Clip::new(size, layers.map(|&layer| (layer, world.read(layer, size.region()).unwrap())));
    let cells = size.region().cells().filter_map(|cell| match clip.state(cell) {
        0 => None,
        1 => Some(cell.to_string()),
        state => Some(format!("{cell}={state}")),
    });
    cells.collect::<Vec<_>>().join(" ")
}

#[test]
fn every_format_puts_a_glider_in_the_same_place() {
    for text in [RLE, LIFE_105, LIFE_106, MACROCELL, "xq4_456/b3s23"] {
        assert_eq!(cells_in(text), "5,3 6,4 4,5 5,5 6,5", "{text}");
    }
}

#[test]
fn dying_states_are_read() {
    assert_eq!(cells_in(STAR_WARS), "4,3 5,3=2 6,3=3 3,4=3 4,4=3 5,4");
    assert_eq!(cells_in("x = 3, y = 2, rule = /2/256\nX2p\nA$yO!"), "4,3=24 5,3=25 6,3=25 4,4=255");
    assert_eq!(cells_in("[M2]\n#R /2/9\n1 0 1 8 2\n2 0 0 0 1\n"), "6,5 5,6=8 6,6=2");
}

#[test]
fn a_rule_that_lacks_a_state_is_refused_whenever_it_is_chosen() {
    let early = world_of(STAR_WARS.as_bytes(), with_rule("/2/3")).err().unwrap();
    assert!(early.starts_with("line 2, column 4: 'C' is not a state"), "{early}");
    let snapshot =
        written(Format::Snapshot, &mut world_of(STAR_WARS.as_bytes(), with_rule("/2/9")).unwrap());
    for bytes in [STAR_WARS.as_bytes(), &snapshot] {
        let document = read(bytes, None).unwrap();
        let late = World::from_document(&document, with_rule("/2/3")).unwrap_err().to_string();
        assert_eq!(late, "the pattern has cells in state 3, but /2/3 has only states 0 to 2");
        assert_eq!(
            fingerprint(&mut world_of(bytes, with_rule("/2/4")).unwrap()),
            meaning(STAR_WARS).unwrap()
        );
    }
}

#[test]
fn a_start_that_is_given_fewer_states_has_no_dying_cells() {
    let mut world = world_of(STAR_WARS.as_bytes(), WorldOptions::default()).unwrap();
    for bytes in [STAR_WARS.as_bytes(), &written(Format::Snapshot, &mut world)] {
        let start = World::from_document(&read(bytes, None).unwrap(), Default::default()).unwrap();
        let start = start.with_rule_and_edges(rule("/2/3"), Edges::Torus);
        assert_eq!(
            Simulation::with_backend(&Backend::Reference, &start).unwrap().population().unwrap(),
            2
        );
    }
}

#[test]
fn an_apgcode_has_gaps_and_strips() {
    let same_cells = "o2bo3bo4bo39bo5$bo!";
    assert_eq!(meaning("xp1_1w1x1y01yz1z01"), meaning(same_cells));
}

#[test]
fn rule_and_generation_come_with_a_macrocell_and_a_life_105() {
    let macrocell = read(&b"[M2]\n#R B36/S23:P20,30\n#G 77\n*$\n"[..], None).unwrap();
    assert_eq!((macrocell.rule, macrocell.generation), (Some(rule("highlife")), 77));
    assert_eq!((macrocell.size, macrocell.edges), (Some(Size::new(20, 30)), Some(Edges::Bounded)));
    assert_eq!(read(&b"#Life 1.05\n#R 23/36\n*\n"[..], None).unwrap().rule, Some(rule("highlife")));
}

#[test]
fn a_macrocell_without_its_root_brings_a_warning() {
    let warnings = |text: &str| read(text.as_bytes(), None).unwrap().warnings.concat();
    assert_eq!(warnings(MACROCELL), "");
    assert!(warnings(&MACROCELL.replace("4 0 1 2 3", "")).contains("truncated"));
}

#[test]
fn nothing_depends_on_where_the_stream_is_cut() {
    let rle = "x = 3, y = 3\r\nbo$2bo\u{a0}$3o!";
    for length in 65_500..65_540 {
        let text = format!("#C {}\u{1f600}\r\n{rle}", "-".repeat(length));
        assert_eq!(cells_in(&text), cells_in(RLE), "{length}");
        let text = format!("#C {}\u{1f600}\r\nx = 1, y = 1\r\n\u{1f600}", "-".repeat(length / 2));
        let utf16: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert!(
            meaning(utf16).unwrap_err().starts_with("line 3, column 1: unexpected '\u{1f600}'")
        );
    }
}

#[test]
fn an_rle_may_be_one_long_line() {
    let row = format!("{}$", "12o13b".repeat(10));
    let one_line = row.repeat(3000);
    assert_eq!(meaning(&one_line), meaning(one_line.replace('$', "$\n")));
    assert!(
        meaning(one_line + "?").unwrap_err().starts_with("line 1, column 183001: unexpected '?'")
    );
}

#[test]
fn a_grid_is_told_by_its_first_marks_however_late_they_come() {
    let dots = format!("{}\n", ".".repeat(1000)).repeat(500);
    for (mark, has_floor) in [("L", true), ("O", false)] {
        let text = format!("{dots}{}\n", mark.repeat(1000));
        let world = world_of(text.as_bytes(), WorldOptions::default()).unwrap();
        assert_eq!(world.spec().has_floor, has_floor);
    }
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn a_mutated_text_is_read_whole_or_refused_in_one_line(
        text in prop::sample::select([&SAMPLES[..], &["#CXRLE Pos=-2,1 Gen=7\nx = 2, y = 1, rule = B3/S23:T9,9\n2o!"]].concat()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, "[0-9 \n#!$.,:=*ACLOPRTbopxyz/_\u{e9}-]{0,3}"), 1..4),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + removed).min(bytes.len()), inserted.bytes());
        }
        match world_of(&bytes, WorldOptions { size: Some(Size::square(64)), ..Default::default() }) {
            Ok(mut world) => {
                let saved = written(Format::Snapshot, &mut world);
                prop_assert_eq!(meaning(saved), Ok(fingerprint(&mut world)));
            }
            Err(message) => prop_assert_eq!(message.lines().count(), 1),
        }
    }
}
