//! The cells just outside a world, as far as its rule can see. They are copied there before each
//! generation, so that no kernel needs to know what kind of edges there are.
//!
//! A layer of the rim is texels of 128 cells: first those to the left and right of each of the world's
//! rows, and then the whole rows above and below it. The right side starts with the texel in which the
//! world ends.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::device::Bytes;
use crate::engine::textures::layout::TEXEL_CELLS;
use crate::world::{Cell, Offset, Size, Spec};

pub const TEXEL_WORDS: usize = 4;

pub struct Rim {
    world: Size,
    pub reach: u32,
    /// The texels to the left of a row, and to its right.
    pub left: u32,
    pub right: u32,
    /// With none, the world has nothing around it.
    pub runs: Vec<Run>,
}

/// Words that lie side by side both in a row and in a layer of the rim.
pub struct Stretch {
    /// The first of them, counted from the world's left edge.
    pub in_row: i64,
    pub in_layer: Range<usize>,
}

/// Up to 32 cells in a line of the world, and where they go in one word of the rim.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Run {
    pub word: u32,
    pub first_bit: u8,
    pub length: u8,
    /// From each cell of the world to the next.
    pub step: [i8; 2],
    pub start: [u32; 2],
}

impl Run {
    pub fn cell(self, index: u8) -> Cell {
        let along = |axis: usize| {
            self.start[axis].wrapping_add_signed(i32::from(self.step[axis]) * i32::from(index))
        };
        Cell { x: along(0), y: along(1) }
    }

    /// Takes in `cell`, if that is next in line for `bit` of `word`.
    fn extend(&mut self, word: u32, bit: u8, cell: Cell) -> bool {
        let step =
            [cell.x.wrapping_sub(self.start[0]) as i8, cell.y.wrapping_sub(self.start[1]) as i8];
        let longer = Self {
            length: self.length + 1,
            step: if self.length == 1 { step } else { self.step },
            ..*self
        };
        let is_next = (word, bit) == (self.word, self.first_bit + self.length)
            && longer.cell(self.length) == cell;
        *self = if is_next { longer } else { *self };
        is_next
    }
}

impl Rim {
    /// With nothing in it.
    pub fn unfilled(spec: Spec) -> Self {
        let (world, reach) = (spec.size, spec.rule.range());
        let right = (world.width + reach).div_ceil(TEXEL_CELLS) - world.width / TEXEL_CELLS;
        Self { world, reach, left: reach.div_ceil(TEXEL_CELLS), right, runs: Vec::new() }
    }

    /// About the most memory that a world's rim takes.
    pub fn footprint(spec: Spec) -> Bytes {
        let (Size { width, height }, reach) = (spec.size, u64::from(spec.rule.range()));
        // A run ends with its word, or at an edge of the world.
        let runs_in = |cells: u64| cells.div_ceil(width.min(32).into()) + 1;
        let runs = 2 * u64::from(height) * runs_in(reach)
            + 2 * reach * runs_in(u64::from(width) + 2 * reach);
        let words = Self::unfilled(spec).texels() * TEXEL_WORDS * spec.state_layers().len();
        Bytes(if spec.topology().has_walls() {
            0
        } else {
            runs * size_of::<Run>() as u64 + 4 * words as u64
        })
    }

    pub fn of(spec: Spec) -> Self {
        let (mut rim, topology) = (Self::unfilled(spec), spec.topology());
        let (world, reach) = (rim.world, rim.reach);
        if topology.has_walls() {
            return rim;
        }
        let [width, height, reach] = [world.width, world.height, reach].map(i64::from);
        for y in -reach..height + reach {
            let resumed = if (0..height).contains(&y) { width } else { 0 };
            for x in (-reach..0).chain(resumed..width + reach) {
                let Some(cell) = topology.resolve(Offset { x, y }) else { continue };
                let texel =
                    rim.texel(x.div_euclid(TEXEL_CELLS.into()), y).expect("it is within reach");
                let within = x.rem_euclid(TEXEL_CELLS.into()) as usize;
                let (word, first_bit) =
                    ((TEXEL_WORDS * texel + within / 32) as u32, (within % 32) as u8);
                if !rim.runs.last_mut().is_some_and(|run| run.extend(word, first_bit, cell)) {
                    rim.runs.push(Run {
                        word,
                        first_bit,
                        length: 1,
                        step: [1, 0],
                        start: [cell.x, cell.y],
                    });
                }
            }
        }
        rim
    }

    /// The first texel of a row that has cells past the world's right edge.
    fn right_start(&self) -> u32 {
        self.world.width / TEXEL_CELLS
    }

    /// In one layer.
    pub fn texels(&self) -> usize {
        let sides = (self.left + self.right) as usize;
        self.world.height as usize * sides
            + 2 * self.reach as usize * (sides + self.right_start() as usize)
    }

    /// The parts of row `y` that lie in the rim.
    #[inline]
    pub fn stretches(&self, y: i64) -> [Option<Stretch>; 2] {
        let (left, right, start) =
            (self.left as usize, self.right as usize, self.right_start() as usize);
        let stretch = |column: i64, texels: usize| {
            let first = TEXEL_WORDS * self.texel(column, y)?;
            Some(Stretch {
                in_row: TEXEL_WORDS as i64 * column,
                in_layer: first..first + TEXEL_WORDS * texels,
            })
        };
        if (0..self.world.height.into()).contains(&y) {
            [stretch(-(left as i64), left), stretch(start as i64, right)]
        } else {
            [stretch(-(left as i64), left + start + right), None]
        }
    }

    /// Where a texel lies in a layer, if it is part of the rim. `rim_texel` in
    /// `shaders/general/cells.wgsl` is the same.
    #[inline]
    fn texel(&self, column: i64, y: i64) -> Option<usize> {
        let [left, right, start, reach, height] =
            [self.left, self.right, self.right_start(), self.reach, self.world.height]
                .map(i64::from);
        if !(-left..start + right).contains(&column) || !(-reach..height + reach).contains(&y) {
            return None;
        }
        let index = match (y, column) {
            _ if !(0..height).contains(&y) => {
                let row = if y < 0 { y + reach } else { y - height + reach };
                height * (left + right) + row * (left + start + right) + left + column
            }
            (_, ..0) => y * (left + right) + left + column,
            _ if column >= start => y * (left + right) + left + column - start,
            _ => return None,
        };
        Some(index as usize)
    }
}
