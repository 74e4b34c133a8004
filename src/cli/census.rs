//! `cellscope census`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::{Args, value_parser};
use serde::Serialize;

use super::arguments::RunArguments;
use super::failures::Failures;
use super::interrupt;
use super::job::{RunJob, RunResult};
use super::monitor::Monitor;
use super::report::Report;
use super::statistics::OnBrokenPipe;
use super::world::InputUse;
use super::{Status, UsageError, cannot_write, eprint, progress_bar, warn};
use crate::format;
use crate::sim::census::{self, Census, CensusEntry, CensusSettings, ObjectKind, Scope};
use crate::sim::{self, Error, Simulation, World};
use crate::wording::{CENSUS_INCOMPLETE, describe_census, describe_speed};
use crate::words;
use crate::world::{Offset, Region, Size};

#[derive(Debug, Args)]
#[command(mut_group("length", |group| group.required(false)), after_help = "\
Examples:
  cellscope census --size 1024 --steps 10000
  cellscope census inputs/acorn.rle --steps 5300 --json
  cellscope census --size 512 --compare highlife --steps 5000 --csv ash.csv")]
pub(crate) struct CensusArguments {
    #[command(flatten)]
    run: RunArguments,

    /// Count only the objects whose bounding box starts in this region, measured from the world's
    /// top left
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, help_heading = "Census")]
    region: Option<Region>,
    /// The maximum period to detect
    #[arg(long, value_name = "N", default_value_t = CensusSettings::DEFAULT_MAX_PERIOD, value_parser = value_parser!(u32).range(1..=i64::from(CensusSettings::MAX_PERIOD)), allow_negative_numbers = true, help_heading = "Census")]
    max_period: u32,
    /// The number of positions to report for each kind of object
    #[arg(long, value_name = "N", default_value_t = CensusSettings::DEFAULT_MAX_LOCATIONS, allow_negative_numbers = true, help_heading = "Census")]
    places: usize,
    /// Also write the census as CSV, with one row per kind of object
    #[arg(long, value_name = "FILE.csv", help_heading = "Census")]
    csv: Option<PathBuf>,
}

/// The result for one rule.
struct RuleCensus {
    report: Report,
    census: Census,
    seconds: Duration,
}

/// Scripts rely on these keys: add to them, but never rename or remove one.
#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    run: super::report::Json<'a>,
    origin: [i64; 2],
    objects: Vec<JsonEntry<'a>>,
    unsettled_cells: u64,
    cells_beyond_limits: u64,
    search_cut_short: bool,
    census_seconds: f64,
}

#[derive(Serialize)]
struct JsonEntry<'a> {
    apgcode: &'a str,
    name: Option<&'a str>,
    kind: ObjectKind,
    period: u32,
    displacement: [u32; 2],
    count: u64,
    cells: u64,
    places: Vec<[i64; 2]>,
}

pub(crate) fn run(mut arguments: CensusArguments) -> anyhow::Result<Status> {
    interrupt::catch_interrupts();
    let run = &mut arguments.run;
    if run.to_generation.is_none() && !run.until_stable {
        run.steps.get_or_insert(0);
    }
    let run = &arguments.run;
    let worlds = run.world.worlds(if run.world.compare.is_empty() {
        InputUse::Once
    } else {
        InputUse::Repeatedly
    })?;
    arguments.validate(&worlds)?;
    let mut jobs = RunJob::all(run, &worlds)?;
    jobs[0].on_broken_pipe = OnBrokenPipe::Continue;
    let mut failures = Failures::default();
    let backend = run.hardware.backend(jobs[0].workload())?;
    let (mut results, mut worst) = (Vec::new(), Status::Done);
    for job in &jobs {
        job.world.check_fits(&backend, run.until_stable.into())?;
        let mut simulation = job.load(&backend)?;
        let RunResult { report, status, saved } = job.run(&backend, &mut simulation)?;
        failures.record(saved);
        job.explain(status, &report);
        worst = if status == Status::Done { worst } else { status };
        let began = Instant::now();
        match arguments.count(&mut simulation) {
            Err(Error::Cancelled) => {
                eprint("interrupted before the census was complete");
                worst = Status::Interrupted;
                break;
            }
            census => {
                results.push(RuleCensus { report, census: census?, seconds: began.elapsed() })
            }
        }
    }
    if results.is_empty() {
        return failures.into_result().map(|()| worst);
    }
    if results.iter().any(|result| result.census.is_cut_short) {
        warn(CENSUS_INCOMPLETE);
    }
    failures.record(jobs[0].print(&match &results[..] {
        [only] if run.json && jobs.len() == 1 => serde_json::to_string(&only.json())?,
        all if run.json => {
            serde_json::to_string(&Vec::from_iter(all.iter().map(RuleCensus::json)))?
        }
        all => all.iter().map(RuleCensus::text).collect::<Vec<_>>().join("\n\n"),
    }));
    if let Some(path) = &arguments.csv {
        let censuses = results.iter().map(|result| (result.report.spec.rule, &result.census));
        let saved = format::replace(path, |out| census::write_csv(censuses, arguments.places, out));
        failures.record(saved.with_context(|| cannot_write(path)));
    }
    failures.into_result().map(|()| worst)
}

impl CensusArguments {
    /// Validates the options before the run, so that no work is wasted.
    fn validate(&self, worlds: &[World]) -> anyhow::Result<()> {
        let RunArguments { world, output, checkpoint, stats, .. } = &self.run;
        for world in worlds {
            CensusSettings::check_supported(world.spec)
                .map_err(|cause| UsageError(cause.to_string()))?;
        }
        let written = [output, checkpoint, stats].into_iter().flatten();
        if worlds.len() > 1 && written.clone().next().is_some() {
            Err(UsageError("in a census, --output, --checkpoint and --stats apply to a single world and cannot be used with --compare".to_owned()))?;
        } else if self.csv.as_ref().is_some_and(|path| path.as_os_str() == "-") {
            Err(UsageError(
                "--csv needs a file name; use --json to print the census on standard output"
                    .to_owned(),
            ))?;
        }
        if let Some(path) = &self.csv {
            if written
                .chain(&world.file)
                .any(|other| format::resolve(other).ok() == format::resolve(path).ok())
            {
                Err(UsageError(format!(
                    "--csv {} would overwrite another file that this command uses",
                    path.display()
                )))?;
            }
            format::csv::check_target(path).with_context(|| cannot_write(path))?;
        }
        let size = worlds[0].spec.size;
        let is_outside = |Region { x, y, size: region }: &Region| {
            u64::from(*x) + u64::from(region.width) > size.width.into()
                || u64::from(*y) + u64::from(region.height) > size.height.into()
        };
        if !worlds[0].spec.is_on_plane() && self.region.as_ref().is_some_and(is_outside) {
            Err(UsageError(format!("--region extends outside the world, which is {size}")))?;
        }
        Ok(())
    }

    fn count(&self, simulation: &mut Simulation) -> sim::Result<Census> {
        // On the plane the extent is not known until now, so the region may reach past it.
        let clamp = |region: Region| Region {
            x: region.x.min(Size::MAX_SIDE),
            y: region.y.min(Size::MAX_SIDE),
            size: Size::new(
                region.size.width.min(Size::MAX_SIDE),
                region.size.height.min(Size::MAX_SIDE),
            ),
        };
        let scope = self.region.map(clamp).map_or(Scope::World, Scope::StartingIn);
        let survey = CensusSettings::of(scope, self.places).with_max_period(self.max_period);
        let (bar, began, cancel) = (progress_bar(), Instant::now(), interrupt::token());
        let census = simulation.take_census(
            survey,
            &self.run.hardware.cpu(),
            &mut cancel.clone(),
            |share| {
                if began.elapsed() > Monitor::FIRST_REDRAW {
                    bar.set_message("counting objects");
                    bar.set_position((1000.0 * share) as u64);
                }
                Ok(cancel.check()?)
            },
        );
        bar.finish_and_clear();
        census
    }
}

impl RuleCensus {
    fn json(&self) -> Json<'_> {
        Json {
            run: self.report.json(),
            origin: [self.census.origin.x, self.census.origin.y],
            objects: self
                .census
                .entries
                .iter()
                .map(|entry| JsonEntry::of(entry, &self.census))
                .collect(),
            unsettled_cells: self.census.unsettled_cells,
            cells_beyond_limits: self.census.cells_beyond_limits,
            search_cut_short: self.census.is_cut_short,
            census_seconds: self.seconds.as_secs_f64(),
        }
    }

    fn text(&self) -> String {
        let Self { report, census, seconds } = self;
        let summary = format!(
            "{}\ncensus       {}, in {}",
            report.text(),
            describe_census(census),
            words::duration(*seconds)
        );
        if census.entries.is_empty() {
            return summary;
        }
        let row = |CensusEntry { species, count, locations: places, .. }: &CensusEntry| {
            [
                count.to_string(),
                species.name.unwrap_or_default().to_owned(),
                species.period.to_string(),
                describe_speed(species).unwrap_or_default(),
                places.first().map(|&place| census.position(place)).unwrap_or_default(),
                species.apgcode.clone(),
            ]
        };
        let heading =
            ["count", "name", "period", "speed", "first at", "apgcode"].map(str::to_owned);
        let rows: Vec<_> = std::iter::once(heading).chain(census.entries.iter().map(row)).collect();
        let [counts, names, periods, speeds, places, _] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].len()).max().unwrap_or(0)
        });
        let lines = rows.iter().map(|[count, name, period, speed, place, apgcode]| {
            format!("\n{count:>counts$}  {name:names$}  {period:>periods$}  {speed:speeds$}  {place:places$}  {apgcode}")
        });
        format!("{summary}\n{}", lines.collect::<String>())
    }
}

impl<'a> JsonEntry<'a> {
    fn of(
        CensusEntry { species, count, cells, locations: places }: &'a CensusEntry,
        census: &Census,
    ) -> Self {
        Self {
            apgcode: &species.apgcode,
            name: species.name,
            kind: species.kind(),
            period: species.period,
            displacement: species.displacement,
            count: *count,
            cells: *cells,
            places: places
                .iter()
                .map(|it| census.frame.position(it.corner()) - census.origin)
                .map(|Offset { x, y }| [x, y])
                .collect(),
        }
    }
}
