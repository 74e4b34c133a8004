//! Cuts work into submissions of a measured length, so that nothing waits long for the device.

use std::ops::Range;

use super::download::Download;
use super::kernel::{JOB_BYTES, JOBS_PER_SLICE, Kernel};
use super::{Gpu, GpuError, Shader, extent};
use crate::world::{Cell, Region, Size};

/// A step of a plan. Its items, a kernel's invocations or a copy's rows, can be split anywhere.
pub struct Op {
    action: Action,
    items: u32,
    items_a_workgroup: u32,
    /// Roughly how many texels one item touches. Only its ratio to other ops' matters.
    item_cost: f64,
}

/// What one of a kernel's items is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Invocation,
    Workgroup,
}

enum Action {
    Dispatch { kernel: Kernel, arguments: Vec<u8> },
    Copy { source: wgpu::Texture, from: Region, destination: wgpu::Texture, to: Cell },
}

impl Op {
    pub fn dispatch(
        kernel: Kernel,
        arguments: &impl bytemuck::NoUninit,
        items: u32,
        item_cost: u32,
    ) -> Self {
        let arguments = bytemuck::bytes_of(arguments).to_vec();
        Self {
            action: Action::Dispatch { kernel, arguments },
            items,
            items_a_workgroup: Shader::WORKGROUP_SIZE,
            item_cost: item_cost.into(),
        }
    }

    /// Items are invocations unless said otherwise.
    pub fn of(self, item: Item) -> Self {
        Self {
            items_a_workgroup: if item == Item::Workgroup { 1 } else { Shader::WORKGROUP_SIZE },
            ..self
        }
    }

    pub fn set_items(&mut self, items: u32) {
        self.items = items;
    }

    pub fn set_arguments(&mut self, new: &impl bytemuck::NoUninit) {
        if let Action::Dispatch { arguments, .. } = &mut self.action {
            bytemuck::bytes_of(new).clone_into(arguments);
        }
    }

    pub fn copy(
        source: &wgpu::TextureView,
        from: Region,
        destination: &wgpu::TextureView,
        to: Cell,
    ) -> Self {
        let (source, destination) = (source.texture().clone(), destination.texture().clone());
        Self {
            action: Action::Copy { source, from, destination, to },
            items: from.size.height,
            items_a_workgroup: Shader::WORKGROUP_SIZE,
            item_cost: from.size.width.into(),
        }
    }
}

/// How much of one kind of work fits in a slice, learnt from the slices before.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    cost_per_second: f64,
}

impl Default for Pace {
    /// Slower than any adapter; a few slices correct it.
    fn default() -> Self {
        Self { cost_per_second: 2e7 }
    }
}

impl Pace {
    /// Lets `work` use this pace, and correct it only if the work `is_typical`.
    pub fn lend<T>(&mut self, is_typical: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = *self;
        work(if is_typical { self } else { &mut copy })
    }
}

/// How far a plan has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    op: usize,
    item: u32,
}

/// One submission being put together.
pub struct Slice<'a> {
    gpu: &'a Gpu,
    parts: Vec<(&'a Op, Range<u32>)>,
    budget: f64,
    spent: f64,
}

impl<'a> Slice<'a> {
    /// What a dispatch costs before it has done anything.
    const OVERHEAD: f64 = 2000.0;
    const MOST_WORKGROUPS: u32 = 65_534;

    pub fn new(gpu: &'a Gpu, pace: Pace) -> Self {
        Self {
            gpu,
            parts: Vec::new(),
            budget: pace.cost_per_second * gpu.slice_time.as_secs_f64(),
            spent: 0.0,
        }
    }

    pub fn is_full(&self) -> bool {
        self.spent >= self.budget || self.parts.len() == JOBS_PER_SLICE
    }

    /// Takes as much of `plan` as fits, and says whether that was the end of it.
    pub fn take(&mut self, plan: &'a [Op], progress: &mut Progress) -> bool {
        while let Some(op) = plan.get(progress.op) {
            if self.is_full() {
                return false;
            }
            let affordable = (((self.budget - self.spent) / op.item_cost) as u32)
                .clamp(1, Self::MOST_WORKGROUPS * op.items_a_workgroup);
            let count =
                affordable.next_multiple_of(2 * op.items_a_workgroup).min(op.items - progress.item);
            if count > 0 {
                self.parts.push((op, progress.item..progress.item + count));
                self.spent += Self::OVERHEAD + f64::from(count) * op.item_cost;
            }
            progress.item += count;
            if progress.item == op.items {
                *progress = Progress { op: progress.op + 1, item: 0 };
            }
        }
        true
    }

    /// Submits the slice, waits for it, and corrects `pace` by the time it took.
    pub fn run(self, pace: &mut Pace) -> Result<(), GpuError> {
        self.run_with(pace, |_| {})
    }

    /// The same, with whatever `finish` records in the same submission.
    fn run_with(
        self,
        pace: &mut Pace,
        finish: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Result<(), GpuError> {
        let elapsed = self.gpu.run(|encoder| {
            self.encode(encoder);
            finish(encoder);
        })?;
        // A short slice that had room to spare says little about the device.
        if self.spent >= self.budget || elapsed > self.gpu.slice_time {
            let measured = self.spent / elapsed.as_secs_f64();
            pace.cost_per_second =
                measured.clamp(pace.cost_per_second / 4.0, pace.cost_per_second * 4.0);
        }
        Ok(())
    }

    fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        let kernels = &self.gpu.kernels;
        let mut jobs = Vec::new();
        let mut open_pass = None;
        for (op, items) in &self.parts {
            let count = items.len() as u32;
            match &op.action {
                Action::Dispatch { kernel, arguments } => {
                    let offset = jobs.len();
                    jobs.extend_from_slice(bytemuck::bytes_of(&[items.start, count, 0, 0]));
                    jobs.extend_from_slice(arguments);
                    jobs.resize(offset + JOB_BYTES, 0);
                    let pass = open_pass.get_or_insert_with(|| {
                        encoder.begin_compute_pass(&Default::default()).forget_lifetime()
                    });
                    pass.set_pipeline(&kernel.pipeline);
                    pass.set_bind_group(0, &kernels.job_group, &[offset as u32]);
                    pass.set_bind_group(1, &kernel.resources, &[]);
                    pass.dispatch_workgroups(count.div_ceil(op.items_a_workgroup).max(1), 1, 1);
                }
                Action::Copy { source, from, destination, to } => {
                    open_pass = None;
                    encoder.copy_texture_to_texture(
                        texels_at(source, Cell { x: from.x, y: from.y + items.start }),
                        texels_at(destination, Cell { x: to.x, y: to.y + items.start }),
                        extent(Size::new(from.size.width, count)),
                    );
                }
            }
        }
        self.gpu.queue.write_buffer(&kernels.jobs, 0, &jobs);
    }
}

pub fn texels_at(texture: &wgpu::Texture, at: Cell) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo {
        origin: wgpu::Origin3d { x: at.x, y: at.y, z: 0 },
        ..texture.as_image_copy()
    }
}

impl Gpu {
    /// Runs a whole plan, slice by slice.
    pub fn run_plan(&self, plan: &[Op], pace: &mut Pace) -> Result<(), GpuError> {
        self.all_but_last_slice(plan, pace)?.run(pace)
    }

    /// Runs a whole plan and returns `result`, with no wait in between.
    pub fn run_plan_and_download(
        &self,
        plan: &[Op],
        pace: &mut Pace,
        result: &wgpu::Buffer,
    ) -> Result<Vec<u32>, GpuError> {
        let (last, download) =
            (self.all_but_last_slice(plan, pace)?, Download::new(self, result.size())?);
        last.run_with(pace, |encoder| download.of_buffer(encoder, result))?;
        download.words()
    }

    /// Runs them, and returns the last.
    fn all_but_last_slice<'a>(
        &'a self,
        plan: &'a [Op],
        pace: &mut Pace,
    ) -> Result<Slice<'a>, GpuError> {
        let mut progress = Progress::default();
        loop {
            let mut slice = Slice::new(self, *pace);
            if slice.take(plan, &mut progress) {
                return Ok(slice);
            }
            slice.run(pace)?;
        }
    }

    /// Dispatches no items, because some drivers put off compiling until the first dispatch.
    pub(super) fn warm_up(&self, kernel: &Kernel) -> Result<(), GpuError> {
        let (op, mut pace) = (Op::dispatch(kernel.clone(), &0u32, 0, 1), Pace::default());
        Slice { parts: vec![(&op, 0..0)], ..Slice::new(self, pace) }.run(&mut pace)
    }
}
