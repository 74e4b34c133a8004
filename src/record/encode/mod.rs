//! Turns frames into a file. Each kind holds one frame at a time, and leaves nothing behind unless
//! it is finished.

mod gif;
mod mp4;
mod palette;
mod png;

use std::io;
use std::path::Path;

use super::RecordError;
use crate::format::Credits;
use crate::world::Size;

/// Red, green and blue of each pixel, row by row.
pub struct Frame {
    pub size: Size,
    pub pixels: Vec<[u8; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Mp4,
    Gif,
    Apng,
    /// Only the last frame.
    Png,
}

/// What is known of a recording before its first frame.
#[derive(Clone, Copy)]
pub struct VideoSpec {
    pub size: Size,
    pub frames: u32,
    pub fps: u16,
}

pub trait Encoder {
    fn add(&mut self, frame: Frame) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl Container {
    pub const ALL: [Self; 4] = [Self::Mp4, Self::Gif, Self::Apng, Self::Png];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Mp4 => "mp4",
            Self::Gif => "gif",
            Self::Apng => "apng",
            Self::Png => "png",
        }
    }

    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|kind| extension.eq_ignore_ascii_case(kind.extension()))
    }

    /// The most frames a second that players honour.
    pub fn highest_fps(self) -> u16 {
        if self == Self::Gif { 50 } else { 240 }
    }

    /// Whether this machine can write such a file. For MP4 that takes a moment, to ask ffmpeg.
    pub fn check_available(self) -> Result<(), RecordError> {
        if self == Self::Mp4 { mp4::check_ffmpeg() } else { Ok(()) }
    }

    /// The size that the file gives for frames of `size`.
    pub(super) fn stored_size(self, size: Size) -> Size {
        if self == Self::Mp4 { mp4::even(size) } else { size }
    }

    /// `out` gets the file's bytes, at the latest when the encoder is finished. A still picture
    /// keeps the credits.
    pub(super) fn encoder<'a>(
        self,
        video: VideoSpec,
        credits: &Credits,
        out: &'a mut dyn io::Write,
    ) -> io::Result<Box<dyn Encoder + 'a>> {
        Ok(match self {
            Self::Mp4 => Box::new(mp4::Mp4::start(video, out)?),
            Self::Gif => Box::new(gif::Gif::start(video, out)?),
            Self::Apng => Box::new(png::Png::animated(video, out)?),
            Self::Png => Box::new(png::Png::still(video.size, credits, out)?),
        })
    }
}
