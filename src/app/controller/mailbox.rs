//! The channel between the window and the controller. It outlives any one controller, so queued
//! commands survive a lost device.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::{Change, Command, ControllerEvent, ControllerStatus, Pictures, Task, ViewSettings};
use crate::app::job::Wake;
use crate::wording::short_name;

/// Carries commands and view settings to the controller, and its status and events to the window.
pub(crate) struct Mailbox {
    state: Mutex<MailboxState>,
    has_changed: Condvar,
    wake: Wake,
}

#[derive(Default)]
struct MailboxState {
    queue: VecDeque<QueuedCommand>,
    /// The command that the controller has started and not finished.
    current: Option<QueuedCommand>,
    view: ViewSettings,
    /// The duration of the last frame, if one has been drawn since the worlds were last published.
    frame_time: Option<Duration>,
    status: ControllerStatus,
    events: Vec<ControllerEvent>,
    /// Whether the controller's next wait returns at once.
    is_notified: bool,
    must_quit: bool,
    /// The reason that the controller stopped, unless it was asked to quit.
    fault: Option<String>,
}

struct QueuedCommand {
    command: Command,
    /// Whether a fault has already interrupted this command. It is not retried a second time,
    /// because it may be the cause.
    is_retry: bool,
}

impl MailboxState {
    fn is_writing(&self) -> bool {
        self.current.as_ref().is_some_and(|queued| queued.command.output().is_some())
    }

    /// Drops the queued steps, seeks and file writes, which depend on a generation that the panes
    /// will not reach.
    fn drop_dependent_commands(&mut self) {
        self.queue.retain(|QueuedCommand { command, .. }| {
            self.events.extend(command.output().map(ControllerEvent::write_cancelled));
            command.output().is_none()
                && !matches!(command, Command::Step(_) | Command::GoToGeneration(_))
        });
    }
}

/// Methods for the window.
impl Mailbox {
    pub(crate) fn new(status: ControllerStatus, wake: Wake) -> Self {
        Self {
            state: MailboxState { status, ..MailboxState::default() }.into(),
            has_changed: Condvar::new(),
            wake,
        }
    }

    pub(crate) fn send(&self, command: Command) {
        self.notify(|state| {
            if matches!(command, Command::Cancel) {
                state.drop_dependent_commands();
            }
            if !state.queue.back_mut().is_some_and(|last| last.command.merge(&command)) {
                state.queue.push_back(QueuedCommand { command, is_retry: false });
            }
            state.status.is_up_to_date = false;
        });
    }

    pub(crate) fn set_view(&self, view: ViewSettings) {
        if self.view() != view {
            self.notify(|state| state.view = view);
        }
    }

    pub(crate) fn frame_drawn(&self, frame_time: Duration) {
        self.state.lock().frame_time = Some(frame_time);
    }

    /// Returns the current status, and the events that have been sent since the last call.
    pub(crate) fn receive(&self) -> (ControllerStatus, Vec<ControllerEvent>) {
        let state = &mut *self.state.lock();
        let is_writing = state.is_writing();
        let MailboxState { current, queue, status, events, .. } = state;
        let mut unfinished = current.iter().chain(&*queue).map(|queued| &queued.command);
        let status = ControllerStatus {
            pending_files: unfinished.clone().filter_map(Command::output).map(short_name).collect(),
            is_writing,
            is_taking_census: current
                .as_ref()
                .is_some_and(|it| matches!(it.command, Command::Job(Task::Census))),
            has_unsaved_drawing: !status.drawings.is_empty()
                || unfinished.any(|it| {
                    matches!(
                        it,
                        Command::Change(Change::Edit(_) | Change::Stroke(_) | Change::Move(_))
                    )
                }),
            ..status.clone()
        };
        (status, std::mem::take(events))
    }

    pub(crate) fn fault(&self) -> Option<String> {
        self.state.lock().fault.clone()
    }

    pub(super) fn request_quit(&self) {
        self.notify(|state| state.must_quit = true);
    }

    /// Prepares for a new controller, which first reopens the worlds and then retries the
    /// interrupted command. A task that writes no file is not retried.
    pub(super) fn resume(&self) {
        let state = &mut *self.state.lock();
        (state.must_quit, state.fault, state.status.is_up_to_date) = (false, None, false);
        if let Some(QueuedCommand { command, is_retry }) = state.current.take() {
            let is_search = matches!(&command, Command::Job(task) if task.output().is_none());
            if is_retry || is_search {
                let failure = |path| {
                    ControllerEvent::write_failed(
                        path,
                        "the simulation failed twice while writing it",
                    )
                };
                state.events.extend(command.output().map(failure));
            } else {
                state.queue.push_front(QueuedCommand { command, is_retry: true });
            }
        }
        state.queue.push_front(QueuedCommand { command: Command::Reopen, is_retry: true });
    }
}

/// Methods for the controller.
impl Mailbox {
    /// Modifies the state, and ends the controller's [`Self::wait`].
    fn notify(&self, change: impl FnOnce(&mut MailboxState)) {
        let state = &mut self.state.lock();
        change(state);
        state.is_notified = true;
        self.has_changed.notify_all();
    }

    /// Returns a callback that ends the controller's [`Self::wait`].
    pub(super) fn controller_waker(self: &Arc<Self>) -> Wake {
        let mailbox = self.clone();
        Arc::new(move || mailbox.notify(|_| {}))
    }

    /// Blocks until the controller is notified or `timeout` passes.
    pub(super) fn wait(&self, timeout: Duration) {
        let state = &mut self.state.lock();
        self.has_changed.wait_while_for(state, |state| !state.is_notified, timeout);
        state.is_notified = false;
    }

    pub(super) fn must_quit(&self) -> bool {
        self.state.lock().must_quit
    }

    fn is_queued(&self, predicate: impl Fn(&Command) -> bool) -> bool {
        self.state.lock().queue.iter().any(|queued| predicate(&queued.command))
    }

    pub(super) fn has_commands(&self) -> bool {
        self.is_queued(|_| true)
    }

    pub(super) fn has_cancel(&self) -> bool {
        self.is_queued(|command| matches!(command, Command::Cancel))
    }

    /// Whether the running task must be cancelled. A task that writes a file is stopped only by
    /// [`Command::Cancel`], and any other task by any command.
    pub(super) fn must_cancel_task(&self) -> bool {
        let is_writing = self.state.lock().is_writing();
        self.must_quit() || if is_writing { self.has_cancel() } else { self.has_commands() }
    }

    /// Takes the next command if it satisfies `predicate`. It is unfinished until [`Self::finish`].
    pub(super) fn take_if(&self, predicate: impl FnOnce(&Command) -> bool) -> Option<Command> {
        let state = &mut *self.state.lock();
        let queued = state.queue.pop_front_if(|queued| predicate(&queued.command))?;
        Some(state.current.insert(queued).command.clone())
    }

    pub(super) fn finish(&self) {
        self.state.lock().current = None;
        (self.wake)();
    }

    pub(super) fn drop_dependent_commands(&self) {
        self.state.lock().drop_dependent_commands();
    }

    pub(super) fn view(&self) -> ViewSettings {
        self.state.lock().view
    }

    pub(super) fn has_new_frame(&self) -> bool {
        self.state.lock().frame_time.is_some()
    }

    pub(super) fn take_frame_time(&self) -> Option<Duration> {
        self.state.lock().frame_time.take()
    }

    /// Modifies the status without requesting a frame.
    pub(super) fn update<T>(&self, change: impl FnOnce(&mut ControllerStatus) -> T) -> T {
        change(&mut self.state.lock().status)
    }

    /// Modifies the status, and requests a frame.
    pub(super) fn publish(&self, change: impl FnOnce(&mut ControllerStatus)) {
        self.update(change);
        (self.wake)();
    }

    pub(super) fn send_event(&self, event: ControllerEvent) {
        self.state.lock().events.push(event);
        (self.wake)();
    }

    /// Marks the status as reflecting every command, unless another one has been queued.
    pub(super) fn mark_up_to_date(&self) {
        let mut state = self.state.lock();
        if state.queue.is_empty() && !std::mem::replace(&mut state.status.is_up_to_date, true) {
            drop(state);
            (self.wake)();
        }
    }

    /// Records that the controller has stopped, and releases the pictures, which hold GPU
    /// resources.
    pub(super) fn mark_stopped(&self, fault: Option<String>) {
        self.state.lock().fault = fault;
        self.publish(|status| {
            (status.job, status.is_running, status.generations_per_second) = (None, false, None);
            if let Some(shown) = &mut status.shown {
                shown.panes.iter_mut().for_each(|pane| pane.pictures = Pictures::default());
                shown.difference = None;
            }
        });
    }
}
