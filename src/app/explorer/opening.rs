//! Handles the results of file dialogs, of reading files and of parsing the clipboard.

use std::sync::Arc;

use super::Explorer;
use crate::app::controller::{Change, WorldSetup};
use crate::app::files::{FileEvent, OpenedFile};
use crate::app::model::action::Action;
use crate::app::model::editing::EditAction;
use crate::app::model::state::Dialog;
use crate::format::Paste;
use crate::sim::WorldOptions;
use crate::wording::short_name;

impl Explorer {
    pub(super) fn handle_file_event(&mut self, event: FileEvent) {
        match event {
            FileEvent::Chosen(task, path) => self.apply(Action::UseFile(task, path)),
            FileEvent::NoSystemDialog(task) => {
                self.apply(Action::SetDialog(Some(Dialog::TypePath(task))))
            }
            // Files are read concurrently, so the result of an earlier request may arrive last.
            FileEvent::Read(path, _) if self.state.browser.current.as_ref() != Some(&path) => {}
            FileEvent::Read(_, Ok(file)) => self.open(file, vec![WorldOptions::default()]),
            FileEvent::Read(path, Err(error)) => {
                self.notify_error(format_args!("cannot open {}: {error}", short_name(&path)))
            }
            FileEvent::ReadRule(Ok(rule)) => self.apply(Action::SetRule(rule)),
            FileEvent::ReadRule(Err(error)) => self.notify_error(error),
            FileEvent::Panicked(panic) => self.notify_error(panic),
            FileEvent::Pasted(Ok(paste)) => self.paste(paste),
            FileEvent::Pasted(Err(error)) => {
                self.notify_error(format_args!("cannot paste the clipboard: {error}"))
            }
        }
    }

    /// Starts a paste. An empty world adopts the pattern's rule, and for any other the user is
    /// asked.
    fn paste(&mut self, paste: Paste) {
        let is_empty =
            self.state.focused().is_some_and(|it| it.population == 0 && !it.spec.has_floor);
        match paste {
            Paste::Cells(cells) => self.apply(Action::Edit(EditAction::BeginPaste(cells.into()))),
            Paste::OtherRule { rule, cells, .. } if is_empty => {
                self.apply(Action::PasteWithRule(rule, cells.into()));
                self.notify(format_args!("the rule is now the pattern's, {}", rule.title()));
            }
            Paste::OtherRule { rule, cells, converted } => {
                let (cells, converted) = (cells.into(), converted.map(Arc::new));
                self.apply(Action::SetDialog(Some(Dialog::PastedRule { rule, cells, converted })));
            }
        }
    }

    pub(super) fn open(&mut self, file: OpenedFile, panes: Vec<WorldOptions>) {
        let setup = |file| WorldSetup { file: Some(file), panes: panes.clone() };
        self.apply(match file {
            OpenedFile::Plain(file) => Action::Change(Change::Load(setup(file))),
            OpenedFile::Folder(folder) => return self.open_folder(folder),
            OpenedFile::CellsOrSeats { as_cells, as_seats } => {
                let (as_cells, as_seats) = (setup(as_cells), setup(as_seats));
                Action::SetDialog(Some(Dialog::CellsOrSeats { as_cells, as_seats }))
            }
        });
    }
}
