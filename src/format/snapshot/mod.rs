//! `.world` snapshots: all the state needed to resume a run. `docs/formats.md` has the layout.

mod front;

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use tempfile::{SpooledData, SpooledTempFile};

pub(crate) use front::has_signature;
use front::{SnapshotHeader, classify};

use super::input::Input;
use super::setting::FileSettings;
use super::text::Lines;
use super::{Body, Credits, Document, ReadError, Saveable, macrocell};
use crate::rule::Rule;
use crate::world::{Bitmap, Layer, Offset, Outline, Quadtree, Region, Size, Spec};

/// An open snapshot, whose cells are streamed each time they are needed. It stays readable when
/// another file is renamed over its path.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    store: Arc<Store>,
    bytes: u64,
    body_start: u64,
    pub spec: Spec,
    pub generation: u64,
    pub origin: Offset,
    pub credits: Arc<Credits>,
    is_quadtree: bool,
}

#[derive(Debug)]
enum Store {
    Memory(Box<[u8]>),
    /// A temporary file that only this process can access.
    Private(Mutex<File>),
    /// The user's file (`None` once closed), and its revision when it was opened.
    Shared(Mutex<Option<File>>, Revision),
}

/// The metadata by which a modification of the file is detected.
#[derive(Debug, PartialEq)]
struct Revision {
    length: u64,
    modified: Option<SystemTime>,
}

impl Revision {
    fn of(file: &File) -> io::Result<Self> {
        file.metadata().map(|it| Self { length: it.len(), modified: it.modified().ok() })
    }
}

impl Store {
    fn read_from<T, E: From<ReadError>>(
        &self,
        start: u64,
        read: impl FnOnce(&mut dyn Read) -> Result<T, E>,
    ) -> Result<T, E> {
        match self {
            Self::Memory(bytes) => read(&mut &bytes[start as usize..]),
            Self::Private(file) => read(&mut seek(&file.lock(), start)?),
            Self::Shared(file, opened) => {
                let file = file.lock();
                let file = file.as_ref().ok_or(ReadError::Changed)?;
                let outcome = read(&mut seek(file, start)?);
                let is_unchanged = Revision::of(file).map_err(ReadError::Io)? == *opened;
                if is_unchanged { outcome } else { Err(ReadError::Changed.into()) }
            }
        }
    }
}

fn seek(mut file: &File, position: u64) -> Result<&File, ReadError> {
    file.seek(SeekFrom::Start(position))?;
    Ok(file)
}

/// Saves a world in memory or, above `max_in_memory` bytes, in an unnamed temporary file that is
/// deleted with the snapshot's last clone. The credits are shared rather than serialised.
pub(crate) fn stash<W>(world: &mut W, max_in_memory: u64) -> Result<Snapshot, W::Error>
where
    W: Saveable<Error: From<ReadError>>,
{
    let mut spool = SpooledTempFile::new(max_in_memory.try_into().unwrap_or(usize::MAX));
    write_with(world, Credits::default(), &mut spool)?;
    Ok(Snapshot { credits: world.credits(), ..Snapshot::spooled(spool)? })
}

impl TryFrom<Snapshot> for Document {
    type Error = ReadError;

    fn try_from(snapshot: Snapshot) -> Result<Self, ReadError> {
        let Spec { rule, size, edges, .. } = snapshot.spec;
        let (generation, credits) = (snapshot.generation, Credits::clone(&snapshot.credits));
        let (size, body) = if snapshot.is_quadtree {
            let body = Body::from(snapshot.read_quadtree()?);
            (edges.with_endless_sides(size, body.natural_world()), body)
        } else {
            (size, Body::Snapshot(snapshot))
        };
        body.check_states(rule).map_err(|_| {
            ReadError::Damaged("it has states that its rule does not have".to_owned())
        })?;
        Ok(Self {
            rule: Some(rule),
            size: Some(size),
            edges: Some(edges),
            generation,
            credits,
            ..body.into()
        })
    }
}

/// Whole rows of one layer.
pub(crate) struct Rows {
    pub layer: Layer,
    pub top: u32,
    pub bitmap: Bitmap,
}

impl Snapshot {
    pub(super) fn in_file(file: File) -> Result<Self, ReadError> {
        let revision = Revision::of(&file)?;
        let bytes = revision.length;
        Self::open(Store::Shared(Some(file).into(), revision), bytes)
    }

    /// Closes the user's file, which some systems cannot replace while it is open. Unless the
    /// snapshot was detached from that file, its cells cannot be read again.
    pub(crate) fn close_file(&self) {
        if let Store::Shared(file, _) = &*self.store {
            *file.lock() = None;
        }
    }

    /// A snapshot that is independent of the user's file, in memory or in a temporary file.
    pub(super) fn detached(&self) -> Result<Self, ReadError> {
        const MAX_BYTES_IN_MEMORY: usize = 16 << 20;
        if !matches!(*self.store, Store::Shared(..)) {
            return Ok(self.clone());
        }
        let mut copy = SpooledTempFile::new(MAX_BYTES_IN_MEMORY);
        self.store.read_from(0, |file| io::copy(file, &mut copy).map_err(ReadError::NoCopy))?;
        Self::spooled(copy)
    }

    pub(super) fn spooled(spool: SpooledTempFile) -> Result<Self, ReadError> {
        match spool.into_inner() {
            SpooledData::OnDisk(file) => {
                let bytes = file.metadata()?.len();
                Self::open(Store::Private(file.into()), bytes)
            }
            SpooledData::InMemory(cursor) => {
                let bytes = cursor.get_ref().len() as u64;
                Self::open(Store::Memory(cursor.into_inner().into()), bytes)
            }
        }
    }

    fn open(store: Store, bytes: u64) -> Result<Self, ReadError> {
        let (SnapshotHeader { spec, generation, origin, credits, is_quadtree }, body_start) =
            store.read_from(0, SnapshotHeader::read)?;
        Ok(Self {
            store: store.into(),
            bytes,
            body_start,
            spec,
            generation,
            origin,
            credits: credits.into(),
            is_quadtree,
        })
    }

    fn read_quadtree(&self) -> Result<Quadtree, ReadError> {
        // Lists of nodes compress about fivefold, so this limit stops only a file that is damaged.
        let max_text_bytes = 200 * self.bytes + (1 << 20);
        self.store.read_from(self.body_start, |frame| {
            let mut text = Vec::new();
            zstd::Decoder::new(frame)?
                .take(max_text_bytes)
                .read_to_end(&mut text)
                .map_err(classify)?;
            if text.len() as u64 == max_text_bytes {
                return Err(ReadError::Damaged("its quadtree is too long".to_owned()));
            }
            let mut lines = Lines::new(Input::new(&text[..])?)?;
            let tree =
                macrocell::read_body(&mut lines, &mut FileSettings::new(Some(self.spec.rule)));
            tree.map_err(|error| ReadError::Damaged(format!("in its quadtree, {error}")))
        })
    }

    /// The compressed size in bytes.
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        matches!(*self.store, Store::Memory(_))
    }

    /// Passes the rows to `take` from top to bottom. Corruption may be detected only at the end.
    pub(crate) fn stream<E: From<ReadError>>(
        &self,
        mut take: impl FnMut(Rows) -> Result<(), E>,
    ) -> Result<(), E> {
        self.stream_layers(|top, bitmaps| {
            let mut layers = self.spec.layers().iter().zip(bitmaps);
            layers.try_for_each(|(&layer, bitmap)| take(Rows { layer, top, bitmap }))
        })
    }

    /// As [`Self::stream`], but passes all layers of a strip together, with the index of its top
    /// row.
    fn stream_layers<E: From<ReadError>>(
        &self,
        take: impl FnMut(u32, Vec<Bitmap>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.store.read_from(self.body_start, |frame| self.unpack(frame, take))
    }

    fn unpack<E: From<ReadError>>(
        &self,
        frame: &mut dyn Read,
        mut take: impl FnMut(u32, Vec<Bitmap>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut body = BufReader::new(zstd::Decoder::new(frame).map_err(ReadError::Io)?);
        let layers = self.spec.layers();
        for strip in self.spec.size.strips() {
            let mut bitmaps = vec![Bitmap::new(strip.size); layers.len()];
            for y in 0..strip.size.height {
                bitmaps
                    .iter_mut()
                    .try_for_each(|bitmap| bitmap.read_row(y, &mut body))
                    .map_err(classify)?;
            }
            if let Some(violated_invariant) =
                Strip::of(self.spec, &bitmaps).violated_invariant(self.spec.rule)
            {
                return Err(ReadError::Damaged(violated_invariant.to_owned()).into());
            }
            take(strip.y, bitmaps)?;
        }
        // Reading past the last row is what makes zstd check its checksum.
        match body.read(&mut [0]).map_err(classify)? {
            0 => Ok(()),
            _ => {
                Err(ReadError::Damaged("it has more cells than its size allows".to_owned()).into())
            }
        }
    }

    pub(crate) fn verify(&self) -> Result<(), ReadError> {
        self.stream(|_| Ok(()))
    }

    /// The size and the bounding box of the contents, for placing them in a world of another size.
    pub(crate) fn outline(&self) -> Result<Outline, ReadError> {
        let mut content: Option<Region> = None;
        self.stream(|Rows { top, bitmap, .. }| {
            let found = bitmap.bounds().map(|found| Region { y: top + found.y, ..found });
            content = content.into_iter().chain(found).reduce(Region::union);
            Ok::<(), ReadError>(())
        })?;
        Ok(Outline { size: self.spec.size, position: None, content })
    }

    /// The highest state of any cell, and at least 1.
    pub(crate) fn highest_state(&self) -> Result<u32, ReadError> {
        let mut highest = 1;
        self.stream_layers(|_, bitmaps| {
            highest = highest.max(highest_state(Strip::of(self.spec, &bitmaps).dying));
            Ok::<(), ReadError>(())
        })?;
        Ok(highest)
    }
}

/// All layers of a strip of rows.
struct Strip<'a> {
    seats: Option<&'a Bitmap>,
    cells: &'a Bitmap,
    dying: &'a [Bitmap],
}

impl<'a> Strip<'a> {
    fn of(spec: Spec, layers: &'a [Bitmap]) -> Self {
        let (seats, states) = layers.split_at(spec.has_floor.into());
        Self { seats: seats.first(), cells: &states[0], dying: &states[1..] }
    }

    /// Describes the first invariant of a world that these rows violate, if any.
    fn violated_invariant(&self, rule: Rule) -> Option<&'static str> {
        let is_on_floor = |layer: &Bitmap| self.seats.is_some_and(|seats| !layer.is_within(seats));
        let is_also_alive = |digit: &Bitmap| {
            digit.texels().iter().zip(self.cells.texels()).any(|(dying, alive)| dying & alive != 0)
        };
        if is_on_floor(self.cells) || self.dying.iter().any(is_on_floor) {
            Some("it has live cells on floor")
        } else if self.dying.iter().any(is_also_alive) {
            Some("it has cells that are both alive and dying")
        } else {
            (highest_state(self.dying) >= rule.states())
                .then_some("it has states that its rule does not have")
        }
    }
}

fn highest_state(dying: &[Bitmap]) -> u32 {
    let highest_in = |texel: usize| {
        // A bit-sliced maximum: from the top bit down, keep the cells that have the bit, if any do.
        let mut running = !0;
        dying.iter().rev().fold(0, |age, digit| {
            let having = running & digit.texels()[texel];
            running = if having == 0 { running } else { having };
            2 * age + u32::from(having != 0)
        })
    };
    let texels = dying.first().map_or(0, |digit| digit.texels().len());
    1 + (0..texels).map(highest_in).max().unwrap_or(0)
}

pub(crate) fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    let credits = world.credits().cleaned();
    write_with(world, credits, out)
}

fn write_with<W: Saveable>(
    world: &mut W,
    credits: Credits,
    out: &mut dyn Write,
) -> Result<(), W::Error> {
    let (mut spec, mut origin, is_quadtree) =
        (world.spec(), world.origin(), world.quadtree().is_some());
    if is_quadtree {
        spec.size = spec.edges.with_endless_sides(spec.size, Size::square(1));
        origin = spec.edges.origin_of(spec.size);
    }
    SnapshotHeader { spec, generation: world.generation(), origin, credits, is_quadtree }
        .write(out)?;
    // Higher levels barely compress cells better, and would make checkpoints slow.
    let mut body = zstd::Encoder::new(out, 1)?;
    body.include_checksum(true)?;
    if let Some(tree) = world.quadtree() {
        let mut text = io::BufWriter::new(&mut body);
        macrocell::write_nodes(tree, spec.rule, &mut text)?;
        text.flush()?;
    }
    for strip in spec.size.strips().filter(|_| !is_quadtree) {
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
