//! H.264 in MP4, by way of an ffmpeg child process that is given raw pixels and nothing else.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use tempfile::TempPath;

use super::{Encoder, Frame, VideoSpec};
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
    draft: File,
    _draft_name: Option<TempPath>,
    /// Reads what ffmpeg says. A file for that would be empty just when the disk is full.
    complaints: Option<JoinHandle<String>>,
    out: &'a mut dyn Write,
}

fn in_temporary_folder(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!(
        "{cause}; the video is made in {} first",
        std::env::temp_dir().display()
    ))
}

impl<'a> Mp4<'a> {
    pub fn start(
        VideoSpec { size, fps, .. }: VideoSpec,
        out: &'a mut dyn Write,
    ) -> io::Result<Self> {
        let size = even(size);
        let named = tempfile::Builder::new().prefix("cellscope-").tempfile();
        let (draft, name) = named.map_err(in_temporary_folder)?.into_parts();
        // Linux can open a file again through its descriptor, so there not even a kill leaves one behind.
        let name = Some(name).filter(|_| !cfg!(target_os = "linux"));
        let mut destination = OsString::from("file:");
        destination.push(name.as_deref().unwrap_or("/proc/self/fd/1".as_ref()));
        // ffmpeg converts colours by the SMPTE 170M matrix, and players must be told so.
        let mut child = ffmpeg(&format!(
            "-f rawvideo -pixel_format rgb24 -video_size {size} -framerate {fps} -i pipe:0 \
             -c:v {CODEC} -preset veryfast -tune animation -crf 16 -pix_fmt yuv420p \
             -colorspace smpte170m -movflags +faststart -f mp4 -y"
        ))
        .arg(destination)
        .stdin(Stdio::piped())
        .stdout(draft.try_clone()?)
        .stderr(Stdio::piped())
        .spawn()?;
        let complaints = child.stderr.take().map(|mut pipe| {
            std::thread::spawn(move || {
                let mut opening = Vec::new();
                (&mut pipe).take(400).read_to_end(&mut opening).ok();
                io::copy(&mut pipe, &mut io::sink()).ok();
                String::from_utf8_lossy(&opening).into_owned()
            })
        });
        Ok(Self { child, draft, _draft_name: name, complaints, out })
    }

    /// Closes the child's input, and waits for what it makes of that.
    fn wait(&mut self) -> io::Result<()> {
        let status = self.child.wait()?;
        let complaints =
            self.complaints.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
        // Some versions exit with 0 after failing to write the end of the file.
        match complaints.lines().next() {
            Some(cause) => Err(in_temporary_folder(format_args!("ffmpeg failed ({cause})"))),
            None if status.success() => Ok(()),
            None => Err(in_temporary_folder(format_args!("ffmpeg failed ({status})"))),
        }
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
        self.draft.rewind()?;
        io::copy(&mut self.draft, self.out).map(drop)
    }
}

impl Drop for Mp4<'_> {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
