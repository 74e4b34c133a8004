//! Some of wgpu's calls panic when the device has been lost. That is a fault to recover from.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `calls`. A panic in them goes to the log instead of the terminal, and gives `None`.
pub fn contain_panics<T>(calls: impl FnOnce() -> T) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |details| {
            if IS_CONTAINED.get() { log::error!("{details}") } else { usual(details) }
        }));
    });
    let was_contained = IS_CONTAINED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(calls));
    IS_CONTAINED.set(was_contained);
    outcome.ok()
}
