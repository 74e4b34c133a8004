//! The "Run until stable" task, which searches each pane for stability.

use std::cell::Cell;

use super::reporter::{Reporter, TaskReport};
use crate::app::controller::workspace::Workspace;
use crate::app::controller::{JobProgress, Notice, PaneVerdict, Severity};
use crate::sim::{
    self, Activity, DEFAULT_MAX_STEPS, Error, Pane, PaneStability, Stability, StabilityResults,
    Stable, Verdict,
};
use crate::wording::{describe_stability, pane_letter, population_noun};
use crate::words::{grouped, sentence};
use crate::world::Offset;

pub(crate) fn run(workspace: &mut Workspace, reporter: Reporter<'_>) -> sim::Result<TaskReport> {
    let start = workspace.comparison.generation();
    if workspace.comparison.has_events_after(start) {
        workspace.push_undo_point();
    }
    let comparison = &mut workspace.comparison;
    let (is_alone, current_pane) = (comparison.panes().len() == 1, Cell::new(0));
    let mut observer =
        reporter.begin(0, &comparison.panes()[0].simulation, |simulation, activity| {
            let pane_label = if is_alone {
                String::new()
            } else {
                format!("{}: ", pane_letter(current_pane.get()))
            };
            if activity == Activity::Replaying {
                return JobProgress::cancellable(
                    format!("{pane_label}Looking for the first stable generation"),
                    None,
                );
            }
            let steps = simulation.generation().saturating_sub(start);
            let text = format!(
                "{pane_label}Running until stable: {} of {}",
                grouped(steps),
                grouped(DEFAULT_MAX_STEPS)
            );
            JobProgress::cancellable(text, Some(steps as f32 / DEFAULT_MAX_STEPS as f32))
        });
    let StabilityResults { settlings, outcome } =
        comparison.run_until_stable(DEFAULT_MAX_STEPS, &mut observer, |observer, pane| {
            current_pane.set(pane);
            observer.pane = pane;
        });
    let search_start = Some(start).filter(|&start| start > comparison.first_generation());
    let panes = comparison
        .panes()
        .iter()
        .zip(&settlings)
        .map(|(pane, settling)| verdict(pane, settling, search_start));
    let panes: Vec<PaneVerdict> = panes.collect();
    match outcome {
        Err(Error::Cancelled) => {
            Ok(TaskReport { panes, ..TaskReport::cancelled_at(comparison.generation()) })
        }
        Err(error) => Err(error),
        Ok(()) if is_alone => {
            Ok(TaskReport { overall: panes[0].notice.clone(), panes, censuses: None })
        }
        Ok(()) => {
            let settled =
                settlings.iter().filter(|settling| settling.verdict.stable().is_some()).count();
            let message = format!(
                "{settled} of {} panes are stable. Each pane shows its result",
                panes.len()
            );
            Ok(TaskReport { panes, ..Notice::new(Severity::Success, message).into() })
        }
    }
}

/// Describes one pane's result. `search_start` is the generation at which the search began, or
/// `None` if that was the first generation.
fn verdict(pane: &Pane, &result: &PaneStability, search_start: Option<u64>) -> PaneVerdict {
    let (found, population) =
        (describe_stability(result, DEFAULT_MAX_STEPS, grouped), result.population);
    let Verdict::Stable(Stability {
        stable: Stable { generation, period },
        displacement,
        escaping,
    }) = result.verdict
    else {
        let summary =
            if result.verdict == Verdict::Growing { "Keeps growing" } else { "No repeat seen" };
        return PaneVerdict {
            notice: Notice::new(Severity::Info, found),
            summary: summary.to_owned(),
            answer: None,
        };
    };
    let moved = displacement.filter(|&it| it != Offset::default());
    let is_spreading = escaping.is_some() && displacement.is_none();
    let is_still = period == 1 && moved.is_none() && !is_spreading;
    let motion = moved.map(|Offset { x, y }| format!(", moving by {x},{y}")).unwrap_or_default();
    let (from, cells) = (
        grouped(generation),
        format!(
            "{} {}",
            grouped(population),
            population_noun(pane.simulation.spec().rule, population)
        ),
    );
    let behaviour = match (is_still, population) {
        _ if is_spreading => "stable".to_owned(),
        (true, 0) => "empty".to_owned(),
        (true, _) => "still".to_owned(),
        _ => format!("period {}{motion}", grouped(period)),
    };
    let (severity, message, when) = if pane.was_changed_in_mid_run() {
        // The message must make clear that this is not the result for the original file or soup.
        (
            Severity::Info,
            format!("{found}, after a change in mid-run. Reset to solve from the start"),
            format!("from {from}, after a change"),
        )
    } else if search_start == Some(generation) {
        let already = if is_still || is_spreading {
            behaviour.clone()
        } else {
            format!("repeating with {behaviour}")
        };
        (
            Severity::Info,
            format!(
                "already {already} at generation {from}, with {cells}. Reset to find when that began"
            ),
            format!("by gen {from}"),
        )
    } else {
        let message =
            if is_spreading || population == 0 { found } else { format!("{found}, with {cells}") };
        (Severity::Success, message, format!("from gen {from}"))
    };
    PaneVerdict {
        notice: Notice::new(severity, message),
        summary: sentence(&format!("{behaviour} {when}")),
        answer: (is_still && !pane.was_changed_in_mid_run()).then_some(population),
    }
}
