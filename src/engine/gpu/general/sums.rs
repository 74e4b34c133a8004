//! Lays out a Larger than Life rule as the data of `shaders/general/sums.wgsl`.

use std::ops::RangeInclusive;

use super::program::Program;
use crate::device::Shader;
use crate::engine::general::SlidingSums;
use crate::rule::Span;
use crate::world::{Layer, Spec};

/// The data opens with where each list ends: two for each of two windows, then birth and survival.
const LISTS: usize = 6;

pub fn program(shader: Shader, spec: Spec, sums: &SlidingSums) -> Program {
    let spans = |spans: &[Span]| -> Vec<u32> {
        let each_state =
            spans.iter().flat_map(|span| sums.counted.iter().map(move |it| (span, it)));
        let words = each_state.flat_map(|(Span { y, x, weight }, counted)| {
            let bits = Layer::bits_of(spec.state_layers(), counted.state);
            [*y, *x.start(), x.end() + 1, weight * counted.weight, bits as i32]
                .map(i32::cast_unsigned)
        });
        words.collect()
    };
    let ranges = |ranges: &[RangeInclusive<u32>]| {
        ranges.iter().flat_map(|it| [*it.start(), *it.end()]).collect()
    };
    let windows = (0..2).flat_map(|index| {
        sums.windows.get(index).map(|it| [spans(&it.whole), spans(&it.change)]).unwrap_or_default()
    });
    let mut data = vec![0; LISTS];
    for (list, words) in windows.chain([ranges(&sums.birth), ranges(&sums.survival)]).enumerate() {
        data.extend(words);
        data[list] = data.len() as u32;
    }

    // A span takes one turn of its list's loop, and one for each texel that it covers.
    let iterations = |spans: &[Span]| {
        let texels = spans.iter().map(|span| 2 + span.x.end().abs_diff(*span.x.start()) / 128);
        texels.sum::<u32>() * sums.counted.len() as u32
    };
    let changes: u32 = sums.windows.iter().map(|window| iterations(&window.change)).sum();
    let deciding = (sums.windows.len() * (sums.birth.len() + sums.survival.len() + 4)) as u32;
    // The top bit of a lane is kept clear for comparing.
    let lane_bits = [8, 16].into_iter().find(|bits| sums.most < 1 << (bits - 1)).unwrap_or(32);
    let shader = shader
        .with("lane_bits", lane_bits)
        .with("windows", sums.windows.len())
        .with("counts_live_cells", sums.counts_live_cells())
        .with("empty", sums.empty)
        .with("states", spec.rule.states());
    Program {
        shader,
        data,
        first_iterations: sums.windows.iter().map(|window| iterations(&window.whole)).sum(),
        row_iterations: changes + deciding,
        row_cost: (changes + deciding) * lane_bits / 2,
    }
}
