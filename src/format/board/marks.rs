//! Boards that are drawn with one character for dead cells and another for live cells.

use crate::format::text::{field_text, quoted};

/// The marks that mean a dead cell: `.-_0`, the middle dot, the en dash, and white shapes.
const DEAD: &str = ".-_0\u{b7}\u{2013}\u{25a1}\u{2b1c}\u{25fb}\u{25cb}\u{26aa}\u{2591}\u{2610}";
/// These characters have a meaning in another format, so they are never marks.
const RESERVED: &str = "23456789Ll!$";
/// An invisible character that may follow an emoji.
pub(super) const EMOJI_SELECTOR: char = '\u{fe0f}';

/// The two marks of a board, as far as they have been seen.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    pub dead: Option<char>,
    pub live: Option<char>,
}

impl Marks {
    /// The error is a message for the user.
    pub(super) fn state(&mut self, field: &str) -> Result<u8, String> {
        let mut characters = field_text(field).chars().filter(|&c| c != EMOJI_SELECTOR);
        let Some(mark) = characters.next() else { return Ok(0) };
        if characters.next().is_some() || RESERVED.contains(mark) {
            return Err(format!("{} is not a mark for one cell", quoted(field.trim())));
        }
        let (known, meaning, state) = match DEAD.contains(mark) {
            true => (&mut self.dead, "dead", 0),
            false => (&mut self.live, "live", 1),
        };
        match *known.get_or_insert(mark) {
            known if known.eq_ignore_ascii_case(&mark) => Ok(state),
            known => Err(format!(
                "unexpected {mark:?}; this board already uses {known:?} for {meaning} cells"
            )),
        }
    }
}
