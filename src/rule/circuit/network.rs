//! Boolean functions as gates of three inputs, and the search for few such gates.

use std::rc::Rc;

use super::formula::{self, Formula};

/// A signal's value in each of up to 64 cases.
pub type Table = u64;

/// The cases in which a signal must be set, and those in which it must be clear.
#[derive(Clone, Copy, Default)]
pub struct Goal {
    pub ones: Table,
    pub zeros: Table,
}

impl Goal {
    fn within(self, cases: Table) -> Self {
        Self { ones: self.ones & cases, zeros: self.zeros & cases }
    }

    fn flipped(self, cases: Table) -> Self {
        let moved = (self.ones | self.zeros) & cases;
        Self { ones: self.ones ^ moved, zeros: self.zeros ^ moved }
    }

    /// The cases of each value of two signals that leaves the goal undecided.
    fn left_open_by(self, x: Table, y: Table) -> Vec<Table> {
        let values = [x & y, x & !y, !x & y, !x & !y].into_iter();
        values.filter(|cases| cases & self.ones != 0 && cases & self.zeros != 0).collect()
    }
}

/// A gate. Signals are numbered with the inputs first, and then the gates.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub operands: [usize; 3],
    /// A bit for each value of the operands as a binary number, the first operand lowest.
    pub table: u8,
}

impl Node {
    pub fn new(operands: [usize; 3], function: impl Fn(u8, u8, u8) -> u8) -> Self {
        Self { operands, table: function(0xaa, 0xcc, 0xf0) }
    }

    /// Its inputs are the operands, in order.
    pub fn formula(self) -> Rc<Formula> {
        let ones = u32::from_ne_bytes([self.table; 4]);
        Formula::cheapest(formula::Goal { ones, zeros: !ones })
    }

    /// The cases in which the operands spell `value`.
    fn cases(operands: [usize; 3], tables: &[Table], value: u8) -> Table {
        let literal = |at: usize| {
            if value >> at & 1 == 1 { tables[operands[at]] } else { !tables[operands[at]] }
        };
        literal(0) & literal(1) & literal(2)
    }

    pub fn output(self, tables: &[Table]) -> Table {
        let true_values = (0..8).filter(|value| self.table >> value & 1 == 1);
        true_values.fold(0, |all, value| all | Self::cases(self.operands, tables, value))
    }

    /// The gate on these operands that meets `goal`, if there is one.
    fn meeting(goal: Goal, operands: [usize; 3], tables: &[Table]) -> Option<Self> {
        let table = (0..8).try_fold(0, |table, value| {
            let Goal { ones, zeros } = goal.within(Self::cases(operands, tables, value));
            (ones == 0 || zeros == 0).then_some(table | u8::from(ones != 0) << value)
        })?;
        Some(Self { operands, table })
    }
}

/// Some functions of the same inputs. A gate uses only the signals before it, and each output is a
/// gate of its own.
pub struct Network {
    pub inputs: usize,
    pub nodes: Vec<Node>,
    pub outputs: Vec<usize>,
}

impl Network {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, nodes: Vec::new(), outputs: Vec::new() }
    }

    /// An output for each of `goals`. The search is greedy, and takes some milliseconds.
    pub fn meeting(inputs: Vec<Table>, goals: impl Iterator<Item = Goal>) -> Self {
        let (mut network, mut search) = (Self::new(inputs.len()), Search::new(inputs));
        let signals: Vec<usize> = goals.map(|goal| search.find(goal)).collect();
        network.nodes = search.nodes;
        signals.into_iter().for_each(|signal| network.add_output(signal));
        network
    }

    /// Returns the new signal.
    pub fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.inputs + self.nodes.len() - 1
    }

    pub fn add_output(&mut self, signal: usize) {
        let is_taken = signal < self.inputs || self.outputs.contains(&signal);
        let own = if is_taken { self.add(Node::new([signal; 3], |a, _, _| a)) } else { signal };
        self.outputs.push(own);
    }
}

/// The gates so far, and every signal's table.
#[derive(Clone)]
pub struct Search {
    pub nodes: Vec<Node>,
    tables: Vec<Table>,
}

impl Search {
    pub fn new(inputs: Vec<Table>) -> Self {
        Self { nodes: Vec::new(), tables: inputs }
    }

    pub fn with(&self, node: Node) -> Self {
        let output = node.output(&self.tables);
        Self {
            nodes: [&self.nodes[..], &[node]].concat(),
            tables: [&self.tables[..], &[output]].concat(),
        }
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        (0..self.tables.len()).flat_map(|b| (0..b).map(move |a| [a, b]))
    }

    /// Adds one gate, or two of which the second reads the first, so that the last meets `goal`.
    pub fn chain(&self, goal: Goal, gates: u32) -> Option<Self> {
        let tables = &self.tables;
        let single =
            |goal| triples(tables.len()).find_map(|operands| Node::meeting(goal, operands, tables));
        if gates == 1 {
            return single(goal).map(|node| self.with(node));
        }
        self.pairs().find_map(|[a, b]| {
            // Wherever the pair alone does not decide, the first gate must give the goal or its opposite.
            let open = goal.left_open_by(tables[a], tables[b]);
            let rest = goal.within(open.iter().sum());
            let first = (0..1u32 << open.len().saturating_sub(1)).find_map(|choice| {
                let flipped = (open.iter().zip(0..)).filter(|&(_, bit)| choice >> bit & 1 == 1);
                single(rest.flipped(flipped.map(|(cases, _)| cases).sum()))
            })?;
            let search = self.with(first);
            Node::meeting(goal, [a, b, tables.len()], &search.tables).map(|last| search.with(last))
        })
    }

    /// A signal that meets `goal`, with whatever gates that takes. The inputs must tell its cases apart.
    fn find(&mut self, goal: Goal) -> usize {
        /// With more signals than this, trying every chain of two gates takes too long.
        const FEW: usize = 20;
        let meets = |&table: &Table| goal.ones & !table == 0 && goal.zeros & table == 0;
        if let Some(signal) = self.tables.iter().position(meets) {
            return signal;
        }
        let most = if self.tables.len() <= FEW { 2 } else { 1 };
        *self = (1..=most).find_map(|gates| self.chain(goal, gates)).unwrap_or_else(|| {
            let (mut search, cases) = (self.clone(), goal.ones | goal.zeros);
            let open = |[a, b]: [usize; 2]| {
                cases & goal.left_open_by(self.tables[a], self.tables[b]).iter().sum::<Table>()
            };
            let best = self
                .pairs()
                .min_by_key(|&pair| open(pair).count_ones())
                .filter(|&pair| open(pair) != cases);
            let operands = match best {
                Some([a, b]) => [a, b, search.find(goal.within(open([a, b])))],
                None => {
                    let splits = |&table: &Table| cases & table != 0 && cases & !table != 0;
                    let signal = self
                        .tables
                        .iter()
                        .position(splits)
                        .expect("the inputs tell the cases apart");
                    let set = self.tables[signal];
                    [search.find(goal.within(!set)), search.find(goal.within(set)), signal]
                }
            };
            search.with(
                Node::meeting(goal, operands, &search.tables)
                    .expect("the operands were found for it"),
            )
        });
        self.tables.len() - 1
    }
}

/// Every three of `count` signals. Where there are fewer, the last is repeated.
pub fn triples(count: usize) -> impl Iterator<Item = [usize; 3]> {
    let all =
        (0..count.max(3)).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])));
    all.map(move |triple| triple.map(|signal| signal.min(count - 1)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn a_network_meets_its_goals(inputs in 1..=6usize, outputs in any::<[u64; 2]>(), care in any::<u64>()) {
            let mut tables: Vec<Table> = (0..inputs).map(|input| (0..64).map(|case| (case >> input & 1) << case).sum()).collect();
            let care = care & !0 >> (64 - (1 << inputs));
            let network = Network::meeting(tables.clone(), outputs.iter().map(|&ones| Goal { ones, zeros: !ones }.within(care)));
            network.nodes.iter().for_each(|node| tables.push(node.output(&tables)));
            for (&signal, wanted) in network.outputs.iter().zip(outputs) {
                prop_assert_eq!(tables[signal] & care, wanted & care);
            }
        }
    }
}
