//! The neighbourhoods of Larger than Life, as they are named and spelt.

use std::fmt;

use super::error::{LargerError, excerpt};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Moore,
    VonNeumann,
    Circular,
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagonal,
    Asterisk,
    Tripod,
    Triangular,
    Gaussian,
    /// What follows `N@`: a bit for each cell but the centre, and perhaps a letter for the grid.
    Custom(String),
    /// What follows `NW`: a weight for each cell, and perhaps state weights and a letter for the grid.
    Weighted(String),
}

impl Shape {
    /// The shapes that exist at any range.
    pub const NAMED: [Self; 15] = [
        Self::Moore,
        Self::VonNeumann,
        Self::Circular,
        Self::Euclidean,
        Self::Checkerboard,
        Self::AlignedCheckerboard,
        Self::Cross,
        Self::Saltire,
        Self::Star,
        Self::Hash,
        Self::Hexagonal,
        Self::Asterisk,
        Self::Tripod,
        Self::Triangular,
        Self::Gaussian,
    ];

    pub fn title(&self) -> &'static str {
        self.code_and_title().1
    }

    /// The largest range that can be spelt. The limit on spans may stop a shape before that.
    pub fn max_range(&self) -> u32 {
        match self {
            Self::Triangular => 250,
            Self::Gaussian => 50,
            _ => 500,
        }
    }

    fn code_and_title(&self) -> (&'static str, &'static str) {
        match self {
            Self::Moore => ("M", "Moore"),
            Self::VonNeumann => ("N", "von Neumann"),
            Self::Circular => ("C", "Circular"),
            Self::Euclidean => ("2", "Euclidean"),
            Self::Checkerboard => ("B", "Checkerboard"),
            Self::AlignedCheckerboard => ("D", "Aligned checkerboard"),
            Self::Cross => ("+", "Cross"),
            Self::Saltire => ("X", "Saltire"),
            Self::Star => ("*", "Star"),
            Self::Hash => ("#", "Hash"),
            Self::Hexagonal => ("H", "Hexagonal"),
            Self::Asterisk => ("A", "Asterisk"),
            Self::Tripod => ("3", "Tripod"),
            Self::Triangular => ("L", "Triangular"),
            Self::Gaussian => ("G", "Gaussian"),
            Self::Custom(_) => ("@", "Custom"),
            Self::Weighted(_) => ("W", "Weighted"),
        }
    }

    /// Reads what follows `N`, in upper case.
    pub(super) fn read(text: &str) -> Result<Self, LargerError> {
        if let Some(digits) = text.strip_prefix('@') {
            Ok(Self::Custom(digits.to_owned()))
        } else if let Some(digits) = text.strip_prefix('W') {
            Ok(Self::Weighted(digits.to_owned()))
        } else {
            let named = Self::NAMED.into_iter().find(|shape| shape.code_and_title().0 == text);
            named.ok_or_else(|| LargerError::Shape(excerpt(text)))
        }
    }

    /// The shape with a weight for each of `states`, if it has state weights. New states count 0.
    pub(super) fn for_states(&self, states: usize) -> Self {
        let Self::Weighted(text) = self else { return self.clone() };
        let Some((cells, rest)) = text.split_once(',') else { return self.clone() };
        let weights = rest.trim_end_matches(['H', 'L']);
        Self::Weighted(format!("{cells},{weights:0<states$.states$}{}", &rest[weights.len()..]))
    }
}

/// What follows `N`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code_and_title().0)?;
        match self {
            Self::Custom(text) | Self::Weighted(text) => f.write_str(&text.to_ascii_uppercase()),
            _ => Ok(()),
        }
    }
}
