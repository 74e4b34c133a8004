//! A rule's table as boolean logic, which decides a whole word of cells at once.
//!
//! A totalistic table has five inputs, few enough to search for the cheapest [`Formula`]. Any other
//! has nine, and gets a [`Circuit`] whose gates are shared.

mod formula;
mod network;
mod synthesis;
mod three_input;
mod truth;

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

pub use formula::{Formula, Input};
use lru::LruCache;
pub use network::{Goal, Network, Node};
use parking_lot::Mutex;
pub use three_input::{Signal, three_input_gates};

use super::Map;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wire {
    /// One of the nine cells, in reading order from the north-west.
    Cell(usize),
    /// A binary digit of how many of the eight neighbours are alive, 0 being the least significant.
    CountDigit(usize),
    /// The output of an earlier gate.
    Gate(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Xor,
    /// The left input and not the right.
    AndNot,
}

#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub operator: Operator,
    pub left: Wire,
    pub right: Wire,
}

/// Says whether a cell lives. Every gate is needed.
#[derive(Debug)]
pub struct Circuit {
    pub gates: Vec<Gate>,
    pub output: Wire,
    pub is_negated: bool,
}

impl Circuit {
    /// `map` must not be constant. The search takes some milliseconds, so its results are kept.
    pub fn of(map: Map) -> Arc<Self> {
        const MOST_KEPT: NonZeroUsize = NonZeroUsize::new(256).unwrap();
        static KNOWN: LazyLock<Mutex<LruCache<Map, Arc<Circuit>>>> =
            LazyLock::new(|| Mutex::new(LruCache::new(MOST_KEPT)));
        if let Some(known) = KNOWN.lock().get(&map) {
            return known.clone();
        }
        let circuit = Arc::new(synthesis::search(map));
        log::debug!("the table takes {} gates", circuit.gates.len());
        KNOWN.lock().put(map, circuit.clone());
        circuit
    }

    /// Whether the neighbours must be counted first.
    fn counts(&self) -> bool {
        let mut inputs = self.gates.iter().flat_map(|gate| [gate.left, gate.right]);
        inputs.any(|wire| matches!(wire, Wire::CountDigit(_)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_shaped_rule, rule, seeded};

    fn evaluate(circuit: &Circuit, index: usize) -> bool {
        let read = |gates: &[bool], wire| match wire {
            Wire::Cell(place) => index >> (8 - place) & 1 == 1,
            Wire::CountDigit(digit) => (index & !16).count_ones() >> digit & 1 == 1,
            Wire::Gate(gate) => gates[gate],
        };
        let mut gates = Vec::new();
        for gate in &circuit.gates {
            let (left, right) = (read(&gates, gate.left), read(&gates, gate.right));
            gates.push(match gate.operator {
                Operator::And => left & right,
                Operator::Or => left | right,
                Operator::Xor => left ^ right,
                Operator::AndNot => left & !right,
            });
        }
        read(&gates, circuit.output) ^ circuit.is_negated
    }

    #[test]
    fn a_few_letters_take_few_gates() {
        for text in ["B2-a/S12", "B3/S2-i34q"] {
            let gates = Circuit::of(rule(text).table().map()).gates.len();
            assert!(gates <= 32, "{text} takes {gates}");
        }
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_circuit_equals_its_table(rule in any_shaped_rule()) {
            let (map, circuit) = (rule.table().map(), Circuit::of(rule.table().map()));
            prop_assert!((0..512).all(|index| evaluate(&circuit, index) == map.entry(index)));
            prop_assert!(circuit.gates.len() < 240, "{} gates", circuit.gates.len());
        }
    }
}
