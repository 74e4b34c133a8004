//! Run-length encoded patterns, with Golly's extensions for position, generation and edges.

mod body;
mod header;
mod post;
mod write;

use body::Continuation;
pub(crate) use body::{Dialect, RunParser};
use header::RleHeader;
pub(crate) use header::is_header;
use post::{TableCollector, Trailer, is_prose};
pub(crate) use write::{write, write_plain};

use super::text::{Alphabet, Line, Lines};
use super::{Document, ReadError};
use crate::rule::Rule;
use crate::world::{Pattern, Size};

/// States from 1 on are `A` to `X`, and then the same letters after each of `p` to `y`.
const LETTERS: u8 = 24;

const TWO_STATES: &Alphabet = &Alphabet::new("0123456789boxyz$.A");
const MANY_STATES: &Alphabet = &Alphabet::new("0123456789$.ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy");

/// Whether a line looks like the cells of an RLE that has no header.
pub(crate) fn could_be_body(line: Line<'_>) -> bool {
    let (cells, end) =
        line.text.split_once('!').map_or((line.text, false), |(cells, _)| (cells, true));
    let has_counts = || cells.contains(char::is_numeric);
    let has_runs = end || cells.contains(['$', 'b']) || (cells.contains('o') && has_counts());
    // Ordinary words can consist of state letters, so multi-state runs need stronger evidence.
    let has_many_states = || {
        (cells.contains('$') || (end && (has_counts() || cells.contains('.'))))
            && MANY_STATES.first_invalid_byte(cells).is_none()
    };
    has_runs && (Line { text: cells, ..line }.is_mostly(TWO_STATES) || has_many_states())
}

pub(crate) fn read(
    lines: &mut Lines<'_>,
    chosen_rule: Option<Rule>,
) -> Result<Document, ReadError> {
    let (mut header, mut tables) = (RleHeader::new(chosen_rule), TableCollector::default());
    let (mut body, mut trailer) = (None, None);
    let (mut is_comment, mut has_prose) = (false, false);
    let budget = lines.budget().clone();
    while let Some(mut line) = lines.next_piece()? {
        is_comment = line.is_comment(is_comment);
        let body = match &mut body {
            Some(_) if is_comment => {
                header.setting.credits.read(line);
                continue;
            }
            Some(body) => body,
            None if tables.take(line, &mut header)? => {
                budget.check_memory(tables.bytes)?;
                continue;
            }
            None if is_comment => {
                header.read(line)?;
                continue;
            }
            None if is_header(line) => {
                let length = header::length_in(line)?;
                header.read(Line { text: &line.text[..length], ..line })?;
                line = line.after(length);
                let body = body.insert(header.begin_body()?);
                budget.allow_pattern(header.size, 1 + header.setting.effective_rule().state_bits());
                body
            }
            None if !is_prose(line) => body.insert(header.begin_body()?),
            None => {
                if !std::mem::replace(&mut has_prose, true) {
                    lines.warn("skipped the text before the RLE header");
                }
                continue;
            }
        };
        if let Continuation::EndedAt(end) = body.read(line)? {
            let text = line.text[end..].trim_start_matches('!').trim_start();
            trailer.insert(Trailer::default()).add(Line { text, ..line }, &mut header);
            break;
        }
        budget.check_memory(body.bytes())?;
    }
    let body =
        body.ok_or(if tables.is_open() { ReadError::LoneTable } else { ReadError::Empty })?;
    if let Some(trailer) = trailer {
        trailer.read_to_end(lines, tables, &mut header)?;
    }
    let RleHeader { size, position, mut setting, .. } = header;
    setting.warnings.extend(body.first_lettered_line.map(|line| {
        format!("line {line}: lowercase letters other than 'b' are read as live cells")
    }));
    // As in Golly, a pattern that gives no size starts at its grid's top left.
    let top_left = setting.grid.map(|grid| -grid.size_or(Size::default()).centre());
    let position = position.or(top_left.filter(|_| size.area() == 0));
    Ok(setting.into_document(Pattern::new(body.finish()?, size, position)))
}
