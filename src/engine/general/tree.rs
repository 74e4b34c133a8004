//! A rule's decision tree, with several cells asked at each level so that a cell takes few look-ups.

use std::collections::HashMap;

use crate::rule::Tree;
use crate::world::Layer;

/// The entries of all levels together stay within a second-level cache.
const MOST_ENTRIES: usize = 1 << 17;

pub struct WideTree {
    pub states: u32,
    /// The offsets of the cells that each level asks. Their states are the digits of its index, in base
    /// `states`, the first the highest. It fits in 16 bits.
    pub levels: Vec<Vec<[i32; 2]>>,
    /// The root comes first. An entry is where the next node starts or, at the last level, the layers'
    /// bits of the next state.
    pub entries: Vec<u32>,
}

impl WideTree {
    pub fn of(tree: &Tree, layers: &[Layer]) -> Self {
        let (inputs, states) = (tree.inputs.len(), tree.states as usize);
        let widths = (1..=inputs).map(|levels| inputs.div_ceil(levels));
        let mut attempts = widths.filter_map(|width| Self::widened(tree, layers, width, states));
        attempts.next().expect("a width of one is always taken")
    }

    /// `None` if that would take too many entries.
    fn widened(tree: &Tree, layers: &[Layer], width: usize, states: usize) -> Option<Self> {
        let levels: Vec<Vec<[i32; 2]>> = tree.inputs.chunks(width).map(<[_]>::to_vec).collect();
        let (mut entries, mut nodes) = (Vec::new(), vec![tree.root]);
        for (level, inputs) in levels.iter().enumerate() {
            let size =
                states.checked_pow(inputs.len() as u32).filter(|&size| size <= 1 << u16::BITS)?;
            let length = size * nodes.len();
            if width > 1 && entries.len().saturating_add(length) > MOST_ENTRIES {
                return None;
            }
            let reached = inputs.iter().fold(nodes, |nodes, _| {
                nodes
                    .iter()
                    .flat_map(|&node| &tree.nodes[node as usize..][..states])
                    .copied()
                    .collect()
            });
            nodes = Vec::new();
            let Some(next) = levels.get(level + 1) else {
                entries.extend(reached.iter().map(|&state| Layer::bits_of(layers, state as u8)));
                break;
            };
            let (first, size) = (entries.len() + length, states.checked_pow(next.len() as u32)?);
            let mut places = HashMap::new();
            entries.extend(reached.into_iter().map(|node| {
                *places.entry(node).or_insert_with(|| {
                    nodes.push(node);
                    first.wrapping_add(size.wrapping_mul(nodes.len() - 1)) as u32
                })
            }));
        }
        Some(Self { states: tree.states, levels, entries })
    }
}
