//! PNG, still or animated.

use std::io::{self, Write};

use super::{Encoder, Frame, VideoSpec};
use crate::format::Credits;
use crate::world::Size;

pub struct Png<'a>(png::Writer<&'a mut dyn Write>);

impl<'a> Png<'a> {
    pub fn still(size: Size, credits: &Credits, out: &'a mut dyn Write) -> io::Result<Self> {
        let mut encoder = encoder(size, out);
        let Credits { name, author, comments, .. } = credits.clone();
        let comments = (!comments.is_empty()).then(|| comments.join("\n"));
        for (keyword, text) in [("Title", name), ("Author", author), ("Comment", comments)] {
            text.map_or(Ok(()), |text| encoder.add_itxt_chunk(keyword.to_owned(), text))?;
        }
        Ok(Self(encoder.write_header()?))
    }

    pub fn animated(video: VideoSpec, out: &'a mut dyn Write) -> io::Result<Self> {
        const FOR_EVER: u32 = 0;
        let mut encoder = encoder(video.size, out);
        encoder.set_animated(video.frames, FOR_EVER)?;
        encoder.set_frame_delay(1, video.fps)?;
        Ok(Self(encoder.write_header()?))
    }
}

fn encoder(size: Size, out: &mut dyn Write) -> png::Encoder<'static, &mut dyn Write> {
    let mut encoder = png::Encoder::new(out, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    // Most rows of pixels repeat the one above.
    encoder.set_filter(png::Filter::Up);
    encoder
}

impl Encoder for Png<'_> {
    fn add(&mut self, frame: Frame) -> io::Result<()> {
        Ok(self.0.write_image_data(frame.pixels.as_flattened())?)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(self.0.finish()?)
    }
}
