//! Runs a circuit over the layers.

use fearless_simd::dispatch;

use super::source::{Source, Target, words_of};
use crate::engine::cpu::SimdLevel;
use crate::engine::cpu::flat::FlatStepper;
use crate::engine::general::{LayerCircuit, Selects, Signal};
use crate::world::Region;

/// Gates work on this many words at a time, so that all their results stay in the first-level cache.
const CHUNK: usize = 128;
/// The rows that are worked on together.
const ROWS: u32 = 30;

type Chunk = [u32; CHUNK];

pub struct CircuitKernel {
    level: SimdLevel,
    circuit: LayerCircuit,
    steppers: Vec<FlatStepper>,
}

#[derive(Default)]
pub struct Scratch {
    /// Each holds rows with a halo: the layers, the tests, and then the results.
    planes: Vec<Vec<Chunk>>,
    gates: Vec<Chunk>,
}

impl CircuitKernel {
    pub fn new(level: SimdLevel, circuit: LayerCircuit) -> Self {
        let steppers =
            circuit.tests.iter().map(|test| FlatStepper::new(level, test.rule)).collect();
        Self { level, circuit, steppers }
    }

    pub fn step(
        &self,
        source: &Source<'_>,
        part: Region,
        target: &mut Target<'_>,
        scratch: &mut Scratch,
    ) {
        let (words, layers, Scratch { planes, gates }) =
            (words_of(part), source.state.len(), scratch);
        let (stride, inputs) = (words.len() + 2, layers + self.steppers.len());
        planes.resize(inputs + layers, Vec::new());
        for top in (part.y..part.bottom()).step_by(ROWS as usize) {
            let rows = ROWS.min(part.bottom() - top) as usize;
            // A stepper needs a whole vector besides the first and the last row.
            let chunks = ((rows + 2) * stride + 16).div_ceil(CHUNK);
            planes.iter_mut().for_each(|plane| plane.resize(chunks, [0; _]));
            for (layer, plane) in planes[..layers].iter_mut().enumerate() {
                let ys = i64::from(top) - 1..=i64::from(top) + rows as i64;
                for (row, y) in plane.as_flattened_mut().chunks_exact_mut(stride).zip(ys) {
                    source.row(layer, y, words.start as i64 - 1, row);
                }
            }
            let (known, results) = planes.split_at_mut(inputs);
            let (cells, outcomes) = known.split_at_mut(layers);
            for ((test, stepper), outcome) in
                self.circuit.tests.iter().zip(&self.steppers).zip(outcomes)
            {
                let alive = self.evaluate(&test.alive, cells, results, gates)[0];
                stepper.step_words(stride, alive, outcome.as_flattened_mut());
            }
            for (layer, next) in
                self.evaluate(&self.circuit.next, known, results, gates).iter().enumerate()
            {
                for (row, y) in next.chunks_exact(stride).skip(1).take(rows).zip(top..) {
                    target.row(layer, y, words.clone()).copy_from_slice(&row[1..stride - 1]);
                }
            }
        }
    }

    /// The plane of each output: one of the `inputs`, or else one of the `results`, which this fills.
    fn evaluate<'a>(
        &self,
        selects: &Selects,
        inputs: &'a [Vec<Chunk>],
        results: &'a mut [Vec<Chunk>],
        gates: &mut Vec<Chunk>,
    ) -> Vec<&'a [u32]> {
        static CONSTANTS: [Chunk; 2] = [[0; _], [!0; _]];
        gates.resize(gates.len().max(selects.gates.len()), [0; _]);
        dispatch!(self.level.level, _ => for chunk in 0..inputs[0].len() {
            for (index, gate) in selects.gates.iter().enumerate() {
                let (earlier, own) = gates.split_at_mut(index);
                let [condition, clear, set] = [Signal::Input(gate.input), gate.clear, gate.set].map(|signal| match signal {
                    Signal::Constant(value) => &CONSTANTS[usize::from(value)],
                    Signal::Input(input) => &inputs[input][chunk],
                    Signal::Gate(gate) => &earlier[gate],
                });
                select(condition, clear, set, &mut own[0]);
            }
            for (&output, result) in selects.outputs.iter().zip(&mut *results) {
                match output {
                    Signal::Constant(value) => result[chunk] = CONSTANTS[usize::from(value)],
                    Signal::Gate(gate) => result[chunk] = gates[gate],
                    Signal::Input(_) => {}
                }
            }
        });
        let plane = |(&output, result): (&Signal, &'a Vec<Chunk>)| match output {
            Signal::Input(input) => inputs[input].as_flattened(),
            _ => result.as_flattened(),
        };
        selects.outputs.iter().zip(&*results).map(plane).collect()
    }
}

#[inline(always)]
fn select(condition: &Chunk, clear: &Chunk, set: &Chunk, out: &mut Chunk) {
    for word in 0..CHUNK {
        out[word] = condition[word] & set[word] | !condition[word] & clear[word];
    }
}
