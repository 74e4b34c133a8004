//! H.264 in MP4, by way of an ffmpeg child process that is given raw pixels and nothing else.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use tempfile::TempPath;

use super::{Encoder, Frame, Reel};
use crate::record::RecordError;
use crate::world::Size;

const CODEC: &str = "libx264";

fn ffmpeg(arguments: &str) -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-loglevel", "error"]).args(arguments.split_whitespace());
    // Ctrl+C is for this program, which then ends the child itself.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

pub fn check_ffmpeg() -> Result<(), RecordError> {
    match ffmpeg("-encoders").output() {
        Ok(list) if String::from_utf8_lossy(&list.stdout).contains(CODEC) => Ok(()),
        Ok(_) => Err(RecordError::NoFfmpeg("the one that is installed lacks libx264")),
        Err(_) => Err(RecordError::NoFfmpeg("it is not on the PATH")),
    }
}

pub struct Mp4<'a> {
    child: Child,
    /// An MP4 is not written from front to back, so it is copied to `out` once it is whole.
    draft: TempPath,
    complaints: File,
    out: &'a mut dyn Write,
}

impl<'a> Mp4<'a> {
    pub fn start(Reel { size, fps, .. }: Reel, out: &'a mut dyn Write) -> io::Result<Self> {
        let size = even(size);
        let draft = tempfile::Builder::new().prefix("cellscope-").tempfile()?.into_temp_path();
        let complaints = tempfile::tempfile()?;
        let mut destination = OsString::from("file:");
        destination.push(&draft);
        // ffmpeg converts colours by the SMPTE 170M matrix, and players must be told so.
        let child = ffmpeg(&format!(
            "-f rawvideo -pixel_format rgb24 -video_size {size} -framerate {fps} -i pipe:0 \
             -c:v {CODEC} -preset veryfast -tune animation -crf 16 -pix_fmt yuv420p \
             -colorspace smpte170m -movflags +faststart -f mp4 -y"
        ))
        .arg(destination)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(complaints.try_clone()?)
        .spawn()?;
        Ok(Self { child, draft, complaints, out })
    }

    /// Closes the child's input, and waits for what it makes of that.
    fn wait(&mut self) -> io::Result<()> {
        let status = self.child.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut complaints = Vec::new();
        self.complaints.rewind()?;
        (&self.complaints).take(400).read_to_end(&mut complaints)?;
        let complaints = String::from_utf8_lossy(&complaints);
        let cause = complaints.lines().next().map_or_else(|| status.to_string(), str::to_owned);
        Err(io::Error::other(format!("ffmpeg failed ({cause})")))
    }
}

/// yuv420p needs even sides.
pub fn even(size: Size) -> Size {
    Size::new(size.width.next_multiple_of(2), size.height.next_multiple_of(2))
}

/// An odd side has its last pixels twice.
fn with_even_sides(Frame { size, pixels }: Frame) -> Vec<[u8; 3]> {
    let width = size.width as usize;
    let rows = pixels.chunks(width).chain(pixels.rchunks(width).take(size.height as usize % 2));
    rows.flat_map(|row| [row, &row[width - width % 2..]]).collect::<Vec<_>>().concat()
}

impl Encoder for Mp4<'_> {
    fn add(&mut self, frame: Frame) -> io::Result<()> {
        let input = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        let sent = input.write_all(with_even_sides(frame).as_flattened());
        // Why the child stopped listening says more than that it did.
        sent.or_else(|error| self.wait().and(Err(error)))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.wait()?;
        io::copy(&mut File::open(&self.draft)?, self.out).map(drop)
    }
}

impl Drop for Mp4<'_> {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
