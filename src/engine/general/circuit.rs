//! A rule as boolean logic over the layers: a few tests of the 3x3 block, and a function of those and
//! of the cell's own layers.

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

use lru::LruCache;
use parking_lot::Mutex;

use crate::rule::{Counted, Form, Goal, Neighbours, Network, Node, Rule, Test, Tree};
use crate::world::{Layer, Spec};

pub struct LayerCircuit {
    /// Each has two states.
    pub tests: Vec<Rule>,
    /// From the layers to the cells that each test counts as alive.
    pub alive: Network,
    /// From the layers and then the tests, to the next layers.
    pub next: Network,
}

impl LayerCircuit {
    /// The search for gates takes some milliseconds, so its results are kept.
    pub fn of(spec: Spec) -> Option<Arc<Self>> {
        static KNOWN: LazyLock<Mutex<LruCache<Rule, Arc<LayerCircuit>>>> =
            LazyLock::new(|| Mutex::new(LruCache::new(const { NonZeroUsize::new(64).unwrap() })));
        match spec.rule.form() {
            Form::Block(table) => Some(Arc::new(Self::ageing(Rule::LifeLike(table)))),
            Form::Tree(tree) => tree.counted.as_ref().map(|counted| {
                let search = || {
                    Arc::new(Self::of_counted(counted, tree.states as usize, spec.state_layers()))
                };
                KNOWN.lock().get_or_insert(spec.rule, search).clone()
            }),
            Form::Sums(_) => None,
        }
    }

    /// For a world whose cells all lie in its first few `layers`, if they are sure to stay there. Most History
    /// patterns have no marked cells and no boundary, which leaves one test and half the layers.
    pub fn within(spec: Spec, layers: usize) -> Option<Self> {
        let Form::Tree(Tree { counted: Some(Counted { tests, next }), states: all, .. }) =
            spec.rule.form()
        else {
            return None;
        };
        let (all, states) = (*all as usize, 1 + (1 << (layers - 1)));
        if states >= all {
            return None;
        }
        // A test that counts none of these states has a fixed outcome.
        let counts = |test: &Test| test.states.iter().any(|&state| usize::from(state) < states);
        let next = (0..1usize << tests.len())
            .filter(|outcomes| {
                let is_possible = |(test, at): (&Test, usize)| {
                    counts(test)
                        || test.rule.lives(false, Neighbours::NONE) == (outcomes >> at & 1 == 1)
                };
                tests.iter().zip(0..).all(is_possible)
            })
            .flat_map(|outcomes| &next[all * outcomes..][..states]);
        let fewer = Counted {
            tests: tests.iter().filter(|test| counts(test)).cloned().collect(),
            next: next.copied().collect(),
        };
        let is_closed = fewer.next.iter().all(|&state| usize::from(state) < states);
        is_closed.then(|| Self::of_counted(&fewer, states, &spec.state_layers()[..layers]))
    }

    /// One test of the live cells, and a binary counter of the dying states.
    fn ageing(rule: Rule) -> Self {
        let layers = 1 + rule.dying_digits() as usize;
        let (mut alive, mut next) = (Network::new(layers), Network::new(layers + 1));
        alive.add_output(0);
        let (digits, lives) = (1..layers, layers);
        let mut all_of = |signals: &mut dyn Iterator<Item = usize>, join: fn(u8, u8, u8) -> u8| {
            signals.reduce(|all, digit| next.add(Node::new([all, digit, digit], join)))
        };
        // The counter never passes the last state, so having all of that state's ones is being in it.
        let mut last_ones =
            digits.clone().filter(|layer| (rule.states() - 2) >> (layer - 1) & 1 == 1);
        let is_last = all_of(&mut last_ones, |a, b, _| a & b);
        if let Some((is_dying, is_last)) = all_of(&mut digits.clone(), |a, b, _| a | b).zip(is_last)
        {
            let cells =
                next.add(Node::new([lives, is_dying, is_dying], |lives, dying, _| lives & !dying));
            next.add_output(cells);
            let mut carry = next.add(Node::new([0, lives, is_dying], |alive, lives, dying| {
                dying | (alive & !lives)
            }));
            for digit in digits {
                let sum = next.add(Node::new([digit, carry, is_last], |digit, carry, last| {
                    (digit ^ carry) & !last
                }));
                next.add_output(sum);
                carry = next.add(Node::new([digit, carry, carry], |digit, carry, _| digit & carry));
            }
            next.nodes.pop();
        } else {
            next.add_output(lives);
        }
        Self { tests: vec![rule.with_states(2)], alive, next }
    }

    /// The cases are the entries of `next`. Layers that spell no state are none, so the logic may do as it
    /// likes with those.
    fn of_counted(Counted { tests, next }: &Counted, states: usize, layers: &[Layer]) -> Self {
        let goal = |is_set: &dyn Fn(usize) -> bool| {
            let ones: u64 = (0..next.len()).map(|case| u64::from(is_set(case)) << case).sum();
            Goal { ones, zeros: !ones & !0 >> (64 - next.len()) }
        };
        let own = |case: usize| (case % states) as u8;
        let own_layers = layers.iter().map(|layer| goal(&|case| layer.bit_of(own(case))).ones);
        let outcomes =
            (0..tests.len()).map(|test| goal(&|case| (case / states) >> test & 1 == 1).ones);
        let alive = tests.iter().map(|test| goal(&|case| test.states.contains(&own(case))));
        let next_layers = layers.iter().map(|layer| goal(&|case| layer.bit_of(next[case])));
        Self {
            tests: tests.iter().map(|test| Rule::LifeLike(test.rule)).collect(),
            alive: Network::meeting(own_layers.clone().collect(), alive),
            next: Network::meeting(own_layers.chain(outcomes).collect(), next_layers),
        }
    }
}
