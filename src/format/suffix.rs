//! Golly's bounded grid suffix, which gives the world's size and edges, as in `:T30+5,20`.

use std::fmt;

use super::text::quoted;
use crate::world::{Along, Edges, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GridSuffix {
    /// An infinite side is 0.
    size: Size,
    pub edges: Edges,
}

/// The width or the height, with its twist (`*`) and shift.
#[derive(Clone, Copy)]
struct Side {
    length: u32,
    is_twisted: bool,
    /// Its magnitude is less than `length`.
    shift: Option<i32>,
}

impl GridSuffix {
    pub(crate) fn new(size: Size, edges: Edges) -> Self {
        Self { size: edges.with_endless_sides(size, Size::default()), edges }
    }

    /// The grid's size, with the side of `fallback` for any infinite side.
    pub(crate) fn size_or(self, fallback: Size) -> Size {
        self.edges.with_endless_sides(self.size, fallback)
    }

    /// Splits `B3/S23:T10,8` and the like.
    pub(crate) fn split_off(notation: &str) -> Result<(&str, Option<Self>), String> {
        match notation.rsplit_once(':') {
            Some((rule, grid)) if grid.trim_start().starts_with(char::is_alphabetic) => {
                let cause = |cause| {
                    format!("in the grid {}, {cause}", quoted(&format!(":{}", grid.trim())))
                };
                Ok((rule, Some(Self::read(grid).map_err(cause)?)))
            }
            _ => Ok((notation, None)),
        }
    }

    fn read(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_uppercase().replace(char::is_whitespace, "");
        let Some((kind @ ("T" | "P" | "K" | "C" | "S"), sides)) = text.split_at_checked(1) else {
            Err(
                "the letter must be T (torus), P (plane), K (Klein bottle), C (cross-surface) or S (sphere)",
            )?
        };
        let (width, height) = sides.split_once(',').unwrap_or((sides, ""));
        let width = Side::read(width)?;
        let height = match height {
            "" => Side { is_twisted: false, shift: None, ..width },
            height => Side::read(height)?,
        };
        let size = Size::new(width.length, height.length);
        let endless =
            [Along::X, Along::Y].into_iter().find(|it| it.first([width, height])[0].length == 0);
        let is_marked = |side: Side| side.is_twisted || side.shift.is_some_and(|by| by != 0);
        // A Klein bottle with no asterisk has its left and right edges reversed.
        let along =
            if is_marked(width) && (kind != "K" || width.is_twisted) { Along::X } else { Along::Y };
        let [marked, other] = along.first([width, height]);
        let edges = match (kind, endless, marked.shift) {
            _ if kind != "K" && (width.is_twisted || height.is_twisted) => {
                Err("only a Klein bottle (K) can have an asterisk")?
            }
            _ if kind != "K" && kind != "T" && width.shift.or(height.shift).is_some() => {
                Err("only a torus (T) or a Klein bottle (K) can be shifted")?
            }
            _ if is_marked(other) => Err("only one pair of edges can be reversed or shifted")?,
            (_, Some(_), _) if width.shift.or(height.shift).is_some() => {
                Err("a grid with an infinite side cannot be shifted")?
            }
            ("T" | "P", ..) if size == Size::default() => Edges::Plane,
            ("T", Some(along), _) => Edges::Tube(along),
            ("P", Some(along), _) => Edges::Strip(along),
            (_, Some(_), _) => Err("only a torus (T) or a plane (P) can have an infinite side")?,
            ("T", _, None | Some(0)) => Edges::Torus,
            ("T", _, Some(by)) => Edges::ShiftedTorus { along, by },
            ("P", ..) => Edges::Bounded,
            // On a twisted edge, any other shift is equivalent to a translation of the coordinates.
            ("K", _, shift) => Edges::Klein {
                along,
                is_shifted: shift.is_some_and(|by| by != 0) && marked.length.is_multiple_of(2),
            },
            ("C", ..) => Edges::CrossSurface,
            _ if size.width != size.height => Err("a sphere must be square")?,
            _ => Edges::Sphere,
        };
        Ok(Self { size, edges })
    }
}

impl Side {
    fn read(text: &str) -> Result<Self, String> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let digits = length.strip_suffix('*');
        let number = match digits.unwrap_or(length) {
            "" => Some(0),
            digits => digits.parse().ok().filter(|&length| length <= Size::MAX_SIDE),
        };
        let number = number.ok_or_else(|| {
            format!(
                "the sides must be whole numbers from 1 to {}, or 0 for an infinite side",
                Size::MAX_SIDE
            )
        })?;
        let shift = (!shift.is_empty()).then(|| shift.parse::<i32>()).transpose();
        let shift = shift.or(Err("a shift must be a whole number, as in :T30+5,20"))?;
        Ok(Self {
            length: number,
            is_twisted: digits.is_some(),
            shift: shift.map(|by| by % number.max(1) as i32),
        })
    }
}

/// Writes the suffix with its colon, or nothing for the plane.
impl fmt::Display for GridSuffix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Size { width, height } = self.size;
        let (letter, along, mark) = match self.edges {
            Edges::Plane => return Ok(()),
            Edges::Sphere => return write!(f, ":S{width}"),
            Edges::Torus | Edges::Tube(_) => ('T', Along::X, String::new()),
            Edges::Bounded | Edges::Strip(_) => ('P', Along::X, String::new()),
            Edges::CrossSurface => ('C', Along::X, String::new()),
            Edges::ShiftedTorus { along, by } => ('T', along, format!("{by:+}")),
            Edges::Klein { along, is_shifted } => {
                ('K', along, if is_shifted { "*+1" } else { "*" }.to_owned())
            }
        };
        let [after_width, after_height] = along.first([mark.as_str(), ""]);
        write!(f, ":{letter}{width}{after_width},{height}{after_height}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_grid_is_read_and_written_as_golly_spells_it() {
        for (given, edges, canonical) in [
            (":t30", "torus", ":T30,30"),
            (":P30, 20", "bounded", ":P30,20"),
            (":T30+35,20", "torus:x+5", ":T30+5,20"),
            (":T30+0,20-3", "torus:y-3", ":T30,20-3"),
            (":T30+30,20", "torus", ":T30,20"),
            (":K30*,20", "klein", ":K30*,20"),
            (":K30,20", "klein:y", ":K30,20*"),
            (":K30*-7,20", "klein:x+1", ":K30*+1,20"),
            (":K30,21*+1", "klein:y", ":K30,21*"),
            (":C30,20", "cross-surface", ":C30,20"),
            (":S30", "sphere", ":S30"),
            (":T0,20", "tube:x", ":T0,20"),
            (":P30,0", "strip:y", ":P30,0"),
            (":T0,0", "plane", ""),
        ] {
            let grid = GridSuffix::split_off(given).unwrap().1.unwrap();
            assert_eq!([grid.edges.to_string(), grid.to_string()], [edges, canonical], "{given}");
        }
    }

    #[test]
    fn a_grid_that_cannot_be_is_refused_with_its_cause() {
        for (given, cause) in [
            (":Q30", "letter"),
            (":\u{e9}", "letter"),
            (":T30*,20", "asterisk"),
            (":P30+1,20", "can be shifted"),
            (":T30+1,20+1", "one pair"),
            (":K30*,20*", "one pair"),
            (":K30+1,20*", "one pair"),
            (":T0,20+1", "cannot be shifted"),
            (":K0*,20", "infinite side"),
            (":S30,20", "square"),
            (":T30,x", "whole numbers"),
            (":T99999999", "whole numbers"),
            (":T30+,20", "shift"),
        ] {
            let error = GridSuffix::split_off(given).unwrap_err();
            assert!(error.contains(cause) && error.contains(given), "{error}");
        }
    }
}
