//! Kernel shapes: the ways in which the stepping kernel can divide its work.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::logic::share_row_sums;
use crate::device::{Adapter, Granularity};
use crate::engine::route::block_tests;
use crate::engine::sleep::MAX_TRACKED_GENERATIONS;
use crate::engine::textures::layout::TEXEL_CELLS;
use crate::world::{Size, Spec};

/// How a tile's rows are distributed among invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShapeLayout {
    /// One invocation processes a tile from top to bottom, with its loop unrolled `unrolled_rows`
    /// times.
    Strip { unrolled_rows: u32 },
    /// `lanes` invocations hold `rows` rows of `texels` each, and share them through workgroup memory.
    Workgroup { lanes: u32, rows: u32, texels: u32 },
}

/// A variant of the stepping kernel. It is displayed, parsed and cached by name, such as
/// `wide-128x5-g16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct KernelShape {
    pub layout: ShapeLayout,
    /// The number of generations in a full pass.
    pub generations: u32,
}

const fn workgroup(lanes: u32, rows: u32, generations: u32) -> KernelShape {
    KernelShape { layout: ShapeLayout::Workgroup { lanes, rows, texels: 1 }, generations }
}

/// A workgroup shape whose tiles are two texels wide, which halves the cost of the side halos.
const fn wide(rows: u32, generations: u32) -> KernelShape {
    KernelShape { layout: ShapeLayout::Workgroup { lanes: 128, rows, texels: 2 }, generations }
}

const fn strip(unrolled_rows: u32, generations: u32) -> KernelShape {
    KernelShape { layout: ShapeLayout::Strip { unrolled_rows }, generations }
}

impl KernelShape {
    /// The shapes that the tuner chooses among. Those for cards come first, from the least logic per
    /// cell to the most workgroups, because a small world needs thin blocks to saturate a card. The
    /// strips are for software adapters, which are fastest with few, long invocations.
    pub(crate) const ALL: [Self; 8] = [
        Self::CARD,
        wide(3, 16),
        workgroup(64, 4, 12),
        Self::SMALL_TILES,
        workgroup(64, 1, 24),
        workgroup(32, 1, 12),
        strip(1, 4),
        strip(4, 12),
    ];

    /// The first choice for a large world on a card. It has the fewest instructions per stored
    /// cell.
    pub(crate) const CARD: Self = wide(5, 16);
    /// The shape for skipping on a card. Its tiles are small, so a glider keeps few cells awake.
    pub(crate) const SMALL_TILES: Self = workgroup(64, 2, MAX_TRACKED_GENERATIONS);
    /// The longest pass of any shape.
    pub(crate) const MAX_GENERATIONS: u32 = 24;

    /// The shapes to try on `adapter`, starting with the one that is likely to be fastest for
    /// `world`.
    pub(crate) fn candidates(adapter: &Adapter, world: Size) -> Vec<Self> {
        let mut shapes: Vec<Self> =
            Self::ALL.into_iter().filter(|shape| shape.suits(adapter)).collect();
        if adapter.is_software() {
            shapes.reverse();
        } else {
            let first = Self::default_for_card(world);
            shapes.sort_by_key(|&shape| shape != first);
        }
        shapes
    }

    /// Each shape makes a few hundred workgroups at the smallest size for which it is chosen.
    fn default_for_card(world: Size) -> Self {
        match world.area().ilog2() {
            26.. => Self::CARD,
            24.. => workgroup(64, 4, 12),
            22.. => Self::SMALL_TILES,
            _ => workgroup(64, 1, 24),
        }
    }

    fn suits(self, adapter: &Adapter) -> bool {
        match self.layout {
            ShapeLayout::Strip { .. } => adapter.is_software(),
            // FXC's time grows faster than a kernel's length, and the wide kernels are the longest.
            ShapeLayout::Workgroup { texels, .. } => texels == 1 || !adapter.uses_fxc(),
        }
    }

    /// Reduces this shape for a world whose rule or layers need more registers than Life does. The
    /// full shape would take seconds to compile and would spill registers, which crashes some
    /// drivers.
    pub(crate) fn for_world(self, spec: Spec) -> Self {
        const THINNER: [KernelShape; 4] =
            [wide(3, 16), workgroup(128, 4, 12), workgroup(128, 2, 12), workgroup(128, 1, 8)];
        let (rule, tests) = (spec.rule, block_tests(spec.rule));
        if tests.is_empty() {
            return self;
        }
        let (is_totalistic, layers) =
            (share_row_sums(&tests), spec.layers().len() + tests.len() - 1);
        // With more words of cells than this, an invocation needs over 128 registers.
        let max_words = if is_totalistic { 54 } else { 25 };
        let fits =
            |shape: &Self| shape.rows() * shape.ring_words(spec) * layers as u32 <= max_words;
        let is_thinner = |shape: &Self| shape.texels() <= self.texels() && fits(shape);
        match self.layout {
            ShapeLayout::Strip { .. }
                if is_totalistic && rule.states() == 2 && tests.len() == 1 =>
            {
                self
            }
            ShapeLayout::Strip { unrolled_rows } => {
                let max_unrolled = if is_totalistic && rule.state_bits() <= 3 { 3 } else { 1 };
                strip(unrolled_rows.min(max_unrolled), self.generations.min(6))
            }
            _ if fits(&self) || self.rows() == 1 => self,
            _ => THINNER.into_iter().find(is_thinner).unwrap_or(workgroup(128, 1, 8)),
        }
    }

    /// The shape for passes that skip sleeping tiles.
    pub(crate) fn for_skipping(self, spec: Spec) -> Self {
        match self.layout {
            ShapeLayout::Strip { .. } => self,
            _ => Self::SMALL_TILES.for_world(spec),
        }
    }

    /// The rows that an invocation holds at once.
    fn rows(self) -> u32 {
        match self.layout {
            ShapeLayout::Strip { .. } => 1,
            ShapeLayout::Workgroup { rows, .. } => rows,
        }
    }

    /// The width of a tile, in texels.
    pub(crate) fn texels(self) -> u32 {
        if let ShapeLayout::Workgroup { texels, .. } = self.layout { texels } else { 1 }
    }

    /// The number of words in one row of a tile, including the halos on both sides.
    pub(crate) fn ring_words(self, spec: Spec) -> u32 {
        4 * self.texels() + (2 * spec.halo(self.generations)).div_ceil(32)
    }

    /// The mean number of words that an invocation stores, if this is a shape for cards.
    pub(crate) fn kept_words(self, spec: Spec) -> Option<f64> {
        let ShapeLayout::Workgroup { lanes, texels, .. } = self.layout else { return None };
        Some(f64::from(4 * texels * self.kept_rows(spec, lanes)) / f64::from(lanes))
    }

    /// The rows that a workgroup of `lanes` invocations stores: its block without the two halos.
    fn kept_rows(self, spec: Spec, lanes: u32) -> u32 {
        lanes * self.rows() - 2 * spec.halo(self.generations)
    }

    /// Whether an invocation or a workgroup steps a tile. The general and line-of-sight routes use
    /// this to choose between their kernels for software adapters and for cards.
    pub(crate) fn granularity(self) -> Granularity {
        if matches!(self.layout, ShapeLayout::Strip { .. }) {
            Granularity::Invocation
        } else {
            Granularity::Workgroup
        }
    }

    /// The size of a tile without its halo, in texels by rows.
    pub(crate) fn tile(self, spec: Spec, adapter: &Adapter) -> Size {
        let rows = match self.layout {
            ShapeLayout::Strip { .. } => strip_height(adapter, spec.size),
            ShapeLayout::Workgroup { lanes, .. } => self.kept_rows(spec, lanes),
        };
        Size::new(self.texels(), rows)
    }

    /// The tile size for passes that skip. Strips under 64 rows would spend too long on their
    /// halos.
    pub(crate) fn sleeping_tile(self, spec: Spec, adapter: &Adapter) -> Size {
        let tile = self.tile(spec, adapter);
        let max_rows =
            if matches!(self.layout, ShapeLayout::Strip { .. }) { 64 } else { tile.height };
        Size::new(tile.width, tile.height.min(max_rows))
    }

    /// Like [`Self::pass_within`], but prefers a multiple of 6, so that oscillators of period 2 and
    /// 3 appear unchanged and can sleep.
    pub(crate) fn tracked_pass_within(self, limit: u64) -> u32 {
        let whole_periods = self.generations / 6 * 6;
        if (1..=limit).contains(&whole_periods.into()) {
            whole_periods
        } else {
            self.pass_within(limit)
        }
    }

    /// The longest pass of at most `limit` generations. A workgroup kernel can run any number. A
    /// strip needs a separate kernel for each length, so only a few lengths are used.
    pub(crate) fn pass_within(self, limit: u64) -> u32 {
        let longest = limit.clamp(1, self.generations.into()) as u32;
        match self.layout {
            ShapeLayout::Strip { .. } => {
                [self.generations, 4].into_iter().find(|&length| length <= longest).unwrap_or(1)
            }
            _ => longest,
        }
    }
}

/// The height of a tile that one invocation processes. It is as tall as possible while leaving
/// enough tiles to occupy the adapter.
pub(crate) fn strip_height(adapter: &Adapter, size: Size) -> u32 {
    let (wanted_tiles, shortest) = if adapter.is_software() { (128, 32) } else { (1 << 15, 16) };
    let texels = u64::from(size.width.div_ceil(TEXEL_CELLS)) * u64::from(size.height);
    (texels / wanted_tiles).clamp(shortest, 512) as u32
}

impl fmt::Display for KernelShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.layout {
            ShapeLayout::Strip { .. } => write!(f, "strip"),
            ShapeLayout::Workgroup { lanes, rows, texels: 1 } => {
                write!(f, "workgroup-{lanes}x{rows}")
            }
            ShapeLayout::Workgroup { lanes, rows, .. } => write!(f, "wide-{lanes}x{rows}"),
        }?;
        write!(f, "-g{}", self.generations)
    }
}

impl FromStr for KernelShape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = Self::ALL.into_iter().map(|shape| (shape.to_string(), shape));
        let named: Vec<_> = [("card".to_owned(), Self::CARD)].into_iter().chain(named).collect();
        let found = named.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|&(_, shape)| shape).ok_or_else(|| {
            let names: Vec<&str> = named.iter().map(|(name, _)| name.as_str()).collect();
            format!("the shapes are {}", names.join(", "))
        })
    }
}

impl TryFrom<String> for KernelShape {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<KernelShape> for String {
    fn from(shape: KernelShape) -> Self {
        shape.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Rule;
    use crate::world::Edges;

    #[test]
    fn every_shape_is_read_back_from_its_name() {
        assert!(KernelShape::ALL.into_iter().all(|shape| shape.to_string().parse() == Ok(shape)));
        assert!(
            KernelShape::ALL.iter().all(|shape| shape.generations <= KernelShape::MAX_GENERATIONS)
        );
    }

    #[test]
    fn a_card_is_offered_no_strip() {
        let mut adapter = crate::testing::gpu().adapter.clone();
        adapter.info.device_type = wgpu::DeviceType::DiscreteGpu;
        let shapes = KernelShape::candidates(&adapter, Size::square(16_384));
        assert_eq!(shapes[0], KernelShape::CARD);
        assert!(shapes.iter().all(|shape| shape.granularity() == Granularity::Workgroup));
    }

    #[test]
    fn a_small_world_can_be_cut_into_a_thousand_workgroups() {
        let size = Size::square(1024);
        let spec = Spec { rule: Rule::LIFE, size, edges: Edges::Torus, has_floor: false };
        let workgroups = |shape: KernelShape| {
            let ShapeLayout::Workgroup { lanes, texels, .. } = shape.layout else { return 0 };
            8 / texels * size.height.div_ceil(shape.kept_rows(spec, lanes))
        };
        assert_eq!(KernelShape::ALL.map(workgroups).into_iter().max(), Some(1024));
        assert_eq!(workgroups(KernelShape::default_for_card(size)), 512);
    }
}
