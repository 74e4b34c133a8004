//! Handles the results of file dialogs, of reading files and of parsing the clipboard.

use std::path::Path;
use std::sync::Arc;

use super::Explorer;
use crate::app::controller::{Change, LoadedFile, ShownPane, WorldSetup};
use crate::app::files::{FileEvent, OpenedFile};
use crate::app::model::action::Action;
use crate::app::model::editing::EditAction;
use crate::app::model::state::{Dialog, FileTask};
use crate::format::{Paste, ReadError};
use crate::sim::WorldOptions;
use crate::wording::short_name;

/// A rule table that was not found, and the action to repeat once it has been.
pub(super) struct MissingTable {
    name: String,
    retry: Action,
}

/// The progress of "Open from clipboard". The platform delivers the text in a later frame.
pub(super) enum ClipboardRequest {
    Wanted,
    Sent,
}

impl Explorer {
    /// Requests the clipboard's text, or takes it from the input before any widget can.
    pub(super) fn read_clipboard(&mut self, ui: &egui::Ui) {
        match self.clipboard_request {
            Some(ClipboardRequest::Wanted) => {
                ui.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
                self.clipboard_request = Some(ClipboardRequest::Sent);
            }
            Some(ClipboardRequest::Sent) => {
                let is_paste = |event: &mut egui::Event| matches!(event, egui::Event::Paste(_));
                let paste = ui.input_mut(|input| input.events.extract_if(.., is_paste).next());
                if let Some(egui::Event::Paste(text)) = paste {
                    self.clipboard_request = None;
                    self.apply(Action::OpenText(text));
                }
            }
            None => {}
        }
    }

    /// Offers to locate a missing rule table, or reports any other error after `context`.
    fn fail_reading(&mut self, context: &str, error: &ReadError, retry: Action) {
        let Some(name) = error.missing_table().map(str::to_owned) else {
            return self.notify_error(format_args!("{context}: {error}"));
        };
        self.apply(Action::SetDialog(Some(Dialog::MissingTable(name.clone()))));
        self.missing_table = Some(MissingTable { name, retry });
    }

    /// Adds the folder of `path` to the search path, if it has the missing table, and tries again.
    pub(super) fn locate_table(&mut self, path: &Path) {
        let Some(MissingTable { name, retry }) = self.missing_table.take() else { return };
        let path = std::path::absolute(path).unwrap_or(path.to_owned());
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path);
        let has_table = |extension| folder.join(format!("{name}.{extension}")).is_file();
        if !["rule", "table", "tree"].into_iter().any(has_table) {
            return self.notify_error(format_args!("{} has no {name}.rule", folder.display()));
        }
        self.files.tables.add_folder(folder.to_owned());
        self.state.preferences.add_rule_folder(folder);
        self.save_preferences();
        self.scan_folder();
        self.apply(retry);
    }

    pub(super) fn invert_image(&mut self) {
        let Some(file) = self.state.shown().and_then(|it| it.origin.file.clone()) else { return };
        let Some(document) = file.document.inverted() else { return };
        let options = |pane: &ShownPane| WorldOptions {
            rule: Some(pane.spec.rule),
            edges: Some(pane.spec.edges),
            ..WorldOptions::default()
        };
        let panes = self.state.panes().iter().map(options).collect();
        self.open(OpenedFile::Plain(LoadedFile { document: document.into(), ..file }), panes);
    }

    pub(super) fn handle_file_event(&mut self, event: FileEvent) {
        match event {
            FileEvent::Chosen(task, path) => self.apply(Action::UseFile(task, path)),
            FileEvent::NoSystemDialog(task) => {
                self.apply(Action::SetDialog(Some(Dialog::TypePath(task))))
            }
            // Files are read concurrently, so the result of an earlier request may arrive last.
            FileEvent::Read(path, _) if self.state.browser.current.as_ref() != Some(&path) => {}
            FileEvent::Read(_, Ok(file)) | FileEvent::ReadText(_, Ok(file)) => {
                self.open(file, vec![WorldOptions::default()])
            }
            FileEvent::Read(path, Err(error)) => {
                let context = format!("cannot open {}", short_name(&path));
                self.fail_reading(&context, &error, Action::UseFile(FileTask::Open, path))
            }
            FileEvent::ReadText(text, Err(error)) => {
                self.fail_reading("cannot open the clipboard", &error, Action::OpenText(text))
            }
            FileEvent::ReadRule(Ok(rule)) => self.apply(Action::SetRule(rule)),
            FileEvent::ReadRule(Err(error)) => self.notify_error(error),
            FileEvent::Panicked(panic) => self.notify_error(panic),
            FileEvent::Pasted(_, Ok(paste)) => self.paste(paste),
            FileEvent::Pasted(text, Err(error)) => {
                let retry = Action::Edit(EditAction::PasteText(text));
                self.fail_reading("cannot paste the clipboard", &error, retry)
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
