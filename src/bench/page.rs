//! Turns a drawing into an SVG or a PNG file.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Once;

use base64::Engine;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::world::Size;

const FONT: &str = "sans-serif";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChartFormat {
    Svg,
    Png,
}

impl ChartFormat {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            _ => None,
        }
    }
}

/// The colour of the `index`th curve, readable on light and dark alike.
pub fn colour_of(index: usize) -> [u8; 3] {
    const COLOURS: [u32; 15] = [
        0xe69f00, 0x009e73, 0x56b4e9, 0xcc79a7, 0x8c8c8c, 0xd55e00, 0x3d7ddb, 0xa08f1c, 0x9467bd,
        0xd62750, 0x17becf, 0x8c564b, 0x7cb342, 0xf08080, 0x5c6b8a,
    ];
    let [_, red, green, blue] = COLOURS[index % COLOURS.len()].to_be_bytes();
    [red, green, blue]
}

pub type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

pub trait Drawing {
    fn draw<B: DrawingBackend>(&self, page: &mut Page<B>) -> Drawn<B>;
}

/// Pixels that are stretched over part of a page. In an SVG they take far less room than a
/// rectangle for each would.
struct Picture {
    across: Range<i32>,
    down: Range<i32>,
    size: Size,
    pixels: Vec<[u8; 3]>,
}

/// Every length on a page is in points of `scale` pixels.
pub struct Page<B: DrawingBackend> {
    pub area: DrawingArea<B, Shift>,
    pub scale: u32,
    pictures: Vec<Picture>,
}

impl<B: DrawingBackend> Page<B> {
    pub fn at(&self, points: u32) -> i32 {
        (points * self.scale) as i32
    }

    pub fn font(&self, points: u32) -> TextStyle<'static> {
        TextStyle::from((FONT, points * self.scale))
    }

    /// Writes the `index`th line of a `legend`, beside a stroke of that curve's colour.
    pub fn draw_key(&self, legend: &DrawingArea<B, Shift>, index: usize, name: &str) -> Drawn<B> {
        let ([red, green, blue], y) = (colour_of(index), self.at(34 + 22 * index as u32));
        let stroke = [(0, y - self.at(2)), (self.at(20), y + self.at(2))];
        legend.draw(&Rectangle::new(stroke, RGBColor(red, green, blue).filled()))?;
        legend.draw_text(name, &self.font(15), (self.at(28), y - self.at(7)))
    }

    /// Stretches `pixels`, which are in reading order, over some pixels of the page.
    pub fn place_picture(
        &mut self,
        (across, down): (Range<i32>, Range<i32>),
        size: Size,
        pixels: Vec<[u8; 3]>,
    ) {
        self.pictures.push(Picture { across, down, size, pixels });
    }
}

/// Returns the pictures, which are yet to be laid over the rest.
fn draw_on<B: DrawingBackend>(
    drawing: &impl Drawing,
    backend: B,
    scale: u32,
) -> io::Result<Vec<Picture>> {
    let mut page = Page { area: backend.into_drawing_area(), scale, pictures: Vec::new() };
    let drawn = page.area.fill(&WHITE).and_then(|()| drawing.draw(&mut page));
    let drawn = drawn.and_then(|()| page.area.present());
    drawn.map(|()| page.pictures).map_err(|error| io::Error::other(error.to_string()))
}

fn write_png(size: Size, pixels: &[[u8; 3]], out: &mut dyn Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    Ok(writer.finish()?)
}

/// `size` is in points.
pub fn write_drawing(
    drawing: &impl Drawing,
    size: Size,
    format: ChartFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    static FONTS: Once = Once::new();
    FONTS.call_once(|| {
        plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
            .ok();
    });
    match format {
        ChartFormat::Svg => write_svg(drawing, size, out),
        ChartFormat::Png => {
            // Twice the size stays sharp on a dense screen, and smooths the lines on others.
            let size = Size::new(2 * size.width, 2 * size.height);
            let mut page = vec![[0; 3]; size.area() as usize];
            let backend =
                BitMapBackend::with_buffer(page.as_flattened_mut(), (size.width, size.height));
            for Picture { across, down, size: own, pixels } in draw_on(drawing, backend, 2)? {
                for (row, y) in down.clone().enumerate() {
                    let line =
                        &pixels[row * own.height as usize / down.len() * own.width as usize..];
                    for (column, x) in across.clone().enumerate() {
                        page[y as usize * size.width as usize + x as usize] =
                            line[column * own.width as usize / across.len()];
                    }
                }
            }
            write_png(size, &page, out)
        }
    }
}

fn write_svg(drawing: &impl Drawing, size: Size, out: &mut dyn Write) -> io::Result<()> {
    let mut text = String::new();
    let pictures =
        draw_on(drawing, SVGBackend::with_string(&mut text, (size.width, size.height)), 1)?;
    let (body, end) = text.split_at(text.rfind("</svg>").unwrap_or(text.len()));
    out.write_all(body.as_bytes())?;
    for Picture { across, down, size, pixels } in pictures {
        let mut file = Vec::new();
        write_png(size, &pixels, &mut file)?;
        writeln!(
            out,
            r#"<image x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none" style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
            across.start,
            down.start,
            across.len(),
            down.len(),
            base64::engine::general_purpose::STANDARD.encode(file),
        )?;
    }
    out.write_all(end.as_bytes())
}
