//! The worker's loop: obey commands, run a slice, refresh what is shown.

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::clock::{Clock, Tick};
use super::jobs::{self, Job};
use super::presenter::{Load, Presenter};
use super::recovery::Stashes;
use super::{Command, Message, Note, Progress, Recipe, Shared, Status, Tone, Wake, World};
use crate::app::engines::{EngineKind, Engines};
use crate::engine::Backend;
use crate::format;
use crate::sim::{self, SimError, Simulation, Start};
use crate::words;

/// The worker's end of its connection to the window.
pub struct Link {
    pub inbox: mpsc::Receiver<Message>,
    pub shared: Arc<Mutex<Shared>>,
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

/// What deals with the window, both between jobs and during them.
pub struct Desk {
    pub link: Link,
    pub presenter: Presenter,
    pending: VecDeque<Command>,
    must_quit: bool,
}

impl Desk {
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
}

/// The world that is loaded.
pub struct Current {
    pub world: Arc<World>,
    pub simulation: Simulation,
    /// Whether running the start under the present laws leads to the present cells.
    pub is_replayable: bool,
    stashes: Stashes,
    /// The generation to advance to.
    goal: u64,
}

struct Driver {
    engines: Engines,
    backend: Backend,
    desk: Desk,
    current: Option<Current>,
    /// Present while running.
    clock: Option<Clock>,
}

/// Runs until told to quit, or until the device fails.
pub fn run(engines: Engines, engine: EngineKind, link: Link) {
    let Ok(presenter) = Presenter::new(&engines.gpu) else { return };
    let desk = Desk { link, presenter, pending: VecDeque::new(), must_quit: false };
    let mut driver =
        Driver { backend: engines.backend(engine), engines, desk, current: None, clock: None };
    let mut patience = Duration::MAX;
    while !driver.desk.must_quit {
        driver.desk.listen(patience);
        let outcome = match driver.desk.pending.pop_front() {
            Some(command) => driver.obey(command).map(|()| Duration::ZERO),
            None => driver.work(),
        };
        patience = match outcome {
            Ok(patience) => patience,
            Err(_) if driver.engines.gpu.health().is_err() => return,
            Err(error) => driver.give_up(&error),
        };
    }
}

impl Driver {
    /// Stops, tells the user why, and returns how long to wait for the next command.
    fn give_up(&mut self, error: &SimError) -> Duration {
        self.set_running(false);
        self.desk.link.publish(|status| {
            (status.job, status.notice) = (None, Some(Note::new(Tone::Bad, error)))
        });
        if self.desk.is_called_away() { Duration::ZERO } else { Duration::MAX }
    }

    fn set_running(&mut self, is_running: bool) {
        self.clock = is_running.then(|| Clock::new(Instant::now()));
        if let Some(current) = &mut self.current {
            current.goal = current.simulation.generation();
        }
        self.desk.link.publish(|status| status.is_running = is_running);
    }

    /// One slice of running or stepping. Returns how long there is nothing to do.
    fn work(&mut self) -> sim::Result<Duration> {
        let Some(current) = &mut self.current else { return Ok(Duration::MAX) };
        let Current { simulation, goal, .. } = current;
        let (presenter, generation) = (&mut self.desk.presenter, simulation.generation());
        let quantum = presenter.quantum(simulation);
        let mut patience = Duration::MAX;
        if let Some(clock) = &mut self.clock
            && (generation >= *goal || presenter.wishes.speed != clock.speed())
        {
            match clock.tick(Instant::now(), presenter.wishes.speed, quantum) {
                Tick::Advance(due) => *goal = (generation + due).next_multiple_of(quantum),
                Tick::Wait(time) => (*goal, patience) = (generation, time),
            }
        }
        if generation < *goal {
            simulation.advance_briefly(
                presenter.awaited_generation(generation, quantum).unwrap_or(*goal) - generation,
            )?;
            patience = Duration::ZERO;
        }

        let load = match &self.clock {
            _ if simulation.generation() < *goal => Load::Full,
            Some(_) => Load::Light,
            None => Load::Resting,
        };
        presenter.refresh(simulation, load, &self.desk.link)?;
        if current.stashes.is_due(simulation.generation(), load) {
            current.stash(&mut self.desk)?;
            patience = Duration::ZERO;
        }
        Ok(patience)
    }

    fn obey(&mut self, command: Command) -> sim::Result<()> {
        if !matches!(command, Command::Pause) {
            self.desk.link.publish(|status| status.verdict = None);
        }
        match (command, &mut self.current) {
            (Command::Load(recipe), _) => self.load(recipe)?,
            (Command::Recover(world, state), _) => self.install(world, &state)?,
            (Command::SetEngine(engine), current) => {
                let backend = self.engines.backend(engine);
                let text = "Moving the world".to_owned();
                self.desk.link.publish(|status| {
                    status.job = Some(Progress { text, share: None, can_cancel: false })
                });
                current.iter_mut().try_for_each(|current| current.simulation.move_to(&backend))?;
                self.backend = backend;
                self.desk.link.publish(|status| (status.job, status.engine) = (None, engine));
            }
            (_, None) => {}
            (Command::Reset, Some(current)) => {
                let (world, spec) = (current.world.clone(), current.simulation.spec());
                self.set_running(false);
                self.install(world.clone(), &world.start.clone().with_laws(spec.rule, spec.edges))?;
            }
            (Command::SetLaws(rule, edges), Some(current)) => {
                current.is_replayable =
                    current.simulation.generation() == current.world.start.generation;
                current.simulation.set_laws(rule, edges);
                if !current.is_replayable {
                    let generation = words::grouped(current.simulation.generation());
                    let words = format_args!(
                        "changed at generation {generation}, keeping the cells. Reset goes back to the start"
                    );
                    self.desk
                        .link
                        .publish(|status| status.verdict = Some(Note::new(Tone::Neutral, words)));
                }
            }
            (Command::Run, _) => self.set_running(true),
            (Command::Pause, _) => self.set_running(false),
            (Command::Step, Some(current)) if self.clock.is_none() => current.goal += 1,
            (Command::Step, _) => self.set_running(false),
            (Command::RunUntilStable, _) => self.run_job(jobs::run_until_stable)?,
            (Command::Check, _) => self.run_job(jobs::check)?,
            (Command::Save(target), _) => {
                self.run_job(|current, desk| jobs::save(current, desk, &target))?
            }
        }
        Ok(())
    }

    fn run_job(
        &mut self,
        job: impl FnOnce(&mut Current, &mut Desk) -> sim::Result<Note>,
    ) -> sim::Result<()> {
        self.set_running(false);
        let Some(current) = &mut self.current else { return Ok(()) };
        let outcome = job(current, &mut self.desk);
        current.goal = current.simulation.generation();
        let verdict = match outcome {
            Ok(verdict) => verdict,
            Err(SimError::Cancelled) => Note::new(
                Tone::Neutral,
                format_args!("cancelled at generation {}", words::grouped(current.goal)),
            ),
            Err(error @ SimError::Mismatch(_)) => Note::new(Tone::Bad, error),
            Err(error) => return Err(error),
        };
        self.desk.presenter.refresh(&mut current.simulation, Load::Resting, &self.desk.link)?;
        self.desk.link.publish(|status| (status.job, status.verdict) = (None, Some(verdict)));
        Ok(())
    }

    fn load(&mut self, Recipe { file, options }: Recipe) -> sim::Result<()> {
        let start = match &file {
            Some(file) => Start::from_document(&file.document, options)?,
            None => Start::soup(options),
        };
        if !self.current.as_ref().is_some_and(|current| current.simulation.can_reload(&start)) {
            self.backend.admit(start.spec, 0)?;
        }
        start.verify()?;
        if file.is_some() {
            self.set_running(false);
        }
        self.install(Arc::new(World { file, start: start.clone() }), &start)
    }

    /// Makes `state` the current world. The old one is let go only once the new one is there.
    fn install(&mut self, world: Arc<World>, state: &Start) -> sim::Result<()> {
        let text = format!("Making a {} world", state.spec.size);
        self.desk
            .link
            .publish(|status| status.job = Some(Progress { text, share: None, can_cancel: false }));
        let simulation = match self.current.take_if(|current| current.simulation.can_reload(state))
        {
            Some(Current { mut simulation, .. }) => {
                simulation.reload(state).map(|()| simulation)?
            }
            None => Simulation::new(&self.backend, state)?,
        };
        let current = self.current.insert(Current {
            is_replayable: state.generation == world.start.generation,
            stashes: Stashes::new(state.spec.size, state.generation),
            goal: state.generation,
            world,
            simulation,
        });
        self.desk.presenter.begin(&current.world, &mut current.simulation, &self.desk.link)?;
        self.desk
            .link
            .publish(|status| (status.job, status.recoverable) = (None, Some(state.clone())));
        Ok(())
    }
}

impl Current {
    fn stash(&mut self, desk: &mut Desk) -> sim::Result<()> {
        let began = Instant::now();
        let stashed = format::stash(&mut self.simulation.reader(&mut Job::unannounced(desk)));
        self.stashes.attempted(self.simulation.generation(), began);
        match stashed {
            Ok(snapshot) => desk.link.shared.lock().status.recoverable = Some(snapshot.into()),
            // The state before is still there to fall back on.
            Err(error @ (SimError::Cancelled | SimError::Io(_))) => {
                log::info!("no recovery copy was made: {error}")
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
