//! `cellscope run`.

use super::arguments::RunArguments;
use super::job::{RunJob, RunResult};
use super::world::InputUse;
use super::{Status, UsageError, eprint};
use crate::rule::Rule;
use crate::world::Spec;

pub(crate) fn run(arguments: &RunArguments) -> anyhow::Result<Status> {
    super::interrupt::catch_interrupts();
    let worlds = arguments.world.worlds(if arguments.world.compare.is_empty() {
        InputUse::Once
    } else {
        InputUse::Repeatedly
    })?;
    if worlds.len() > 1 && (arguments.output.is_some() || arguments.checkpoint.is_some()) {
        Err(UsageError(
            "--output and --checkpoint apply to a single world and cannot be used with --compare; \
             use `cellscope record` for an image or a video of a comparison"
                .to_owned(),
        ))?;
    }
    let jobs = RunJob::all(arguments, &worlds)?;
    let backend = arguments.hardware.backend(jobs[0].workload())?;
    for world in &worlds {
        world.check_fits(&backend, arguments.until_stable.into())?;
    }
    if jobs.len() > 1 {
        // The first pane stays in memory while each of the others runs.
        for world in &worlds[1..] {
            backend.check_fit_together(&[worlds[0].spec, world.spec])?;
        }
        return super::compare::run(&jobs, &backend);
    }
    let mut simulation = jobs[0].load(&backend)?;
    let RunResult { report, status, saved } = jobs[0].run(&backend, &mut simulation)?;
    // The result is printed even if it cannot be saved.
    let text = if arguments.json { report.json().to_string() } else { report.text() };
    let printed = jobs[0].print(&text);
    // After a hang-up there is no terminal to print on, and the exit status must still be 130.
    saved.and(if status == Status::Interrupted { Ok(()) } else { printed })?;
    jobs[0].explain(status, &report);
    if arguments.world.file.is_some() && !arguments.json && status == Status::Done {
        hint_at_other_part(report.spec);
    }
    Ok(status)
}

/// A seat layout is most likely an input of the puzzle, which has two parts.
fn hint_at_other_part(spec: Spec) {
    let (part, other, name) = match spec.rule {
        Rule::SEATS if spec.has_floor => (1, 2, "seats-visible"),
        Rule::SEATS_VISIBLE if spec.has_floor => (2, 1, "seats"),
        _ => return,
    };
    eprint(format_args!(
        "hint: this result is part {part} of the puzzle; --rule {name} gives part {other}, and \
         --compare {name} gives both"
    ));
}
