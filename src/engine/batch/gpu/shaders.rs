//! The variants of the batch engine's shaders.

use crate::device::Shader;
use crate::engine::batch::kind::{Kind, Logic};
use crate::rule::Neighbourhood;

pub fn soup() -> Shader {
    Shader::new("batch/soup.wgsl")
}

/// One variant serves every size, and every rule of one neighbourhood.
pub fn run(kind: &Kind) -> Shader {
    with_logic(Shader::new("batch/run.wgsl"), kind, false)
        .with("layers", kind.layers)
        .with("has_floor", kind.has_floor)
}

/// This is unrolled, so each size has a variant of its own.
pub fn advance(kind: &Kind, is_life: bool) -> Shader {
    with_logic(Shader::new("batch/advance.wgsl"), kind, is_life)
        .with("columns", kind.columns())
        .with("rows", kind.rows())
        .with("last_bit", kind.last_bit(kind.columns() - 1))
}

fn with_logic(shader: Shader, kind: &Kind, is_life: bool) -> Shader {
    let neighbourhood = match kind.logic {
        Logic::Counts(Neighbourhood::VonNeumann) => "von-neumann",
        Logic::Counts(Neighbourhood::Hexagonal) => "hexagonal",
        Logic::Counts(_) | Logic::Shapes(_) => "moore",
    };
    shader
        .with("wraps", kind.wraps)
        .with("neighbourhood", neighbourhood)
        .with("totalistic", matches!(kind.logic, Logic::Counts(_)))
        .with("is_life", is_life)
        .with("gates", Vec::<String>::new())
        .with("formula", if is_life { "two_or_three & (count[0] | alive)" } else { "0u" })
}
