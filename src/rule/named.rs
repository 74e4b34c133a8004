//! Well-known rules and their names.

use super::Rule;

#[derive(Debug, PartialEq)]
pub(crate) struct NamedRule {
    pub name: &'static str,
    pub title: &'static str,
    pub rulestring: &'static str,
    /// The soup density that best shows the rule's behaviour.
    pub density: f64,
    pub description: &'static str,
    /// The state of the single cell that the rule is usually started from, if it is not a soup.
    pub start_state: Option<u8>,
}

impl NamedRule {
    const fn starting_from(self, state: u8) -> Self {
        Self { start_state: Some(state), ..self }
    }

    pub(crate) fn rule(&self) -> Rule {
        self.rulestring.parse().expect("a test parses every named rule")
    }

    pub(crate) fn of(rule: Rule) -> Option<&'static Self> {
        let rulestring = rule.to_string();
        // A table from a file may have the name of a built-in one, so the rules are compared too.
        NAMED_RULES.iter().find(|named| named.rulestring == rulestring && named.rule() == rule)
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
    rulestring: &'static str,
    density: f64,
    description: &'static str,
) -> NamedRule {
    NamedRule { name, title, rulestring, density, description, start_state: None }
}

#[rustfmt::skip]
pub(crate) const NAMED_RULES: &[NamedRule] = &[
    named("life", "Conway's Life", "B3/S23", 0.2, "Soups settle into still lifes, oscillators and gliders"),
    named("highlife", "HighLife", "B36/S23", 0.2, "Close to Life, with a small replicator"),
    named("brians-brain", "Brian's Brain", "/2/3", 0.2, "No cell survives, so soups fill with spaceships"),
    named("star-wars", "Star Wars", "345/2/4", 0.2, "Streams of spaceships among stable structures"),
    named("seats", "Seats, adjacent", "seats:4", 0.7, "Part 1 of Advent of Code 2020 day 11"),
    named("seats-visible", "Seats, line of sight", "seats-visible:5", 0.7, "Part 2 of Advent of Code 2020 day 11"),
    named("day-and-night", "Day & Night", "B3678/S34678", 0.5, "Live and dead cells behave alike"),
    named("seeds", "Seeds", "B2/S", 0.02, "No cell survives, but most patterns explode"),
    named("life-without-death", "Life without Death", "B3/S012345678", 0.03, "Cells never die; grows blots and ladders"),
    named("maze", "Maze", "B3/S12345", 0.04, "Grows winding corridors"),
    named("mazectric", "Mazectric", "B3/S1234", 0.04, "Grows long, straight corridors"),
    named("coral", "Coral", "B3/S45678", 0.38, "Slow, branching growth"),
    named("diamoeba", "Diamoeba", "B35678/S5678", 0.48, "Diamond shapes with chaotic borders"),
    named("anneal", "Anneal", "B4678/S35678", 0.5, "Blobs that merge and round off"),
    named("morley", "Morley", "B368/S245", 0.2, "Settles fast, with slow spaceships"),
    named("2x2", "2x2", "B36/S125", 0.2, "Patterns of 2x2 blocks stay in blocks"),
    named("34-life", "34 Life", "B34/S34", 0.15, "Soups explode; has many small oscillators"),
    named("replicator", "Replicator", "B1357/S1357", 0.001, "Every pattern copies itself"),
    named("amoeba", "Amoeba", "B357/S1358", 0.2, "Chaotic regions that grow and shrink"),
    named("walled-cities", "Walled Cities", "B45678/S2345", 0.2, "Chaotic regions inside stable walls"),
    named("coagulations", "Coagulations", "B378/S235678", 0.1, "Chaotic growth that leaves stable clumps"),
    named("gnarl", "Gnarl", "B1/S1", 0.001, "Single cells grow into symmetrical patterns"),
    named("hex-life", "Hex Life", "B2/S34H", 0.2, "Six neighbours, and many small oscillators"),
    named("just-friends", "Just Friends", "B2-a/S12", 0.15, "Birth needs two neighbours that are not adjacent"),
    named("tlife", "tlife", "B3/S2-i34q", 0.2, "Close to Life, with a T-shaped spaceship"),
    named("snowflakes", "Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", 0.1, "Settles quickly; has many small mechanisms"),
    named("frogs", "Frogs", "12/34/3", 0.2, "Many small moving patterns"),
    named("bloomerang", "Bloomerang", "234/34678/24", 0.35, "Rounded fronts with long, soft tails"),
    named("fireworks", "Fireworks", "2/13/21", 0.003, "Expanding bursts that trigger further bursts"),
    named("lava", "Lava", "12345/45678/8", 0.3, "Thick, slowly spreading fronts"),
    named("swirl", "Swirl", "23/34/8", 0.35, "Settles to a few rotating spirals"),
    named("sticks", "Sticks", "3456/2/6", 0.2, "Straight lines that emit spaceships"),
    named("bosco", "Bosco's rule", "R5,C0,M1,S34..58,B34..45,NM", 0.5, "Range 5, with round spaceships called bugs"),
    named("majority", "Majority", "R4,C0,M1,S41..81,B41..81,NM", 0.5, "A vote among 81 cells smooths noise into regions"),
    named("waffle", "Waffle", "R7,C0,M1,S100..200,B75..170,NM", 0.31, "Patches that spread and fill with a lattice"),
    named("globe", "Globe", "R8,C0,M0,S163..223,B74..252,NM", 0.24, "Round fronts that grow and ripple"),
    named("wireworld", "WireWorld", "WireWorld", 0.6, "Signals run along wires and through gates"),
    named("cyclic", "Cyclic automaton", "Cyclic", 0.93, "Fourteen states in a cycle, which form spirals"),
    named("langtons-ant", "Langton's ant", "Langtons-Ant", 0.001, "An ant that flips cells builds a highway after 10,000 steps").starting_from(2),
    named("rule-30", "Rule 30", "W30", 0.001, "One-dimensional and chaotic; each generation adds a row").starting_from(1),
    named("rule-110", "Rule 110", "W110", 0.002, "One-dimensional and universal; each generation adds a row").starting_from(1),
    named("life-history", "LifeHistory", "LifeHistory", 0.2, "Life, with a trace of every cell that has lived"),
];
