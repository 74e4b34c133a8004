//! numpy's `.npy` files, which hold a whole world as a two-dimensional array of states.

use std::io::{BufReader, Read, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use super::input::Input;
use super::states::NumberStates;
use super::text::{self, quoted};
use super::{Document, ReadError, Saveable};
use crate::rule::Rule;
use crate::world::{Layer, Pattern, Size, SparseLayers};

pub(crate) const SIGNATURE: &[u8] = b"\x93NUMPY";
const MAX_HEADER_BYTES: u32 = 1 << 16;

fn array_error(problem: impl Into<String>) -> ReadError {
    ReadError::Array(problem.into())
}

/// Replaces `buffer` by the next `length` bytes. The buffer grows only as bytes arrive, so a false
/// length in the file allocates nothing.
fn read_bytes(input: impl Read, length: usize, buffer: &mut Vec<u8>) -> Result<(), ReadError> {
    buffer.clear();
    if input.take(length as u64).read_to_end(buffer)? < length {
        return Err(array_error("is truncated"));
    }
    Ok(())
}

/// A supported type of array element: a boolean, an integer, or a float of 4 or 8 bytes.
#[derive(Clone, Copy)]
struct ElementType {
    kind: TypeChar,
    bytes: usize,
    is_big_endian: bool,
}

impl ElementType {
    fn of(dtype: DType) -> Result<Self, ReadError> {
        let DType::Plain(name) = dtype else { return Err(unsupported_type("a structured type")) };
        match (name.type_char(), name.num_bytes()) {
            (kind @ (TypeChar::Bool | TypeChar::Uint | TypeChar::Int), Some(bytes @ 1..=8))
            | (kind @ TypeChar::Float, Some(bytes @ (4 | 8))) => {
                Ok(Self { kind, bytes, is_big_endian: name.endianness() == Endianness::Big })
            }
            _ => Err(unsupported_type(&format!("the type {}", quoted(&name.to_string())))),
        }
    }

    fn decode(self, bytes: &[u8]) -> f64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian {
            bytes.iter().fold(0, push)
        } else {
            bytes.iter().rfold(0, push)
        };
        let unused_bits = 64 - 8 * self.bytes;
        match self.kind {
            TypeChar::Int => ((bits << unused_bits).cast_signed() >> unused_bits) as f64,
            TypeChar::Float if self.bytes == 4 => f32::from_bits(bits as u32).into(),
            TypeChar::Float => f64::from_bits(bits),
            _ => bits as f64,
        }
    }
}

fn unsupported_type(description: &str) -> ReadError {
    array_error(format!("has {description}; save it with astype('uint8')"))
}

fn too_large() -> ReadError {
    array_error(format!("does not fit: {}", text::too_large()))
}

/// Reads the header, after checking what `npyz` does not limit: it allocates the declared length,
/// takes exponential time on nested brackets, and multiplies the shape without an overflow check.
fn read_header(input: &mut Input<'_>) -> Result<NpyHeader, ReadError> {
    let (start, length) = match input.prefix()[SIGNATURE.len()..] {
        [1, _, a, b, ..] => (10, u32::from_le_bytes([a, b, 0, 0])),
        [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d])),
        [] | [1..=3, ..] => return Err(array_error("is truncated")),
        [version, ..] => {
            return Err(array_error(format!("has version {version}; only 1 to 3 are supported")));
        }
    };
    if length > MAX_HEADER_BYTES {
        return Err(array_error("has a header that is too long"));
    }
    let mut header = Vec::new();
    read_bytes(input, start + length as usize, &mut header)?;
    let text = &mut header[start..];
    // Python 2 wrote long integers with a suffix, as in `(2L, 3L)`.
    text.iter_mut().filter(|byte| **byte == b'L').for_each(|byte| *byte = b' ');
    let count = |set: &[u8]| text.iter().filter(|byte| set.contains(byte)).count();
    if count(b"([{") > 2 {
        return Err(unsupported_type("a structured type"));
    } else if count(b"0123456789") > u64::MAX.ilog10() as usize {
        return Err(too_large());
    }
    NpyHeader::from_reader(&header[..]).map_err(|_| array_error("has a damaged header"))
}

pub(crate) fn read(mut input: Input<'_>, chosen_rule: Option<Rule>) -> Result<Document, ReadError> {
    let (budget, mut states) = (input.budget(), NumberStates::new(chosen_rule));
    let header = read_header(&mut input)?;
    let (element, is_column_major) =
        (ElementType::of(header.dtype())?, header.order() == Order::Fortran);
    // An axis of length one, such as a batch or a colour channel, does not affect the order.
    let mut shape = header.shape().to_vec();
    while let Some(axis) = shape.iter().position(|&length| length == 1).filter(|_| shape.len() > 2)
    {
        shape.remove(axis);
    }
    let size = match shape[..] {
        [0, _] | [_, 0] => return Err(ReadError::NoCells),
        [height, width] => Size::checked(width, height).map_err(|_| too_large())?,
        _ => {
            let shape = header.shape();
            return Err(array_error(format!(
                "has the shape {shape:?}, but must have 2 dimensions besides any of length 1"
            )));
        }
    };
    let mut input = BufReader::with_capacity(1 << 16, input);
    let (lines, length) =
        if is_column_major { (size.width, size.height) } else { (size.height, size.width) };
    let (mut layers, mut bytes, mut pending) = (SparseLayers::default(), Vec::new(), Vec::new());
    for line in 0..lines {
        read_bytes(&mut input, length as usize * element.bytes, &mut bytes)?;
        for (number, along) in bytes.chunks_exact(element.bytes).zip(0..) {
            pending.push(states.get(element.decode(number)).map_err(|why| {
                let (row, column) = if is_column_major { (along, line) } else { (line, along) };
                array_error(format!("has an invalid value at [{row}, {column}]: {why}"))
            })?);
        }
        if !is_column_major {
            layers.push_row(line, pending.drain(..));
        }
        budget.check_memory(layers.bytes() + pending.len())?;
    }
    for y in (0..size.height).filter(|_| is_column_major) {
        layers.push_row(y, pending[y as usize..].iter().copied().step_by(size.height as usize));
    }
    if input.read(&mut [0])? > 0 {
        return Err(array_error("has more numbers than its shape allows"));
    }
    Ok(Document { size: Some(size), ..Pattern::new(layers, size, None).into() })
}

pub(crate) fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    let (spec, region) = (world.spec(), world.saved_region()?);
    let Size { width, height } = region.size;
    let options = WriteOptions::<u8>::new().default_dtype().shape(&[height.into(), width.into()]);
    let out = options.writer(out).write_header_only()?;
    let mut row = vec![0u8; width as usize];
    for strip in region.strips() {
        let layers =
            spec.state_layers().iter().map(|&layer| Ok((layer, world.read(layer, strip)?)));
        let layers = layers.collect::<Result<Vec<_>, W::Error>>()?;
        for y in 0..strip.size.height {
            row.fill(0);
            for (layer, bitmap) in &layers {
                // A cell's state is 1 plus the value of its state bits.
                let weight = if let Layer::StateBit(digit) = layer { 1 << digit } else { 0 };
                for x in bitmap.runs(y).flatten() {
                    row[x as usize] = row[x as usize].max(1) + weight;
                }
            }
            out.write_all(&row)?;
        }
    }
    Ok(())
}
