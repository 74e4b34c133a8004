//! Tells a file's format from its content. A file with a mistake in it still goes to the reader
//! that it was meant for, which can say what the mistake is.

use super::text::{self, Line};
use super::{Document, ReadError, cells, rle, seats};
use crate::rule::Rule;

/// Looks at a file's first bytes, so that something huge and irrelevant is never read whole.
pub fn refuse_binary(opening: &[u8]) -> Result<(), ReadError> {
    if opening.starts_with(&[0x1f, 0x8b]) {
        Err(ReadError::Unsupported("gzip files are not supported; unpack this one first"))
    } else if opening.contains(&0) && !text::has_utf16_mark(opening) {
        Err(ReadError::Binary)
    } else {
        Ok(())
    }
}

pub fn parse(text: &str, rule: Option<Rule>) -> Result<Document, ReadError> {
    let mut lines = text::lines(text);
    let mut warnings = Vec::new();
    lines.retain(|line| {
        if line.is_code_fence() {
            warnings.push(format!("line {}: skipped a code fence", line.number));
        }
        !line.is_code_fence()
    });
    let mut document = parse_lines(&lines, rule)?;
    document.warnings.splice(0..0, warnings);
    Ok(document)
}

fn parse_lines(lines: &[Line<'_>], rule: Option<Rule>) -> Result<Document, ReadError> {
    let filled = || lines.iter().copied().filter(|line| !line.text.is_empty());
    let first = filled().next().ok_or(ReadError::Empty)?;
    if first.text.starts_with("#Life 1.0") {
        return Err(ReadError::Unsupported(
            "Life 1.05 and 1.06 files are not supported; save it as RLE",
        ));
    }
    if first.text.starts_with("[M2]") {
        return Err(ReadError::Unsupported("macrocell files are not supported; save it as RLE"));
    }
    if first.text.starts_with('!') {
        return cells::read(lines);
    }
    if filled().any(rle::is_header)
        || filled().find(|line| !line.text.starts_with('#')).is_some_and(rle::could_be_body)
    {
        return rle::read(lines, rule);
    }

    let evidence = |alphabet: &str, telling: &[char]| -> usize {
        filled()
            .filter(|line| line.is_mostly(alphabet))
            .map(|line| line.text.matches(telling).count())
            .sum()
    };
    let (for_seats, for_cells) =
        (evidence(seats::ALPHABET, &['L', '#']), evidence(cells::ALPHABET, &['O', 'o', '*']));
    let all_dots = filled().any(|line| line.is_mostly("."));
    if for_seats > for_cells || (for_cells == 0 && all_dots && rule.is_some_and(Rule::is_seats)) {
        seats::read(lines, rule)
    } else if for_cells > 0 || all_dots {
        cells::read(lines)
    } else {
        let hint = "this is not a seat layout, an RLE or a .cells file";
        filled().try_for_each(|line| line.expect_only(seats::ALPHABET, hint))?;
        Err(first.error(hint))
    }
}
