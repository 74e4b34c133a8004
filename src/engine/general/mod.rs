//! What both fast engines work out before they run a world one generation at a time: any rule, under
//! any edges. Rules on the 3x3 block have faster, fused kernels where the edges are plain.

mod circuit;
mod rim;
mod sums;
mod tree;

pub use circuit::{LayerCircuit, Selects, Signal};
pub use rim::{Rim, TEXEL_WORDS};
pub use sums::SlidingSums;
pub use tree::WideTree;

use crate::rule::Form;
use crate::world::Spec;

/// The cheapest way to work out a cell's next state.
pub enum Method {
    Circuit(LayerCircuit),
    Tree(WideTree),
    Sums(SlidingSums),
}

impl Method {
    pub fn of(spec: Spec) -> Self {
        let layers = spec.state_layers();
        match spec.rule.form() {
            Form::Block(table) => {
                Self::Circuit(LayerCircuit::of_block(table, spec.rule.states(), layers))
            }
            Form::Tree(tree) => match &tree.counted {
                Some(counted) => {
                    Self::Circuit(LayerCircuit::of_counted(counted, tree.states, layers))
                }
                None => Self::Tree(WideTree::of(tree, layers)),
            },
            Form::Sums(sums) => Self::Sums(SlidingSums::of(sums)),
        }
    }
}
