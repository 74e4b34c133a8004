//! Test worlds for the self-test, and the comparison of an engine with the reference.

use crate::device::{Capacity, GpuError};
use crate::engine::{Automaton, EngineError, Result, gpu};
use crate::world::{Bitmap, Cell, Density, Edges, Layer, Offset, Soup, Spec};

/// Why a check failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CheckError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(
        "the world differs from the reference's in generation {generation}, first at cell {cell}"
    )]
    Cells { generation: u64, cell: Cell },
    #[error("the {0} is wrong")]
    Count(&'static str),
    #[error("the inactive tiles of a nearly empty world were not skipped")]
    NeverSlept,
    #[error("world {0} of the batch ends differently from the reference's")]
    InBatch(usize),
}

impl From<GpuError> for CheckError {
    fn from(error: GpuError) -> Self {
        Self::Engine(error.into())
    }
}

pub(crate) type CheckResult = std::result::Result<(), CheckError>;

/// Texture limits so small that there is a fold every 256 cells and a band every 32 rows.
pub(crate) fn tiny_capacity(spec: Spec) -> Capacity {
    Capacity {
        texture_width: 2,
        texture_height: (32 + 2 * gpu::margin(spec))
            * spec.size.width.div_ceil(256)
            * spec.state_layers().len() as u32,
        texture_bytes: 1 << 20,
        min_skipping_cells: 0,
        max_awake_share: 0.5,
    }
}

pub(crate) fn soup(seed: u64, fraction: f64) -> Soup {
    Soup { seed, density: Density::new(fraction).expect("a share is from 0 to 1") }
}

/// Fills the world at random. Half of the seats, or of all cells, are alive. If the rule has dying
/// states, half of the rest are dying.
pub(crate) fn populate(engine: &mut dyn Automaton, seed: u64, seat_fraction: f64) -> Result<()> {
    let Spec { rule, size, has_floor, .. } = engine.spec();
    let seats = soup(seed, if has_floor { seat_fraction } else { 1.0 }).rows(size.region());
    let coins = soup(!seed, 0.5).rows(size.region());
    let dying_state = |cell: Cell| {
        let mut random =
            fastrand::Rng::with_seed(seed ^ u64::from(cell.x) << 32 ^ u64::from(cell.y));
        let is_dying = seats.get(cell) && !coins.get(cell) && random.bool();
        if is_dying { random.u32(2..rule.states()) as u8 } else { 0 }
    };
    engine.spec().layers().iter().try_for_each(|&layer| {
        let bitmap = match layer {
            Layer::Seats => seats.clone(),
            Layer::Cells => {
                Bitmap::from_words(size, |x, y| seats.row(y)[x as usize] & coins.row(y)[x as usize])
            }
            Layer::StateBit(_) => Bitmap::from_cells(size, |cell| layer.bit_of(dying_state(cell))),
        };
        engine.write_rows(layer, 0, &bitmap)
    })
}

/// Places a blinker, and gliders that are about to cross the edges of tiles, of bands and of the
/// world.
pub(crate) fn place_gliders(engine: &mut dyn Automaton) -> Result<()> {
    const GLIDER: &[[i64; 2]] = &[[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]];
    const BLINKER: &[[i64; 2]] = &[[0, 0], [1, 0], [2, 0]];
    let size = engine.spec().size;
    let mut cells = Bitmap::new(size);
    for (pattern, [x, y], way) in [
        (GLIDER, [12, 12], -1),
        (GLIDER, [116, 52], 1),
        (GLIDER, [268, 116], -1),
        (BLINKER, [640, 320], 1),
    ] {
        let positions = pattern.iter().map(|[dx, dy]| Offset { x: x + way * dx, y: y + way * dy });
        positions
            .filter_map(|position| Edges::Torus.around(size).resolve(position))
            .for_each(|cell| cells.set(cell, true));
    }
    engine.write_rows(Layer::Cells, 0, &cells)
}

/// Advances both by each of `steps` in turn, and compares every cell after each.
pub(crate) fn run_side_by_side(
    engine: &mut dyn Automaton,
    oracle: &mut dyn Automaton,
    steps: &[u64],
) -> CheckResult {
    let (spec, mut generation) = (engine.spec(), 0);
    for &steps in steps {
        engine.advance_exactly(steps)?;
        oracle.advance_exactly(steps)?;
        generation += steps;
        for &layer in spec.state_layers() {
            let whole = spec.size.region();
            if let Some(cell) =
                engine.read(layer, whole)?.first_difference(&oracle.read(layer, whole)?)
            {
                return Err(CheckError::Cells { generation, cell });
            }
        }
    }
    Ok(())
}
