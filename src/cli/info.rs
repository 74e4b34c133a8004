//! `cellscope info`.

use crate::device::{self, Adapter, Bytes, GpuError};
use crate::engine;

pub fn describe() -> String {
    let adapters = device::adapters(&device::headless_instance());
    let mut sections: Vec<String> = adapters.iter().map(describe_adapter).collect();
    if adapters.is_empty() {
        sections.push(format!("adapter  none: {}", GpuError::NoAdapter));
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    sections.push(format!(
        "cpu      {}\n  SIMD level     {}\n  threads        {threads}\n  memory         {} available",
        std::env::consts::ARCH,
        simd_level(),
        device::available_system_memory(),
    ));
    sections.join("\n\n")
}

fn describe_adapter(adapter: &Adapter) -> String {
    let (info, limits) = (&adapter.info, adapter.raw.limits());
    let side = engine::largest_square(adapter);
    [
        format!("adapter  {}", adapter.label()),
        format!(
            "back end       {:?}, {}",
            info.backend,
            format!("{} {}", info.driver, info.driver_info).trim()
        ),
        format!("textures       {} texels a side", limits.max_texture_dimension_2d),
        format!("buffers        {} a binding", Bytes(limits.max_storage_buffer_binding_size)),
        format!("memory         about {}", adapter.memory()),
        format!("largest world  about {side}x{side} under Life"),
    ]
    .join("\n  ")
}

fn simd_level() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    return match (is_x86_feature_detected!("avx512f"), is_x86_feature_detected!("avx2")) {
        (true, _) => "AVX-512",
        (_, true) => "AVX2",
        _ => "SSE2",
    };
    #[cfg(not(target_arch = "x86_64"))]
    return if cfg!(target_arch = "aarch64") { "NEON" } else { "none" };
}
