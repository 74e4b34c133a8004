//! Compute pipelines, compiled on first use and bound to their resources.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Gpu, GpuError, Shader};

/// Room for one `Job` of `shaders/shared/job.wgsl`, and the strictest alignment of a binding.
pub(super) const JOB_BYTES: usize = 256;
pub(super) const JOBS_PER_SLICE: usize = 256;

/// Trying rule after rule must not grow memory for ever. On lavapipe each takes some megabytes.
const MOST_PIPELINES_KEPT: usize = 96;

/// What a kernel has in group 1. Bindings are numbered in the order given.
#[derive(Clone, Copy)]
pub enum Resource<'a> {
    Source(&'a wgpu::TextureView),
    Destination(&'a wgpu::TextureView),
    Input(&'a wgpu::Buffer),
    Output(&'a wgpu::Buffer),
}

impl<'a> Resource<'a> {
    fn binding_type(self) -> wgpu::BindingType {
        match self {
            Self::Source(view) | Self::Destination(view) => wgpu::BindingType::StorageTexture {
                access: match self {
                    Self::Source(_) => wgpu::StorageTextureAccess::ReadOnly,
                    _ => wgpu::StorageTextureAccess::WriteOnly,
                },
                format: view.texture().format(),
                view_dimension: wgpu::TextureViewDimension::D2,
            },
            Self::Input(_) | Self::Output(_) => wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: matches!(self, Self::Input(_)) },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
        }
    }

    fn binding(self) -> wgpu::BindingResource<'a> {
        match self {
            Self::Source(view) | Self::Destination(view) => {
                wgpu::BindingResource::TextureView(view)
            }
            Self::Input(buffer) | Self::Output(buffer) => buffer.as_entire_binding(),
        }
    }
}

/// A pipeline with everything it works on.
#[derive(Clone)]
pub struct Kernel {
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) resources: wgpu::BindGroup,
}

pub(super) struct Kernels {
    pub(super) jobs: wgpu::Buffer,
    pub(super) job_group: wgpu::BindGroup,
    job_layout: wgpu::BindGroupLayout,
    /// With when each was last bound.
    pipelines: Mutex<HashMap<Shader, (wgpu::ComputePipeline, Instant)>>,
    compile_time: Mutex<Duration>,
}

impl Kernels {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let jobs = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("jobs"),
            size: (JOB_BYTES * JOBS_PER_SLICE) as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let size = wgpu::BufferSize::new(JOB_BYTES as u64);
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: size,
        };
        let job_layout = layout(device, [ty]);
        let one_job =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &jobs, offset: 0, size });
        let job_group = bind_group(device, &job_layout, [one_job]);
        Self {
            jobs,
            job_group,
            job_layout,
            pipelines: Mutex::default(),
            compile_time: Mutex::default(),
        }
    }
}

impl Gpu {
    /// Binds `resources` to a shader, which must always be given the same kinds of them.
    pub fn kernel(&self, shader: &Shader, resources: &[Resource<'_>]) -> Result<Kernel, GpuError> {
        let bind = |pipeline: wgpu::ComputePipeline| {
            let bindings = resources.iter().map(|resource| resource.binding());
            let resources = self.allocate(|device| {
                bind_group(device, &pipeline.get_bind_group_layout(1), bindings)
            })?;
            Ok(Kernel { pipeline, resources })
        };
        let known = self.kernels.pipelines.lock().get_mut(shader).map(|(pipeline, last_used)| {
            *last_used = Instant::now();
            pipeline.clone()
        });
        if let Some(pipeline) = known {
            return bind(pipeline);
        }

        let started = Instant::now();
        let kernel = bind(self.guarded(|| self.compile(shader, resources))?)?;
        self.warm_up(&kernel)?;
        super::machine::release_freed_memory();
        *self.kernels.compile_time.lock() += started.elapsed();
        log::debug!("compiled {} in {:?}", shader.file(), started.elapsed());

        let mut pipelines = self.kernels.pipelines.lock();
        if pipelines.len() >= MOST_PIPELINES_KEPT {
            let oldest = pipelines.values().map(|&(_, last_used)| last_used).min();
            pipelines.retain(|_, &mut (_, last_used)| Some(last_used) > oldest);
        }
        pipelines.insert(shader.clone(), (kernel.pipeline.clone(), Instant::now()));
        Ok(kernel)
    }

    /// Empties the store of compiled kernels, so that a test can weigh everything else.
    #[cfg(test)]
    pub fn forget_kernels(&self) {
        self.kernels.pipelines.lock().clear();
        self.run(|_| {}).expect("the device is sound");
        self.understudy.get().into_iter().flatten().for_each(|other| other.forget_kernels());
        super::machine::release_freed_memory();
    }

    /// All the time spent compiling so far, which timings leave out.
    pub fn compile_time(&self) -> Duration {
        *self.kernels.compile_time.lock()
    }

    fn compile(&self, shader: &Shader, resources: &[Resource<'_>]) -> wgpu::ComputePipeline {
        let own_layout =
            layout(&self.device, resources.iter().map(|resource| resource.binding_type()));
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.kernels.job_layout), Some(&own_layout)],
            ..Default::default()
        });
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(shader.file()),
            layout: Some(&layout),
            module: &shader.module(&self.device),
            entry_point: None,
            // Kernels write their workgroup memory before they read it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}

fn layout(
    device: &wgpu::Device,
    types: impl IntoIterator<Item = wgpu::BindingType>,
) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::COMPUTE;
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

/// Binds `resources` to bindings 0, 1, 2 and so on.
pub fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
