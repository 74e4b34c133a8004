//! PNG, BMP, GIF and Netpbm images, read as boards with one cell for each pixel.

use std::io::{Cursor, Read};

use image::codecs::{bmp, gif, png, pnm};
use image::{ColorType, ImageDecoder, ImageError, Limits};

use super::input::Input;
use super::{Body, Document, ReadError};
use crate::world::{Pattern, Size, SparseCells, SparseLayers};

const MAX_PIXELS: u64 = 1 << 26;
/// The limit on the file's length and on the decoder's memory: eight bytes for each pixel.
const MAX_BYTES: u64 = 8 * MAX_PIXELS;

#[derive(Clone, Copy)]
pub(super) enum ImageFormat {
    Png,
    Bmp,
    Gif,
    Netpbm,
}

impl ImageFormat {
    /// Detects an image from its first bytes. Two signatures could also start a text, so the fields
    /// after them are checked too.
    pub(super) fn of(prefix: &[u8]) -> Option<Self> {
        match prefix {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(Self::Gif),
            [b'B', b'M', ..] if prefix.get(15..18) == Some(&[0; 3]) => Some(Self::Bmp),
            [b'P', b'1'..=b'6', b' ' | b'\t' | b'\n' | b'\r', header @ ..] => {
                let lines = header.split(|byte| b"\n\r".contains(byte));
                let lines = lines.filter_map(|line| line.split(|&byte| byte == b'#').next());
                let words = lines.flat_map(|line| line.split(u8::is_ascii_whitespace));
                let sides = words.filter(|word| !word.is_empty()).take(2);
                let count = sides.filter(|word| word.iter().all(u8::is_ascii_digit)).count();
                (count == 2).then_some(Self::Netpbm)
            }
            _ => None,
        }
    }

    /// Parses the header only.
    fn decoder(self, bytes: &[u8]) -> Result<Box<dyn ImageDecoder + '_>, ImageError> {
        let (bytes, mut limits) = (Cursor::new(bytes), Limits::default());
        limits.max_alloc = Some(MAX_BYTES);
        let mut decoder: Box<dyn ImageDecoder> = match self {
            Self::Png => Box::new(png::PngDecoder::with_limits(bytes, limits.clone())?),
            Self::Bmp => Box::new(bmp::BmpDecoder::new(bytes)?),
            Self::Gif => Box::new(gif::GifDecoder::new(bytes)?),
            Self::Netpbm => Box::new(pnm::PnmDecoder::new(bytes)?),
        };
        decoder.set_limits(limits).map(|()| decoder)
    }
}

/// The board that an image gives when its dead and live tones are swapped.
#[derive(Clone, Debug)]
pub(super) struct InvertedImage {
    body: Body,
    notice: String,
}

impl Document {
    pub(crate) fn is_image(&self) -> bool {
        self.inverted_image.is_some()
    }

    /// The same image with light and dark swapped, or `None` if this is not an image.
    pub(crate) fn inverted(&self) -> Option<Self> {
        let InvertedImage { body, notice } = self.inverted_image.clone()?;
        let original = InvertedImage { body: self.body.clone(), notice: self.warnings.concat() };
        Some(Self { body, warnings: vec![notice], inverted_image: Some(original), ..self.clone() })
    }
}

fn undecodable(error: ImageError) -> ReadError {
    let cause = error.to_string().replace(char::is_control, " ");
    ReadError::Image(format!("cannot be decoded ({})", cause.trim()))
}

fn checked_size(decoder: &dyn ImageDecoder) -> Result<Size, ReadError> {
    let (width, height) = decoder.dimensions();
    match Size::checked(width.into(), height.into()) {
        Ok(size) if size.area() <= MAX_PIXELS => Ok(size),
        _ if width == 0 || height == 0 => Err(ReadError::NoCells),
        _ => Err(ReadError::Image(format!(
            "is {width}x{height}, which exceeds the limit of {MAX_PIXELS} pixels (8192x8192) or {} \
             on a side",
            Size::MAX_SIDE
        ))),
    }
}

pub(super) fn read(input: Input<'_>, format: ImageFormat) -> Result<Document, ReadError> {
    // The header is usually within the prefix, so an oversized image is refused before it is read.
    if let Ok(decoder) = format.decoder(input.prefix()) {
        checked_size(&*decoder)?;
    }
    let mut file = Vec::new();
    if input.take(MAX_BYTES + 1).read_to_end(&mut file)? as u64 > MAX_BYTES {
        return Err(ReadError::Image(format!("exceeds the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let decoder = format.decoder(&file).map_err(undecodable)?;
    let (size, colour) = (checked_size(&*decoder)?, decoder.color_type());
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image_boxed(&mut samples).map_err(undecodable)?;
    Ok(Pixels { size, colour, samples }.into_document())
}

struct Pixels {
    size: Size,
    colour: ColorType,
    /// Samples of one or two bytes, in native byte order.
    samples: Vec<u8>,
}

/// The pixels that are either light or dark.
#[derive(Default)]
struct Tone {
    cells: SparseCells,
    count: u64,
}

impl Pixels {
    /// The luma of each pixel from 0 to 65535, or `None` for a pixel that is mostly transparent.
    fn lumas(&self) -> impl Iterator<Item = Option<u32>> {
        let colour = self.colour;
        let channels = usize::from(colour.channel_count());
        self.samples.chunks_exact(colour.bytes_per_pixel().into()).map(move |pixel| {
            let sample = |channel: usize| match pixel.len() == channels {
                true => 257 * u32::from(pixel[channel]),
                false => u16::from_ne_bytes([pixel[2 * channel], pixel[2 * channel + 1]]).into(),
            };
            let is_opaque = !colour.has_alpha() || sample(channels - 1) >= 1 << 15;
            is_opaque.then(|| match colour.has_color() {
                true => (299 * sample(0) + 587 * sample(1) + 114 * sample(2)) / 1000,
                false => sample(0),
            })
        })
    }

    /// Splits the opaque pixels into dark and light, halfway between the darkest and the lightest.
    fn tones(&self) -> [Tone; 2] {
        let widen = |[min, max]: [u32; 2], luma: u32| [min.min(luma), max.max(luma)];
        let [darkest, lightest] = self.lumas().flatten().fold([u32::MAX, 0], widen);
        let threshold = if darkest < lightest { darkest.midpoint(lightest) } else { 1 << 15 };
        let (mut tones, mut lumas) = (<[Tone; 2]>::default(), self.lumas());
        for y in 0..self.size.height {
            for word in 0..self.size.width.div_ceil(64) {
                let mut words = [0u64; 2];
                for (bit, luma) in (0..(self.size.width - 64 * word).min(64)).zip(&mut lumas) {
                    words[usize::from(luma > Some(threshold))] |= u64::from(luma.is_some()) << bit;
                }
                for (tone, bits) in tones.iter_mut().zip(words) {
                    tone.cells.push_word(y, word, bits);
                    tone.count += u64::from(bits.count_ones());
                }
            }
        }
        tones
    }

    fn into_document(self) -> Document {
        let (size, [dark, light]) = (self.size, self.tones());
        let has_transparency = dark.count + light.count < size.area();
        // A drawing in one tone on a transparent background is alive, although it is the commoner.
        let is_dark_alive = match dark.count.min(light.count) {
            0 if has_transparency => light.count == 0,
            _ => dark.count <= light.count,
        };
        let reading = |tone: Tone, live: &str, dead: &str| InvertedImage {
            body: Pattern::new(SparseLayers::two_state(tone.cells, None), size, None).into(),
            notice: format!(
                "{live} pixels are read as live cells, and {dead}{} pixels as dead cells",
                if has_transparency { " and transparent" } else { "" }
            ),
        };
        let (dark, light) = (reading(dark, "dark", "light"), reading(light, "light", "dark"));
        let (taken, other) = if is_dark_alive { (dark, light) } else { (light, dark) };
        Document {
            size: Some(size),
            warnings: vec![taken.notice],
            inverted_image: Some(other),
            ..taken.body.into()
        }
    }
}
