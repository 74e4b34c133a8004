//! The ping-pong: plans passes from one plane to the other and submits them slice by slice.

use std::collections::HashMap;
use std::time::Instant;

use super::awake::Awake;
use super::shaders;
use super::shape::Shape;
use super::sight::Sight;
use super::tiles::{TileList, TileWork};
use super::world::World;
use crate::device::Resource::{Destination, Source};
use crate::device::{Op, Pace, Progress, Slice};
use crate::engine::Result;
use crate::engine::sleep::Watch;

/// The share of awake tiles up to which leaving out the others pays.
const MOST_AWAKE: f64 = 0.5;

/// Everything that depends on the rule, the edges or the floor.
pub struct Stepper {
    shape: Shape,
    tiles: TileList,
    sight: Option<Sight>,
    /// Made when it is first needed.
    awake: Option<Awake>,
    plans: HashMap<Pass, Plans>,
    unfinished: Option<Unfinished>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pass {
    generations: u32,
    watch: Watch,
}

struct Plans {
    /// From plane 0 to plane 1, and back. If the pass is watched, each ends with two ops a band:
    /// one to step it and one to watch it.
    ops: [Vec<Op>; 2],
    pace: Pace,
}

#[derive(Clone, Copy)]
struct Unfinished {
    pass: Pass,
    progress: Progress,
}

impl Stepper {
    pub fn new(world: &World, shape: Shape) -> Result<Self> {
        let World { gpu, spec, .. } = world;
        let mut sight = None;
        if let Some(seats) = &world.seats {
            gpu.run_plan(&seats.refresh_margins(), &mut Pace::default())?;
            sight = spec
                .looks_across_floor()
                .then(|| Sight::new(gpu, *spec, &seats.bands, seats))
                .transpose()?;
        }
        let tile_rows = shape.tile_rows(&gpu.adapter, spec.size);
        let tiles = TileList::new(gpu, &world.state().bands, tile_rows)?;
        Ok(Self { shape, tiles, sight, awake: None, plans: HashMap::new(), unfinished: None })
    }

    /// Compiles every kernel that any pass could need.
    pub fn compile_all(&mut self, world: &World, could_skip: bool) -> Result<()> {
        for limit in 1..=u64::from(self.shape.generations) {
            self.ensure_planned(world, self.blind_pass(limit))?;
            if could_skip && self.sight.is_none() {
                let generations = self.shape.watched_pass_within(limit);
                self.ensure_planned(world, Pass { generations, watch: Watch::AwakeTiles })?;
            }
        }
        Ok(())
    }

    /// The cells have changed under a pass that was under way.
    pub fn abandon_pass(&mut self) {
        self.unfinished = None;
    }

    /// About one slice's time of work. A slice that stops in mid-pass has only written to the back
    /// plane, so the front one can still be read.
    pub fn advance(&mut self, world: &mut World, limit: u64) -> Result<u64> {
        let (began, mut finished) = (Instant::now(), 0);
        while finished < limit {
            let left = limit - finished;
            let resumed =
                self.unfinished.take().filter(|it| u64::from(it.pass.generations) <= left);
            let under_way = resumed.map_or_else(|| self.begin_pass(world, left), Ok)?;
            finished += self.run_slice(world, under_way, left)?;
            let is_quick = under_way.pass.watch == Watch::AwakeTiles && self.unfinished.is_none();
            if !is_quick || began.elapsed() > world.gpu.slice_time() / 2 {
                break;
            }
        }
        Ok(finished)
    }

    fn blind_pass(&self, limit: u64) -> Pass {
        let generations = if self.sight.is_some() { 1 } else { self.shape.pass_within(limit) };
        Pass { generations, watch: Watch::Blind }
    }

    fn begin_pass(&mut self, world: &mut World, limit: u64) -> Result<Unfinished> {
        world.tracker.begin_pass();
        let watched = match world.tracker.is_watching() {
            true => self.begin_watched_pass(world, self.shape.watched_pass_within(limit))?,
            false => None,
        };
        let pass = watched.unwrap_or(self.blind_pass(limit));
        self.ensure_planned(world, pass)?;
        Ok(Unfinished { pass, progress: Progress::default() })
    }

    /// Gives none if the world is too busy to be worth watching.
    fn begin_watched_pass(&mut self, world: &mut World, generations: u32) -> Result<Option<Pass>> {
        if world.tracker.restarts() {
            world.stamps.clear(&world.gpu)?;
        }
        let (since, bands) = (world.tracker.awake_since(generations), world.state().bands.clone());
        let awake = self.awake(world)?;
        let all: u64 = bands.iter().map(|&band| u64::from(awake.all.tiles_in(band))).sum();
        let lengths = since.map(|since| awake.list(world, since)).transpose()?.filter(|lengths| {
            lengths.iter().copied().map(f64::from).sum::<f64>() <= MOST_AWAKE * all as f64
        });
        let watch = match lengths {
            Some(_) => Watch::AwakeTiles,
            None => world.tracker.when_crowded(generations),
        };
        if watch == Watch::Blind {
            return Ok(None);
        }

        let pass = Pass { generations, watch };
        self.ensure_planned(world, pass)?;
        let awake = self.awake.as_ref().expect("made above");
        let ops = &mut self.plans.get_mut(&pass).expect("planned above").ops[world.front];
        let first = ops.len() - 2 * bands.len();
        for (index, [step, watch]) in ops[first..].as_chunks_mut().0.iter_mut().enumerate() {
            awake.stamp_with(watch, bands[index], world.tracker.stamp());
            if let Some(lengths) = &lengths {
                step.set_items(lengths[index]);
                watch.set_items(lengths[index]);
            }
        }
        Ok(Some(pass))
    }

    /// Goes on with a pass and, while nothing needs deciding in between, with more like it.
    fn run_slice(&mut self, world: &mut World, under_way: Unfinished, limit: u64) -> Result<u64> {
        let Unfinished { pass, mut progress } = under_way;
        // Short passes are slow, so one that was left over must not start a run of them.
        let may_repeat = pass == self.blind_pass(limit);
        let Plans { ops, pace } = self.plans.get_mut(&pass).expect("planned when it began");
        let World { gpu, front, tracker, .. } = world;
        let mut slice = Slice::new(gpu, *pace);
        let mut finished = 0;
        loop {
            if !slice.take(&ops[*front], &mut progress) {
                self.unfinished = Some(Unfinished { pass, progress });
                break;
            }
            (*front, progress) = (1 - *front, Progress::default());
            tracker.finish_pass(pass.generations, pass.watch);
            finished += u64::from(pass.generations);
            let fits = finished + u64::from(pass.generations) <= limit && !slice.is_full();
            if !(may_repeat && fits) || tracker.is_watching() {
                break;
            }
            tracker.begin_pass();
        }
        slice.run(pace)?;
        Ok(finished)
    }

    fn awake(&mut self, world: &World) -> Result<&mut Awake> {
        Ok(match &mut self.awake {
            Some(awake) => awake,
            unmade => unmade.insert(Awake::new(
                world,
                self.shape.listed_rows(&world.gpu.adapter, world.spec.size),
            )?),
        })
    }

    fn ensure_planned(&mut self, world: &World, pass: Pass) -> Result<()> {
        if !self.plans.contains_key(&pass) {
            if pass.watch != Watch::Blind {
                self.awake(world)?;
            }
            let ops = [self.plan(world, pass, 0)?, self.plan(world, pass, 1)?];
            // Passes of one length go at about one pace, however they are watched.
            let alike = self.plans.iter().find(|(other, _)| other.generations == pass.generations);
            let pace = alike.map_or_else(Pace::default, |(_, plans)| plans.pace);
            self.plans.insert(pass, Plans { ops, pace });
        }
        Ok(())
    }

    fn plan(
        &self,
        world: &World,
        Pass { generations, watch }: Pass,
        front: usize,
    ) -> Result<Vec<Op>> {
        let (from, to, seats) = (&world.states[front], &world.states[1 - front], &world.seats);
        if let (Some(sight), Some(seats)) = (&self.sight, seats) {
            return sight.pass(from, seats, to);
        }
        let shader = shaders::step(world.spec, self.shape, generations);
        let mut ops = from.refresh_margins();
        for (index, &band) in from.bands.iter().enumerate() {
            let (stepped, watched) = match (watch, &self.awake) {
                (Watch::AwakeTiles, Some(awake)) => {
                    (&awake.lists[index], Some(&awake.lists[index]))
                }
                (Watch::Everything, Some(awake)) => (&self.tiles, Some(&awake.all)),
                _ => (&self.tiles, None),
            };
            let mut resources =
                vec![Destination(&to.textures[index]), Source(&from.textures[index])];
            resources.extend(seats.iter().map(|seats| Source(&seats.textures[index])));
            let work = TileWork {
                shader: &shader,
                resources: &resources,
                extra: &[generations],
                row_cost: 2 * from.layers + generations,
            };
            ops.push(stepped.op(&world.gpu, band, &work)?.of(self.shape.item()));
            if let Some(tiles) = watched {
                ops.push(Awake::watch(world, tiles, index, [from, to])?);
            }
        }
        Ok(ops)
    }
}
