//! The settings of the Record dialog.

use crate::record::{Container, RecordPlan};
use crate::world::Size;

/// The part of the world that is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RecordedArea {
    View,
    Selection,
    World,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RecordSettings {
    pub container: Container,
    /// Whether to record from the first generation instead of the current one.
    pub starts_over: bool,
    pub frames: u32,
    pub until_stable: bool,
    /// The number of generations from one frame to the next.
    pub every: u64,
    /// Whether the recorder may use more generations a frame to prevent flashing.
    pub avoids_strobing: bool,
    pub fps: u16,
    /// The frame size, or `None` to fit the cells.
    pub resolution: Option<Size>,
    /// It is cleared whenever the dialog opens.
    pub title: String,
    pub extent: RecordedArea,
}

impl Default for RecordSettings {
    fn default() -> Self {
        Self {
            container: Container::Gif,
            starts_over: false,
            frames: RecordPlan::DEFAULT_FRAMES,
            until_stable: false,
            every: 1,
            avoids_strobing: true,
            fps: RecordPlan::DEFAULT_FPS,
            resolution: None,
            title: String::new(),
            extent: RecordedArea::View,
        }
    }
}
