//! The worker's dealings with the window, which go on both between jobs and during them.

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;

use super::presenter::Presenter;
use super::{Command, Message, Shared, Status, Wake};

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
    pub pending: VecDeque<Command>,
    /// Every command that has come in, carried out or not.
    pub received: u64,
    pub must_quit: bool,
}

impl Desk {
    pub fn new(link: Link, presenter: Presenter) -> Self {
        Self { link, presenter, pending: VecDeque::new(), received: 0, must_quit: false }
    }

    /// Takes in all messages, waiting up to `patience` for the first.
    pub fn listen(&mut self, mut patience: Duration) {
        while let Ok(message) = self.link.inbox.recv_timeout(std::mem::take(&mut patience)) {
            match message {
                Message::Command(command) => {
                    self.received += 1;
                    if matches!(*command, Command::Cancel) {
                        self.pending.retain(|waiting| {
                            !matches!(waiting, Command::Step(_) | Command::GoToGeneration(_))
                        });
                    }
                    if !self.pending.back_mut().is_some_and(|last| last.absorb(&command)) {
                        self.pending.push_back(*command);
                    }
                }
                Message::Wishes(wishes) => self.presenter.wish(*wishes),
                Message::Quit => self.must_quit = true,
            }
        }
    }

    /// Whether the user has asked for something else.
    pub fn is_called_away(&self) -> bool {
        self.must_quit || !self.pending.is_empty()
    }

    pub fn is_told_to_stop(&self) -> bool {
        self.pending.iter().any(|command| matches!(command, Command::Cancel))
    }
}
