//! `.world` snapshots: everything needed to go on. `docs/formats.md` has the layout.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Body, Document, MAX_GENERATION, ReadError, Saveable};
use crate::world::{Bitmap, Edges, Layer, Outline, Region, Size, Spec};

/// The high bit and the line ends show up a transfer that treated the file as text.
const SIGNATURE: &[u8; 8] = b"\x89CSW\r\n\x1a\n";
const VERSION: u32 = 1;
const LONGEST_HEADER: u32 = 1 << 16;

#[derive(Serialize, Deserialize)]
struct Header {
    rule: String,
    width: u64,
    height: u64,
    edges: Edges,
    generation: u64,
    floor: bool,
}

/// An open snapshot, whose cells are streamed each time they are needed. It stays readable when
/// its path is given to a newer file.
#[derive(Clone, Debug)]
pub struct Snapshot {
    file: Arc<Mutex<File>>,
    body_start: u64,
    pub spec: Spec,
    pub generation: u64,
}

/// Whether these first bytes are a snapshot's, however few are left of it.
pub fn has_signature(opening: &[u8]) -> bool {
    !opening.is_empty() && opening.iter().zip(&SIGNATURE[..4]).all(|(a, b)| a == b)
}

impl From<Snapshot> for Document {
    fn from(snapshot: Snapshot) -> Self {
        let Spec { rule, size, edges, .. } = snapshot.spec;
        Self {
            rule: Some(rule),
            size: Some(size),
            edges: Some(edges),
            generation: snapshot.generation,
            warnings: Vec::new(),
            body: Body::Snapshot(snapshot),
        }
    }
}

/// Whole rows of one layer.
pub struct Rows {
    pub layer: Layer,
    pub top: u32,
    pub bitmap: Bitmap,
}

impl Snapshot {
    pub(super) fn open(mut file: File) -> Result<Self, ReadError> {
        let damaged = |what: &str| ReadError::Damaged(what.to_owned());
        let mut front = vec![0; 16];
        file.read_exact(&mut front).map_err(classify)?;
        let [version, length] =
            [8, 12].map(|at| bytemuck::pod_read_unaligned::<u32>(&front[at..at + 4]));
        if !front.starts_with(SIGNATURE) || version == 0 {
            return Err(damaged("its signature is wrong"));
        } else if version > VERSION {
            return Err(ReadError::Newer { found: version, known: VERSION });
        } else if length > LONGEST_HEADER {
            return Err(damaged("its header is too long"));
        }
        front.resize(16 + length as usize, 0);
        let mut checksum = [0; 8];
        file.read_exact(&mut front[16..])
            .and_then(|()| file.read_exact(&mut checksum))
            .map_err(classify)?;
        if u64::from_le_bytes(checksum) != xxh3_64(&front) {
            return Err(damaged("its header fails its checksum"));
        }

        let header: Header =
            serde_json::from_slice(&front[16..]).map_err(|error| damaged(&error.to_string()))?;
        let spec = Spec {
            rule: header.rule.parse().map_err(|error| damaged(&format!("{error}")))?,
            size: Size::checked(header.width, header.height)
                .map_err(|error| damaged(&error.to_string()))?,
            edges: header.edges,
            has_floor: header.floor,
        };
        if header.generation > MAX_GENERATION {
            return Err(damaged("its generation is out of range"));
        }
        let body_start = file.stream_position()?;
        Ok(Self {
            file: Arc::new(Mutex::new(file)),
            body_start,
            spec,
            generation: header.generation,
        })
    }

    /// Hands over the world from top to bottom. Damage may only show at the very end.
    pub fn stream<E: From<ReadError>>(
        &self,
        mut take: impl FnMut(Rows) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.body_start)).map_err(ReadError::Io)?;
        let mut body = BufReader::new(zstd::Decoder::new(&mut *file).map_err(ReadError::Io)?);
        let layers = self.spec.layers();
        for strip in self.spec.size.strips() {
            let mut bitmaps = vec![Bitmap::new(strip.size); layers.len()];
            for y in 0..strip.size.height {
                bitmaps
                    .iter_mut()
                    .try_for_each(|bitmap| bitmap.read_row(y, &mut body))
                    .map_err(classify)?;
            }
            if let [seats, cells] = &bitmaps[..]
                && !cells.is_within(seats)
            {
                return Err(ReadError::Damaged("it has live cells on floor".to_owned()).into());
            }
            for (&layer, bitmap) in layers.iter().zip(bitmaps) {
                take(Rows { layer, top: strip.y, bitmap })?;
            }
        }
        // Reading past the last row is what makes zstd check its checksum.
        match body.read(&mut [0]).map_err(classify)? {
            0 => Ok(()),
            _ => {
                Err(ReadError::Damaged("it has more cells than its size allows".to_owned()).into())
            }
        }
    }

    pub fn verify(&self) -> Result<(), ReadError> {
        self.stream(|_| Ok(()))
    }

    /// What must fit if this is put in a world of another size: its seats, or else its live cells.
    pub fn outline(&self) -> Result<Outline, ReadError> {
        let mut content: Option<Region> = None;
        self.stream(|Rows { layer, top, bitmap }| {
            let found = bitmap
                .bounds()
                .filter(|_| layer == self.spec.layers()[0])
                .map(|found| Region { y: top + found.y, ..found });
            content = content.into_iter().chain(found).reduce(Region::union);
            Ok::<(), ReadError>(())
        })?;
        Ok(Outline { size: self.spec.size, position: None, content })
    }
}

fn classify(error: io::Error) -> ReadError {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => ReadError::Truncated,
        _ if error.raw_os_error().is_some() => ReadError::Io(error),
        _ => ReadError::Damaged(error.to_string().to_lowercase()),
    }
}

pub fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    let spec = world.spec();
    let header = Header {
        rule: spec.rule.to_string(),
        width: spec.size.width.into(),
        height: spec.size.height.into(),
        edges: spec.edges,
        generation: world.generation(),
        floor: spec.has_floor,
    };
    let json = serde_json::to_vec(&header).map_err(io::Error::from)?;
    let front = [&SIGNATURE[..], &VERSION.to_le_bytes(), &(json.len() as u32).to_le_bytes(), &json]
        .concat();
    out.write_all(&front)?;
    out.write_all(&xxh3_64(&front).to_le_bytes())?;

    // Higher levels gain next to nothing on cells, and would make checkpoints slow.
    let mut body = zstd::Encoder::new(out, 1)?;
    body.include_checksum(true)?;
    for strip in spec.size.strips() {
        let layers = spec
            .layers()
            .iter()
            .map(|&layer| world.read(layer, strip))
            .collect::<Result<Vec<_>, _>>()?;
        for y in 0..strip.size.height {
            layers.iter().try_for_each(|bitmap| body.write_all(bitmap.row_bytes(y)))?;
        }
    }
    body.finish()?;
    Ok(())
}
