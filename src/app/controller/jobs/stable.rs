//! "Run until stable".

use std::cell::Cell;

use super::reporter::{Reporter, Verdicts};
use crate::app::controller::workspace::Workspace;
use crate::app::controller::{Note, Progress, Tone};
use crate::app::wording::{describe_stability, pane_letter};
use crate::sim::{self, Activity, DEFAULT_MAX_STEPS, Search, SimError, Stable};
use crate::words::grouped;
use crate::world::Offset;

pub fn run(workspace: &mut Workspace, reporter: Reporter<'_>) -> sim::Result<Verdicts> {
    let start = workspace.comparison.generation();
    if workspace.comparison.has_events_after(start) {
        workspace.remember();
    }
    let comparison = &mut workspace.comparison;
    let (is_alone, turn) = (comparison.panes().len() == 1, Cell::new(0));
    let mut watcher =
        reporter.begin(0, &comparison.panes()[0].simulation, |simulation, activity| {
            let whose =
                if is_alone { String::new() } else { format!("{}: ", pane_letter(turn.get())) };
            if activity == Activity::Replaying {
                return Progress::cancellable(
                    format!("{whose}Found a repeat; looking for the first"),
                    None,
                );
            }
            let steps = simulation.generation().saturating_sub(start);
            let text = format!(
                "{whose}Looking for a repeat: {} of {}",
                grouped(steps),
                grouped(DEFAULT_MAX_STEPS)
            );
            Progress::cancellable(text, Some(steps as f32 / DEFAULT_MAX_STEPS as f32))
        });
    let Search { settlings, outcome } =
        comparison.run_until_stable(DEFAULT_MAX_STEPS, &mut watcher, |watcher, pane| {
            turn.set(pane);
            watcher.pane = pane;
        });
    let verdict = |(pane, settling): (&sim::Pane, &sim::Settling)| {
        let mut verdict = describe_stability(settling.stable, DEFAULT_MAX_STEPS, grouped);
        if let Some(moved) = settling.displacement.filter(|&it| it != Offset::default()) {
            verdict = verdict.replacen("still", "repeats", 1)
                + &format!(", moving by {},{}", moved.x, moved.y);
        }
        let counted =
            if pane.simulation.spec().rule.is_seats() { "occupied seats" } else { "live cells" };
        match settling.stable {
            None => Note::new(Tone::Neutral, verdict),
            // This is not the answer for the file or the soup as it started, and must not pass for it.
            Some(_) if pane.was_changed_in_mid_run() => Note::new(
                Tone::Neutral,
                format_args!("{verdict}, after a change in mid-run. Reset to solve from the start"),
            ),
            Some(Stable { generation, .. })
                if generation == start && start > comparison.first_generation() =>
            {
                Note::new(
                    Tone::Neutral,
                    format_args!(
                        "{verdict} or earlier, with {} {counted}. Reset to find the first",
                        grouped(settling.population)
                    ),
                )
            }
            Some(_) => Note::new(
                Tone::Good,
                format_args!("{verdict}, with {} {counted}", grouped(settling.population)),
            ),
        }
    };
    let mut panes: Vec<Note> = comparison.panes().iter().zip(&settlings).map(verdict).collect();
    match outcome {
        Err(SimError::Cancelled) => {
            Ok(Verdicts { panes, ..Verdicts::cancelled_at(comparison.generation()) })
        }
        Err(error) => Err(error),
        Ok(()) if is_alone => Ok(panes.remove(0).into()),
        Ok(()) => {
            let settled = settlings.iter().filter(|settling| settling.stable.is_some()).count();
            let words =
                format!("{settled} of {} panes settle. Each shows its own verdict", panes.len());
            Ok(Verdicts { panes, ..Note::new(Tone::Good, words).into() })
        }
    }
}
