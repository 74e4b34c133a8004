//! The kinds of edge, and their names.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What lies beyond the edges of a world. It parses from the values of `--edges`, such as `torus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Edges {
    /// The world behaves as its own infinite tiling.
    Torus,
    /// Outside is always dead.
    Bounded,
    /// The unbounded plane.
    Plane,
    /// Unbounded in the given direction, and bounded in the other.
    Strip(Along),
    /// Unbounded in the given direction, and wrapped in the other.
    Tube(Along),
    /// Whatever leaves by the bottom or the right edge comes back `by` cells further `along` it.
    ShiftedTorus { along: Along, by: i32 },
    /// The two edges that run `along` one direction are reversed where they join, and perhaps
    /// shifted by one cell. The other two wrap.
    Klein { along: Along, is_shifted: bool },
    /// Both pairs of edges are reversed.
    CrossSurface,
    /// The top joins the left, and the bottom joins the right. The world must be square.
    Sphere,
}

/// A direction in the world. The top and bottom edges run along x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Along {
    /// Horizontal.
    X,
    /// Vertical.
    Y,
}

impl Along {
    /// Reorders `[x, y]` so that this direction comes first. Applying it twice restores the order.
    pub(crate) fn first<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self == Self::X { [x, y] } else { [y, x] }
    }
}

impl Edges {
    pub(crate) const KLEIN: Self = Self::Klein { along: Along::X, is_shifted: false };
}

impl FromStr for Edges {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const KINDS: &str = "edges are plane, torus, bounded, klein, cross-surface or sphere, or a form such as torus:x+5, klein:y, klein:x+1, tube:x or strip:y";
        let text = text.to_ascii_lowercase();
        let Some((kind, detail)) = text.split_once(':') else {
            let simple = [
                Self::Torus,
                Self::Bounded,
                Self::Plane,
                Self::KLEIN,
                Self::CrossSurface,
                Self::Sphere,
            ];
            return simple.into_iter().find(|edges| edges.to_string() == text).ok_or(KINDS);
        };
        let (along, shift) = match detail.split_at_checked(1) {
            Some(("x", shift)) => (Along::X, shift),
            Some(("y", shift)) => (Along::Y, shift),
            _ => return Err(KINDS),
        };
        match (kind, shift) {
            ("strip", "") => Ok(Self::Strip(along)),
            ("tube", "") => Ok(Self::Tube(along)),
            ("klein", "" | "+1") => Ok(Self::Klein { along, is_shifted: !shift.is_empty() }),
            ("torus", _) if shift.starts_with(['+', '-']) => match shift.parse().or(Err(KINDS))? {
                0 => Ok(Self::Torus),
                by => Ok(Self::ShiftedTorus { along, by }),
            },
            _ => Err(KINDS),
        }
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |along: Along| along.first(['x', 'y'])[0];
        match *self {
            Self::Torus => write!(f, "torus"),
            Self::Bounded => write!(f, "bounded"),
            Self::Plane => write!(f, "plane"),
            Self::Strip(along) => write!(f, "strip:{}", name(along)),
            Self::Tube(along) => write!(f, "tube:{}", name(along)),
            Self::ShiftedTorus { along, by } => write!(f, "torus:{}{by:+}", name(along)),
            Self::KLEIN => write!(f, "klein"),
            Self::Klein { along, is_shifted } => {
                write!(f, "klein:{}{}", name(along), if is_shifted { "+1" } else { "" })
            }
            Self::CrossSurface => write!(f, "cross-surface"),
            Self::Sphere => write!(f, "sphere"),
        }
    }
}

impl TryFrom<String> for Edges {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Edges> for String {
    fn from(edges: Edges) -> Self {
        edges.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back_and_others_are_refused() {
        for name in "torus bounded plane strip:x tube:y torus:x+5 torus:y-3 klein klein:y klein:x+1 cross-surface sphere".split(' ') {
            assert_eq!(name.parse::<Edges>().map(String::from).as_deref(), Ok(name));
        }
        for name in [
            "",
            "tube",
            "torus:x",
            "torus:x5",
            "torus:z+1",
            "klein:x+2",
            "sphere:x",
            "torus:\u{e9}",
        ] {
            assert!(name.parse::<Edges>().is_err(), "{name}");
        }
    }
}
