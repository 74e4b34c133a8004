//! A log-log chart of rate against size, with a panel for each rule, as SVG.

use super::{Report, Row};
use crate::words::power_of_ten;

const PANEL_WIDTH: f64 = 330.0;
const PANEL_HEIGHT: f64 = 320.0;
const LEFT: f64 = 70.0;
const TOP: f64 = 90.0;
const GAP: f64 = 40.0;

/// The colour of the `index`th engine, readable on light and dark alike.
pub fn colour_of(index: usize) -> [u8; 3] {
    const COLOURS: [u32; 9] =
        [0xe69f00, 0x009e73, 0x56b4e9, 0xcc79a7, 0x8c8c8c, 0xd55e00, 0x3d7ddb, 0xa08f1c, 0x9467bd];
    let [_, red, green, blue] = COLOURS[index % COLOURS.len()].to_be_bytes();
    [red, green, blue]
}

/// A logarithmic axis from one whole power of `base` to another.
struct Scale {
    base: f64,
    powers: std::ops::RangeInclusive<i32>,
}

impl Scale {
    fn around(base: f64, values: impl Iterator<Item = f64> + Clone) -> Self {
        let powers = values.map(|value| value.log(base));
        let low = (powers.clone().fold(f64::INFINITY, f64::min) + 1e-9).floor().min(99.0) as i32;
        Self {
            base,
            powers: low..=((powers.fold(0.0, f64::max) - 1e-9).ceil() as i32).max(low + 1),
        }
    }

    /// From 0 to 1 along the axis.
    fn share(&self, value: f64) -> f64 {
        (value.log(self.base) - f64::from(*self.powers.start()))
            / f64::from(self.powers.end() - self.powers.start())
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        self.powers.clone().map(|power| self.base.powi(power))
    }
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
}

fn line(points: &[[f64; 2]], colour: &str, width: f64) -> String {
    let points: Vec<String> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    format!(
        r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#,
        points.join(" ")
    )
}

pub fn svg(report: &Report) -> String {
    let (rules, engines) = (report.rules(), report.engines());
    let across = Scale::around(4.0, report.rows.iter().map(Row::side));
    let up = Scale::around(10.0, report.rows.iter().map(|row| row.rate));
    let y = |rate: f64| TOP + PANEL_HEIGHT * (1.0 - up.share(rate));
    let colour = |index| {
        colour_of(index).iter().fold("#".to_owned(), |hex, channel| format!("{hex}{channel:02x}"))
    };
    let bottom = TOP + PANEL_HEIGHT;

    let [cpu, gpu] = report.hardware();
    let mut parts = vec![
        text(16.0, 24.0, "start", &cpu),
        text(16.0, 42.0, "start", &gpu),
        text(LEFT - 8.0, TOP - 14.0, "end", "cells/s"),
    ];
    parts
        .extend(up.ticks().map(|rate| text(LEFT - 8.0, y(rate) + 4.0, "end", &power_of_ten(rate))));
    for (panel, rule) in rules.iter().enumerate() {
        let left = LEFT + panel as f64 * (PANEL_WIDTH + GAP);
        let x = |side: f64| left + PANEL_WIDTH * across.share(side);
        parts.push(text(left + PANEL_WIDTH / 2.0, TOP - 14.0, "middle", rule));
        parts.push(text(left + PANEL_WIDTH / 2.0, bottom + 38.0, "middle", "cells a side"));
        parts.extend(
            up.ticks()
                .map(|rate| line(&[[left, y(rate)], [left + PANEL_WIDTH, y(rate)]], "#ddd", 1.0)),
        );
        for side in across.ticks() {
            parts.push(line(&[[x(side), TOP], [x(side), bottom]], "#ddd", 1.0));
            parts.push(text(x(side), bottom + 18.0, "middle", &side.to_string()));
        }
        for (index, engine) in engines.iter().enumerate() {
            let points: Vec<_> =
                report.series(rule, engine).map(|row| [x(row.side()), y(row.rate)]).collect();
            parts.push(line(&points, &colour(index), 2.0));
            parts.extend(points.iter().map(|[x, y]| {
                format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{}"/>"#, colour(index))
            }));
        }
    }
    let legend = LEFT + rules.len() as f64 * (PANEL_WIDTH + GAP) - 16.0;
    for (index, engine) in engines.iter().enumerate() {
        let row = TOP + 10.0 + 20.0 * index as f64;
        parts.extend([
            line(&[[legend, row], [legend + 20.0, row]], &colour(index), 3.0),
            text(legend + 26.0, row + 4.0, "start", engine),
        ]);
    }

    let (width, height) = ((legend + 200.0).max(720.0), bottom + 54.0);
    let opening = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="12">"#
    );
    format!(
        "{opening}\n<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n{}\n</svg>\n",
        parts.join("\n")
    )
}
