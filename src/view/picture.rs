//! Pictures: a texture of how much is alive in each of some blocks. Their cost follows the
//! window's size, and they stay good while the world moves on.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::device::Resource::{Destination, Input, Output, Source};
use crate::device::{Gpu, GpuError, Op, Pace, Shader};
use crate::engine::{Measure, Tally};
use crate::sim::{self, Simulation};
use crate::world::{Blocks, Size};

/// Blocks that one invocation develops.
const RUN: u32 = 64;
/// The share of a trail that outlasts each picture.
const AFTERGLOW: f32 = 0.9;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;

#[derive(Debug)]
pub struct Picture {
    pub blocks: Blocks,
    pub generation: u64,
    pub has_trails: bool,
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
    /// From the sums that `shaders/view/develop.wgsl` makes.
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
            lift: (0.45 * (1.0 - crowding).powi(2)) as f32,
        }
    }
}

/// `Arguments` of `shaders/view/develop.wgsl`.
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
}

pub(super) fn shader() -> Shader {
    Shader::new("view/develop.wgsl").with("run", RUN)
}

pub struct Darkroom {
    gpu: Arc<Gpu>,
    /// Stands in for the picture before, when there are no trails.
    blank: wgpu::TextureView,
    pace: Pace,
}

impl Darkroom {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self, GpuError> {
        Ok(Self {
            gpu: gpu.clone(),
            blank: gpu.storage_texture("blank", Size::new(1, 1), FORMAT)?,
            pace: Pace::default(),
        })
    }

    /// What has changed since `trails_from` glows, as does whatever still glowed there.
    pub fn develop(
        &mut self,
        simulation: &mut Simulation,
        blocks: Blocks,
        trails_from: Option<&Picture>,
    ) -> sim::Result<Picture> {
        let (spec, generation) = (simulation.spec(), simulation.generation());
        let live_counts = self.on_gpu(simulation.tally(Measure::Alive, blocks)?)?;
        let seat_counts = if spec.has_floor {
            self.on_gpu(simulation.tally(Measure::Seats, blocks)?)?
        } else {
            live_counts.clone()
        };
        let previous = trails_from.filter(|previous| previous.blocks.level == blocks.level);
        let earlier = previous.map_or(blocks, |previous| previous.blocks);
        let arguments = Arguments {
            world: [spec.size.width, spec.size.height],
            first: [blocks.first.x, blocks.first.y],
            count: [blocks.count.width, blocks.count.height],
            previous_first: [earlier.first.x, earlier.first.y],
            previous_count: [earlier.count.width, earlier.count.height],
            level: blocks.level,
            afterglow: if previous.is_some_and(|previous| previous.generation == generation) {
                1.0
            } else {
                AFTERGLOW
            },
        };

        let texture = self.gpu.storage_texture("picture", blocks.count, FORMAT)?;
        let totals = self.gpu.storage_buffer("exposure", 32)?;
        let before = previous.map_or(&self.blank, |previous| &previous.texture);
        let kernel = self.gpu.kernel(
            &shader().with("floor", spec.has_floor).with("trails", previous.is_some()),
            &[
                Output(&totals),
                Destination(&texture),
                Input(&live_counts),
                Input(&seat_counts),
                Source(before),
            ],
        )?;
        let runs = blocks.count.width.div_ceil(RUN) * blocks.count.height;
        self.gpu.run_plan(&[Op::dispatch(kernel, &arguments, runs, RUN)], &mut self.pace)?;
        let exposure = Exposure::from_totals(&self.gpu.download_buffer(&totals)?, blocks);
        Ok(Picture { blocks, generation, has_trails: previous.is_some(), texture, exposure })
    }

    fn on_gpu(&self, tally: Tally) -> Result<wgpu::Buffer, GpuError> {
        match tally {
            Tally::OnGpu(buffer) => Ok(buffer),
            Tally::OnCpu(counts) => self.gpu.buffer_of("tally", &counts),
        }
    }
}
