//! Spellings, and the changes that an editor makes.

use proptest::prelude::*;

use super::*;
use crate::testing::{any_rule, seeded};

const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn canonical(text: &str) -> String {
    text.parse::<Rule>().unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

#[test]
fn life_has_many_spellings() {
    for text in "life|Conway|B3/S23|b3s23|S23/B3|s23b3|23/3|B3/23|3/S23|B3_S32| B3/S23 |dsro:2,3,3,3|DSRO:2, 7, 3, 3".split('|') {
        assert_eq!(canonical(text), "B3/S23", "{text}");
    }
}

#[test]
fn other_forms_have_one_canonical_spelling() {
    for (text, expected) in [
        ("Day & Night", "B3678/S34678"),
        ("/2", "B2/S"),
        ("bs23", "B/S23"),
        ("/", "B/S"),
        ("b2/s34h", "B2/S34H"),
        ("013/2V", "B2/S013V"),
        ("dsro:2,3,3,4", "B34/S234"),
        ("dsro:1,0,2,3v", "B23/S123V"),
        ("Seats", "seats:4"),
        ("seats:0", "seats:0"),
        ("b2-a/s12", "B2-a/S12"),
        ("B2ceikn/S1ce2", "B2-a/S12"),
        ("S4q32-i/B3", "B3/S2-i34q"),
        ("B234", "B234/S"),
        ("s23v", "B/S23V"),
        ("B4aceijkn/S4aceijknq", "B4aceijkn/S4-rtwyz"),
        ("B2/S/3", "/2/3"),
        ("B2/S345/C4", "345/2/4"),
        ("b2/s345/g4", "345/2/4"),
        ("g4b2s345", "345/2/4"),
        ("23/3/2", "B3/S23"),
        ("B2/S1V/256", "1/2/256V"),
        ("12/2-a/5", "12/2-a/5"),
        ("B2/S34/7H", "34/2/7H"),
        ("MAPAAD//w==", "MAPAAD//w"),
        ("MAPAAD//w==/3", "MAPAAD//w/3"),
        (LIFE_AS_MAP, "B3/S23"),
        ("seats-visible", "seats-visible:5"),
        ("SEATS-VISIBLE:9", "seats-visible:9"),
    ] {
        assert_eq!(canonical(text), expected);
    }
}

#[test]
fn named_rules_are_spelt_canonically() {
    for named in NAMED_RULES {
        assert_eq!(canonical(named.name), named.rulestring);
        assert_eq!(NamedRule::of(named.rule()), Some(named));
    }
}

#[test]
fn mistakes_are_named() {
    for (text, expected) in [
        ("", "empty"),
        ("lief", "unknown rule \"lief\""),
        ("B9/S23", "count 9"),
        ("B5/S2V", "only 4 neighbours"),
        ("B7/S2H", "only 6 neighbours"),
        ("3", "one birth part"),
        ("B45/S34L", "triangular"),
        ("345/2/4Investigator", "Investigator must follow a two-state rule"),
        ("B3/S23SuperHistory", "History must follow"),
        ("History", "History must follow"),
        ("B9/S23History", "count 9"),
        ("3D5..7/6", "three-dimensional"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("B3/B2", "one birth part"),
        ("B3/S2x", "'x'"),
        ("dsro:2,3,3", "four whole numbers"),
        ("dsro:2,3,3,99", "count 99"),
        ("seats:many", "tolerance"),
        ("B3/S23:T10,8", ":T10,8"),
        ("B2z/S12", "no shape 'z'; its letters are aceikn"),
        ("B3/S8a", "takes no letters"),
        ("B2-/S12", "minus sign"),
        ("B2a/S12V", "'a'"),
        ("345/2/257", "from 2 to 256"),
        ("345/2/", "from 2 to 256"),
        ("MAPARYXfhZofug", "this has 11"),
        ("MAPAAD!/w", "'!'"),
        ("JvN29", "29-state"),
        ("Hutton32", "29-state"),
        ("Perrier", "no rule table has that name"),
        ("../Perrier", "unknown rule \"../Perrier\"; try"),
        ("B9S23", "count 9"),
        ("B2o/S2m34H", "isotropic hexagonal"),
        ("W111", "must be even"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn any_other_name_is_left_to_be_sought_as_a_table() {
    for name in
        "3n+1 Codd Langtons-Loops B3S23-marked 3Cycle 2state-rule Maple-Leaf StarWarsHistory \
                 LeafSuper BBM-Margolus-emulated Turmite_180121020081"
            .split(' ')
    {
        assert_eq!(name.parse::<Rule>(), Err(RuleError::NoTable(name.to_owned())));
    }
}

#[test]
fn every_family_answers_an_editor() {
    assert!(size_of::<Rule>() <= 88);
    for rule in NAMED_RULES.iter().map(NamedRule::rule) {
        assert_eq!(rule.block().is_some(), matches!(rule.form(), CompiledRule::Block(_)));
        if rule.block().is_none() {
            assert!(!rule.is_totalistic() && !rule.is_isotropic() && !rule.fills_empty_space());
            assert_eq!((rule.tolerance(), rule.four_numbers()), (None, None));
        }
        assert!(rule.colours().is_none_or(|colours| colours.len() as u32 == rule.states()));
        assert!((0..=u8::MAX).all(|state| !rule.state_name(state).is_empty()));
        for near in rule.one_toggle_away() {
            assert!(!rule.describe_change_to(near).is_empty(), "{rule} to {near}");
        }
        let changed = [
            rule.with_neighbourhood(Neighbourhood::Hexagonal),
            rule.with_neighbourhood(Neighbourhood::Sight),
            rule.with_states(5),
            rule.toggled(Half::Birth, 2),
        ];
        assert!(changed.iter().all(|rule| rule.to_string().parse() == Ok(*rule)), "{changed:?}");
    }
}

#[test]
fn dying_cells_count_up_to_the_last_state_whatever_is_around_them() {
    let star_wars: Rule = "star-wars".parse().unwrap();
    let two = Neighbours(0b11);
    assert_eq!([0, 1, 2, 3].map(|state| star_wars.table().successor(state, two)), [1, 2, 3, 0]);
    assert_eq!(Rule::LIFE.with_states(256).table().successor(255, two), 0);
    let digits = [2, 3, 4, 5, 6, 256].map(|states| Rule::LIFE.with_states(states).state_bits());
    assert_eq!(digits, [0, 1, 2, 2, 3, 8]);
}

#[test]
fn an_editor_changes_one_part_and_keeps_the_rest() {
    let rule: Rule = "2-i34q/3/5".parse().unwrap();
    assert_eq!(
        [1, 2, 3].map(|count| rule.outcome(Half::Survival, count)),
        [Some(false), None, Some(true)]
    );
    assert_eq!(rule.toggled(Half::Birth, 6).to_string(), "2-i34q/36/5");
    assert_eq!(rule.toggled(Half::Survival, 2).to_string(), "234q/3/5");
    assert_eq!(rule.with_neighbourhood(Neighbourhood::Hexagonal).to_string(), "3/3/5H");
    assert_eq!(Rule::SEATS.with_neighbourhood(Neighbourhood::Sight).to_string(), "seats-visible:4");
    let numbers = FourNumbers { min_survival: 2, min_birth: 3, most: 3 };
    assert_eq!((Rule::LIFE.four_numbers(), rule.four_numbers()), (Some(numbers), None));
    assert_eq!([Rule::LIFE, Rule::SEATS].map(|rule| rule.one_toggle_away().len()), [18, 10]);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn canonical_spelling_round_trips(rule in any_rule()) {
        prop_assert_eq!(rule.to_string().parse(), Ok(rule));
    }

    #[test]
fn any_table_round_trips(
    neighbourhood in prop::sample::select(vec![Neighbourhood::Moore, Neighbourhood::Hexagonal, Neighbourhood::VonNeumann]),
    is_isotropic in any::<bool>(),
    seed in any::<u64>(),
    states in prop_oneof![Just(2), 2..=256u32],
) {
    let noticed: Neighbours = neighbourhood.directions().iter().copied().collect();
    let map = Map::from_fn(|alive, around| {
        let case = match letter_of(around) {
            Some(letter) if is_isotropic && neighbourhood == Neighbourhood::Moore => u32::from(letter) << 8 | around.0.count_ones(),
            _ => (around.0 & noticed.0).into(),
        };
        fastrand::Rng::with_seed(seed ^ (u64::from(case) << 1 | u64::from(alive))).bool()
    });
    let rule = Rule::from_map(neighbourhood, map).with_states(states);
    prop_assert_eq!(rule.table().map(), map);
    prop_assert_eq!(rule.to_string().parse(), Ok(rule));
}

#[test]
fn any_text_is_refused_or_round_trips(text in "(dsro:|seats:|MAP|g)?[bBsS0-9/_vh:, aceé²=-]{0,9}") {
        if let Ok(rule) = text.parse::<Rule>() {
            prop_assert_eq!(rule.to_string().parse(), Ok(rule));
        }
    }
}

#[test]
fn rules_that_flip_most_cells_are_known_to_flash() {
    let can_flash = |text: &str| text.parse::<Rule>().unwrap().can_flash();
    assert!(["seats", "B03/S23", "B12345678/S"].into_iter().all(can_flash));
    let named = NAMED_RULES.iter().map(NamedRule::rule);
    assert!(named.filter(|rule| !rule.is_seats()).all(|rule| !rule.can_flash()));
}
