//! The ping-pong: plans passes from one plane to the other and submits them slice by slice.

use std::collections::HashMap;
use std::sync::Arc;

use super::plane::Plane;
use super::shape::Shape;
use super::sight::Sight;
use super::tiles::{TileList, TileWork};
use super::{Planes, shaders};
use crate::device::Resource::{Destination, Source};
use crate::device::{Gpu, Op, Pace, Progress, Slice};
use crate::engine::Result;
use crate::world::Spec;

/// Everything that depends on the rule, the edges or the floor.
pub struct Stepper {
    gpu: Arc<Gpu>,
    spec: Spec,
    shape: Shape,
    tiles: TileList,
    sight: Option<Sight>,
    /// By generations a pass.
    passes: HashMap<u32, Pass>,
    unfinished: Option<Unfinished>,
}

struct Pass {
    /// From plane 0 to plane 1, and back.
    plans: [Vec<Op>; 2],
    pace: Pace,
}

#[derive(Clone, Copy)]
struct Unfinished {
    generations: u32,
    progress: Progress,
}

impl Stepper {
    pub fn new(gpu: &Arc<Gpu>, spec: Spec, shape: Shape, planes: &Planes) -> Result<Self> {
        let mut sight = None;
        if let Some(seats) = &planes.seats {
            gpu.run_plan(&seats.refresh_margins(), &mut Pace::default())?;
            sight = spec
                .looks_across_floor()
                .then(|| Sight::new(gpu, spec, &seats.bands, seats))
                .transpose()?;
        }
        let tiles =
            TileList::new(gpu, &planes.cells[0].bands, shape.tile_rows(&gpu.adapter, spec.size))?;
        Ok(Self {
            gpu: gpu.clone(),
            spec,
            shape,
            tiles,
            sight,
            passes: HashMap::new(),
            unfinished: None,
        })
    }

    /// The cells have changed under a pass that was under way.
    pub fn abandon_pass(&mut self) {
        self.unfinished = None;
    }

    /// One slice of passes of one length. A slice that stops in mid-pass has only written to the
    /// back plane, so the front one can still be read.
    pub fn advance(&mut self, planes: &mut Planes, limit: u64) -> Result<u64> {
        let longest = if self.sight.is_some() { 1 } else { self.shape.pass_within(limit) };
        let Unfinished { generations, mut progress } = (self.unfinished.take())
            .filter(|pass| pass.generations <= longest)
            .unwrap_or(Unfinished { generations: longest, progress: Progress::default() });
        // Short passes are slow, so one that was left over must not start a run of them.
        let limit = if generations < longest { generations.into() } else { limit };
        if !self.passes.contains_key(&generations) {
            let [a, b] = &planes.cells;
            let plan = |from, to| self.plan(generations, from, to, planes.seats.as_ref());
            let pass = Pass { plans: [plan(a, b)?, plan(b, a)?], pace: Pace::default() };
            self.passes.insert(generations, pass);
        }

        let Pass { plans, pace } = self.passes.get_mut(&generations).expect("planned above");
        let mut slice = Slice::new(&self.gpu, *pace);
        let mut finished = 0;
        while finished + u64::from(generations) <= limit && !slice.is_full() {
            if slice.take(&plans[planes.front], &mut progress) {
                planes.front ^= 1;
                finished += u64::from(generations);
                progress = Progress::default();
            } else {
                self.unfinished = Some(Unfinished { generations, progress });
            }
        }
        slice.run(pace)?;
        Ok(finished)
    }

    fn plan(
        &self,
        generations: u32,
        from: &Plane,
        to: &Plane,
        seats: Option<&Plane>,
    ) -> Result<Vec<Op>> {
        if let (Some(sight), Some(seats)) = (&self.sight, seats) {
            return sight.pass(from, seats, to);
        }
        let shader = shaders::step(self.spec, self.shape, generations);
        let mut ops = from.refresh_margins();
        for (index, &band) in from.bands.iter().enumerate() {
            let mut resources =
                vec![Destination(&to.textures[index]), Source(&from.textures[index])];
            resources.extend(seats.map(|seats| Source(&seats.textures[index])));
            let work = TileWork {
                shader: &shader,
                resources: &resources,
                extra: [generations, 0, 0, 0],
                row_cost: 2 + generations,
            };
            ops.push(self.tiles.op(&self.gpu, band, &work)?.of(self.shape.item()));
        }
        Ok(ops)
    }
}
