//! Finding adapters, and deciding once what each can do.

use super::{Bytes, GpuError, machine};

/// The sizes that suit an adapter. Tests lower them so that small worlds have seams, and sleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    pub texture_width: u32,
    pub texture_height: u32,
    pub texture_bytes: u64,
    /// In a world of fewer cells, a whole pass takes less time than asking which tiles are awake.
    pub smallest_skipping: u64,
}

#[derive(Clone)]
pub struct Adapter {
    pub raw: wgpu::Adapter,
    pub info: wgpu::AdapterInfo,
}

impl Adapter {
    /// Whether the "GPU" is really the CPU.
    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    pub fn has_subgroups(&self) -> bool {
        self.raw.features().contains(wgpu::Features::SUBGROUP)
    }

    pub fn capacity(&self) -> Capacity {
        let side = self.raw.limits().max_texture_dimension_2d.min(1 << 15);
        let smallest_skipping = if self.is_software() { 1 << 20 } else { 1 << 26 };
        // Vulkan promises allocations of a gibibyte, and wgpu does not say when there is more.
        Capacity {
            texture_width: side,
            texture_height: side,
            texture_bytes: 1 << 30,
            smallest_skipping,
        }
    }

    /// An estimate of the memory that worlds may take.
    pub fn memory(&self) -> Bytes {
        let has_its_own = self.info.device_type == wgpu::DeviceType::DiscreteGpu;
        has_its_own
            .then(|| machine::video_memory(&self.raw))
            .flatten()
            .unwrap_or_else(machine::available_system_memory)
    }

    /// The name, marked if the adapter is not a real card.
    pub fn label(&self) -> String {
        let mark = if self.is_software() { ", a software adapter" } else { "" };
        format!("{}{mark}", self.info.name)
    }
}

pub fn headless_instance() -> wgpu::Instance {
    instance(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

/// A debug build would put each shader's WGSL into its SPIR-V, which older validation layers
/// reject. `WGPU_DEBUG=1` still asks for that.
pub fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    let flags = (descriptor.flags - wgpu::InstanceFlags::DEBUG).with_env();
    wgpu::Instance::new(wgpu::InstanceDescriptor { flags, ..descriptor })
}

/// The adapters that can run compute shaders, the most promising first.
pub fn adapters(instance: &wgpu::Instance) -> Vec<Adapter> {
    let mut found: Vec<Adapter> =
        pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()))
            .into_iter()
            .filter(|raw| {
                raw.get_downlevel_capabilities()
                    .flags
                    .contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
            })
            .map(|raw| Adapter { info: raw.get_info(), raw })
            .collect();
    found.sort_by_key(|adapter| {
        let kind = match adapter.info.device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        };
        (kind, adapter.info.backend == wgpu::Backend::Gl)
    });
    found
}

/// The first of `candidates` whose name contains `wanted`, in any case.
pub fn choose_adapter(candidates: Vec<Adapter>, wanted: Option<&str>) -> Result<Adapter, GpuError> {
    if candidates.is_empty() {
        return Err(GpuError::NoAdapter);
    }
    let wanted = wanted.unwrap_or_default();
    let matches =
        |adapter: &&Adapter| adapter.info.name.to_lowercase().contains(&wanted.to_lowercase());
    candidates.iter().find(matches).cloned().ok_or_else(|| {
        let mut names: Vec<String> =
            candidates.iter().map(|adapter| format!("{:?}", adapter.info.name)).collect();
        names.dedup();
        GpuError::NoSuchAdapter { wanted: wanted.to_owned(), found: names.join(" and ") }
    })
}
