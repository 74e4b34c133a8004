//! Rules that go by a name.

use super::Rule;

#[derive(Debug, PartialEq)]
pub struct NamedRule {
    pub name: &'static str,
    pub title: &'static str,
    pub spelling: &'static str,
    pub description: &'static str,
}

impl NamedRule {
    pub fn rule(&self) -> Rule {
        self.spelling.parse().expect("a test parses every named rule")
    }

    pub fn of(rule: Rule) -> Option<&'static Self> {
        let spelling = rule.to_string();
        NAMED_RULES.iter().find(|named| named.spelling == spelling)
    }

    /// Looks a name up, ignoring case, spaces and punctuation.
    pub(super) fn find(name: &str) -> Option<&'static Self> {
        let squeeze =
            |text: &str| text.to_lowercase().replace('&', "and").replace([' ', '-', '_', '\''], "");
        let wanted = squeeze(name);
        let wanted = if wanted == "conway" { "life" } else { &wanted };
        NAMED_RULES
            .iter()
            .find(|named| squeeze(named.name) == wanted || squeeze(named.title) == wanted)
    }
}

const fn named(
    name: &'static str,
    title: &'static str,
    spelling: &'static str,
    description: &'static str,
) -> NamedRule {
    NamedRule { name, title, spelling, description }
}

pub const NAMED_RULES: &[NamedRule] = &[
    named("life", "Conway's Life", "B3/S23", "Gliders, guns and lasting ash"),
    named("highlife", "HighLife", "B36/S23", "Close to Life, with a small replicator"),
    named("day-and-night", "Day & Night", "B3678/S34678", "Live and dead cells behave alike"),
    named("seeds", "Seeds", "B2/S", "Nothing survives, yet nearly everything explodes"),
    named("life-without-death", "Life without Death", "B3/S012345678", "Ink blots and ladders"),
    named("maze", "Maze", "B3/S12345", "Grows winding corridors"),
    named("mazectric", "Mazectric", "B3/S1234", "Grows long, straight corridors"),
    named("coral", "Coral", "B3/S45678", "Slow, branching growth"),
    named("diamoeba", "Diamoeba", "B35678/S5678", "Diamonds with restless borders"),
    named("anneal", "Anneal", "B4678/S35678", "Blobs that merge and round off"),
    named("morley", "Morley", "B368/S245", "Settles fast, with slow spaceships"),
    named("2x2", "2x2", "B36/S125", "Patterns of 2x2 blocks stay in blocks"),
    named("34-life", "34 Life", "B34/S34", "Small oscillators in a boiling sea"),
    named("replicator", "Replicator", "B1357/S1357", "Every pattern copies itself"),
    named("seats", "Seats, adjacent", "seats:4", "Advent of Code 2020 day 11, part 1"),
    named(
        "seats-visible",
        "Seats, line of sight",
        "seats-visible:5",
        "Advent of Code 2020 day 11, part 2",
    ),
];
