//! Compiles shaders on first use, and keeps their pipelines.

use std::time::{Duration, Instant};

use super::error::one_line;
use super::kernel::{Kernel, Resource, pipeline};
use super::recording::{Call, Command, Workgroups};
use super::{Gpu, GpuError, Readback, Shader, contain_panics};

impl Gpu {
    /// Binds `resources` to a shader, which must always be given the same kinds of them.
    pub fn kernel(&self, shader: &Shader, resources: &[Resource<'_>]) -> Result<Kernel, GpuError> {
        let bind = |pipeline| self.allocate(|device| Kernel::bind(device, pipeline, resources));
        let known = self.kernels.pipelines.lock().get(shader).cloned();
        if let Some(pipeline) = known {
            return bind(pipeline?);
        }

        // Work that is still queued must not be timed as compiling.
        self.finish()?;
        let started = Instant::now();
        let pipeline = self.compile(shader, resources);
        let kernel = pipeline.clone().and_then(bind);
        if let Ok(kernel) = &kernel {
            self.warm_up(kernel)?;
        }
        super::memory::release_freed_memory();
        *self.kernels.compile_time.lock() += started.elapsed();
        log::debug!("compiling {} took {:?}", shader.file(), started.elapsed());
        if matches!(pipeline, Ok(_) | Err(GpuError::Shader { .. })) {
            self.kernels.pipelines.lock().put(shader.clone(), pipeline);
        }
        kernel
    }

    /// All the time spent compiling so far, which timings leave out.
    pub fn compile_time(&self) -> Duration {
        *self.kernels.compile_time.lock()
    }

    /// Replaces `right` with `wrong` in every kernel that is compiled from now on.
    #[cfg(test)]
    pub fn plant_fault(&self, right: &'static str, wrong: &'static str) {
        *self.kernels.planted_fault.lock() = Some([right, wrong]);
    }

    /// A template, naga or the driver may each refuse a shader, and none of them harms the device.
    fn compile(
        &self,
        shader: &Shader,
        resources: &[Resource<'_>],
    ) -> Result<wgpu::ComputePipeline, GpuError> {
        let compiled = self.scoped(|| {
            contain_panics(|| {
                let sources = self.adapter.source_binding();
                let wgsl = shader.clone().reading(sources).wgsl();
                #[cfg(test)]
                let wgsl = match *self.kernels.planted_fault.lock() {
                    Some([right, wrong]) => wgsl.replace(right, wrong),
                    None => wgsl,
                };
                let module = shader.module_of(wgsl, &self.device);
                pipeline(&self.device, &self.kernels.job_layout, &module, resources, sources)
            })
        });
        self.health()?;
        let refused = |message| GpuError::Shader { file: shader.file(), message };
        match compiled {
            Ok(pipeline) => pipeline.map_err(refused),
            Err(wgpu::Error::OutOfMemory { .. }) => Err(GpuError::OutOfMemory),
            Err(error) => Err(refused(one_line(error))),
        }
    }

    /// Dispatches no items, because some drivers put off compiling until the first dispatch.
    fn warm_up(&self, kernel: &Kernel) -> Result<(), GpuError> {
        let call = Call { kernel: kernel.clone(), arguments: Vec::new() };
        let nothing = Command::Dispatch { call, items: 0..0, workgroups: Workgroups::Exactly(1) };
        self.wait(&self.submit(&[nothing], Readback::Nothing)?)
    }
}
