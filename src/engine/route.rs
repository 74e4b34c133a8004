//! Which of a fast engine's steppers takes a world.

use super::{EngineError, Result};
use crate::rule::Form;
use crate::world::{Edges, Spec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Many generations a pass: rules on the 3x3 block, within plain edges.
    Fused,
    /// Lines of sight across floor.
    Sight,
    /// One generation a pass, for any rule within any edges.
    General,
}

impl Route {
    pub fn on_gpu(spec: Spec) -> Self {
        if spec.looks_across_floor() {
            Self::Sight
        } else if spec.rule.block().is_some() && spec.edges.is_plain() {
            Self::Fused
        } else {
            Self::General
        }
    }

    /// The SIMD engine's tiles take circuits over the layers too.
    pub fn on_cpu(spec: Spec) -> Self {
        let is_circuit = matches!(spec.rule.form(), Form::Tree(tree) if tree.counted.is_some());
        if is_circuit && spec.edges.is_plain() { Self::Fused } else { Self::on_gpu(spec) }
    }
}

/// Refuses edges that no engine can give this world.
pub fn check_edges(spec: Spec) -> Result<()> {
    if spec.edges == Edges::Sphere && spec.size.width != spec.size.height {
        Err(EngineError::OblongSphere(spec.size))
    } else if spec.looks_across_floor() && !spec.edges.is_plain() {
        Err(EngineError::SightAcrossEdges(spec.edges))
    } else {
        Ok(())
    }
}
