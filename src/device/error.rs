//! Errors of the graphics device.

const DRIVER_ADVICE: &str = if cfg!(windows) {
    "install or update your graphics card's driver"
} else if cfg!(target_os = "macos") {
    "this needs a Mac that supports Metal"
} else {
    "install your card's Vulkan driver, or a software one (mesa-vulkan-drivers on Debian, Ubuntu and Fedora)"
};

/// A failure of the graphics adapter or its driver.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum GpuError {
    #[error("no graphics adapter was found; {DRIVER_ADVICE}")]
    NoAdapter,
    #[error("no adapter is called {wanted:?}; the adapters are {found}")]
    NoSuchAdapter { wanted: String, found: String },
    #[error("the graphics adapter could not be opened: {0}")]
    Open(String),
    #[error("the graphics adapter ran out of memory")]
    OutOfMemory,
    /// The device is still usable.
    #[error("the shader {file} could not be compiled: {message}")]
    Shader { file: &'static str, message: String },
    /// The device is no longer usable, and neither is anything made on it.
    #[error("the graphics device failed: {0}")]
    Fault(String),
    /// The device is treated as lost, because the call may have left it in any state.
    #[error("a call to the graphics device panicked: {0}")]
    Panic(String),
    #[error("the graphics device was restarted")]
    Restarted,
}

impl GpuError {
    /// The fault for work that the driver reported as complete without running it.
    pub(crate) fn not_run() -> Self {
        Self::Fault("some work was reported as finished, but had not run".to_owned())
    }
}

/// Joins the lines of a message, because wgpu's errors span several.
pub(super) fn one_line(error: impl std::fmt::Display) -> String {
    error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}
