//! The charts of population and activity over time. Each pane has a line through consecutive known
//! generations, a band where the trace keeps only ranges, and markers for isolated readings.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use crate::app::controller::{ShownPane, ShownWorlds};
use crate::chart::{Chart, ChartAxis, ChartElement, Figure, Series};
use crate::format::csv::text_field;
use crate::rule::Labels;
use crate::sim::{Reading, Trace, TraceSegment};
use crate::wording::{describe_world, pane_letter, pane_title};
use crate::words;
use crate::world::Size;

/// A line of at most this many points may be too short to see, so it also gets markers.
const MAX_MARKED_POINTS: usize = 3;

/// Selects the range of the plotted value within some generations, if it is known.
type ValueRange = fn(&TraceSegment) -> Option<&RangeInclusive<u64>>;

/// The population and the number of changed cells. The axes have no titles.
pub(crate) fn charts(shown: &ShownWorlds) -> [Chart; 2] {
    [
        chart("Population", shown, |segment| Some(&segment.population)),
        chart("Cells changed", shown, |segment| segment.changed.as_ref()),
    ]
}

pub(crate) fn figure(shown: &ShownWorlds) -> Figure {
    let mut charts = charts(shown);
    for chart in &mut charts {
        (chart.x.title, chart.y.title) = ("generation".to_owned(), "cells".to_owned());
    }
    let describe = |pane: &ShownPane| {
        let soup =
            pane.start.as_soup().map(|it| format!("density {}, seed {}", it.density, it.seed));
        let start = soup.or(shown.origin.file.as_ref().map(|file| file.name.clone()));
        format!("{}; {}", describe_world(pane.spec), start.unwrap_or_default())
    };
    let mut notes = Vec::from_iter(shown.panes.iter().map(describe));
    if notes.iter().all(|note| *note == notes[0]) {
        notes.truncate(1);
    } else {
        let label = |(index, note)| format!("{}: {note}", pane_letter(index));
        notes = notes.iter().enumerate().map(label).collect();
    }
    Figure {
        title: "Population and activity".to_owned(),
        size: Size::new(1200, 480 + 18 * notes.len() as u32),
        notes,
        charts: charts.into(),
    }
}

pub(crate) fn write_csv(shown: &ShownWorlds, out: &mut dyn Write) -> io::Result<()> {
    let labels = Labels::new(shown.panes.iter().map(|pane| pane.spec.rule));
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["pane", "rule", "generation", "population", "changed"])?;
    for (index, pane) in shown.panes.iter().enumerate() {
        let (letter, rule) = (pane_letter(index), text_field(&labels.rulestring(pane.spec.rule)));
        for Reading { generation, population, changed } in pane.trace.readings() {
            csv.serialize((letter, &rule, generation, population, changed))?;
        }
    }
    csv.flush()
}

fn chart(title: &str, shown: &ShownWorlds, value: ValueRange) -> Chart {
    let (first, panes) = (shown.timeline.first as f64, shown.panes.iter().enumerate());
    Chart {
        title: title.to_owned(),
        x: ChartAxis::linear("", 1.0, |generation| words::grouped(generation as u64)).including([
            first,
            first + 4.0,
            shown.generation as f64,
        ]),
        y: ChartAxis::linear("", 1.0, words::axis_label).including([0.0, 1.0]),
        series: panes.map(|(index, pane)| series(index, pane, value)).collect(),
        heat_map: None,
    }
}

/// The `[generation, low, high]` points of a trace, split into runs wherever a generation is
/// missing.
fn runs(trace: &Trace, value: ValueRange) -> Vec<Vec<[f64; 3]>> {
    let (mut runs, mut next) = (Vec::<Vec<_>>::new(), None);
    for stretch in trace.stretches() {
        let Some(range) = value(&stretch) else { continue };
        let [first, last] = [stretch.first, stretch.last].map(|reading| reading.generation);
        let generation = (first as f64).midpoint(last as f64);
        let column = [generation, *range.start() as f64, *range.end() as f64];
        match runs.last_mut().filter(|_| next == Some(first)) {
            Some(run) => run.push(column),
            None => runs.push(vec![column]),
        }
        next = Some(last + 1);
    }
    runs
}

fn series(index: usize, pane: &ShownPane, value: ValueRange) -> Series {
    let (mut elements, mut markers) = (Vec::new(), Vec::new());
    for run in runs(&pane.trace, value) {
        let [lows, highs] = [1, 2].map(|end| Vec::from_iter(run.iter().map(|it| [it[0], it[end]])));
        if run.len() <= MAX_MARKED_POINTS {
            markers.extend(&lows);
        }
        if lows != highs {
            elements.extend([ChartElement::Band(run), ChartElement::Line(highs)]);
        }
        if lows.len() > 1 {
            elements.push(ChartElement::Line(lows));
        }
    }
    elements.push(ChartElement::Markers(markers));
    Series { line_width: 1.25, ..Series::new(index, pane_title(index, pane.spec.rule), elements) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Backend;
    use crate::sim::{Comparison, NoObserver, World, WorldOptions};

    #[test]
    fn readings_are_joined_only_where_no_generation_lies_between() {
        let start =
            World::soup_with(WorldOptions { size: Some(Size::square(9)), ..Default::default() });
        let mut comparison = Comparison::new(&Backend::Reference, &[start]).unwrap();
        for generation in [1, 2, 10, 20, 21] {
            comparison.go_to(generation - 1, &mut NoObserver).unwrap();
            comparison.request_reading().unwrap();
            comparison.go_to(generation, &mut NoObserver).unwrap();
        }
        let runs = runs(comparison.panes()[0].trace(), |stretch| Some(&stretch.population));
        let generations = |run: &Vec<[f64; 3]>| Vec::from_iter(run.iter().map(|it| it[0] as u64));
        assert_eq!(
            Vec::from_iter(runs.iter().map(generations)),
            [vec![0, 1, 2], vec![10], vec![20, 21]]
        );
    }
}
