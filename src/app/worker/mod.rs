//! The thread that owns the simulation. The window sends it commands and reads its status, and
//! never waits for it.

mod change;
mod clock;
mod desk;
mod driver;
mod jobs;
mod presenter;
mod recovery;

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

pub use change::Change;
pub use clock::Speed;
use parking_lot::Mutex;
pub use recovery::Recoverable;

use super::engines::{EngineKind, Engines};
use crate::format::{Document, Target};
use crate::sim::{Start, WorldOptions};
use crate::view::Picture;
use crate::world::{Blocks, Cell, Size, Spec};

/// Asks the window to draw a frame.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// A file as it was read, kept so that it can be placed again.
#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub document: Document,
}

/// What to make a world of.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub file: Option<File>,
    pub options: WorldOptions,
}

/// Each of these ends the job that is under way, except that only `Pause` ends a save.
pub enum Command {
    Load(Recipe),
    /// Takes up a world after a fault.
    Recover(Recoverable),
    Change(Change),
    SetEngine(EngineKind),
    Reset,
    Run,
    Pause,
    Step,
    RunUntilStable,
    Check,
    Save(Target),
}

/// How the user wants things shown. These change often, and disturb no job.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wishes {
    pub sight: Option<Sight>,
    pub cursor: Option<Cell>,
    pub speed: Speed,
    pub trails: bool,
    pub reduce_flashing: bool,
}

/// What the camera sees of a world of `size`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    pub size: Size,
    pub visible: Blocks,
    pub roomy: Blocks,
}

enum Message {
    Command(Box<Command>),
    Wishes(Wishes),
    Quit,
}

/// Where the current world came from.
#[derive(Debug)]
pub struct World {
    pub file: Option<File>,
    pub start: Start,
}

/// The current world, and what is known of it.
#[derive(Clone, Debug)]
pub struct Shown {
    pub world: Arc<World>,
    /// Differs from the start's once the rule or the edges have been changed.
    pub spec: Spec,
    pub generation: u64,
    pub population: u64,
    pub detail: Option<Arc<Picture>>,
    pub overview: Arc<Picture>,
    pub cursor: Option<Probe>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    pub cell: Cell,
    pub is_alive: bool,
    pub is_seat: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub text: String,
    /// `None` if there is no telling how much is left.
    pub share: Option<f32>,
    pub can_cancel: bool,
}

impl Progress {
    /// Work that can be neither measured nor cancelled.
    fn busy(text: impl Into<String>) -> Self {
        Self { text: text.into(), share: None, can_cancel: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Neutral,
    Bad,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub tone: Tone,
    pub text: String,
}

impl Note {
    pub fn new(tone: Tone, words: impl std::fmt::Display) -> Self {
        Self { tone, text: crate::words::sentence(&words.to_string()) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Status {
    pub shown: Option<Shown>,
    pub engine: EngineKind,
    pub is_running: bool,
    pub generations_per_second: Option<f64>,
    pub job: Option<Progress>,
    /// The outcome of the last job, for as long as the world stays as it left it.
    pub verdict: Option<Note>,
    /// For the user to read once. Taking the status takes this.
    pub notice: Option<Note>,
    /// The latest state that does not depend on the device.
    pub recoverable: Option<Recoverable>,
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
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn spawn(engines: Engines, engine: EngineKind, wake: Wake) -> Self {
        let (messages, inbox) = mpsc::channel();
        let shared = Arc::<Mutex<Shared>>::default();
        shared.lock().status.engine = engine;
        let link = desk::Link { inbox, shared: shared.clone(), wake };
        let thread = std::thread::spawn(move || driver::run(engines, engine, link));
        Self { messages, shared, wishes: Wishes::default(), thread: Some(thread) }
    }

    /// After a fault the thread is gone and this does nothing; the window then starts another.
    pub fn send(&self, command: Command) {
        self.messages.send(Message::Command(command.into())).ok();
    }

    pub fn wish(&mut self, wishes: Wishes) {
        if std::mem::replace(&mut self.wishes, wishes) != wishes {
            self.messages.send(Message::Wishes(wishes)).ok();
        }
    }

    pub fn take_status(&self) -> Status {
        let status = &mut self.shared.lock().status;
        Status { notice: status.notice.take(), ..status.clone() }
    }

    pub fn frame_drawn(&self, frame_time: Duration) {
        self.shared.lock().frame_time = Some(frame_time);
    }

    /// Ends the thread, which also frees its world.
    pub fn stop(&mut self) {
        self.messages.send(Message::Quit).ok();
        self.thread.take().map(JoinHandle::join);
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
