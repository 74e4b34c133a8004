//! The thread that owns the simulations. The window sends it commands and reads its status, and
//! never waits for it.

mod clock;
mod command;
mod desk;
mod driver;
mod jobs;
mod meter;
mod obey;
mod pacing;
mod preparer;
mod presenter;
mod recipe;
mod status;
mod workspace;

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

pub use clock::Speed;
pub use command::{Change, Command, Look, Tile, Wishes};
use parking_lot::Mutex;
pub use recipe::{File, Recipe, Source};
pub use status::{
    Note, Origin, Pictures, Progress, Shown, ShownDifference, ShownPane, Status, Timeline, Tone,
};
pub use workspace::Recoverable;

use super::engines::{EngineKind, Engines};

/// Asks the window to draw a frame.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

enum Message {
    Command(Box<Command>),
    Wishes(Box<Wishes>),
    Quit,
}

#[derive(Default)]
struct Shared {
    status: Status,
    /// What the last frame took, if one has been drawn since the last picture.
    frame_time: Option<Duration>,
    has_stopped: bool,
}

pub struct Worker {
    messages: mpsc::Sender<Message>,
    shared: Arc<Mutex<Shared>>,
    wishes: Wishes,
    sent: u64,
    thread: Option<JoinHandle<Option<Recoverable>>>,
}

impl Worker {
    pub fn spawn(engines: Engines, engine: EngineKind, wake: Wake) -> Self {
        let (messages, inbox) = mpsc::channel();
        let shared = Arc::<Mutex<Shared>>::default();
        shared.lock().status.engine = engine;
        let link = desk::Link { inbox, shared: shared.clone(), wake };
        let thread = std::thread::spawn(move || driver::run(engines, engine, link));
        Self { messages, shared, wishes: Wishes::default(), sent: 0, thread: Some(thread) }
    }

    /// After a fault the thread is gone and this does nothing; the window then starts another.
    pub fn send(&mut self, command: Command) {
        self.sent += 1;
        self.messages.send(Message::Command(command.into())).ok();
    }

    /// Whether `status` shows the effect of every command so far.
    pub fn is_up_to_date(&self, status: &Status) -> bool {
        status.obeyed == self.sent
    }

    pub fn wish(&mut self, wishes: Wishes) {
        if std::mem::replace(&mut self.wishes, wishes) != wishes {
            self.messages.send(Message::Wishes(wishes.into())).ok();
        }
    }

    pub fn take_status(&self) -> Status {
        let status = &mut self.shared.lock().status;
        Status {
            notice: status.notice.take(),
            copied: status.copied.take(),
            life: status.life.take(),
            ..status.clone()
        }
    }

    pub fn frame_drawn(&self, frame_time: Duration) {
        self.shared.lock().frame_time = Some(frame_time);
    }

    /// Ends the thread, which frees its worlds, and returns what they can be made again from.
    pub fn stop(&mut self) -> Option<Recoverable> {
        self.messages.send(Message::Quit).ok();
        self.thread.take()?.join().ok()?
    }

    pub fn has_stopped(&self) -> bool {
        self.shared.lock().has_stopped
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}
