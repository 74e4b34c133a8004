//! `cellscope run --compare`: several rules from one start, as a table.

use anyhow::Context;

use super::failures::Failures;
use super::interrupt;
use super::job::{RunJob, RunResult};
use super::report::{Divergence, PaneDifference, Report};
use super::statistics::{self, Destination};
use super::{Status, warn};
use crate::engine::Backend;
use crate::sim::{self, Error};
use crate::wording::{describe_coverage, describe_empty_start, pane_letter};
use crate::words;

/// Each pane is a run of its own, so no more than two worlds are in memory at once.
pub(crate) fn run(jobs: &[RunJob<'_>], backend: &Backend) -> anyhow::Result<Status> {
    let (mut first, mut outcomes, mut differences) = (None, Vec::new(), Vec::new());
    // Each pane writes its statistics to a temporary file, and the files are joined at the end.
    let folder = jobs[0].statistics.map(|_| tempfile::tempdir()).transpose();
    let folder = folder.with_context(|| jobs[0].cannot_write_statistics())?;
    let columns = folder.iter().flat_map(|folder| {
        (0..jobs.len()).map(|index| folder.path().join(pane_letter(index).to_string()))
    });
    let columns: Vec<_> = columns.collect();
    for (index, job) in jobs.iter().enumerate() {
        let mut job = job.clone();
        job.statistics = columns.get(index).map(|path| Destination::File(path));
        let (mut simulation, spec) = (job.load(backend)?, job.world.spec);
        if !spec.rule.is_seats() && simulation.population()? == 0 {
            warn(format_args!("under {}, {}", spec.rule, describe_empty_start(spec)));
        }
        let outcome: &RunResult = outcomes.push_mut(job.run(backend, &mut simulation)?);
        // An interrupted pane stopped at an arbitrary generation, so it is not compared.
        let differing_cells = match &mut first {
            None => Some(0),
            Some(_) if matches!(outcome.status, Status::Interrupted | Status::Failed) => None,
            Some(first) => Some(simulation.differing_cells(first)?),
        };
        let parted = first.is_none().then_some(Divergence::NotSeen);
        differences.push(PaneDifference { differing_cells, parted });
        first.get_or_insert(simulation);
    }
    drop(first);
    let mut failures = Failures::default();
    for outcome in &mut outcomes {
        failures.record(std::mem::replace(&mut outcome.saved, Ok(())));
    }
    let joined = jobs[0].statistics.map_or(Ok(()), |to| statistics::join(&columns, to));
    failures.record(joined.with_context(|| jobs[0].cannot_write_statistics()));
    let mut is_interrupted = outcomes.iter().any(|outcome| outcome.status == Status::Interrupted);
    let is_out_of_memory = outcomes.iter().any(|outcome| outcome.status == Status::Failed);
    for index in 1..jobs.len() {
        if is_interrupted || is_out_of_memory {
            break;
        }
        let last = divergence_search_limit([&outcomes[0].report, &outcomes[index].report]);
        match sim::find_divergence(
            backend,
            [jobs[0].world, jobs[index].world],
            last,
            &mut interrupt::token(),
        ) {
            Err(Error::Cancelled) => is_interrupted = true,
            found => {
                let found = failures.record(found.map_err(Into::into));
                differences[index].parted =
                    found.map(|it| it.map_or(Divergence::NotSeen, Divergence::At))
            }
        }
    }

    failures.record(jobs[0].print(&if jobs[0].arguments.json {
        let objects = outcomes.iter().zip(&differences).map(|(outcome, &difference)| {
            let mut json = outcome.report.json();
            json.difference = Some(difference);
            json
        });
        serde_json::to_string(&objects.collect::<Vec<_>>())?
    } else {
        table(&outcomes, &differences)
    }));
    failures.into_result()?;
    let worst =
        outcomes.iter().max_by_key(|outcome| outcome.status as u8).expect("there are panes");
    let status = if is_interrupted { Status::Interrupted } else { worst.status };
    jobs[0].explain(status, &worst.report);
    Ok(status)
}

/// The last generation in which two runs may diverge. Worlds that are both periodic and agree for
/// the sum of their periods agree for ever, and so do worlds that agree through either one's cycle.
fn divergence_search_limit([a, b]: [&Report; 2]) -> u64 {
    let period = |report: &Report| Some(report.verdict?.stable()?.period);
    let periods = period(a).zip(period(b)).map_or(0, |(a, b)| a.saturating_add(b));
    let cycles = [a.cycle, b.cycle].into_iter().flatten().map(|cycle| cycle.from + cycle.length);
    cycles.fold(a.generation.max(b.generation).saturating_add(periods), u64::min)
}

fn table(outcomes: &[RunResult], differences: &[PaneDifference]) -> String {
    let column = |title: &str, cell: &dyn Fn(usize, &Report) -> Option<String>| {
        let cells =
            outcomes.iter().enumerate().map(|(index, outcome)| cell(index, &outcome.report));
        let cells: Option<Vec<String>> = cells.collect();
        cells.map(|cells| [vec![title.to_owned()], cells].concat())
    };
    let unless_first =
        |index: usize, text: String| Some(if index == 0 { "-".to_owned() } else { text });
    let columns = [
        column("pane", &|index, _| Some(pane_letter(index).to_string())),
        column("rule", &|_, report| Some(report.label.clone())),
        column("edges", &|_, report| Some(report.spec.edges.to_string())),
        column("generation", &|_, report| Some(report.generation.to_string())),
        column("population", &|_, report| Some(report.population.to_string())),
        column("cells differing from A", &|index, _| {
            unless_first(
                index,
                differences[index]
                    .differing_cells
                    .map_or("unknown".to_owned(), |cells| cells.to_string()),
            )
        }),
        column("diverged at", &|index, _| {
            unless_first(
                index,
                match differences[index].parted {
                    Some(Divergence::At(generation)) => generation.to_string(),
                    Some(Divergence::NotSeen) => "not seen".to_owned(),
                    None => "unknown".to_owned(),
                },
            )
        }),
        column("time", &|_, report| Some(words::duration(report.seconds))),
        column("stable", &|_, report| report.stability()),
        column("reference agrees on", &|_, report| Some(describe_coverage(report.check?))),
    ];
    let columns: Vec<Vec<String>> = columns.into_iter().flatten().collect();
    let line = |row: usize| {
        let padded = columns.iter().map(|cells| {
            format!("{:1$}", cells[row], cells.iter().map(String::len).max().unwrap_or(0))
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    let first = &outcomes[0].report;
    let heading = match first.spec.is_on_plane() {
        true => format!("{}, {}\n", first.spec.edges, first.engine()),
        false => format!("{} world, {}\n", first.spec.size, first.engine()),
    };
    std::iter::once(heading).chain((0..=outcomes.len()).map(line)).collect::<Vec<_>>().join("\n")
}
