//! What the machine has: its memory, and its processor's name.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 6] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
        let step = (self.0.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
        let amount = self.0 as f64 / (1u64 << (10 * step)) as f64;
        write!(f, "{amount:.*} {}", step.min(1), UNITS[step])
    }
}

/// Main memory that can be taken without swapping, within a container's limit if there is one.
pub fn available_system_memory() -> Bytes {
    // Where the system will not say, allocation failures are the only guard.
    const UNKNOWN: Bytes = Bytes(16 << 30);
    let Ok(mut system) = sysinfo::System::new() else { return UNKNOWN };
    system.refresh_memory();
    let contained = system
        .cgroup_limits()
        .map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    match system.available_memory() {
        0 => UNKNOWN,
        available => Bytes(available.min(contained)),
    }
}

pub fn processor_name() -> String {
    let wanted = sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing());
    let brand = sysinfo::System::new_with_specifics(wanted)
        .ok()
        .and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
    brand.filter(|brand| !brand.is_empty()).unwrap_or_else(|| std::env::consts::ARCH.to_owned())
}

/// A card's own memory. wgpu has no call for it, but its Vulkan back end can be asked.
#[cfg(any(windows, target_os = "linux"))]
#[expect(unsafe_code, reason = "only the raw Vulkan handle knows the heap sizes")]
pub(super) fn video_memory(adapter: &wgpu::Adapter) -> Option<Bytes> {
    const DEVICE_LOCAL: u32 = 1;
    // SAFETY: the handles are alive while `vulkan` is, and are only queried.
    let properties = unsafe {
        let vulkan = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        vulkan
            .shared_instance()
            .raw_instance()
            .get_physical_device_memory_properties(vulkan.raw_physical_device())
    };
    let heaps = properties.memory_heaps_as_slice().iter();
    heaps.filter(|heap| heap.flags.as_raw() & DEVICE_LOCAL != 0).map(|heap| Bytes(heap.size)).max()
}

#[cfg(not(any(windows, target_os = "linux")))]
pub(super) fn video_memory(_: &wgpu::Adapter) -> Option<Bytes> {
    None
}

/// Hands freed memory back to the system. A shader compiler frees tens of megabytes at a time, which
/// glibc would otherwise keep, separately for each thread that has ever compiled.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "only glibc itself can be asked to")]
pub(super) fn release_freed_memory() {
    // SAFETY: this is the function's signature, and it may be called at any time with any value.
    unsafe extern "C" {
        safe fn malloc_trim(keep: usize) -> std::ffi::c_int;
    }
    malloc_trim(0);
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn release_freed_memory() {}
