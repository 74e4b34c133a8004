//! Choosing and reading files, off the window's thread.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::state::FileTask;
use super::worker::{File, Wake};
use crate::format::{self, Format, ReadError};
use crate::rule::Rule;

pub enum OpenedFile {
    Plain(File),
    /// Only the user knows which is meant.
    CellsOrSeats {
        as_cells: File,
        as_seats: File,
    },
}

impl OpenedFile {
    pub fn read(path: &Path, rule: Option<Rule>) -> Result<Self, ReadError> {
        let file = |document| File { name: short_name(path), document };
        match format::open(path, rule) {
            Ok(document) => Ok(Self::Plain(file(document))),
            Err(ReadError::Ambiguous(readings)) => Ok(Self::CellsOrSeats {
                as_cells: file(readings.as_cells),
                as_seats: file(readings.as_seats),
            }),
            Err(error) => Err(error),
        }
    }
}

pub fn short_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

pub enum FileEvent {
    Chosen(FileTask, PathBuf),
    NoSystemDialog(FileTask),
    Read(PathBuf, Box<Result<OpenedFile, ReadError>>),
}

pub struct Files {
    sender: mpsc::Sender<FileEvent>,
    events: mpsc::Receiver<FileEvent>,
    wake: Wake,
}

impl Files {
    /// A missing dialog looks like a cancelled one, except that nobody cancels this fast.
    const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

    pub fn new(wake: Wake) -> Self {
        let (sender, events) = mpsc::channel();
        Self { sender, events, wake }
    }

    pub fn next_event(&self) -> Option<FileEvent> {
        self.events.try_recv().ok()
    }

    pub fn choose(&self, task: FileTask) {
        let began = Instant::now();
        let outcome = move |chosen: Option<rfd::FileHandle>| match chosen {
            Some(file) => Some(FileEvent::Chosen(task, file.path().to_owned())),
            None => {
                (began.elapsed() < Self::QUICKEST_CANCEL).then_some(FileEvent::NoSystemDialog(task))
            }
        };
        // macOS wants the dialog made on this thread, though it may be awaited on another.
        let dialog = rfd::AsyncFileDialog::new();
        match task {
            FileTask::Open => {
                let chosen = dialog.pick_file();
                self.in_background(move || outcome(pollster::block_on(chosen)));
            }
            FileTask::Save => {
                let with_filter = |dialog: rfd::AsyncFileDialog, format: Format| {
                    dialog.add_filter(format!(".{}", format.extension()), &[format.extension()])
                };
                let chosen = Format::ALL
                    .into_iter()
                    .fold(dialog, with_filter)
                    .set_file_name("untitled.world")
                    .save_file();
                self.in_background(move || outcome(pollster::block_on(chosen)));
            }
        }
    }

    pub fn read(&self, path: PathBuf) {
        self.in_background(move || {
            let opened = OpenedFile::read(&path, None);
            Some(FileEvent::Read(path, opened.into()))
        });
    }

    fn in_background(&self, work: impl FnOnce() -> Option<FileEvent> + Send + 'static) {
        let (sender, wake) = (self.sender.clone(), self.wake.clone());
        std::thread::spawn(move || {
            if work().is_some_and(|event| sender.send(event).is_ok()) {
                wake();
            }
        });
    }
}
