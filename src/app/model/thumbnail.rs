//! Small pictures of clips, for the galleries and for the preview of a paste.

use egui::{Color32, ColorImage};

use crate::view::{CellShape, Colour, Palette};
use crate::world::{Cell, Clip, Layer, Spec};

/// A pixel for each cell, or for each square of them if a side would be longer.
const LONGEST_SIDE: u32 = 1024;

pub fn colour32(colour: Colour) -> Color32 {
    let [red, green, blue] = colour.rgb();
    Color32::from_rgb(red, green, blue)
}

/// Drawn as in a world like `spec`. Where a pattern has dead cells, it is transparent.
pub fn image_of(clip: &Clip, spec: Spec, palette: &Palette) -> ColorImage {
    let squares = squares_of(clip, spec, palette);
    let width = 2 * squares.width() + squares.height() - 1;
    staggered(squares, spec, width)
}

/// The same for a whole torus, which fills its rectangle whatever the shape of its cells.
pub fn image_of_torus(clip: &Clip, spec: Spec, palette: &Palette) -> ColorImage {
    let squares = squares_of(clip, spec, palette);
    let width = 2 * squares.width();
    staggered(squares, spec, width)
}

/// Hexagons take two pixels each way, and lie as bricks do. Rows wrap round at `width`.
fn staggered(squares: ColorImage, spec: Spec, width: usize) -> ColorImage {
    if CellShape::of(spec.rule) == CellShape::Square {
        return squares;
    }
    let mut image = ColorImage::filled([width, 2 * squares.height()], Color32::TRANSPARENT);
    for y in 0..image.height() {
        let indent = squares.height() - 1 - y / 2;
        for x in 0..2 * squares.width() {
            image[((indent + x) % width, y)] = squares[(x / 2, y / 2)];
        }
    }
    image
}

fn squares_of(clip: &Clip, spec: Spec, palette: &Palette) -> ColorImage {
    let longest = LONGEST_SIDE / if CellShape::of(spec.rule) == CellShape::Square { 1 } else { 2 };
    let scale = clip.size().width.max(clip.size().height).div_ceil(longest).max(1);
    let size = [clip.size().width, clip.size().height].map(|side| side.div_ceil(scale) as usize);
    let is_layout = clip.layer(Layer::Seats).is_some();
    let spec = Spec { has_floor: spec.has_floor || is_layout, ..spec };
    let mut image = ColorImage::filled(
        size,
        if is_layout { colour32(palette.dead) } else { Color32::TRANSPARENT },
    );
    let colours: Vec<Color32> = palette.of_states(spec).into_iter().map(colour32).collect();
    // Live cells go last, so that they show however many share a pixel.
    for layer in [Layer::Seats].into_iter().chain(Layer::ALL[1..].iter().copied().rev()) {
        let Some(bitmap) = clip.layer(layer) else { continue };
        for y in 0..clip.size().height {
            for x in bitmap.runs(y).flatten() {
                let state = match layer {
                    Layer::Seats => 0,
                    Layer::Cells => 1,
                    Layer::Dying(_) => clip.state(Cell { x, y }),
                };
                if let Some(&colour) = colours.get(usize::from(state)) {
                    image[((x / scale) as usize, (y / scale) as usize)] = colour;
                }
            }
        }
    }
    image
}
