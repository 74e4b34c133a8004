//! The ways in which the stepping kernel can divide its work.

use std::fmt;
use std::str::FromStr;

use super::layout::TEXEL_CELLS;
use crate::device::{Adapter, Item};
use crate::rule::Rule;
use crate::world::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An invocation walks down a tile, with this many rows written out in its loop.
    Strip { unrolled_rows: u32 },
    /// `lanes` invocations hold `rows` rows each, and share them through workgroup memory.
    Workgroup { lanes: u32, rows: u32 },
    /// Each invocation of a subgroup holds `rows` rows, and they share them by shuffle.
    Subgroup { rows: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub form: Form,
    /// Generations a pass: at most [`crate::engine::sleep::WATCHED_GENERATIONS`], which the halo has room for.
    pub generations: u32,
}

impl Shape {
    /// For cards, the most promising first. They want many invocations with few registers each.
    /// A CPU wants few long ones, so the strips at the end are for software adapters.
    pub const ALL: [Self; 9] = [
        Self { form: Form::Workgroup { lanes: 64, rows: 4 }, generations: 12 },
        Self { form: Form::Subgroup { rows: 4 }, generations: 8 },
        Self { form: Form::Workgroup { lanes: 128, rows: 2 }, generations: 12 },
        Self { form: Form::Workgroup { lanes: 128, rows: 1 }, generations: 8 },
        Self { form: Form::Workgroup { lanes: 128, rows: 4 }, generations: 12 },
        Self { form: Form::Subgroup { rows: 8 }, generations: 12 },
        Self { form: Form::Strip { unrolled_rows: 1 }, generations: 4 },
        Self { form: Form::Strip { unrolled_rows: 4 }, generations: 8 },
        Self { form: Form::Strip { unrolled_rows: 4 }, generations: 12 },
    ];

    /// Invocations in a workgroup of subgroups: a multiple of any size that those may have.
    pub const SUBGROUP_LANES: u32 = 128;

    /// The shapes that `adapter` can run, the most promising first.
    pub fn candidates(adapter: &Adapter) -> Vec<Self> {
        let mut shapes: Vec<Self> =
            Self::ALL.into_iter().filter(|shape| shape.runs_on(adapter)).collect();
        if adapter.is_software() {
            shapes.reverse();
        }
        shapes
    }

    fn runs_on(self, adapter: &Adapter) -> bool {
        match self.form {
            Form::Strip { .. } | Form::Workgroup { .. } => true,
            Form::Subgroup { rows } => {
                adapter.has_subgroups()
                    && adapter.info.subgroup_min_size * rows > 2 * self.generations
            }
        }
    }

    /// Rules that take far more logic than Life need smaller kernels, or they would compile for
    /// seconds and run out of registers. Some compilers for cards crash when they do.
    pub fn for_rule(self, rule: Rule, adapter: Option<&Adapter>) -> Self {
        const THIN_BLOCK: Shape =
            Shape { form: Form::Workgroup { lanes: 128, rows: 2 }, generations: 12 };
        const THINNEST_BLOCK: Shape =
            Shape { form: Form::Workgroup { lanes: 128, rows: 1 }, generations: 8 };
        let block = if rule.dying_digits() > 4 { THINNEST_BLOCK } else { THIN_BLOCK };
        let (has_dying_states, has_many) = (rule.states() > 2, rule.dying_digits() > 2);
        match self.form {
            _ if rule.is_totalistic() && !has_dying_states => self,
            Form::Strip { .. } if adapter.is_some_and(|adapter| !adapter.is_software()) => block,
            Form::Strip { unrolled_rows } => {
                let most = if rule.is_totalistic() && !has_many { 3 } else { 1 };
                let form = Form::Strip { unrolled_rows: unrolled_rows.min(most) };
                Self { form, generations: self.generations.min(6) }
            }
            Form::Workgroup { rows, .. } | Form::Subgroup { rows }
                if (has_many && rows > 1) || (has_dying_states && rows > 4) =>
            {
                block
            }
            _ => self,
        }
    }

    pub fn item(self) -> Item {
        if matches!(self.form, Form::Strip { .. }) { Item::Invocation } else { Item::Workgroup }
    }

    /// The rows that a tile keeps.
    pub fn tile_rows(self, adapter: &Adapter, size: Size) -> u32 {
        let halo = 2 * self.generations;
        match self.form {
            Form::Strip { .. } => walking_rows(adapter, size),
            Form::Workgroup { lanes, rows } => lanes * rows - halo,
            Form::Subgroup { rows } => {
                let likely_size =
                    32.clamp(adapter.info.subgroup_min_size, adapter.info.subgroup_max_size);
                Self::SUBGROUP_LANES / likely_size * (likely_size * rows - halo)
            }
        }
    }

    /// The rows of a tile that can sleep. Shorter strips would spend too long on their halos.
    pub fn listed_rows(self, adapter: &Adapter, size: Size) -> u32 {
        let rows = self.tile_rows(adapter, size);
        if matches!(self.form, Form::Strip { .. }) { rows.min(64) } else { rows }
    }

    /// As [`Self::pass_within`], but if possible a multiple of 6, in which pulsars come back.
    pub fn watched_pass_within(self, limit: u64) -> u32 {
        let whole_periods = self.generations / 6 * 6;
        if (1..=limit).contains(&whole_periods.into()) {
            whole_periods
        } else {
            self.pass_within(limit)
        }
    }

    /// The longest pass of at most `limit` generations. A block can stop after any number, but
    /// each length of strip is a kernel to compile, so there are few of those.
    pub fn pass_within(self, limit: u64) -> u32 {
        let longest = limit.clamp(1, self.generations.into()) as u32;
        match self.form {
            Form::Strip { .. } => {
                [self.generations, 4].into_iter().find(|&length| length <= longest).unwrap_or(1)
            }
            _ => longest,
        }
    }
}

/// The height of tiles that one invocation walks down: tall, while there are enough to go round.
pub fn walking_rows(adapter: &Adapter, size: Size) -> u32 {
    let (wanted_tiles, shortest) = if adapter.is_software() { (128, 32) } else { (1 << 15, 16) };
    let texels = u64::from(size.width.div_ceil(TEXEL_CELLS)) * u64::from(size.height);
    (texels / wanted_tiles).clamp(shortest, 512) as u32
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Strip { .. } => write!(f, "strip"),
            Form::Workgroup { lanes, rows } => write!(f, "workgroup-{lanes}x{rows}"),
            Form::Subgroup { rows } => write!(f, "subgroup-x{rows}"),
        }?;
        write!(f, "-g{}", self.generations)
    }
}

impl FromStr for Shape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named =
            Self::ALL.into_iter().find(|shape| shape.to_string().eq_ignore_ascii_case(text));
        named.ok_or_else(|| {
            format!("the shapes are {}", Self::ALL.map(|shape| shape.to_string()).join(", "))
        })
    }
}
