//! `cellscope sweep`.

mod arguments;
mod chart_data;
mod console;
mod partial;
mod record;
mod report;
mod results;
mod table;
mod top;

use std::io::IsTerminal;
use std::path::Path;
use std::time::Instant;

use anyhow::Context;
pub(crate) use arguments::SweepArguments;
use chart_data::ChartData;
use console::{Console, Stream, SweepProgress};
use partial::PartialFile;
use report::{ReportContent, SweepReport};
use results::{Outputs, RowFile, RowWriter};
use top::TopRows;

use super::bench::chart_target;
use super::failures::Failures;
use super::{Status, UsageError, cannot_write, eprint, interrupt};
use crate::engine::Backend;
use crate::format::{self, MAX_GENERATION};
use crate::sim::Error;
use crate::sim::sweep::{Counting, Sweep, SweepCensus};
use crate::wording::describe_sweep_census;
use crate::words;

pub(crate) fn run(arguments: &SweepArguments) -> anyhow::Result<Status> {
    interrupt::catch_interrupts();
    let sweep = arguments.sweep()?;
    let worlds = sweep.worlds().ok_or_else(|| {
        let max = words::grouped(u64::MAX);
        UsageError(format!("this sweep has too many worlds; the limit is {max}"))
    })?;
    if sweep.length.limit() > MAX_GENERATION && !sweep.length.seeks_repeat() {
        Err(UsageError(format!("--steps cannot exceed generation {MAX_GENERATION}")))?;
    }
    for rule in sweep.rules.ends() {
        let refused = |error| UsageError(format!("--edges plane under {rule}: {error}"));
        sweep.spec_of(rule, sweep.sizes.get(0)).check_plane().map_err(refused)?;
    }
    let mut census = arguments.census.as_ref().map(|_| SweepCensus::default());
    if census.is_some() {
        sweep.check_census().map_err(|error| UsageError(format!("--census: {error}")))?;
    }
    let (ranking, plotted) = (arguments.ranking()?, arguments.plotted()?);
    let chart = chart_target(arguments.chart.as_deref())?;
    let file = arguments.output.as_deref().filter(|&path| path != Path::new("-"));
    check_destinations(arguments, file)?;
    let backend = arguments.hardware.backend(sweep.workload(counting(census.as_ref())))?;
    sweep.check_fits(&backend)?;

    let rows_are_printed = arguments.output.is_some() && file.is_none();
    let stream = if rows_are_printed { Stream::Error } else { Stream::Output };
    // The JSON is one long line, which a progress bar on the same terminal would corrupt.
    let hides_bar = arguments.json && (rows_are_printed || std::io::stdout().is_terminal());
    let progress = SweepProgress::new(worlds, !hides_bar);
    let mut chart_data = chart.map(|_| ChartData::new(&sweep, plotted));
    let content = match (&arguments.output, arguments.top) {
        _ if arguments.json => ReportContent::Json,
        (Some(_), _) => ReportContent::Nothing,
        (None, Some(_)) => ReportContent::Rows,
        (None, None) => ReportContent::Means,
    };
    // With `--top`, the partial file can omit rows, except on the plane: a row there does not
    // record its soup's size, so only its line number identifies its world.
    let has_gaps = arguments.top.is_some()
        && chart.is_none()
        && !sweep.edges.is_some_and(|it| it.is_endless());
    let selection = format!("{:?}", has_gaps.then_some((arguments.top, ranking)));
    let file = file.map(|target| {
        let digest = partial::digest(&sweep, &selection);
        let partial = Some(PartialFile::open(target, &digest, arguments.overwrite)?);
        anyhow::Ok(RowFile { target, partial, has_gaps })
    });
    let outputs = Outputs {
        report: SweepReport::begin(&sweep, &backend, content, Console::new(stream, &progress))?,
        printed_rows: rows_are_printed.then(|| Console::new(Stream::Output, &progress)),
        file: file.transpose()?,
        top: arguments.top.map(|max| TopRows::new(ranking, max)),
        chart: chart_data.as_mut(),
    };
    let mut failures = Failures::default();
    let results = RowWriter::begin(&sweep, outputs, &mut failures)?;
    let SweepOutcome { outcome, finished } =
        run_all(&sweep, &backend, &progress, results, census.as_mut());
    let status = failures.record(outcome);

    if let Some(((path, format), chart_data)) = chart.zip(chart_data).filter(|_| finished > 0) {
        let saved = format::replace(path, |out| chart_data.figure().write(format, out));
        failures.record(saved.with_context(|| cannot_write(path)));
    }
    // A resumed sweep that stops early has not yet counted all the finished worlds again.
    let is_complete = |(_, census): &(_, SweepCensus)| finished > 0 && census.worlds() == finished;
    if let Some((path, census)) = arguments.census.as_deref().zip(census).filter(is_complete) {
        let saved = format::replace(path, |out| census.write_csv(&sweep.labels(), out));
        failures.record(saved.with_context(|| cannot_write(path)));
        eprint(format_args!("census       {}", describe_sweep_census(&census)));
    }
    let written = failures.into_result();
    if status == Some(Status::Interrupted) {
        written.unwrap_or_else(|error| eprint(format_args!("error: {error:#}")));
        let [finished, all] = [finished, worlds].map(words::grouped);
        eprint(format_args!("interrupted after {finished} of {all} worlds"));
        // After a hang-up there is no terminal to print to, but the exit status must still report
        // the interruption.
        return Ok(Status::Interrupted);
    }
    written.map(|()| Status::Done)
}

fn counting(census: Option<&SweepCensus>) -> Counting {
    if census.is_some() { Counting::On } else { Counting::Off }
}

struct SweepOutcome {
    outcome: anyhow::Result<Status>,
    /// The number of worlds that have a row.
    finished: u64,
}

fn run_all(
    sweep: &Sweep,
    backend: &Backend,
    progress: &SweepProgress,
    mut results: RowWriter<'_>,
    mut census: Option<&mut SweepCensus>,
) -> SweepOutcome {
    let resumed = results.worlds();
    if resumed > 0 {
        let again = if census.is_some() { ", which are run again for the census" } else { "" };
        eprint(format_args!("resuming after {} finished worlds{again}", words::grouped(resumed)));
    }
    let mut next = if census.is_some() { 0 } else { resumed };
    interrupt::defer_signals();
    let cancel = interrupt::token();
    let (began, compiled_before) = (Instant::now(), backend.compile_time());
    let outcome = sweep.run_from(next, counting(census.as_deref()), backend, &cancel, |finished| {
        census.iter_mut().for_each(|census| census.add(&finished));
        results.add(finished.rows.get(resumed.saturating_sub(next) as usize..).unwrap_or_default());
        next += finished.rows.len() as u64;
        progress.set_finished(next);
        if results.is_wanted() || census.is_some() { Ok(()) } else { Err(Error::Cancelled) }
    });
    let time = began.elapsed().saturating_sub(backend.compile_time() - compiled_before);
    let outcome = match outcome {
        Err(Error::Cancelled) if cancel.is_cancelled() => Ok(Status::Interrupted),
        Ok(()) | Err(Error::Cancelled) => Ok(Status::Done),
        Err(error) => Err(error.into()),
    };
    progress.clear();
    let finished = results.worlds();
    results.finish(*outcome.as_ref().unwrap_or(&Status::Failed), time);
    SweepOutcome { outcome, finished }
}

/// Checks before any work that each output can be written and would not overwrite another file of
/// this sweep.
fn check_destinations(arguments: &SweepArguments, file: Option<&Path>) -> anyhow::Result<()> {
    let mut paths_in_use: Vec<_> = arguments.rule_files().flat_map(format::resolve).collect();
    if arguments.census.as_deref() == Some(Path::new("-")) {
        Err(UsageError("--census needs a file name".to_owned()))?;
    }
    let tables = || file.into_iter().chain(arguments.census.as_deref());
    for path in tables() {
        format::csv::check_target(path).with_context(|| cannot_write(path))?;
    }
    let partial = file.and_then(|path| PartialFile::path_for(path).ok());
    for path in tables().chain(partial.as_deref()).chain(arguments.chart.as_deref()) {
        format::check_writable(path).with_context(|| cannot_write(path))?;
        let resolved = format::resolve(path).with_context(|| cannot_write(path))?;
        if paths_in_use.contains(&resolved) {
            Err(UsageError(format!(
                "{} is used for two purposes, and would be overwritten",
                path.display()
            )))?;
        }
        paths_in_use.push(resolved);
    }
    Ok(())
}
