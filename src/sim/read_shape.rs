//! Reads the shape of a world's cells from its engine.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::occupancy::strips_of;
use super::shape::{Shape, Word};
use super::{Result, Simulation};
use crate::world::{Area, Offset, Region, Size, Spec};

impl Shape {
    pub fn of(simulation: &mut Simulation) -> Result<Self> {
        let mut words = Vec::new();
        let corner = visit(simulation, |word| words.push(word))?;
        Ok(Self::new(corner, words))
    }

    /// A hash that is the same wherever the shape lies.
    pub fn digest(simulation: &mut Simulation, salt: u32) -> Result<u64> {
        let mut sum = 0u64;
        visit(simulation, |Word { layer, y, index, bits }| {
            let hash =
                xxh3_64_with_seed(bytemuck::cast_slice(&[layer, y, index, bits]), salt.into());
            sum = sum.wrapping_add(hash);
        })?;
        Ok(sum)
    }
}

/// Hands over the words in no particular order, and gives the place of the box's corner.
fn visit(simulation: &mut Simulation, mut take: impl FnMut(Word)) -> Result<Offset> {
    let occupancy = simulation.occupancy()?;
    let Some(bounds) = occupancy.bounds(&mut *simulation.engine)? else {
        return Ok(Offset::default());
    };
    // A shape is the same when it has moved only in the directions that have no end.
    let Spec { rule, size, edges, .. } = simulation.spec();
    let Area { corner, size } = edges.with_endless_spans(size.region().into(), bounds.into());
    let bounds = Region { x: corner.x as u32, y: corner.y as u32, size };
    let corner = simulation.origin() + corner;
    if rule.is_triangular() {
        // And only if its triangles point as they did.
        take(Word { layer: u32::MAX, y: 0, index: 0, bits: (corner.x + corner.y) as u32 & 1 });
    }
    for patch in occupancy.patches_in(bounds) {
        let first_word = (patch.x - bounds.x) / 32;
        let x = bounds.x + 32 * first_word;
        for part in strips_of(Region {
            x,
            y: patch.y,
            size: Size::new(patch.right() - x, patch.size.height),
        }) {
            for (&state_layer, layer) in simulation.spec().state_layers().iter().zip(0..) {
                let cells = simulation.read(state_layer, part)?;
                for (row, y) in (0..part.size.height).zip(part.y - bounds.y..) {
                    let words =
                        cells.row(row).iter().zip(first_word..).filter(|&(&bits, _)| bits != 0);
                    words.for_each(|(&bits, index)| take(Word { layer, y, index, bits }));
                }
            }
        }
    }
    Ok(corner)
}
