//! A rule as boolean logic over the layers: a few tests of the 3x3 block, and a function of those and
//! of the cell's own layers.

use std::collections::HashMap;

use crate::rule::{Counted, LifeLike, Map, Neighbours, Rule};
use crate::world::Layer;

pub struct LayerCircuit {
    pub tests: Vec<LayerTest>,
    /// From the layers and then the tests, to the next layers.
    pub next: Selects,
}

pub struct LayerTest {
    /// From the layers to the one output: the cells that count as alive.
    pub alive: Selects,
    /// It has two states.
    pub rule: Rule,
}

impl LayerCircuit {
    pub fn of_block(table: LifeLike, states: u32, layers: &[Layer]) -> Self {
        let rule = Rule::LifeLike(table.with_states(2));
        // Only the test's outcome is known here, so it stands in for every arrangement of neighbours.
        let deciding = |lives: bool| {
            Rule::from_map(rule.neighbourhood(), Map::from_fn(|_, _| lives))
                .with_states(states)
                .table()
        };
        let outcomes = [false, true].map(deciding);
        let next = |state: u8, tests: usize| outcomes[tests].successor(state, Neighbours::NONE);
        Self::new(states, layers, [(&[1][..], rule)].into_iter(), next)
    }

    pub fn of_counted(Counted { tests, next }: &Counted, states: u32, layers: &[Layer]) -> Self {
        let tests = tests.iter().map(|test| (&test.states[..], Rule::LifeLike(test.rule)));
        Self::new(states, layers, tests, |state, tests| {
            next[usize::from(state) + states as usize * tests]
        })
    }

    /// Each test comes with the states that it counts as alive.
    fn new<'a>(
        states: u32,
        layers: &[Layer],
        tests: impl Iterator<Item = (&'a [u8], Rule)>,
        next: impl Fn(u8, usize) -> u8,
    ) -> Self {
        // Some combinations of layers are no state, and the logic may do as it likes with those.
        let mut state_of = vec![None; 1 << layers.len()];
        for state in (0..states).map(|state| state as u8) {
            state_of[Layer::bits_of(layers, state) as usize] = Some(state);
        }
        let test = |(alive, rule): (&[u8], Rule)| {
            let counts = |bits: usize| state_of[bits].map(|state| alive.contains(&state).into());
            LayerTest { alive: Selects::of(layers.len(), 1, counts), rule }
        };
        let tests: Vec<LayerTest> = tests.map(test).collect();
        let next = Selects::of(layers.len() + tests.len(), layers.len(), |bits| {
            let state = state_of[bits % state_of.len()]?;
            Some(Layer::bits_of(layers, next(state, bits >> layers.len())))
        });
        Self { tests, next }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signal {
    Constant(bool),
    Input(usize),
    Gate(usize),
}

/// Gives `set` where an input is set, and `clear` elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Select {
    pub input: usize,
    pub clear: Signal,
    pub set: Signal,
}

/// Some boolean functions as one binary decision diagram. A gate uses only those before it.
#[derive(Default)]
pub struct Selects {
    pub gates: Vec<Select>,
    pub outputs: Vec<Signal>,
}

impl Selects {
    /// `function` gives the outputs' bits for the inputs' bits, or `None` where they do not matter.
    fn of(inputs: usize, outputs: usize, function: impl Fn(usize) -> Option<u32>) -> Self {
        let rows: Vec<Option<u32>> = (0..1 << inputs).map(function).collect();
        let (mut selects, mut known) = (Self::default(), HashMap::new());
        for output in 0..outputs {
            let column: Vec<_> =
                rows.iter().map(|row| row.map(|bits| bits >> output & 1 == 1)).collect();
            let signal = selects.add(&column, &mut known);
            selects.outputs.push(signal);
        }
        selects
    }

    /// Splits a truth table on its highest input.
    fn add(&mut self, table: &[Option<bool>], known: &mut HashMap<Select, Signal>) -> Signal {
        let fits = |value: &dyn Fn(usize) -> bool| {
            table.iter().enumerate().all(|(row, wanted)| wanted.is_none_or(|it| it == value(row)))
        };
        let inputs = table.len().ilog2() as usize;
        if let Some(value) = [false, true].into_iter().find(|&value| fits(&|_| value)) {
            return Signal::Constant(value);
        } else if let Some(input) = (0..inputs).find(|&input| fits(&|row| row >> input & 1 == 1)) {
            return Signal::Input(input);
        }
        let (clear, set) = table.split_at(table.len() / 2);
        if clear.iter().zip(set).all(|(a, b)| a.zip(*b).is_none_or(|(a, b)| a == b)) {
            return self.add(&Vec::from_iter(clear.iter().zip(set).map(|(a, b)| a.or(*b))), known);
        }
        let gate =
            Select { input: inputs - 1, clear: self.add(clear, known), set: self.add(set, known) };
        *known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Signal::Gate(self.gates.len() - 1)
        })
    }
}
