//! The worker's dealings with the window, which go on both between jobs and during them.

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::jobs::Job;
use super::presenter::{Load, Presenter};
use super::recovery::Stashes;
use super::{Command, Message, Shared, Status, Wake};
use crate::format;
use crate::sim::{self, SimError, Simulation};

/// The worker's end of its connection to the window.
pub struct Link {
    pub(super) inbox: mpsc::Receiver<Message>,
    pub(super) shared: Arc<Mutex<Shared>>,
    pub wake: Wake,
}

impl Link {
    pub fn publish(&self, change: impl FnOnce(&mut Status)) {
        change(&mut self.shared.lock().status);
        (self.wake)();
    }
}

/// However the thread ends, the window gets to know.
impl Drop for Link {
    fn drop(&mut self) {
        self.shared.lock().has_stopped = true;
        (self.wake)();
    }
}

pub struct Desk {
    pub link: Link,
    pub presenter: Presenter,
    pub stashes: Stashes,
    pub pending: VecDeque<Command>,
    pub must_quit: bool,
}

impl Desk {
    pub fn new(link: Link, presenter: Presenter) -> Self {
        Self {
            link,
            presenter,
            stashes: Stashes::new(Default::default(), 0),
            pending: VecDeque::new(),
            must_quit: false,
        }
    }

    /// Takes in all messages, waiting up to `patience` for the first.
    pub fn listen(&mut self, mut patience: Duration) {
        while let Ok(message) = self.link.inbox.recv_timeout(std::mem::take(&mut patience)) {
            match message {
                Message::Command(command) => self.pending.push_back(*command),
                Message::Wishes(wishes) => self.presenter.wishes = wishes,
                Message::Quit => self.must_quit = true,
            }
        }
    }

    /// Whether the user has asked for something else.
    pub fn is_called_away(&self) -> bool {
        self.must_quit || !self.pending.is_empty()
    }

    /// Copies the world off the device if it is time to, and says whether it tried.
    pub fn stash_if_due(&mut self, simulation: &mut Simulation, load: Load) -> sim::Result<bool> {
        if !self.stashes.is_due(simulation.generation(), load) {
            return Ok(false);
        }
        let began = Instant::now();
        let stashed = format::stash(&mut simulation.reader(&mut Job::unannounced(self)), 0);
        match stashed {
            Ok(snapshot) => {
                if let Some(recoverable) = &mut self.link.shared.lock().status.recoverable {
                    recoverable.state = snapshot.into();
                }
            }
            Err(SimError::Cancelled) => return Ok(true),
            // The state before is still there to fall back on.
            Err(SimError::Io(error)) => log::warn!("no recovery copy was made: {error}"),
            Err(error) => return Err(error),
        }
        self.stashes.attempted(simulation.generation(), began);
        Ok(true)
    }
}
