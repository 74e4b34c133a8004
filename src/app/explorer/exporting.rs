//! Saves worlds, selections, objects and charts, and copies the command line of a view.

use std::io;
use std::path::{Path, PathBuf};

use super::Explorer;
use crate::app::controller::{Command, ControllerEvent, Notice, Severity, Task};
use crate::app::model::command_line::CommandLine;
use crate::app::model::plots;
use crate::app::model::state::{ChartFile, ChartKind, State};
use crate::format::{self, Format, Leftover, Target};
use crate::record::Container;
use crate::view::Viewpoint;
use crate::wording::short_name;
use crate::world::WorldReader;

impl Explorer {
    /// Queues a save. The format is checked against the world when the task runs, because earlier
    /// commands may change the world.
    pub(super) fn save(&mut self, path: PathBuf) {
        let Some(pane) = self.state.focused().map(|pane| pane.id) else {
            return self.handle_event(ControllerEvent::write_failed(&path, "no world is open"));
        };
        if Container::of(&path) == Some(Container::Png) {
            let palette = self.state.preferences.palette();
            return self.mailbox.send(Command::Job(Task::SavePicture { pane, path, palette }));
        }
        match Format::of(&path) {
            Ok(format) => self.mailbox.send(Command::Job(Task::Save { pane, path, format })),
            Err(error) => self.handle_event(ControllerEvent::write_failed(&path, error)),
        }
    }

    pub(super) fn save_selection(&mut self, path: PathBuf) {
        let chosen = self.state.focused().map(|pane| pane.id).zip(self.state.editing.selection);
        match (chosen, Format::of(&path)) {
            (Some((pane, area)), Ok(format)) => {
                self.mailbox.send(Command::Job(Task::SaveArea { pane, area, path, format }))
            }
            (None, _) => {
                self.handle_event(ControllerEvent::write_failed(&path, "nothing is selected"))
            }
            (_, Err(error)) => self.handle_event(ControllerEvent::write_failed(&path, error)),
        }
    }

    pub(super) fn save_object(&mut self, path: &Path) {
        let Some(mut object) = self.object_to_save.take() else { return };
        let target = Format::of(path)
            .map_err(io::Error::other)
            .and_then(|format| Target::new(path, format, object.spec()).map_err(io::Error::other));
        self.report_saving(path, target.and_then(|it| it.save(&mut object, Leftover::Keep)));
    }

    /// The path's extension selects the format.
    pub(super) fn save_chart(&mut self, chart: ChartKind, path: &Path) {
        let State { benchmark, curves, atlas, .. } = &self.state;
        let saved = ChartFile::of(path).map_err(io::Error::other).and_then(|file| {
            let shown = || self.state.shown().ok_or(io::Error::other("no world is open"));
            format::replace(path, |out| match (chart, file) {
                (ChartKind::Plots, ChartFile::Csv) => plots::write_csv(shown()?, out),
                (ChartKind::Sweep, ChartFile::Csv) => curves.write_csv(out),
                (ChartKind::Atlas, ChartFile::Csv) => atlas.write_csv(out),
                (ChartKind::Benchmark, ChartFile::Csv) => benchmark.report.write_csv(out),
                (_, ChartFile::Image(format)) => {
                    let figure = match chart {
                        ChartKind::Plots => plots::figure(shown()?),
                        ChartKind::Sweep => curves.figure(),
                        ChartKind::Atlas => atlas.figure(),
                        ChartKind::Benchmark => benchmark.report.figure(),
                    };
                    figure.write(format, out)
                }
            })
        });
        self.report_saving(path, saved);
    }

    pub(super) fn report_saving(&mut self, path: &Path, saved: std::io::Result<()>) {
        match saved {
            Ok(()) => self.notify(format_args!("saved {}", short_name(path))),
            Err(error) => self.handle_event(ControllerEvent::write_failed(path, error)),
        }
    }

    pub(super) fn copy_as_command(&mut self) {
        let view = self.state.camera.as_ref().map(Viewpoint::of);
        let line = self.state.shown().map(|shown| CommandLine::of(shown, view));
        let Some(CommandLine { text, omitted }) = line else {
            return;
        };
        let caveat = if omitted.is_empty() {
            String::new()
        } else {
            format!("\nIt does not reproduce {}.", omitted.join(", or "))
        };
        self.show_notice(Notice {
            severity: Severity::Info,
            text: format!("Copied: {text}{caveat}"),
        });
        self.copied = Some(text);
    }
}
