//! `cellscope info`.

use crate::device::{self, Adapter, ByteSize, GpuError};
use crate::engine::{MemoryBudget, SimdLevel};

pub(crate) fn describe() -> String {
    let adapters = device::adapters(&device::headless_instance());
    let mut sections: Vec<String> = adapters.iter().map(describe_adapter).collect();
    if adapters.is_empty() {
        sections.push(format!("adapter  none: {}", GpuError::NoAdapter));
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let side = MemoryBudget::of(None).max_life_side();
    let cpu = [
        format!("cpu      {}", device::processor_name()),
        format!("SIMD level     {}", SimdLevel::best()),
        format!("threads        {threads}"),
        format!("free memory    about {}", device::available_system_memory()),
        format!("largest world  about {side}x{side} under Life"),
    ];
    sections.push(cpu.join("\n  "));
    sections.join("\n\n")
}

fn describe_adapter(adapter: &Adapter) -> String {
    let (info, limits) = (&adapter.info, adapter.raw.limits());
    let side = MemoryBudget::of(Some(adapter)).max_life_side();
    [
        format!("adapter  {}", adapter.label()),
        format!("back end       {:?}, {}", info.backend, adapter.driver()),
        format!("textures       {} texels per side", limits.max_texture_dimension_2d),
        format!("buffers        {} per binding", ByteSize(limits.max_storage_buffer_binding_size)),
        format!("free memory    about {}", adapter.available_memory()),
        format!("largest world  about {side}x{side} under Life"),
    ]
    .join("\n  ")
}
