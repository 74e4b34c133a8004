//! Actions of the pattern browser.

use std::path::PathBuf;

use super::Explorer;
use crate::app::browsing::{ScanUpdate, browse};
use crate::app::job::{Job, JobUpdate};
use crate::app::model::action::Action;
use crate::app::model::browser::Browser;
use crate::app::model::census::StepDirection;
use crate::app::model::state::{Dialog, FileTask};
use crate::wording::short_name;

impl Explorer {
    pub(super) fn open_folder(&mut self, folder: PathBuf) {
        self.state.browser = Browser::of(folder);
        self.scan_folder();
        self.apply(Action::SetDialog(Some(Dialog::Browser)));
    }

    /// Starts to list and summarise the files of the browsed folder, if there is one.
    pub(super) fn scan_folder(&mut self) {
        let Some(folder) = self.state.browser.folder.clone() else { return };
        let tables = self.files.tables.clone();
        self.browsing = Some(Job::spawn(self.wake.clone(), move |cancel, send| {
            browse(&folder, &tables, cancel, send)
        }));
    }

    pub(super) fn open_neighbour(&mut self, onward: StepDirection) {
        match self.state.browser.neighbour(onward) {
            Some(path) => self.apply(Action::UseFile(FileTask::Open, path.to_owned())),
            None if self.state.browser.folder.is_some() => {
                self.notify("the folder has no other pattern to open")
            }
            None => {
                self.notify("Page Down and Page Up step through a folder. Press B to choose one")
            }
        }
    }

    pub(super) fn poll_folder_scan(&mut self) {
        while let Some(update) = self.browsing.as_ref().and_then(Job::poll) {
            match update {
                JobUpdate::Progress(ScanUpdate::Listed(listings)) => {
                    self.state.browser.set_entries(listings)
                }
                JobUpdate::Progress(ScanUpdate::Read(summaries)) => {
                    self.state.browser.add_summaries(summaries)
                }
                JobUpdate::Finished(Ok(())) => {}
                JobUpdate::Finished(Err(error)) => {
                    let folder = std::mem::take(&mut self.state.browser).folder.unwrap_or_default();
                    self.fail_dialog(format_args!("cannot read {}: {error}", short_name(&folder)));
                }
                JobUpdate::Panicked(panic) => self.notify_error(panic),
            }
        }
    }
}
