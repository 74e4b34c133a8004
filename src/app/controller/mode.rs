//! What the controller is doing, and what it does next.

use std::time::{Duration, Instant};

use super::clock::Clock;
use super::jobs::Job;
use super::{Command, Recoverable};

/// A replay that takes longer is shown, and can be cut short.
pub const UNNOTICED_REPLAY: Duration = Duration::from_millis(200);

#[derive(Default)]
pub enum Mode {
    /// No world is open. What is `kept` could not be made again after a fault.
    Empty {
        kept: Option<Box<Recoverable>>,
    },
    #[default]
    Paused,
    /// The clock moves the goal on.
    Running {
        clock: Clock,
        goal: u64,
    },
    Stepping {
        goal: u64,
    },
    /// The panes are on their way to the comparison's generation.
    Replaying {
        began: Instant,
        from: u64,
        follows_failure: bool,
    },
    /// A job has the worlds to itself.
    Working(Job),
}

/// What has just happened.
pub enum Trigger {
    Run,
    Step(u64),
    /// A command that pauses has been carried out or refused, or a job has ended.
    Stopped,
    /// Any other command has been carried out or refused.
    Changed,
    /// A slice of work is over.
    Advanced,
    /// Work has failed, and the panes have been sent back to a generation that all had reached.
    Failed,
    Started(Job),
    Closed(Option<Box<Recoverable>>),
}

/// Where the panes are.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// The generation that every pane is at, or on its way to.
    pub generation: u64,
    pub slowest: u64,
}

impl Position {
    pub fn has_arrived(self) -> bool {
        self.slowest == self.generation
    }
}

impl Mode {
    /// Every change of mode is made here.
    pub fn after(self, trigger: Trigger, at: Position, now: Instant) -> Self {
        use Trigger::*;
        match (self, trigger) {
            (_, Closed(kept)) => Self::Empty { kept },
            (_, Started(job)) => Self::Working(job),
            (same @ Self::Running { .. }, Advanced) => same,
            (same @ Self::Stepping { goal }, Advanced) if at.slowest < goal => same,
            (same @ Self::Replaying { .. }, Advanced) if !at.has_arrived() => same,
            (_, trigger) if !at.has_arrived() => Self::Replaying {
                began: now,
                from: at.slowest,
                follows_failure: matches!(trigger, Failed),
            },
            (Self::Running { clock, .. }, Run | Changed) => {
                Self::Running { clock, goal: at.generation }
            }
            (_, Run) => Self::Running { clock: Clock::new(now), goal: at.generation },
            (Self::Running { .. }, Step(_)) => Self::Paused,
            (_, Step(steps @ 1..)) => Self::Stepping { goal: at.generation.saturating_add(steps) },
            (_, Step(0) | Stopped | Changed | Advanced | Failed) => Self::Paused,
        }
    }

    /// A command waits until the panes have got to where the commands before it sent them.
    /// `is_at_rest` says whether they are at one generation, and have been shown lately.
    pub fn admits(&self, command: &Command, is_at_rest: bool, now: Instant) -> bool {
        let is_stop = matches!(command, Command::Pause | Command::Cancel);
        match *self {
            Self::Empty { .. } => true,
            Self::Paused | Self::Running { .. } => is_stop || is_at_rest,
            Self::Stepping { .. } => is_stop,
            Self::Replaying { .. } => self.can_be_cut_short(now) && command.effects().ends_replay,
            Self::Working(_) => false,
        }
    }

    /// Whether the panes are heading for a generation, and a cancellation would stop them short of it.
    pub fn can_be_cut_short(&self, now: Instant) -> bool {
        match *self {
            Self::Replaying { began, .. } => now >= began + UNNOTICED_REPLAY,
            Self::Stepping { .. } => true,
            _ => false,
        }
    }

    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running { .. })
    }

    /// The generation to advance to, beyond wherever the panes are already heading.
    pub fn goal(&self) -> u64 {
        if let Self::Running { goal, .. } | Self::Stepping { goal } = *self { goal } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn at(slowest: u64, generation: u64) -> Position {
        Position { generation, slowest }
    }

    #[test]
    fn a_step_pauses_a_running_world_and_advances_a_paused_one() {
        let now = Instant::now();
        let running =
            Mode::Paused.after(Trigger::Run, at(5, 5), now).after(Trigger::Changed, at(0, 0), now);
        assert!(running.is_running() && running.goal() == 0);
        let paused = running.after(Trigger::Step(3), at(7, 7), now);
        assert!(matches!(paused, Mode::Paused));
        let stepping =
            paused.after(Trigger::Step(3), at(7, 7), now).after(Trigger::Advanced, at(9, 10), now);
        assert!(stepping.goal() == 10 && !stepping.admits(&Command::Undo, true, now));
        assert!(matches!(stepping.after(Trigger::Advanced, at(10, 10), now), Mode::Paused));
    }

    #[test]
    fn only_a_long_replay_gives_way_and_only_to_what_does_not_depend_on_it() {
        let now = Instant::now();
        let replaying = Mode::Paused.after(Trigger::Stopped, at(0, 99), now);
        let later = now + UNNOTICED_REPLAY;
        assert!(!replaying.admits(&Command::Undo, false, now));
        assert!(replaying.admits(&Command::Undo, false, later));
        assert!(!replaying.admits(&Command::Step(1), false, later));
        assert!(matches!(replaying.after(Trigger::Advanced, at(99, 99), later), Mode::Paused));
    }
}
