//! Renders charts to SVG and PNG files with plotters.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Once;

use base64::prelude::*;
use plotters::coord::Shift;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::prelude::*;

use super::axis::{ChartAxis, Orientation, label_width};
use super::{Chart, ChartElement, HeatMap, Series};
use crate::view::{Colour, Palette};
use crate::world::Size;

const FONT: &str = "sans-serif";
/// The space for the labels of a horizontal axis, in points.
const X_LABEL_HEIGHT: u32 = 44;
const COLOUR_BAR_WIDTH: u32 = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChartFormat {
    Svg,
    Png,
}

impl ChartFormat {
    /// The format that a file's extension names.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            _ => None,
        }
    }
}

/// A page of charts side by side. They share one legend, which lists the series of the first.
pub(crate) struct Figure {
    pub title: String,
    /// Lines of small text under the title.
    pub notes: Vec<String>,
    /// In points.
    pub size: Size,
    pub charts: Vec<Chart>,
}

impl Figure {
    pub(crate) fn write(&self, format: ChartFormat, out: &mut dyn Write) -> io::Result<()> {
        static REGISTER_FONT: Once = Once::new();
        REGISTER_FONT.call_once(|| {
            let font = epaint_default_fonts::UBUNTU_LIGHT;
            plotters::style::register_font(FONT, FontStyle::Normal, font).ok();
        });
        match format {
            ChartFormat::Svg => self.write_svg(out),
            ChartFormat::Png => self.write_png(out),
        }
    }

    fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        // Two pixels a point look sharp on a high-density screen, and antialiased on others.
        let (width, height) = (2 * self.size.width, 2 * self.size.height);
        let mut page = vec![[0; 3]; (width * height) as usize];
        let backend = BitMapBackend::with_buffer(page.as_flattened_mut(), (width, height));
        for Raster { target: (columns, rows), size, pixels } in self.render(backend, 2)? {
            for (row, y) in rows.clone().enumerate() {
                let line = &pixels[row * size.height as usize / rows.len() * size.width as usize..];
                for (column, x) in columns.clone().enumerate() {
                    page[y as usize * width as usize + x as usize] =
                        line[column * size.width as usize / columns.len()];
                }
            }
        }
        encode_png(Size::new(width, height), &page, out)
    }

    fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut text = String::new();
        let backend = SVGBackend::with_string(&mut text, (self.size.width, self.size.height));
        let rasters = self.render(backend, 1)?;
        let (body, end) = text.split_at(text.rfind("</svg>").unwrap_or(text.len()));
        out.write_all(body.as_bytes())?;
        for Raster { target: (columns, rows), size, pixels } in rasters {
            let mut file = Vec::new();
            encode_png(size, &pixels, &mut file)?;
            let (x, y, width, height) = (columns.start, rows.start, columns.len(), rows.len());
            writeln!(
                out,
                r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
                BASE64_STANDARD.encode(file),
            )?;
        }
        out.write_all(end.as_bytes())
    }

    /// Draws everything except the rasters, which the caller must composite on top.
    fn render(&self, backend: impl DrawingBackend, scale: u32) -> io::Result<Vec<Raster>> {
        let mut renderer = FigureRenderer { scale, rasters: Vec::new() };
        let drawn = renderer.figure(self, &backend.into_drawing_area());
        drawn.map(|()| renderer.rasters).map_err(|error| io::Error::other(error.to_string()))
    }
}

fn encode_png(size: Size, pixels: &[[u8; 3]], out: &mut dyn Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    Ok(writer.finish()?)
}

/// An image that is scaled to cover part of the page. In an SVG it is far smaller than a rectangle
/// for each pixel would be.
struct Raster {
    /// The columns and rows of the page that it covers.
    target: (Range<i32>, Range<i32>),
    size: Size,
    pixels: Vec<[u8; 3]>,
}

type Surface<B> = DrawingArea<B, Shift>;
type DrawResult<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

struct FigureRenderer {
    /// Pixels per point.
    scale: u32,
    rasters: Vec<Raster>,
}

impl FigureRenderer {
    fn pixels(&self, points: u32) -> i32 {
        (points * self.scale) as i32
    }

    fn font(&self, points: u32) -> TextStyle<'static> {
        TextStyle::from((FONT, points * self.scale))
    }

    /// Splits off the rightmost `points` of `area`.
    fn split<B: DrawingBackend>(&self, area: &Surface<B>, points: u32) -> (Surface<B>, Surface<B>) {
        area.split_horizontally(area.dim_in_pixel().0 - points * self.scale)
    }

    fn figure<B: DrawingBackend>(&mut self, figure: &Figure, page: &Surface<B>) -> DrawResult<B> {
        page.fill(&WHITE)?;
        page.draw_text(&figure.title, &self.font(22), (self.pixels(20), self.pixels(12)))?;
        let mut top = 42;
        for note in &figure.notes {
            page.draw_text(note, &self.font(14), (self.pixels(20), self.pixels(top)))?;
            top += 18;
        }
        let body = page.margin(self.pixels(top + 12), self.pixels(10), self.pixels(10), 0);

        let series = figure.charts.iter().take(1).flat_map(|chart| &chart.series);
        let named = Vec::from_iter(series.filter(|series| !series.name.is_empty()));
        let names = Vec::from_iter(named.iter().map(|series| &series.name));
        let legend_width = if names.is_empty() { 10 } else { label_width(&names) + 44 };
        let (panels, legend) = self.split(&body, legend_width);
        for (series, line) in named.into_iter().zip(0..) {
            let y = self.pixels(34 + 22 * line);
            let swatch = [(0, y - self.pixels(2)), (self.pixels(20), y + self.pixels(2))];
            legend.draw(&Rectangle::new(swatch, rgb(series.colour).filled()))?;
            legend.draw_text(
                &series.name,
                &self.font(15),
                (self.pixels(28), y - self.pixels(7)),
            )?;
        }
        let panels = panels.split_evenly((1, figure.charts.len().max(1)));
        for (chart, panel) in figure.charts.iter().zip(panels) {
            self.chart(chart, panel)?;
        }
        page.present()
    }

    fn chart<B: DrawingBackend>(&mut self, chart: &Chart, mut panel: Surface<B>) -> DrawResult<B> {
        let heat_map: Option<Vec<Option<[u8; 3]>>> = match &chart.heat_map {
            None => None,
            Some(HeatMap::Colours(all)) => Some(all.iter().map(|it| it.map(Colour::rgb)).collect()),
            Some(HeatMap::Values(values)) => {
                let known = Vec::from_iter(values.iter().flatten().copied());
                let range = ChartAxis::default().range(&known, 0.0);
                let (rest, bar) = self.split(&panel, COLOUR_BAR_WIDTH);
                self.colour_bar(range.clone(), &bar)?;
                panel = rest;
                let colour = |value: f64| heat((value - range.start) / (range.end - range.start));
                Some(values.iter().map(|value| value.map(colour)).collect())
            }
        };
        if !chart.title.is_empty() {
            panel = panel.titled(&chart.title, self.font(17))?;
        }

        let y_label_width = (label_width(chart.y.categories()) + 40).max(76);
        let (width, height) = panel.dim_in_pixel();
        let [xs, ys] = data_values(chart);
        let (width, height) =
            (width / self.scale - y_label_width - 24, height / self.scale - X_LABEL_HEIGHT);
        let mut plot = ChartBuilder::on(&panel)
            .margin_right(self.pixels(24))
            .x_label_area_size(self.pixels(X_LABEL_HEIGHT))
            .y_label_area_size(self.pixels(y_label_width))
            .build_cartesian_2d(
                TickedRange::new(&chart.x, &xs, width, Orientation::Horizontal),
                TickedRange::new(&chart.y, &ys, height, Orientation::Vertical),
            )?;
        plot.configure_mesh()
            .bold_line_style(RGBColor(222, 222, 222).stroke_width(self.scale))
            .light_line_style(TRANSPARENT)
            .label_style(self.font(14))
            .x_desc(&chart.x.title)
            .y_desc(&chart.y.title)
            .x_label_formatter(&|&x| chart.x.label(x))
            .y_label_formatter(&|&y| chart.y.label(y))
            .draw()?;

        let position = |&[x, y]: &[f64; 2]| (chart.x.position(x), chart.y.position(y));
        let pixels = |points: f32| (points * self.scale as f32).round() as u32;
        for series in &chart.series {
            let colour = rgb(series.colour);
            let dots = |points: &[[f64; 2]], radius, opacity: f32| {
                let style = colour.mix(opacity.into()).filled();
                Vec::from_iter(
                    points.iter().map(|at| Circle::new(position(at), pixels(radius), style)),
                )
            };
            for element in &series.elements {
                match element {
                    ChartElement::Line(points) => {
                        let style = colour.stroke_width(pixels(series.line_width));
                        plot.draw_series(LineSeries::new(points.iter().map(position), style))
                    }
                    ChartElement::Band(points) => {
                        let lows = points.iter().map(|&[x, low, _]| position(&[x, low]));
                        let highs = points.iter().rev().map(|&[x, _, high]| position(&[x, high]));
                        let fill = colour.mix(Series::BAND_OPACITY.into());
                        plot.draw_series([Polygon::new(Vec::from_iter(lows.chain(highs)), fill)])
                    }
                    ChartElement::Markers(points) => {
                        plot.draw_series(dots(points, series.marker_radius(), 1.0))
                    }
                    ChartElement::Scatter(points) => plot.draw_series(dots(
                        points,
                        Series::SCATTER_RADIUS,
                        Series::SCATTER_OPACITY,
                    )),
                }?;
            }
        }

        if let Some(colours) = heat_map {
            let [columns, rows] = [&chart.x, &chart.y].map(|axis| axis.categories().len());
            let colour = |colour: &Option<[u8; 3]>| colour.unwrap_or([255; 3]);
            self.rasters.push(Raster {
                target: plot.plotting_area().get_pixel_range(),
                size: Size::new(columns as u32, rows as u32),
                pixels: colours.chunks(columns).rev().flatten().map(colour).collect(),
            });
        }
        Ok(())
    }

    fn colour_bar<B: DrawingBackend>(
        &mut self,
        range: Range<f64>,
        area: &Surface<B>,
    ) -> DrawResult<B> {
        let mut bar = ChartBuilder::on(area)
            .margin_right(self.pixels(10))
            .margin_bottom(self.pixels(X_LABEL_HEIGHT))
            .right_y_label_area_size(self.pixels(86))
            .build_cartesian_2d(0.0..1.0, range)?;
        bar.configure_mesh()
            .disable_mesh()
            .label_style(self.font(13))
            .y_label_formatter(&|&y| ChartAxis::default().label(y))
            .draw()?;
        self.rasters.push(Raster {
            target: bar.plotting_area().get_pixel_range(),
            size: Size::new(1, 256),
            pixels: (0..256).rev().map(|step| heat(f64::from(step) / 255.0)).collect(),
        });
        Ok(())
    }
}

fn rgb(colour: Colour) -> RGBColor {
    let [red, green, blue] = colour.rgb();
    RGBColor(red, green, blue)
}

fn heat(fraction: f64) -> [u8; 3] {
    Colour::from_ramp(Palette::HEAT, fraction as f32).rgb()
}

/// All x values and all y values of a chart's series.
fn data_values(chart: &Chart) -> [Vec<f64>; 2] {
    let mut all = Vec::new();
    for element in chart.series.iter().flat_map(|series| &series.elements) {
        match element {
            ChartElement::Band(points) => {
                all.extend(points.iter().flat_map(|&[x, low, high]| [[x, low], [x, high]]));
            }
            ChartElement::Line(points)
            | ChartElement::Markers(points)
            | ChartElement::Scatter(points) => all.extend(points),
        }
    }
    [0, 1].map(|axis| all.iter().map(|point| point[axis]).collect())
}

/// A linear plotters coordinate with its ticks at given positions.
struct TickedRange {
    range: Range<f64>,
    ticks: Vec<f64>,
}

impl TickedRange {
    fn new(axis: &ChartAxis, values: &[f64], points: u32, orientation: Orientation) -> Self {
        let range = axis.range(values, 0.03);
        Self { ticks: axis.ticks(range.clone(), points as f32, orientation), range }
    }
}

impl Ranged for TickedRange {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        let fraction = (value - self.range.start) / (self.range.end - self.range.start);
        start + (fraction * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}
