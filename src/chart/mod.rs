//! The model of every chart, and its renderer to SVG and PNG files. The window draws the same model
//! with egui_plot.

mod axis;
mod file;

pub(crate) use axis::{ChartAxis, Orientation};
pub(crate) use file::{ChartFormat, Figure};

use crate::view::Colour;

/// Series or a heat map, over two axes. All coordinates are data values, whatever the axes' scales.
pub(crate) struct Chart {
    pub title: String,
    pub x: ChartAxis,
    pub y: ChartAxis,
    pub series: Vec<Series>,
    /// Only files show it.
    pub heat_map: Option<HeatMap>,
}

/// An entry for each pair of the axes' categories, in rows from the bottom up. `None` is blank.
pub(crate) enum HeatMap {
    /// Numbers, which get a colour bar.
    Values(Vec<Option<f64>>),
    /// Colours, which the chart's series may name in the legend.
    Colours(Vec<Option<Colour>>),
}

/// Data that share a colour and an entry in the legend.
pub(crate) struct Series {
    /// A series with an empty name is left out of the legend.
    pub name: String,
    pub colour: Colour,
    /// In points. The size of markers is proportional to it.
    pub line_width: f32,
    /// In drawing order.
    pub elements: Vec<ChartElement>,
}

/// One graphical part of a series.
pub(crate) enum ChartElement {
    /// A polyline through `[x, y]` points.
    Line(Vec<[f64; 2]>),
    /// A translucent area, as `[x, low, high]` in order of x.
    Band(Vec<[f64; 3]>),
    /// A solid dot at each `[x, y]`.
    Markers(Vec<[f64; 2]>),
    /// A small translucent dot at each `[x, y]`, for raw samples.
    Scatter(Vec<[f64; 2]>),
}

impl Series {
    pub(crate) const BAND_OPACITY: f32 = 0.22;
    pub(crate) const SCATTER_OPACITY: f32 = 0.45;
    pub(crate) const SCATTER_RADIUS: f32 = 1.4;

    /// Creates a series in the colour `series_colour(index)`.
    pub(crate) fn new(index: usize, name: impl Into<String>, elements: Vec<ChartElement>) -> Self {
        Self { name: name.into(), colour: series_colour(index), line_width: 2.0, elements }
    }

    pub(crate) fn marker_radius(&self) -> f32 {
        1.5 * self.line_width
    }
}

/// The colour of the `index`th series or pane. All are legible on light and dark backgrounds.
pub(crate) fn series_colour(index: usize) -> Colour {
    const COLOURS: [u32; 15] = [
        0xe69f00, 0x56b4e9, 0x009e73, 0xcc79a7, 0xa08f1c, 0x9467bd, 0xd55e00, 0x17becf, 0xd62750,
        0x3d7ddb, 0x8c8c8c, 0x8c564b, 0x7cb342, 0xf08080, 0x5c6b8a,
    ];
    let [_, rgb @ ..] = COLOURS[index % COLOURS.len()].to_be_bytes();
    Colour::from_rgb(rgb)
}
