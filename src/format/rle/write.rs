//! Writes the box around the live cells, with what Golly needs to put it back in the same world.

use std::io::{self, Write};

use crate::format::Saveable;
use crate::world::{Edges, Layer, Region, Size, Spec};

pub fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    let Spec { rule, size, edges, .. } = world.spec();
    let centre = size.centre();
    let bounds = world.live_bounds()?.unwrap_or(Region {
        x: size.width / 2,
        y: size.height / 2,
        size: Size::default(),
    });
    let (left, top) = (i64::from(bounds.x) - centre.x, i64::from(bounds.y) - centre.y);
    writeln!(out, "#CXRLE Pos={left},{top} Gen={}", world.generation())?;
    let grid = if edges == Edges::Torus { 'T' } else { 'P' };
    let Size { width, height } = bounds.size;
    writeln!(out, "x = {width}, y = {height}, rule = {rule}:{grid}{},{}", size.width, size.height)?;

    let mut runs = Runs { out, line: Vec::new() };
    let mut row = bounds.y;
    for strip in
        size.strips().filter(|strip| strip.bottom() > bounds.y && strip.y < bounds.bottom())
    {
        let cells = world.read(Layer::Cells, strip)?;
        for y in strip.y..strip.bottom() {
            let mut x = bounds.x;
            for live in cells.runs(y - strip.y) {
                runs.push(y - row, b'$')?;
                runs.push(live.start - x, b'b')?;
                runs.push(live.end - live.start, b'o')?;
                (x, row) = (live.end, y);
            }
        }
    }
    runs.push(1, b'!')?;
    Ok(runs.end_line()?)
}

struct Runs<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Runs<'_> {
    const LINE_LENGTH: usize = 70;

    fn push(&mut self, count: u32, mark: u8) -> io::Result<()> {
        let digits = match count {
            0 => return Ok(()),
            1 => 0,
            _ => count.ilog10() + 1,
        };
        if self.line.len() + digits as usize >= Self::LINE_LENGTH {
            self.end_line()?;
        }
        self.line
            .extend((0..digits).rev().map(|place| b'0' + (count / 10u32.pow(place) % 10) as u8));
        self.line.push(mark);
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.clear();
        Ok(())
    }
}
