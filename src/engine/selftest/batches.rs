//! Compares a batch engine with the reference, which runs the same worlds one by one.

use rustc_hash::FxHashMap;

use super::worlds::{Checked, Disagreement, soup};
use crate::engine::batch::{Batch, Counts, Kind, Length, Outcome, Polynomial, Repeat, World};
use crate::engine::{Cells, Queries, Reference, Result, Stepping};
use crate::rule::Rule;
use crate::world::{Soup, Spec};

/// Keeps every state, which needs no cleverness to be right.
fn outcome_of(spec: Spec, soup: Soup, length: Length) -> Result<Outcome> {
    let mut world = Reference::new(spec)?;
    world.fill_random(spec.layers()[0], soup)?;
    let limit = length.limit() as u32;
    let (mut history, mut first_seen) = (Vec::new(), FxHashMap::default());
    for now in 0..=if length.seeks_repeat() { 2 * limit } else { limit } {
        world.advance_fully(u64::from(now > 0))?;
        let changed = if now > 0 { world.changed_cells()? } else { Some(0) };
        let changed = changed.expect("the reference takes one step at a time") as u32;
        history.push(Counts { population: world.population()? as u32, changed });
        let mut state = Vec::new();
        for &layer in spec.state_layers() {
            state.extend_from_slice(world.read(layer, spec.size.region())?.words());
        }
        if let Some(generation) = first_seen.insert(state, now)
            && length.seeks_repeat()
            && generation.max(now - generation) <= limit
        {
            let repeat = Some(Repeat { generation, period: now - generation });
            return Ok(Outcome { counts: history[generation as usize], repeat });
        }
    }
    Ok(Outcome { counts: history[limit as usize], repeat: None })
}

/// Runs `count` soups of assorted densities in worlds like `spec`, under each of `rules` in turn.
/// The rules must all make worlds of one kind.
pub fn check(
    batch: &mut Batch,
    spec: Spec,
    rules: &[Rule],
    count: usize,
    length: Length,
) -> Checked {
    const SHARES: [f64; 7] = [0.5, 0.3, 0.7, 0.125, 1.0, 0.41, 0.0];
    let kind = Kind::of(spec, length).expect("the batch engine takes these worlds");
    let rule = |index: usize| rules[index % rules.len()];
    let world = |index: usize| World {
        rule: Polynomial::of(rule(index)),
        soup: soup(spec.size.area() << 32 | index as u64, SHARES[index % SHARES.len()]),
    };
    let (worlds, mut outcomes) = ((0..count).map(world).collect::<Vec<_>>(), vec![None; count]);
    batch.run(&kind, &worlds, length, &mut outcomes)?;
    for (index, (world, outcome)) in worlds.iter().zip(outcomes).enumerate() {
        if outcome != Some(outcome_of(Spec { rule: rule(index), ..spec }, world.soup, length)?) {
            return Err(Disagreement::InBatch(index));
        }
    }
    Ok(())
}
