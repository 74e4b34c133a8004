//! Parses every supported rule notation.

use std::str::FromStr;

use super::{
    FourNumbers, Larger, LargerError, LargerParts, Map, NamedRule, Neighbourhood, Neighbours, Rule,
    Suffix, Table, hensel,
};

/// An error in parsing a [`Rule`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum RuleError {
    #[error("the rule is empty; try life, B36/S23 or seats")]
    Empty,
    #[error("unknown rule {0:?}; try a name such as life, highlife or seats, or the form B36/S23")]
    Unknown(String),
    #[error("unexpected {0:?} among the neighbour counts; the form is B36/S23")]
    Unexpected(char),
    #[error("a rule needs one birth part and one survival part, as in B36/S23")]
    Halves,
    #[error(
        "a cell has only {most} neighbours in this neighbourhood, so the count {count} cannot occur"
    )]
    CountTooHigh { count: u32, most: u32 },
    #[error("dsro takes four whole numbers, as in dsro:2,3,3,3")]
    FourNumbers,
    #[error("the seat tolerance must be from 0 to 9 (at 9 a seat never empties), not {0:?}")]
    Tolerance(String),
    #[error("the count {count} has no Hensel letter {letter:?}; {}", match hensel::letters_for(*count) {
        letters if letters.is_empty() => "it takes no letters".to_owned(),
        letters => format!("its letters are {letters}"),
    })]
    NoSuchShape { count: u32, letter: char },
    #[error("a minus sign needs letters after it, as in B2-a/S12")]
    BareMinus,
    #[error("the number of states must be from 2 to 256, not {0:?}")]
    States(String),
    #[error(
        "MAP takes 86 base64 characters (22 for a hexagonal rule, 6 for von Neumann), \
         optionally followed by /states; this has {0}"
    )]
    MapLength(usize),
    #[error("unexpected {0:?} in a MAP rule, which may contain only letters, digits, + and /")]
    MapDigit(char),
    /// The name could be that of a rule table, which the caller may look for in files.
    #[error(
        "unknown rule {0:?}, and no rule table has that name; try a name such as life, highlife \
         or seats, or the form B36/S23"
    )]
    NoTable(String),
    #[error("W{0} would fill the empty plane; Wolfram rules must be even numbers from W0 to W254")]
    OddWolfram(u8),
    #[error("{0} rules are not supported")]
    UnsupportedFamily(&'static str),
    #[error(transparent)]
    Larger(#[from] LargerError),
    #[error("{0} must follow a two-state rule of range 1, as in B36/S23{0}")]
    Base(Suffix),
    #[error("the world's size and edges are set separately from the rule; remove {0:?}")]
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
        } else if let Some(table) = Table::built_in(text) {
            Ok(Self::Table(table))
        } else if let Some((base, suffix)) = split_suffix(text) {
            marked(base, suffix).map_err(|error| match error {
                RuleError::NoTable(_) => RuleError::NoTable(text.to_owned()),
                error => missing_table_or(error, text),
            })
        } else if let Some(named) = NamedRule::find(text) {
            Ok(named.rule())
        } else if lower.starts_with("map") && text.len() >= 9 {
            let is_meant = text.starts_with("MAP");
            map(&text[3..])
                .map_err(|error| if is_meant { error } else { missing_table_or(error, text) })
        } else if let Some(number) = wolfram_number(&lower) {
            (number % 2 == 0).then(|| Self::wolfram(number)).ok_or(RuleError::OddWolfram(number))
        } else if let Some(family) = unsupported_family(&lower) {
            Err(RuleError::UnsupportedFamily(family))
        } else if LargerParts::matches_notation(text) {
            text.parse::<LargerParts>()?.rule()
        } else if let Some((states, halves)) = leading_states(&lower) {
            life_like(halves)
                .and_then(|it| with_states(it, states))
                .map_err(|it| missing_table_or(it, text))
        } else if looks_life_like(&lower) {
            generations(&lower).map_err(|error| missing_table_or(error, text))
        } else if Table::is_name(text) {
            Err(RuleError::NoTable(text.to_owned()))
        } else {
            Err(RuleError::Unknown(text.to_owned()))
        }
    }
}

impl LargerParts {
    /// Validates the parts and builds the rule.
    pub(crate) fn rule(&self) -> Result<Rule, RuleError> {
        Ok(Rule::Larger(Larger::new(self)?))
    }
}

/// Returns `NoTable` if `text` looks like a table name, such as `B3S23-marked` or `3n+1`, and `error`
/// if it looks like a mistyped rule. A name has at least two letters other than B, S, V, H and G, or
/// has one such letter and is not divided into birth and survival conditions.
fn missing_table_or(error: RuleError, text: &str) -> RuleError {
    let stem = split_suffix(text).map_or(text, |(base, _)| base).to_ascii_lowercase();
    let letters = stem.chars().filter(|&c| c.is_alphabetic() && !"bsvhg".contains(c));
    if Table::is_name(text) && letters.count() >= if error == RuleError::Halves { 1 } else { 2 } {
        RuleError::NoTable(text.to_owned())
    } else {
        error
    }
}

fn wolfram_number(text: &str) -> Option<u8> {
    text.strip_prefix('w').filter(|digits| !digits.starts_with('+'))?.parse().ok()
}

fn split_suffix(text: &str) -> Option<(&str, Suffix)> {
    Suffix::ALL.into_iter().find_map(|suffix| {
        let (base, end) = text.split_at_checked(text.len().checked_sub(suffix.name().len())?)?;
        end.eq_ignore_ascii_case(suffix.name()).then_some((base, suffix))
    })
}

fn marked(base: &str, suffix: Suffix) -> Result<Rule, RuleError> {
    let base = match base.to_ascii_lowercase().as_str() {
        // Golly's names for Life's counts on the other two neighbourhoods.
        "lifeh" => "B3/S23H",
        "lifev" => "B3/S23V",
        _ => base.trim(),
    };
    if base.is_empty() || split_suffix(base).is_some() {
        return Err(RuleError::Base(suffix));
    }
    base.parse::<Rule>()?.with_suffix(Some(suffix)).ok_or(RuleError::Base(suffix))
}

fn seats(neighbourhood: Neighbourhood, tolerance: &str) -> Result<Rule, RuleError> {
    match tolerance.trim().parse() {
        Ok(tolerance @ 0..=Rule::MAX_TOLERANCE) => Ok(Rule::seats(neighbourhood, tolerance)),
        _ => Err(RuleError::Tolerance(tolerance.to_owned())),
    }
}

/// Parses the Agents.jl notation. Its second number is accepted and ignored, as in the original.
fn four_numbers(text: &str) -> Result<Rule, RuleError> {
    let (text, neighbourhood) = match text.strip_suffix('v') {
        Some(rest) => (rest, Neighbourhood::VonNeumann),
        None => (text, Neighbourhood::Moore),
    };
    let numbers: Result<Vec<u32>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    let Ok(&[min_survival, _, min_birth, most]) = numbers.as_deref() else {
        return Err(RuleError::FourNumbers);
    };
    for count in [min_survival, min_birth, most] {
        check_count(count, neighbourhood)?;
    }
    Ok(FourNumbers { min_survival, min_birth, most }.rule(neighbourhood))
}

fn looks_life_like(text: &str) -> bool {
    let counts = text.strip_prefix(['b', 's']).unwrap_or(text);
    counts.starts_with(|c: char| c.is_ascii_digit() || c == '/' || c == '_')
        || ["b", "bs", "sb"].contains(&text)
        || (counts != text
            && counts.starts_with(['b', 's'])
            && counts[1..].starts_with(char::is_numeric))
}

/// Recognises well-known but unsupported rule families, to give a more helpful error.
fn unsupported_family(text: &str) -> Option<&'static str> {
    const VON_NEUMANN_RULES: [&str; 3] = ["jvn29", "nobili32", "hutton32"];
    let is_numbered =
        |prefix: &str| text.strip_prefix(prefix).is_some_and(|it| it.starts_with(char::is_numeric));
    let ends_counts =
        |rest: &str| rest.ends_with(|c: char| c.is_ascii_digit() || "/_bs".contains(c));
    if VON_NEUMANN_RULES.contains(&text) {
        Some("von Neumann's 29-state rule and related")
    } else if is_numbered("3d") {
        Some("three-dimensional")
    } else if (is_numbered("m") && text.contains(',')) || is_numbered("ms,d") {
        Some("Margolus")
    } else if looks_life_like(text) && text.contains('|') {
        Some("alternating")
    } else if looks_life_like(text)
        && ["l", "le", "lv", "li", "lo"]
            .iter()
            .filter_map(|it| text.strip_suffix(it))
            .any(ends_counts)
    {
        Some("triangular")
    } else {
        let has_shapes = looks_life_like(text) && text.contains(['o', 'm', 'p']);
        (has_shapes && text.ends_with('h')).then_some("isotropic hexagonal")
    }
}

/// Parses the text after `MAP`. A slash is also a base64 digit, so the length of the digits
/// determines where the `/states` suffix starts.
fn map(text: &str) -> Result<Rule, RuleError> {
    if let Some(stray) = text.chars().find(|&c| !c.is_ascii_alphanumeric() && !"+/=".contains(c)) {
        return Err(RuleError::MapDigit(stray));
    }
    for neighbourhood in [Neighbourhood::Moore, Neighbourhood::Hexagonal, Neighbourhood::VonNeumann]
    {
        let Some((digits, rest)) = text.split_at_checked(Map::digits_for(neighbourhood)) else {
            continue;
        };
        let states = match rest.strip_prefix("==").unwrap_or(rest) {
            "" => "2",
            rest => match rest.strip_prefix('/') {
                Some(states) if states.len() <= 4 => states,
                _ => continue,
            },
        };
        let map = Map::decode(digits, neighbourhood).ok_or(RuleError::MapDigit('='))?;
        return with_states(Rule::from_map(neighbourhood, map), &states.to_ascii_lowercase());
    }
    Err(RuleError::MapLength(text.trim_end_matches('=').len()))
}

/// Splits Catagolue's form, `g4b2s345`.
fn leading_states(text: &str) -> Option<(&str, &str)> {
    let (states, halves) = text.split_at(text.find('b')?);
    let digits = states.strip_prefix('g')?.trim_end_matches('/');
    digits.parse::<u64>().is_ok().then_some((digits, halves))
}

fn with_states(rule: Rule, states: &str) -> Result<Rule, RuleError> {
    let states = states.trim();
    match states.strip_prefix(['c', 'g']).unwrap_or(states).parse() {
        Ok(states @ 2..=Rule::MAX_STATES) => Ok(rule.with_states(states)),
        _ => Err(RuleError::States(states.to_owned())),
    }
}

/// Parses birth and survival conditions, followed by an optional number of states.
fn generations(text: &str) -> Result<Rule, RuleError> {
    match text.rmatch_indices(['/', '_']).collect::<Vec<_>>()[..] {
        [(last, _), _] => {
            let states = text[last + 1..].trim_end_matches(['v', 'h']);
            let suffix = &text[last + 1 + states.len()..];
            with_states(life_like(&format!("{}{suffix}", &text[..last]))?, states)
        }
        _ => life_like(text),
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
        // A half with a B or S prefix may appear alone, and the other half is then empty.
        .or((text.starts_with(['b', 's']) && text.len() > 1).then_some((text, "")))
        .ok_or(RuleError::Halves)?;
    let (first, second) = (first.trim(), second.trim());
    let birth_is_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_is_first { (first, second) } else { (second, first) };
    if birth.starts_with('s') || survival.starts_with('b') {
        return Err(RuleError::Halves);
    }
    let birth = half(birth.strip_prefix('b').unwrap_or(birth), neighbourhood)?;
    let survival = half(survival.strip_prefix('s').unwrap_or(survival), neighbourhood)?;
    let map = Map::from_fn(|alive, around| {
        [&birth, &survival][usize::from(alive)][usize::from(around.0)]
    });
    Ok(Rule::from_map(neighbourhood, map))
}

/// For each arrangement of neighbours, whether counts and letters such as `2-a34q` include it.
fn half(mut text: &str, neighbourhood: Neighbourhood) -> Result<[bool; 256], RuleError> {
    let mut included = [false; 256];
    while let Some(digit) = text.chars().next() {
        let count = digit.to_digit(10).ok_or(RuleError::Unexpected(digit))?;
        check_count(count, neighbourhood)?;
        let end = text[1..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |at| at + 1);
        let shapes = &text[1..end];
        if let Some(stray) = shapes.chars().next().filter(|_| neighbourhood != Neighbourhood::Moore)
        {
            return Err(RuleError::Unexpected(stray));
        }
        let (letters, is_negated) = match shapes.strip_prefix('-') {
            Some("") => return Err(RuleError::BareMinus),
            Some(letters) => (letters, true),
            None => (shapes, shapes.is_empty()),
        };
        match letters.chars().find(|&letter| !hensel::letters_for(count).contains(letter)) {
            Some(letter) if hensel::letters_for(4).contains(letter) => {
                return Err(RuleError::NoSuchShape { count, letter });
            }
            Some(stray) => return Err(RuleError::Unexpected(stray)),
            None => {}
        }
        for around in Neighbours::all().filter(|around| around.count_in(neighbourhood) == count) {
            let is_named = hensel::letter_of(around).is_some_and(|letter| letters.contains(letter));
            included[usize::from(around.0)] |= is_named != is_negated;
        }
        text = &text[end..];
    }
    Ok(included)
}

fn check_count(count: u32, neighbourhood: Neighbourhood) -> Result<(), RuleError> {
    let most = neighbourhood.size();
    if count > most { Err(RuleError::CountTooHigh { count, most }) } else { Ok(()) }
}
