//! Cells to and from the clipboard.

use std::io;

use super::{Body, ReadError, Saveable, rle, seats};
use crate::rule::Rule;
use crate::world::{Bitmap, Clip, Edges, Layer, Offset, Region, Spec, WorldReader};

/// Reads any text format, to be pasted into a world that has `rule`.
pub fn clip_from_text(text: &str, rule: Rule) -> Result<Clip, ReadError> {
    let Body::Pattern(pattern) = super::read(text.as_bytes(), Some(rule))?.body else {
        return Err(ReadError::Binary);
    };
    let has_room = |region: &Region| (1..=Clip::MOST_CELLS).contains(&region.size.area());
    // Dead margins are kept, as they were selected, unless they alone are too much.
    let whole = pattern.outline.size.region();
    let region = [Some(whole), pattern.outline.content].into_iter().flatten().find(has_room);
    let Some(region) = region else {
        let is_empty = whole.size.area() == 0;
        return Err(if is_empty {
            ReadError::NoCells
        } else {
            ReadError::TooLargeToPaste(whole.size)
        });
    };
    let offset = Offset { x: -i64::from(region.x), y: -i64::from(region.y) };
    let layers = Layer::ALL.into_iter().filter_map(|layer| {
        let bitmap = pattern.artwork.rows(layer, region.size.region(), offset);
        let all_floor = layer == Layer::Seats && pattern.artwork.has_floor();
        Some((layer, bitmap.or_else(|| all_floor.then(|| Bitmap::new(region.size)))?))
    });
    Ok(Clip::new(region.size, layers))
}

/// A seat layout if there is floor or a seat rule, and otherwise an RLE.
pub fn clip_to_text(clip: &Clip, rule: Rule) -> String {
    let (mut world, mut text) = (clip_as_world(clip, rule), Vec::new());
    let write = if world.spec().shows_seats() { seats::write } else { rle::write_plain };
    write(&mut world, &mut text).expect("memory can be read and written");
    String::from_utf8(text).expect("both formats are ASCII")
}

/// A clip as a bounded world of its own, under `rule`.
pub fn clip_as_world(clip: &Clip, rule: Rule) -> impl Saveable<Error = io::Error> {
    ClipWorld { clip, rule }
}

struct ClipWorld<'a> {
    clip: &'a Clip,
    rule: Rule,
}

impl WorldReader for ClipWorld<'_> {
    type Error = io::Error;

    fn spec(&self) -> Spec {
        let has_floor = self.clip.layer(Layer::Seats).is_some();
        Spec { rule: self.rule, size: self.clip.size(), edges: Edges::Bounded, has_floor }
    }

    fn read(&mut self, layer: Layer, region: Region) -> io::Result<Bitmap> {
        Ok(match self.clip.layer(layer) {
            Some(bitmap) => bitmap.crop(region),
            None if layer == Layer::Seats => Bitmap::filled(region.size),
            None => Bitmap::new(region.size),
        })
    }
}

impl Saveable for ClipWorld<'_> {
    fn generation(&self) -> u64 {
        0
    }
}
