//! A totalistic table as a few gates of three inputs, each of which is one instruction on most cards.
//!
//! The gates start from the count of neighbours before its last carries are added: two ones, a
//! two and a four.

use std::collections::HashSet;
use std::rc::Rc;

use super::formula::{Formula, Goal, Input, Table};
use crate::rule::Rule;

/// What a gate reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    FirstOne,
    SecondOne,
    Two,
    Four,
    Alive,
    /// The output of an earlier gate.
    Gate(usize),
}

#[derive(Debug)]
pub struct ThreeInputGate {
    pub operands: [Signal; 3],
    /// Its inputs are the operands, in order.
    pub formula: Rc<Formula>,
}

const INPUTS: [Signal; 5] =
    [Signal::FirstOne, Signal::SecondOne, Signal::Two, Signal::Four, Signal::Alive];

/// The fewest gates whose last says whether a cell lives, if three are enough. Searching for
/// more would take seconds.
pub fn three_input_gates(rule: Rule) -> Option<Vec<ThreeInputGate>> {
    let mut goal = Goal { ones: 0, zeros: 0 };
    for entry in 0..32 {
        let count = (entry & 1) + (entry >> 1 & 7);
        if count <= rule.neighbourhood().size() {
            let lives = rule.table().lives_with(entry >= 16, count);
            *if lives { &mut goal.ones } else { &mut goal.zeros } |= 1 << entry;
        }
    }
    let inputs = Network::default().tables();
    let found = (1..=2).find_map(|gates| Network::default().chain(goal, gates)).or_else(|| {
        // The first gate is any at all, and may feed both of the others.
        let mut seen: HashSet<Table> = inputs.iter().copied().collect();
        let firsts = triples(inputs.len())
            .flat_map(|operands| (1..128).map(move |half| Node { operands, table: 2 * half }));
        firsts
            .filter(|first| seen.insert(first.output(&inputs)))
            .find_map(|first| Network(vec![first]).chain(goal, 2))
    })?;
    let signal =
        |index: usize| INPUTS.get(index).copied().unwrap_or_else(|| Signal::Gate(index - 5));
    let gate = |node: &Node| {
        let ones = u32::from_ne_bytes([node.table; 4]);
        let formula = Formula::cheapest(Goal { ones, zeros: !ones });
        ThreeInputGate { operands: node.operands.map(signal), formula }
    };
    Some(found.0.iter().map(gate).collect())
}

/// A gate during the search. Operands count the inputs first, and then the gates.
#[derive(Clone, Copy)]
struct Node {
    operands: [usize; 3],
    table: u8,
}

impl Node {
    /// The entries at which the operands spell `case`.
    fn entries(operands: [usize; 3], tables: &[Table], case: u8) -> Table {
        let literal = |at: usize| {
            if case >> at & 1 == 1 { tables[operands[at]] } else { !tables[operands[at]] }
        };
        literal(0) & literal(1) & literal(2)
    }

    fn output(self, tables: &[Table]) -> Table {
        let true_cases = (0..8).filter(|case| self.table >> case & 1 == 1);
        true_cases.fold(0, |all, case| all | Self::entries(self.operands, tables, case))
    }

    /// The gate on these operands that meets `goal`, if there is one.
    fn sync_generation(goal: Goal, operands: [usize; 3], tables: &[Table]) -> Option<Self> {
        let table = (0..8).try_fold(0, |table, case| {
            let entries = Self::entries(operands, tables, case);
            let (is_one, is_zero) = (entries & goal.ones != 0, entries & goal.zeros != 0);
            (!is_one || !is_zero).then_some(table | u8::from(is_one) << case)
        })?;
        Some(Self { operands, table })
    }
}

#[derive(Clone, Default)]
struct Network(Vec<Node>);

impl Network {
    fn tables(&self) -> Vec<Table> {
        let mut tables: Vec<Table> = (0..INPUTS.len()).map(|index| Input(index).table()).collect();
        self.0.iter().for_each(|node| tables.push(node.output(&tables)));
        tables
    }

    fn with(&self, node: Node) -> Self {
        Self([&self.0[..], &[node]].concat())
    }

    /// Adds one gate, or two of which the second reads the first, so that the last meets `goal`.
    fn chain(&self, goal: Goal, gates: u32) -> Option<Self> {
        let tables = self.tables();
        let single = |goal| {
            triples(tables.len())
                .find_map(|operands| Node::sync_generation(goal, operands, &tables))
        };
        if gates == 1 {
            return single(goal).map(|node| self.with(node));
        }
        let mut pairs = (0..tables.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        pairs.find_map(|[a, b]| {
            // Wherever the pair alone does not decide, the first gate must give the goal or its opposite.
            let (x, y) = (tables[a], tables[b]);
            let cases = [x & y, x & !y, !x & y, !x & !y].into_iter();
            let open: Vec<Table> =
                cases.filter(|case| case & goal.ones != 0 && case & goal.zeros != 0).collect();
            let care = open.iter().fold(0, |all, case| all | case);
            let first = (0..1u32 << open.len().saturating_sub(1)).find_map(|choice| {
                let flipped = (open.iter().zip(0..)).filter(|&(_, bit)| choice >> bit & 1 == 1);
                let within = Goal { ones: goal.ones & care, zeros: goal.zeros & care };
                single(within.xor(flipped.fold(0, |all, (case, _)| all | case)))
            })?;
            let network = self.with(first);
            Node::sync_generation(goal, [a, b, tables.len()], &network.tables())
                .map(|last| network.with(last))
        })
    }
}

fn triples(count: usize) -> impl Iterator<Item = [usize; 3]> {
    (0..count).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_totalistic_rule, rule, seeded};

    fn assert_equals_the_table(rule: Rule, gates: &[ThreeInputGate]) {
        for entry in 0..32usize {
            let [first, second, two, four, alive] = [0, 1, 2, 3, 4].map(|bit| entry >> bit & 1);
            let mut outputs = Vec::new();
            for gate in gates {
                let [a, b, c] = gate.operands.map(|signal| match signal {
                    Signal::FirstOne => first,
                    Signal::SecondOne => second,
                    Signal::Two => two,
                    Signal::Four => four,
                    Signal::Alive => alive,
                    Signal::Gate(gate) => outputs[gate],
                });
                outputs.push(gate.formula.table() as usize >> (a + 2 * b + 4 * c) & 1);
            }
            let count = (first + second + 2 * two + 4 * four) as u32;
            if count <= rule.neighbourhood().size() {
                let lives = rule.table().lives_with(alive == 1, count);
                assert_eq!(outputs.last(), Some(&usize::from(lives)), "{rule}, entry {entry}");
            }
        }
    }

    #[test]
    fn well_known_rules_take_two_or_three_gates() {
        for (text, count) in [("brians-brain", 2), ("seats", 3), ("life", 3)] {
            let gates = three_input_gates(rule(text)).unwrap();
            assert!(gates.len() <= count, "{text}");
            assert_equals_the_table(rule(text), &gates);
        }
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn any_gates_that_are_found_equal_the_table(rule in any_totalistic_rule()) {
            three_input_gates(rule).iter().for_each(|gates| assert_equals_the_table(rule, gates));
        }
    }
}
