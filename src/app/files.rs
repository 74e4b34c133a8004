//! File dialogs and file reading, as background jobs.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::controller::{FileSource, LoadedFile};
use super::job::{Job, JobUpdate, Panic, Wake};
use crate::app::model::state::{ChartFile, ChartKind, FileTask};
use crate::format::{Document, Format, Paste, ReadError, RuleName, Tables};
use crate::rule::Rule;
use crate::wording::short_name;

/// The result of opening a path.
pub(crate) enum OpenedFile {
    Plain(LoadedFile),
    /// A folder or a zip archive of several patterns, which opens in the pattern browser.
    Folder(PathBuf),
    /// A file that is valid both as Life cells and as a seat layout, so the user must choose.
    CellsOrSeats {
        as_cells: LoadedFile,
        as_seats: LoadedFile,
    },
}

impl OpenedFile {
    pub(crate) fn document(&self) -> Option<&Document> {
        match self {
            Self::Plain(file) | Self::CellsOrSeats { as_cells: file, .. } => Some(&file.document),
            Self::Folder(_) => None,
        }
    }

    pub(crate) fn read(
        path: &Path,
        rule: Option<Rule>,
        tables: &Tables,
    ) -> Result<Self, ReadError> {
        if path.is_dir() {
            return Ok(Self::Folder(path.to_owned()));
        }
        let source = if path == Path::new("-") {
            FileSource::StandardInput
        } else {
            FileSource::Path(path.canonicalize().unwrap_or(path.to_owned()))
        };
        // The document must not depend on the file, which may change before a replay reads it.
        match tables.open(path, rule).and_then(Document::detached) {
            Err(ReadError::SeveralPatterns { .. }) => Ok(Self::Folder(path.to_owned())),
            result => Self::of(&short_name(path), &source, result),
        }
    }

    fn of(
        name: &str,
        source: &FileSource,
        result: Result<Document, ReadError>,
    ) -> Result<Self, ReadError> {
        let file = |document: Document| LoadedFile {
            name: name.to_owned(),
            source: source.clone(),
            document: document.into(),
        };
        match result {
            Ok(document) => Ok(Self::Plain(file(document))),
            Err(ReadError::Ambiguous(readings)) => Ok(Self::CellsOrSeats {
                as_cells: file(readings.as_cells),
                as_seats: file(readings.as_seats),
            }),
            Err(error) => Err(error),
        }
    }
}

impl FileTask {
    /// Returns the default file name and the allowed extensions, or `None` if the task reads a
    /// file.
    pub(crate) fn suggestion(self) -> Option<(String, Vec<&'static str>)> {
        let (stem, extensions) = match self {
            Self::Open | Self::OpenFolder | Self::OpenRule | Self::LocateTable => return None,
            Self::Save => {
                ("untitled", [&Format::ALL.map(Format::extension)[..], &["png"]].concat())
            }
            Self::SaveSelection => ("selection", vec!["rle", "cells", "txt", "npy"]),
            Self::ExportCensus => ("census", vec!["csv"]),
            Self::Record(container) => ("cellscope", vec![container.extension()]),
            Self::SaveObject => ("object", vec!["rle", "cells", "txt", "npy"]),
            Self::SaveChart(chart, first) => {
                let mut files = ChartFile::ALL;
                files.sort_by_key(|&file| file != first);
                let stem = match chart {
                    ChartKind::Plots => "plots",
                    ChartKind::Sweep => "sweep",
                    ChartKind::Atlas => "atlas",
                    ChartKind::Benchmark => "benchmark",
                };
                (stem, files.map(ChartFile::extension).into())
            }
        };
        Some((format!("{stem}.{}", extensions[0]), extensions))
    }
}

/// The result of a job started by [`Files`].
pub(crate) enum FileEvent {
    Chosen(FileTask, PathBuf),
    /// The desktop has no file dialog, so the user must type the path.
    NoSystemDialog(FileTask),
    Read(PathBuf, Result<OpenedFile, ReadError>),
    ReadRule(Result<Rule, ReadError>),
    /// Clipboard text, parsed as a file.
    ReadText(String, Result<OpenedFile, ReadError>),
    /// Clipboard text, parsed for pasting.
    Pasted(String, Result<Paste, ReadError>),
    Panicked(Panic),
}

/// Starts file dialogs and reads, and collects their results.
pub(crate) struct Files {
    pub tables: Tables,
    /// The window that the dialogs are modal to.
    pub parent: Option<Arc<winit::window::Window>>,
    /// The jobs in progress. A cancelled dialog returns `None`.
    jobs: Vec<Job<Option<FileEvent>>>,
    wake: Wake,
}

impl Files {
    /// A dialog that closes sooner than this was never displayed. `rfd` reports a missing dialog
    /// and a cancelled one in the same way.
    const MIN_CANCEL_TIME: Duration = Duration::from_millis(500);

    pub(crate) fn new(wake: Wake, tables: Tables) -> Self {
        Self { tables, parent: None, jobs: Vec::new(), wake }
    }

    /// Removes the jobs that have finished, and returns their results.
    pub(crate) fn take_events(&mut self) -> Vec<FileEvent> {
        let mut events = Vec::new();
        self.jobs.retain(|job| {
            match job.poll() {
                Some(JobUpdate::Finished(event)) => events.extend(event),
                Some(JobUpdate::Panicked(panic)) => events.push(FileEvent::Panicked(panic)),
                None => return true,
            }
            false
        });
        events
    }

    /// Opens the system's file dialog for `task`.
    pub(crate) fn choose(&mut self, task: FileTask) {
        let began = Instant::now();
        // macOS requires the dialog to be created on this thread, but any thread may await it.
        let mut dialog =
            self.parent.iter().fold(rfd::AsyncFileDialog::new(), |it, to| it.set_parent(to));
        let chosen: Pin<Box<dyn Future<Output = _> + Send>> = match task.suggestion() {
            None if task == FileTask::OpenFolder => Box::pin(dialog.pick_folder()),
            None => Box::pin(dialog.pick_file()),
            Some((name, extensions)) => {
                for extension in extensions {
                    dialog = dialog.add_filter(format!(".{extension}"), &[extension]);
                }
                Box::pin(dialog.set_file_name(name).save_file())
            }
        };
        self.spawn(move |_| match pollster::block_on(chosen) {
            Some(file) => Some(FileEvent::Chosen(task, file.path().to_owned())),
            None => {
                (began.elapsed() < Self::MIN_CANCEL_TIME).then_some(FileEvent::NoSystemDialog(task))
            }
        });
    }

    /// Parses clipboard text for pasting into a world that runs `rule`.
    pub(crate) fn paste(&mut self, text: String, rule: Rule) {
        self.spawn(move |tables| {
            let paste = tables.read_paste(&text, rule);
            Some(FileEvent::Pasted(text, paste))
        });
    }

    /// Parses clipboard text as a file to open.
    pub(crate) fn read_text(&mut self, text: String) {
        self.spawn(move |tables| {
            let document = tables.read_text(&text, None);
            let opened = OpenedFile::of("Clipboard", &FileSource::Clipboard, document);
            Some(FileEvent::ReadText(text, opened))
        });
    }

    pub(crate) fn read(&mut self, path: PathBuf) {
        self.spawn(move |tables| {
            let opened = OpenedFile::read(&path, None, tables);
            Some(FileEvent::Read(path, opened))
        });
    }

    /// Loads a rule table by name. Tables embedded in the open `document` are searched too.
    pub(crate) fn find_rule(&mut self, name: RuleName, document: Option<Arc<Document>>) {
        self.spawn(move |tables| {
            Some(FileEvent::ReadRule(tables.rule(&name, document.as_deref())))
        });
    }

    /// The job is detached, because neither a dialog nor a blocked read can be cancelled.
    fn spawn(&mut self, work: impl FnOnce(&Tables) -> Option<FileEvent> + Send + 'static) {
        let tables = self.tables.clone();
        self.jobs.push(Job::spawn(self.wake.clone(), move |_, _| work(&tables)).detached());
    }
}
