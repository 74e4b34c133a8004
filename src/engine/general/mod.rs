//! What both fast engines work out before they run a world one generation at a time: any rule, under
//! any edges. Rules on the 3x3 block have faster, fused kernels where the edges are plain.

mod circuit;
mod rim;
mod sums;
mod tree;

use std::sync::Arc;

pub use circuit::LayerCircuit;
pub use rim::{Rim, Run, TEXEL_WORDS};
pub use sums::SlidingSums;
pub use tree::WideTree;

use crate::rule::Form;
use crate::world::Spec;

/// The cheapest way to work out a cell's next state.
pub enum Method {
    Circuit(Arc<LayerCircuit>),
    Tree(WideTree),
    Sums(SlidingSums),
}

impl Method {
    pub fn of(spec: Spec) -> Self {
        match (LayerCircuit::of(spec), spec.rule.form()) {
            (Some(circuit), _) => Self::Circuit(circuit),
            (None, Form::Tree(tree)) => Self::Tree(WideTree::of(tree, spec.state_layers())),
            (None, Form::Sums(sums)) => Self::Sums(SlidingSums::of(sums)),
            (None, Form::Block(_)) => unreachable!("every block has a circuit"),
        }
    }
}
