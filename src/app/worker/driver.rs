//! The worker's loop: obey commands, run a slice, refresh what is shown.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::change::Effect;
use super::clock::{Clock, Tick};
use super::desk::{Desk, Link};
use super::jobs;
use super::presenter::{Load, Presenter};
use super::recovery::{Recoverable, Stashes};
use super::{Command, Note, Progress, Recipe, Tone, World};
use crate::app::engines::{EngineKind, Engines};
use crate::engine::Backend;
use crate::rule::Rule;
use crate::sim::{self, SimError, Simulation, Start};
use crate::words;
use crate::world::Edges;

/// The world that is loaded.
pub struct Current {
    pub world: Arc<World>,
    pub simulation: Simulation,
    /// Whether running the start under the present laws leads to the present cells.
    pub is_replayable: bool,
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
    let desk = Desk::new(link, presenter);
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
        if self.desk.stash_if_due(simulation, load)? {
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
            (Command::Recover(recoverable), _) => self.install(recoverable)?,
            (Command::SetEngine(engine), current) => {
                let backend = self.engines.backend(engine);
                self.desk
                    .link
                    .publish(|status| status.job = Some(Progress::busy("Moving the world")));
                current.iter_mut().try_for_each(|current| {
                    current.simulation.copy_onto(&backend).map(|moved| current.simulation = moved)
                })?;
                self.backend = backend;
                self.desk.link.publish(|status| (status.job, status.engine) = (None, engine));
            }
            (Command::Change(_), None) => self.load(Recipe::default())?,
            (_, None) => {}
            (Command::Reset, Some(current)) => {
                let (world, spec) = (current.world.clone(), current.simulation.spec());
                self.set_running(false);
                let state = world.start.clone().with_laws(spec.rule, spec.edges);
                self.install(Recoverable { world, state, is_replayable: true })?;
            }
            (Command::Change(change), Some(current)) => {
                match change.effect_on(&current.world, current.simulation.spec()) {
                    Effect::Laws(rule, edges) => current.set_laws(rule, edges, &self.desk.link)?,
                    Effect::NewWorld(recipe) => self.load(*recipe)?,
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
        if file.is_some() {
            self.set_running(false);
        }
        self.install(Recoverable {
            world: Arc::new(World { file, start: start.clone() }),
            state: start,
            is_replayable: true,
        })
    }

    /// Makes a state the current world. Whatever can be foreseen to fail does so before the old
    /// world is let go.
    fn install(&mut self, recoverable: Recoverable) -> sim::Result<()> {
        let Recoverable { world, state, is_replayable } = recoverable.clone();
        if self
            .current
            .as_ref()
            .is_none_or(|current| current.simulation.spec().size != state.spec.size)
        {
            self.backend.admit(state.spec, 0)?;
        }
        self.desk.link.publish(|status| {
            status.job = Some(Progress::busy(format!("Making a {} world", state.spec.size)))
        });
        state.verify()?;
        let simulation =
            match self.current.take_if(|current| current.simulation.spec().size == state.spec.size)
            {
                Some(Current { mut simulation, .. }) => {
                    simulation
                        .replace(&state)
                        .inspect_err(|_| self.desk.link.publish(|status| status.shown = None))?;
                    simulation
                }
                None => Simulation::new(&self.backend, &state)?,
            };
        let current = self.current.insert(Current {
            world,
            simulation,
            is_replayable,
            goal: state.generation,
        });
        self.desk.stashes = Stashes::new(state.spec.size, state.generation);
        self.desk.presenter.begin(&current.world, &mut current.simulation, &self.desk.link)?;
        self.desk
            .link
            .publish(|status| (status.job, status.recoverable) = (None, Some(recoverable)));
        Ok(())
    }
}

impl Current {
    fn set_laws(&mut self, rule: Rule, edges: Edges, link: &Link) -> sim::Result<()> {
        let (spec, generation) = (self.simulation.spec(), self.simulation.generation());
        if (rule, edges) == (spec.rule, spec.edges) {
            return Ok(());
        }
        self.simulation.set_laws(rule, edges)?;
        self.is_replayable = generation == self.world.start.generation;
        let words = format!(
            "changed at generation {}, keeping the cells. Reset goes back to the start",
            words::grouped(generation)
        );
        link.publish(|status| {
            status.verdict = (!self.is_replayable).then(|| Note::new(Tone::Neutral, words));
            status.recoverable =
                status.recoverable.take().map(|Recoverable { world, state, .. }| Recoverable {
                    world,
                    state: state.with_laws(rule, edges),
                    is_replayable: self.is_replayable,
                });
        });
        Ok(())
    }
}
