//! A snapshot's signature, version and header, which precede its cells.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::format::{Credits, MAX_GENERATION, ReadError};
use crate::rule::Rule;
use crate::world::{Edges, Offset, Size, Spec};

/// The high bit and the line ends detect a transfer that treated the file as text.
const SIGNATURE: &[u8; 8] = b"\x89CSW\r\n\x1a\n";
const CURRENT_VERSION: u32 = 5;
/// From this version on, later releases may name rules and edges that this one does not know.
const OPEN_VERSION: u32 = 3;
/// The limit on the origin's coordinates. It exceeds the limit on a pattern's initial position,
/// because the pattern may have moved since.
const MAX_ORIGIN: u64 = 1 << 62;

fn max_header_bytes(version: u32) -> u32 {
    match version {
        ..=2 => 1 << 16,
        3 => 1 << 24,
        // JSON escaping may take six bytes for each byte of a rule table.
        _ => 1 << 26,
    }
}

/// Whether `opening` matches the signature's first four bytes, or as many of them as it has.
pub(crate) fn has_signature(opening: &[u8]) -> bool {
    !opening.is_empty() && opening.iter().zip(&SIGNATURE[..4]).all(|(a, b)| a == b)
}

#[derive(Serialize, Deserialize)]
struct JsonHeader {
    rule: String,
    width: u64,
    height: u64,
    edges: String,
    generation: u64,
    floor: bool,
    /// Only on the plane.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<[i64; 2]>,
    #[serde(default, skip_serializing_if = "Credits::is_empty")]
    credits: Credits,
    /// The whole `.rule` file of a rule table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    quadtree: bool,
}

/// A snapshot's header in validated form.
pub(crate) struct SnapshotHeader {
    pub spec: Spec,
    pub generation: u64,
    pub origin: Offset,
    pub credits: Credits,
    /// Whether the cells are stored as the nodes of a quadtree, and not as rows.
    pub is_quadtree: bool,
}

impl SnapshotHeader {
    /// The first version of the format that could hold this world. An older file that describes it
    /// is damaged.
    fn min_version(&self) -> u32 {
        let Spec { rule, edges, .. } = self.spec;
        if self.is_quadtree {
            5
        } else if rule.block().is_none()
            || !matches!(edges, Edges::Torus | Edges::Bounded | Edges::Plane)
        {
            4
        } else if self.spec.is_on_plane() {
            3
        } else if self.spec.rule.states() > 2 {
            2
        } else {
            1
        }
    }

    /// Reads and validates the header. Also returns the number of bytes consumed.
    pub(crate) fn read(file: &mut dyn Read) -> Result<(Self, u64), ReadError> {
        let mut bytes = vec![0; 16];
        file.read_exact(&mut bytes).map_err(classify)?;
        let [version, length] =
            [8, 12].map(|at| bytemuck::pod_read_unaligned::<u32>(&bytes[at..at + 4]));
        if !bytes.starts_with(SIGNATURE) || version == 0 {
            return Err(damaged("its signature is wrong"));
        } else if version > CURRENT_VERSION {
            return Err(ReadError::Newer { found: version, known: CURRENT_VERSION });
        } else if length > max_header_bytes(version) {
            return Err(damaged("its header is too long"));
        }
        bytes.resize(16 + length as usize, 0);
        let mut checksum = [0; 8];
        file.read_exact(&mut bytes[16..])
            .and_then(|()| file.read_exact(&mut checksum))
            .map_err(classify)?;
        if u64::from_le_bytes(checksum) != xxh3_64(&bytes) {
            return Err(damaged("its header fails its checksum"));
        }
        let header = serde_json::from_slice(&bytes[16..]).map_err(damaged)?;
        Ok((Self::from_header(header, version)?, (bytes.len() + checksum.len()) as u64))
    }

    fn from_header(header: JsonHeader, version: u32) -> Result<Self, ReadError> {
        let unknown =
            if version < OPEN_VERSION { ReadError::Damaged } else { ReadError::NewerContent };
        let rule = match &header.table {
            Some(text) => Rule::from_table_text(text, &header.rule)
                .map_err(|error| unknown(format!("in its rule table, {error}")))?,
            None => header.rule.parse::<Rule>().map_err(|error| unknown(format!("{error}")))?,
        };
        let spec = Spec {
            rule,
            size: Size::checked(header.width, header.height).map_err(damaged)?,
            edges: header
                .edges
                .parse()
                .map_err(|_| unknown(format!("its edges are {:?}", header.edges)))?,
            has_floor: header.floor,
        };
        spec.check_plane().map_err(damaged)?;
        let [x, y] = header.origin.unwrap_or_default();
        let origin =
            spec.edges.with_endless_coordinates(spec.edges.origin_of(spec.size), Offset { x, y });
        let front = Self {
            spec,
            generation: header.generation,
            origin,
            credits: header.credits.cleaned(),
            is_quadtree: header.quadtree,
        };
        if front.generation > MAX_GENERATION {
            return Err(damaged("its generation is out of range"));
        } else if origin.x.unsigned_abs().max(origin.y.unsigned_abs()) > MAX_ORIGIN {
            return Err(damaged("its origin is out of range"));
        } else if front.is_quadtree && !spec.is_on_plane() {
            return Err(damaged("it has a quadtree in a finite world"));
        } else if version < front.min_version() {
            return Err(damaged("its header uses features that its version does not support"));
        }
        Ok(front)
    }

    pub(crate) fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let Self { spec, generation, origin, credits, is_quadtree } = self;
        let json = serde_json::to_vec(&JsonHeader {
            rule: spec.rule.to_string(),
            width: spec.size.width.into(),
            height: spec.size.height.into(),
            edges: spec.edges.to_string(),
            generation,
            floor: spec.has_floor,
            origin: spec.is_on_plane().then_some([origin.x, origin.y]),
            credits,
            table: spec.rule.table_text().map(str::to_owned),
            quadtree: is_quadtree,
        })?;
        let [version, length] = [CURRENT_VERSION, json.len() as u32].map(u32::to_le_bytes);
        let bytes = [&SIGNATURE[..], &version, &length, &json].concat();
        out.write_all(&bytes)?;
        out.write_all(&xxh3_64(&bytes).to_le_bytes())
    }
}

fn damaged(what: impl ToString) -> ReadError {
    ReadError::Damaged(what.to_string())
}

/// Converts an error from reading a snapshot into truncation, damage or an OS error.
pub(crate) fn classify(error: io::Error) -> ReadError {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => ReadError::Truncated,
        _ if error.raw_os_error().is_some() => ReadError::Io(error),
        _ => damaged(error.to_string().to_lowercase()),
    }
}
