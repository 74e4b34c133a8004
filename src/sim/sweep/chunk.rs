//! Runs a stretch of a sweep's worlds, in batches where it can, and gives their rows in order.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::single::{self, IsCancelled};
use super::{Length, Row, Sweep};
use crate::engine::Backend;
use crate::engine::batch::{Batch, Kind, Listener, Outcome, Polynomial, Repeat, World};
use crate::sim::analysis::schedule;
use crate::sim::{Result, SimError, Simulation, Stable};

/// Takes rows that have become ready, in order.
pub type Deliver<'a> = &'a mut dyn FnMut(&[Row]) -> Result<()>;

/// The generations at which a single world's search takes a digest.
struct Samples {
    generations: Vec<u64>,
    phases: FxHashSet<u64>,
}

impl Samples {
    fn up_to(limit: u64) -> Self {
        let generations = schedule::samples(schedule::Opening::Thorough, limit).collect();
        Self { generations, phases: FxHashSet::default() }
    }

    /// Whether that search would see `stable`, which takes two samples a whole number of periods
    /// apart. A batch sees more repeats near the limit, but its rows must be the same.
    fn reveal(&mut self, stable: Stable) -> bool {
        let first = self.generations.partition_point(|&at| at < stable.generation);
        self.phases.clear();
        self.generations[first..].iter().any(|at| !self.phases.insert(at % stable.period))
    }
}

/// The worlds of a chunk that can run side by side.
#[derive(Default)]
struct Group {
    worlds: Vec<World>,
    /// Each world's place among the chunk's rows.
    places: Vec<usize>,
}

/// A chunk's rows, which are finished in any order.
struct Rows<'a> {
    rows: &'a mut [Row],
    is_finished: Vec<bool>,
    delivered: usize,
    deliver: Deliver<'a>,
    is_cancelled: IsCancelled<'a>,
}

impl Rows<'_> {
    fn deliver_ready(&mut self) -> Result<()> {
        let ready = self.is_finished[self.delivered..].iter().take_while(|&&it| it).count();
        if ready > 0 {
            (self.deliver)(&self.rows[self.delivered..][..ready])?;
            self.delivered += ready;
        }
        Ok(())
    }

    /// Delivers the rows that are ready, and then fails if the sweep is to stop.
    fn flush(&mut self) -> Result<()> {
        self.deliver_ready()?;
        let is_cut_short = self.delivered < self.rows.len() && (self.is_cancelled)();
        if is_cut_short { Err(SimError::Cancelled) } else { Ok(()) }
    }
}

/// Turns the outcomes of one batch into rows.
struct Collector<'a, 'b> {
    rows: &'a mut Rows<'b>,
    group: &'a Group,
    limit: u64,
    samples: &'a mut Option<Samples>,
    /// The worlds whose repeats must go unreported, and which have yet to be run to the limit.
    unseen: Group,
    delivery: Result<()>,
    is_cancelled: bool,
}

impl Listener for Collector<'_, '_> {
    fn finished(&mut self, world: usize, Outcome { counts, repeat }: Outcome) {
        let place = self.group.places[world];
        let stable = repeat.map(|Repeat { generation, period }| Stable {
            generation: generation.into(),
            period: period.into(),
        });
        if let Some(stable) = stable
            && !self.samples.get_or_insert_with(|| Samples::up_to(self.limit)).reveal(stable)
        {
            self.unseen.worlds.push(self.group.worlds[world]);
            self.unseen.places.push(place);
            return;
        }
        let row = &mut self.rows.rows[place];
        row.generation = stable.map_or(self.limit, |stable| stable.generation);
        (row.population, row.changed) = (counts.population.into(), counts.changed.into());
        (row.stable, self.rows.is_finished[place]) = (stable, true);
    }

    fn goes_on(&mut self) -> bool {
        self.delivery = self.rows.deliver_ready();
        self.is_cancelled = (self.rows.is_cancelled)();
        self.delivery.is_ok() && !self.is_cancelled
    }
}

/// What one thread keeps from chunk to chunk.
pub struct Runner<'a> {
    sweep: &'a Sweep,
    backend: Backend,
    batch: Option<Batch>,
    simulation: Option<Simulation>,
    samples: Option<Samples>,
    rows: Vec<Row>,
}

impl<'a> Runner<'a> {
    pub fn new(sweep: &'a Sweep, backend: Backend) -> Self {
        let batch = Batch::of(&backend);
        Self { sweep, backend, batch, simulation: None, samples: None, rows: Vec::new() }
    }

    pub fn run(
        &mut self,
        worlds: Range<u64>,
        is_cancelled: IsCancelled<'_>,
        deliver: Deliver<'_>,
    ) -> Result<()> {
        let mut buffer = std::mem::take(&mut self.rows);
        let groups = self.lay_out(worlds, &mut buffer);
        let is_finished = vec![false; buffer.len()];
        let mut rows = Rows { rows: &mut buffer, is_finished, delivered: 0, deliver, is_cancelled };
        rows.flush()?;
        // The first row that is missing says what to run next, so that rows come out early.
        while let Some(&Row { spec, soup, .. }) = rows.rows.get(rows.delivered) {
            let length = self.sweep.length;
            let kind = Kind::of(spec, length);
            if let Some((kind, group)) = kind.and_then(|kind| groups.get_key_value(&kind)) {
                let unseen = self.run_batch(kind, group, length, &mut rows)?;
                self.run_batch(kind, &unseen, Length::Steps(length.limit()), &mut rows)?;
            } else {
                let last = &mut self.simulation;
                let row = single::run(&self.backend, last, spec, soup, length, is_cancelled)?;
                (rows.rows[rows.delivered], rows.is_finished[rows.delivered]) = (row, true);
            }
            rows.flush()?;
        }
        self.rows = buffer;
        Ok(())
    }

    /// Makes `rows` a blank row for each world, and returns the groups that are worth a batch.
    fn lay_out(&self, worlds: Range<u64>, rows: &mut Vec<Row>) -> FxHashMap<Kind, Group> {
        let (sweep, mut groups) = (self.sweep, FxHashMap::<Kind, Group>::default());
        rows.clear();
        let mut first = worlds.start;
        while first < worlds.end {
            let (spec, soups) = (sweep.spec(first), sweep.soups_a_spec());
            let (count, place) = ((soups - first % soups).min(worlds.end - first), rows.len());
            rows.extend((first..first + count).map(|world| Row {
                spec,
                soup: sweep.soup(world, spec.rule),
                soup_size: spec.size,
                generation: 0,
                population: 0,
                changed: 0,
                stable: None,
            }));
            if let Some(kind) = Kind::of(spec, sweep.length) {
                let (group, rule) = (groups.entry(kind).or_default(), Polynomial::of(spec.rule));
                group.worlds.extend(rows[place..].iter().map(|row| World { rule, soup: row.soup }));
                group.places.extend(place..rows.len());
            }
            first += count;
        }
        let batch = self.batch.as_ref();
        groups.retain(|kind, group| batch.is_some_and(|it| it.pays_for(kind, group.worlds.len())));
        groups
    }

    /// Returns the worlds whose repeats a single world's search would not have seen.
    fn run_batch(
        &mut self,
        kind: &Kind,
        group: &Group,
        length: Length,
        rows: &mut Rows<'_>,
    ) -> Result<Group> {
        let (limit, samples, unseen) = (length.limit(), &mut self.samples, Group::default());
        let mut collector = Collector {
            rows,
            group,
            limit,
            samples,
            unseen,
            delivery: Ok(()),
            is_cancelled: false,
        };
        if let Some(batch) = &mut self.batch {
            batch.run(kind, &group.worlds, length, &mut collector)?;
        }
        collector.delivery?;
        if collector.is_cancelled {
            // A device hands over the worlds that it has finished as it stops.
            return collector.rows.deliver_ready().and(Err(SimError::Cancelled));
        }
        Ok(collector.unseen)
    }
}
