//! Runs a rule's circuit on the planes of a tile.
//!
//! The circuit becomes instructions for a machine with one accumulator. That accumulator is a
//! dozen vector registers, so each instruction does enough work to hide the cost of reading it.

use fearless_simd::{Simd, SimdBase};

use super::logic::digits;
use super::plane::{Columns, Counting, Moore};
use crate::rule::{Circuit, Gate, Operator, Wire};

/// The rows that are decided together. A column has a whole number of such blocks.
pub const BLOCK_ROWS: usize = 12;

// The workspace, counted in vectors: a block's three columns with a row above and below, the
// digits of its counts, and then whatever gates must be kept.
const PADDED_ROWS: usize = BLOCK_ROWS + 2;
const DIGITS_AT: usize = 3 * PADDED_ROWS;
const GATES_AT: usize = DIGITS_AT + 4 * BLOCK_ROWS;

#[derive(Clone, Copy)]
enum Operation {
    Load,
    Store,
    And,
    Or,
    Xor,
    AndNotOperand,
    AndNotAccumulator,
}

#[derive(Clone, Copy)]
struct Instruction {
    operation: Operation,
    /// The operand's place in the workspace.
    at: u32,
}

pub struct Program {
    instructions: Vec<Instruction>,
    is_negated: bool,
    counts: bool,
    /// In vectors.
    pub workspace: usize,
}

impl Program {
    pub fn of(circuit: &Circuit) -> Self {
        let mut readers = vec![0; circuit.gates.len()];
        for wire in circuit.wires_read() {
            if let Wire::Gate(gate) = wire {
                readers[gate] += 1;
            }
        }
        let mut compiler = Compiler {
            gates: &circuit.gates,
            readers,
            kept_at: vec![None; circuit.gates.len()],
            vacant: Vec::new(),
            program: Self {
                instructions: Vec::new(),
                is_negated: circuit.is_negated,
                counts: circuit.counts(),
                workspace: GATES_AT,
            },
        };
        compiler.accumulate(circuit.output);
        compiler.program
    }

    /// One generation of one plane, as [`Columns::step`].
    #[inline(always)]
    pub fn step<S: Simd>(
        &self,
        simd: S,
        old: &Columns<'_>,
        seats: Option<&[u32]>,
        workspace: &mut [u32],
        out: &mut [u32],
    ) {
        let lanes = S::u32s::LEN;
        let flip = S::u32s::splat(simd, if self.is_negated { !0 } else { 0 });
        for (block, out) in out.chunks_exact_mut(BLOCK_ROWS * lanes).enumerate() {
            gather(simd, old, block * BLOCK_ROWS, workspace);
            if self.counts {
                count(simd, workspace);
            }
            let mut rows = self.run(simd, workspace);
            if let Some(seats) = seats {
                let seats = &seats[block * out.len()..][..BLOCK_ROWS * lanes];
                for (row, cells) in rows.iter_mut().enumerate() {
                    *cells = ((*cells ^ flip) & load(simd, seats, row)) ^ flip;
                }
            }
            for (row, cells) in rows.into_iter().enumerate() {
                store::<S>(cells ^ flip, out, row);
            }
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, workspace: &mut [u32]) -> [S::u32s; BLOCK_ROWS] {
        let mut rows = [S::u32s::splat(simd, 0); BLOCK_ROWS];
        for &Instruction { operation, at } in &self.instructions {
            let start = at as usize * S::u32s::LEN;
            let operands = &mut workspace[start..start + BLOCK_ROWS * S::u32s::LEN];
            // A macro, because a closure would not inherit the caller's instruction set.
            macro_rules! each_row {
                ($held:pat, $operand:ident => $result:expr) => {
                    for row in 0..BLOCK_ROWS {
                        let ($held, $operand) = (rows[row], load(simd, operands, row));
                        rows[row] = $result;
                    }
                };
            }
            match operation {
                Operation::Load => each_row!(_, operand => operand),
                Operation::And => each_row!(held, operand => held & operand),
                Operation::Or => each_row!(held, operand => held | operand),
                Operation::Xor => each_row!(held, operand => held ^ operand),
                Operation::AndNotOperand => each_row!(held, operand => held & !operand),
                Operation::AndNotAccumulator => each_row!(held, operand => !held & operand),
                Operation::Store => {
                    for (row, &held) in rows.iter().enumerate() {
                        store::<S>(held, operands, row);
                    }
                }
            }
        }
        rows
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, words: &[u32], vector: usize) -> S::u32s {
    S::u32s::from_slice(simd, &words[vector * S::u32s::LEN..][..S::u32s::LEN])
}

#[inline(always)]
fn store<S: Simd>(cells: S::u32s, words: &mut [u32], vector: usize) {
    cells.store_slice(&mut words[vector * S::u32s::LEN..][..S::u32s::LEN]);
}

/// Copies the block that starts at the `first` vector of the planes, with the rows around it.
#[inline(always)]
fn gather<S: Simd>(simd: S, old: &Columns<'_>, first: usize, workspace: &mut [u32]) {
    let (lanes, end) = (S::u32s::LEN, first + BLOCK_ROWS);
    let row = first % old.depth;
    let columns = workspace.chunks_exact_mut(PADDED_ROWS * lanes);
    for (plane, padded) in [old.west, old.centre, old.east].into_iter().zip(columns) {
        let above = match row {
            0 => load(simd, plane, first + old.depth - 1) << 1,
            _ => load(simd, plane, first - 1),
        };
        let below = match old.depth - row {
            BLOCK_ROWS => load(simd, plane, first - row) >> 1,
            _ => load(simd, plane, end),
        };
        let block = &plane[first * lanes..][..BLOCK_ROWS * lanes];
        store::<S>(above, padded, 0);
        for row in 0..BLOCK_ROWS {
            store::<S>(load(simd, block, row), padded, row + 1);
        }
        store::<S>(below, padded, BLOCK_ROWS + 1);
    }
}

#[inline(always)]
fn count<S: Simd>(simd: S, workspace: &mut [u32]) {
    let (cells, counts) =
        workspace[..GATES_AT * S::u32s::LEN].split_at_mut(DIGITS_AT * S::u32s::LEN);
    macro_rules! row {
        ($row:expr) => {
            Moore.row(
                load(simd, cells, $row),
                load(simd, cells, PADDED_ROWS + $row),
                load(simd, cells, 2 * PADDED_ROWS + $row),
            )
        };
    }
    let (mut above, mut middle) = (row!(0), row!(1));
    for row in 0..BLOCK_ROWS {
        let below = row!(row + 2);
        for (index, digit) in digits(middle.sums(above, below)).into_iter().enumerate() {
            store::<S>(digit, counts, index * BLOCK_ROWS + row);
        }
        (above, middle) = (middle, below);
    }
}

struct Compiler<'a> {
    gates: &'a [Gate],
    /// For each gate, how many more times it will be read.
    readers: Vec<u32>,
    kept_at: Vec<Option<usize>>,
    /// Places that can be used again, which keeps the workspace within the first-level cache.
    vacant: Vec<usize>,
    program: Program,
}

impl Compiler<'_> {
    /// The gate behind `wire`, if it has yet to be worked out.
    fn pending(&self, wire: Wire) -> Option<usize> {
        match wire {
            Wire::Gate(gate) if self.kept_at[gate].is_none() => Some(gate),
            _ => None,
        }
    }

    /// Reads `wire` into the accumulator.
    fn accumulate(&mut self, wire: Wire) {
        let Some(gate) = self.pending(wire) else { return self.read(Operation::Load, wire) };
        self.work_out(gate);
        self.readers[gate] -= 1;
        if self.readers[gate] > 0 {
            self.keep(gate);
        }
    }

    fn work_out(&mut self, gate: usize) {
        let Gate { operator, left, right } = self.gates[gate];
        if let (Some(first), Some(_)) = (self.pending(left), self.pending(right)) {
            self.work_out(first);
            self.keep(first);
        }
        let holds_left = self.pending(left).is_some();
        let (held, operand) = if holds_left { (left, right) } else { (right, left) };
        self.accumulate(held);
        let operation = match operator {
            Operator::And => Operation::And,
            Operator::Or => Operation::Or,
            Operator::Xor => Operation::Xor,
            Operator::AndNot if holds_left => Operation::AndNotOperand,
            Operator::AndNot => Operation::AndNotAccumulator,
        };
        self.read(operation, operand);
    }

    fn keep(&mut self, gate: usize) {
        let at = self.vacant.pop().unwrap_or(self.program.workspace);
        self.program.workspace = self.program.workspace.max(at + BLOCK_ROWS);
        self.kept_at[gate] = Some(at);
        self.program.instructions.push(Instruction { operation: Operation::Store, at: at as u32 });
    }

    fn read(&mut self, operation: Operation, wire: Wire) {
        let at = match wire {
            Wire::Cell(place) => place % 3 * PADDED_ROWS + place / 3,
            Wire::CountDigit(digit) => DIGITS_AT + digit * BLOCK_ROWS,
            Wire::Gate(gate) => {
                let at = self.kept_at[gate].expect("a gate is kept before it is read");
                self.readers[gate] -= 1;
                self.vacant.extend((self.readers[gate] == 0).then_some(at));
                at
            }
        };
        self.program.instructions.push(Instruction { operation, at: at as u32 });
    }
}
