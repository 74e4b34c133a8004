//! Some of wgpu's calls panic when the device has been lost. That is a fault to recover from.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// Present while panics are contained, and filled in by one.
    static MESSAGE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `calls`. A panic in them is not printed, but comes back as its message and its place.
pub fn contain_panics<T>(calls: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |details| {
            if MESSAGE.with_borrow(Option::is_none) {
                return usual(details);
            }
            log::error!("{details}");
            let text = super::error::one_line(details.payload_as_str().unwrap_or("no message"));
            let place = details.location().map(|place| {
                let file = std::path::Path::new(place.file()).file_name().unwrap_or_default();
                format!(" ({}, line {})", file.display(), place.line())
            });
            MESSAGE.set(Some(text + &place.unwrap_or_default()));
        }));
    });
    let outer = MESSAGE.replace(Some(String::new()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(calls));
    let message = MESSAGE.replace(outer);
    outcome.map_err(|_| message.unwrap_or_default())
}
