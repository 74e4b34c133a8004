//! Log-log charts of rate against world size.

use super::{BenchReport, Measurement};
use crate::chart::{Chart, ChartAxis, ChartElement, Figure, Series};
use crate::words::axis_label;
use crate::world::Size;

impl BenchReport {
    /// A series for each engine under `rule`. The axes are the same for every rule.
    pub(crate) fn chart(&self, rule: &str) -> Chart {
        let series = self.engines().into_iter().enumerate().map(|(index, engine)| {
            let points =
                Vec::from_iter(self.series(rule, engine).map(|row| [row.side(), row.rate]));
            let elements = vec![ChartElement::Line(points.clone()), ChartElement::Markers(points)];
            let is_software = self.software_adapter && engine == "gpu";
            Series::new(
                index,
                if is_software { "gpu (software adapter)" } else { engine },
                elements,
            )
        });
        Chart {
            title: Self::title_of(rule),
            x: ChartAxis::logarithmic("cells a side", 4.0, |side| format!("{side:.0}"))
                .including(self.rows.iter().map(Measurement::side)),
            y: ChartAxis::logarithmic("cell updates a second", 10.0, axis_label)
                .including(self.rows.iter().map(|row| row.rate)),
            series: series.collect(),
            heat_map: None,
        }
    }

    /// A page with a chart for each rule.
    pub(crate) fn figure(&self) -> Figure {
        let charts = Vec::from_iter(self.rules().into_iter().map(|rule| self.chart(rule)));
        Figure {
            title: self.headline(),
            notes: self.hardware().into_iter().chain(self.warning()).collect(),
            size: Size::new((400 * charts.len() as u32 + 210).max(1200), 500),
            charts,
        }
    }
}
