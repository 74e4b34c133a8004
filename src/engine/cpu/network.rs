//! Runs a network of gates on whole planes, one gate at a time.

use std::mem::take;

use fearless_simd::{Simd, SimdBase, dispatch};

use super::SimdLevel;
use super::gate::{apply, pick, with_table};
use crate::rule::{Network, Node};

/// A network whose signals have been given planes. A plane is used again as soon as its signal is no
/// longer needed, so that few are in the cache at once.
pub struct Gates {
    steps: Vec<Step>,
    /// The plane of each output.
    pub outputs: Vec<usize>,
    pub planes: usize,
}

struct Step {
    /// Its operands are planes.
    node: Node,
    result: usize,
}

impl Gates {
    /// The inputs are the first planes. No plane before `first_free` is written to.
    pub fn new(network: &Network, first_free: usize) -> Self {
        let mut places: Vec<usize> = (0..network.inputs).collect();
        let mut steps = Vec::new();
        for (index, node) in network.nodes.iter().enumerate() {
            let needed = network.nodes[index..]
                .iter()
                .flat_map(|node| &node.operands)
                .chain(&network.outputs);
            let is_free =
                |plane: &usize| needed.clone().all(|&signal| places.get(signal) != Some(plane));
            let result = (first_free..).find(is_free).expect("there is no end to them");
            steps.push(Step {
                node: Node { operands: node.operands.map(|signal| places[signal]), ..*node },
                result,
            });
            places.push(result);
        }
        Self {
            steps,
            outputs: network.outputs.iter().map(|&signal| places[signal]).collect(),
            planes: places.iter().fold(first_free, |planes, place| planes.max(place + 1)),
        }
    }

    /// All the planes have the same whole number of vectors.
    pub fn run(&self, level: SimdLevel, planes: &mut [&mut [u32]]) {
        dispatch!(level.level, simd => for Step { node, result } in &self.steps {
            let (out, [a, b, c]) = (take(&mut planes[*result]), node.operands);
            let inputs = [&planes[a][..out.len()], &planes[b][..out.len()], &planes[c][..out.len()]];
            run_gate(simd, node.table, inputs, out);
            planes[*result] = out;
        });
    }
}

#[inline(always)]
fn run_gate<S: Simd>(simd: S, table: u8, [a, b, c]: [&[u32]; 3], out: &mut [u32]) {
    let lanes = S::u32s::LEN;
    macro_rules! for_each_vector {
        ($inputs:ident => $result:expr) => {
            for at in 0..out.len() / lanes {
                let words = at * lanes..(at + 1) * lanes;
                let $inputs = [
                    S::u32s::from_slice(simd, &a[words.clone()]),
                    S::u32s::from_slice(simd, &b[words.clone()]),
                    S::u32s::from_slice(simd, &c[words.clone()]),
                ];
                $result.store_slice(&mut out[words]);
            }
        };
    }
    // Each loop is a function of its own, which keeps the stack small in an unoptimised build.
    // A loop for each table takes long to compile, so the older instruction sets of x86 go without.
    if const { S::u32s::LEN > 4 || cfg!(target_arch = "aarch64") } {
        with_table!(table, TABLE => simd.vectorize(#[inline(always)] || for_each_vector!(inputs => apply::<TABLE, _>(inputs))));
    } else {
        let mut entries = [S::u32s::splat(simd, 0); 8];
        (0..8).filter(|at| table >> at & 1 == 1).for_each(|at| entries[at] = !entries[at]);
        for_each_vector!(inputs => pick(entries, inputs));
    }
}

/// Kills whatever is on floor.
pub fn keep_to_seats(level: SimdLevel, cells: &mut [u32], seats: &[u32]) {
    dispatch!(level.level, _ => for (cells, seats) in cells.iter_mut().zip(seats) {
        *cells &= seats;
    });
}
