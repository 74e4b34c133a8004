//! Which variant of which shader a world needs.

use super::layout::TEXEL_CELLS;
use super::shape::{Form, Shape};
use super::{sight, tiles};
use crate::device::Shader;
use crate::rule::{Formula, Input, Neighbourhood, Rule};
use crate::world::{Edges, Spec};

/// The kernel for a pass of `generations`.
pub fn step(spec: Spec, shape: Shape, generations: u32) -> Shader {
    let neighbourhood = match spec.rule.neighbourhood() {
        // With no floor to look across, the first seat in sight is the adjacent one.
        Neighbourhood::Moore | Neighbourhood::Sight => "moore",
        Neighbourhood::VonNeumann => "von-neumann",
        Neighbourhood::Hexagonal => "hexagonal",
    };
    let block = |sharing: &str, lanes: u32, rows: u32| {
        loading("step/block.wgsl", spec)
            .with("sharing", sharing)
            .with("lanes", lanes)
            .with("rows", rows)
            .with("generations", shape.generations)
    };
    let shaped = match shape.form {
        Form::Strip { unrolled_rows } => loading("step/strip.wgsl", spec)
            .with("generations", generations)
            .with("unrolled_rows", unrolled_rows.min(generations)),
        Form::Workgroup { lanes, rows } => block("workgroup", lanes, rows),
        Form::Subgroup { rows } => block("subgroup", Shape::SUBGROUP_LANES, rows),
    };
    shaped.with("formula", formula(spec.rule)).with("neighbourhood", neighbourhood)
}

/// The whole text of a shape's kernel, for reading or for a shader analyser.
pub fn step_wgsl(spec: Spec, shape: Shape) -> String {
    step(spec, shape, shape.generations).wgsl()
}

pub fn summarise_sight(spec: Spec) -> Shader {
    sighted(loading("sight/summarise.wgsl", spec))
}

pub fn extend_sight(edges: Edges) -> Shader {
    sighted(Shader::new("sight/extend.wgsl").with("edges", edges.to_string()))
}

pub fn step_by_sight(spec: Spec) -> Shader {
    sighted(loading("sight/step.wgsl", spec)).with("formula", formula(spec.rule))
}

pub fn soup() -> Shader {
    tiled("soup.wgsl")
}

pub fn population() -> Shader {
    tiled("count.wgsl").with("against", false)
}

pub fn difference() -> Shader {
    tiled("count.wgsl").with("against", true)
}

pub fn digest() -> Shader {
    tiled("digest.wgsl")
}

pub fn tally() -> Shader {
    Shader::new("tally.wgsl")
}

fn tiled(file: &'static str) -> Shader {
    Shader::new(file).with("column_bits", tiles::COLUMN_BITS)
}

fn loading(file: &'static str, spec: Spec) -> Shader {
    let edges = match spec.edges {
        Edges::Bounded => "bounded",
        Edges::Torus if spec.size.width.is_multiple_of(TEXEL_CELLS) => "aligned",
        Edges::Torus => "ragged",
    };
    tiled(file).with("edges", edges).with("floor", spec.has_floor)
}

fn sighted(shader: Shader) -> Shader {
    shader.with("entries_per_row", sight::ENTRIES_PER_ROW)
}

/// The rule as an expression in the names of `shaders/shared/rule.wgsl`.
fn formula(rule: Rule) -> String {
    fn print(formula: &Formula) -> String {
        match formula {
            Formula::Constant(value) => if *value { "0xffffffffu" } else { "0u" }.to_owned(),
            Formula::Input(Input::Alive) => "alive".to_owned(),
            Formula::Input(Input::CountDigit(digit)) => format!("count{digit}"),
            Formula::Not(a) => format!("~{}", print(a)),
            Formula::And(a, b) => format!("({} & {})", print(a), print(b)),
            Formula::Or(a, b) => format!("({} | {})", print(a), print(b)),
            Formula::Xor(a, b) => format!("({} ^ {})", print(a), print(b)),
        }
    }
    if rule == Rule::LIFE {
        "two_or_three & (count0 | alive)".to_owned()
    } else {
        print(&Formula::of(rule))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rule::NAMED_RULES;
    use crate::testing::{assert_valid, rule};
    use crate::world::Size;

    #[test]
    fn every_variant_is_valid_wgsl() {
        let mut variants = HashSet::from([soup(), population(), difference(), digest(), tally()]);
        for (width, edges) in [(128, Edges::Torus), (33, Edges::Torus), (33, Edges::Bounded)] {
            let spec = Spec {
                rule: Rule::SEATS_VISIBLE,
                size: Size::new(width, 7),
                edges,
                has_floor: true,
            };
            variants.extend([summarise_sight(spec), extend_sight(edges), step_by_sight(spec)]);
            for (shape, limit) in
                Shape::ALL.into_iter().flat_map(|shape| [1, 4, 16].map(|limit| (shape, limit)))
            {
                for has_floor in [false, true] {
                    let rules = ["life", "B/SV", "B0123456/S0123456H"].map(rule);
                    variants.extend(rules.map(|rule| {
                        step(Spec { rule, has_floor, ..spec }, shape, shape.pass_within(limit))
                    }));
                }
            }
            variants.extend(
                NAMED_RULES
                    .iter()
                    .filter(|named| named.rule().is_totalistic())
                    .map(|named| step(Spec { rule: named.rule(), ..spec }, Shape::ALL[0], 1)),
            );
        }
        assert!(variants.len() > 100);
        variants.iter().for_each(assert_valid);
    }
}
