//! As many worlds as a vector has lanes: filling them, stepping them and counting their cells.

use fearless_simd::{Simd, SimdBase, SimdInt};

use super::rules::{DecisionTree, Polynomials, WordRule};
use super::soups::Drawn;
use crate::engine::batch::job::{Counts, Polynomial, World, all_run_life};
use crate::engine::batch::kind::{Kind, Logic};
use crate::engine::cpu::logic::Life;
use crate::engine::cpu::plane::{Hexagonal, Moore, VonNeumann};
use crate::rule::Neighbourhood;

/// The vectors to step between two questions to the listener, which take about a millisecond.
const WORK_BETWEEN_QUESTIONS: usize = 1 << 18;

enum Method {
    Life,
    Counts(Neighbourhood),
    Shapes(DecisionTree),
}

pub struct Lanes<'a, S: Simd> {
    simd: S,
    kind: &'a Kind,
    method: Method,
    coefficients: [S::u32s; Polynomial::TERMS],
    /// Every layer of the state, one after another.
    pub now: Vec<S::u32s>,
    before: Vec<S::u32s>,
    /// This is empty if the worlds have no floor.
    seats: Vec<S::u32s>,
    /// The column that lies beyond a bounded edge.
    outside: Vec<S::u32s>,
    work_since_question: usize,
}

impl<'a, S: Simd> Lanes<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, kind: &'a Kind, worlds: &[World]) -> Self {
        let zero = S::u32s::splat(simd, 0);
        let method = match kind.logic {
            Logic::Counts(Neighbourhood::Moore) if all_run_life(worlds) => Method::Life,
            Logic::Counts(neighbourhood) => Method::Counts(neighbourhood),
            Logic::Shapes(map) => Method::Shapes(DecisionTree::of(map)),
        };
        Self {
            simd,
            kind,
            method,
            coefficients: [zero; Polynomial::TERMS],
            now: vec![zero; kind.state_words()],
            before: vec![zero; kind.state_words()],
            seats: vec![zero; if kind.has_floor { kind.words() } else { 0 }],
            outside: vec![zero; kind.rows()],
            work_since_question: 0,
        }
    }

    #[inline(always)]
    fn set_rule(&mut self, lane: usize, rule: Polynomial) {
        if let Method::Counts(_) = self.method {
            for (term, coefficient) in self.coefficients.iter_mut().enumerate() {
                coefficient[lane] = (rule.0 >> term & 1).wrapping_neg();
            }
        }
    }

    #[inline(always)]
    fn soup_layer(&mut self) -> &mut [S::u32s] {
        if self.kind.has_floor { &mut self.seats } else { &mut self.now }
    }

    /// Starts a world in every lane.
    #[inline(always)]
    pub fn fill_all(&mut self, worlds: &[World], soups: Drawn<'_>) {
        let simd = self.simd;
        for (lane, world) in worlds.iter().enumerate() {
            self.set_rule(lane, world.rule);
        }
        self.now.fill(S::u32s::splat(simd, 0));
        for (word, drawn) in self.soup_layer().iter_mut().zip(soups.words()) {
            *word = S::u32s::from_slice(simd, &drawn[..S::u32s::LEN]);
        }
    }

    /// Starts a world in one lane, and leaves the others as they are.
    #[inline(always)]
    pub fn fill(&mut self, lane: usize, world: &World, soup: Drawn<'_>) {
        self.set_rule(lane, world.rule);
        let overwritten = if self.kind.has_floor { 0 } else { self.kind.words() };
        for word in &mut self.now[overwritten..] {
            word[lane] = 0;
        }
        for (word, drawn) in self.soup_layer().iter_mut().zip(soup.words()) {
            word[lane] = drawn[0];
        }
    }

    #[inline(always)]
    pub fn is_time_to_ask(&mut self) -> bool {
        let is_time = self.work_since_question >= WORK_BETWEEN_QUESTIONS;
        if is_time {
            self.work_since_question = 0;
        }
        is_time
    }

    /// Takes every lane one generation on.
    #[inline(always)]
    pub fn step(&mut self) {
        std::mem::swap(&mut self.now, &mut self.before);
        let Self { simd, kind, coefficients, now, before, outside, .. } = self;
        let (simd, coefficients) = (*simd, &*coefficients);
        macro_rules! step_by {
            ($rule:expr) => {
                simd.vectorize(
                    #[inline(always)]
                    || step_cells(simd, kind, $rule, before, outside, now),
                )
            };
        }
        match &self.method {
            Method::Life => step_by!(&Life),
            Method::Counts(Neighbourhood::VonNeumann) => {
                step_by!(&Polynomials { counting: VonNeumann, coefficients })
            }
            Method::Counts(Neighbourhood::Hexagonal) => {
                step_by!(&Polynomials { counting: Hexagonal, coefficients })
            }
            Method::Counts(_) => step_by!(&Polynomials { counting: Moore, coefficients }),
            Method::Shapes(tree) => step_by!(tree),
        }
        for (cells, &seats) in self.now.iter_mut().zip(&self.seats) {
            *cells &= seats;
        }
        if self.kind.layers > 1 {
            self.age();
        }
        self.work_since_question += self.now.len();
    }

    /// Counts up the dying states, whose layers hold the binary digits of the state less one.
    #[inline(always)]
    fn age(&mut self) {
        let (words, last_age) = (self.kind.words(), self.kind.states - 2);
        let none = S::u32s::splat(self.simd, 0);
        for word in 0..words {
            let (mut is_dying, mut is_last) = (none, !none);
            for layer in 1..self.kind.layers {
                let digit = self.before[layer * words + word];
                is_dying |= digit;
                if last_age >> (layer - 1) & 1 == 1 {
                    is_last &= digit;
                }
            }
            let mut carry = is_dying | (self.before[word] & !self.now[word]);
            for layer in 1..self.kind.layers {
                let digit = self.before[layer * words + word];
                self.now[layer * words + word] = (digit ^ carry) & !is_last;
                carry &= digit;
            }
            self.now[word] &= !is_dying;
        }
    }

    /// The cells of one word that are not dead, and those that the last step changed.
    #[inline(always)]
    fn present_and_changed(&self, word: usize) -> [S::u32s; 2] {
        let (mut present, mut changed) = (self.now[word], self.now[word] ^ self.before[word]);
        for layer in 1..self.kind.layers {
            let at = layer * self.kind.words() + word;
            present |= self.now[at];
            changed |= self.now[at] ^ self.before[at];
        }
        [present, changed]
    }

    /// Each lane's population, and the number of its cells that the last step changed.
    #[inline(always)]
    pub fn count_all(&self) -> [S::u32s; 2] {
        let mut totals = [S::u32s::splat(self.simd, 0); 2];
        for word in 0..self.kind.words() {
            let [present, changed] = self.present_and_changed(word);
            totals = [totals[0] + present.count_ones(), totals[1] + changed.count_ones()];
        }
        totals
    }

    #[inline(always)]
    pub fn count(&self, lane: usize) -> Counts {
        let [populations, changes] = self.count_all();
        Counts { population: populations[lane], changed: changes[lane] }
    }
}

/// Writes to `out` which cells the rule's table lets live. It walks down each column with the last
/// two rows in registers.
#[inline(always)]
fn step_cells<S: Simd>(
    simd: S,
    kind: &Kind,
    rule: &impl WordRule<S::u32s>,
    cells: &[S::u32s],
    outside: &[S::u32s],
    out: &mut [S::u32s],
) {
    let (columns, rows) = (kind.columns(), kind.rows());
    let (column_at, outside) = (|index: usize| &cells[index * rows..][..rows], &outside[..rows]);
    for index in 0..columns {
        let (is_first, is_last) = (index == 0, index + 1 == columns);
        let before = if is_first { columns - 1 } else { index - 1 };
        let after = if is_last { 0 } else { index + 1 };
        let west = if is_first && !kind.wraps { outside } else { column_at(before) };
        let east = if is_last && !kind.wraps { outside } else { column_at(after) };
        let (centre, out) = (column_at(index), &mut out[index * rows..][..rows]);
        let (from_west, from_east) = (kind.last_bit(before), kind.last_bit(index));
        let own = S::u32s::splat(simd, kind.own_cells(index));
        // This is a macro because a closure would not inherit the caller's instruction set.
        macro_rules! row {
            ($y:expr) => {{
                let word = centre[$y];
                let west = (word << 1) | (west[$y] >> from_west);
                rule.row(west, word, (word >> 1) | (east[$y] << from_east))
            }};
        }
        let (first, dead) = (row!(0), rule.row(outside[0], outside[0], outside[0]));
        let (mut above, mut middle) = (if kind.wraps { row!(rows - 1) } else { dead }, first);
        for y in 1..rows {
            let below = row!(y);
            out[y - 1] = own & rule.lives([above, middle, below]);
            (above, middle) = (middle, below);
        }
        out[rows - 1] = own & rule.lives([above, middle, if kind.wraps { first } else { dead }]);
    }
}
