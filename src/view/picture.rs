//! Pictures: a texture of how much is alive in each of some blocks. Their cost follows the
//! window's size, and they stay good while the world moves on.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::device::Resource::{Destination, Input, Output, Source};
use crate::device::{Gpu, GpuError, Op, Pace, Shader};
use crate::engine::{Cpu, Measure, Tally};
use crate::sim::{self, Simulation};
use crate::world::{Area, Blocks, Size};

/// Blocks that one invocation works on.
const RUN: u32 = 64;
/// The share of a trail that outlasts each picture.
const AFTERGLOW: f32 = 0.9;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;

/// What a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lens {
    #[default]
    Cells,
    /// How many live neighbours each cell has.
    Neighbours,
    /// Which of two panes each cell is in.
    Difference([usize; 2]),
}

/// What to make of one world.
#[derive(Clone, Copy, Default)]
pub struct PictureOptions<'a> {
    /// With this, the picture is a heat map of neighbour counts, which are worked out there.
    pub counts_neighbours_on: Option<&'a Cpu>,
    /// What has changed since this picture glows, as does whatever still glowed in it. A rule
    /// with dying states leaves trails of its own instead.
    pub trails_from: Option<&'a Picture>,
    pub tints_awake: bool,
}

#[derive(Debug)]
pub struct Picture {
    pub blocks: Blocks,
    pub generation: u64,
    /// What the world held, which is what the blocks are counted in.
    pub extent: Area,
    pub lens: Lens,
    pub has_trails: bool,
    pub tints_awake: bool,
    pub(super) texture: wgpu::TextureView,
    pub(super) exposure: Exposure,
}

/// The live shares that are painted darkest and brightest from afar.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exposure {
    pub low: f32,
    pub high: f32,
    /// The brightness that any life at all is given, so that a lone glider shows.
    pub lift: f32,
}

impl Exposure {
    /// From the sums that `shaders/view/picture.wgsl` makes.
    fn from_totals(totals: &[u32], blocks: Blocks) -> Self {
        let [inhabited, sum, squares_low, squares_high] = [0, 2, 4, 6]
            .map(|at| f64::from(totals[at]) + f64::from(totals[at + 1]) * 2f64.powi(32));
        if inhabited == 0.0 {
            return Self { low: 0.0, high: 1.0, lift: 0.0 };
        }
        let mean = sum / inhabited;
        let spread = 3.0
            * ((squares_low + 65536.0 * squares_high) / inhabited - mean * mean).max(0.0).sqrt();
        let crowding = inhabited / blocks.count.area() as f64;
        // Black may only be raised where there is no empty space to compare with.
        let low = crowding.powi(4) * (mean - spread).clamp(0.0, 0.9 * mean);
        Self {
            low: (low / 65535.0) as f32,
            high: ((mean + spread) / 65535.0).min(1.0) as f32,
            lift: (0.45 * (1.0 - crowding).powi(2) + 0.45 * (1.0 - crowding).powi(200)) as f32,
        }
    }
}

/// `Arguments` of `shaders/view/picture.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Arguments {
    world: [u32; 2],
    first: [u32; 2],
    count: [u32; 2],
    previous_first: [u32; 2],
    previous_count: [u32; 2],
    level: u32,
    afterglow: f32,
    most: [f32; 4],
}

/// One of the four shares of `shaders/view/texel.wgsl`, before it is divided.
struct Share {
    counts: wgpu::Buffer,
    /// What one cell can add.
    most: u32,
}

/// `tallied` names the shares that there are counts for.
pub(super) fn shader(tallied: Vec<&'static str>, lens: Lens, has_trails: bool) -> Shader {
    Shader::new("view/picture.wgsl")
        .with("run", RUN)
        .with("tallied", tallied)
        .with("difference", matches!(lens, Lens::Difference(_)))
        .with("trails", has_trails)
}

pub struct PictureBuilder {
    gpu: Arc<Gpu>,
    /// Stands in for the picture before, when there are no trails.
    blank: wgpu::TextureView,
    pace: Pace,
}

impl PictureBuilder {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self, GpuError> {
        Ok(Self {
            gpu: gpu.clone(),
            blank: gpu.storage_texture("blank", Size::new(1, 1), FORMAT)?,
            pace: Pace::default(),
        })
    }

    pub fn build(
        &mut self,
        simulation: &mut Simulation,
        blocks: Blocks,
        options: PictureOptions<'_>,
    ) -> sim::Result<Picture> {
        let spec = simulation.spec();
        let dying_states = spec.rule.states() - 2;
        let mut tally = |measure, most, is_wanted: bool| -> sim::Result<Option<Share>> {
            is_wanted.then(|| self.share(simulation.tally(measure, blocks)?, most)).transpose()
        };
        let is_heat_map = options.counts_neighbours_on.is_some();
        let mut shares = [
            tally(Measure::Alive, 1, true)?,
            tally(Measure::Seats, 1, spec.has_floor)?,
            tally(Measure::Afterglow, dying_states, dying_states > 0 && !is_heat_map)?,
            tally(Measure::Awake, 1, options.tints_awake)?,
        ];
        let lens = if is_heat_map { Lens::Neighbours } else { Lens::Cells };
        // Each live cell is a neighbour to as many as it has, nearly all within a large block.
        let is_like_density = blocks.level >= 4 && !spec.has_floor;
        if let Some(cpu) = options.counts_neighbours_on.filter(|_| !is_like_density) {
            let counts = Tally::OnCpu(simulation.neighbour_counts(blocks, cpu)?);
            shares[2] = shares[0].replace(self.share(counts, spec.rule.neighbourhood().size())?);
        }
        let previous = options.trails_from.filter(|previous| {
            previous.extent == simulation.extent()
                && (previous.blocks.level, previous.lens, lens, dying_states)
                    == (blocks.level, Lens::Cells, Lens::Cells, 0)
        });
        self.combine(simulation, blocks, lens, shares, previous)
    }

    /// The two must have the same size and backend.
    pub fn build_difference(
        &mut self,
        [first, second]: [&mut Simulation; 2],
        panes: [usize; 2],
        blocks: Blocks,
    ) -> sim::Result<Picture> {
        let shares = [
            Some(self.share(first.tally_shared(second, blocks)?, 1)?),
            Some(self.share(first.tally(Measure::Present, blocks)?, 1)?),
            Some(self.share(second.tally(Measure::Present, blocks)?, 1)?),
            None,
        ];
        self.combine(first, blocks, Lens::Difference(panes), shares, None)
    }

    fn share(&self, tally: Tally, most: u32) -> sim::Result<Share> {
        let counts = match tally {
            Tally::OnGpu(buffer) => buffer,
            Tally::OnCpu(counts) => self.gpu.buffer_of("tally", &counts)?,
        };
        Ok(Share { counts, most })
    }

    fn combine(
        &mut self,
        simulation: &Simulation,
        blocks: Blocks,
        lens: Lens,
        shares: [Option<Share>; 4],
        previous: Option<&Picture>,
    ) -> sim::Result<Picture> {
        let (size, generation) = (simulation.spec().size, simulation.generation());
        let earlier = previous.map_or(blocks, |previous| previous.blocks);
        let is_same_moment = previous.is_some_and(|previous| previous.generation == generation);
        let arguments = Arguments {
            world: [size.width, size.height],
            first: [blocks.first.x, blocks.first.y],
            count: [blocks.count.width, blocks.count.height],
            previous_first: [earlier.first.x, earlier.first.y],
            previous_count: [earlier.count.width, earlier.count.height],
            level: blocks.level,
            afterglow: if is_same_moment { 1.0 } else { AFTERGLOW },
            most: shares
                .each_ref()
                .map(|share| share.as_ref().map_or(1.0, |share| share.most as f32)),
        };
        let texture = self.gpu.storage_texture("picture", blocks.count, FORMAT)?;
        let totals = self.gpu.storage_buffer("exposure", 32)?;
        let before = previous.map_or(&self.blank, |previous| &previous.texture);
        let mut resources = vec![Output(&totals), Destination(&texture), Source(before)];
        resources.extend(shares.iter().flatten().map(|share| Input(&share.counts)));
        let named = ["x", "y", "z", "w"].into_iter().zip(&shares);
        let tallied = named.filter_map(|(name, share)| share.as_ref().map(|_| name)).collect();
        let kernel = self.gpu.kernel(&shader(tallied, lens, previous.is_some()), &resources)?;
        let runs = blocks.count.width.div_ceil(RUN) * blocks.count.height;
        let plan = [Op::dispatch(kernel, &arguments, runs, RUN)];
        let totals = self.gpu.run_plan_and_download(&plan, &mut self.pace, &totals)?;
        Ok(Picture {
            blocks,
            generation,
            extent: simulation.extent(),
            lens,
            has_trails: previous.is_some(),
            tints_awake: shares[3].is_some(),
            texture,
            exposure: Exposure::from_totals(&totals, blocks),
        })
    }
}
