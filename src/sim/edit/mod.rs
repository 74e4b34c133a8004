//! Changes that a user makes to the cells.

mod area;

use std::ops::Range;
use std::sync::Arc;

use crate::sim::row_buffer::RowBuffer;
use crate::sim::{Result, SimError, Simulation};
use crate::world::{Area, Cell, Clip, Layer, Offset, Region, Size, Soup, Spec, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    /// A live cell, or an occupied seat.
    Alive,
    /// Kills, and leaves the floor as it is.
    Dead,
    EmptySeat,
    Floor,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Draw(Brush, Vec<Cell>),
    /// Brings a dead cell to life, and kills any other.
    Flip(Cell),
    Clear(Area),
    /// Seats under a seat rule, if the world has a floor; otherwise live cells.
    Fill(Area, Soup),
    /// A layout replaces all that it covers. Of a pattern, only the cells that are not dead count.
    Paste(Arc<Clip>, Offset),
    /// About the area's centre.
    Turn(Area, Turn),
}

impl Edit {
    /// Drops single cells that lie outside a world of `size`, and refuses what is too large.
    pub fn fitted_to(mut self, size: Size) -> Result<Self> {
        let is_inside = |cell: &Cell| cell.x < size.width && cell.y < size.height;
        let needed = match &mut self {
            Self::Draw(_, cells) => {
                cells.retain(is_inside);
                size
            }
            Self::Flip(cell) if !is_inside(cell) => return Ok(Self::Draw(Brush::Dead, Vec::new())),
            Self::Flip(_) | Self::Clear(_) | Self::Fill(..) => size,
            Self::Paste(clip, _) => clip.size(),
            Self::Turn(area, _) if area.size.area() > Clip::MOST_CELLS => {
                return Err(SimError::HugeSelection);
            }
            Self::Turn(area, turn) => turn.size_of(area.size),
        };
        if size.holds(needed) { Ok(self) } else { Err(SimError::HugeClip { needed, world: size }) }
    }
}

/// The rows that an edit changed, as they were.
#[derive(Default)]
pub(in crate::sim) struct Reversal {
    buffers: Vec<RowBuffer>,
    /// Set when too much changed to keep, or the world got a floor.
    is_lost: bool,
}

impl Reversal {
    pub const MOST_BYTES: usize = 64 << 20;

    pub fn bytes(&self) -> usize {
        self.buffers.iter().map(RowBuffer::bytes).sum()
    }

    pub fn apply(self, simulation: &mut Simulation) -> Result<()> {
        self.buffers.iter().rev().try_for_each(|buffer| simulation.put_rows(buffer))
    }
}

struct Editor<'a> {
    simulation: &'a mut Simulation,
    reversal: Reversal,
}

impl Simulation {
    pub(in crate::sim) fn edit(&mut self, edit: &Edit) -> Result<Option<Reversal>> {
        let lays_floor = match edit {
            Edit::Draw(brush, _) => *brush == Brush::Floor,
            Edit::Paste(clip, _) => clip.has_floor(),
            _ => false,
        };
        let mut reversal = Reversal::default();
        if lays_floor && !self.spec().has_floor {
            self.convert(Spec { has_floor: true, ..self.spec() })?;
            reversal.is_lost = true;
        }
        let mut editor = Editor { simulation: self, reversal };
        editor.apply(edit)?;
        Ok(Some(editor.reversal).filter(|reversal| !reversal.is_lost))
    }
}

impl Editor<'_> {
    fn apply(&mut self, edit: &Edit) -> Result<()> {
        match *edit {
            Edit::Draw(brush, ref cells) => self.draw(brush, cells.clone()),
            Edit::Flip(cell) => self.rewrite(cell.y..cell.y + 1, |buffer| {
                buffer.paint(cell.y, cell.x..cell.x + 1, (buffer.state(cell) == 0).into())
            }),
            Edit::Clear(area) => self.in_area(area, |buffer, part, _| {
                (part.y..part.bottom()).for_each(|y| buffer.empty(y, part.x..part.right()))
            }),
            Edit::Fill(area, soup) => self.fill(area, soup),
            Edit::Paste(ref clip, corner) => self.paste(clip, corner),
            Edit::Turn(area, turn) => {
                let clip = self.simulation.clip(area)?.turned(turn);
                self.apply(&Edit::Clear(area))?;
                self.paste(&clip, area.turned(turn, self.simulation.spec()).corner)
            }
        }
    }

    fn rewrite(&mut self, rows: Range<u32>, mut change: impl FnMut(&mut RowBuffer)) -> Result<()> {
        for rows in RowBuffer::stretches(self.simulation.spec().size, rows) {
            let mut buffer = self.simulation.take_rows(rows)?;
            if self.reversal.bytes() + buffer.bytes() > Reversal::MOST_BYTES {
                self.reversal = Reversal { buffers: Vec::new(), is_lost: true };
            } else if !self.reversal.is_lost {
                self.reversal.buffers.push(buffer.clone());
            }
            change(&mut buffer);
            buffer.clear_floor();
            self.simulation.put_rows(&buffer)?;
        }
        Ok(())
    }

    /// Gives `change` each part of the area, and where in the area that part starts.
    fn in_area(&mut self, area: Area, change: impl Fn(&mut RowBuffer, Region, Cell)) -> Result<()> {
        let Spec { size, edges, .. } = self.simulation.spec();
        for piece in area.pieces(size, edges) {
            let whole = piece.in_world;
            self.rewrite(whole.y..whole.bottom(), |buffer| {
                let size = Size::new(whole.size.width, buffer.rows.len() as u32);
                let part = Region { y: buffer.rows.start, size, ..whole };
                change(
                    buffer,
                    part,
                    Cell { y: piece.in_area.y + part.y - whole.y, ..piece.in_area },
                )
            })?;
        }
        Ok(())
    }

    fn draw(&mut self, brush: Brush, mut cells: Vec<Cell>) -> Result<()> {
        /// Rewriting this many rows for nothing costs less than another trip to the engine.
        const GAP: u32 = 16;
        cells.sort_by_key(|cell| cell.y);
        for group in cells.chunk_by(|above, below| below.y - above.y <= GAP) {
            self.rewrite(group[0].y..group[group.len() - 1].y + 1, |buffer| {
                let rows = buffer.rows.clone();
                for &Cell { x, y } in group.iter().filter(|cell| rows.contains(&cell.y)) {
                    match brush {
                        Brush::Alive => buffer.paint(y, x..x + 1, 1),
                        Brush::EmptySeat => buffer.paint(y, x..x + 1, 0),
                        Brush::Dead => buffer.empty(y, x..x + 1),
                        Brush::Floor => buffer.merge(y, x..x + 1, |_, _| Some(0)),
                    }
                }
            })?;
        }
        Ok(())
    }

    fn fill(&mut self, area: Area, soup: Soup) -> Result<()> {
        let spec = self.simulation.spec();
        let filled =
            if spec.has_floor && spec.rule.is_seats() { Layer::Seats } else { Layer::Cells };
        self.in_area(area, |buffer, part, _| {
            let random = soup.rows(Region {
                x: 0,
                y: part.y,
                size: Size::new(part.right(), part.size.height),
            });
            for y in 0..part.size.height {
                buffer.merge(part.y + y, part.x..part.right(), |layer, index| match layer {
                    _ if layer == filled => Some(random.row(y)[index]),
                    Layer::Seats => None,
                    _ => Some(0),
                });
            }
        })
    }

    fn paste(&mut self, clip: &Clip, corner: Offset) -> Result<()> {
        let states = self.simulation.spec().rule.states();
        self.in_area(Area { corner, size: clip.size() }, |buffer, part, from| {
            for row in 0..part.size.height {
                let (y, in_clip) = (part.y + row, from.y + row);
                // The stretches of one of the clip's layers, as columns of the clip within this part.
                let runs = |layer| {
                    let runs =
                        clip.layer(layer).into_iter().flat_map(|bitmap| bitmap.runs(in_clip));
                    runs.map(|run| run.start.max(from.x)..run.end.min(from.x + part.size.width))
                        .filter(|run| !run.is_empty())
                };
                let placed =
                    |run: Range<u32>| part.x + run.start - from.x..part.x + run.end - from.x;
                if clip.layer(Layer::Seats).is_some() {
                    buffer.merge(y, part.x..part.right(), |_, _| Some(0));
                    runs(Layer::Seats).for_each(|run| buffer.paint(y, placed(run), 0));
                }
                runs(Layer::Cells).for_each(|run| buffer.paint(y, placed(run), 1));
                for x in Layer::ALL[2..].iter().flat_map(|&layer| runs(layer)).flatten() {
                    let state = clip.state(Cell { x, y: in_clip });
                    let state = if u32::from(state) < states { state } else { 0 };
                    buffer.paint(y, placed(x..x + 1), state);
                }
            }
        })
    }
}
