//! A Larger than Life rule as a sum that slides down the world. From one row to the next only the rim
//! of the neighbourhood changes, so a square costs the same at any range.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::rule::{Span, Sums};

pub struct SlidingSums {
    /// One, or for a triangular grid one for even cells and one for odd.
    pub windows: Vec<Window>,
    /// What a neighbour counts, for each state in which that is anything.
    pub counted: Vec<CountedState>,
    /// Sums are kept less the lowest that there can be, so that none is negative. This is that of empty
    /// space, and the highest.
    pub empty: u32,
    pub most: u32,
    pub birth: Vec<RangeInclusive<u32>>,
    pub survival: Vec<RangeInclusive<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CountedState {
    pub state: u8,
    pub weight: i32,
}

pub struct Window {
    pub whole: Vec<Span>,
    /// What a cell's sum has more than that of the cell above it. Absent if the whole has fewer spans.
    pub change: Option<Vec<Span>>,
}

impl Window {
    /// What is added up for every row but the first.
    pub fn row_spans(&self) -> &[Span] {
        self.change.as_ref().unwrap_or(&self.whole)
    }
}

impl SlidingSums {
    pub fn of(sums: &Sums) -> Self {
        let with_centre = with_centre(sums);
        let sums = with_centre.as_ref().unwrap_or(sums);
        let kinds = if sums.spans[0] == sums.spans[1] { &sums.spans[..1] } else { &sums.spans[..] };
        let weights = (0..sums.states).zip(&sums.state_weights).filter(|(_, weight)| **weight != 0);
        let counted: Vec<_> =
            weights.map(|(state, &weight)| CountedState { state: state as u8, weight }).collect();
        let extreme = |pick: fn(i32, i32) -> i32| {
            let of_span = |span: &Span| {
                let of_cell =
                    counted.iter().fold(0, |so_far, it| pick(so_far, it.weight * span.weight));
                of_cell * (span.x.end() - span.x.start() + 1)
            };
            kinds.iter().map(|spans| spans.iter().map(of_span).sum()).fold(0, pick)
        };
        let (least, most) = (extreme(i32::min), extreme(i32::max));
        let raised = |ranges: &[RangeInclusive<i32>]| {
            let possible = ranges.iter().map(|it| least.max(*it.start())..=most.min(*it.end()));
            let raise =
                |it: RangeInclusive<i32>| it.start().abs_diff(least)..=it.end().abs_diff(least);
            possible.filter(|range| !range.is_empty()).map(raise).collect()
        };
        Self {
            windows: kinds
                .iter()
                .map(|spans| Window {
                    whole: spans.clone(),
                    change: Some(change_of(spans)).filter(|change| change.len() < spans.len()),
                })
                .collect(),
            counted,
            empty: least.unsigned_abs(),
            most: most.abs_diff(least),
            birth: raised(&sums.birth),
            survival: raised(&sums.survival),
        }
    }

    /// If the sum is of the live cells in a rectangle: the row just above it, and its last row.
    pub fn rectangle(&self) -> Option<[&Span; 2]> {
        let [Window { change: Some(change), .. }] = &self.windows[..] else { return None };
        let [above, last] = &change[..] else { return None };
        let is_plain = above.x == last.x && [above.weight, last.weight] == [-1, 1];
        (is_plain && self.counts_live_cells()).then_some([above, last])
    }

    /// Whether only live cells count, each as one.
    pub fn counts_live_cells(&self) -> bool {
        self.counted == [CountedState { state: 1, weight: 1 }]
    }
}

/// The same rule with the centre counted, if that joins two spans into one.
fn with_centre(sums: &Sums) -> Option<Sums> {
    let is_plain = sums.spans[0] == sums.spans[1]
        && sums
            .state_weights
            .iter()
            .enumerate()
            .all(|(state, &weight)| weight == i32::from(state == 1));
    let mut spans = sums.spans[0].clone();
    let left = spans.iter().position(|span| is_plain && span.y == 0 && *span.x.end() == -1)?;
    let (start, weight) = (*spans[left].x.start(), spans[left].weight);
    let right = spans
        .get(left + 1)
        .filter(|span| (span.y, *span.x.start(), span.weight) == (0, 1, weight))?;
    spans[left].x = start..=*right.x.end();
    spans.remove(left + 1);
    let survival =
        sums.survival.iter().map(|range| range.start() + weight..=range.end() + weight).collect();
    Some(Sums { spans: [spans.clone(), spans], survival, ..sums.clone() })
}

fn change_of(spans: &[Span]) -> Vec<Span> {
    // How the weight steps up at each place, going along a row.
    let mut steps = BTreeMap::<[i32; 2], i32>::new();
    for Span { y, x, weight } in spans {
        for (y, weight) in [(*y, *weight), (y - 1, -weight)] {
            *steps.entry([y, *x.start()]).or_default() += weight;
            *steps.entry([y, x.end() + 1]).or_default() -= weight;
        }
    }
    let steps: Vec<([i32; 2], i32)> = steps.into_iter().filter(|&(_, step)| step != 0).collect();
    let mut weight = 0;
    let between = steps.windows(2).filter_map(|pair| {
        let (([y, start], step), ([_, end], _)) = (pair[0], pair[1]);
        weight += step;
        (weight != 0).then(|| Span { y, x: start..=end - 1, weight })
    });
    between.collect()
}
