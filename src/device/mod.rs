//! The graphics device: opening it, compiling shaders, submitting work and noticing faults.

mod adapter;
mod download;
mod kernel;
mod machine;
mod panics;
mod shader;
mod slice;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::{FairMutex, FairMutexGuard};

pub use adapter::{Adapter, Capacity, adapters, choose_adapter, headless_instance, instance};
pub use kernel::{Resource, bind_group};
pub use machine::{Bytes, available_system_memory, processor_name};
pub use panics::contain_panics;
pub use shader::Shader;
pub use slice::{Item, Op, Pace, Progress, Slice, texels_at};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no graphics adapter was found; install your card's Vulkan driver, or a software one \
         (mesa-vulkan-drivers on Debian, Ubuntu and Fedora)"
    )]
    NoAdapter,
    #[error("no adapter is called {wanted:?}; there is {found}")]
    NoSuchAdapter { wanted: String, found: String },
    #[error("the graphics adapter could not be opened: {0}")]
    Open(String),
    #[error("the graphics adapter ran out of memory")]
    OutOfMemory,
    /// The device is no longer usable, and neither is anything made on it.
    #[error("the graphics device failed: {0}")]
    Fault(String),
    #[error("the graphics device was restarted")]
    Restarted,
}

/// How long one submission should keep the device busy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// Nothing else waits for the device. Still far below the two seconds that Windows allows.
    Batch,
    /// Frames are drawn between submissions.
    Interactive,
}

pub struct Gpu {
    pub adapter: Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub urgency: Urgency,
    slice_time: Duration,
    fault: Arc<OnceLock<GpuError>>,
    turn: FairMutex<()>,
    kernels: kernel::Kernels,
    understudy: OnceLock<Option<Arc<Self>>>,
}

impl Gpu {
    pub fn open(adapter: Adapter, urgency: Urgency) -> Result<Arc<Self>, GpuError> {
        let (device, queue) =
            pollster::block_on(adapter.raw.request_device(&wgpu::DeviceDescriptor {
                required_limits: adapter.raw.limits(),
                required_features: adapter.raw.features() & wgpu::Features::SUBGROUP,
                memory_hints: wgpu::MemoryHints::MemoryUsage,
                ..Default::default()
            }))
            .map_err(|error| GpuError::Open(error.to_string()))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| fault_from(&error));
        }));
        device.set_device_lost_callback(move |_, detail| {
            let detail = if detail.is_empty() { "the device was lost".to_owned() } else { detail };
            on_loss.get_or_init(|| GpuError::Fault(detail));
        });

        let slice_time = Duration::from_millis(match urgency {
            Urgency::Batch => 100,
            Urgency::Interactive if adapter.is_software() => 16,
            Urgency::Interactive => 6,
        });
        let kernels = kernel::Kernels::new(&device);
        Ok(Arc::new(Self {
            adapter,
            device,
            queue,
            urgency,
            slice_time,
            fault,
            turn: FairMutex::new(()),
            kernels,
            understudy: OnceLock::new(),
        }))
    }

    /// A second device on which to run new kernels first, where that helps. Mesa's software driver
    /// compiles at the first dispatch and holds up the queue meanwhile, but it keeps the machine
    /// code in a cache that all its devices share.
    pub fn understudy(&self) -> Option<&Arc<Self>> {
        let helps =
            self.adapter.is_software() && self.adapter.info.backend == wgpu::Backend::Vulkan;
        let open =
            || helps.then(|| Self::open(self.adapter.clone(), Urgency::Batch).ok()).flatten();
        self.understudy.get_or_init(open).as_ref()
    }

    /// How long one submission should take.
    pub fn slice_time(&self) -> Duration {
        self.slice_time
    }

    /// The first thing that went wrong on this device, if anything has.
    pub fn health(&self) -> Result<(), GpuError> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Gives the device up, as if it had been lost.
    pub fn abandon(&self, reason: GpuError) {
        self.fault.get_or_init(|| reason);
    }

    /// Threads take turns at the queue, so a frame waits for one slice at most, and a surface
    /// can be reconfigured while the device is idle.
    pub fn take_turn(&self) -> FairMutexGuard<'_, ()> {
        self.turn.lock()
    }

    /// Runs wgpu calls that panic on a lost device, and reports that as a fault.
    pub fn guarded<T>(&self, calls: impl FnOnce() -> T) -> Result<T, GpuError> {
        self.health()?;
        let result = contain_panics(calls).ok_or_else(|| {
            self.fault.get_or_init(|| GpuError::Fault("the driver gave up".to_owned())).clone()
        });
        self.health().and(result)
    }

    /// Creates resources. Running out of memory here leaves the device usable.
    pub fn allocate<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T, GpuError> {
        // Whatever is derived from a failed allocation is invalid, so both kinds are caught.
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter));
        let created = create(&self.device);
        let [invalid, exhausted] = scopes;
        let (exhausted, invalid) =
            (pollster::block_on(exhausted.pop()), pollster::block_on(invalid.pop()));
        match (exhausted, invalid) {
            (Some(_), _) => Err(GpuError::OutOfMemory),
            (None, Some(error)) => Err(self.fault.get_or_init(|| fault_from(&error)).clone()),
            (None, None) => self.health().map(|()| created),
        }
    }

    pub fn storage_buffer(&self, label: &str, bytes: u64) -> Result<wgpu::Buffer, GpuError> {
        use wgpu::BufferUsages as Usage;
        self.buffer(label, bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    pub fn buffer_of(&self, label: &str, words: &[u32]) -> Result<wgpu::Buffer, GpuError> {
        let buffer = self.storage_buffer(label, 4 * words.len() as u64)?;
        self.guarded(|| self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(words)))?;
        Ok(buffer)
    }

    fn buffer(
        &self,
        label: &str,
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer, GpuError> {
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.allocate(|device| device.create_buffer(&descriptor))
    }

    /// A texture that kernels can write and read, and that can be copied.
    pub fn storage_texture(
        &self,
        label: &str,
        size: crate::world::Size,
        format: wgpu::TextureFormat,
    ) -> Result<wgpu::TextureView, GpuError> {
        use wgpu::TextureUsages as Usage;
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Usage::STORAGE_BINDING
                | Usage::TEXTURE_BINDING
                | Usage::COPY_SRC
                | Usage::COPY_DST,
            view_formats: &[],
        };
        self.allocate(|device| device.create_texture(&descriptor).create_view(&Default::default()))
    }

    /// Waits for everything that has been submitted.
    pub fn finish(&self) -> Result<(), GpuError> {
        self.run(|_| {}).map(drop)
    }

    /// Submits what `record` encodes, with any pending uploads, and waits for it to finish.
    /// Returns how long that took once it was this thread's turn.
    pub fn run(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Result<Duration, GpuError> {
        let _turn = self.take_turn();
        let started = std::time::Instant::now();
        let waited = self.guarded(|| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            record(&mut encoder);
            self.queue.submit([encoder.finish()]);
            self.device.poll(wgpu::PollType::wait_indefinitely())
        })?;
        waited.map_err(|error| GpuError::Fault(error.to_string()))?;
        Ok(started.elapsed())
    }
}

pub fn extent(size: crate::world::Size) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 }
}

fn fault_from(error: &wgpu::Error) -> GpuError {
    GpuError::Fault(error.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
}
