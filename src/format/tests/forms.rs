//! The looser forms in which people post patterns, and arrays from other programs.

use super::*;
use crate::world::{Edges, Layer, Spec};

#[test]
fn every_form_of_a_glider_means_the_same() {
    for text in [
        MCELL,
        DBLIFE,
        NUMBERS,
        "x = 3, y = 3\nbx$2by$zak!",
        "bx$2bx$3x!",
        "x=3y=3,gen=7,rule=B3/S23,h=-1, v = 0,\nbo$2bo$3o!",
        "x = -3, y = -3, rule = Life , \nbo$2bo$3o!",
        "#Life\n#P\n.*\n..*\n***\n",
        "#D A glider\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
        "#Life\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
        "10k12h@!\n.O\n2.O\n3O\n",
        ".O\n2.O\n3O\n",
        ".X.\n..X\nXXX\n",
        "#MCell 4.20\n#GAME Rules table\n#GOLLY Life\n#RULE 1,0,0\n#L .B$2.aA$3C\n",
        "0;1;0;\n0;0;1;\n1;1;1;\n",
        "sep=;\n0,0;1,0;0\n0;0;1\n1;1;1\n",
        "0\t1\t0\n0\t0\t1\n1\t1\t1\n",
        ",1,\n,,1\n\"1\",1,1\n",
        "# numpy\n0.000e+00 1.000e+00 0.000e+00\n0.0 0.0 1.0\n1. 1. 1.\n",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]\n",
        "[[0, 1, 0], [0, 0, 1], [1, 1, 1]]",
        "FALSE,TRUE,FALSE\nFalse,False,True\ntrue,true,true\n",
        "[\n[0, 1, 0],\n[0, 0, 1],\n[1, 1, 1]\n]",
        "010\n001\n111\n",
    ] {
        let options = WorldOptions { size: Some(Size::square(9)), ..Default::default() };
        let [found, expected] = [text, RLE].map(|text| {
            let mut world = world_of(text.as_bytes(), options)?;
            let bounds = world.reader(&mut NoObserver).live_bounds().unwrap().unwrap();
            Ok::<_, String>((world.spec(), world.read(Layer::Cells, bounds).unwrap()))
        });
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn a_rule_keeps_its_own_commas_and_signs_in_a_header() {
    let header =
        |fields: &str| read(format!("x = 1, y = 1, {fields}\no!").as_bytes(), None).unwrap();
    assert_eq!(header("rule = B3/S23:T10,8, gen = 4").size, Some(Size::new(10, 8)));
    assert_eq!(header("rule = dsro:2,3,3,3,").rule, Some(Rule::LIFE));
    assert_eq!(header("rule = MAPARYXfg==, h=1").rule, Some(rule("MAPARYXfg")));
}

#[test]
fn what_may_have_been_misread_brings_a_warning() {
    for (text, expected) in [
        ("x = 1, y = 1, rul = B36/S23\no!", "line 1: the header's key \"rul\" is ignored"),
        ("x = 2, y = 1\nok!", "line 2: lowercase letters"),
    ] {
        let warnings = read(text.as_bytes(), None).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].contains(expected), "{warnings:?}");
    }
}

#[test]
fn history_and_super_give_their_odd_states_under_a_two_state_rule() {
    let under_life =
        |text: &str| fingerprint(&mut world_of(text.as_bytes(), with_rule("life")).unwrap());
    let glider = meaning(RLE).unwrap();
    assert_eq!(under_life("x = 3, y = 3, rule = B36/S23Super\nBCpB$DFpA$AEW!"), glider);
    assert_eq!(under_life("[M2]\n#R LifeHistory\n1 3 2 4 5\n"), under_life("[M2]\n1 1 0 0 1\n"));
}

#[test]
fn an_mcell_file_has_its_board_and_its_high_states() {
    let text = "#MCell 4.20\n#GAME Generations\n#RULE /2/256\n#BOARD 9x4\n#WRAP 1\n#L XaAjO\n";
    let document = read(text.as_bytes(), None).unwrap();
    assert_eq!((document.size, document.edges), (Some(Size::new(9, 4)), Some(Edges::Torus)));
    assert_eq!(meaning(text), meaning("#CXRLE Pos=-1,0\nx = 3, y = 1, rule = /2/256:T9,4\nXpAyO!"));
}

#[test]
fn a_refusal_names_the_real_cause() {
    for (text, expected) in [
        ("x = 1, y = 1, rule = B45/S34L\no!", "line 1: triangular rules"),
        ("x = 1, y = 1, rule = LifeHistory\nG!", "LifeHistory has only states 0 to 6"),
        ("x = 3, y = 3\n2opA!", "line 2, column 3: 'p' is not a state"),
        ("x = 3, y = 3\n3o$\nsee you\n", "line 3, column 1: unexpected 's'"),
        ("#MCell 4.20\n#GAME Rules table\n#GOLLY Absent\n#L C", "line 3: unknown rule"),
        ("#MCell 4.20\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L A", "line 2: MCell's \"Cyclic CA\""),
        ("#MCell 4.20\n#BOARD wide\n#L A", "line 2: #BOARD"),
        ("#MCell 4.20\n#L 2A?", "line 2, column 6: unexpected '?'"),
        ("-- a script\nlocal g = golly()\n{1, 2},\nend\n", "this is not a seat layout"),
        ("3D version=1 size=40\n", "three-dimensional"),
        ("PK\u{3}\u{4}\0", "zip archive"),
        (".O\n.0O\n", "line 2, column 2: unexpected '0'"),
        (".O\n.O3\n", "line 2, column 3: unexpected '3'"),
        (".O\n99999999.O\n", "limit of 16777216"),
        (".x\n.O\n", "line 2, column 2: unexpected 'O'"),
        ("0,1\n0,2\n", "line 2, column 3: '2' is not a state"),
        ("0,1\n0,0.5\n", "line 2, column 3: 0.5 is not a state"),
        ("a,b\n0,1\n1,0\n", "line 1, column 1: a grid of states may contain only numbers"),
        ("#N/A,1\n1,0\n", "line 1, column 1: a grid of states may contain only numbers"),
        ("0,1,0\n0,1\n", "line 2: this row has 2 cells, but the row on line 1 has 3"),
        ("1\t\t\n\t1\t\n", "line 2: this row is indented"),
    ] {
        let message = meaning(text).unwrap_err();
        assert!(message.contains(expected), "{text:?}: {message}");
    }
}

fn array(descr: &str, order: &str, shape: &str, numbers: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), numbers].concat()
}

#[test]
fn an_array_is_a_world_of_its_shape_in_any_type_and_order() {
    let states = [0u8, 1, 2, 3, 0, 0];
    let expected = meaning("x = 3, y = 2, rule = /2/4:T3,2\n.AB$C!").unwrap();
    for bytes in [
        array("|u1", "False", "(2, 3)", &states),
        array("|i1", "True", "(2, 3)", &[0, 3, 1, 0, 2, 0]),
        array("<i8", "False", "(2L, 3L)", &states.map(|it| i64::from(it).to_le_bytes()).concat()),
        array(">u2", "False", "(2, 3)", &states.map(|it| u16::from(it).to_be_bytes()).concat()),
        array("<f4", "False", "(2, 3)", &states.map(|it| f32::from(it).to_le_bytes()).concat()),
        array(">f8", "False", "(2, 3)", &states.map(|it| f64::from(it).to_be_bytes()).concat()),
    ] {
        let mut world = world_of(&bytes, with_rule("/2/4")).unwrap();
        assert_eq!(fingerprint(&mut world), expected);
        let saved = written(Format::Array, &mut world);
        assert_eq!((saved[127], &saved[128..]), (b'\n', &states[..]));
    }
}

#[test]
fn a_wrong_array_says_what_is_wrong() {
    for (bytes, expected) in [
        (array("|u1", "False", "(2, 2, 2)", &[0; 8]), "[2, 2, 2], but must have 2 dimensions"),
        (array("|O", "False", "(1, 1)", &[0]), "has the type \"|O\""),
        (array("<f2", "False", "(1, 1)", &[0, 0]), "has the type \"<f2\""),
        (array("|u1", "False", &"[".repeat(100), &[0]), "has a structured type"),
        (array("|u1", "Maybe", "(1, 1)", &[0]), "has a damaged header"),
        (array("|u1", "False", "(99999999999, 99999999999)", &[]), "limit of 16777216"),
        (b"\x93NUMPY\x02\0\xff\xff\xff\xff".to_vec(), "has a header that is too long"),
        (b"\x93NUMPY\x04\0\0\0".to_vec(), "has version 4"),
        (b"\x93NUMPY\x01".to_vec(), "is truncated"),
        (array("|u1", "False", "(1, 2)", &[0, 2]), "[0, 1]: '2' is not a state"),
        (array("|i1", "True", "(2, 1)", &[0, 255]), "[1, 0]: -1.0 is not a state"),
        (array("<f8", "True", "(16777216, 16777216)", &[0]), "is truncated"),
        (array("|b1", "False", "(1, 1)", &[0, 0]), "more numbers than its shape"),
        (array("|b1", "False", "(1, 99999999)", &[]), "limit of 16777216"),
    ] {
        let message = meaning(bytes).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn an_array_may_have_axes_of_length_one_and_255_for_a_live_cell() {
    let expected = meaning(array("|u1", "False", "(2, 3)", &[0, 1, 1, 1, 0, 0])).unwrap();
    for shape in ["(2, 3)", "(1, 2, 3)", "(2, 3, 1)", "(1, 2, 1, 3)"] {
        assert_eq!(meaning(array("|u1", "False", shape, &[0, 255, 255, 255, 0, 0])), Ok(expected));
    }
    let mixed = meaning(array("|u1", "False", "(1, 2)", &[1, 255])).unwrap_err();
    assert!(mixed.contains("[0, 1]: this cell is 255"), "{mixed}");
}

#[test]
fn mcell_s_historical_life_is_life_history() {
    let rule = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    let mcell =
        |more, cells| format!("#MCell 4.20\n#GAME Rules table\n#RULE {rule}{more}\n#L {cells}");
    let history = |cells| meaning(format!("x = 0, y = 0, rule = LifeHistory\n{cells}!")).unwrap();
    assert_eq!(meaning(mcell("", "AB$.A")), Ok(history("AB$.A")));
    assert_eq!(meaning(mcell(",\n#RULE 0,8,8", "ABCEH")), Ok(history("ABECD")));
}

#[test]
fn golly_s_limits_on_larger_than_life_bring_a_warning() {
    let warning = |side, edges| {
        let spec = Spec { rule: rule("bosco"), size: Size::square(side), edges, has_floor: false };
        Format::Rle.warning(spec, 0).unwrap_or_default()
    };
    assert_eq!([warning(10, Edges::Torus), warning(9, Edges::Plane)], [""; 2]);
    assert!(warning(9, Edges::Bounded).contains("twice the range"));
    assert!(warning(32_000, Edges::Torus).contains("1,000,000,000"));
    assert!(warning(99, Edges::CrossSurface).contains("these edges"));
}
