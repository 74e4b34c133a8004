//! Displays messages to the user.

use super::Explorer;
use crate::app::controller::{Notice, Severity};
use crate::app::model::action::Action;

impl Explorer {
    pub(super) fn notify(&mut self, message: impl std::fmt::Display) {
        self.show_notice(Notice::new(Severity::Info, message));
    }

    pub(super) fn notify_error(&mut self, message: impl std::fmt::Display) {
        self.show_notice(Notice::new(Severity::Error, message));
    }

    /// Closes the open dialog, and shows the error that made it fail.
    pub(super) fn fail_dialog(&mut self, error: impl std::fmt::Display) {
        self.apply(Action::SetDialog(None));
        self.notify_error(error);
    }

    /// Displays a notice. One failure often causes another, so an error stays above later notices
    /// until the user dismisses it or changes the world.
    pub(super) fn show_notice(&mut self, notice: Notice) {
        const MAX_LINES: usize = 6;
        self.state.notice = Some(match self.state.notice.take() {
            Some(earlier) if earlier.severity == Severity::Error => {
                let saved =
                    earlier.text.lines().filter(|&line| line != notice.text).take(MAX_LINES - 1);
                Notice {
                    severity: Severity::Error,
                    text: Vec::from_iter(saved.chain([&*notice.text])).join("\n"),
                }
            }
            _ => notice,
        });
    }
}
