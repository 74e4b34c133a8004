//! Every spelling of a rule.

use std::str::FromStr;

use super::{Counts, NamedRule, Neighbourhood, Rule};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error("the rule is empty; try life, B36/S23 or seats")]
    Empty,
    #[error("unknown rule {0:?}; try a name such as life, highlife or seats, or the form B36/S23")]
    Unknown(String),
    #[error("unexpected {0:?} among the neighbour counts; the form is B36/S23")]
    Unexpected(char),
    #[error("a rule needs one birth half and one survival half, as in B36/S23")]
    Halves,
    #[error("a cell has only {most} neighbours here, so the count {count} cannot occur")]
    CountTooHigh { count: u32, most: u32 },
    #[error("dsro takes four whole numbers, as in dsro:2,3,3,3")]
    FourNumbers,
    #[error("the seat tolerance must be from 0 to 9 (at 9 nobody leaves), not {0:?}")]
    Tolerance(String),
    #[error("{0} rules are not supported")]
    UnsupportedFamily(&'static str),
    #[error("the world's size and edges are set apart from the rule; leave out {0:?}")]
    Topology(String),
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let text = text.trim();
        let lower = text.to_ascii_lowercase();
        if let Some((name, argument)) = lower.split_once(':') {
            return match name.trim_end() {
                "dsro" => four_numbers(argument),
                "seats" => seats(Neighbourhood::Moore, argument),
                "seats-visible" => seats(Neighbourhood::Sight, argument),
                _ => text[..name.len()]
                    .parse::<Self>()
                    .and(Err(RuleError::Topology(text[name.len()..].to_owned()))),
            };
        }
        if text.is_empty() {
            Err(RuleError::Empty)
        } else if let Some(named) = NamedRule::find(text) {
            Ok(named.rule())
        } else if let Some(family) = foreign_family(&lower) {
            Err(RuleError::UnsupportedFamily(family))
        } else if looks_life_like(&lower) {
            life_like(&lower)
        } else {
            Err(RuleError::Unknown(text.to_owned()))
        }
    }
}

fn seats(neighbourhood: Neighbourhood, tolerance: &str) -> Result<Rule, RuleError> {
    match tolerance.trim().parse() {
        Ok(tolerance @ 0..=Rule::MAX_TOLERANCE) => Ok(Rule::seats(neighbourhood, tolerance)),
        _ => Err(RuleError::Tolerance(tolerance.to_owned())),
    }
}

/// Agents.jl's form. Its second number is accepted and has no effect, as in the original.
fn four_numbers(text: &str) -> Result<Rule, RuleError> {
    let (text, neighbourhood) = match text.strip_suffix('v') {
        Some(rest) => (rest, Neighbourhood::VonNeumann),
        None => (text, Neighbourhood::Moore),
    };
    let numbers: Result<Vec<u32>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    let Ok(&[fewest_to_survive, _, fewest_for_birth, most]) = numbers.as_deref() else {
        return Err(RuleError::FourNumbers);
    };
    for count in [fewest_to_survive, fewest_for_birth, most] {
        possible_count(count, neighbourhood)?;
    }
    let birth = (fewest_for_birth..=most).collect();
    Ok(Rule::life_like(neighbourhood, birth, (fewest_to_survive..=most).collect()))
}

fn looks_life_like(text: &str) -> bool {
    let counts = text.strip_prefix(['b', 's']).unwrap_or(text);
    counts.starts_with(|c: char| c.is_ascii_digit() || c == '/' || c == '_')
        || ["b", "bs", "sb"].contains(&text)
        || (counts != text
            && counts.starts_with(['b', 's'])
            && counts[1..].starts_with(char::is_numeric))
}

/// Names the family of a rule that is well known elsewhere, which beats "unexpected character".
fn foreign_family(text: &str) -> Option<&'static str> {
    let follows_digit = |letters: &[u8]| {
        text.as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_digit() && letters.contains(&pair[1]))
    };
    if text.starts_with("map") && text.len() >= 9 {
        Some("MAP")
    } else if text.ends_with("history") {
        Some("History")
    } else if text.starts_with('r') && text.contains(",c") {
        Some("Larger than Life")
    } else if !looks_life_like(text) {
        None
    } else if text.matches('/').count() == 2 && text.ends_with(|c: char| c.is_ascii_digit()) {
        Some("Generations")
    } else {
        follows_digit(b"-aceijknqrtwyz").then_some("isotropic non-totalistic (Hensel)")
    }
}

fn life_like(text: &str) -> Result<Rule, RuleError> {
    let (text, neighbourhood) = match (text.strip_suffix('v'), text.strip_suffix('h')) {
        (Some(rest), _) => (rest, Neighbourhood::VonNeumann),
        (_, Some(rest)) => (rest, Neighbourhood::Hexagonal),
        _ => (text, Neighbourhood::Moore),
    };
    let (first, second) = text
        .split_once(['/', '_'])
        .or_else(|| text.rfind(['b', 's']).filter(|&at| at > 0).map(|at| text.split_at(at)))
        .ok_or(RuleError::Halves)?;
    let (first, second) = (first.trim(), second.trim());
    let birth_is_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_is_first { (first, second) } else { (second, first) };
    if birth.starts_with('s') || survival.starts_with('b') {
        return Err(RuleError::Halves);
    }
    let birth = counts(birth.strip_prefix('b').unwrap_or(birth), neighbourhood)?;
    let survival = counts(survival.strip_prefix('s').unwrap_or(survival), neighbourhood)?;
    Ok(Rule::life_like(neighbourhood, birth, survival))
}

fn counts(digits: &str, neighbourhood: Neighbourhood) -> Result<Counts, RuleError> {
    digits
        .chars()
        .map(|c| possible_count(c.to_digit(10).ok_or(RuleError::Unexpected(c))?, neighbourhood))
        .collect()
}

fn possible_count(count: u32, neighbourhood: Neighbourhood) -> Result<u32, RuleError> {
    let most = neighbourhood.size();
    if count > most { Err(RuleError::CountTooHigh { count, most }) } else { Ok(count) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rule::NAMED_RULES;
    use crate::testing::{any_rule, seeded};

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
            ("seats-visible", "seats-visible:5"),
            ("SEATS-VISIBLE:9", "seats-visible:9"),
        ] {
            assert_eq!(canonical(text), expected);
        }
    }

    #[test]
    fn named_rules_are_spelt_canonically() {
        for named in NAMED_RULES {
            assert_eq!(canonical(named.name), named.spelling);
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
            ("B3", "one birth half"),
            ("B3/B2", "one birth half"),
            ("B3/S2x", "'x'"),
            ("dsro:2,3,3", "four whole numbers"),
            ("dsro:2,3,3,99", "count 99"),
            ("seats:many", "tolerance"),
            ("B3/S23:T10,8", ":T10,8"),
            ("B2-a/S12", "Hensel"),
            ("345/2/4", "Generations"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ] {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn canonical_spelling_round_trips(rule in any_rule()) {
            prop_assert_eq!(rule.to_string().parse(), Ok(rule));
        }

        #[test]
        fn any_text_is_refused_or_round_trips(text in "(dsro:|seats:)?[bBsS0-9/_vh:, é²-]{0,9}") {
            if let Ok(rule) = text.parse::<Rule>() {
                prop_assert_eq!(rule.to_string().parse(), Ok(rule));
            }
        }
    }
}
