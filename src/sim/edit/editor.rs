//! Applies an edit row by row, and saves the previous rows for undo.

use std::ops::Range;

use super::kinds::{Brush, Edit, PasteMode};
use crate::sim::extent::make_room;
use crate::sim::layers::read_clip;
use crate::sim::{Result, Simulation};
use crate::world::{
    Area, Bitmap, Cell, Clip, Edges, Layer, Offset, Region, Size, Soup, Spec, Topology,
};

/// An undo record: the previous contents of the rows that an edit changed.
pub(in crate::sim) struct UndoRecord {
    /// The world's extent when the rows were saved.
    extent: Area,
    /// Strips of whole rows, each with the index of its top row.
    strips: Vec<(u32, Clip)>,
    /// Set if the edit cannot be undone, because it changed too many rows or added a floor.
    is_lost: bool,
    /// Whether `extent` was a window of a sparse world.
    is_window: bool,
}

impl UndoRecord {
    pub(crate) const MAX_BYTES: usize = 64 << 20;

    pub(crate) fn bytes(&self) -> usize {
        self.strips.iter().map(|(_, rows)| rows.stored_bytes()).sum()
    }

    pub(crate) fn apply(self, simulation: &mut Simulation) -> Result<()> {
        if self.is_window { simulation.make_sparse() } else { simulation.set_extent(self.extent) }?;
        simulation.with_window(self.extent, |simulation| {
            self.strips.iter().rev().try_for_each(|(top, rows)| simulation.write_rows(*top, rows))
        })
    }
}

struct Editor<'a> {
    simulation: &'a mut Simulation,
    undo_record: UndoRecord,
}

impl Simulation {
    pub(in crate::sim) fn edit(&mut self, edit: &Edit) -> Result<Option<UndoRecord>> {
        let gains_floor = edit.lays_floor() && !self.spec().has_floor;
        if gains_floor {
            let spec = Spec { has_floor: true, ..self.spec() };
            spec.check_plane()?;
            self.convert(spec)?;
        }
        if matches!(edit, Edit::Fill(area, _) if area.size.area() > Clip::MAX_CELLS) {
            // A large soup is smaller and faster in a dense engine.
            self.make_dense()?;
        }
        if self.spec().is_on_plane()
            && !self.is_sparse()
            && let Some(reach) = edit.reach(self.spec())?
            && let reach = self.spec().edges.with_endless_spans(self.extent(), reach)
            && reach.margin_in(self.extent()).is_none()
        {
            make_room(&mut [self], Some(reach))?;
        }
        if !self.is_sparse() {
            return self.edit_extent(edit, gains_floor);
        }
        let Some(area) = edit.footprint(self.spec())? else { return Ok(None) };
        self.with_window(area, |world| {
            let (window, Spec { size, edges, .. }) = (world.extent(), world.spec());
            let tree = world.engine.as_hashlife_mut().expect("it is sparse").tree_mut();
            match edit {
                Edit::Clear(_) if window.size.area() > Clip::MAX_CELLS => {
                    let pieces = area.moved(-window.corner).pieces(size, edges).into_iter();
                    pieces.for_each(|it| {
                        tree.clear(Area::from(it.in_world).moved(window.corner).into())
                    });
                    Ok(None)
                }
                Edit::ClearOutside(_) => {
                    tree.crop(window.into());
                    if edges == Edges::Plane { Ok(None) } else { world.edit_extent(edit, true) }
                }
                _ => world.edit_extent(edit, false),
            }
        })
    }

    /// Applies the part of `edit` that is within the extent.
    fn edit_extent(&mut self, edit: &Edit, is_lost: bool) -> Result<Option<UndoRecord>> {
        let (extent, is_window) = (self.extent(), self.is_sparse());
        let undo_record = UndoRecord { extent, strips: Vec::new(), is_lost, is_window };
        let edit = edit.moved(-self.origin());
        let mut editor = Editor { simulation: self, undo_record };
        editor.apply(&edit)?;
        Ok(Some(editor.undo_record).filter(|undo_record| !undo_record.is_lost))
    }
}

/// Positions here are relative to the engine's top left cell.
impl Editor<'_> {
    fn apply(&mut self, edit: &Edit) -> Result<()> {
        let spec = self.simulation.spec();
        // As a selection does, a stroke ends at a twisted edge.
        let Topology { across, down, .. } = spec.topology();
        let cell_at =
            |place: &Offset| Some(Cell { x: across.resolve(place.x)?, y: down.resolve(place.y)? });
        match *edit {
            Edit::Draw(brush, ref positions) => {
                self.draw(brush, positions.iter().filter_map(cell_at).collect())
            }
            Edit::Flip(place) => cell_at(&place).map_or(Ok(()), |cell| {
                self.rewrite(cell.y..cell.y + 1, |row, _| {
                    row.paint(0, cell.x..cell.x + 1, (row.state(Cell { y: 0, ..cell }) == 0).into())
                })
            }),
            Edit::Clear(area) => {
                self.in_area(area, |strip, part, _| strip.kill_columns(part.x..part.right()))
            }
            Edit::ClearOutside(area) => self.clear_outside(area),
            Edit::Advance(area) => {
                let clip = self.advanced(area)?;
                self.paste(&clip, area.corner, PasteMode::Copy)
            }
            Edit::Fill(area, soup) => self.fill(area, soup),
            Edit::Paste(ref clip, corner, mode) => self.paste(clip, corner, mode),
            Edit::Move(area, offset) => {
                let clip = self.simulation.clip_of_extent(area)?;
                self.apply(&Edit::Clear(area))?;
                self.paste(&clip, area.corner + offset, PasteMode::Or)
            }
            Edit::Turn(area, turn) => {
                let clip = self.simulation.clip_of_extent(area)?.turned(turn);
                self.apply(&Edit::Clear(area))?;
                let origin = self.simulation.origin();
                self.paste(
                    &clip,
                    area.moved(origin).turned(turn, spec).corner - origin,
                    PasteMode::Or,
                )
            }
        }
    }

    fn clear_outside(&mut self, area: Area) -> Result<()> {
        let Some(live) = self.simulation.live_region()? else { return Ok(()) };
        let Spec { size, edges, .. } = self.simulation.spec();
        let pieces = area.pieces(size, edges);
        self.rewrite(live.y..live.bottom(), |strip, rows| {
            let before = strip.clone();
            strip.kill_columns(0..size.width);
            for kept in pieces.iter().map(|piece| piece.in_world) {
                for y in
                    (kept.y.max(rows.start)..kept.bottom().min(rows.end)).map(|y| y - rows.start)
                {
                    strip.merge_row(y, kept.x..kept.right(), |layer, index| {
                        before.word(layer, y, index)
                    });
                }
            }
        })
    }

    /// The area's cells after one generation in a bounded world of their own.
    fn advanced(&mut self, area: Area) -> Result<Clip> {
        let (clip, world) = (self.simulation.clip_of_extent(area)?, &*self.simulation);
        let spec = Spec { size: area.size, edges: Edges::Bounded, ..world.stepping_spec() };
        let mut engine = world.new_engine(world.backend(), spec)?;
        for &layer in spec.layers() {
            clip.layer(layer)
                .map_or(Ok(()), |cells| engine.write_patch(layer, Cell { x: 0, y: 0 }, cells))?;
        }
        engine.advance_exactly(1)?;
        read_clip(&mut *engine, spec.state_layers(), area.size.region())
    }

    /// Reads `rows` in strips, and writes each back after `change` has modified it. `change` also
    /// receives the rows of the world that the strip covers.
    fn rewrite(&mut self, rows: Range<u32>, change: impl Fn(&mut Clip, Range<u32>)) -> Result<()> {
        let size = Size::new(self.simulation.spec().size.width, rows.len() as u32);
        for region in (Region { x: 0, y: rows.start, size }).strips() {
            let mut strip = self.simulation.read_all_layers(region)?;
            if self.undo_record.bytes() + strip.stored_bytes() > UndoRecord::MAX_BYTES {
                (self.undo_record.strips, self.undo_record.is_lost) = (Vec::new(), true);
            } else if !self.undo_record.is_lost {
                self.undo_record.strips.push((region.y, strip.clone()));
            }
            change(&mut strip, region.y..region.bottom());
            strip.kill_cells_on_floor();
            self.simulation.write_rows(region.y, &strip)?;
        }
        Ok(())
    }

    /// Rewrites the strips that `area` touches. `change` receives a strip, the region of the world
    /// that the strip and the area share, and the position of that region within the area.
    fn in_area(&mut self, area: Area, change: impl Fn(&mut Clip, Region, Cell)) -> Result<()> {
        let Spec { size, edges, .. } = self.simulation.spec();
        for piece in area.pieces(size, edges) {
            let whole = piece.in_world;
            self.rewrite(whole.y..whole.bottom(), |strip, rows| {
                let size = Size::new(whole.size.width, rows.len() as u32);
                let in_area = Cell { y: piece.in_area.y + rows.start - whole.y, ..piece.in_area };
                change(strip, Region { y: rows.start, size, ..whole }, in_area)
            })?;
        }
        Ok(())
    }

    fn draw(&mut self, brush: Brush, mut cells: Vec<Cell>) -> Result<()> {
        /// Rewriting this many rows unchanged costs less than another round trip to the engine.
        const GAP: u32 = 16;
        let states = self.simulation.spec().rule.states();
        cells.sort_by_key(|cell| cell.y);
        for group in cells.chunk_by(|above, below| below.y - above.y <= GAP) {
            self.rewrite(group[0].y..group[group.len() - 1].y + 1, |strip, rows| {
                for &Cell { x, y } in group.iter().filter(|cell| rows.contains(&cell.y)) {
                    let y = y - rows.start;
                    match brush {
                        Brush::State(state) if u32::from(state) < states => {
                            strip.paint(y, x..x + 1, state)
                        }
                        Brush::State(_) | Brush::EmptySeat => strip.paint(y, x..x + 1, 0),
                        Brush::Dead => strip.kill(y, x..x + 1),
                        Brush::Floor => strip.merge_row(y, x..x + 1, |_, _| Some(0)),
                    }
                }
            })?;
        }
        Ok(())
    }

    fn fill(&mut self, area: Area, soup: Soup) -> Result<()> {
        let spec = self.simulation.spec();
        let lays_seats = spec.has_floor && spec.rule.is_seats();
        let filled = if lays_seats { spec.layers() } else { spec.state_layers() };
        let rows = |rows| soup.layered_rows(rows, filled, Soup::live_states(spec.rule));
        self.in_area(area, |strip, part, in_area| {
            let size = Size::new(part.right(), part.size.height);
            let random = if spec.is_on_plane() {
                // A cell's bit must not depend on where the extent happens to be.
                let placed = |own: Bitmap| {
                    let mut random = Bitmap::new(size);
                    random.write_patch(Cell { x: part.x, y: 0 }, &own);
                    random
                };
                rows(Region::at(in_area, part.size)).into_iter().map(placed).collect()
            } else {
                rows(Region { x: 0, y: part.y, size })
            };
            for y in 0..part.size.height {
                strip.merge_row(y, part.x..part.right(), |layer, index| {
                    Some(random[filled.iter().position(|&it| it == layer)?].row(y)[index])
                });
            }
        })
    }

    fn paste(&mut self, clip: &Clip, corner: Offset, mode: PasteMode) -> Result<()> {
        let states = self.simulation.spec().rule.states();
        self.in_area(Area { corner, size: clip.size() }, |strip, part, from| {
            let before = matches!(mode, PasteMode::Xor | PasteMode::And).then(|| strip.clone());
            if mode != PasteMode::Or {
                strip.kill_columns(part.x..part.right());
            }
            for y in 0..part.size.height {
                let in_clip = from.y + y;
                // The runs of one of the clip's layers, as columns of the clip within this part.
                let runs = |layer| {
                    let runs =
                        clip.layer(layer).into_iter().flat_map(|bitmap| bitmap.runs(in_clip));
                    runs.map(|run| run.start.max(from.x)..run.end.min(from.x + part.size.width))
                        .filter(|run| !run.is_empty())
                };
                let placed =
                    |run: Range<u32>| part.x + run.start - from.x..part.x + run.end - from.x;
                if clip.layer(Layer::Seats).is_some() {
                    strip.merge_row(y, part.x..part.right(), |_, _| Some(0));
                    runs(Layer::Seats).for_each(|run| strip.paint(y, placed(run), 0));
                }
                runs(Layer::Cells).for_each(|run| strip.paint(y, placed(run), 1));
                for x in Layer::ALL[2..].iter().flat_map(|&layer| runs(layer)).flatten() {
                    let state = clip.state(Cell { x, y: in_clip });
                    let state = if u32::from(state) < states { state } else { 0 };
                    strip.paint(y, placed(x..x + 1), state);
                }
            }
            if let Some(before) = before {
                combine(strip, &before, part, mode);
            }
        })
    }
}

/// Combines a part that has been copied in with what was there before, by `And` or else by `Xor`.
fn combine(strip: &mut Clip, before: &Clip, part: Region, mode: PasteMode) {
    let pasted = strip.clone();
    for y in 0..part.size.height {
        strip.merge_row(y, part.x..part.right(), |layer, index| {
            let words =
                |layer| Some([before.word(layer, y, index)?, pasted.word(layer, y, index)?]);
            let (mut differs, mut was_present, mut is_present) = (0, 0, 0);
            for [old, new] in Layer::ALL[1..].iter().map_while(|&layer| words(layer)) {
                (differs, was_present, is_present) =
                    (differs | old ^ new, was_present | old, is_present | new);
            }
            let [old, new] = words(layer)?;
            if layer == Layer::Seats {
                return (mode == PasteMode::And).then_some(old & new);
            }
            Some(if mode == PasteMode::And {
                old & !differs
            } else {
                (old | new) & (was_present ^ is_present)
            })
        });
    }
}
