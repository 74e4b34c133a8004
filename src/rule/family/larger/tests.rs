//! The spellings of Larger than Life, its neighbourhoods and its sums.

use fastrand::Rng;

use super::*;
use crate::rule::family::testing::assert_forms_match_definition;
use crate::rule::{CompiledRule, Rule};
use crate::testing::rule as parsed;

fn sums_of(text: &str) -> &'static Sums {
    let CompiledRule::Sums(sums) = parsed(text).form() else { panic!("{text} has no sums") };
    sums
}

#[test]
fn each_notation_has_gollys_canonical_spelling() {
    for (text, expected) in [
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r5, c2, m1, s34..58, b34..45, nm", "R5,C0,M1,S34..58,B34..45,NM"),
        ("R1,C1,M0,S2..3,B3..3", "R1,C0,M0,S2..3,B3..3,NM"),
        ("R2,C2,S12,5-7,8,9,B7,8,11,NM", "R2,C0,S5-9,12,B7-8,11"),
        ("R3,C256,S,B,N#", "R3,C256,S,B,N#"),
        ("R2,C0,M1,S3,5,B4,25", "R2,C0,S2,4,B4"),
        ("R2,C2,S2-3,B3,N@891a91h", "R2,C0,S2-3,B3,N@891A91H"),
        ("R1,C3,S4,B5,NW123401a23,01fl", "R1,C3,S4,B5,NW123401A23,01FL"),
    ] {
        assert_eq!(parsed(text).to_string(), expected);
        assert_eq!(parsed(text), parsed(expected));
    }
}

#[test]
fn mistakes_are_named() {
    for (text, expected) in [
        ("R0,C0,S1,B1", "from 1 to 500"),
        ("R501,C0,S1,B1", "from 1 to 500"),
        ("R251,C0,S1,B1,NL", "from 1 to 250"),
        ("R99999999999,C0,S1,B1", "expected R and the range"),
        ("R2,S1,B1", "expected C"),
        ("R2,C257,S1,B1", "from 0 to 256"),
        ("R2,C0,M2,S1..2,B1..2,NM", "expected M0, M1 or S"),
        ("R2,C0,S1", "expected S and B"),
        ("5,34,45,34", "five whole numbers"),
        ("R2,C0,S1x,B1", "\"1X\" in the survival list"),
        ("R2,C0,S1,B5-3", "birth range from 5 to 3 runs backwards"),
        ("R2,C0,S25,B1", "count 25 cannot occur; this neighbourhood allows counts from 0 to 24"),
        ("R2,C0,M1,S0..3,B1..2,NM", "from 1 to 25"),
        ("R2,C0,S1,B1,NQ", "unknown neighbourhood \"Q\""),
        ("R2,C0,S1,B1,N@89189", "takes 6 hexadecimal digits, not 5"),
        ("R1,C0,S1,B1,N@fg", "unexpected 'G'"),
        ("R1,C0,S1,B1,NW1111", "9 or 18 hexadecimal digits, not 4"),
        ("R1,C3,S1,B1,NW111101111,01", "3 states"),
        ("R64,C0,S1,B1,NB", "limit of 8192"),
        ("R45,C0,S1,B1,NG", "limit of 8192"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn named_shapes_have_gollys_sizes() {
    let sizes = LargerShape::NAMED.map(|shape| {
        let sums = sums_of(&format!("R3,C0,S,B,N{shape}"));
        highest_sum(&sums.spans[0], &sums.state_weights)
    });
    assert_eq!(sizes, [48, 24, 36, 28, 24, 24, 12, 12, 24, 24, 36, 18, 9, 72, 256]);
}

#[test]
fn spans_are_the_longest_runs() {
    let span = |y, x, weight| Span { y, x, weight };
    let [even, odd] = &sums_of("R1,C0,S,B,NW11a000030L").spans;
    assert_eq!(even, &[span(-1, -1..=0, 1), span(-1, 1..=1, -2), span(1, 0..=0, 3)]);
    assert_eq!(odd, &[span(-1, 0..=0, 3), span(1, -1..=0, 1), span(1, 1..=1, -2)]);
    assert_eq!(sums_of("R500,C0,M1,S1..2,B1..2,NM").spans[0].len(), 1001);
    assert_eq!(["R3,C0,S,B,NL", "R2,C0,S,B,N@010000"].map(|text| sums_of(text).range), [6, 1]);
}

fn random_shape(range: u32, states: u32, random: &mut Rng) -> LargerShape {
    let cells = (2 * range + 1).pow(2);
    let (kind, grid) = (random.usize(..24), ["", "H", "L"][random.usize(..3)]);
    let mut digits = |count| (0..count).map(|_| random.digit(11)).collect::<String>();
    match kind {
        0..15 => LargerShape::NAMED[kind].clone(),
        15..18 => LargerShape::Custom(digits(cells / 4) + grid),
        18..20 => LargerShape::Weighted(digits(cells) + grid),
        20 => LargerShape::Weighted(digits(2 * cells) + grid),
        _ => LargerShape::Weighted(format!("{},{}{grid}", digits(cells), digits(states))),
    }
}

#[test]
fn random_rules_round_trip_and_their_sums_match_the_definition() {
    let mut random = Rng::with_seed(3);
    for _ in 0..300 {
        let (range, states) = (random.u32(1..5), random.u32(2..6));
        let shape = random_shape(range, states, &mut random);
        let sums = sums_of(&format!("R{range},C{states},S,B,N{shape}"));
        let most = highest_sum(&sums.spans[0], &sums.state_weights);
        let counts_centre = random.bool();
        let [birth, survival] = [0, i32::from(counts_centre)].map(|least| {
            let ranges = (0..random.usize(1..3)).map(|_| {
                let first = random.i32(0..=most / 2);
                format!("{}-{}", least + first, least + first + random.i32(0..=most / 3))
            });
            ranges.collect::<Vec<_>>().join(",")
        });
        let notation = if random.bool() { Notation::Ranges } else { Notation::Hrot };
        let parts = LargerParts { range, states, counts_centre, shape, birth, survival, notation };
        let rule = parts.rule().unwrap();
        assert_eq!(parsed(&rule.to_string()), rule);
        assert_eq!(rule.larger_parts().unwrap().rule(), Ok(rule));
        assert_forms_match_definition(rule, 100);
    }
}

#[test]
fn an_editor_changes_one_part_and_keeps_the_rest() {
    let bosco = parsed("bosco");
    let parts = LargerParts { survival: "34-58, 70".to_owned(), ..bosco.larger_parts().unwrap() };
    assert_eq!(parts.rule().unwrap().to_string(), "R5,C0,S33-57,69,B34-45");
    assert_eq!(bosco.with_states(4).to_string(), "R5,C4,M1,S34..58,B34..45,NM");
    let weighted = parsed("R1,C3,S4,B5,NW111101111,012H");
    assert_eq!(weighted.with_states(4).to_string(), "R1,C4,S4,B5,NW111101111,0120H");
    assert_eq!(weighted.neighbourhood(), Neighbourhood::Hexagonal);

    let near = bosco.one_toggle_away();
    assert_eq!((near.len(), near[0]), (8, parsed("5,33,45,34,58")));
    assert_eq!(bosco.describe_change_to(near[6]), "Does not survive with 58");
    assert_eq!(parsed("majority").one_toggle_away().len(), 6);
}
