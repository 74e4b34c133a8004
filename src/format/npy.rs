//! numpy's `.npy` files, which hold a whole world as a two-dimensional array of states.

use std::io::{self, BufReader, Read, Write};

use super::input::Input;
use super::states::States;
use super::text::{self, quoted};
use super::{Document, ReadError, Saveable};
use crate::rule::Rule;
use crate::world::{Layer, Pattern, Size, SparseLayers};

pub const SIGNATURE: &[u8] = b"\x93NUMPY";
const LONGEST_HEADER: u32 = 1 << 16;

fn problem(text: impl Into<String>) -> ReadError {
    ReadError::Array(text.into())
}

fn classify(error: io::Error) -> ReadError {
    if error.kind() == io::ErrorKind::UnexpectedEof {
        problem("is truncated")
    } else {
        error.into()
    }
}

/// The type of an array's numbers.
#[derive(Clone, Copy)]
struct Element {
    kind: Kind,
    bytes: usize,
    is_big_endian: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    Unsigned,
    Signed,
    Float,
}

impl Element {
    /// Reads a name such as `<i8`.
    fn named(name: &str) -> Option<Self> {
        let (kind, bytes) = match *name.trim_start_matches(['<', '>', '|', '=']).as_bytes() {
            [b'b', b'1'] => (Kind::Unsigned, b'1'),
            [b'u', bytes @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Unsigned, bytes),
            [b'i', bytes @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Signed, bytes),
            [b'f', bytes @ (b'4' | b'8')] => (Kind::Float, bytes),
            _ => return None,
        };
        Some(Self { kind, bytes: (bytes - b'0').into(), is_big_endian: name.starts_with('>') })
    }

    fn value(self, bytes: &[u8]) -> f64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian {
            bytes.iter().fold(0, push)
        } else {
            bytes.iter().rfold(0, push)
        };
        let spare = 64 - 8 * self.bytes;
        match self.kind {
            Kind::Unsigned => bits as f64,
            Kind::Signed => ((bits << spare).cast_signed() >> spare) as f64,
            Kind::Float if self.bytes == 4 => f32::from_bits(bits as u32).into(),
            Kind::Float => f64::from_bits(bits),
        }
    }
}

struct Header {
    element: Element,
    size: Size,
    is_by_columns: bool,
}

impl Header {
    fn read(input: &mut impl Read) -> Result<Self, ReadError> {
        let (mut front, mut length) = ([0; 8], [0; 4]);
        input.read_exact(&mut front).map_err(classify)?;
        let length_bytes = match front[SIGNATURE.len()] {
            1 => 2,
            2 | 3 => 4,
            version => return Err(problem(format!("has version {version}, and 1 to 3 are read"))),
        };
        input.read_exact(&mut length[..length_bytes]).map_err(classify)?;
        let length = u32::from_le_bytes(length);
        if length > LONGEST_HEADER {
            return Err(problem("has a header that is too long"));
        }
        let mut text = vec![0; length as usize];
        input.read_exact(&mut text).map_err(classify)?;
        Self::parse(&String::from_utf8_lossy(&text).replace('"', "'").replace(' ', ""))
    }

    /// Reads `{'descr':'|u1','fortran_order':False,'shape':(3,4)}`.
    fn parse(text: &str) -> Result<Self, ReadError> {
        let malformed = || problem("has a damaged header");
        let after = |key: &str| Some(text.split_once(&format!("'{key}':"))?.1);
        let name = after("descr").and_then(|rest| rest.trim_start_matches('\'').split('\'').next());
        let name = name.ok_or_else(malformed)?;
        let element = Element::named(name).ok_or_else(|| {
            problem(format!("has the type {}; save it with astype('uint8')", quoted(name)))
        })?;
        let is_by_columns = after("fortran_order").ok_or_else(malformed)?.starts_with("True");
        let shape = after("shape").and_then(|rest| rest.strip_prefix('(')?.split_once(')'));
        let sides = shape.ok_or_else(malformed)?.0.split_terminator(',');
        let sides: Result<Vec<u64>, _> =
            sides.map(|side| side.trim_end_matches('L').parse()).collect();
        let size = match sides.map_err(|_| malformed())?[..] {
            [0, _] | [_, 0] => return Err(ReadError::NoCells),
            [height, width] => Size::checked(width, height)
                .map_err(|_| problem(format!("does not fit: {}", text::too_large())))?,
            ref sides => {
                return Err(problem(format!("must have 2 dimensions, and has {}", sides.len())));
            }
        };
        Ok(Self { element, size, is_by_columns })
    }
}

pub fn read(input: Input<'_>, chosen_rule: Option<Rule>) -> Result<Document, ReadError> {
    let (stored, states) = (input.stored(), States::as_written(chosen_rule));
    let mut input = BufReader::with_capacity(1 << 16, input);
    let Header { element, size, is_by_columns } = Header::read(&mut input)?;
    let (lines, length) =
        if is_by_columns { (size.width, size.height) } else { (size.height, size.width) };
    let (mut layers, mut bytes, mut pending) = (SparseLayers::default(), Vec::new(), Vec::new());
    for line in 0..lines {
        // The buffer grows only as bytes arrive, so a false shape takes no memory.
        let wanted = length as usize * element.bytes;
        bytes.clear();
        if input.by_ref().take(wanted as u64).read_to_end(&mut bytes)? < wanted {
            return Err(problem("is truncated"));
        }
        for (number, along) in bytes.chunks_exact(element.bytes).zip(0..) {
            pending.push(states.of_number(element.value(number)).map_err(|why| {
                let (row, column) = if is_by_columns { (along, line) } else { (line, along) };
                problem(format!("is wrong at [{row}, {column}]: {why}"))
            })?);
        }
        if !is_by_columns {
            layers.push_row(line, pending.drain(..));
        }
        stored.afford(layers.bytes() + pending.len())?;
    }
    for y in (0..size.height).filter(|_| is_by_columns) {
        layers.push_row(y, pending[y as usize..].iter().copied().step_by(size.height as usize));
    }
    if input.read(&mut [0])? > 0 {
        return Err(problem("has more numbers than its shape allows"));
    }
    Ok(Document { size: Some(size), ..Pattern::new(layers, size, None).into() })
}

pub fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    /// numpy starts the numbers at a multiple of this.
    const ALIGNMENT: usize = 64;
    let spec = world.spec();
    let Size { width, height } = spec.size;
    let header =
        format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    let front = SIGNATURE.len() + 4;
    let length = (front + header.len() + 1).next_multiple_of(ALIGNMENT) - front;
    out.write_all(&[SIGNATURE, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
    writeln!(out, "{header:0$}", length - 1)?;
    let mut row = vec![0u8; width as usize];
    for strip in spec.size.strips() {
        let layers =
            spec.state_layers().iter().map(|&layer| Ok((layer, world.read(layer, strip)?)));
        let layers = layers.collect::<Result<Vec<_>, W::Error>>()?;
        for y in 0..strip.size.height {
            row.fill(0);
            for (layer, bitmap) in &layers {
                // Each dying digit adds its weight to a state that starts from 1.
                let weight = if let Layer::Dying(digit) = layer { 1 << digit } else { 0 };
                for x in bitmap.runs(y).flatten() {
                    row[x as usize] = row[x as usize].max(1) + weight;
                }
            }
            out.write_all(&row)?;
        }
    }
    Ok(())
}
