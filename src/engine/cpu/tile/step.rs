//! Advances a tile by one generation, one plane at a time.

use std::mem::{replace, swap, take};

use fearless_simd::{Simd, SimdBase, dispatch};

use super::{Plane, Tile, TileConfig, TileExtent};
use crate::engine::cpu::circuit::CompiledCircuit;
use crate::engine::cpu::method::BlockKernel;
use crate::engine::cpu::network::mask_to_seats;
use crate::engine::cpu::plane::Columns;
use crate::engine::cpu::{SimdLevel, ageing};
use crate::engine::general::LayerCircuit;
use crate::rule::Counted;
use crate::world::Spec;

/// The compiled rule that steps a tile.
pub(crate) enum TileLogic {
    /// A table of the 3x3 block, with or without dying states.
    Block(BlockKernel),
    Circuit(CompiledCircuit),
}

impl TileLogic {
    pub(crate) fn of(spec: Spec) -> Self {
        match spec.rule.block() {
            Some(_) => Self::Block(BlockKernel::of(spec.rule)),
            None => Self::Circuit(CompiledCircuit::new(
                &LayerCircuit::of(spec).expect("no other rule is fused"),
            )),
        }
    }

    /// The number of temporary planes for a tile of some `slabs`. A new plane is written while the
    /// old adjacent planes and the ends of all slabs are still needed, and one more plane holds the
    /// neighbours across word boundaries.
    pub(super) fn spare_planes(&self, slabs: usize) -> usize {
        match self {
            Self::Block(_) => 3 + 2 * slabs,
            Self::Circuit(circuit) => 1 + (3 + 2 * slabs) * circuit.tests.len() + circuit.planes(),
        }
    }
}

/// The planes that one test of the 3x3 block reads.
struct TestInput<'p, 'a> {
    extent: TileExtent,
    /// Plane 0 and plane 31 of each slab.
    ends: &'p [[Plane<'a>; 2]],
    /// The slab that is being stepped, and its other planes.
    slab: usize,
    inner: &'p [Plane<'a>; 32],
}

impl<'a> Tile<'a> {
    pub(crate) fn step(&mut self) {
        let across = self.spare_plane();
        match self.config.logic {
            TileLogic::Block(kernel) => self.step_block(kernel, across),
            TileLogic::Circuit(circuit) => self.step_circuit(circuit, across),
        }
        self.spare.extend(self.ends.drain(..).flatten().chain([across]));
    }

    fn spare_plane(&mut self) -> Plane<'a> {
        self.spare.pop().expect("a plane is freed for each that is taken")
    }

    fn step_block(&mut self, kernel: &BlockKernel, across: &mut [u32]) {
        let (config, level, extent) = (self.config, self.config.level, self.extent);
        let Self { state, seats, ends, spare, is_cached, .. } = self;
        let (cells, dying) = state.split_first_mut().expect("there is a layer of live cells");
        ends.extend(cells.chunks_mut(32).map(|slab| [0, 31].map(|c| take(&mut slab[c]))));
        for slab in 0..ends.len() {
            // A new plane replaces the old one only after its east neighbour has been computed.
            let mut previous: Plane<'a> = &mut [];
            for c in 0..32 {
                let index = 32 * slab + c;
                let out = spare.pop().expect("a plane is freed for each that is taken");
                let upcoming = if *is_cached { &[] } else { upcoming(cells, ends, index) };
                let inner = cells[32 * slab..].first_chunk().expect("a slab has 32 planes");
                let input = TestInput { extent, ends, slab, inner };
                let columns = input.columns(level, c, across, upcoming);
                kernel.step(level, &columns, out);
                if let Some(seats) = seats {
                    mask_to_seats(level, out, seats[index]);
                }
                if !dying.is_empty() {
                    age(config, columns.centre, out, dying, index);
                }
                match c {
                    0 => {}
                    1 => cells[index - 1] = previous,
                    _ => spare.push(replace(&mut cells[index - 1], previous)),
                }
                previous = out;
            }
            cells[32 * slab + 31] = previous;
        }
    }

    /// The layers are updated in place, so the inputs of the tests are computed one plane ahead.
    fn step_circuit(&mut self, circuit: &CompiledCircuit, across: &mut [u32]) {
        let (level, extent, tests) = (self.config.level, self.extent, circuit.tests.len());
        let (layers, planes) = (self.state.len(), self.state[0].len());
        let slabs = planes / 32;
        let mut signals = self.spare.split_off(self.spare.len() - circuit.planes());
        self.ends.resize_with(tests * slabs, Default::default);
        for (slab, end) in (0..slabs).flat_map(|slab| [(slab, 0), (slab, 1)]) {
            let inputs = self.test_inputs(circuit, 32 * slab + 31 * end, &mut signals);
            for (ends, input) in self.ends.chunks_exact_mut(slabs).zip(inputs) {
                ends[slab][end] = input;
            }
        }
        let mut inner: [[Plane<'a>; 32]; Counted::MAX_TESTS] = Default::default();
        for index in 0..planes {
            let c = index % 32;
            if c < 30 {
                let inputs = self.test_inputs(circuit, index + 1, &mut signals);
                inner.iter_mut().zip(inputs).for_each(|(inner, input)| inner[c + 1] = input);
            }
            for (at, (test, ends)) in circuit.tests.iter().zip(self.ends.chunks(slabs)).enumerate()
            {
                let input = TestInput { extent, ends, slab: index / 32, inner: &inner[at] };
                let layer = &self.state[at.min(layers - 1)];
                let upcoming = if self.is_cached { &[] } else { upcoming(layer, ends, index) };
                test.step(level, &input.columns(level, c, across, upcoming), signals[layers + at]);
            }
            self.swap_layers(index, &mut signals);
            circuit.next.run(level, &mut signals);
            for (layer, &output) in circuit.next.outputs.iter().enumerate() {
                signals.swap(layer, output);
                if let Some(seats) = &self.seats {
                    mask_to_seats(level, signals[layer], seats[index]);
                }
            }
            self.swap_layers(index, &mut signals);
            if c >= 2 {
                self.spare.extend(inner[..tests].iter_mut().map(|inner| take(&mut inner[c - 1])));
            }
        }
        self.spare.extend(signals);
    }

    /// Computes the cells of one plane that count as alive in each of the circuit's tests.
    fn test_inputs(
        &mut self,
        circuit: &CompiledCircuit,
        index: usize,
        signals: &mut [Plane<'a>],
    ) -> [Plane<'a>; Counted::MAX_TESTS] {
        self.swap_layers(index, signals);
        circuit.alive.run(self.config.level, signals);
        self.swap_layers(index, signals);
        let mut inputs: [Plane<'a>; Counted::MAX_TESTS] = Default::default();
        for (input, &output) in inputs.iter_mut().zip(&circuit.alive.outputs) {
            *input = replace(&mut signals[output], self.spare_plane());
        }
        inputs
    }

    /// Swaps one plane of each state layer with the corresponding entry of `signals`.
    fn swap_layers(&mut self, index: usize, signals: &mut [Plane<'a>]) {
        self.state
            .iter_mut()
            .zip(signals)
            .for_each(|(layer, other)| swap(&mut layer[index], other));
    }
}

/// Advances plane `index` of the `dying` layers. See [`ageing::age`].
fn age(
    config: TileConfig<'_>,
    alive: &[u32],
    lives: &mut [u32],
    dying: &mut [Vec<Plane<'_>>],
    index: usize,
) {
    let (mut digits, count): ([&mut [u32]; 8], _) = (Default::default(), dying.len());
    digits.iter_mut().zip(dying).for_each(|(digit, layer)| *digit = layer[index]);
    ageing::age(config.level, config.spec.rule, alive, lives, &mut digits[..count]);
}

/// The plane of a `layer` that is read first after plane `index` has been stepped. A slab's first
/// and last planes are read from `ends`.
#[inline(always)]
fn upcoming<'p>(layer: &'p [Plane<'_>], ends: &'p [[Plane<'_>; 2]], index: usize) -> &'p [u32] {
    match index % 32 {
        c @ (29 | 30) => ends.get(index / 32 + 1).unwrap_or(&ends[0])[c - 29],
        _ => layer.get(index + 2).unwrap_or(&layer[1]),
    }
}

impl<'p> TestInput<'p, '_> {
    /// Returns plane `c` and its neighbours. For the first and last planes of a slab, one neighbour
    /// is built in `across`.
    #[inline(always)]
    fn columns(
        &self,
        level: SimdLevel,
        c: usize,
        across: &'p mut [u32],
        upcoming: &'p [u32],
    ) -> Columns<'p> {
        let TileExtent { depth, wraps_across, wraps_down, .. } = self.extent;
        let (slab, last) = (self.slab, self.ends.len() - 1);
        let [first_plane, last_plane] = &self.ends[slab];
        if c == 0 {
            let west = slab.checked_sub(1).or(wraps_across.then_some(last));
            let west = west.map(|slab| &*self.ends[slab][1]);
            dispatch!(level.level, simd => words_before(simd, west, last_plane, depth, across));
        } else if c == 31 {
            let east = if slab < last { Some(slab + 1) } else { wraps_across.then_some(0) };
            let east = east.map(|slab| &*self.ends[slab][0]);
            dispatch!(level.level, simd => words_after(simd, first_plane, east, depth, across));
        }
        let [west, centre, east]: [&[u32]; 3] = match c {
            0 => [across, first_plane, self.inner[1]],
            1 => [first_plane, self.inner[1], self.inner[2]],
            2..30 => [self.inner[c - 1], self.inner[c], self.inner[c + 1]],
            30 => [self.inner[29], self.inner[30], last_plane],
            _ => [self.inner[30], last_plane, across],
        };
        Columns { west, centre, east, depth, wraps_down, upcoming }
    }
}

/// Shifts a plane one word to the right. Words enter from the same plane of the slab to the `west`,
/// and are zero if there is none.
#[inline(always)]
fn words_before<S: Simd>(
    simd: S,
    west: Option<&[u32]>,
    plane: &[u32],
    depth: usize,
    moved: &mut [u32],
) {
    let column = depth * S::u32s::LEN;
    let (first, others) = moved.split_at_mut(column);
    slide::<S, true>(simd, west.map(|west| &west[west.len() - column..]), Some(plane), first);
    slide::<S, true>(simd, Some(plane), Some(&plane[column..]), others);
}

/// Shifts a plane one word to the left. Words enter from the slab to the `east`.
#[inline(always)]
fn words_after<S: Simd>(
    simd: S,
    plane: &[u32],
    east: Option<&[u32]>,
    depth: usize,
    moved: &mut [u32],
) {
    let column = depth * S::u32s::LEN;
    let (others, last) = moved.split_at_mut(plane.len() - column);
    slide::<S, false>(simd, Some(plane), Some(&plane[column..]), others);
    slide::<S, false>(simd, Some(&plane[others.len()..]), east, last);
}

/// Joins each vector of `left` to the corresponding one of `right`, and writes the vector that starts
/// one word before the right one, or else one word into the left one. `None` stands for zeros.
#[inline(always)]
fn slide<S: Simd, const IS_BEFORE_RIGHT: bool>(
    simd: S,
    left: Option<&[u32]>,
    right: Option<&[u32]>,
    out: &mut [u32],
) {
    let (lanes, length) = (S::u32s::LEN, out.len());
    let sides = [left.map(|words| &words[..length]), right.map(|words| &words[..length])];
    for at in (0..length / lanes).map(|index| index * lanes) {
        let mut vectors = [S::u32s::splat(simd, 0); 2];
        for (vector, side) in vectors.iter_mut().zip(sides) {
            if let Some(words) = side {
                *vector = S::u32s::from_slice(simd, &words[at..at + lanes]);
            }
        }
        let [left, right] = vectors;
        let words = match const { if IS_BEFORE_RIGHT { S::u32s::LEN - 1 } else { 1 } } {
            1 => left.slide::<1>(right),
            3 => left.slide::<3>(right),
            7 => left.slide::<7>(right),
            15 => left.slide::<15>(right),
            _ => unreachable!("a vector has 128, 256 or 512 bits"),
        };
        words.store_slice(&mut out[at..at + lanes]);
    }
}
